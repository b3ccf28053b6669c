//! Every stored document: which cannot be read, and the way out of one.

use kiki_core::{
    alerts::Noticeboard,
    health::{Check, Feature, Health},
    recovery::{
        Exemptions, attempts::Attempts, fixes::Fixes, records::IssueRecords, results::Journal,
    },
    report::{Index, LastSweep},
    stored::{self, Document, Unreadable},
};
use kiki_wit::{hooks::Request, tracker};
use serde::Deserialize;
use serde_json::json;

use crate::{
    Failure, Session,
    exchange::{Answer, board_member, body, reply},
    store,
};

struct Kind {
    key: &'static str,
    fault: fn(&str) -> Option<Unreadable>,
    empty: fn() -> String,
}

const fn kind<T: Document>(key: &'static str) -> Kind {
    Kind {
        key,
        fault: |text| stored::decode::<T>(text).err(),
        empty: || stored::encode(&T::default()),
    }
}

/// Every document that Kiki stores.
const DOCUMENTS: &[Kind] = &[
    kind::<IssueRecords>(IssueRecords::KEY),
    kind::<IssueRecords>(IssueRecords::OBSERVED_KEY),
    kind::<Attempts>(Attempts::KEY),
    kind::<Attempts>(Attempts::OBSERVED_KEY),
    kind::<Fixes>(Fixes::KEY),
    kind::<Fixes>(Fixes::OBSERVED_KEY),
    kind::<Index>(Index::KEY),
    kind::<Exemptions>(Exemptions::KEY),
    kind::<Noticeboard>(Noticeboard::KEY),
    kind::<Journal>(Journal::KEY),
    kind::<LastSweep>(LastSweep::KEY),
    kind::<kiki_core::slack::Memory>(kiki_core::slack::Memory::KEY),
    kind::<kiki_core::proposals::Ledger>(kiki_core::proposals::Ledger::KEY),
    kind::<kiki_signals::Profile>(kiki_signals::Profile::KEY),
    kind::<kiki_signals::Profile>(kiki_core::guidance::PUSHED_KEY),
    kind::<kiki_core::guidance::Progress>(kiki_core::guidance::Progress::KEY),
    kind::<kiki_core::guidance::Corrections>(kiki_core::guidance::Corrections::KEY),
    kind::<kiki_core::guidance::Reviews>(kiki_core::guidance::Reviews::KEY),
    kind::<kiki_core::guidance::Issued>(kiki_core::guidance::Issued::KEY),
];

/// A broken check for each document that cannot be read, whether or not its feature is on.
pub fn checks() -> Vec<Check> {
    let damaged = DOCUMENTS.iter().filter_map(|kind| {
        let why = (kind.fault)(&store::read(kind.key).ok()??)?;
        Some(store::unreadable(kind.key, &why).message)
    });
    damaged.map(|it| Feature::Settings.check("Stored document", Health::Broken, it)).collect()
}

#[derive(Deserialize)]
struct Reset {
    key: String,
}

pub fn reset(_: &Session, request: &Request) -> Answer {
    let user = board_member(request)?;
    let Reset { key } = body(request)?;
    let Some(kind) = DOCUMENTS.iter().find(|kind| kind.key == key) else {
        let keys: Vec<_> = DOCUMENTS.iter().map(|kind| kind.key).collect();
        return Err(Failure::new(404, format!("The key must be one of {}.", keys.join(", "))));
    };
    let Some(unreadable) = store::read(&key)?.filter(|text| (kind.fault)(text).is_some()) else {
        return Err(Failure::new(409, format!("\"{key}\" is readable, so Kiki keeps it.")));
    };
    let kept_as = format!("{key}.unreadable");
    store::write(&kept_as, &unreadable)?;
    store::write(&key, &(kind.empty)())?;
    let logged = tracker::log_activity(None, &format!("{user} reset Kiki's document \"{key}\"."));
    reply(200, &json!({ "reset": key, "keptAs": kept_as, "logged": logged.is_ok() }))
}
