use super::refusal;
use crate::bindings::agents::{Agent, Host, Spending};
use crate::bindings::types::HostError;
use crate::journal::{Fact, KIKI};
use crate::scenario::Call;
use crate::world::{Answer, World};

const LONGEST_PROMPT: usize = 12_000;

impl Host for World {
    fn all(&mut self) -> Answer<Vec<Agent>> {
        self.serve(Call::AgentList, "", |world| Ok(world.agent_rows()))
    }

    fn spending_without_issue(&mut self, since: i64) -> Answer<Vec<Spending>> {
        self.serve(Call::SpendingRead, "", |world| Ok(world.spending_rows(since)))
    }

    fn invoke(&mut self, id: String, prompt: String, reason: String) -> Answer<String> {
        self.serve(Call::Invoke, &id, |world| {
            let prompt: String = prompt.chars().take(LONGEST_PROMPT).collect();
            let run = world.request_invoke(&id);
            let text = match &run {
                Ok(_) => format!("invokes {id} ({reason}): {prompt}"),
                Err(error) => format!("cannot invoke {id}, {}", refusal(error)),
            };
            let fact = Fact::Invoked { agent: id.clone(), reason, prompt, admitted: run.is_ok() };
            world.record(KIKI, None, text, fact);
            Ok(world.runs[run?].row.id.clone())
        })
    }

    fn read_instructions(&mut self, id: String) -> Answer<Option<Vec<u8>>> {
        self.serve(Call::InstructionsRead, &id, |world| {
            Ok(world.agents.get(&id).ok_or(HostError::NotFound)?.instructions.clone())
        })
    }

    fn write_instructions(
        &mut self,
        id: String,
        expected: Vec<u8>,
        content: Vec<u8>,
    ) -> Answer<()> {
        self.serve(Call::InstructionsWrite, &id, |world| {
            let agent = world.agents.get_mut(&id).ok_or(HostError::NotFound)?;
            if agent.instructions != Some(expected) {
                return Err(HostError::Refused("the file has changed since it was read".into()));
            }
            let text = format!("writes {id}'s instructions: {}", String::from_utf8_lossy(&content));
            agent.instructions = Some(content);
            world.record(KIKI, None, text, Fact::WroteInstructions { agent: id.clone() });
            Ok(())
        })
    }
}
