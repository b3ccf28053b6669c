//! One post to the webhook, in plain text that stands alone.

use kiki_wit::context::CompanyNames;
use serde::Serialize;

use super::outbox::{Occasion, Owed, WebhookOutbox};
use crate::{
    alerts::{
        notice::{INCIDENTS_NAMED, ISSUES_NAMED, Notice, extent_of_many},
        stories::Story,
    },
    api::recovery::Incident,
    quote::Readers,
    recovery::{
        ById, Cause,
        incidents::{Ending, IncidentRecord, IncidentRecords, Renewal, id_before_it_was_put_aside},
    },
    report::LastWords,
    settings::Settings,
    text::{count, few},
};

/// The operator chose the receiver, as they choose a channel of their own workspace.
pub(super) const READERS: Readers = Readers::Colleagues;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Event {
    Opened,
    Changed,
    Repeated,
    Resolved,
    Test,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Brief {
    pub id: String,
    pub cause: Cause,
    pub headline: String,
    /// The issues that it holds up now.
    pub issue_count: usize,
}

/// Its sentences still hold references and marked quotes.
pub struct Bulletin {
    pub(super) event: Event,
    pub(super) heading: String,
    /// These are cut where a service takes no more.
    pub(super) lines: Vec<String>,
    /// What to do at the link. It has no closing mark.
    pub(super) invitation: String,
    pub(super) url: Option<String>,
    pub(super) incidents: Vec<Brief>,
    /// It asks nothing of people, so it need not make a sound.
    pub(super) is_quiet: bool,
}

/// What bulletins are written from.
pub struct Source<'a> {
    pub settings: &'a Settings,
    pub company: &'a CompanyNames,
    pub outbox: &'a WebhookOutbox,
    pub records: &'a IncidentRecords,
    /// Ranked.
    pub incidents: &'a [Incident],
}

impl Bulletin {
    pub fn test(settings: &Settings, company: &CompanyNames) -> Self {
        Self {
            event: Event::Test,
            heading: format!("{}: This is a test from Kiki", company.name),
            lines: vec!["Incidents will arrive here while Kiki acts.".into()],
            invitation: "See what is stuck on Kiki's page".into(),
            url: settings.page_url(&company.prefix, None),
            incidents: Vec::new(),
            is_quiet: false,
        }
    }

    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        let headlines = self.incidents.iter().map(|it| &it.headline);
        [&self.heading, &self.invitation]
            .into_iter()
            .chain(&self.lines)
            .chain(headlines)
            .map(String::as_str)
    }
}

