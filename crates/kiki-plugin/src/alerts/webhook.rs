//! Hands the webhook's notices to the host, which sends them while Kiki goes on. The receiver's
//! failures are in the checklist, and a later sweep tries again.

use kiki_core::{
    alerts::{
        Noticeboard,
        webhook::{self as notices, Bulletin, Source},
    },
    api::settings::WebhookTest,
    settings::{WebhookFormat, about},
};
use kiki_wit::{context, hooks::Request, webhook};

use crate::{
    Failure, Session,
    exchange::{Answer, Route, board_member, reply},
    failure::{CouldNot, describe},
    recovery::{Swept, last_words},
    sentences::hidden_in,
    status::Status,
    store::Stored,
};

pub const ROUTES: &[Route] = &[("webhook-test", send_test)];

pub fn send_owed(
    session: &Session,
    Swept { board, incidents, .. }: &mut Swept,
) -> Result<(), Failure> {
    let Some(Ok(format)) = open(session, board, false) else { return Ok(()) };
    let Noticeboard { webhook: outbox, incidents: records, .. } = &mut **board;
    let owed = outbox.plan(session.now, records);
    if owed.is_empty() {
        return Ok(());
    }
    let company = &context::company().could_not("read the company's name")?;
    let source = Source { settings: &session.settings, company, outbox, records, incidents };
    // A notice without the agent's last words is better than none.
    let words =
        last_words(owed.iter().filter_map(|it| source.quoted_issue(it))).unwrap_or_default();
    let bulletins = Vec::from_iter(owed.iter().map(|it| source.bulletin(it, &words)));
    let hidden =
        hidden_in(bulletins.iter().flat_map(Bulletin::sentences)).could_not("read an issue")?;
    let posts = Vec::from_iter(bulletins.iter().map(|it| notices::post(format, it, &hidden)));

    let before = outbox.clone();
    let batch = outbox.begin(session.now, owed);
    board.save().inspect_err(|_| board.webhook = before)?;
    webhook::start(batch, &posts);
    Ok(())
}

/// The `webhook` job. Without it, a restart before the next sweep would send the batch again.
pub fn collect(session: &Session) -> Result<(), Failure> {
    let mut board = Stored::<Noticeboard>::load()?;
    board.webhook.collect(session.now, webhook::progress_of);
    board.save()
}

/// Brings the outbox in step with the settings and the host. None without a webhook, and otherwise
/// its format or why its address cannot be used.
fn open(
    session: &Session,
    board: &mut Noticeboard,
    reread_secret: bool,
) -> Option<Result<WebhookFormat, String>> {
    let alerts = session.settings.alerts.as_ref().ok().filter(|it| it.webhook_url)?;
    let address = webhook::fingerprint(reread_secret).map_err(|it| format!("{}.", describe(&it)));
    Some(address.map(|address| {
        board.webhook.collect(session.now, webhook::progress_of);
        board.webhook.follow(&address, alerts.webhook_format);
        alerts.webhook_format
    }))
}

/// It reads the secret again, so that a replaced or deleted one shows at once.
pub fn report(session: &Session, status: &mut Status) -> Result<(), Failure> {
    let is_set = session.settings.alerts.as_ref().is_ok_and(|it| it.webhook_url);
    let mut board = is_set.then(Stored::<Noticeboard>::load).transpose()?;
    let receiver = board
        .as_mut()
        .and_then(|board| Some(open(session, board, true)?.map(|_| &board.webhook.receiver)));
    status.checks.extend(notices::checks(&session.settings, receiver, session.now));
    Ok(())
}

fn send_test(session: &Session, request: &Request) -> Answer {
    board_member(request)?;
    session.settings.alerts.as_ref()?;
    let mut board = Stored::<Noticeboard>::load()?;
    let format = open(session, &mut board, true)
        .unwrap_or_else(|| Err(about("alerts.webhookUrl", "it is not set.")))
        .map_err(|why| Failure::new(409, why))?;
    let receiver = &mut board.webhook.receiver;
    if !receiver.limits(session.now) {
        let company = context::company().could_not("read the company's name")?;
        let post = notices::post(format, &Bulletin::test(&session.settings, &company), &[]);
        receiver.note(session.now, &webhook::send(&post));
    }
    let complaint = receiver.complaint(session.now);
    board.save()?;
    complaint.map_or_else(|| reply(200, &WebhookTest { format }), |it| Err(Failure::new(409, it)))
}
