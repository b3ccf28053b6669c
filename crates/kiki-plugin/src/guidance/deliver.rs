//! Makes every agent's text, and brings the block in its instructions file up to date.

use std::collections::BTreeMap;

use kiki_core::{
    guidance::{Delivery, Given, Issued, Reviews, block::File, compose},
    text::one_line,
};
use kiki_wit::{
    agents::{self, Agent, Availability},
    types::HostError,
};

use super::{is_enabled, profile};
use crate::{Failure, Session, failure::describe, store::Stored};

pub fn refresh(session: &Session, issued: &mut Stored<Issued>) -> Result<(), Failure> {
    profile::freshen(session, issued)?;
    let (reviews, enabled) = (Stored::<Reviews>::load()?, is_enabled(session, issued));
    let has_content = !issued.basis.lines.is_empty() || reviews.approved().next().is_some();
    if !has_content && !issued.blocks_written {
        issued.enabled = enabled;
        issued.agents.clear();
        return issued.save();
    }
    let agents = session.agents()?;
    if enabled && !issued.blocks_written {
        issued.blocks_written = true;
        issued.save()?;
    }
    // A write may land in a file that an earlier agent shares, so a second pass looks again.
    for is_first_pass in [true, false] {
        let mut courier =
            Courier { session, agents, issued, may_write: is_first_pass, wrote: false };
        let mut given = BTreeMap::new();
        given.extend(agents.iter().filter_map(|agent| courier.serve(agent, &reviews, enabled)));
        let wrote = courier.wrote;
        issued.agents = given;
        if !wrote {
            break;
        }
    }
    let may_remain = |given: &Given| matches!(given.delivery, Delivery::Failed(_));
    issued.blocks_written = enabled || issued.agents.values().any(may_remain);
    issued.enabled = enabled;
    issued.save()
}

struct Courier<'a> {
    session: &'a Session,
    agents: &'a [Agent],
    issued: &'a Issued,
    may_write: bool,
    wrote: bool,
}

impl Courier<'_> {
    /// None for a terminated agent whose file needs nothing more.
    fn serve(
        &mut self,
        agent: &Agent,
        reviews: &Reviews,
        enabled: bool,
    ) -> Option<(String, Given)> {
        let last = self.issued.agents.get(&agent.id);
        let is_gone = agent.availability == Availability::Terminated;
        if is_gone && last.is_none() {
            return None;
        }
        let text = compose(agent, &self.issued.basis.lines, reviews).text;
        let delivery = match last {
            _ if !self.issued.blocks_written => Delivery::Nothing,
            Some(Given { delivery: failed @ Delivery::Failed(_), .. }) if !self.may_write => {
                failed.clone()
            }
            _ => {
                let wanted = if enabled && !is_gone { text.as_str() } else { "" };
                let updated = self.update(agent, wanted, last, enabled);
                updated.unwrap_or_else(|why| Delivery::Failed(one_line(&why, 300)))
            }
        };
        let is_kept = !is_gone || matches!(delivery, Delivery::Failed(_));
        is_kept.then(|| (agent.id.clone(), Given { text, delivery }))
    }

    fn update(
        &mut self,
        agent: &Agent,
        text: &str,
        last: Option<&Given>,
        enabled: bool,
    ) -> Result<Delivery, String> {
        let Some(bytes) = read(agent).map_err(|error| describe(&error))? else {
            return Ok(Delivery::NoFile);
        };
        let file = File::parse(&bytes).map_err(|why| why.to_string())?;
        // Another agent's block is a copy to replace, unless it came back after Kiki replaced it.
        let had_turn = last.is_some_and(|last| {
            matches!(last.delivery, Delivery::Delivered(_) | Delivery::SharedWith(_))
        });
        if enabled
            && (had_turn || text.is_empty())
            && let Some(other) = self.sharer(agent, &file, &bytes)
        {
            return Ok(Delivery::SharedWith(one_line(&other.name, 80)));
        }
        let content = file.with(&agent.id, text);
        if content != bytes {
            if !self.may_write {
                return Err("it changed just after Kiki wrote to it".into());
            }
            agents::write_instructions(&agent.id, &bytes, &content).map_err(|e| describe(&e))?;
            self.wrote = true;
        }
        Ok(match last {
            _ if text.is_empty() => Delivery::Nothing,
            Some(Given { text: same, delivery: Delivery::Delivered(at) }) if same == text => {
                Delivery::Delivered(*at)
            }
            _ => Delivery::Delivered(self.session.now),
        })
    }

    /// The other agent whose block this is, if its file has the very same bytes.
    fn sharer(&self, agent: &Agent, file: &File, bytes: &[u8]) -> Option<&Agent> {
        let owner = file.owner().filter(|owner| *owner != agent.id)?;
        let other = self.agents.iter().find(|other| other.id == owner)?;
        let is_living = other.availability != Availability::Terminated;
        (is_living && read(other).ok()?? == bytes).then_some(other)
    }
}

fn read(agent: &Agent) -> Result<Option<Vec<u8>>, HostError> {
    if agent.has_instructions { agents::read_instructions(&agent.id) } else { Ok(None) }
}
