//! One short slice of reading Slack. A long job would stall every plugin's schedule.

use kiki_core::{
    guidance::{
        Corrections, PUSHED_KEY, Reviews,
        collection::{Cursors, Found, Progress, Reading, Source, is_passing},
        editor::Material,
        statement::Origin,
    },
    settings::Signals,
    time::{Instant, SECOND},
};
use kiki_signals::{ChannelKey, Collector, Kind, Patch, Profile};
use kiki_slack::{Error, Message, User};
use kiki_wit::context;

use super::basis;
use crate::{Failure, Session, slack::Gateway, store::Stored};

/// Slack allows 50 a minute, and proposals need some of them.
const MAX_CALLS: u32 = 30;
const MAX_TIME: i64 = 5 * SECOND;
const MAX_LOOK_UPS: usize = 10;
/// About two thousand people.
const MAX_USER_PAGES: usize = 2;

pub fn slice(session: &Session, manual: bool) -> Result<(), Failure> {
    let settings = session.settings.signals.as_ref()?;
    let mut progress = Stored::<Progress>::load()?;
    if !settings.enabled {
        return forget_all_that_was_read(&mut progress);
    }
    if progress.queue.is_empty() && progress.due(settings, manual, session.now).is_none() {
        return Ok(());
    }
    let Some(slack) = Gateway::open(session)? else { return Ok(()) };
    let guidance = session.settings.guidance.as_ref();
    let has_listener =
        guidance.is_ok_and(|it| it.editor_reads_slack && it.editor_agent_id.is_some());
    let mut slice = Slice {
        slack: &slack,
        calls: 0,
        began: session.now,
        deadline: 0,
        finished: Vec::new(),
        forgotten: Vec::new(),
        for_editor: has_listener.then(Vec::new),
    };
    progress.held_up = slice.run(&mut progress, settings, manual).err().map(|why| why.to_string());
    let Slice { finished, forgotten, for_editor, .. } = slice;
    if !forgotten.is_empty() {
        let mut pushed = Stored::<Profile>::load_from(PUSHED_KEY)?;
        forgotten.iter().for_each(|channel| pushed.forget_channel(channel));
        pushed.save()?;
        forget(&forgotten, Patch::default())?;
    }
    if let Some(messages) = for_editor.filter(|messages| !messages.is_empty()) {
        let mut corrections = Stored::<Corrections>::load()?;
        corrections.welcome_editor().receive(messages, session.now);
        corrections.save()?;
    }
    if finished.iter().any(|patch| !patch.is_empty()) {
        let (mut stored, reviews) = (Stored::<Profile>::load()?, Stored::<Reviews>::load()?);
        let mut merged = stored.clone();
        for mut patch in finished {
            // Without room the oldest go, of which the checklist warns well before.
            reviews.make_room(&mut merged, &mut patch);
            merged.merge(patch);
        }
        basis::replace_profile(&mut stored, merged)?;
    }
    progress.save()
}

/// Kiki could no longer notice that a channel has become private.
fn forget_all_that_was_read(progress: &mut Stored<Progress>) -> Result<(), Failure> {
    if !progress.fed.is_empty() {
        let pushed = Stored::<Profile>::load_from(PUSHED_KEY)?;
        forget(&Vec::from_iter(progress.fed.keys().cloned()), pushed.clone())?;
    }
    **progress = Progress::default();
    progress.save()
}

/// Forgets these channels everywhere, but for approved rules and what `kept` holds of them.
fn forget(channels: &[String], kept: Patch) -> Result<(), Failure> {
    let is_gone = |origin: &Origin| origin.channel().is_some_and(|id| channels.contains(id));
    basis::change_corrections(&mut Stored::load()?, |it| it.retain(|origin| !is_gone(origin)))?;
    let (mut stored, mut reviews) = (Stored::<Profile>::load()?, Stored::<Reviews>::load()?);
    basis::expire()?;
    reviews.forget(is_gone);
    reviews.save()?;
    channels.iter().for_each(|channel| stored.forget_channel(channel));
    stored.merge(kept);
    stored.save()
}

struct Slice<'a> {
    slack: &'a Gateway,
    calls: u32,
    began: Instant,
    deadline: Instant,
    finished: Vec<Patch>,
    /// The ids of channels that may no longer be read.
    forgotten: Vec<String>,
    /// The new messages, if the editor gets them.
    for_editor: Option<Vec<Material>>,
}

