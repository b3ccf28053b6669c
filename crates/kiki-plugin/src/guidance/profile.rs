//! The routes that show the profile and an agent's text, and the one that takes a patch.

use kiki_core::{
    api::guidance::{self as api, GuidanceText, Habit, PatchMerged},
    guidance::{Composer, Corrections, PUSHED_KEY, Progress, Reviews, roles, view},
};
use kiki_signals::{MAX_CANDIDATES, Patch, Profile};
use kiki_wit::hooks::{Caller, Request};
use serde::Deserialize;

use super::{basis, deliver, lists};
use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, query, reply},
    store::Stored,
};

/// `GET /profile`
pub fn show(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let is_brief = lists::choice(request, "brief", &["false", "true"])? == 1;
    let (mut issued, reviews) = (basis::current(session)?, Stored::<Reviews>::load()?);
    deliver::doubt_changed_files(&mut issued);
    let (mut profile, agents) = (Stored::<Profile>::load()?, session.agents()?);
    let (zone, ways) =
        (basis::time_zone(session, &issued).to_owned(), basis::ways(session, &issued));
    let (mut conventions, mut told) = (Vec::new(), view::agents(agents, &issued, &reviews, ways));
    if is_brief {
        told.iter_mut().for_each(|agent| agent.text.clear());
    } else {
        let shown = view::Conventions { settings: &session.settings, agents, issued: &issued };
        conventions.extend(basis::catalog(&profile, &reviews)?.listed().map(|it| shown.show(it)));
    }
    // The summary would rate each of them again.
    profile.retain_sightings(|_| false);
    let (summary, zone_is_known) = basis::summarise(&profile, &zone);
    let habits = summary.patterns.into_iter().map(|pattern| {
        let id = pattern.finding.id();
        Habit { dismissed: reviews.dismissed_habits.contains(&id), id, pattern }
    });
    let answer = api::Profile {
        time_zone: if zone_is_known { zone } else { "UTC".into() },
        messages: summary.messages,
        channels: summary.channels,
        oldest_day: summary.oldest_day,
        newest_day: summary.newest_day,
        heat_map: summary.heat_map,
        patterns: habits.collect(),
        conventions,
        roles: roles(agents),
        guidance_enabled: ways.enabled,
        learns_from_comments: session
            .settings
            .guidance
            .as_ref()
            .is_ok_and(|it| it.learn_from_comments),
        agents: told,
        collection: view::collection(
            &*Stored::<Progress>::load()?,
            session.settings.signals.as_ref().ok(),
        ),
    };
    reply(200, &answer)
}

#[derive(Deserialize)]
struct Push {
    patch: Patch,
    /// Forget the profile first.
    #[serde(default)]
    replace: bool,
}

/// `POST /profile/patch`
pub fn patch(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    let Push { patch, replace } = body(request)?;
    let mut patch =
        patch.validated(session.now).map_err(|why| Failure::new(400, why.to_string()))?;
    let mut stored = Stored::<Profile>::load()?;
    let mut merged = if replace { Profile::default() } else { stored.clone() };
    if !Stored::<Reviews>::load()?.make_room(&mut merged, &mut patch) {
        let full = format!(
            "With this patch, over {MAX_CANDIDATES} conventions from Slack would await review, so \
             Kiki merged none of it. Approve or dismiss some first."
        );
        return Err(Failure::new(409, full));
    }
    merged.merge(patch.clone());
    let mut pushed = Stored::<Profile>::load_from(PUSHED_KEY)?;
    if replace {
        *pushed = Profile::default();
        // Or the job would never read the forgotten days again.
        let mut progress = Stored::<Progress>::load()?;
        *progress = Progress::default();
        progress.save()?;
        let forget = |it: &mut Corrections| it.retain(|origin| origin.channel().is_none());
        basis::change_corrections(&mut Stored::load()?, forget)?;
    }
    pushed.merge(patch);
    pushed.save()?;
    let changed = basis::replace_profile(&mut stored, merged)?;
    deliver::now_or_by_the_job(session);
    let (messages, conventions) = (stored.messages(), stored.candidates().len());
    reply(200, &PatchMerged { merged: true, changed, messages, conventions })
}

/// `GET /guidance`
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
    let (issued, reviews) = (basis::current(session)?, Stored::<Reviews>::load()?);
    reply(
        200,
        &GuidanceText { text: Composer::new(&issued.basis.lines, &reviews).compose(agent).text },
    )
}
