//! What a job came to: a few lines for people, and an exit status for scripts.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use galley_engine::{Mark, Verdict};
use galley_proto::v1;

use crate::display::colour;

pub(crate) struct Tally(BTreeMap<Mark, BTreeMap<Verdict, u64>>);

impl Tally {
    pub(crate) fn of(job: &v1::Job) -> Result<Tally> {
        let mut tally = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (name, &count) in &job.verdicts {
            let verdict: Verdict = serde_json::from_value(name.as_str().into())
                .context("the coordinator is a newer Galley")?;
            tally.entry(verdict.mark()).or_default().insert(verdict, count);
        }
        Ok(Tally(tally))
    }

    pub(crate) fn count(&self, mark: Mark) -> u64 {
        self.0.get(&mark).map_or(0, |verdicts| verdicts.values().sum())
    }

    fn exit_status(&self) -> u8 {
        match (self.count(Mark::Unsound), self.count(Mark::Undecided) + self.count(Mark::Error)) {
            (0, 0) => 0,
            (0, _) => 3,
            _ => 1,
        }
    }
}

/// Prints the summary of a job that has ended, and returns its exit status.
pub(crate) fn conclude(job: &v1::Job) -> Result<ExitCode> {
    let (tally, mut out) = (Tally::of(job)?, io::stdout().lock());
    let entries =
        if job.entries == 1 { "1 entry".into() } else { format!("{} entries", job.entries) };
    let seconds = Duration::from_micros(job.search_micros).as_secs_f64();
    let reused = if job.reused > 0 { &format!(", {} from stored results", job.reused) } else { "" };
    let cancelled = if job.state() == v1::JobState::Cancelled { ", cancelled" } else { "" };
    writeln!(out, "\n{entries}, {seconds:.1} s of search{reused}{cancelled}")?;
    for (&mark, verdicts) in &tally.0 {
        let parts = verdicts.iter().map(|(verdict, count)| match verdicts.len() {
            1 => verdict.to_string(),
            _ => format!("{count} {verdict}"),
        });
        let shown = colour(mark).apply_to(format!("{:<5}", mark.to_string()));
        writeln!(
            out,
            "{:>8}  {shown}  {}",
            tally.count(mark),
            parts.collect::<Vec<_>>().join(", ")
        )?;
    }
    Ok(tally.exit_status().into())
}
