//! A composed problem, and the checked tasks that it breaks into.

mod count;
mod fingerprint;
mod move_range;
mod options;
mod task;
mod twin;

pub(crate) use count::Count;
pub use fingerprint::Fingerprint;
pub(crate) use move_range::MoveRange;
pub(crate) use options::{Halves, Options};
pub(crate) use task::Task;
pub(crate) use twin::{Change, Mirror, Rotation, Twin, Twinning, label as twin_label};

use crate::board::Diagram;
use crate::catalogue::{Conditions, Rulebook};
use crate::refusal::Refusal;
use crate::stipulation::Stipulation;

/// A problem as its record states it, with all its twins.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Authors, source, award and title, a line each.
    pub(crate) heading: Vec<String>,
    pub(crate) diagram: Diagram,
    /// Position A of `a=>b`, whose position B is the diagram.
    pub(crate) origin: Option<Diagram>,
    pub(crate) stipulation: Stipulation,
    pub(crate) options: Options,
    pub(crate) conditions: Conditions,
    pub(crate) rulebook: Rulebook,
    /// The diagram is not solved itself; the first twinning makes twin a.
    pub(crate) zero_position: bool,
    pub(crate) twinnings: Vec<Twinning>,
    /// How many solutions are announced, such as `2` or `2.1.1.1`.
    pub(crate) count: Option<String>,
    /// Why the record may mean another problem.
    pub(crate) doubt: Option<String>,
}

impl Problem {
    /// The stipulation of the diagram, in Popeye's spelling.
    pub fn stipulation(&self) -> String {
        self.stipulation.to_string()
    }

    /// How many solutions are announced, such as `2` or `2.1.1.1`.
    pub fn count(&self) -> Option<&str> {
        self.count.as_deref()
    }

    /// Says why the record may mean another problem. A fault is then `unclear`, and no C-.
    pub fn doubt(&mut self, cause: impl Into<String>) {
        self.doubt.get_or_insert(cause.into());
    }

    /// Whether some twin has a condition or a fairy unit.
    pub fn is_fairy(&self) -> bool {
        self.twins().iter().flatten().any(Twin::is_fairy)
    }

    /// Whether some twin has a condition whose English keyword starts with `name`, in any case.
    pub fn has_condition(&self, name: &str) -> bool {
        self.twins().iter().flatten().any(|twin| twin.conditions.has_one_starting(name))
    }

    /// The positions to solve, in order; a problem without twinning has one.
    pub(crate) fn twins(&self) -> Vec<Result<Twin, Refusal>> {
        let diagram =
            Ok(Twin::of_diagram(self.diagram.clone(), self.stipulation, self.conditions.clone()));
        let mut twins = if self.zero_position { vec![] } else { vec![diagram.clone()] };
        for twinning in &self.twinnings {
            let base = twins.last().filter(|_| twinning.continued).unwrap_or(&diagram);
            twins.push(match base {
                Ok(base) => twinning.apply(base, twins.len()),
                Err(fault) => Err(twinning.inherit(fault, twins.len())),
            });
        }
        twins
    }
}
