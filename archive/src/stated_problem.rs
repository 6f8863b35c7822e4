//! A whole problem in Popeye's words. A report keeps it, because its tasks do not tell how the
//! twins were stated or how many solutions were announced, and a sheet has to print that.

use galley_engine::{Problem, ProblemBuilder, Refusal, Spelling};
use serde::{Deserialize, Serialize};

use crate::unit::Unit;

/// The problem as its record states it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StatedProblem {
    /// Position A of `a=>b`.
    #[serde(skip_serializing_if = "String::is_empty")]
    origin: String,
    pieces: String,
    stipulation: String,
    /// The options, and then the conditions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rules: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    zero_position: bool,
    /// A twin that could not be read is empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    twins: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) count: String,
}

impl StatedProblem {
    /// `None` if the problem is no more than a position and a stipulation, which its task tells.
    pub(crate) fn unless_plain(problem: &Problem) -> Option<StatedProblem> {
        let spelling = problem.spelling();
        let lists = [&spelling.options, &spelling.conditions, &spelling.twins];
        let is_plain = lists.iter().all(|it| it.is_empty()) && problem.count().is_none();
        (!is_plain).then(|| StatedProblem {
            count: problem.count().unwrap_or_default().into(),
            rules: [&spelling.options[..], &spelling.conditions].concat(),
            zero_position: spelling.zero_position,
            twins: spelling.twins.clone(),
            ..StatedProblem::plain(&spelling)
        })
    }

    /// The position and the stipulation alone.
    pub(crate) fn plain(spelling: &Spelling) -> StatedProblem {
        let words = |lists| Unit::all(lists).iter().map(Unit::words).collect::<Vec<_>>().join(" ");
        StatedProblem {
            origin: words(&spelling.origin),
            pieces: words(&spelling.pieces),
            stipulation: spelling.stipulation.clone(),
            ..StatedProblem::default()
        }
    }

    pub(crate) fn problem(&self) -> Result<Problem, Refusal> {
        let mut builder = ProblemBuilder::default();
        if !self.origin.is_empty() {
            builder.pieces(&self.origin)?;
        }
        builder.stipulation(&self.stipulation)?;
        if !self.pieces.is_empty() {
            builder.pieces(&self.pieces)?;
        }
        self.rules.iter().try_for_each(|rule| builder.options_or_conditions(rule))?;
        for (index, twin) in self.twins.iter().enumerate() {
            let is_zero = self.zero_position && index == 0;
            match twin.as_str() {
                "" | "Continued" => {
                    builder.unreadable_twin(Refusal::invalid("it cannot be read"), is_zero, 0)?
                }
                _ => builder.twin(twin, is_zero, 0)?,
            }
        }
        if !self.count.is_empty() {
            builder.count(&self.count)?;
        }
        builder.build()
    }
}
