//! Compares a report with an earlier one, by what the lines mean and not by where they stand.

mod change;
mod edits;
mod pairing;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io::{self, Read};

pub use change::{Change, ChangeKind};
use galley_engine::{CrossCheck, Verdict};

use crate::source::Unpacked;
use crate::{Credits, Heading, ReadOptions, ReportLine};

/// In bytes. A line with 100,000 solutions has about 6 MB.
const LONGEST_LINE: usize = 64 << 20;

/// As much of a report as a comparison needs.
#[derive(Debug, Default)]
pub struct Baseline(Vec<Outcome>);

/// What is different from one report to the next.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// Those for the worse come first, and otherwise they are in the order of the reports.
    pub changes: Vec<Change>,
}

#[derive(Debug)]
struct Outcome {
    heading: Heading,
    credits: Credits,
    problem: String,
    /// Empty if the record was refused.
    first_task: String,
    verdict: Verdict,
    message: String,
    solutions: BTreeSet<String>,
    is_complete: bool,
    cross_check: Option<CrossCheck>,
    seconds: f64,
}

impl Outcome {
    /// Whether its two searches contradict each other.
    fn differs(&self) -> bool {
        self.cross_check == Some(CrossCheck::Differs)
    }
}

impl Baseline {
    /// Reads a `.jsonl` report, which may be compressed.
    pub fn read(source: impl Read) -> io::Result<Baseline> {
        let mut baseline = Baseline::default();
        let room = Cell::new(LONGEST_LINE);
        let source = Unpacked::new(source, &ReadOptions::default()).whole();
        let text = io::BufReader::new(Bounded { source, room: &room });
        for line in serde_json::Deserializer::from_reader(text).into_iter() {
            let number = baseline.0.len() + 1;
            baseline.add(line.map_err(|error| match room.get() {
                0 => io::Error::other(format!("line {number} is longer than the limit of 64 MiB")),
                _ => io::Error::other(format!("it is no .jsonl report: {error}")),
            })?);
            room.set(LONGEST_LINE);
        }
        if baseline.0.is_empty() { Err(io::Error::other("it is empty")) } else { Ok(baseline) }
    }

    /// Adds the report's next line.
    pub fn add(&mut self, line: ReportLine) {
        let solutions = line.solutions().collect();
        let ReportLine { heading, credits, problem, judgement, cross_check, seconds, .. } = line;
        let is_complete =
            !judgement.twins.is_empty() && judgement.twins.iter().all(|it| it.complete);
        let first_task = judgement.twins.iter().flat_map(|it| &it.tasks).next().cloned();
        let (verdict, message) = (judgement.verdict, judgement.message);
        self.0.push(Outcome {
            heading,
            credits,
            problem,
            first_task: first_task.unwrap_or_default(),
            verdict,
            message,
            solutions,
            is_complete,
            cross_check,
            seconds,
        });
    }

    /// What has changed from this report to a later one.
    pub fn compare(&self, later: &Baseline) -> Comparison {
        let (partners, removed) = pairing::pair(&self.0, &later.0);
        let present = later.0.iter().zip(partners).filter_map(|(now, before)| match before {
            Some(before) => Change::between(before, now),
            None => Some(Change::added(now)),
        });
        let mut changes: Vec<_> = present.chain(removed.into_iter().map(Change::removed)).collect();
        changes.sort_by_key(|change| !change.is_worse);
        Comparison { changes }
    }
}

impl Comparison {
    /// How many changes are for the worse.
    pub fn worse(&self) -> usize {
        self.changes.iter().filter(|change| change.is_worse).count()
    }
}

/// Fails once the room is used up, which its owner renews for each line.
struct Bounded<'a, R> {
    source: R,
    room: &'a Cell<usize>,
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.room.get() == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let count = self.source.read(buffer)?;
        self.room.set(self.room.get().saturating_sub(count));
        Ok(count)
    }
}
