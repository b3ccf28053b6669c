use crate::bindings::proposing::{
    AnalysisDraft, AnalysisIssue, Comment, FollowedIssue, Host, RunOfAgent, SubIssue,
};
use crate::bindings::tracker::{Actor, Party, Status};
use crate::journal::{Fact, KIKI};
use crate::scenario::{ANALYSIS, Call};
use crate::world::{Answer, Issue, World};

const MOST_COMMENTS: usize = 50;

impl Host for World {
    fn followed_issues(&mut self, ids: Vec<String>) -> Answer<Vec<FollowedIssue>> {
        self.let_people_race();
        self.serve(Call::IssueRead, "", |world| {
            let found = Vec::from_iter(ids.iter().filter_map(|id| world.visible_issue(id).ok()));
            Ok(found.into_iter().map(|number| world.followed(number)).collect())
        })
    }

    fn create_analysis(&mut self, draft: AnalysisDraft) -> Answer<AnalysisIssue> {
        self.serve(Call::IssueCreate, "", |world| {
            draft.project.iter().try_for_each(|project| world.require_project(project))?;
            world.check_assignable(&draft.agent)?;
            let id = world.issues.unused_id(ANALYSIS, 1);
            let mut issue = Issue::new(&id, Status::Todo, world.clock.wall());
            let text = format!("creates it for {}: {}", draft.agent, draft.title);
            (issue.row.title, issue.row.is_analysis) = (draft.title, true);
            issue.row.assignee = Some(Party::Agent(draft.agent));
            issue.description = draft.description.clone();
            (issue.project, issue.analysis_mark) = (draft.project, draft.mark);
            let number = world.issues.add(issue);
            world.record(
                KIKI,
                Some(number),
                text,
                Fact::Created { description: draft.description },
            );
            world.expect_recovery();
            Ok(analysis(&world.issues[number]))
        })
    }

    fn describe(&mut self, id: String, description: String) -> Answer<()> {
        self.serve(Call::IssueUpdate, &id, |world| {
            let number = world.visible_issue(&id)?;
            world.issues[number].description.clone_from(&description);
            world.record(KIKI, Some(number), format!("describes it: {description}"), Fact::Note);
            Ok(())
        })
    }

    fn analysis_issues(&mut self, mark_start: String) -> Answer<Vec<AnalysisIssue>> {
        self.serve(Call::IssueFiled, "", |world| {
            let newest_first = world
                .issues
                .all
                .iter()
                .rev()
                .filter(|it| it.row.is_analysis && it.analysis_mark.starts_with(&mark_start));
            let visible = newest_first.filter(|it| world.visible_issue(&it.row.id).is_ok());
            let is_closed = |it: &Issue| matches!(it.row.status, Status::Done | Status::Cancelled);
            let listed = visible.enumerate().filter(|(age, it)| *age == 0 || !is_closed(it));
            Ok(listed.map(|(_, issue)| analysis(issue)).collect())
        })
    }

    fn sub_issues(&mut self, id: String) -> Answer<Vec<SubIssue>> {
        self.serve(Call::IssueFiled, &id, |world| {
            let children = world.issues.all.iter().filter(|it| it.row.parent.as_ref() == Some(&id));
            let visible = children.filter(|it| world.visible_issue(&it.row.id).is_ok());
            let author = |issue: &Issue| match &issue.events.first()?.by {
                Actor::Agent(id) => Some(id.clone()),
                _ => None,
            };
            Ok(visible.map(|it| SubIssue { issue: it.filed(), author: author(it) }).collect())
        })
    }

    fn comments_by(&mut self, id: String, agent: String) -> Answer<Vec<Comment>> {
        self.serve(Call::CommentRead, &id, |world| {
            let Ok(number) = world.visible_issue(&id) else { return Ok(Vec::new()) };
            let all = world.issues[number].comments_by.get(&agent).into_iter().flatten();
            let comment =
                |(n, body): (usize, &String)| Comment { id: n.to_string(), body: body.clone() };
            Ok(all.take(MOST_COMMENTS).enumerate().map(comment).collect())
        })
    }
}

impl World {
    fn followed(&mut self, number: usize) -> FollowedIssue {
        if !self.faults.suspended && std::mem::take(&mut self.issues[number].has_unread_text) {
            self.record(KIKI, Some(number), String::new(), Fact::NewTextRead);
        }
        let issue = &self.issues[number];
        let runs = || issue.runs.iter().map(|run| &self.runs[*run].row);
        let latest = runs().next_back();
        FollowedIssue {
            id: issue.row.id.clone(),
            title: issue.row.title.clone(),
            description: issue.description.clone(),
            status: issue.row.status,
            status_version: issue.row.status_version,
            assignee: issue.row.assignee.clone(),
            latest_run: latest
                .map(|run| RunOfAgent { id: run.id.clone(), agent: run.agent.clone() }),
            has_run: runs().any(|run| run.started_at.is_some()),
            tokens: runs().fold(0, |sum, run| sum.saturating_add(run.tokens)),
        }
    }
}

fn analysis(issue: &Issue) -> AnalysisIssue {
    AnalysisIssue {
        id: issue.row.id.clone(),
        identifier: issue.row.identifier.clone(),
        status: issue.row.status,
        mark: issue.analysis_mark.clone(),
    }
}