impl<'a> Source<'a> {
    /// The issue whose agent's last words this notice would quote.
    pub fn quoted_issue(&self, owed: &Owed) -> Option<&'a String> {
        match self.open(owed).as_slice() {
            [(incident, _)] => incident.issue_ids.first(),
            _ => None,
        }
    }

    pub fn bulletin(&self, owed: &Owed, words: &LastWords) -> Bulletin {
        let open = self.open(owed);
        let mut bulletin = match open.as_slice() {
            [] => self.ended(&self.outbox.subjects(owed, self.records)),
            [(incident, _)] => self.single(incident, words),
            many => self.summary(&Vec::from_iter(many.iter().map(|(incident, _)| *incident))),
        };
        let (event, lead) = match owed.occasion {
            Occasion::End => (Event::Resolved, None),
            Occasion::Opening => (Event::Opened, None),
            Occasion::Renewal(why @ Renewal::Returned) => (Event::Opened, Some(why.lead())),
            Occasion::Renewal(why) => (Event::Changed, Some(why.lead())),
            Occasion::Repeat => {
                let is_last = open.iter().map(|(_, story)| story.end_of_repeat()).min();
                let sentence = format!("{}{}", Story::STILL_OPEN, is_last.unwrap_or_default());
                bulletin.lines.insert(0, sentence);
                (Event::Repeated, None)
            }
        };
        let lead = lead.map_or(String::new(), |lead| format!("{lead}: "));
        let heading = format!("{}: {lead}{}", self.company.name, bulletin.heading);
        Bulletin { event, heading, ..bulletin }
    }

    /// The notice's incidents that are open, ranked.
    fn open(&self, owed: &Owed) -> Vec<(&'a Incident, &'a Story)> {
        let subjects = self.outbox.subjects(owed, self.records).into_iter();
        let stories: ById<_, _> =
            subjects.filter(|(_, it, _)| it.ended.is_none()).map(|(id, _, it)| (id, it)).collect();
        self.incidents.iter().filter_map(|it| Some((it, *stories.get(it.id.as_str())?))).collect()
    }

    fn single(&self, incident: &Incident, words: &LastWords) -> Bulletin {
        let notice = Notice::new(incident, words.of_incident(incident), READERS);
        let mut lines = Vec::from_iter(notice.subject.iter().map(|(identifier, title)| {
            format!("{identifier}: {}", title.as_deref().unwrap_or("its title is in Paperclip."))
        }));
        lines.push(notice.evidence);
        lines.extend(notice.held_up.iter().map(|held| {
            let named = few(held.identifiers.iter().cloned(), held.count, ISSUES_NAMED, ", ");
            format!("Holds up {}: {named}", held.extent)
        }));
        lines
            .extend(notice.cost.iter().map(|cost| format!("Cost since the last progress: {cost}")));
        lines.push(format!("Next: {}", notice.next_step));
        lines.extend(notice.quotes.iter().map(|(label, quote)| format!("{label}: {quote}")));
        let invitation = match incident.remedies.first() {
            _ if incident.is_left_to_kiki => "Follow it on Kiki's page".into(),
            Some(best) => format!("Press \"{}\", or acknowledge it, on Kiki's page", best.label),
            None => "Acknowledge or snooze it on Kiki's page".into(),
        };
        Bulletin {
            event: Event::Opened,
            heading: format!("{} ({})", notice.headline, incident.diagnosis.cause.name()),
            lines,
            invitation,
            url: self.settings.page_url(&self.company.prefix, Some(&incident.id)),
            incidents: vec![brief(incident)],
            is_quiet: incident.is_left_to_kiki,
        }
    }

    fn summary(&self, incidents: &[&Incident]) -> Bulletin {
        let (extent, cost) = extent_of_many(incidents.iter().copied());
        let lines = incidents.iter().map(|incident| {
            let Notice { headline, held_up, .. } = Notice::new(incident, None, READERS);
            let held = held_up.map(|it| few(it.identifiers.into_iter(), it.count, 2, ", "));
            format!("• {headline}{}", held.map_or(String::new(), |it| format!(" ({it})")))
        });
        Bulletin {
            event: Event::Opened,
            heading: extent,
            lines: cost.into_iter().chain(listed(lines)).collect(),
            invitation: "Each has its remedy on Kiki's page".into(),
            url: self.settings.page_url(&self.company.prefix, None),
            incidents: incidents.iter().copied().map(brief).collect(),
            is_quiet: incidents.iter().all(|it| it.is_left_to_kiki),
        }
    }

    fn ended(&self, subjects: &[(&str, &IncidentRecord, &Story)]) -> Bulletin {
        let ending = |it: &IncidentRecord| it.ended.map_or(Ending::Superseded, |(how, _)| how);
        let incidents = Vec::from_iter(subjects.iter().map(|(id, it, _)| Brief {
            id: id_before_it_was_put_aside(id).into(),
            cause: it.cause,
            headline: match ending(it) {
                Ending::OutOfSight => "An earlier incident".into(),
                _ => it.headline.clone(),
            },
            issue_count: 0,
        }));
        let endings = subjects.iter().map(|(_, it, _)| ending(it));
        let is_resolved = endings.clone().all(|it| it == Ending::Resolved);
        let reasons = endings.map(|it| it.reason());
        let (subject, lines, id) = match incidents.as_slice() {
            [one] => {
                let is_in_sight = ending(subjects[0].1) != Ending::OutOfSight;
                let id = Some(one.id.as_str()).filter(|_| is_in_sight);
                (one.headline.clone(), reasons.flatten().map(String::from).collect(), id)
            }
            many => {
                let lines = many.iter().zip(reasons).map(|(it, reason)| match reason {
                    Some(reason) => format!("• {}. {reason}", it.headline),
                    None => format!("• {}", it.headline),
                });
                (count(many.len(), "incident"), listed(lines).collect(), None)
            }
        };
        Bulletin {
            event: Event::Resolved,
            heading: format!("{}: {subject}", if is_resolved { "Resolved" } else { "Closed" }),
            lines,
            invitation: "See what was done on Kiki's page".into(),
            url: self.settings.page_url(&self.company.prefix, id),
            incidents,
            is_quiet: true,
        }
    }
}

fn brief(incident: &Incident) -> Brief {
    Brief {
        id: incident.id.clone(),
        cause: incident.diagnosis.cause,
        headline: incident.headline.clone(),
        issue_count: incident.issue_count,
    }
}

fn listed(lines: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = lines.len().checked_sub(INCIDENTS_NAMED).filter(|more| *more > 0);
    lines.take(INCIDENTS_NAMED).chain(more.map(|more| format!("and {more} more")))
}
