//! A fix needs a person or a setting, and does each of its deeds once.

use std::collections::HashSet;

use super::progress::{Purpose, wake};
use super::{Checker, Promised, first};
use crate::bindings::tracker::Status;
use crate::journal::{Entry, Fact};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Deed {
    Wake,
    Answer,
}

#[derive(Default)]
pub struct Remedies {
    /// What each mandate has been spent on.
    done: HashSet<(usize, String, Deed)>,
    /// Issues whose wake counts once its run starts. Paperclip may yet cancel it.
    woken: HashSet<String>,
}

impl Checker for Remedies {
    fn see(&mut self, entry: &Entry, promised: &Promised) -> Option<String> {
        let mandates = &promised.mandates;
        if let Fact::FixBegan(fix) = &entry.fact {
            let is_allowed = mandates.of_fix(fix.number)?.1.is_asked_for
                || promised.unasked_remedies.contains(&*fix.remedy);
            return (!is_allowed)
                .then(|| format!("nobody asked for {} of {}", fix.remedy, fix.incident));
        }
        let issue = entry.issue.as_ref().filter(|it| !it.is_brake)?;
        let is_asked = |remedy| mandates.on(&issue.id).any(|(_, it)| it.remedy == remedy);
        let is_as_typed = |body: &str| {
            let mut answers = mandates.on(&issue.id).filter(|(_, it)| it.remedy == "answer");
            answers.any(|(_, it)| it.text.as_ref().is_none_or(|typed| typed.trim() == body.trim()))
        };
        let complaint = match (&entry.fact, wake(entry)) {
            (_, Some((Purpose::Remedy, admitted))) => {
                let starts_a_run = admitted && !issue.has_live_run;
                self.woken.extend(starts_a_run.then(|| issue.id.clone()));
                let is_spent =
                    |(place, _)| self.done.contains(&(place, issue.id.clone(), Deed::Wake));
                first([
                    (!mandates.cover(entry), "a remedy's wake that nobody asked for"),
                    (
                        starts_a_run && mandates.restarting(&issue.id).all(is_spent),
                        "woken twice for one press",
                    ),
                ])
            }
            (Fact::RunStarted { .. }, _) if self.woken.remove(&issue.id) => {
                self.spend(promised, &issue.id, Deed::Wake);
                None
            }
            (Fact::CommentedAs { body }, _) => first([
                (!is_asked("answer"), "wrote as a person who gave no answer"),
                (!is_as_typed(body), "changed the words of an answer"),
                (!self.spend(promised, &issue.id, Deed::Answer), "delivered one answer twice"),
            ]),
            (Fact::Updated { status: Some(Status::Done), .. }, _) if !issue.is_analysis => {
                first([(!is_asked("accept"), "marked an issue done that nobody accepted")])
            }
            (Fact::BlockerAdded { is_brake }, _) => first([
                (!is_brake, "added a blocker that is no brake"),
                (!promised.brakes && !is_asked("brake"), "braked with no person and no setting"),
                (issue.is_braked, "braked twice"),
            ]),
            (Fact::BlockerRemoved { is_brake: false }, _) => {
                first([(!is_asked("drop-blocker"), "removed a blocker unasked")])
            }
            _ => None,
        };
        complaint.map(String::from)
    }
}

impl Remedies {
    /// False if every mandate on the issue has had this deed.
    fn spend(&mut self, promised: &Promised, issue: &str, deed: Deed) -> bool {
        let mut mandates = promised.mandates.restarting(issue);
        mandates.any(|(place, _)| self.done.insert((place, issue.into(), deed)))
    }
}
