//! An agent's files are `AGENT/0.md`, `AGENT/1.md` and so on, and the last is its entry.

use crate::bindings::instructions::{Host, Location};
use crate::bindings::types::HostError;
use crate::journal::{Fact, KIKI};
use crate::scenario::Call;
use crate::world::{Answer, World};

impl Host for World {
    fn locate(&mut self, id: String) -> Answer<Location> {
        self.serve(Call::InstructionsRead, &id, |world| {
            let agent = world.agents.get(&id).ok_or(HostError::NotFound)?;
            let (path, formers) = (|n| format!("{id}/{n}.md"), agent.former_instructions.len());
            Ok(Location {
                entry: agent.instructions.as_ref().map(|_| path(formers)),
                is_read_by_agent: agent.reads_instructions,
                neighbours: (0..formers).map(path).collect(),
            })
        })
    }

    fn read(&mut self, path: String) -> Answer<Option<Vec<u8>>> {
        self.serve(Call::InstructionsRead, owner(&path), |world| Ok(file(world, &path).cloned()))
    }

    fn write(&mut self, path: String, expected: Vec<u8>, content: Vec<u8>) -> Answer<()> {
        let id = owner(&path);
        self.serve(Call::InstructionsWrite, id, |world| {
            let file = file(world, &path).ok_or(HostError::NotFound)?;
            if *file != expected {
                return Err(HostError::Refused("the file has changed since it was read".into()));
            }
            let text = format!("writes {id}'s instructions: {}", String::from_utf8_lossy(&content));
            *file = content;
            world.record(KIKI, None, text, Fact::WroteInstructions { agent: id.into() });
            Ok(())
        })
    }
}

fn owner(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(agent, _)| agent)
}

fn file<'a>(world: &'a mut World, path: &str) -> Option<&'a mut Vec<u8>> {
    let (id, number) = path.strip_suffix(".md")?.rsplit_once('/')?;
    let agent = world.agents.get_mut(id)?;
    agent.former_instructions.iter_mut().chain(&mut agent.instructions).nth(number.parse().ok()?)
}
