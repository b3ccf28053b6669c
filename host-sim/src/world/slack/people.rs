//! What people do in Slack.

use super::{BOT_USER, DEFAULT_USER, Message, Ts};
use crate::bindings::hooks::Reaction;
use crate::journal::Fact;
use crate::scenario::{self, PERSON, React, UserKind};
use crate::world::World;

impl World {
    pub fn say_in_slack(&mut self, step: &scenario::Message) {
        let user = step.user.as_deref().unwrap_or(DEFAULT_USER);
        let place = match (&step.issue, &step.reply_to, &step.channel) {
            (Some(issue), ..) => self.find_post(user, issue).map(|(it, ts)| (it, Some(ts))),
            (_, Some(name), _) => self.slack.named.get(name).map(|(it, ts)| (*it, Some(*ts))),
            (.., channel) => channel.as_ref().map(|name| (self.slack.add_channel(name), None)),
        };
        let Some((number, thread)) = place else { return };
        let message = Message {
            user: user.into(),
            text: step.text.clone(),
            subtype: step.subtype.clone(),
            thread,
            ..Message::default()
        };
        let channel = &mut self.slack.channels[number];
        let ts = channel.add(self.clock.wall() - step.ago.unwrap_or_default().0, message);
        let verb = if thread.is_some() { "replies" } else { "writes" };
        let line = format!("{verb} in #{}: {}", channel.name, step.text);
        let about = channel.as_post(ts).about;
        self.slack.named.extend(step.id.clone().map(|name| (name, (number, ts))));
        let kind = self.slack.kind_of(user).unwrap_or(UserKind::Member);
        let tells_bot = thread.is_some() && step.text.contains(&format!("<@{BOT_USER}"));
        let fact = if tells_bot {
            Fact::ToldTheBot { user: user.into(), kind, about }
        } else {
            Fact::Note
        };
        self.record(user, step.issue.as_ref().and_then(|id| self.issues.find(id)), line, fact);
    }

    /// Gives the event that Socket Mode would carry.
    pub fn react(&mut self, step: &React) -> Option<Reaction> {
        let user = step.user.as_deref().unwrap_or(DEFAULT_USER);
        let (number, ts) = match step.older {
            true => self.slack.posts_about(&step.issue).nth(1)?,
            false => self.find_post(user, &step.issue)?,
        };
        let emoji = step.emoji.trim_matches(':');
        let kind = self.slack.kind_of(user).unwrap_or(UserKind::Member);
        let channel = &mut self.slack.channels[number];
        let message = channel.messages.get_mut(&ts)?;
        let users = message.reactions.entry(emoji.into()).or_default();
        users.retain(|earlier| earlier != user);
        users.extend((!step.removed).then(|| user.into()));
        message.reactions.retain(|_, users| !users.is_empty());

        // A remedy for a list that ends in "and 3 more" may reach any issue. An approval may not.
        let about = match emoji == "wrench" && message.text.contains(" more\n") {
            true => self.issues.all.iter().map(|it| it.row.id.clone()).collect(),
            false => message.about.clone(),
        };
        let (user, emoji) = (user.to_string(), emoji.to_string());
        let (line, fact) = if step.removed {
            let (user, ts) = (user.clone(), ts.to_string());
            (
                format!("takes back :{emoji}:"),
                Fact::ReactionRemoved { user, emoji: emoji.clone(), ts },
            )
        } else {
            let (user, ts) = (user.clone(), ts.to_string());
            let which = if step.older { " to the older message" } else { "" };
            (
                format!("reacts with :{emoji}:{which}"),
                Fact::Reacted { user, kind, emoji: emoji.clone(), ts, about },
            )
        };
        let channel = channel.id.clone();
        self.record(&user, self.issues.find(&step.issue), line, fact);
        Some(Reaction { channel, ts: ts.to_string(), user, emoji, removed: step.removed })
    }

    pub fn delete_post(&mut self, issue: &str) {
        let Some((number, ts)) = self.find_post(PERSON, issue) else { return };
        self.slack.channels[number].messages.remove(&ts);
        let fact = Fact::PostDeleted { ts: ts.to_string() };
        self.record(PERSON, self.issues.find(issue), "deletes Kiki's message".into(), fact);
    }

    fn find_post(&mut self, user: &str, issue: &str) -> Option<(usize, Ts)> {
        let found = self.slack.posts_about(issue).next();
        if found.is_none() {
            self.note(user, None, format!("finds no Slack message about {issue}"));
        }
        found
    }
}
