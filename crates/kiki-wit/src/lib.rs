//! The guest's view of `wit/`. The types are usable anywhere; the imports work only in the component.

// A public export macro cannot be generated at a crate's root.
#[doc(hidden)]
#[allow(clippy::too_many_arguments, reason = "the generated glue flattens records")]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "kiki",
        pub_export_macro: true,
        default_bindings_module: "kiki_wit::bindings",
        additional_derives: [PartialEq, Eq, Clone],
    });
}

pub use bindings::{
    Guest, export,
    kiki::plugin::{
        agents, comments, context, hooks, instructions, people, projects, proposing, slack, state,
        tracker, types, webhook,
    },
};
