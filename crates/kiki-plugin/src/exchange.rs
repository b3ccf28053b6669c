//! What every route shares: who asks, what they sent, and the reply.

use kiki_core::text::one_line;
use kiki_wit::hooks::{Caller, Request, Response};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{failure::Failure, session::Session};

pub type Answer = Result<Response, Failure>;

/// A route's key in `plugin.toml`, and the code that answers it.
pub type Route = (&'static str, fn(&Session, &Request) -> Answer);

pub fn reply(status: u16, body: &impl Serialize) -> Answer {
    Ok(Response { status, body: serde_json::to_string(body).expect("replies have string keys") })
}

/// The calling board member's id. Paperclip checks this too, but no host is trusted to.
pub fn board_member(request: &Request) -> Result<&str, Failure> {
    match &request.caller {
        Caller::Board(user) => Ok(user),
        Caller::Agent(_) => Err(Failure::new(403, "Only a board member may do this.")),
    }
}

/// What to call the board member in a sentence. Paperclip gives a plugin no names, so the page
/// sends one. Anybody can claim any name: rights and records go by [`board_member`].
pub fn member_name(request: &Request) -> Result<String, Failure> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Signed {
        user_name: Option<String>,
    }
    let id = board_member(request)?;
    let name = body::<Option<Signed>>(request)?.and_then(|it| it.user_name);
    Ok(name.map(|it| one_line(&it, 60)).filter(|it| !it.is_empty()).unwrap_or_else(|| id.into()))
}

pub fn body<T: DeserializeOwned>(request: &Request) -> Result<T, Failure> {
    let json = &mut serde_json::Deserializer::from_str(&request.body);
    serde_path_to_error::deserialize(json).map_err(|error| {
        let place = match error.path().to_string().as_str() {
            "." => "The request's body".into(),
            field => format!("The field {}", one_line(field, 80)),
        };
        let why = one_line(&error.into_inner().to_string(), 240);
        Failure::new(400, format!("{place} is not valid: {why}."))
    })
}

pub fn optional_query<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.query.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

pub fn query<'a>(request: &'a Request, name: &str) -> Result<&'a str, Failure> {
    optional_query(request, name)
        .ok_or_else(|| Failure::new(400, format!("The query needs {name}.")))
}
