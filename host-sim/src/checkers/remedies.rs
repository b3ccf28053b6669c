//! A remedy needs a person or the brake setting, is done once, yields to a person's later change,
//! and is called mended only after a run.

use std::collections::HashSet;

use super::progress::{Purpose, wake};
use super::{Checker, Promised, first};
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
        if let Fact::MendIs { incident, remedy, state } = &entry.fact {
            let mut asked = promised.mandates.0.iter().filter(|it| it.may_be_for(incident, remedy));
            let is_hollow = state == "mended" && remedy != "brake" && !asked.any(|it| it.ran);
            return is_hollow
                .then(|| format!("{remedy} of {incident} is called mended with no run"));
        }
        let issue = entry.issue.as_ref().filter(|it| !it.is_brake)?;
        let mandates = || promised.mandates.on(&issue.id).map(|(_, mandate)| mandate);
        let is_asked = |remedy| mandates().any(|it| it.may_be(remedy));
        let is_overruled =
            mandates().next().is_some() && mandates().all(|it| it.is_overruled_on(&issue.id));
        let complaint = match (&entry.fact, wake(entry)) {
            (_, Some((Purpose::Remedy, admitted))) => {
                let starts_a_run = admitted && !issue.has_live_run;
                self.woken.extend(starts_a_run.then(|| issue.id.clone()));
                let is_spent =
                    |(number, _)| self.done.contains(&(number, issue.id.clone(), Deed::Wake));
                first([
                    (mandates().next().is_none(), "a remedy's wake that nobody asked for"),
                    (is_overruled, "a remedy's wake after a person changed the issue"),
                    (
                        starts_a_run && promised.mandates.on(&issue.id).all(is_spent),
                        "woken twice for one press",
                    ),
                ])
            }
            (Fact::RunStarted { .. }, _) if self.woken.remove(&issue.id) => {
                self.spend(promised, &issue.id, Deed::Wake);
                None
            }
            (Fact::CommentedAs { .. }, _) => first([
                (!is_asked("answer"), "wrote as a person who gave no answer"),
                (!self.spend(promised, &issue.id, Deed::Answer), "delivered one answer twice"),
            ]),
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
        // A mandate from Slack covers every issue, so it is spent last.
        let mut mandates = Vec::from_iter(promised.mandates.on(issue));
        mandates.sort_by_key(|(_, mandate)| mandate.pressed.is_none());
        mandates.into_iter().any(|(number, _)| self.done.insert((number, issue.into(), deed)))
    }
}
