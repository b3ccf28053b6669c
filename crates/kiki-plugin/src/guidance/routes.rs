//! The routes about the profile and guidance, and their part of the status.

use kiki_core::{
    guidance::{
        Action, Decision, Issued, Reviews, checks,
        collection::Progress,
        compose,
        view::{self, AgentView, CollectionView, ConventionView},
    },
    text::markdown,
};
use kiki_signals::{HeatMap, Patch, Pattern, Profile};
use kiki_wit::{
    context,
    hooks::{Caller, Request},
    tracker,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{deliver, is_enabled, profile};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, query, reply},
    status::Status,
    store::Stored,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ProfileView<'a> {
    time_zone: &'a str,
    messages: u64,
    channels: usize,
    oldest_day: Option<String>,
    newest_day: Option<String>,
    heat_map: HeatMap,
    patterns: Vec<Pattern>,
    conventions: Vec<ConventionView>,
    roles: Vec<String>,
    guidance_enabled: bool,
    agents: Vec<AgentView>,
    collection: CollectionView,
}

pub fn show_profile(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let (issued, reviews) = (profile::current(session)?, Stored::<Reviews>::load()?);
    let (zone, enabled) = (profile::time_zone(session, &issued), is_enabled(session, &issued));
    let (summary, zone_is_known) = profile::summarise(&*Stored::<Profile>::load()?, zone);
    let progress = Stored::<Progress>::load()?;
    let view = ProfileView {
        time_zone: if zone_is_known { zone } else { "UTC" },
        messages: summary.messages,
        channels: summary.channels,
        oldest_day: summary.oldest_day,
        newest_day: summary.newest_day,
        heat_map: summary.heat_map,
        patterns: summary.patterns,
        conventions: view::conventions(&summary.conventions, &reviews),
        roles: Reviews::roles(session.agents()?),
        guidance_enabled: enabled,
        agents: view::agents(session.agents()?, &issued, &reviews, enabled),
        collection: view::collection(&progress, session.settings.signals.as_ref().ok()),
    };
    reply(200, &view)
}

#[derive(Deserialize)]
struct Push {
    patch: Patch,
    /// Forget the profile first.
    #[serde(default)]
    replace: bool,
}

pub fn patch_profile(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let Push { patch, replace } = body(request)?;
    let patch = patch.validated(session.now).map_err(|why| Failure::new(400, why.to_string()))?;
    let mut stored = Stored::<Profile>::load()?;
    let mut merged = if replace { Profile::default() } else { stored.clone() };
    merged.merge(patch);
    if replace {
        // Or the job would never read the forgotten days again.
        let mut progress = Stored::<Progress>::load()?;
        *progress = Progress::default();
        progress.save()?;
    }
    let changed = profile::replace(&mut stored, merged)?;
    deliver_or_leave_to_job(session);
    let (messages, conventions) = (stored.messages(), stored.candidates().len());
    let answer = json!({
        "merged": true, "changed": changed, "messages": messages, "conventions": conventions,
    });
    reply(200, &answer)
}

pub fn review_convention(session: &Session, request: &Request) -> Answer {
    let user = board_member(request)?;
    let decision: Decision = body(request)?;
    let candidates = Stored::<Profile>::load()?.candidates();
    let mut reviews = Stored::<Reviews>::load()?;
    let review = reviews
        .decide(&decision, &candidates, session.agents()?, (user, session.now))
        .map_err(|refusal| Failure::new(refusal.status(), refusal.to_string()))?;
    reviews.save()?;
    let did = match decision.action {
        Action::Approve => "approved",
        Action::Edit => "edited",
        Action::Dismiss => "dismissed",
        Action::Withdraw => "withdrew",
    };
    // The review itself records who made it.
    let _ = tracker::log_activity(
        None,
        &format!("{user} {did} a convention: {}", markdown(&review.text)),
    );
    deliver_or_leave_to_job(session);
    reply(200, &view::convention(&decision.id, review, &candidates))
}

/// What the caller asked for is saved by now, and the status shows each delivery that is not made.
fn deliver_or_leave_to_job(session: &Session) {
    let delivered =
        Stored::<Issued>::load().and_then(|mut issued| deliver::refresh(session, &mut issued));
    if let Err(failure) = delivered {
        context::log(&failure.message);
    }
}

pub fn agent_guidance(session: &Session, request: &Request) -> Answer {
    let id = match (&request.caller, query(request, "agentId")) {
        (Caller::Board(_), asked) => asked?,
        (Caller::Agent(caller), Ok(asked)) if !asked.eq_ignore_ascii_case(&caller.id) => {
            return Err(Failure::new(403, "An agent may read only its own guidance."));
        }
        (Caller::Agent(caller), _) => &caller.id,
    };
    let agent = session.agents()?.iter().find(|agent| agent.id.eq_ignore_ascii_case(id));
    let agent =
        agent.ok_or_else(|| Failure::new(404, "This company has no agent with that id."))?;
    let (issued, reviews) = (profile::current(session)?, Stored::<Reviews>::load()?);
    reply(200, &json!({ "text": compose(agent, &issued.basis.lines, &reviews).text }))
}

pub fn report_signals(session: &Session, status: &mut Status) -> Result<(), Failure> {
    let settings = session.settings.signals.as_ref()?;
    let has_token = session.settings.slack.as_ref().is_ok_and(|slack| slack.bot_token);
    let progress = Stored::<Progress>::load()?;
    checks::signals(settings, has_token, &progress).into_iter().for_each(|it| status.check(it));
    if context::zone_spans(&settings.time_zone, session.now, session.now).is_none() {
        status.check(checks::time_zone(&settings.time_zone));
    }
    status.set("signals", &view::collection(&progress, Some(settings)));
    Ok(())
}

pub fn report_guidance(session: &Session, status: &mut Status) -> Result<(), Failure> {
    let (issued, reviews) = (profile::current(session)?, Stored::<Reviews>::load()?);
    let enabled = is_enabled(session, &issued);
    let agents = view::agents(session.agents()?, &issued, &reviews, enabled);
    checks::guidance(enabled, &agents).into_iter().for_each(|it| status.check(it));
    status.set("guidance", &agents);
    status.set("conventionsToReview", &super::to_review(session)?);
    Ok(())
}
