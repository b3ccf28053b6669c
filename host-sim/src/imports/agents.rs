use super::refusal;
use crate::bindings::agents::{Agent, Host, Spending};
use crate::bindings::types::HostError;
use crate::journal::{Fact, KIKI};
use crate::scenario::{Adapter, Call};
use crate::world::{Answer, World};

const LONGEST_PROMPT: usize = 12_000;

impl Host for World {
    fn all(&mut self) -> Answer<Vec<Agent>> {
        self.serve(Call::AgentList, "", |world| Ok(world.agent_rows()))
    }

    fn spending_without_issue(&mut self, since: i64) -> Answer<Vec<Spending>> {
        self.serve(Call::SpendingRead, "", |world| Ok(world.spending_rows(since)))
    }

    fn runs_on_server(&mut self, id: String) -> Answer<Option<bool>> {
        self.serve(Call::AgentList, &id, |world| {
            Ok(Some(
                world.agents.get(&id).ok_or(HostError::NotFound)?.adapter != Adapter::Sandboxed,
            ))
        })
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
}
