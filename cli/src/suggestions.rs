//! What a terminal shows of a problem's neighbours.

use std::io::{self, Write};

use anyhow::Result;
use galley_archive::vary::{Changes, Purpose, Subject, Suggestion, Suggestions};
use galley_archive::{Effort, ReportLine, printable};
use galley_engine::Mark;
use serde::Serialize;

use crate::findings::describe;

/// Later repairs are seldom the true one.
const MOST_REPAIRS: usize = 10;

#[derive(Serialize)]
pub(crate) struct Listing<'a> {
    /// The record's own line, as a report would have it.
    #[serde(flatten)]
    original: ReportLine,
    suggestions: &'a Suggestions,
}

impl<'a> Listing<'a> {
    /// `checked` is the line for the record in the job of its neighbours.
    pub(crate) fn new(
        subject: &Subject,
        checked: &ReportLine,
        suggestions: &'a Suggestions,
    ) -> Listing<'a> {
        let original = match &subject.entry.claim {
            Ok(_) => {
                ReportLine::judged(&subject.entry, checked.judgement.clone(), Effort::default())
            }
            Err(refusal) => ReportLine::refused(&subject.entry, refusal),
        };
        Listing { original, suggestions }
    }

    pub(crate) fn has_any(&self) -> bool {
        self.suggestions.found.iter().any(|it| it.loses.is_empty())
    }

    pub(crate) fn print_json(&self) -> Result<()> {
        Ok(writeln!(io::stdout(), "{}", serde_json::to_string(self)?)?)
    }

    pub(crate) fn print(&self, changes: &Changes, shows_all: bool) -> Result<()> {
        let mut out = io::stdout().lock();
        writeln!(out, "{}", describe(&self.original))?;
        let sections = [
            (changes.repair, Purpose::Repair, "Repairs, the likeliest first"),
            (changes.remove, Purpose::Remove, "Sound with the same play without a unit"),
            (
                changes.moves.is_some(),
                Purpose::Move,
                "Sound with the same play and a unit elsewhere",
            ),
            (changes.add.is_some(), Purpose::Add, "Sound with the same play and a further unit"),
            (changes.twins, Purpose::Twin, "Sound twins"),
        ];
        for (_, purpose, title) in sections.into_iter().filter(|(is_wanted, ..)| *is_wanted) {
            let found: Vec<_> =
                self.suggestions.found.iter().filter(|it| it.purpose == purpose).collect();
            let mut shown: Vec<_> =
                found.iter().filter(|it| shows_all || it.loses.is_empty()).collect();
            if purpose == Purpose::Repair && !shows_all {
                shown.truncate(MOST_REPAIRS);
            }
            writeln!(out, "{title}:{}", if shown.is_empty() { " none" } else { "" })?;
            shown.iter().try_for_each(|it| writeln!(out, "{}", printable(&row(it))))?;
            match (found.len() - shown.len(), purpose) {
                (0, _) => {}
                (more, Purpose::Repair) => writeln!(out, "  --all lists {more} more")?,
                (more, _) => {
                    writeln!(out, "  --all lists {more} with the same key that lose a variation")?
                }
            }
        }
        match *self.suggestions {
            Suggestions { neighbours: 0, .. }
                if self.original.mark == Mark::Sound && !changes.any() =>
            {
                writeln!(out, "It is sound, and needs no repair.\n")?;
            }
            Suggestions { neighbours, undecided: 0, .. } => {
                writeln!(out, "Neighbours checked: {neighbours}\n")?
            }
            Suggestions { neighbours, undecided, .. } => {
                writeln!(
                    out,
                    "Neighbours checked: {neighbours}, of which {undecided} need more time\n"
                )?;
            }
        }
        Ok(())
    }
}

/// Such as `  wKb1->c1     1.Qh7!  loses 2.Qe7`.
fn row(suggestion: &Suggestion) -> String {
    let Suggestion { change, mark, verdict, solutions, loses, is_impossible, .. } = suggestion;
    let remarks = [
        (*mark != Mark::Sound)
            .then(|| format!("  the composer's solution works, but it is {mark} {verdict}")),
        (!loses.is_empty()).then(|| format!("  loses {}", loses.join(", "))),
        is_impossible.then(|| "  (the position is impossible)".into()),
    ];
    format!(
        "  {change:<16} {}{}",
        solutions.join(" / "),
        remarks.into_iter().flatten().collect::<String>()
    )
}
