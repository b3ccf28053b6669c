//! Messages in the order of their time, whichever way Slack's pages run.
//!
//! A page is an unbroken stretch of a window, but it may lie at either end. So a page is handed on
//! only after the part of the window that comes before it has been read.

use std::ops::ControlFlow::{self, Break, Continue};

use kiki_slack::{Client, Error, Message, Page, Ts, Window};

use super::Slack;
use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    NewestFirst,
    OldestFirst,
}

/// The exclusive bounds of what is to be read, in microseconds and in the order wanted.
type Stretch = (i64, i64);

enum Step {
    Read(Stretch),
    /// What comes before a page. It is empty if the pages run the way that is wanted.
    ReadBefore(Stretch),
    Hand(Vec<Message>),
}

impl Slack<'_> {
    pub fn in_order(
        &self,
        order: Order,
        (oldest, latest): (Ts, Ts),
        fetch: impl Fn(Client, Window, Option<&str>) -> Result<Page<Message>, Error>,
        mut visit: impl FnMut(Message) -> ControlFlow<()>,
    ) -> Result<(), Failure> {
        let sign = if order == Order::NewestFirst { -1 } else { 1 };
        let place = |ts: Ts| sign * ts.micros();
        let (a, b) = (place(oldest), place(latest));
        let mut steps = vec![Step::Read((a.min(b), a.max(b)))];
        while let Some(step) = steps.pop().filter(|_| oldest < latest) {
            let (from, to) = match step {
                Step::Hand(messages) => match messages.into_iter().try_for_each(&mut visit) {
                    Continue(()) => continue,
                    Break(()) => break,
                },
                Step::Read(stretch) | Step::ReadBefore(stretch) => stretch,
            };
            let [a, b] = [from, to].map(|place| Ts::from_micros(sign * place));
            let window = Window { oldest: Some(a.min(b)), latest: Some(a.max(b)) };
            let Page { items: mut page, next } = self.first_page(|c, at| fetch(c, window, at))?;
            page.sort_by_key(|message| place(message.ts));
            let (Some(_), Some(first), Some(last)) = (next, page.first(), page.last()) else {
                steps.push(Step::Hand(page));
                continue;
            };
            let (first, last) = (place(first.ts), place(last.ts));
            steps.extend([Step::Read((last, to)), Step::Hand(page)]);
            if matches!(step, Step::ReadBefore(_)) {
                // The pages run the other way. Halving finds the start without reading them all.
                let middle = from.midpoint(first);
                steps.extend([
                    Step::Read((middle, first)),
                    Step::ReadBefore((from, first.min(middle + 1))),
                ]);
            } else {
                steps.push(Step::ReadBefore((from, first)));
            }
        }
        Ok(())
    }

    /// The first that is not empty, or the last.
    fn first_page(
        &self,
        fetch: impl Fn(Client, Option<&str>) -> Result<Page<Message>, Error>,
    ) -> Result<Page<Message>, Failure> {
        let mut found = Page { items: Vec::new(), next: None };
        self.each_page("reading messages", fetch, |page| {
            found = page;
            if found.items.is_empty() { Continue(()) } else { Break(()) }
        })?;
        Ok(found)
    }
}
