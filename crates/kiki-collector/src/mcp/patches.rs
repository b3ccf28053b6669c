//! Collected patches stay in the server and go by an id. A model then spends no tokens on
//! carrying one, and cannot push one that it wrote or altered.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};

use chrono_tz::Tz;
use kiki_signals::Counts;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::page;
use crate::failure::Failure;
use crate::reading::{Problem, Reading};
use crate::report::{Report, Rhythm, Rule};

const KEPT: usize = 16;
const CONVENTIONS_IN_RESULT: usize = 20;
const PROBLEMS_IN_RESULT: usize = 50;

#[derive(Default)]
pub struct Patches(Mutex<VecDeque<(String, Arc<Reading>)>>);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Collected {
    /// Names this collection's patch to the other tools.
    patch_id: String,
    counts: Counts,
    rhythm: Rhythm,
    patterns: Vec<Observed>,
    #[serde(flatten)]
    conventions: Conventions,
    /// The first files or channels that could not be read. The patch holds all the rest.
    problems: Vec<Problem>,
    problem_count: usize,
    notes: Vec<String>,
    /// The patch itself, if `includePatch` was set.
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<serde_json::Map<String, serde_json::Value>>,
}

/// A heuristic pattern of the team.
#[derive(Serialize, JsonSchema)]
struct Observed {
    says: String,
    /// The observations behind it.
    count: u64,
    /// From 0 to 1.
    confidence: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListConventions {
    /// From collect_signals or read_export.
    patch_id: String,
    /// The last result's nextCursor.
    cursor: Option<String>,
    /// 50 by default.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Conventions {
    /// Newest first.
    conventions: Vec<Rule>,
    /// For list_conventions. Absent on the last page.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

impl Patches {
    pub fn keep(
        &self,
        reading: Reading,
        zone: Tz,
        include_patch: bool,
    ) -> Result<Collected, Failure> {
        let Report { counts, rhythm, profile, patch, problems, notes, .. } =
            Report::new(&reading, zone, None);
        let patterns = profile.patterns.into_iter().map(|pattern| Observed {
            says: pattern.says,
            count: pattern.count,
            confidence: pattern.confidence,
        });
        let collected = Collected {
            // Random, so that an id from before a restart cannot name another patch.
            patch_id: format!("patch-{:016x}", RandomState::new().hash_one(())),
            counts: *counts,
            rhythm,
            patterns: patterns.collect(),
            conventions: conventions(&reading, None, Some(CONVENTIONS_IN_RESULT))?,
            problems: problems.iter().take(PROBLEMS_IN_RESULT).cloned().collect(),
            problem_count: problems.len(),
            notes: notes.to_vec(),
            patch: include_patch.then(|| serde_json::json!(patch).as_object().cloned()).flatten(),
        };
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.push_front((collected.patch_id.clone(), Arc::new(reading)));
        kept.truncate(KEPT);
        Ok(collected)
    }

    pub fn get(&self, patch_id: &str) -> Result<Arc<Reading>, Failure> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().find(|(id, _)| id == patch_id).map(|(_, reading)| reading.clone());
        found.ok_or_else(|| {
            Failure::BadInput(format!(
                "No patch has that id: the server keeps its last {KEPT}, until it stops. Call \
                 collect_signals or read_export, and use the patchId that it returns."
            ))
        })
    }

    pub fn list_conventions(&self, asked: &ListConventions) -> Result<Conventions, Failure> {
        conventions(&*self.get(&asked.patch_id)?, asked.cursor.as_deref(), asked.limit)
    }
}

fn conventions(
    reading: &Reading,
    cursor: Option<&str>,
    limit: Option<usize>,
) -> Result<Conventions, Failure> {
    let all = Vec::from_iter(reading.strong_conventions());
    let (sightings, next_cursor) = page(&all, cursor, limit)?;
    Ok(Conventions {
        conventions: sightings.iter().copied().map(Rule::from).collect(),
        next_cursor,
    })
}
