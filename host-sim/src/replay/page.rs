//! Plays Kiki's page: presses a remedy, and makes the REST calls that its answer names.

use serde_json::{Value, json};

use super::{Replay, items};
use crate::scenario::{Call, How, Press, Request, Role};
use crate::world::World;

/// A page that is still asked for calls after this many reports would never finish.
const MOST_ROUNDS: usize = 50;

impl Replay<'_> {
    pub(super) fn press(&mut self, step: usize, press: &Press) {
        let status = self.status();
        let holds_it = |incident: &&Value| {
            incident["rootIssue"]["issueId"] == press.issue
                || items(incident, "issueIds").any(|id| *id == press.issue)
        };
        let incident = items(&status, "incidents").find(holds_it).unwrap_or(&Value::Null);
        let offers: Vec<_> = items(incident, "remedies").collect();
        let offer = match &press.remedy {
            Some(id) => offers.iter().find(|offer| offer["id"] == *id),
            None => offers.get(press.choice).or(offers.last()),
        };
        let Some(offer) = offer else {
            let issue = self.world.issues.find(&press.issue);
            self.world.note(press.role.user(), issue, "finds no such remedy to press");
            let unmet = press.status.map(|it| format!("expected HTTP {it}, found no such remedy"));
            return unmet
                .into_iter()
                .for_each(|it| self.judge(step, None, String::new(), vec![it]));
        };
        let mut body = json!({
            "incidentId": incident["id"],
            "remedy": offer["id"],
            "situation": incident["situation"],
        });
        let stands_in = offer["needsSpare"] == true && press.text.is_none();
        for (is_asked, key, value) in [
            (
                offer["needsText"] == true || offer["needsSpare"] == true,
                "text",
                press.text.as_deref(),
            ),
            (offer["needsAgent"] == true || stands_in, "agentId", press.agent.as_deref()),
            (offer["confirm"].is_string(), "runOutcome", Some("not_performed")),
        ] {
            value.filter(|_| is_asked).inspect(|value| body[key] = json!(value));
        }
        let mut request = Request {
            route: "mend".into(),
            by: press.by.clone(),
            role: press.role,
            body: Some(body),
            page: press.page,
            status: press.status,
            answer: press.answer.clone(),
            ..Request::default()
        };
        self.request(step, &request);
        if press.twice {
            (request.status, request.answer) = (None, None);
            self.request(step, &request);
        }
    }

    /// Goes on for as long as an answer has `calls`.
    pub(super) fn play_page(&mut self, step: usize, role: Role, mut answer: Value) {
        for _ in 0..MOST_ROUNDS {
            if items(&answer, "calls").next().is_none() {
                return;
            }
            let Some(results) = self.make_calls(role, &answer) else { return };
            let body = json!({ "incidentId": answer["mend"]["incidentId"], "results": results });
            let route = "mend-page".into();
            answer = self.send(&Request { route, role, body: Some(body), ..Request::default() }).1;
        }
        let endless = format!("the page was still asked for calls after {MOST_ROUNDS} reports");
        self.judge(step, None, String::new(), vec![endless]);
    }

    /// Their results, up to the first that fails. None if the page was closed on the way.
    fn make_calls(&mut self, role: Role, answer: &Value) -> Option<Vec<Value>> {
        let mut results = Vec::new();
        for call in items(answer, "calls") {
            let [method, path] =
                ["method", "path"].map(|key| call[key].as_str().unwrap_or_default());
            let fault = self.world.strike(Call::PageCall, path).ok()?;
            let how = fault.map(|fail| fail.how.unwrap_or(How::Refused));
            let applies = matches!(how, None | Some(How::Lost | How::Crash));
            let call = |world: &mut World| world.call_rest(role, method, path, &call["body"]);
            let reply = applies.then(|| self.world.in_a_persons_name(call));
            self.world.fire_timers();
            let (status, body) = match how {
                None => reply?,
                Some(How::Crash) => return None,
                Some(How::Refused) => (409, json!({ "error": "the host said no" })),
                Some(_) => (0, Value::Null),
            };
            results.push(json!({ "status": status, "body": body }));
            if status != 200 {
                break;
            }
        }
        Some(results)
    }
}
