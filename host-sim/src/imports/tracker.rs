use super::refusal;
use crate::bindings::tracker::{
    self, Actor, AgentComment, BilledRun, Brake, Change, Draft, FiledIssue, History, Host, Origin,
    Party, Patch, Status, Trigger, Updated,
};
use crate::bindings::types::HostError;
use crate::journal::{Fact, KIKI};
use crate::scenario::{Call, How, Role};
use crate::world::{Answer, Cause, FRESH_SESSION_REASON, Issue, World};

impl Host for World {
    /// Reads take no time here.
    fn read_ahead(&mut self, _: i64) -> wasmtime::Result<()> {
        Ok(())
    }

    fn open_issues(&mut self, runs_since: i64) -> Answer<Vec<tracker::Issue>> {
        self.serve(Call::IssueList, "", |world| {
            let rows = world.open_rows(runs_since);
            world.last_listed = rows.len();
            world.most_listed = world.most_listed.max(rows.len());
            Ok(rows)
        })
    }

    fn issues(&mut self, ids: Vec<String>, runs_since: i64) -> Answer<Vec<tracker::Issue>> {
        self.let_people_race();
        self.serve(Call::IssueRead, "", |world| {
            let found = ids.iter().filter_map(|id| world.visible_issue(id).ok());
            Ok(found.map(|number| world.issue_row(number, runs_since)).collect())
        })
    }

    fn visible(&mut self, mut ids: Vec<String>) -> Answer<Vec<String>> {
        self.serve(Call::IssueVisible, "", |world| {
            ids.retain(|id| world.visible_issue(id).is_ok());
            Ok(ids)
        })
    }

    fn concealed(&mut self, mut names: Vec<String>) -> Answer<Vec<String>> {
        self.serve(Call::IssueVisible, "", |world| {
            names.retain(|it| world.issues.ever_had(it) && world.visible_issue(it).is_err());
            Ok(names)
        })
    }

    fn agent_comments(&mut self, ids: Vec<String>) -> Answer<Vec<AgentComment>> {
        self.serve(Call::CommentRead, "", |world| {
            let found = ids.iter().filter_map(|id| world.visible_issue(id).ok());
            Ok(found.flat_map(|number| world.last_comments(number)).collect())
        })
    }

    fn read_history(&mut self, id: String) -> Answer<History> {
        self.serve(Call::IssueHistory, &id, |world| Ok(world.history(world.visible_issue(&id)?)))
    }

    fn runs(&mut self, ids: Vec<String>) -> Answer<Vec<BilledRun>> {
        self.serve(Call::RunRead, "", |world| {
            let found = ids.iter().filter_map(|id| world.find_run(id));
            let found = found.filter(|run| world.is_visible_run(*run));
            Ok(found.map(|run| world.billed_run(run)).collect())
        })
    }

    fn filed_issues(&mut self, origin: Origin) -> Answer<Vec<FiledIssue>> {
        self.serve(Call::IssueFiled, "", |world| {
            let matches = |issue: &&Issue| match &origin {
                _ if world.visible_issue(&issue.row.id).is_err() => false,
                Origin::Marked => issue.mark.is_some(),
                Origin::Run(id) => {
                    world.find_run(id).is_some_and(|it| issue.origin_run == Some(it))
                }
            };
            Ok(world.issues.all.iter().filter(matches).map(Issue::filed).collect())
        })
    }

    fn create(&mut self, draft: Draft) -> Answer<FiledIssue> {
        self.serve(Call::IssueCreate, "", |world| world.create_for_kiki(draft))
    }

    fn update(&mut self, id: String, patch: Patch) -> Answer<Updated> {
        self.let_people_race();
        if let Some(answer) = self.hold_move(&id, &patch) {
            return Ok(Ok(answer));
        }
        self.serve(Call::IssueUpdate, &id, |world| {
            world.update_for_kiki(world.visible_issue(&id)?, patch)
        })
    }

    fn set_override(&mut self, id: String, key: String, value: Option<String>) -> Answer<()> {
        self.let_people_race();
        self.serve(Call::IssueOverride, &id, |world| {
            world.override_for_kiki(world.visible_issue(&id)?, key, value);
            Ok(())
        })
    }

    fn comment(&mut self, id: String, body: String) -> Answer<()> {
        self.let_people_race();
        self.serve(Call::IssueComment, &id, |world| {
            let number = world.visible_issue(&id)?;
            world.record(KIKI, Some(number), format!("comments: {body}"), Fact::Commented { body });
            world.log_change(number, &Actor::Kiki, Change::Comment);
            Ok(())
        })
    }

    fn comment_as(&mut self, id: String, user: String, body: String) -> Answer<()> {
        self.let_people_race();
        self.serve(Call::IssueComment, &id, |world| {
            let number = world.visible_issue(&id)?;
            if Role::of_user(&user).is_none_or(|role| role == Role::Viewer) {
                return Err(HostError::Refused(format!("{user} may not write in this company")));
            }
            let text = format!("comments as {user}: {body}");
            world.record(KIKI, Some(number), text, Fact::CommentedAs { body });
            world.in_a_persons_name(|world| {
                world.log_change(number, &Actor::Person(user), Change::Comment);
                world.wake_if_possible(number, Trigger::Comment);
            });
            Ok(())
        })
    }

    fn add_blocker(&mut self, id: String, blocker: String) -> Answer<()> {
        self.let_people_race();
        self.serve(Call::BlockerAdd, &id, |world| world.add_blocker_for_kiki(&id, &blocker))
    }

