//! The part of a record's diagram that its tasks do not tell, which a report needs for drawing it.

use galley_engine::{Grounds, Problem, ProblemBuilder, Refusal, Rulebook, Spelling};
use serde::{Deserialize, Serialize};

use crate::ReadOptions;
use crate::entry::{LONGEST_NAME, MOST_ITEMS, shortened};
use crate::fields::{Legend, Original, Record, Sheet, is_board};
use crate::unit::Unit;

/// No board has room for more, so a longer list is no diagram.
const MOST_UNITS: usize = 512;

/// What a record shows besides the positions that are searched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StatedDiagram {
    /// The units of a diagram that is not searched, such as a study's or a zero position. Each is
    /// written as in `White Royal Gb2`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<String>,
    /// The same for its position A, if the stipulation is `a=>b`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub origin: Vec<String>,
    /// That diagram's conditions and options, which Galley may not have understood.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// What each twin changes, such as `b) wKb7-->b5`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub twins: Vec<String>,
}

impl StatedDiagram {
    /// `refusal` says why the record is not searched, if it is not.
    pub(crate) fn of(record: &Record, refusal: Option<&Refusal>) -> Option<StatedDiagram> {
        let diagram = match (&record.problem, refusal) {
            (Ok(problem), _) => StatedDiagram::of_problem(problem, refusal.is_some()),
            // What is wrong with an invalid record may well be its position.
            (_, Some(refusal)) if refusal.grounds == Grounds::Invalid => return None,
            _ => record.salvaged.clone().or_else(|| {
                let pieces = pieces_in_text(record);
                StatedDiagram::new(Unit::all(&pieces), vec![])
            })?,
        };
        (diagram != StatedDiagram::default()).then_some(diagram)
    }

    pub(crate) fn new(units: Vec<Unit>, conditions: Vec<String>) -> Option<StatedDiagram> {
        let short = |text: String| shortened(&text, LONGEST_NAME);
        (1..=MOST_UNITS).contains(&units.len()).then(|| StatedDiagram {
            units: units.iter().map(Unit::words).map(short).collect(),
            conditions: conditions.into_iter().take(MOST_ITEMS).map(short).collect(),
            ..StatedDiagram::default()
        })
    }

    pub(crate) fn of_spelling(spelling: Spelling) -> Option<StatedDiagram> {
        let bears_on_task = |option: &String| {
            pattern!("^((Half)?Duplex|WhiteToPlay|SetPlay|PostKeyPlay|NoCastling|EnPassant|Quodlibet|GoalIsEnd)")
                .is_match(option)
        };
        let rules = spelling
            .conditions
            .into_iter()
            .chain(spelling.options.into_iter().filter(bears_on_task));
        let origin = Unit::all(&spelling.origin).iter().take(MOST_UNITS).map(Unit::words).collect();
        Some(StatedDiagram {
            origin,
            ..StatedDiagram::new(Unit::all(&spelling.pieces), rules.collect())?
        })
    }

    /// A problem with this diagram and those of its conditions that Galley understands, which tells
    /// what they draw on the board.
    pub(crate) fn for_drawing(&self) -> Option<Problem> {
        let mut builder = ProblemBuilder::default();
        let place = |builder: &mut ProblemBuilder, units: &[String]| {
            units.iter().try_for_each(|unit| builder.pieces(unit)).ok()
        };
        place(&mut builder, &self.origin)?;
        builder.stipulation(if self.origin.is_empty() { "#1" } else { "a=>b1" }).ok()?;
        place(&mut builder, &self.units)?;
        for condition in &self.conditions {
            if ProblemBuilder::default().options_or_conditions(condition).is_ok() {
                builder.options_or_conditions(condition).ok()?;
            }
        }
        builder.build().ok()
    }

    fn of_problem(problem: &Problem, is_refused: bool) -> StatedDiagram {
        let twins = problem.twin_headings();
        let is_zero_position = twins.first().is_some_and(|it| it.starts_with("a)"));
        let unsearched = (is_refused || is_zero_position)
            .then(|| StatedDiagram::of_spelling(problem.popeyes_spelling()));
        let twins = twins.iter().map(|it| shortened(it, LONGEST_NAME)).collect();
        StatedDiagram { twins, ..unsearched.flatten().unwrap_or_default() }
    }
}

/// The word of a record's own text that is a FEN's board, and the word after it. A reader that
/// stops at the stipulation has not come to that position.
pub(crate) fn board_in_text(record: &Record) -> Option<(&str, &str)> {
    let Some(Original::Other(text)) = &record.original else { return None };
    let mut words = text.split(|c: char| c.is_whitespace() || ",;|\"".contains(c));
    Some((words.find(|it| is_board(it))?, words.next().unwrap_or_default()))
}

/// The units of a refused record whose position is a FEN's board or the `diagram` package's groups.
pub(crate) fn pieces_in_text(record: &Record) -> Vec<(&'static str, Vec<String>)> {
    let position = Some(&*record.position).filter(|it| !it.is_empty());
    let position = position.or_else(|| Some(board_in_text(record)?.0)).unwrap_or_default();
    let options = ReadOptions::default();
    let record = Sheet::new(0, &options, Rulebook::Popeye).fill(|sheet| {
        if is_board(position) {
            sheet.fen(position)?;
        } else {
            let groups = Legend::GERMAN.pieces(position)?;
            groups.iter().try_for_each(|it| sheet.pieces(it))?;
        }
        sheet.caption("#1")
    });
    record.problem.map(|problem| problem.spelling().pieces).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{MORPHY, entries};

    fn stated(text: &str) -> Option<StatedDiagram> {
        entries(text).remove(0).diagram
    }

    #[test]
    fn a_record_that_is_not_searched_keeps_its_position_in_every_format() {
        for text in [
            "fen,stip\n7k/8/8/8/8/8/8/K6R,+\n",
            "[FEN \"7k/8/8/8/8/8/8/K6R w - - 0 1\"]\n[Stipulation \"+\"]\n\n*\n",
            "stipulation: +\nalgebraic: {white: [Ka1, Rh1], black: [Kh8]}\n",
            "Begin Cond Quidditch Pieces White Ka1 Rh1 Black Kh8 Stip #2 End",
            "\\begin{diagram}\\pieces{wKa1, wTh1, sKh8}\\stipulation{+}\\end{diagram}",
        ] {
            let units = stated(text).unwrap_or_default().units;
            assert_eq!(units, ["White Ka1", "White Rh1", "Black Kh8"], "{text}");
        }
    }

    #[test]
    fn only_what_the_tasks_do_not_tell_is_kept() {
        assert_eq!(stated(&format!("Begin Forsyth {MORPHY} Stip #2 End")), None);
        let twins = stated(&format!("Begin Forsyth {MORPHY} Stip #2 Twin Move a1 b1 End")).unwrap();
        assert_eq!((twins.units.len(), twins.twins), (0, vec!["b) wRa1-->b1".into()]));
        let zero = stated(&format!("Begin Forsyth {MORPHY} Stip #2 Zero Move a1 b1 End")).unwrap();
        assert_eq!((zero.units.len(), zero.twins), (7, vec!["a) wRa1-->b1".into()]));
    }

    #[test]
    fn a_position_that_is_not_read_whole_is_not_drawn() {
        assert_eq!(stated("stipulation: +\nalgebraic: {white: [Ka1, rook], black: [Kh8]}\n"), None);
    }
}
