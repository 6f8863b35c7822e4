//! Popeye's files. Their language has no field for the intention, so at most a remark states it.

use std::mem::{replace, take};

use galley_engine::{Reader, Reading, Refusal, Rulebook};

use super::{Numbered, has_board, joined};
use crate::fields::{Original, Record};
use crate::{Credits, LARGEST_RECORD, ReadOptions, StatedDiagram};

pub(super) fn is_typical(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(Reader::opens_problem)
}

/// Commands before the first `BeginProblem` are a problem that lacks its own, and no title.
pub(super) fn title(before: &[String]) -> usize {
    let is_substance = |line: &String| {
        let is_remark = pattern!(r"(?i)^\s*(rem|bem)").is_match(line);
        let has_unit = pattern!(r"(?i)\b[kr][a-h][1-8]\b").is_match(line);
        !is_remark && (Reader::is_command(line) || has_unit || has_board(line))
    };
    if before.iter().any(is_substance) { 0 } else { before.len() }
}

pub(super) fn records<'a>(
    lines: Numbered<'a>,
    title: usize,
    options: &ReadOptions,
) -> impl Iterator<Item = Record> + 'a {
    let rulebook = options.rulebook.unwrap_or_default();
    let lines = std::iter::repeat_n(String::new(), title).chain(lines.map(|(_, line)| line));
    let reader = Reader::new(lines).with_size_limits().with_rulebook(rulebook);
    reader.with_stipulation(options.stipulation.clone()).map(move |it| record(it, rulebook))
}

fn record(mut reading: Reading, rulebook: Rulebook) -> Record {
    let named = |name: &str, texts: Vec<String>| -> Vec<_> {
        texts.into_iter().map(|text| (name.to_owned(), text)).collect()
    };
    let symbols =
        reading.latex_pieces.iter().map(|it| format!("{} {} {}", it.code, it.symbol, it.name));
    let extras = [
        named("award", take(&mut reading.awards)),
        named("title", take(&mut reading.titles)),
        named("protocol", Vec::from_iter(reading.protocol.take())),
        named("latex", Vec::from_iter(reading.latex.take())),
        named("latex pieces", symbols.collect()),
    ];
    // A longer text has lost its end, and must not be converted as if that were all.
    let is_whole = reading.text.len() < LARGEST_RECORD;
    let mut record = Record {
        stipulation: take(&mut reading.stipulation),
        credits: Credits {
            id: String::new(),
            authors: take(&mut reading.authors),
            source: joined(reading.origins.iter().map(String::as_str)),
        },
        comments: take(&mut reading.remarks),
        extras: extras.concat(),
        original: is_whole.then(|| Original::Popeye(reading.text.clone())),
        notes: take(&mut reading.warnings),
        rulebook,
        problem: replace(&mut reading.problem, Err(Refusal::invalid(""))),
        ..Record::refused(reading.line, Refusal::invalid(""))
    };
    record.heed_comments();
    if record.problem.is_err() {
        record.salvaged = reading.salvage().and_then(StatedDiagram::of_spelling);
    }
    record.intention.has_no_place_for_count |= record.intention.text.is_empty();
    record
}
