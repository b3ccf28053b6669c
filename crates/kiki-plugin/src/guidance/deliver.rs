//! Makes every agent's text, and brings the block in its instructions file up to date.

use kiki_core::{
    guidance::{
        Catalog, Composer, Delivery, Given, Issued, Reviews,
        block::{File, Untouchable},
        is_time_to_recheck,
    },
    text::one_line,
    time::Instant,
};
use kiki_wit::{
    agents::{Agent, Availability},
    context,
    instructions::{self, Location},
    types::HostError,
};

use super::basis;
use crate::{Failure, Session, failure::describe, store::Stored};

/// How many files of one agent are watched for a block that comes back.
const FILES_KEPT: usize = 5;

pub fn if_due(session: &Session, manual: bool) -> Result<(), Failure> {
    let mut issued = Stored::<Issued>::load()?;
    let enabled = basis::is_enabled(session, &issued);
    if !issued.sources_changed && (manual || is_time_to_recheck(session.now)) {
        issued.sources_changed = issued.concealed != basis::concealed(&*Stored::load()?)?;
    }
    let is_due = manual || issued.is_due(basis::time_zone(session, &issued), enabled, session.now);
    if is_due { refresh(session, &mut issued).map(drop) } else { Ok(()) }
}

/// For a view: calls nothing delivered that its file no longer holds.
pub fn doubt_changed_files(issued: &mut Issued) {
    for (agent, given) in &mut issued.agents {
        let path = given.files.last().filter(|_| given.holds(&given.text));
        if let Some(Ok(bytes)) = path.map(|path| read(path)) {
            let holds = |bytes: &Vec<u8>| {
                File::parse(bytes).is_ok_and(|it| it.with(agent, &given.text) == *bytes)
            };
            if !bytes.as_ref().is_some_and(holds) {
                given.delivery = Delivery::Nothing;
            }
        }
    }
}

/// What a route's caller asked for is saved by now, and the status shows each delivery that is not made.
pub fn now_or_by_the_job(session: &Session) -> Option<Catalog> {
    let refreshed = Stored::load().and_then(|mut issued| refresh(session, &mut issued));
    refreshed.inspect_err(|failure| context::log(&failure.message)).ok().flatten()
}

/// Approved rules are delivered even while what they were learnt from cannot be read. Gives the
/// catalog if it had to make one.
pub fn refresh(session: &Session, issued: &mut Stored<Issued>) -> Result<Option<Catalog>, Failure> {
    let freshened = basis::freshen(session, issued);
    let (reviews, enabled) = (Stored::<Reviews>::load()?, basis::is_enabled(session, issued));
    let has_content = !issued.basis.lines.is_empty() || reviews.approved().next().is_some();
    if enabled && has_content && !issued.blocks_written {
        issued.blocks_written = true;
        issued.save()?;
    }
    if issued.blocks_written {
        let is_known = |agent: &&Agent| is_living(agent) || issued.agents.contains_key(&agent.id);
        let composer = Composer::new(&issued.basis.lines, &reviews);
        let stop = |agent| Stop {
            agent,
            text: composer.compose(agent).text,
            location: instructions::locate(&agent.id),
            last: issued.agents.get(&agent.id),
        };
        let stops = session.agents()?.iter().filter(is_known).map(stop).collect();
        let round = Round { stops, enabled, now: session.now };
        issued.agents = round.stops.iter().filter_map(|stop| round.serve(stop)).collect();
    }
    issued.enabled = enabled;
    issued.save().and(freshened)
}

struct Round<'a> {
    stops: Vec<Stop<'a>>,
    enabled: bool,
    now: Instant,
}

struct Stop<'a> {
    agent: &'a Agent,
    text: String,
    location: Result<Location, HostError>,
    last: Option<&'a Given>,
}

impl Stop<'_> {
    /// None for a terminated agent, whose file is a former one.
    fn entry(&self) -> Option<&String> {
        self.location.as_ref().ok()?.entry.as_ref().filter(|_| is_living(self.agent))
    }
}

