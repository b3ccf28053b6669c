//! Sending a patch to Kiki.

use kiki_signals::Patch;
use serde::Deserialize;

use crate::failure::Failure;
use crate::http::{Server, Token, was_not_sent};

const ROUTE: &str = "api/plugins/kiki/api/profile/patch";
const MAX_QUOTED_CHARS: usize = 400;
const SAFE_TO_REPEAT: &str = "Pushing again is safe: a patch merged twice counts once.";

pub struct Kiki {
    paperclip: Server,
    key: Option<Token>,
    pub company: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    merged: bool,
    error: Option<String>,
}

impl Kiki {
    pub fn new(url: &str, company: &str, trust_network: bool) -> Result<Self, Failure> {
        // People paste Paperclip's address, its API's, or the route's.
        let url = url.trim().trim_end_matches('/');
        let base =
            url.strip_suffix(ROUTE).or(url.strip_suffix("/api").filter(|s| s.contains("//")));
        let paperclip = Server::new("--push", base.unwrap_or(url))?;
        let key = Token::from_env("PAPERCLIP_API_KEY")?;
        if key.is_some() {
            kiki_http::may_send_key(&paperclip.uri, trust_network)
                .map_err(|refusal| Failure::BadInput(refusal.to_string()))?;
        }
        Ok(Self { paperclip, key, company: company.trim().to_owned() })
    }

    /// Sends it in as many requests as it takes.
    pub fn push(&self, patch: &Patch) -> Result<(), Failure> {
        let parts = patch.in_requests();
        for (done, part) in parts.iter().enumerate() {
            self.send(part).map_err(|failure| match done {
                0 => failure,
                _ => Failure::Failed(format!(
                    "Only {done} of {} parts were merged. {failure}",
                    parts.len()
                )),
            })?;
        }
        Ok(())
    }

    /// Succeeds only on Kiki's own word. A 200 is not that: Paperclip answers a mistyped address
    /// with its web page, and a proxy may answer with a login form.
    fn send(&self, patch: &Patch) -> Result<(), Failure> {
        let base = self.paperclip.base();
        let body = serde_json::json!({ "companyId": self.company, "patch": patch }).to_string();
        let request = self.paperclip.post(ROUTE, self.key.as_ref());
        let mut response = request.content_type("application/json").send(body).map_err(|error| {
            Failure::Failed(if was_not_sent(&error) {
                format!("The patch was not sent: {base} cannot be reached ({error}).")
            } else {
                format!("Kiki did not confirm the patch: no answer from {base} ({error}). {SAFE_TO_REPEAT}")
            })
        })?;
        let status = response.status();
        let answer: Answer = response.body_mut().read_json().unwrap_or_default();
        if status.is_success() && answer.merged {
            return Ok(());
        }
        let said = answer.error.map(|error| format!(": {}", self.quote(&error)));
        Err(Failure::Failed(format!(
            "Kiki did not confirm the patch (HTTP {} from {base}{}). {}",
            status.as_u16(),
            said.unwrap_or_default(),
            advice(status.as_u16()),
        )))
    }

    fn quote(&self, text: &str) -> String {
        let text = self.key.as_ref().map_or_else(|| text.to_owned(), |key| key.hide_in(text));
        text.trim_end_matches('.').chars().take(MAX_QUOTED_CHARS).collect()
    }
}

fn advice(status: u16) -> &'static str {
    match status {
        200..400 => "The answer is not Kiki's: check that --push is Paperclip's own address.",
        401 | 403 => "Set PAPERCLIP_API_KEY to the key of a board member of that company.",
        404 => "Check --push and --company, and that Kiki is installed there.",
        409 => SAFE_TO_REPEAT,
        400..500 => "Check --company, and that Kiki and the collector are of the same release.",
        _ => SAFE_TO_REPEAT,
    }
}
