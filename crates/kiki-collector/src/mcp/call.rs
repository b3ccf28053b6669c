//! One tool call: blocking work that reports progress to its client and stops when cancelled.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rmcp::model::ProgressNotificationParam;
use rmcp::{Json, RoleServer, service::RequestContext};
use tokio::runtime::Handle;

use crate::{failure::Failure, progress::Progress};

const REPORT_EVERY: Duration = Duration::from_secs(1);

pub struct Call {
    context: RequestContext<RoleServer>,
    runtime: Handle,
    reported: Mutex<Reported>,
}

#[derive(Default)]
struct Reported {
    last: Option<Instant>,
    times: u32,
    percent: u64,
}

/// An error is a tool result, not a protocol error, so that the model reads it and can adapt.
pub async fn run<T: Send + 'static>(
    context: RequestContext<RoleServer>,
    work: impl FnOnce(&Call) -> Result<T, Failure> + Send + 'static,
) -> Result<Json<T>, String> {
    let call = Call { context, runtime: Handle::current(), reported: Mutex::default() };
    let done = tokio::task::spawn_blocking(move || work(&call)).await;
    let result = done.map_err(|crash| format!("The collector failed: {crash}"))?;
    result.map(Json).map_err(|failure| failure.to_string())
}

impl Call {
    fn reported(&self) -> MutexGuard<'_, Reported> {
        self.reported.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Call {
    fn advance(&self, done: u64, total: u64) {
        self.reported().percent = done * 100 / total.max(1);
    }

    fn doing(&self, what: &str) -> Result<(), Failure> {
        if self.context.ct.is_cancelled() {
            return Err(Failure::Cancelled);
        }
        let mut reported = self.reported();
        let is_due = reported.last.is_none_or(|last| last.elapsed() >= REPORT_EVERY);
        if is_due && let Some(token) = self.context.meta.get_progress_token() {
            reported.last = Some(Instant::now());
            // MCP wants a number that rises with each report, even through a rate limit's wait.
            reported.times += 1;
            let report = ProgressNotificationParam::new(token, reported.times.into())
                .with_message(format!("{}%: {what}", reported.percent));
            // A client that missed a report can still use the result.
            let _ = self.runtime.block_on(self.context.peer.notify_progress(report));
        }
        Ok(())
    }
}

/// The `limit` that a client asked for, within bounds.
pub fn page_size(limit: Option<usize>) -> usize {
    limit.unwrap_or(50).clamp(1, 200)
}

pub fn bad_cursor() -> Failure {
    Failure::BadInput(
        "That cursor is not from this tool. Pass the last result's nextCursor, or none to start over."
            .to_owned(),
    )
}

/// A page of `items` and the next one's cursor.
pub fn page<'a, T>(
    items: &'a [T],
    cursor: Option<&str>,
    limit: Option<usize>,
) -> Result<(&'a [T], Option<String>), Failure> {
    let start = cursor.filter(|cursor| !cursor.is_empty()).map_or(Ok(0), str::parse::<usize>);
    let start = start.ok().filter(|start| *start <= items.len()).ok_or_else(bad_cursor)?;
    let end = items.len().min(start + page_size(limit));
    Ok((&items[start..end], (end < items.len()).then(|| end.to_string())))
}
