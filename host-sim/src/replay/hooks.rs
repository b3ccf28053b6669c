//! Calls the component, and records how each hook ended.

use serde_json::Value;

use super::Replay;
use crate::bindings::hooks::{Caller, Job, Request, Response};
use crate::component::{Ending, Hook};
use crate::journal::{Fact, KIKI, REFERENCE_MARKS};
use crate::scenario::{JobKey, PERSON, Step, is_read_route};
use crate::world::COMPANY;

impl Replay<'_> {
    pub(super) fn run_hooks(&mut self, index: usize, step: &Step) {
        if let Some(propose) = &step.propose {
            self.propose(index, propose);
        }
        if let Some(request) = step.request.as_ref().filter(|it| !is_read_route(&it.route)) {
            self.request(index, request);
        }
        if let Some(press) = &step.press {
            self.press(index, press);
        }
        if let Some(key) = step.job {
            self.world.note(PERSON, None, format!("triggers the {key} job"));
            let manual = |job| Hook::Schedule { job, manual: true };
            self.call(&match key {
                JobKey::Heartbeat => Hook::Heartbeat,
                JobKey::Proposals => manual(Job::Proposals),
                JobKey::Maintenance => manual(Job::Maintenance),
                JobKey::Signals => manual(Job::Signals),
            });
        }
        if let Some(wake) = &step.live_wake {
            let issue = self.world.issues.find(&wake.issue);
            self.world.record("live", issue, "Kiki woke the assignee".into(), Fact::LiveWake);
            self.call(&Hook::Heartbeat);
        }
    }

    pub(super) fn call(&mut self, hook: &Hook) -> Option<Response> {
        let (entries, writes) = (self.world.journal.len(), self.world.writes);
        let (ending, usage) = self.component.run(&mut self.world, hook);
        self.stats.add(self.world.clock.elapsed, hook, usage);
        if matches!(hook, Hook::Heartbeat) && self.world.journal.len() == entries {
            self.stats.add_quiet_sweep(usage, self.world.last_listed);
        }
        let response = self.record_ending(hook, ending);
        let may_decide = !matches!(hook.name(), "heartbeat" | "signals" | "guidance");
        if may_decide && self.world.writes > writes && self.world.has_proposals() {
            self.record_proposal_states();
        }
        let left_a_trace = self.world.journal.len() > entries || hook.name() == "request";
        if self.world.writes > writes {
            self.note_fixes(entries, left_a_trace);
        }
        if matches!(hook, Hook::Heartbeat) {
            self.note_loops();
        }
        self.world.fire_timers();
        response
    }

    fn record_ending(&mut self, hook: &Hook, ending: Ending) -> Option<Response> {
        let name = hook.name();
        let (who, text, fact) = match ending {
            Ending::Done => return None,
            Ending::Answered(response) => {
                if response.body.contains(REFERENCE_MARKS) {
                    let text = response.body.clone();
                    self.world.record(KIKI, None, String::new(), Fact::Shown { text });
                }
                return Some(response);
            }
            Ending::Failed(error) => (KIKI, format!("{name} fails: {error}"), Fact::HookFailed),
            Ending::Crashed => {
                self.world.slack.listening = false;
                self.world.webhook_batch = None;
                (KIKI, format!("{name} dies with the worker"), Fact::HookFailed)
            }
            Ending::Trapped(message) => {
                self.traps += 1;
                ("FAILED", format!("{name} traps: {message}"), Fact::Failure)
            }
        };
        self.world.record(who, None, text, fact);
        None
    }

    fn record_proposal_states(&mut self) {
        let status = self.status();
        let states = status["proposals"].as_array().into_iter().flatten().filter_map(|proposal| {
            Some((proposal["issueId"].as_str()?.into(), proposal["state"].as_str()?.into()))
        });
        for (id, state) in states.collect::<Vec<(String, String)>>() {
            if self.proposal_states.insert(id.clone(), state.clone()).as_ref() != Some(&state) {
                let issue = self.world.issues.find(&id);
                self.world.record(KIKI, issue, String::new(), Fact::ProposalIs(state));
            }
        }
    }

    pub(super) fn status(&mut self) -> Value {
        self.read_quietly("status")
    }

    /// A route's answer. Asking for it spends no fault and leaves no line.
    pub(super) fn read_quietly(&mut self, route: &str) -> Value {
        let hook = Hook::Request(Request {
            route: route.into(),
            caller: Caller::Board(PERSON.into()),
            query: vec![("companyId".into(), COMPANY.into())],
            body: "null".into(),
        });
        self.world.faults.suspended = true;
        let (ending, _) = self.component.run(&mut self.world, &hook);
        self.world.faults.suspended = false;
        let response = self.record_ending(&hook, ending);
        response.and_then(|response| serde_json::from_str(&response.body).ok()).unwrap_or_default()
    }
}
