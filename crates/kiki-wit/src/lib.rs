//! The guest's view of `wit/`. The types are usable anywhere; the imports work only in the component.

wit_bindgen::generate!({
    path: "../../wit",
    world: "kiki",
    pub_export_macro: true,
    default_bindings_module: "kiki_wit",
    additional_derives: [PartialEq, Eq, Clone],
});

pub use kiki::plugin::{agents, context, hooks, projects, slack, state, tracker, types};
