use crate::bindings::slack::{Connection, Host, Reply};
use crate::scenario::Call;
use crate::world::{Answer, World};

impl Host for World {
    fn call(&mut self, method: String, arguments: Vec<(String, String)>) -> Answer<Reply> {
        self.call_slack(&method, &arguments)
    }

    fn fingerprint(&mut self, _fresh: bool) -> Answer<String> {
        self.count_call()?;
        let has_token = |name| self.settings.is_on(&format!("/slack/{name}"));
        let address = self.settings.string("/slack/apiUrl");
        Ok(Ok(format!("{:?}", (address, has_token("botToken"), has_token("appToken")))))
    }

    fn listen(&mut self, wanted: bool) -> wasmtime::Result<Connection> {
        self.slack.listening = false;
        if !wanted || !self.settings.is_on("/slack/appToken") {
            self.count_call()?;
            let no_token = || Connection::Failed("slack.appToken is not set".into());
            return Ok(if wanted { no_token() } else { Connection::Closed });
        }
        let fault = self.strike(Call::SlackListen, "")?;
        self.slack.listening = fault.is_none();
        Ok(fault.map_or(Connection::Open, |fail| {
            Connection::Failed(fail.error.unwrap_or_else(|| "connection refused".into()))
        }))
    }
}
