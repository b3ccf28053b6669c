//! The host's view of `wit/`.

wasmtime::component::bindgen!({
    path: "../wit",
    world: "kiki",
    // A simulated crash ends the hook from inside an import.
    imports: { default: trappable },
    additional_derives: [PartialEq, Eq],
});

pub use kiki::plugin::{
    agents, comments, context, hooks, instructions, people, projects, proposing, slack, state,
    tracker, types, webhook,
};
