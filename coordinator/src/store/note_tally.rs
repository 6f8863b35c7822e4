//! Counts a job's notes by kind, so that a terminal can show thousands of them in a few lines.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::LineRecord;

/// The kind of every note that is not a warning. It cannot clash with the kind of a warning, which
/// is made of words.
pub(crate) const OTHER_NOTES: &str = "*";
/// The limits on kinds and on examples keep a job's record small, which matters because it is
/// written again with every commit.
const MOST_KINDS: usize = 24;
const MOST_EXAMPLES: usize = 5;

/// For each kind of note, the entries that have one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NoteTally(pub(crate) BTreeMap<String, NotedEntries>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NotedEntries {
    pub(crate) count: u64,
    /// The numbers of the first few in the order of the input.
    pub(crate) first: BTreeSet<u64>,
}

/// Warnings of one kind begin with the same words, apart from quotations, numbers, squares and
/// the letters of twins. Thus "twin b is impossible: ..." is of the kind "twin is impossible".
fn opening_words(warning: &str) -> String {
    let words = warning.split_whitespace().map(|word| word.trim_end_matches([':', ',', ';']));
    let is_plain = |word: &&str| {
        (2..20).contains(&word.len()) && word.chars().all(|c| c.is_ascii_lowercase() || c == '-')
    };
    words.filter(is_plain).take(3).collect::<Vec<_>>().join(" ")
}

impl NoteTally {
    /// The notes of a line, by kind. Once the tally is full, a new kind counts among the others.
    pub(crate) fn sort<'a>(&self, record: &'a LineRecord) -> BTreeMap<String, Vec<&'a str>> {
        let has_room = |kind: &String| self.0.len() < MOST_KINDS || self.0.contains_key(kind);
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for note in &record.line.judgement.notes {
            let kind = record.warnings.contains(note).then(|| opening_words(note));
            let kind = kind.filter(has_room).unwrap_or_else(|| OTHER_NOTES.into());
            kinds.entry(kind).or_default().push(note.as_str());
        }
        kinds
    }

    pub(crate) fn add(&mut self, number: u64, record: &LineRecord) {
        for kind in self.sort(record).into_keys() {
            let entries = self.0.entry(kind).or_default();
            entries.count += 1;
            entries.first.insert(number);
            if entries.first.len() > MOST_EXAMPLES {
                entries.first.pop_last();
            }
        }
    }

    /// Undoes [`NoteTally::add`], for a line that is withdrawn.
    pub(crate) fn remove(&mut self, number: u64, record: &LineRecord) {
        for kind in self.sort(record).into_keys() {
            self.0.entry(kind).and_modify(|entries| {
                entries.count = entries.count.saturating_sub(1);
                entries.first.remove(&number);
            });
        }
    }
}
