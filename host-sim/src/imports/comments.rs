use crate::bindings::comments::{Comment, Host, Position};
use crate::scenario::Call;
use crate::world::{Answer, World};

const LONGEST_BODY: usize = 8000;

impl Host for World {
    fn by_people(&mut self, after: Position, limit: u32) -> Answer<Vec<Comment>> {
        self.serve(Call::CommentList, "", |world| {
            let is_later = |it: &&Comment| (it.at, &it.id) > (after.at, &after.id);
            let mut later = Vec::from_iter(world.people_comments.iter().filter(is_later));
            later.sort_by_key(|comment| (comment.at, &comment.id));
            let shown = later.into_iter().filter_map(|comment| {
                let holder = world.issues[world.visible_issue(&comment.issue).ok()?].agent();
                let agent = holder.or(Some(&comment.agent).filter(|id| !id.is_empty()))?.clone();
                let body = comment.body.chars().take(LONGEST_BODY).collect();
                Some(Comment { agent, body, ..comment.clone() })
            });
            Ok(shown.take(limit as usize).collect())
        })
    }
}
