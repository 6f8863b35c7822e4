//! Chooses the notes that a job's watchers see at its end.

use std::collections::BTreeSet;

use galley_archive::{Entry, ReportLine};
use galley_proto::v1;

use super::search::UNFINISHED_NOTE;
use crate::store::{JobRecord, Keyspace, LineRecord, NoteTally, OTHER_NOTES, Store};

/// An entry with sixty twins may have a note of the same kind for each.
const MOST_PER_ENTRY: usize = 4;

impl LineRecord {
    /// Picks out the line's warnings: the notes that bear on whether its verdict can be relied on.
    pub(super) fn new(entry: &Entry, line: ReportLine, workers: BTreeSet<String>) -> LineRecord {
        let notes = line.judgement.notes.iter().map(String::as_str);
        let of_cross_check = notes.filter(|note| note.starts_with(UNFINISHED_NOTE));
        let of_reader = entry.notes.iter().map(String::as_str);
        let warnings = line.judgement.warnings().chain(of_cross_check).chain(of_reader);
        LineRecord { warnings: warnings.map(String::from).collect(), line, workers }
    }
}

/// Returns a job's notes, grouped by kind. The warnings come first, in the order of the entries in
/// which each kind first appears.
pub(crate) fn notes(job: &JobRecord, store: &Store) -> Vec<v1::NoteGroup> {
    let mut kinds: Vec<_> = job.notes.0.iter().filter(|(_, entries)| entries.count > 0).collect();
    kinds.sort_by_key(|(kind, entries)| (*kind == OTHER_NOTES, entries.first.first()));
    let groups = kinds.into_iter().map(|(kind, entries)| {
        let lines =
            entries.first.iter().filter_map(|&it| store.get(&Keyspace::Line.at(job.id, it)));
        v1::NoteGroup {
            entries: entries.count,
            first: lines.filter_map(|line| note(&job.notes, kind, &line)).collect(),
            is_warning: kind != OTHER_NOTES,
        }
    });
    groups.collect()
}

/// Joins a line's notes of one kind into a single note.
fn note(tally: &NoteTally, kind: &str, record: &LineRecord) -> Option<v1::Note> {
    let texts = tally.sort(record).remove(kind)?;
    let mut text = texts[..texts.len().min(MOST_PER_ENTRY)].join("; ");
    if texts.len() > MOST_PER_ENTRY {
        text += &format!("; and {} more", texts.len() - MOST_PER_ENTRY);
    }
    let heading = &record.line.heading;
    Some(v1::Note { file: heading.file.clone(), line: heading.line, label: heading.label(), text })
}
