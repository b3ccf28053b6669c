//! Why Kiki did, or would not do, something.

use kiki_wit::agents::Agent;

use crate::{
    names::name,
    recovery::{
        company::Company,
        plan::{NoLead, Objection},
        records::Reminders,
    },
    settings::about,
    text::count,
};

/// Why reminders stopped, as a sentence in plain text.
pub fn grounds(company: &Company, agent: &Agent, reminders: &Reminders) -> String {
    if reminders.lacks_progress(company.settings) || reminders.unanswered == 0 {
        format!("{} to {} brought no progress.", count(reminders.sent, "reminder"), name(agent))
    } else {
        format!("{} did not answer {}.", name(agent), count(reminders.unanswered, "reminder"))
    }
}

/// The end of a sentence, after "because".
pub fn no_lead(why: NoLead) -> &'static str {
    match why {
        NoLead::SwitchedOff => "handing over to a lead is switched off",
        NoLead::IsAReview => "Kiki never reassigns a review",
        NoLead::HandedOverBefore => "it has been handed over once already",
        NoLead::Nobody => "there is no lead to take it",
        NoLead::CannotRun => "the lead cannot run",
        NoLead::IsFull => "the lead already holds three handed-over issues",
        NoLead::HandOverFailed => "the hand-over to the lead failed",
        NoLead::HandOverUnconfirmed => "the hand-over to the lead could not be confirmed",
    }
}

pub fn objection(objection: Objection) -> String {
    match objection {
        Objection::NotActing => about("reaper.mode", "Kiki wakes nobody unless it is act."),
        Objection::NotAnAgentsIssue => "Only an open issue of an agent can be woken.".into(),
        Objection::Exempt => "The issue is exempt. Lift that first.".into(),
        Objection::AgentCannotRun => "Its agent cannot run.".into(),
        Objection::AgentTakesNoWakes => "Its agent's heartbeat policy declines wakes.".into(),
        Objection::OnHold => "It is on hold, so Paperclip would not run it.".into(),
        Objection::AlreadyRuns => "It already has a live, queued or scheduled run.".into(),
        Objection::Blocked => "It has an open blocker.".into(),
        Objection::OverBudget => about("reaper.wakesPerHour", "This hour's wakes are spent."),
    }
}
