//! What reactions and replies on an incident's message ask for.

use kiki_slack::{
    Message, Reaction, emoji,
    text::{as_typed, line},
};

use super::noticeboard::{Alert, Ask, Note, Noticeboard};
use crate::{
    recovery::{
        Remedy,
        fixes::{Press, Requester},
        incidents::Attention,
        results::{EntryKind, News},
    },
    time::Instant,
};

const REACTIONS_KEPT: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Acknowledge,
    Snooze,
    Fix,
}

impl Alert {
    /// The reactions that have not had their effect: each one's mark, user and meaning. One that
    /// is taken off and put back has its effect again.
    pub fn new_reactions<'a>(&mut self, shown: &'a [Reaction]) -> Vec<(String, &'a str, Gesture)> {
        let present = shown.iter().filter_map(|reaction| {
            let emoji = emoji::normalise(&reaction.name);
            let gesture = match emoji {
                "eyes" => Gesture::Acknowledge,
                "zzz" => Gesture::Snooze,
                "wrench" => Gesture::Fix,
                _ => return None,
            };
            Some(
                reaction
                    .users
                    .iter()
                    .map(move |user| (format!("{emoji} {user}"), user.as_str(), gesture)),
            )
        });
        let mut present: Vec<_> = present.flatten().collect();
        self.reactions.retain(|known| present.iter().any(|(mark, ..)| mark == known));
        // Keep responders' reactions even when the list of acknowledgements is full.
        let has_room = self.reactions.len() < REACTIONS_KEPT;
        present.retain(|(mark, _, gesture)| {
            !self.reactions.contains(mark) && (has_room || *gesture == Gesture::Fix)
        });
        present
    }

    /// It mentions the responder, who by now has stopped watching the thread.
    pub fn say_too_late(&mut self, key: String, user: &str) {
        let text = format!(
            "<@{}>, your answer was not delivered, because Kiki saw it more than six hours late. \
             Send it again if it still holds.",
            line(user)
        );
        self.notes.push(Note { key, text, ..Note::default() });
    }
}

/// The words of a reply that mentions the bot, without that mention.
pub fn answer_in(reply: &Message, bot: &str) -> Option<String> {
    let (before, mention) =
        reply.text.split_once(&format!("<@{bot}")).filter(|_| !reply.is_from_bot())?;
    let (label, after) = mention.split_once('>')?;
    let words = as_typed(&format!("{before}{after}"));
    (label.is_empty() || label.starts_with('|'))
        .then(|| words.trim_start_matches([',', ':', ' ']).trim().to_owned())
}

impl Noticeboard {
    /// Dismisses the message's open incidents, and returns a line for the activity log if it had any.
    pub fn dismiss(&mut self, now: Instant, alert: &str, attention: &Attention) -> Option<String> {
        let told = self.incidents.0.values_mut().filter(|incident| {
            let acknowledged = matches!(incident.attention, Attention::Acknowledged { .. });
            incident.alert.as_deref() == Some(alert) && incident.ended.is_none() && !acknowledged
        });
        let (sentence, mut news, mut headlines) =
            (attention.describe()?, News::new(now), Vec::new());
        for incident in told {
            incident.attention = attention.clone();
            news.note(
                incident.subject(),
                EntryKind::Request,
                format!("{}. {sentence}", incident.headline),
            );
            headlines.push(incident.headline.clone());
        }
        self.news.push(news);
        match headlines.as_slice() {
            [] => None,
            [headline] => Some(format!("{headline}. {sentence}")),
            many => Some(format!("{} incidents. {sentence}", many.len())),
        }
    }

    /// A responder's `:wrench:`, or with `text` their answer. A summary takes neither.
    pub fn ask(&mut self, key: &str, id: String, by: String, text: Option<String>) {
        let incident = self.incidents.0.iter().find(|(_, it)| it.alert.as_deref() == Some(key));
        let alert = self.alerts.get_mut(key).filter(|alert| !alert.story.is_summary);
        let (Some((incident, _)), Some(alert)) = (incident, alert) else { return };
        let Some(remedy) = text.as_ref().map(|_| Remedy::Answer).or(alert.named.remedy) else {
            return alert.decline(&id, &by, "This message names no remedy that Slack can apply.");
        };
        let situation = alert.named.situation.clone();
        self.asks.push(Ask {
            id,
            alert: key.into(),
            incident: incident.clone(),
            by,
            remedy,
            text,
            situation,
        });
    }
}

impl Ask {
    pub fn press(&self) -> Press {
        Press {
            incident: self.incident.clone(),
            remedy: self.remedy,
            by: Requester::Slack { name: self.by.clone(), ask: self.id.clone() },
            text: self.text.clone(),
            agent: None,
            run_outcome: None,
            situation: self.situation.clone(),
        }
    }
}
