use crate::bindings::comments::{Comment, Exchange, Host, Position};
use crate::scenario::Call;
use crate::world::{Answer, World};

const LONGEST_BODY: usize = 8000;
const LISTED_BODY: usize = 200;
const LONGEST_BEFORE: usize = 400;

impl Host for World {
    fn by_people(&mut self, after: Position, limit: u32) -> Answer<Vec<Comment>> {
        self.serve(Call::CommentList, "", |world| {
            let later = world.said(LONGEST_BODY, |it| (it.at, &it.id) > (after.at, &after.id));
            Ok(later.take(limit as usize).collect())
        })
    }

    fn latest(&mut self, since: i64, issue: Option<String>, limit: u32) -> Answer<Vec<Comment>> {
        self.serve(Call::CommentList, "", |world| {
            let fits = |it: &Comment| it.at >= since && issue.iter().all(|id| *id == it.issue);
            Ok(world.said(LISTED_BODY, fits).rev().take(limit as usize).collect())
        })
    }

    fn with_ids(&mut self, ids: Vec<String>) -> Answer<Vec<Comment>> {
        self.serve(Call::CommentList, "", |world| {
            Ok(world.said(LONGEST_BODY, |it| ids.contains(&it.id)).collect())
        })
    }

    fn exchanges(&mut self, ids: Vec<String>) -> Answer<Vec<Exchange>> {
        self.serve(Call::CommentList, "", |world| {
            let exchange = |Comment { id, issue, .. }| {
                let title = world.issues[world.visible_issue(&issue).ok()?].row.title.clone();
                let before = world.said_before.get(&id).map(|body| {
                    body.chars().skip(body.chars().count().saturating_sub(LONGEST_BEFORE)).collect()
                });
                Some(Exchange { comment: id, title, before })
            };
            Ok(world.said(0, |it| ids.contains(&it.id)).filter_map(exchange).collect())
        })
    }
}

impl World {
    /// People's comments to agents, oldest first.
    fn said(
        &self,
        characters: usize,
        fits: impl Fn(&Comment) -> bool,
    ) -> impl DoubleEndedIterator<Item = Comment> {
        let mut fitting = Vec::from_iter(self.people_comments.iter().filter(|it| fits(it)));
        fitting.sort_by_key(|comment| (comment.at, &comment.id));
        fitting.into_iter().filter_map(move |comment| {
            let holder = self.issues[self.visible_issue(&comment.issue).ok()?].agent();
            let agent = holder.or(Some(&comment.agent).filter(|id| !id.is_empty()))?.clone();
            let body = comment.body.chars().take(characters).collect();
            Some(Comment { agent, body, ..comment.clone() })
        })
    }
}
