//! Writes verdicts into a copy of an Olive or PGN file.
//!
//! The file is treated as lines of bytes, and lines are only added, so its code page, line ends and
//! layout stay as they are. Each marked record is read back, and one that would no longer be the same
//! is left as it was. The lines of an earlier marking are replaced.
//!
//! Only Galley's own programs use this, so it is no part of the released interface.

mod olive;
mod pgn;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use galley_engine::{Mark, Refusal};

use crate::formats::{Markable, markable};
use crate::report::in_parallel;
use crate::solution::Solution;
use crate::{Entry, Notation, ReadOptions, ReportLine, read};

/// A file is marked in memory.
pub const LARGEST: usize = 1 << 30;

/// A file that is to be marked.
pub struct Archive {
    name: String,
    options: ReadOptions,
    format: Markable,
    /// A file in UTF-16 is held as UTF-8.
    bytes: Vec<u8>,
    wide: Option<&'static Encoding>,
    entries: Vec<Entry>,
}

/// The marked copy.
pub struct Marked {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// How many records have been given their solution.
    pub solutions: usize,
    /// The records that could not be marked.
    pub unmarked: Vec<u64>,
}

/// What is written into one record. All of it is ASCII, which every code page has.
struct Marks {
    verdict: String,
    engine: String,
    solution: Option<String>,
}

/// The lines of one record, each with its line end.
type Rows = Vec<Vec<u8>>;

fn entries(name: &str, options: &ReadOptions, bytes: &[u8]) -> Vec<Entry> {
    let mut entries = vec![];
    read(name, options, bytes, |entry| {
        entries.push(entry);
        ControlFlow::Continue(())
    });
    entries
}

fn rows(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.chunk_by(|&one, &next| one != b'\n' && (one != b'\r' || next == b'\n'))
}

/// A row as text, without its end. Only ASCII is looked for in it.
fn text(row: &[u8]) -> String {
    String::from_utf8_lossy(row).trim_start_matches('\u{feff}').trim_end().into()
}

fn has_end(row: &[u8]) -> bool {
    row.ends_with(b"\n") || row.ends_with(b"\r")
}

/// The record with further rows before the one at `index`.
fn inserted(record: &Rows, index: usize, texts: &[String]) -> Rows {
    let end =
        ["\r\n", "\r"].into_iter().find(|it| record[0].ends_with(it.as_bytes())).unwrap_or("\n");
    let new = texts.iter().map(|text| format!("{text}{end}").into_bytes());
    record[..index].iter().cloned().chain(new).chain(record[index..].iter().cloned()).collect()
}

impl Archive {
    /// Refuses a file in another format.
    pub fn new(name: &str, options: &ReadOptions, mut bytes: Vec<u8>) -> Result<Archive, Refusal> {
        let wide =
            Encoding::for_bom(&bytes).map(|(encoding, _)| encoding).filter(|it| *it != UTF_8);
        if let Some(encoding) = wide {
            let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
            bytes = text.ok_or(Refusal::invalid("its UTF-16 is broken"))?.into_owned().into();
        }
        let cause =
            "only Olive's `.olv` files and PGN can be marked, and not while they are compressed";
        let format = markable(name, &bytes).ok_or(Refusal::invalid(cause))?;
        let entries = entries(name, options, &bytes);
        Ok(Archive { name: name.into(), options: options.clone(), format, bytes, wide, entries })
    }

    /// Its records, in their order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// `lines` has the verdict on each entry. With `adds_solutions`, a sound problem gets its solution
    /// if its record has none. Another would pass its cooks off as intended.
    pub fn marked(&self, lines: &[ReportLine], adds_solutions: bool, threads: usize) -> Marked {
        assert_eq!(lines.len(), self.entries.len(), "one line for each entry");
        let all: Vec<_> = rows(&self.bytes).collect();
        let start = |entry: &Entry| (entry.heading.line as usize).saturating_sub(1).min(all.len());
        let ends = self.entries.iter().skip(1).map(start).chain([all.len()]);
        let records = self
            .entries
            .iter()
            .zip(ends)
            .map(|(entry, end)| &all[start(entry)..end.max(start(entry))]);
        let mut jobs: Vec<_> =
            records.zip(lines).map(|(record, line)| (record, line, None)).collect();
        in_parallel(&mut jobs, threads, |(record, line, outcome)| {
            *outcome = self.mark(record, line, adds_solutions);
        });

        let bytes = all[..self.entries.first().map_or(0, start)].concat();
        let mut marked = Marked { bytes, solutions: 0, unmarked: vec![] };
        for (record, line, outcome) in jobs {
            marked.unmarked.extend(outcome.is_none().then_some(line.heading.record));
            let (bytes, has_solution) = outcome.unwrap_or_else(|| (record.concat(), false));
            marked.bytes.extend(bytes);
            marked.solutions += usize::from(has_solution);
        }
        if let Some(encoding) = self.wide {
            let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            marked.bytes =
                String::from_utf8_lossy(&marked.bytes).encode_utf16().flat_map(to_bytes).collect();
        }
        marked
    }

    /// The record with its marks, and whether a solution is among them.
    fn mark(
        &self,
        record: &[&[u8]],
        line: &ReportLine,
        adds_solutions: bool,
    ) -> Option<(Vec<u8>, bool)> {
        let only =
            |bytes: &[u8]| <[Entry; 1]>::try_from(entries(&self.name, &self.options, bytes)).ok();
        let [before] = only(&record.concat()).filter(|_| !record.is_empty())?;
        let lacks_solution =
            adds_solutions && line.mark == Mark::Sound && before.intention.text.is_empty();
        let solution =
            lacks_solution.then(|| Solution::of(&line.judgement, Notation::default()).play);
        let ascii = |text: String| deunicode::deunicode(&crate::printable(&text));
        let mut marks = Marks {
            verdict: ascii(format!(
                "{} {}: {}",
                line.mark, line.judgement.verdict, line.judgement.message
            )),
            engine: ascii(format!("Galley {}, rulebook {}", line.engine, line.rulebook)),
            solution,
        };
        let record: Rows = record.iter().map(|row| row.to_vec()).collect();
        loop {
            let attempts = match self.format {
                Markable::Olive => olive::attempts(&record, &marks),
                Markable::Pgn => pgn::attempts(&record, &marks),
            };
            let is_faithful = |bytes: &Vec<u8>| {
                only(bytes).is_some_and(|[after]| {
                    let has_text = match marks.solution {
                        Some(_) => !after.intention.text.is_empty(),
                        None => after.intention.text == before.intention.text,
                    };
                    has_text
                        && (&after.problem, &after.credits) == (&before.problem, &before.credits)
                        && after.claim.is_ok() == before.claim.is_ok()
                })
            };
            if let Some(bytes) = attempts.iter().map(|rows| rows.concat()).find(is_faithful) {
                return Some((bytes, marks.solution.is_some()));
            }
            marks.solution.take()?;
        }
    }
}