impl Slice<'_> {
    /// Fails with what the round must wait out.
    fn run(
        &mut self,
        progress: &mut Progress,
        settings: &Signals,
        manual: bool,
    ) -> Result<(), Error> {
        if let Some(round) = progress.due(settings, manual, self.began) {
            progress.begin(round, self.find_channels(settings)?, settings, self.began);
            self.forget_left_out(progress);
        }
        if progress.queue.is_empty() {
            return Ok(());
        }
        let (bot, mut users) = (self.slack.identity()?, self.users()?);
        users.push(bot.as_user());
        self.deadline = context::now() + MAX_TIME;
        while self.has_room()
            && let Some((id, name, mut reading)) = progress.take_next(self.began)
        {
            let mut collector = Collector::default();
            users.iter().for_each(|user| collector.know_user(user));
            let source = &progress.channels[&id];
            collector.expect_outsiders(source.is_shared);
            let channel = collector.channel(&id, &name);
            let outcome = self.read((&id, source), &mut reading, (&mut collector, channel));
            reading.draft.add_part(collector.finish().patch);
            let is_over = match &outcome {
                Ok(is_done) => *is_done,
                Err(error) => !reading.waits_out(error),
            };
            if !is_over {
                reading.unanswered +=
                    u32::from(outcome.as_ref().is_err_and(Error::may_have_applied));
                progress.reading = Some(reading);
                return outcome.map(drop);
            }
            self.finished.push(progress.close(reading, outcome.as_ref().err(), self.began));
        }
        Ok(())
    }

    /// Slack lists no archived channel, so one that is missing from the list is looked up first.
    fn forget_left_out(&mut self, progress: &mut Progress) {
        for id in progress.left_out() {
            let is_listed =
                || self.slack.channels().is_ok_and(|all| all.iter().any(|it| it.id == id));
            let may_be_archived = progress.asked.is_empty() && !is_listed();
            match may_be_archived.then(|| self.slack.client().channel(&id)) {
                Some(Ok(channel)) if channel.is_archived && !channel.is_private => {
                    progress.fed.entry(id).and_modify(|fed| fed.archived = true);
                }
                // The next round asks again.
                Some(Ok(channel)) if channel.is_member && !channel.is_private => {}
                Some(Err(error)) if is_passing(&error) => {}
                _ => {
                    progress.fed.remove(&id);
                    self.forgotten.push(id);
                }
            }
        }
    }

    fn has_room(&self) -> bool {
        self.calls < MAX_CALLS && context::now() < self.deadline
    }

    fn find_channels(&self, settings: &Signals) -> Result<Vec<Found>, Error> {
        if settings.channels.is_empty() {
            let joined = self.slack.channels()?.iter().filter(|it| it.is_member && !it.is_private);
            return Ok(joined.map(|it| Ok(it.clone())).collect());
        }
        // A call for each of many ids would meet the rate limit every time, and never get through.
        let listing = (settings.channels.len() > MAX_LOOK_UPS).then(|| self.slack.channels());
        let listed = |typed: &str| listing.clone()?.ok()?.iter().find(|it| it.id == typed).cloned();
        let look_up =
            |typed: &str| listed(typed).map_or_else(|| self.slack.find_channel(typed), Ok);
        let find = |typed: &String| match look_up(typed) {
            Ok(channel) => Ok(Ok(channel)),
            Err(error) if is_passing(&error) => Err(error),
            Err(error) => Ok(Err((typed.clone(), error))),
        };
        settings.channels.iter().map(find).collect()
    }

    /// To tell bots and outsiders, and to keep names out of the topics. Slack marks most bots' messages anyway,
    /// so reading goes on without the list.
    fn users(&self) -> Result<Vec<User>, Error> {
        let (mut users, mut cursor) = (Vec::new(), None);
        for _ in 0..MAX_USER_PAGES {
            match self.slack.client().users(cursor.as_deref()) {
                Ok(page) => {
                    users.extend(page.items);
                    cursor = page.next;
                }
                Err(error) if is_passing(&error) && !error.may_have_applied() => return Err(error),
                Err(_) => break,
            }
            if cursor.is_none() {
                break;
            }
        }
        Ok(users)
    }

    /// True once the channel is done, and false when the slice is.
    fn read(
        &mut self,
        (id, source): (&str, &Source),
        reading: &mut Reading,
        (collector, channel): (&mut Collector, ChannelKey),
    ) -> Result<bool, Error> {
        let (client, mut cursors) = (self.slack.client(), Cursors::default());
        // A page of replies need not hold the message that they answer.
        let mut parents = Vec::<Message>::new();
        while let Some(wanted) = reading.next(&mut cursors) {
            if !self.has_room() {
                return Ok(false);
            }
            self.calls += 1;
            let (window, cursor) = (wanted.paging.window(), wanted.paging.cursor.as_deref());
            let answer = match wanted.thread {
                Some(parent) => client.replies(id, parent, window, cursor),
                None => client.history(id, window, cursor),
            };
            if let (Some(for_editor), Ok(page)) = (&mut self.for_editor, &answer) {
                let parent = parents.iter().find(|it| Some(it.ts) == wanted.thread);
                let messages = page.items.iter().chain(parent);
                let by_people =
                    messages.filter(|it| collector.classify(it) == Kind::Human).collect();
                let is_new = |at| reading.is_news(at, source.read_at);
                for_editor.extend(Material::in_slack((id, &source.name), by_people, is_new));
                parents.extend(page.items.iter().filter(|it| it.reply_count > 0).cloned());
            }
            reading.take(wanted, answer, &mut cursors, (collector, channel))?;
        }
        Ok(true)
    }
}
