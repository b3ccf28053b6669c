//! A proposal in Slack: its message, the reactions on it, and its thread.

use kiki_core::{
    proposals::{
        Proposal, Topic,
        vote::{self, Objection, Tally},
        wording,
    },
    slack::{Delivery, Sent},
    time::MINUTE,
};
use kiki_slack::{Error, User, Window};

use super::desk::Desk;
use crate::{
    Failure,
    slack::{Gateway, Outgoing},
};

/// Within Slack's 50 reads a minute. Beyond this, pending proposals take turns.
const POLLS_PER_JOB: usize = 30;
const POSTS_PER_JOB: usize = 5;
const THREADS_PER_JOB: usize = 10;
const PAGES_PER_THREAD: usize = 3;

pub struct Threads<'d, 's> {
    desk: &'d mut Desk<'s>,
    slack: &'d Gateway,
    /// `proposals.channel`, as typed.
    channel: &'s str,
    /// Whom Slack has been asked about in this hook.
    members: Vec<(String, Option<User>)>,
}

impl<'d, 's> Threads<'d, 's> {
    /// None if proposals do not use Slack.
    pub fn open(desk: &'d mut Desk<'s>, slack: Option<&'d Gateway>) -> Option<Self> {
        let channel = desk.settings.channel.as_deref()?;
        Some(Self { desk, slack: slack?, channel, members: Vec::new() })
    }

    /// Slack's failures go to the status, and whatever they held up is tried by the next job.
    pub fn tend_posted(&mut self) -> Result<(), Failure> {
        let now = self.desk.session.now;
        let mut pending = self.positions(|each| each.is_pending() && each.message.sent().is_some());
        let turn = ((now / MINUTE) as usize).wrapping_mul(POLLS_PER_JOB) % pending.len().max(1);
        if pending.len() > POLLS_PER_JOB {
            pending.rotate_left(turn);
        }
        for index in pending.into_iter().take(POLLS_PER_JOB) {
            self.poll(index)?;
        }
        for index in self.positions(|each| !each.seen.outdated.is_empty()) {
            self.retract_outdated(index)?;
        }
        for index in self.positions(|each| each.message != Delivery::Unsent) {
            self.show(index)?;
        }
        for index in
            self.positions(|each| each.awaits_reason(now)).into_iter().take(THREADS_PER_JOB)
        {
            self.read_reason(index);
        }
        Ok(())
    }

    /// The issues must have just been read.
    pub fn post_new(&mut self) -> Result<(), Failure> {
        let unsent = self.positions(|each| each.awaits_post(self.desk.session.now));
        unsent.into_iter().take(POSTS_PER_JOB).try_for_each(|index| self.show(index))
    }

    /// Reads the reactions on a pending proposal and acts on them.
    pub fn poll(&mut self, index: usize) -> Result<(), Failure> {
        let proposal = &self.desk.ledger.proposals[index];
        let Some(Sent { channel, ts, .. }) = proposal.message.sent().cloned() else {
            return Ok(());
        };
        if proposal.decision_to_retry().is_some() {
            return Ok(());
        }
        let approvers = &self.desk.settings.approvers;
        let tally = self.slack.client().reactions(&channel, ts).and_then(|reactions| {
            vote::tally(&reactions, approvers, &mut |id| self.full_member(id))
        });
        match tally {
            Ok(Tally::Decided(decision)) => drop(self.desk.decide(index, decision)?),
            Ok(Tally::Undecided(hitch)) => {
                let proposal = &mut self.desk.ledger.proposals[index];
                proposal.hold(hitch);
                proposal.mention_if_overdue(self.desk.session.now);
            }
            Err(error) => self.give_up_if_gone(index, &error),
        }
        Ok(())
    }

    /// What the reactions say against an approval on the page. The inner error is Slack's.
    pub fn objection(&mut self, index: usize) -> Result<Result<Option<Objection>, Error>, Failure> {
        // A post that got no answer may have arrived, and been rejected.
        if matches!(self.desk.ledger.proposals[index].message, Delivery::Intended { .. }) {
            self.show(index)?;
        }
        let Sent { channel, ts, .. } = match self.desk.ledger.proposals[index].message.clone() {
            Delivery::Posted(sent) => sent,
            Delivery::Unsent | Delivery::Gone => return Ok(Ok(None)),
            Delivery::Intended { .. } => {
                return Ok(Err(Error::NoAnswer("its post may have arrived".into())));
            }
        };
        let approvers = &self.desk.settings.approvers;
        let objection = self.slack.client().reactions(&channel, ts).and_then(|reactions| {
            vote::objection(&reactions, approvers, &mut |id| self.full_member(id))
        });
        if let Err(error) = &objection {
            self.give_up_if_gone(index, error);
        }
        let is_gone = self.desk.ledger.proposals[index].message == Delivery::Gone;
        Ok(if is_gone { Ok(None) } else { objection })
    }

    /// Drops an approval from the page that is being retried, and lets the reactions decide.
    pub fn overrule_page(&mut self, index: usize) -> Result<(), Failure> {
        self.desk.ledger.proposals[index].drop_attempt();
        self.poll(index)
    }

