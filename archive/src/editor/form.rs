//! A problem as the editor holds it. It is read like a record of any other format.

use galley_engine::{Markings, Plane, Problem, Refusal, Rulebook};
use serde::{Deserialize, Serialize};

use super::fen;
use super::mistakes::{Mistake, Place};
use crate::fields::{Record, Sheet, names, twin};
use crate::unit::Unit;
use crate::vary::Subject;
use crate::{Dialect, Entry, ReadOptions, StatedDiagram};

/// What a report calls the file of a problem that was set up in the editor.
const FILE: &str = "editor";

/// The editor's fields, as the user has typed them. Blank rows of its lists count for nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Form {
    pub(super) id: String,
    /// The composers, with semicolons between them.
    pub(super) authors: String,
    pub(super) source: String,
    pub(super) units: Vec<Unit>,
    /// Position A. The page sends it only with the stipulation `a=>b`.
    pub(super) origin: Vec<Unit>,
    pub(super) stipulation: String,
    pub(super) options: Vec<String>,
    pub(super) conditions: Vec<String>,
    pub(super) zero_position: bool,
    pub(super) twins: Vec<String>,
    pub(super) count: String,
    pub(super) solution: String,
    pub(super) comments: Vec<String>,
}

/// What the editor shows while the user types.
#[derive(Debug, Default, Serialize)]
pub struct Preview {
    mistakes: Vec<Mistake>,
    /// This is absent if a unit is none that Galley has.
    markings: Option<Markings>,
    planes: Option<Vec<Plane>>,
    /// The squares of the imitators in the diagram, and those in position A.
    imitators: [Vec<String>; 2],
    /// What each twin changes.
    twins: Vec<String>,
}

/// A problem in other formats. Each is its text, or the reason why there is none.
#[derive(Debug, Serialize)]
pub struct Texts {
    pub(super) fen: Result<String, String>,
    pub(super) popeye: Result<String, String>,
    pub(super) olive: Result<String, String>,
}

/// The rows of a list that are not blank, each with its index.
pub(super) fn rows(list: &[String]) -> impl Iterator<Item = (usize, &str)> {
    list.iter().map(|it| it.trim()).enumerate().filter(|(_, it)| !it.is_empty())
}

impl Form {
    /// The entry that a job checks, unless the form has mistakes.
    pub fn entry(&self) -> Result<Entry, Vec<Mistake>> {
        let mut entry = Entry::of(&self.record(), FILE, 1);
        entry.heading.line = 1;
        let mistakes = Mistake::all_in(self, &entry.claim);
        if mistakes.is_empty() { Ok(entry) } else { Err(mistakes) }
    }

    /// The problem as one whose neighbours can be checked.
    pub fn subject(&self) -> Subject {
        Subject::of(self.record(), FILE, 1)
    }

    /// The mistakes, and what the conditions and twins do to the diagram.
    pub fn preview(&self) -> Preview {
        let mistakes = self.entry().err().unwrap_or_default();
        // The board should not change while the stipulation is being typed.
        let words = |units: &[Unit]| units.iter().map(Unit::words).collect();
        let (units, origin, conditions) =
            (words(&self.units), words(&self.origin), self.conditions.clone());
        let board = StatedDiagram { units, origin, conditions, twins: vec![] }.for_drawing();
        let (diagram, origin) = board.as_ref().map(Problem::diagrams).unwrap_or_default();
        let imitators = [diagram, origin.unwrap_or_default()].map(|figures| {
            figures.into_iter().filter(|it| it.code == "I").map(|it| it.square).collect()
        });
        Preview {
            mistakes,
            imitators,
            markings: board.as_ref().map(|it| it.markings()),
            planes: board.and_then(|it| it.planes()),
            twins: self.record().problem.map(|it| it.twin_headings()).unwrap_or_default(),
        }
    }

    /// The problem as a FEN, in Popeye's language and as an Olive record.
    pub fn texts(&self) -> Texts {
        let record = self.record();
        let text = |dialect: Dialect| dialect.file_of(&record).map_err(|refusal| refusal.cause);
        Texts {
            fen: fen::of(&self.units, &record),
            popeye: text(Dialect::Popeye),
            olive: text(Dialect::Olive),
        }
    }

    /// A refusal's line is the number of the [`Place`] that it is about.
    pub(super) fn record(&self) -> Record {
        let options = ReadOptions::default();
        let sheet = Sheet::new(Place::Position.number(), &options, Rulebook::Popeye);
        let mut record = sheet.fill(|sheet| self.enter(sheet));
        record.heed_comments();
        record
    }

    fn enter(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        let at = |place: Place| move |refusal: Refusal| place.of(refusal);
        let record = &mut sheet.record;
        record.credits.id = self.id.trim().into();
        record.credits.authors = names(&self.authors);
        record.credits.source = self.source.trim().into();
        record.comments = rows(&self.comments).map(|(_, text)| text.into()).collect();
        record.intention.text = self.solution.trim().into();

        self.origin.iter().try_for_each(|unit| sheet.pieces(&unit.words()))?;
        let stipulated = match self.stipulation.trim() {
            "" => Err(Refusal::invalid("there is no stipulation; one such as #2 or h#3 is needed")),
            text => sheet.caption(text),
        };
        stipulated.map_err(at(Place::Stipulation))?;
        self.units.iter().try_for_each(|unit| sheet.pieces(&unit.words()))?;
        for (index, text) in rows(&self.options) {
            sheet.rules(text).map_err(at(Place::Option(index)))?;
        }
        for (index, text) in rows(&self.conditions) {
            sheet.rules(text).map_err(at(Place::Condition(index)))?;
        }
        for ((index, text), label) in rows(&self.twins).zip(twin::labels(self.zero_position)) {
            sheet.twin(&label, text, Place::Twin(index).number());
        }
        sheet.count(&self.count).map_err(at(Place::Count))?;
        sheet.aside_about_rules(&self.solution);
        Ok(())
    }
}
