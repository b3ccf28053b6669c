//! The steps that change the world.

use serde_json::{Map, Value};

use super::Replay;
use crate::bindings::hooks::Job;
use crate::bindings::tracker::Change;
use crate::component::Hook;
use crate::journal::Fact;
use crate::scenario::{Comment, HOST, PERSON, React, RunStep, Step, Work};
use crate::time::Span;
use crate::world::{Settings, actor_named, name_of};

impl Replay<'_> {
    pub(super) fn apply_inputs(&mut self, step: &Step) {
        if step.react.as_ref().is_some_and(|it| it.emoji.contains("wrench"))
            || step.message.as_ref().is_some_and(|it| it.text.contains("<@"))
        {
            self.note_incidents();
        }
        let world = &mut self.world;
        if let Some(jump) = step.clock {
            let way = if jump.0 < 0 { "back" } else { "forward" };
            world.note(HOST, None, format!("the clock jumps {way} {}", Span(jump.0)));
            world.clock.jump(jump);
        }
        if let Some(fail) = &step.fail {
            world.arm_fault(fail);
        }
        for (key, text) in step.store.iter().flatten() {
            world.store.insert(key.clone(), text.clone());
            world.record(
                "fault",
                None,
                format!("stored {key} becomes: {text}"),
                Fact::StateReplaced,
            );
        }
        if step.store.is_some() {
            self.note_inherited_fixes();
        }
        let world = &mut self.world;
        if let Some(slack) = &step.slack {
            world.slack.edit(slack);
            world.note(PERSON, None, "changes the Slack workspace");
        }
        let unset = step.unset.iter().flatten().map(|key| (key.clone(), Value::Null));
        let changes: Map<_, _> = step.config.clone().into_iter().flatten().chain(unset).collect();
        if !changes.is_empty() {
            world.settings.change(&changes);
            world.settings_changed(format!("changes settings: {}", Settings::describe(&changes)));
        }
        if let Some(company) = &step.company {
            world.set_company(company.status);
        }
        if let Some(project) = &step.project {
            world.set_project(&project.id, project.status);
        }
        if step.agent.as_ref().is_some_and(|agent| world.edit_agent(agent) && !agent.hired) {
            let hook = Hook::Schedule { job: Job::Guidance, manual: false };
            self.events.push((world.clock.elapsed, hook));
        }
        match &step.issue {
            Some(issue) if step.mid_hook => world.racing.push(*issue.clone()),
            Some(issue) => world.edit_issue(issue),
            None => {}
        }
        if let Some(comment) = &step.comment {
            self.comment(comment);
        }
        if let Some(work) = &step.work {
            self.write_document(work);
        }
        if let Some(run) = &step.run {
            self.start_run(run);
        }
        if let Some(issue) = step.stop.as_ref().and_then(|stop| self.existing(&stop.issue)) {
            self.world.stop_runs(issue);
        }
        if let Some(message) = &step.message {
            self.world.say_in_slack(message);
        }
        if let Some(react) = &step.react {
            self.react(react);
        }
        if let Some(post) = &step.delete_post {
            self.world.delete_post(&post.issue);
        }
    }

    fn existing(&mut self, id: &str) -> Option<usize> {
        let found = self.world.issues.find(id);
        if found.is_none() {
            self.world.note("skipped", None, format!("{id} does not exist at this time"));
        }
        found
    }

    fn comment(&mut self, Comment { issue, by, text }: &Comment) {
        let Some(issue) = self.existing(issue) else { return };
        let (by, line) = (actor_named(by.as_deref()), format!("comments: {text}"));
        self.world.note(name_of(&by), Some(issue), line.trim_end_matches([':', ' ']));
        self.world.add_comment(issue, &by, text);
    }

    fn write_document(&mut self, work: &Work) {
        let Some(issue) = self.existing(&work.issue) else { return };
        let by = work.by.as_ref().or(self.world.issues[issue].agent());
        let by = actor_named(by.map(String::as_str));
        self.world.note(name_of(&by), Some(issue), "writes a document");
        self.world.log_change(issue, &by, Change::Work);
    }

    fn start_run(&mut self, run: &RunStep) {
        let issue = run.issue.as_ref().and_then(|id| self.existing(id));
        if issue.is_none() && run.issue.is_some() {
            return;
        }
        let agent = run.agent.as_ref().or_else(|| self.world.issues[issue?].agent());
        match agent.filter(|id| self.world.agents.contains_key(*id)).cloned() {
            Some(agent) => self.world.script_run(run, &agent, issue),
            None => self.world.note("skipped", issue, "there is no agent to run"),
        }
    }

    fn react(&mut self, react: &React) {
        let Some(event) = self.world.react(react).filter(|_| self.world.slack.listening) else {
            return;
        };
        let at = self.world.clock.elapsed + react.delay.unwrap_or_default().0;
        let deliveries = 0..react.events.unwrap_or(1);
        self.events.extend(deliveries.map(|_| (at, Hook::Reaction(event.clone()))));
    }
}
