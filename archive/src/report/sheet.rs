//! What a sheet prints of one entry, whether it is set by LaTeX or by a browser.

use galley_engine::{Mark, ProblemBuilder, Verdict};
use serde::Serialize;

use super::ReportLine;
use crate::Credits;

#[derive(Serialize)]
pub(crate) struct SheetEntry {
    /// Its place on the sheet, from 1.
    pub(crate) number: u64,
    #[serde(flatten)]
    pub(crate) credits: Credits,
    /// Whether Galley has proved it sound.
    pub(crate) is_proved: bool,
    /// The number of solutions, as in `2` or `2.1.1.1`. It is empty if there is no need to print one.
    pub(crate) count: String,
    /// The verdict unless that is C+, the solution, and the earlier entry that this one repeats.
    pub(crate) solution: String,
}

impl SheetEntry {
    /// A message may quote the record or name its file, so an anonymous sheet has none.
    pub(crate) fn of(line: &ReportLine, number: u64, is_anonymous: bool) -> SheetEntry {
        let verdict = match line.judgement.verdict {
            Verdict::Sound => None,
            verdict if is_anonymous || line.judgement.message == "no solution" => {
                Some(format!("Galley: {verdict}"))
            }
            verdict => Some(format!("Galley: {verdict}; {}", line.judgement.message)),
        };
        let duplicate = line.duplicate.as_ref().map(|it| it.describe(&format!("No. {}", it.entry)));
        let rows = [verdict, line.solution.clone(), duplicate.map(|it| format!("Duplicate: {it}"))];
        SheetEntry {
            number,
            credits: if is_anonymous { Credits::default() } else { line.credits.clone() },
            is_proved: line.mark == Mark::Sound,
            count: count(line),
            solution: rows.into_iter().flatten().collect::<Vec<_>>().join("\n"),
        }
    }
}

/// A diagram that is not searched is printed in its record's own words, and a name may be among those
/// that Galley does not understand.
pub(super) fn without_free_text(line: &ReportLine) -> ReportLine {
    let mut line = line.clone();
    let stipulation = &mut line.heading.stipulation;
    let is_sign =
        |word: &&str| word.contains(|sign: char| sign.is_numeric() || "+=#".contains(sign));
    let sign = stipulation.split(' ').next().filter(is_sign).unwrap_or_default();
    let mut is_cut = sign != stipulation;
    *stipulation = sign.into();
    if let Some(diagram) = &mut line.diagram {
        diagram.conditions.retain(|it| {
            let is_known = ProblemBuilder::default().options_or_conditions(it).is_ok();
            is_cut |= !is_known;
            is_known
        });
        diagram.conditions.extend(is_cut.then(|| "(further text withheld)".into()));
    }
    line
}

/// A solver must be told of several solutions, even if only the record's text shows that they are meant.
fn count(line: &ReportLine) -> String {
    let stated = line.stated.as_ref().map(|it| it.count.clone()).filter(|it| !it.is_empty());
    let twins = &line.judgement.twins;
    let of_half =
        |twin: &galley_engine::TwinReport| twin.second_half.unwrap_or(twin.solutions.len());
    let all: usize = twins.iter().map(|twin| twin.solutions.len() + twin.set_play.len()).sum();
    let is_even = |count: &usize| {
        let halves = |twin: &galley_engine::TwinReport| 1 + usize::from(twin.second_half.is_some());
        *count > 1
            && twins
                .iter()
                .all(|twin| of_half(twin) == *count && twin.solutions.len() == count * halves(twin))
    };
    // Lines that differ only in the mating move may be one solution, and the verdict then counts fewer.
    let are_apart =
        line.mark == Mark::Sound && line.judgement.message.starts_with(&format!("{all} solutions"));
    let found = twins.first().map(of_half).filter(|it| are_apart && is_even(it));
    stated.or(found.map(|it| it.to_string())).unwrap_or_default()
}
