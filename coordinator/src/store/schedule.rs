//! What is stored of schedules and their runs. Times count from the Unix epoch.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use galley_archive::Change;
use galley_engine::Verdict;
use serde::{Deserialize, Serialize};

use super::{JobSettings, Keyspace, Store};
use crate::nightly::WebhookFormat;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ScheduleRecord {
    pub(crate) id: u64,
    pub(crate) name: String,
    pub(crate) cron: String,
    pub(crate) time_zone: String,
    pub(crate) origin: Origin,
    pub(crate) settings: JobSettings,
    pub(crate) webhook: Option<String>,
    /// If this is not set, the format is inferred from the webhook's URL.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) webhook_format: Option<WebhookFormat>,
    /// When the next run is due. This lies in the past while a run is overdue.
    pub(crate) due: Option<Duration>,
    pub(crate) is_requested: bool,
    /// Whether its latest run has yet to be closed.
    pub(crate) is_running: bool,
    /// The number of the latest run.
    pub(crate) runs: u64,
    /// The number and the job of the latest run that has a result.
    pub(crate) baseline: Option<(u64, u64)>,
}

/// Where a run reads its archive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    Folder(PathBuf),
    Upload(u64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RunPhase {
    #[default]
    Searching,
    /// It has its result, and the webhook has yet to hear of it.
    Telling,
    Closed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RunRecord {
    pub(crate) number: u64,
    pub(crate) started: Duration,
    pub(crate) phase: RunPhase,
    pub(crate) job: Option<u64>,
    /// How often the coordinator has begun to read its archive.
    #[serde(default)]
    pub(crate) readings: u32,
    pub(crate) failure: Option<String>,
    pub(crate) verdicts: BTreeMap<Verdict, u64>,
    pub(crate) compared_with: Option<u64>,
    pub(crate) changed: u64,
    pub(crate) worse: u64,
    /// The first of the changes. `changed` counts all of them.
    pub(crate) changes: Vec<Change>,
    pub(crate) webhook: Option<String>,
}

impl RunRecord {
    pub(crate) fn summary(&self) -> String {
        let entries: u64 = self.verdicts.values().sum();
        let entries = format!("{entries} {}", if entries == 1 { "entry" } else { "entries" });
        match (&self.failure, self.compared_with, self.changed) {
            _ if self.phase == RunPhase::Searching => "under way".into(),
            (Some(failure), ..) => format!("failed: {failure}"),
            (None, None, _) => format!("{entries}, with no earlier run to compare"),
            (None, Some(earlier), 0) => format!("{entries}, no change since run {earlier}"),
            (None, Some(earlier), changed) => {
                format!(
                    "{entries}, {changed} changed since run {earlier}, {} for the worse",
                    self.worse
                )
            }
        }
    }
}

impl Store {
    pub(crate) fn run(&self, schedule: &ScheduleRecord, number: u64) -> Option<RunRecord> {
        self.get(&Keyspace::Run.at(schedule.id, number))
    }

    /// Returns a schedule's runs, the latest first.
    pub(crate) fn history(&self, schedule: &ScheduleRecord) -> Vec<RunRecord> {
        (1..=schedule.runs).rev().map_while(|number| self.run(schedule, number)).collect()
    }
}