    /// Makes each message of an earlier text say that it no longer counts.
    fn retract_outdated(&mut self, index: usize) -> Result<(), Failure> {
        let Ok(channel) = &self.slack.channel(self.channel) else { return Ok(()) };
        while let Some((number, _)) = self.desk.ledger.proposals[index].seen.outdated.first() {
            let key = &self.desk.ledger.proposals[index].message_key(*number);
            let message =
                Outgoing { channel, thread: None, kind: "proposal", key, text: wording::OUTDATED };
            let ledger = &mut self.desk.ledger;
            match self.slack.retract(
                ledger,
                |l| &mut l.proposals[index].seen.outdated[0].1,
                message,
            )? {
                Err(error) if !error.is_about_channel() => break,
                _ => drop(self.desk.ledger.proposals[index].seen.outdated.remove(0)),
            }
        }
        Ok(())
    }

    /// Makes the message and its thread say what the ledger says.
    pub fn show(&mut self, index: usize) -> Result<(), Failure> {
        let proposal = &self.desk.ledger.proposals[index];
        let may_post = proposal.awaits_post(self.desk.session.now);
        if proposal.is_finished_in_slack() || (proposal.message == Delivery::Unsent && !may_post) {
            return Ok(());
        }
        let key = proposal.message_key(proposal.seen.reposts);
        let readers = match proposal.message.channel() {
            Some(channel) => self.slack.readers_of_any(channel),
            None => self.slack.readers(&self.slack.channel(self.channel).unwrap_or_default()),
        };
        let text = wording::message(proposal, &self.desk.session.settings, readers);
        if !proposal.message.shows(&text) {
            let Ok(channel) = &self.slack.channel(self.channel) else { return Ok(()) };
            let message =
                Outgoing { channel, thread: None, kind: "proposal", key: &key, text: &text };
            let ledger = &mut self.desk.ledger;
            if let Err(error) =
                self.slack.publish(ledger, |l| &mut l.proposals[index].message, message)?
            {
                self.give_up_if_gone(index, &error);
                return Ok(());
            }
        }
        self.show_notes(index)
    }

    fn show_notes(&mut self, index: usize) -> Result<(), Failure> {
        let proposal = &mut self.desk.ledger.proposals[index];
        let Some(Sent { channel, ts, .. }) = &proposal.message.sent().cloned() else {
            return Ok(());
        };
        if let Some(text) = wording::outcome_note(proposal, self.slack.readers(channel)) {
            proposal.say(Topic::Outcome, text);
        }
        let parent = proposal.message_key(proposal.seen.reposts);
        for (position, note) in proposal.notes.clone().iter().enumerate() {
            let key = &format!("{parent}/{}", note.topic.name());
            let reply = Outgoing {
                channel,
                thread: Some(*ts),
                kind: "proposal_note",
                key,
                text: &note.text,
            };
            let ledger = &mut self.desk.ledger;
            let delivery = self.slack.publish(
                ledger,
                |l| &mut l.proposals[index].notes[position].delivery,
                reply,
            )?;
            if let Err(error) = delivery {
                self.give_up_if_gone(index, &error);
                break;
            }
        }
        Ok(())
    }

    /// Before an analysis: people often explain a rejection long after they made it.
    pub fn read_late_reasons(&mut self) {
        let rejected =
            self.positions(|each| each.was_turned_down() && each.decider_in_thread().is_some());
        for index in rejected.into_iter().rev().take(THREADS_PER_JOB) {
            self.read_reason(index);
        }
    }

    fn read_reason(&mut self, index: usize) {
        let Some(sent) = self.desk.ledger.proposals[index].message.sent().cloned() else { return };
        let (mut replies, mut cursor) = (Vec::new(), None);
        for _ in 0..PAGES_PER_THREAD {
            let page = self.slack.client().replies(
                &sent.channel,
                sent.ts,
                Window::default(),
                cursor.as_deref(),
            );
            let Ok(page) = page else { return };
            replies.extend(page.items);
            cursor = page.next;
            if cursor.is_none() {
                break;
            }
        }
        let proposal = &mut self.desk.ledger.proposals[index];
        let reason =
            proposal.decider_in_thread().and_then(|decider| vote::reason(&replies, decider));
        proposal.reason = reason.or(proposal.reason.take());
    }

    /// A message is out of reach once it is deleted, or its channel is both lost and replaced.
    fn give_up_if_gone(&mut self, index: usize, error: &Error) {
        let message = &mut self.desk.ledger.proposals[index].message;
        let Some(sent) = message.sent() else { return };
        let is_replaced = || self.slack.channel(self.channel).is_ok_and(|id| id != sent.channel);
        if matches!(error, Error::Gone(_)) || (error.is_about_channel() && is_replaced()) {
            *message = Delivery::Gone;
        }
    }

    fn full_member(&mut self, id: &str) -> Result<Option<User>, Error> {
        if let Some((_, member)) = self.members.iter().find(|(known, _)| known == id) {
            return Ok(member.clone());
        }
        let member = self.slack.full_member(id)?;
        self.members.push((id.to_owned(), member.clone()));
        Ok(member)
    }

    fn positions(&self, wanted: impl Fn(&Proposal) -> bool) -> Vec<usize> {
        let proposals = self.desk.ledger.proposals.iter().enumerate();
        proposals.filter(|(_, each)| wanted(each)).map(|(index, _)| index).collect()
    }
}
