//! A board member's decision. An approval goes ahead only on the text that they saw, and only if
//! nobody has rejected the proposal, here or in Slack.

use kiki_core::{
    api::proposals::DecideRequest,
    proposals::{
        Decider, Decision, Verdict, reason_from_page, view, vote::Objection, why_idle, wording,
    },
    slack::Delivery,
};
use kiki_wit::{hooks::Request, people};

use super::{
    decide::Carried,
    desk::{self, Desk},
    thread::Threads,
};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, member_name, reply},
    failure::CouldNot,
    slack::Gateway,
};

/// `POST /proposals/decide`. The next job updates Slack.
pub fn decide(session: &Session, request: &Request) -> Answer {
    let id = board_member(request)?.to_owned();
    let asked: DecideRequest = body(request)?;
    let decision = Decision {
        verdict: asked.decision,
        by: Decider::Board { id, name: member_name(request)? },
        reason: reason_from_page(asked.reason.as_deref()).map_err(|why| Failure::new(400, why))?,
        assignee: asked.assignee_agent_id.filter(|_| asked.decision == Verdict::Approve),
    };
    let mut desk = Desk::open_for_route(session)?;
    let unknown = || Failure::new(404, "Kiki has no proposal for that issue.");
    let index = desk.ledger.position(&asked.issue_id).ok_or_else(unknown)?;
    let carried = match decision.verdict {
        Verdict::Approve => approve(&mut desk, index, decision, asked.text_version),
        Verdict::Reject => desk.decide(index, decision),
    };
    let answer = carried.and_then(|carried| answer(&desk, index, carried));
    desk.close().and(answer)
}

fn approve(
    desk: &mut Desk,
    index: usize,
    decision: Decision,
    saw: Option<String>,
) -> Result<Carried, Failure> {
    let before = desk.ledger.proposals[index].clone();
    desk::follow(&mut desk.ledger, desk.session.now, &|each| each.issue == before.issue)?;
    let proposal = &desk.ledger.proposals[index];
    let has_changed = match &saw {
        Some(_) => saw != proposal.seen.version,
        None => proposal.seen.has_changed_since(&before.seen),
    };
    if !proposal.is_pending() {
        return Ok(Carried::AlreadySettled);
    } else if let Some(Decision { verdict: Verdict::Reject, by, .. }) = proposal.decision_to_retry()
    {
        return Err(rejected_by(by, "Kiki is still cancelling the issue."));
    } else if has_changed {
        return Ok(Carried::TextChanged);
    }
    if let Some(agent) = &decision.assignee {
        check_pick(desk.session, decision.by.id(), &proposal.issue, agent)?;
    }
    let gateway = Gateway::open(desk.session)?;
    match objection(desk, gateway.as_ref(), index)? {
        Some(refusal) => Err(refusal),
        None => desk.decide(index, decision),
    }
}

/// Tries again what the tracker did not confirm. The issue must have just been read.
pub fn retry(desk: &mut Desk, gateway: Option<&Gateway>, index: usize) -> Result<(), Failure> {
    let Some(decision) = desk.ledger.proposals[index].decision_to_retry().cloned() else {
        return Ok(());
    };
    if decision.verdict == Verdict::Reject || objection(desk, gateway, index)?.is_none() {
        desk.decide(index, decision)?;
    }
    Ok(())
}

/// Reads Slack, carries out a rejection that is there, and says why an approval may not go ahead.
fn objection(
    desk: &mut Desk,
    gateway: Option<&Gateway>,
    index: usize,
) -> Result<Option<Failure>, Failure> {
    let is_in_slack =
        !matches!(desk.ledger.proposals[index].message, Delivery::Unsent | Delivery::Gone);
    if !is_in_slack || desk.settings.channel.is_none() {
        return Ok(None);
    }
    let unread = |status, why: &str| {
        let message = format!(
            "Kiki cannot tell whether an approver has rejected this in Slack, so it approved \
             nothing. {why} You can also move the issue to todo in Paperclip."
        );
        Ok(Some(Failure::new(status, message)))
    };
    let Some(mut threads) = Threads::open(desk, gateway) else {
        return unread(409, "Fix Slack's settings.");
    };
    match threads.objection(index)? {
        Ok(None) => Ok(None),
        Ok(Some(Objection::Rejected(by))) => {
            threads.overrule_page(index)?;
            Ok(Some(rejected_by(&by, "It was made in Slack.")))
        }
        Ok(Some(Objection::Unknown)) => unread(409, "Slack lists only some of those who reacted."),
        Err(error) => unread(503, &format!("{}.", error.to_string().trim_end_matches('.'))),
    }
}

fn rejected_by(by: &Decider, more: &str) -> Failure {
    let who = wording::who(by);
    Failure::new(
        409,
        format!("This proposal was rejected by {who}, and that rejection stands. {more}"),
    )
}

/// A plugin's own calls are not held to the person's rights, so Kiki asks.
fn check_pick(session: &Session, user: &str, issue: &str, agent: &str) -> Result<(), Failure> {
    let unknown = || Failure::new(400, "The field assigneeAgentId is not the id of an agent.");
    let agent = session.agents()?.iter().find(|each| each.id == agent).ok_or_else(unknown)?;
    if let Some(why) = why_idle(agent) {
        return Err(Failure::new(409, format!("{} {why}. Pick another assignee.", agent.name)));
    }
    match people::may_assign(user, issue, &agent.id).could_not("check who may assign the issue")? {
        true => Ok(()),
        false => Err(Failure::new(403, format!("You may not assign work to {}.", agent.name))),
    }
}

fn answer(desk: &Desk, index: usize, carried: Carried) -> Answer {
    let proposal = &desk.ledger.proposals[index];
    let detail = view::detail(proposal).unwrap_or_default();
    Err(match carried {
        Carried::Out => return reply(200, &view::proposal(proposal, None)),
        Carried::AlreadySettled if desk::visible(&desk.ledger)?.contains(&proposal.issue) => {
            Failure::new(409, format!("This proposal is already settled. {detail}"))
        }
        Carried::AlreadySettled => Failure::new(409, "This proposal is already settled."),
        Carried::TextChanged => Failure::new(409, wording::changed(proposal)),
        Carried::NotYet(_) if proposal.decision_to_retry().is_some() => Failure::new(503, detail),
        Carried::NotYet(why) => {
            Failure::new(503, format!("Kiki could not approve it: {why}. Try again."))
        }
    })
}
