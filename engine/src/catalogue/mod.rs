//! Every condition and attribute that Galley has, each in a file of its own.
//!
//! An [`Entry`] gives a condition's names, options and definition, and installs its hooks. The
//! [`Conditions`] of a problem are entries together with the options that its record states.

mod attribute;
mod attributes;
mod conditions;
mod entry;
mod list;
mod models;
#[cfg(test)]
mod pair_tests;
mod prelude;
mod stated;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod topics;

pub(crate) use attribute::{Attribute, Sign};
pub(crate) use attributes::ATTRIBUTES;
pub(crate) use attributes::half_neutral::MARK as HALF_NEUTRAL;
pub use entry::Rulebook;
pub(crate) use entry::{Entry, Group, Status, Takes, Word};
pub(crate) use list::CATALOGUE;
pub(crate) use stated::{Conditions, Stated};

use crate::limits;
use crate::pruning::Prunings;
use crate::refusal::Refusal;
use crate::rules::fairy::{Caveat, Fairy, Rules, TaskFacts};

const WORK_OF_INSTALLING: usize = 100;

/// Puts a game together from the conditions, and from the attributes of the task's units. It is
/// refused, with the reason, if they clash or if no forward search can decide one of them.
pub(crate) fn assemble(
    task: TaskFacts,
    conditions: &Conditions,
    prunings: Prunings,
) -> Result<Fairy, Refusal> {
    limits::work(WORK_OF_INSTALLING);
    let mut rules = Rules::new(task, prunings);
    if rules.task.needs_origins() {
        rules.keep_origins();
    }
    for (attribute, mark) in Attribute::all() {
        if rules.task.has(mark) {
            rules.installing = attribute.names[0];
            let mut bearers = rules.task.units.iter().filter(|unit| unit.traits.has(mark));
            let fault = |cause| Refusal::invalid(format!("{}: {cause}", attribute.names[0]));
            bearers.try_for_each(|unit| (attribute.fits)(*unit)).map_err(fault)?;
            (attribute.install)(&mut rules);
        }
    }
    for stated in conditions.as_list() {
        rules.installing = stated.entry.names[0];
        let fault = |cause| Refusal::invalid(format!("{}: {cause}", stated.entry.names[0]));
        (stated.entry.install)(&mut rules, stated).map_err(fault)?;
    }
    let game = rules.finish().map_err(Refusal::invalid)?;
    match game.caveats().iter().find(|it| matches!(it, Caveat::Refused(_))) {
        Some(Caveat::Refused(reason)) => Err(Refusal::not_verifiable(*reason)),
        _ => Ok(game),
    }
}
