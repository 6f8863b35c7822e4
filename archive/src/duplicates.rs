//! Finds the records that repeat an earlier one, also if it is mirrored, rotated or shifted.

use std::collections::HashMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::ops::ControlFlow;
use std::sync::mpsc;

use galley_engine::{Fingerprint, Problem, Refusal, STACK_BYTES};
use serde::{Deserialize, Serialize};

use crate::fields::twin;
use crate::formats::read_records;
use crate::{Heading, ReadOptions, ReportLine, StatedDiagram};

/// The earlier entry that has the same position, stipulation and conditions as this one, in at least
/// one twin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Duplicate {
    /// Its place among all entries, from 1.
    pub entry: u64,
    /// Its file.
    pub file: String,
    /// Its place in that file, from 1.
    pub record: u64,
    /// The twin of this entry and that of the earlier one, unless both are the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twins: Option<[String; 2]>,
    /// How the position has been moved, if at all, such as `mirrored and shifted`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<String>,
}

impl Duplicate {
    /// Such as `the same as No. 3, mirrored`, where the earlier entry has that name.
    pub(crate) fn describe(&self, earlier: &str) -> String {
        let difference = self.difference.as_ref().map_or(String::new(), |it| format!(", {it}"));
        match &self.twins {
            Some([own, other]) => format!("twin {own} is twin {other} of {earlier}{difference}"),
            None => format!("the same as {earlier}{difference}"),
        }
    }
}

impl fmt::Display for Duplicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&format!("record {} of {}", self.record, self.file)))
    }
}

/// Remembers the first entry with each position. It takes about 100 bytes for each.
#[derive(Default)]
pub struct Duplicates {
    firsts: HashMap<u64, First>,
    files: Vec<String>,
    entries: u64,
}

struct First {
    fingerprint: Fingerprint,
    entry: u64,
    /// Its place in [`Duplicates::files`].
    file: usize,
    record: u64,
}

impl Duplicates {
    /// Takes the records of a file without searching them. It shows `tell` each duplicate, and each
    /// record that it cannot compare with the reason.
    pub fn add_file(
        &mut self,
        name: &str,
        options: &ReadOptions,
        source: impl Read + Send,
        mut tell: impl FnMut(&Heading, Result<&Duplicate, &Refusal>),
    ) {
        // Reading takes longer than comparing, so it has a thread to itself.
        let (sender, batches) = mpsc::sync_channel(4);
        let read = move || {
            let mut batch = vec![];
            read_records(name, options, source, |record, number| {
                batch.push((record, number));
                let is_wanted = batch.len() < 64 || sender.send(std::mem::take(&mut batch)).is_ok();
                if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            drop(sender.send(batch));
        };
        std::thread::scope(|scope| {
            let reader = std::thread::Builder::new().stack_size(STACK_BYTES);
            reader.spawn_scoped(scope, read).expect("a thread can be started");
            for (record, number) in batches.into_iter().flatten() {
                let (file, stipulation) = (name.into(), record.stipulation.clone());
                let heading = Heading { file, record: number, line: record.line, stipulation };
                let refusal = record.problem.as_ref().err();
                let diagram = refusal.and_then(|it| StatedDiagram::of(&record, Some(it)));
                match (self.add(&heading, record.problem.as_ref().ok(), diagram.as_ref()), refusal)
                {
                    (Some(duplicate), _) => tell(&heading, Ok(&duplicate)),
                    (None, Some(refusal)) if diagram.is_none() => tell(&heading, Err(refusal)),
                    _ => {}
                }
            }
        });
    }

    /// How many entries it has been given.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    pub(crate) fn add_line(&mut self, line: &ReportLine) -> Option<Duplicate> {
        self.add(&line.heading, line.stated_problem().as_ref(), line.diagram.as_ref())
    }

    /// Where there is no problem to search, as in a study, the diagram goes with the record's own words.
    fn add(
        &mut self,
        heading: &Heading,
        problem: Option<&Problem>,
        diagram: Option<&StatedDiagram>,
    ) -> Option<Duplicate> {
        self.entries += 1;
        if self.files.last() != Some(&heading.file) {
            self.files.push(heading.file.clone());
        }
        let (fingerprints, words) = match (problem, diagram) {
            (Some(problem), _) => (problem.fingerprints(), None),
            (None, Some(diagram)) if !diagram.units.is_empty() => (
                diagram.for_drawing()?.fingerprints(),
                Some((&heading.stipulation, &diagram.conditions)),
            ),
            _ => return None,
        };
        let (entry, file, record) = (self.entries, self.files.len() - 1, heading.record);
        let mut found = None;
        for fingerprint in fingerprints {
            let mut hasher = DefaultHasher::new();
            (fingerprint.digest, words).hash(&mut hasher);
            let first = self.firsts.entry(hasher.finish()).or_insert(First {
                fingerprint,
                entry,
                file,
                record,
            });
            if first.entry != entry && found.is_none() {
                let twins = [fingerprint.twin, first.fingerprint.twin];
                let label = |index: u16| twin::labels(true).nth(index.into()).unwrap_or_default();
                found = Some(Duplicate {
                    entry: first.entry,
                    file: self.files[first.file].clone(),
                    record: first.record,
                    twins: (twins != [0, 0]).then(|| twins.map(label)),
                    difference: fingerprint.difference_from(&first.fingerprint).map(String::from),
                });
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::report;

    #[test]
    fn a_file_and_its_report_have_the_same_duplicates() {
        let file = "fen,stip,twins\n\
            k7/8/1K6/8/8/8/8/7R,#1,\n\
            7k/8/6K1/8/8/8/8/R7,#1,\n\
            k7/8/1K6/8/8/8/8/7R,#2,\n\
            k7/8/1K6/8/8/8/8/6R1,#1,b) Rg1->h1\n\
            8/8/8/8/8/1k6/8/KR6,=,\n\
            8/8/8/8/2k5/8/1KR5/8,=,\n\
            8/8/8/8/2k5/8/1KR5/8,+,\n\
            8/8,#1,\n";
        let (mut found, mut refused) = (vec![], vec![]);
        Duplicates::default().add_file(
            "file",
            &Default::default(),
            file.as_bytes(),
            |heading, it| match it {
                Ok(duplicate) => found.push(format!("{}: {duplicate}", heading.record)),
                Err(_) => refused.push(heading.record),
            },
        );
        let expected = [
            "2: the same as record 1 of file, mirrored",
            "4: twin b is twin a of record 1 of file",
            "6: the same as record 5 of file, shifted",
        ];
        assert_eq!((&found, refused), (&expected.map(String::from).into(), vec![8]));

        let mut duplicates = Duplicates::default();
        let describe = |line: ReportLine| {
            Some(format!("{}: {}", line.heading.record, duplicates.add_line(&line)?))
        };
        assert_eq!(Vec::from_iter(report(file).into_iter().filter_map(describe)), expected);
    }
}
