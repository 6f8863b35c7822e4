//! The lines that a terminal shows of single entries: findings as they come, and notes at the end.

use std::collections::HashMap;

use galley_archive::{Heading, ReportLine};
use galley_engine::{CrossCheck, Mark};
use galley_proto::v1;

use crate::display::{colour, printable};

/// An entry's file and record.
type Place = (String, u64);

fn place(heading: &Heading) -> Place {
    (heading.file.clone(), heading.record)
}

/// A fault is announced before its search has ended, and its entry comes again later.
#[derive(Default)]
pub(crate) struct Findings {
    /// The mark and the text last shown for each entry that may come again.
    shown: HashMap<Place, (Mark, String)>,
}

impl Findings {
    /// The text for the next findings, without those that are out of date or say nothing new.
    pub(crate) fn describe(&mut self, lines: &[ReportLine]) -> String {
        let latest: HashMap<_, _> =
            lines.iter().enumerate().map(|(index, line)| (place(&line.heading), index)).collect();
        let current =
            lines.iter().enumerate().filter(|(at, it)| latest[&place(&it.heading)] == *at);
        current.filter_map(|(_, line)| self.news(line)).collect()
    }

    fn news(&mut self, line: &ReportLine) -> Option<String> {
        let (text, earlier) = (describe(line), self.shown.remove(&place(&line.heading)));
        if may_be_early(line) {
            self.shown.insert(place(&line.heading), (line.mark, text.clone()));
        }
        match earlier {
            Some((_, shown)) if shown == text => None,
            Some((mark, _)) if mark != line.mark => {
                Some(format!("{text} (this replaces the {mark} above)\n"))
            }
            _ => Some(text + "\n"),
        }
    }
}

/// Whether a line tells of a fault, and one of its entry's searches may still be going on.
fn may_be_early(line: &ReportLine) -> bool {
    let is_complete = line.judgement.twins.iter().all(|twin| twin.complete);
    match line.cross_check {
        Some(CrossCheck::Differs) => true,
        Some(CrossCheck::Unfinished) => line.mark == Mark::Unsound,
        _ => line.mark == Mark::Unsound && !is_complete,
    }
}

/// Such as `loyd.olv:240: C- cooked (record 12, #2): 2 solutions, 1 intended; cook 1.Qg7!`.
pub(crate) fn describe(line: &ReportLine) -> String {
    let judgement = &line.judgement;
    let (file, mut message) = (&line.heading.file, judgement.message.as_str());
    let mut place = line.heading.line.to_string();
    // An error's message starts with the exact place.
    if let Some((exact, cause)) =
        message.strip_prefix(&format!("{file}:")).and_then(|it| it.split_once(": "))
    {
        (place, message) = (exact.into(), cause);
    }
    let verdict = colour(line.mark).apply_to(format!("{} {}", line.mark, judgement.verdict));
    let known = if judgement.known { ", known" } else { "" };
    let details = format!("({}{known}): {message}", line.heading.label());
    format!("{}: {verdict} {}", printable(&format!("{file}:{place}")), printable(&details))
}

/// An entry's verdict, its solution and its notes, as one paragraph.
pub(crate) fn with_solution(line: &ReportLine) -> String {
    let duplicate = line.duplicate.iter().map(|it| format!("duplicate: {it}"));
    let notes = line.judgement.notes.iter().map(|note| format!("note: {note}")).chain(duplicate);
    let solution = line.solution.iter().flat_map(|it| it.lines()).map(|row| format!("  {row}"));
    let rows: String = solution.chain(notes).map(|row| printable(&row) + "\n").collect();
    format!("{}\n{rows}\n", describe(line))
}

/// A few notes are shown in full. Of many warnings the first are shown, and other notes are only
/// counted, so that an archive's notes do not drown its findings.
pub(crate) fn describe_notes(group: &v1::NoteGroup) -> String {
    let mut examples: Vec<_> = group.first.iter().collect();
    if group.entries > examples.len() as u64 {
        if !group.is_warning {
            return format!("{} entries have minor notes, which --report shows\n", group.entries);
        }
        examples.dedup_by_key(|note| &note.text);
    }
    let describe = |v1::Note { file, line, label, text }: &v1::Note| {
        printable(&format!("{file}:{line}: note ({label}): {text}")) + "\n"
    };
    let shown: String = examples.iter().copied().map(describe).collect();
    match group.entries.saturating_sub(examples.len() as u64) {
        0 => shown,
        1 => shown + "  and 1 more entry with such a note\n",
        more => format!("{shown}  and {more} more entries with such a note\n"),
    }
}
