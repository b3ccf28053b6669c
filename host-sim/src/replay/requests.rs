//! Calls of Kiki's routes, and checks of their answers.

use serde_json::{Value, json};

use super::Replay;
use crate::bindings::hooks::{self, Caller, CallingAgent};
use crate::component::Hook;
use crate::journal::{Fact, KIKI};
use crate::scenario::{PERSON, Propose, Request, Role, is_read_route};
use crate::world::COMPANY;

const DEFAULT_RATIONALE: &str = "It slows every change in this part of the code and hides faults.";

impl Replay<'_> {
    pub(super) fn propose(&mut self, step: usize, propose: &Propose) {
        let po = self.world.settings.string("/proposals/poAgentId").unwrap_or("po");
        let named = self.world.agents.values().find(|agent| agent.row.name == po);
        let po = named.map_or(po, |agent| &agent.row.id).to_string();
        let unnamed = || format!("Maintenance work {}", propose.id.as_deref().unwrap_or("to do"));
        let request = Request {
            route: "propose".into(),
            by: Some(propose.by.clone().unwrap_or(po)),
            body: Some(json!({
                "title": propose.title.clone().unwrap_or_else(unnamed),
                "rationale": propose.rationale.as_deref().unwrap_or(DEFAULT_RATIONALE),
                "paths": propose.paths,
            })),
            status: propose.status,
            answer: propose.answer.clone(),
            ..Request::default()
        };
        self.world.next_issue_id = propose.id.clone();
        self.request(step, &request);
        self.world.next_issue_id = None;
    }

    pub(super) fn request(&mut self, step: usize, request: &Request) {
        let (status, answer) = self.send(request);
        self.check_answer(step, request, status, &answer);
        if request.page {
            self.play_page(step, request.role, answer);
        }
    }

    /// The answer's status and body.
    pub(super) fn send(&mut self, request: &Request) -> (u16, Value) {
        let agent = request.by.as_deref().filter(|by| *by != PERSON);
        let (who, route) = (agent.unwrap_or(request.role.user()), &request.route);
        let is_read = is_read_route(route);
        let mut body =
            request.body.clone().unwrap_or(if is_read { Value::Null } else { json!({}) });
        let text = match body.as_object().filter(|fields| fields.is_empty()).is_some() || is_read {
            true => format!("calls {route}"),
            false if route == "propose" => format!("proposes {} {}", body["title"], body["paths"]),
            false => format!("calls {route} {body}"),
        };
        if let Some(fields) = body.as_object_mut().filter(|_| route != "check-settings") {
            fields.entry("companyId").or_insert(COMPANY.into());
        }
        let mut query = request.query.clone();
        query.entry("companyId".into()).or_insert(COMPANY.into());
        let hook = Hook::Request(hooks::Request {
            route: route.clone(),
            caller: agent.map_or(Caller::Board(who.into()), |id| self.agent_caller(id)),
            query: query.into_iter().collect(),
            body: body.to_string(),
        });
        if agent.is_none() && request.role == Role::Viewer && !is_read {
            self.world.note(who, None, format!("{text}, which Paperclip refuses"));
            return (403, json!({ "error": "Viewer access is read-only" }));
        }
        if route == "mend" && agent.is_none() {
            self.note_press(&body);
        }
        let fact = Fact::Requested { route: route.clone(), by_board: agent.is_none(), body };
        self.world.record(who, None, text, fact);

        let response = self.call(&hook);
        self.watch.repeated_press = None;
        let (status, answer) = response.map_or((502, Value::Null), |response| {
            (response.status, serde_json::from_str(&response.body).unwrap_or(response.body.into()))
        });
        // The status would fill the timeline, and move it with every new field.
        let shown = if is_read && status == 200 { String::new() } else { format!(" {answer}") };
        let fact = Fact::Answered(if status < 400 { Value::Null } else { answer.clone() });
        self.world.record(KIKI, None, format!("answers {status}{shown}"), fact);
        if status == 200 && is_read {
            self.note_shown(&answer);
        }
        (status, answer)
    }

    fn agent_caller(&self, who: &str) -> Caller {
        let run = self.world.agents.get(who).and_then(|agent| agent.last_invoked_run);
        let run = run.map(|run| self.world.runs[run].row.id.clone());
        Caller::Agent(CallingAgent { id: who.into(), run })
    }

    fn check_answer(&mut self, step: usize, request: &Request, status: u16, answer: &Value) {
        let (mut met, mut unmet) = (Vec::new(), Vec::new());
        match request.status {
            Some(wanted) if wanted == status => met.push(format!("HTTP {status}")),
            Some(wanted) => unmet.push(format!("expected HTTP {wanted}, found {status}")),
            None => {}
        }
        if let Some(wanted) = &request.answer {
            met.push(wanted.to_string());
            unmet.extend(mismatch("answer", wanted, answer));
        }
        if !met.is_empty() || !unmet.is_empty() {
            self.judge(step, None, met.join(", "), unmet);
        }
    }
}

/// Where `found` fails to hold `wanted`. A table may have more keys and a list more items, but an
/// empty list stands for itself. A string that starts with `~` is looked for within the text.
fn mismatch(path: &str, wanted: &Value, found: &Value) -> Option<String> {
    let holds = match (wanted, found) {
        (Value::Object(fields), Value::Object(_)) => {
            let mut fields = fields.iter();
            return fields
                .find_map(|(key, it)| mismatch(&format!("{path}.{key}"), it, &found[key]));
        }
        (Value::Array(items), Value::Array(all)) if !items.is_empty() => {
            items.iter().all(|item| all.iter().any(|it| mismatch(path, item, it).is_none()))
        }
        (Value::String(word), Value::Null) => word == "null",
        (Value::String(text), Value::String(all)) => {
            text.strip_prefix('~').map_or(text == all, |part| all.contains(part))
        }
        _ => wanted == found,
    };
    (!holds).then(|| format!("expected {path} to hold {wanted}, found {found}"))
}
