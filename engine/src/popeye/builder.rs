use std::mem;

use super::lexer::Lexer;
use super::pieces::Placement;
use super::{conditions, options, pieces, stipulation, twins};
use crate::board::Diagram;
use crate::fairy::{Conditions, Rulebook};
use crate::problem::{Goal, Options, Problem, Stipulation, Twinning};
use crate::refusal::Refusal;

/// Assembles a [`Problem`] from a record's fields, each in Popeye's English.
///
/// Every method reads the whole of its text, and refuses any word that is left over.
///
/// ```
/// let mut builder = galley_engine::ProblemBuilder::default();
/// builder.pieces("White Kb6 Rh1 Black Ka8")?;
/// builder.stipulation("H#1")?;
/// assert_eq!(builder.build()?.stipulation(), "h#1");
/// # Ok::<(), galley_engine::Refusal>(())
/// ```
#[derive(Debug, Default)]
pub struct ProblemBuilder {
    pub(super) heading: Vec<(u8, String)>,
    pub(super) options: Options,
    pub(super) conditions: Conditions,
    rulebook: Rulebook,
    diagram: Diagram,
    origin: Option<Diagram>,
    stipulation: Option<Stipulation>,
    zero_position: bool,
    twinnings: Vec<Twinning>,
}

/// More twins than this are surely a fault of the record.
const MOST_TWINS: usize = 500;

impl ProblemBuilder {
    /// An empty problem, whose conditions are read by this rulebook.
    pub fn with_rulebook(rulebook: Rulebook) -> ProblemBuilder {
        ProblemBuilder { rulebook, ..ProblemBuilder::default() }
    }

    /// Places units, as in `White Ka1 Pa2b2 Black Kh8`.
    pub fn pieces(&mut self, text: &str) -> Result<(), Refusal> {
        whole(text, self.rulebook, "a piece and its square", |lexer| {
            pieces::read_lists(lexer).map(|it| self.place(it))
        })
    }

    /// Sets the stipulation, as in `h#2`.
    pub fn stipulation(&mut self, text: &str) -> Result<(), Refusal> {
        whole(text, self.rulebook, "the end of the stipulation", |lexer| {
            self.read_stipulation(lexer)
        })
    }

    /// Adds options or, if the first word is no option, conditions: Olive keeps both in one list.
    pub fn options_or_conditions(&mut self, text: &str) -> Result<(), Refusal> {
        whole(text, self.rulebook, "an option", |lexer| {
            options::read(lexer, &mut self.options)?;
            conditions::read(lexer, &mut self.conditions, false)
        })
    }

    /// Adds the next twin, as in `Move a1 b2`, from this line of the record. With
    /// `zero_position` it is twin a, and the diagram is not solved.
    pub fn twin(&mut self, text: &str, zero_position: bool, line: u64) -> Result<(), Refusal> {
        whole(text, self.rulebook, "a twin command", |lexer| {
            self.add_twin(Twinning { line, ..twins::read(lexer)? }, zero_position)
        })
    }

    /// The finished problem.
    pub fn build(mut self) -> Result<Problem, Refusal> {
        self.heading.sort_by_key(|(place, _)| *place);
        Ok(Problem {
            heading: self.heading.into_iter().map(|(_, line)| line).collect(),
            diagram: self.diagram,
            origin: self.origin,
            stipulation: self.stipulation.ok_or(Refusal::invalid("there is no stipulation"))?,
            options: self.options,
            conditions: self.conditions,
            rulebook: self.rulebook,
            zero_position: self.zero_position,
            twinnings: self.twinnings,
        })
    }

    pub(super) fn place(&mut self, placement: Placement) {
        placement.units.into_iter().for_each(|(on, unit)| self.diagram.stack(on, unit));
        placement.implied.into_iter().for_each(|stated| self.conditions.imply(stated));
    }

    pub(super) fn read_stipulation(&mut self, lexer: &mut Lexer) -> Result<(), Refusal> {
        let (stipulation, starred) = stipulation::read(lexer)?;
        if stipulation.goal == Goal::AToB && self.diagram != Diagram::EMPTY {
            self.origin = Some(mem::take(&mut self.diagram));
        }
        self.options.set_play |= starred;
        self.stipulation = Some(stipulation);
        Ok(())
    }

    pub(super) fn stated_stipulation(&self) -> String {
        self.stipulation.as_ref().map(Stipulation::to_string).unwrap_or_default()
    }

    pub(super) fn add_twin(
        &mut self,
        twinning: Twinning,
        zero_position: bool,
    ) -> Result<(), Refusal> {
        if zero_position && self.has_twins() {
            return Err(Refusal::invalid("the zero position must come before all twins"));
        }
        if self.twinnings.len() == MOST_TWINS {
            return Err(Refusal::invalid(format!("there are more than {MOST_TWINS} twins")));
        }
        self.zero_position |= zero_position;
        self.twinnings.push(twinning);
        Ok(())
    }

    pub(super) fn has_twins(&self) -> bool {
        !self.twinnings.is_empty()
    }
}

fn whole(
    text: &str,
    rulebook: Rulebook,
    what: &str,
    read: impl FnOnce(&mut Lexer) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let mut lexer = Lexer::new(text.lines().map(String::from));
    lexer.rulebook = rulebook;
    read(&mut lexer)?;
    if lexer.peek().is_some() { Err(lexer.unexpected(what)) } else { Ok(()) }
}

pub(super) fn structured_stipulation() -> Refusal {
    Refusal::unsupported("structured stipulations (`SStipulation`)")
}