    fn remove_blocker(&mut self, id: String, blocker: String) -> Answer<()> {
        self.let_people_race();
        self.serve(Call::BlockerRemove, &id, |world| world.remove_blocker_for_kiki(&id, &blocker))
    }

    fn create_brake(&mut self, id: String, title: String, description: String) -> Answer<String> {
        self.serve(Call::IssueCreate, &id, |world| {
            Ok(world.create_brake_on(world.visible_issue(&id)?, title, description))
        })
    }

    fn brakes(&mut self) -> Answer<Vec<Brake>> {
        self.serve(Call::BrakeList, "", |world| Ok(world.brake_rows()))
    }

    fn wake(&mut self, id: String, reason: String) -> Answer<Option<String>> {
        self.let_people_race();
        if !self.host.has_issue_wake {
            self.count_call()?;
            return Ok(Err(HostError::Unsupported));
        }
        let fault = self.strike(Call::Wake, &id)?;
        if fault.as_ref().is_some_and(|fail| fail.how.unwrap_or(How::Refused) == How::Refused) {
            let fact = Fact::Woke { reason: reason.clone(), admitted: false };
            self.record(KIKI, self.issues.find(&id), String::new(), fact);
        }
        let answer = self.serve_despite(Call::Wake, fault, |world| {
            world.wake_for_kiki(world.visible_issue(&id)?, reason)
        })?;
        self.release_held().map(|()| answer)
    }

    fn log_activity(&mut self, about: Option<String>, message: String) -> Answer<()> {
        self.serve(Call::ActivityLog, about.as_deref().unwrap_or_default(), |world| {
            let issue = about.as_ref().and_then(|id| world.issues.find(id));
            let text = format!("activity log: {message}");
            world.record(KIKI, issue, text, Fact::LoggedActivity { message });
            issue.inspect(|issue| world.log_aside(*issue));
            Ok(())
        })
    }
}

impl World {
    fn create_for_kiki(&mut self, draft: Draft) -> Result<FiledIssue, HostError> {
        self.require_project(&draft.project)?;
        let named = self.next_issue_id.take().filter(|id| !self.issues.ever_had(id));
        let id = named.unwrap_or_else(|| self.issues.unused_id("NEW", self.issues.all.len() + 1));
        let mut issue = Issue::new(&id, Status::Backlog, self.clock.wall());
        let text = format!("creates it in the backlog: {}", draft.title);
        issue.row.title = draft.title;
        issue.description = draft.description.clone();
        (issue.project, issue.mark) = (Some(draft.project), Some(draft.mark));
        let number = self.issues.add(issue);
        self.record(KIKI, Some(number), text, Fact::Created { description: draft.description });
        Ok(self.issues[number].filed())
    }

    fn update_for_kiki(&mut self, number: usize, patch: Patch) -> Result<Updated, HostError> {
        let Patch { status, assignee, project, mark } = patch;
        if let Some(id) = &assignee {
            self.check_assignable(id)?;
        }
        let changes = [
            status.map(|status| format!("moves it to {status}")),
            assignee.as_ref().map(|agent| format!("assigns it to {agent}")),
            project.as_ref().map(|project| format!("files it under {project}")),
            mark.as_ref().map(|_| "marks it as Kiki's".into()),
        ];
        let text = changes.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        self.record(KIKI, Some(number), text, Fact::Updated { status, assignee: assignee.clone() });
        if let Some(agent) = assignee {
            self.assign(number, &Actor::Kiki, Some(Party::Agent(agent)));
        }
        if let Some(status) = status {
            self.move_issue(number, &Actor::Kiki, status);
        }
        let issue = &mut self.issues[number];
        issue.project = project.or(issue.project.take());
        issue.mark = mark.or(issue.mark.take());
        issue.row.updated_at = self.clock.wall();
        let tracker::Issue { status, status_version, assignee, .. } = issue.row.clone();
        Ok(Updated { status, status_version, assignee })
    }

    fn override_for_kiki(&mut self, number: usize, key: String, value: Option<String>) {
        let text = match &value {
            Some(value) => format!("overrides {key} with {value}"),
            None => format!("no longer overrides {key}"),
        };
        self.note(KIKI, Some(number), text);
        self.change_override(number, KIKI, &key, value.as_deref());
        self.log_change(number, &Actor::Kiki, Change::Other);
    }

    fn wake_for_kiki(
        &mut self,
        number: usize,
        reason: String,
    ) -> Result<Option<String>, HostError> {
        let (before, live) = (self.standing(number), self.live_run(number));
        let run = self.request_wake(number, Cause::Kiki);
        if let Ok(Some(run)) = run {
            self.runs[run].for_kiki = true;
            self.runs[run].asks_for_new_session = reason == FRESH_SESSION_REASON;
        }
        let agent = before.agent().unwrap_or("nobody");
        let text = match &run {
            Ok(Some(run)) if live == Some(*run) => {
                format!("wakes {agent}, already running: {reason}")
            }
            Ok(Some(_)) => format!("wakes {agent}: {reason}"),
            Ok(None) => format!("cannot wake {agent}, declined ({reason})"),
            Err(error) => format!("cannot wake {agent}, {} ({reason})", refusal(error)),
        };
        let fact = Fact::Woke { reason, admitted: matches!(run, Ok(Some(_))) };
        self.record_standing(KIKI, Some(before), text, fact);
        let run = run?;
        self.log_aside(number);
        Ok(run.map(|run| self.runs[run].row.id.clone()))
    }
}
