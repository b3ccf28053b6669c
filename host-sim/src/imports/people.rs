use crate::bindings::people::Host;
use crate::bindings::types::HostError;
use crate::scenario::{Call, Role};
use crate::world::{Answer, World};

impl Host for World {
    fn may_assign(&mut self, user: String, issue: String, agent: String) -> Answer<bool> {
        self.serve(Call::RightsRead, &issue, |world| {
            world.visible_issue(&issue)?;
            let agent = world.agents.get(&agent).ok_or(HostError::NotFound)?;
            Ok(Role::of_user(&user).is_some_and(|role| agent.takes_work_from(role)))
        })
    }
}