impl Round<'_> {
    /// None for a terminated agent whose files need nothing more.
    fn serve(&self, stop: &Stop) -> Option<(String, Given)> {
        let mut files = stop.last.map(|last| last.files.clone()).unwrap_or_default();
        let (delivery, leftover) = match &stop.location {
            Err(error) => (Delivery::Failed(one_line(&describe(error), 300)), None),
            Ok(location) => {
                let delivery = self.deliver(stop, location).unwrap_or_else(Delivery::Failed);
                (delivery, self.clear_former(stop, location, &mut files))
            }
        };
        let is_done = !is_living(stop.agent) && leftover.is_none() && stop.location.is_ok();
        let since = match (&delivery, stop.last.and_then(|last| last.since)) {
            (Delivery::Delivered(at), since) => since.or(Some(*at)),
            _ => None,
        };
        let given = Given { text: stop.text.clone(), delivery, since, files, leftover };
        (!is_done).then(|| (stop.agent.id.clone(), given))
    }

    fn deliver(&self, stop: &Stop, location: &Location) -> Result<Delivery, String> {
        let Some(path) = stop.entry() else { return Ok(Delivery::NoFile) };
        let text = if self.enabled { stop.text.as_str() } else { "" };
        // A file holds one block.
        let holder = self.stops.iter().rfind(|it| it.entry() == Some(path) && !it.text.is_empty());
        if let Some(other) = holder.filter(|it| self.enabled && it.agent.id != stop.agent.id) {
            return Ok(Delivery::SharedWith(one_line(&other.agent.name, 80)));
        }
        let Some(bytes) = read(path)? else { return Ok(Delivery::NoFile) };
        match File::parse(&bytes) {
            Err(Untouchable::NotText) if text.is_empty() => {}
            file => replace(
                path,
                &bytes,
                file.map_err(|why| why.to_string())?.with(&stop.agent.id, text),
            )?,
        }
        Ok(match stop.last {
            _ if text.is_empty() => Delivery::Nothing,
            _ if !location.is_read_by_agent => Delivery::Unconfirmed,
            Some(last) if last.holds(text) => last.delivery.clone(),
            _ => Delivery::Delivered(self.now),
        })
    }

    /// Takes the agent's block out of the files that were its instructions, and brings the list of
    /// those up to date. Gives the reason if a block stays.
    fn clear_former(
        &self,
        stop: &Stop,
        location: &Location,
        files: &mut Vec<String>,
    ) -> Option<String> {
        // Paperclip copies the old file, block and all, when an agent's instructions move.
        let has_moved = files.last() != location.entry.as_ref();
        let copies = location.neighbours.iter().filter(|_| has_moved);
        let mut suspects =
            Vec::from_iter(files.iter().chain(copies).chain(&location.entry).cloned());
        suspects.sort();
        suspects.dedup();
        suspects.retain(|path| self.stops.iter().all(|it| it.entry() != Some(path)));
        let mut leftover = None;
        for path in suspects {
            let is_known = files.contains(&path);
            let bytes = match read(&path) {
                Ok(bytes) => bytes.unwrap_or_default(),
                Err(why) => {
                    leftover = leftover.or(is_known.then_some(why));
                    continue;
                }
            };
            if let Some(file) =
                File::parse(&bytes).ok().filter(|it| it.owner() == Some(&stop.agent.id))
            {
                leftover = replace(&path, &bytes, file.with("", "")).err().or(leftover);
                files.extend((!is_known).then_some(path));
            }
        }
        files.retain(|path| Some(path) != location.entry.as_ref());
        files.extend(location.entry.clone());
        files.drain(..files.len().saturating_sub(FILES_KEPT));
        leftover
    }
}

fn is_living(agent: &Agent) -> bool {
    agent.availability != Availability::Terminated
}

fn read(path: &str) -> Result<Option<Vec<u8>>, String> {
    instructions::read(path).map_err(|error| one_line(&describe(&error), 300))
}

/// Succeeds once the file was read with the new content.
fn replace(path: &str, old: &[u8], new: Vec<u8>) -> Result<(), String> {
    if new != old {
        instructions::write(path, old, &new).map_err(|error| one_line(&describe(&error), 300))?;
        if read(path)? != Some(new) {
            return Err("it changed just after Kiki wrote to it".into());
        }
    }
    Ok(())
}
