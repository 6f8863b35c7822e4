//! A report line as the pages show it: with its diagrams, and its lines played over.

mod board;
mod line;
mod squares;
#[cfg(test)]
mod tests;

use board::Board;
use galley_engine::{CrossCheck, Mark, TwinReport, Verdict};
pub(crate) use line::Line;
use serde::Serialize;

use super::ReportLine;
use crate::{Credits, Heading, StatedIntention};

/// Serialises to what `web/src/viewer/types.js` describes as `Exhibit`. Only the two need to agree.
#[derive(Debug, Serialize)]
pub struct Exhibit<'a> {
    #[serde(flatten)]
    heading: &'a Heading,
    #[serde(flatten)]
    credits: &'a Credits,
    mark: Mark,
    verdict: Verdict,
    known: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cross_check: Option<CrossCheck>,
    message: &'a str,
    notes: &'a [String],
    intention: &'a Option<StatedIntention>,
    /// The solution as a magazine prints it.
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duplicate: Option<String>,
    /// What each twin changes.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    twins: &'a [String],
    /// How many twins have no board here.
    #[serde(skip_serializing_if = "is_zero")]
    more_twins: usize,
    /// It has to come last, since a report's script cuts it off to parse it later.
    boards: Vec<Board<'a>>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// How much of an entry is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// So little that a page with thousands of entries stays small enough to open.
    Brief,
    /// All twins and solutions. The page asks for the variations of each twin when it shows it.
    Full,
}

impl Extent {
    fn most_twins(self) -> usize {
        if self == Extent::Brief { 12 } else { usize::MAX }
    }

    /// For each of so many twins.
    fn most_solutions(self, twins: usize) -> usize {
        if self == Extent::Brief { 8 } else { (5000 / twins).min(1000) }
    }
}

impl<'a> Exhibit<'a> {
    /// Plays the line's first solutions over, and finds the play after a cook's key.
    pub fn of(line: &'a ReportLine) -> Exhibit<'a> {
        Exhibit::new(line, Extent::Brief)
    }

    /// Plays all the line's solutions over, for a page that shows this entry alone.
    pub fn in_full(line: &'a ReportLine) -> Exhibit<'a> {
        Exhibit::new(line, Extent::Full)
    }

    /// The diagrams alone, for a sheet. It prints the first, and explains the pieces of all.
    pub(super) fn diagrams(line: &'a ReportLine) -> impl Serialize {
        let unsearched = line.diagram.as_ref().and_then(|it| Board::stated(it, &line.heading));
        let twins = line.judgement.twins.iter().take(Extent::Brief.most_twins());
        Vec::from_iter(unsearched.into_iter().chain(twins.filter_map(Board::bare)))
    }

    fn new(line: &'a ReportLine, extent: Extent) -> Exhibit<'a> {
        let judgement = &line.judgement;
        let is_named = |twin: &TwinReport| judgement.twin.as_ref() == Some(&twin.label);
        let (shown, hidden): (Vec<_>, Vec<_>) = (judgement.twins.iter().enumerate())
            .partition(|(index, twin)| *index < extent.most_twins() || is_named(twin));
        let searched = shown.into_iter().filter_map(|(_, twin)| Board::of(twin, judgement, extent));
        let unsearched = line.diagram.as_ref().and_then(|it| Board::stated(it, &line.heading));
        Exhibit {
            heading: &line.heading,
            credits: &line.credits,
            mark: line.mark,
            verdict: judgement.verdict,
            known: judgement.known,
            cross_check: line.cross_check,
            message: &judgement.message,
            notes: &judgement.notes,
            intention: &line.intention,
            solution: line.solution.as_ref(),
            duplicate: line.duplicate.as_ref().map(ToString::to_string),
            twins: line.diagram.as_ref().map_or(&[], |it| &it.twins),
            more_twins: hidden.len(),
            boards: unsearched.into_iter().chain(searched).collect(),
        }
    }
}
