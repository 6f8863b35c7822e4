//! The values in the store. Changing one needs a new format and a migration, except for adding a
//! field with a default to a JSON record.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use galley_archive::{Effort, ReportLine};
use galley_engine::{CrossCheck, Strictness, Verdict};
use serde::{Deserialize, Serialize};

use super::NoteTally;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JobSettings {
    pub(crate) name: String,
    pub(crate) request_id: String,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) unit_budget: Duration,
    /// The client has named no budget, so work units may run longer on a large cluster.
    #[serde(default)]
    pub(crate) adapts_budget: bool,
    pub(crate) fresh: bool,
    /// Each complete search is repeated without shortcuts.
    #[serde(default)]
    pub(crate) cross_check: bool,
    /// Each problem gets the time limit on top of the time that it has had before.
    pub(crate) adds_time: bool,
    /// The rulebook, or nothing if each file's format decides. This and `stipulation` are needed
    /// only while the files are read.
    pub(crate) rulebook: String,
    pub(crate) stipulation: String,
    pub(crate) priority: u32,
    pub(crate) strictness: Strictness,
    pub(crate) traceparent: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    Uploading,
    Running,
    Ended,
    Deleting,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JobRecord {
    pub(crate) id: u64,
    pub(crate) settings: JobSettings,
    pub(crate) phase: Phase,
    pub(crate) is_cancelled: bool,
    /// Since the Unix epoch.
    pub(crate) submitted: Duration,
    pub(crate) entries: u64,
    /// How many entries at the end have yet to be admitted. They still have to be searched, but
    /// have no `Todo` key yet.
    #[serde(default)]
    pub(crate) unadmitted: u64,
    pub(crate) verdicts: BTreeMap<Verdict, u64>,
    pub(crate) known: u64,
    #[serde(default)]
    pub(crate) cross_checks: BTreeMap<CrossCheck, u64>,
    #[serde(default)]
    pub(crate) notes: NoteTally,
    pub(crate) findings: u64,
    pub(crate) reused: u64,
    /// The cost of the work units that were run for this job. Reused results do not count.
    pub(crate) effort: Effort,
    /// An audit has found a wrong result, and shared facts have made it unclear who was at fault.
    #[serde(default)]
    pub(crate) shares_no_facts: bool,
}

impl JobRecord {
    pub(crate) fn judged(&self) -> u64 {
        self.verdicts.values().sum()
    }

    /// Counts the final line of an entry.
    pub(crate) fn count(&mut self, number: u64, record: &LineRecord) {
        let ReportLine { judgement, cross_check, .. } = &record.line;
        *self.verdicts.entry(judgement.verdict).or_default() += 1;
        self.known += u64::from(judgement.known);
        if let Some(outcome) = cross_check {
            *self.cross_checks.entry(*outcome).or_default() += 1;
        }
        self.notes.add(number, record);
    }

    /// Undoes [`JobRecord::count`], for a line that is withdrawn.
    pub(crate) fn discount(&mut self, number: u64, record: &LineRecord) {
        let ReportLine { judgement, cross_check, .. } = &record.line;
        decrement(&mut self.verdicts, judgement.verdict);
        self.known -= u64::from(judgement.known);
        if let Some(outcome) = cross_check {
            decrement(&mut self.cross_checks, *outcome);
        }
        self.notes.remove(number, record);
    }
}

fn decrement<K: Ord>(counts: &mut BTreeMap<K, u64>, key: K) {
    counts.entry(key).and_modify(|count| *count -= 1);
    counts.retain(|_, count| *count > 0);
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LineRecord {
    pub(crate) line: ReportLine,
    /// Those of its notes that a terminal shows even among thousands of entries.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
    /// The workers on whose results the line rests.
    pub(crate) workers: BTreeSet<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AuditRecord {
    pub(crate) engine: String,
    pub(crate) entry: u64,
    pub(crate) audit: Vec<u8>,
    /// The worker whose result is being checked, and how long it took.
    pub(crate) author: String,
    pub(crate) time: Duration,
    /// The result may rest on facts from other workers.
    #[serde(default)]
    pub(crate) may_rest_on_others: bool,
    /// A second worker, which found otherwise.
    pub(crate) dissenter: Option<String>,
    /// The machines of the two, by their names.
    #[serde(default)]
    pub(crate) machines: BTreeMap<String, String>,
}

/// Why a worker gets no more work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShutOut {
    pub(crate) reason: String,
    /// Whether the worker gave wrong results, and did not merely fail.
    pub(crate) is_distrusted: bool,
    /// No other worker may join from this machine either. Empty if the name alone is shut out.
    pub(crate) machine: String,
}

impl ShutOut {
    pub(crate) fn distrusted(machine: String) -> ShutOut {
        let reason = "an audit has shown that it gives wrong results".into();
        ShutOut { reason, is_distrusted: true, machine }
    }
}

/// An order to take back a worker's results. It stays in the store until it has been carried out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Withdrawal {
    pub(crate) worker: String,
    pub(crate) cause: String,
    /// If set, only the worker's results for this problem are taken back. Otherwise all its results
    /// are.
    pub(crate) doubted: Option<DoubtedEntry>,
}

/// An entry whose audit settled nothing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct DoubtedEntry {
    pub(crate) job: u64,
    pub(crate) entry: u64,
    /// The digest under which its search is stored.
    pub(crate) digest: [u8; 32],
}
