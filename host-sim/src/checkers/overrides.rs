//! But for a fallback's model, Kiki overrides an agent's configuration only to give it a new session,
//! and puts back what was there.

use std::collections::BTreeMap;

use super::{Checker, Promised, first};
use crate::bindings::tracker::{Actor, Status};
use crate::journal::{Entry, Fact, KIKI};
use crate::world::World;

/// On the default engine this gives one new conversation, and grants nothing.
const NEW_SESSION: (&str, Option<&str>) = ("nonInteractivePermissions", Some("fail"));

#[derive(Default)]
pub struct Overrides {
    /// By issue and key.
    standing: BTreeMap<(String, String), Borrowed>,
    /// The stored state may be that of a release which left `mode = "oneshot"` behind.
    has_inherited: bool,
}

struct Borrowed {
    before: Option<String>,
    agent: Option<String>,
    /// The place of the mandate that it was set for.
    fix: Option<usize>,
    has_worked: bool,
}

impl Checker for Overrides {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        self.has_inherited |= matches!(entry.fact, Fact::StateReplaced);
        if let Fact::Deleted = entry.fact {
            self.standing.retain(|(id, _), _| !entry.concerns(id));
        }
        if let Fact::Changed { by: Actor::Agent(_), .. } = entry.fact {
            let its = self.standing.iter_mut().filter(|((id, _), _)| entry.concerns(id));
            its.for_each(|(_, it)| it.has_worked = true);
        }
        let Fact::Overrode { key, before, value, on_default_engine } = &entry.fact else {
            return None;
        };
        let issue = entry.issue.as_ref().filter(|_| key != "model")?;
        let place = (issue.id.clone(), key.clone());
        let borrowed = self.standing.remove(&place);
        let clears_up = self.has_inherited && value.is_none();
        if (entry.who != KIKI && !entry.by_proxy) || clears_up {
            return None;
        }
        if let Some(borrowed) = borrowed {
            return (borrowed.before != *value)
                .then(|| format!("did not put back what {key} had been"));
        }
        let agent = issue.agent().map(String::from);
        let asked = promised.mandates.on(&issue.id).filter(|(_, it)| it.remedy == "fresh-session");
        let fix = asked.last().map(|(place, _)| place);
        self.standing
            .insert(place, Borrowed { before: before.clone(), agent, fix, has_worked: false });
        let complaint = first([
            (fix.is_none(), "though nobody asked for a fresh session"),
            (!on_default_engine, "on an adapter where that gives no new session"),
            (
                (key.as_str(), value.as_deref()) != NEW_SESSION,
                "which is no safe way to a new session",
            ),
        ]);
        complaint.map(|it| format!("set {key} to {}, {it}", value.as_deref().unwrap_or("nothing")))
    }

    fn settle(&self, world: &World, promised: &Promised) -> Vec<(String, String)> {
        let has_outlived = |id: &str, borrowed: &Borrowed| {
            let issue = &world.issues[world.visible_issue(id).ok()?];
            let is_closed = matches!(issue.row.status, Status::Done | Status::Cancelled);
            // A fix that failed on another issue must not cost this one its new conversation.
            let fix = borrowed.fix.map(|it| &promised.mandates.all[it]);
            let has_failed = fix
                .is_some_and(|it| it.has_failed && !(borrowed.has_worked && it.issues.len() > 1));
            Some(
                promised.acts
                    && (is_closed || has_failed || issue.agent() != borrowed.agent.as_ref()),
            )
        };
        let left = self.standing.iter().filter(|((id, _), it)| has_outlived(id, it) == Some(true));
        left.map(|((id, key), _)| (id.clone(), format!("{key} was never put back"))).collect()
    }
}
