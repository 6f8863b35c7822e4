//! What the rules may know of the task.

use crate::board::{Diagram, Kind, Side, SquareSet, Traits, Unit};
use crate::rules::{Goal, Setup};

pub(crate) struct TaskFacts {
    /// The stipulation as it is written, for messages.
    pub(crate) stipulation: String,
    /// One side resists the other, as in a directmate or a selfmate.
    pub(crate) has_defender: bool,
    /// The attacker is to reach the goal against resistance, and may do so early.
    pub(crate) is_direct: bool,
    pub(crate) is_series: bool,
    /// The length of play in which the sides take turns.
    pub(crate) half_moves: usize,
    pub(crate) goal: Goal,
    /// The side that reaches the goal.
    pub(crate) achiever: Side,
    pub(crate) setup: Setup,
    pub(crate) destination: Option<Diagram>,
    /// Those of the diagram, and for `a=>b` of both.
    pub(crate) units: Vec<Unit>,
    pub(crate) occupied: SquareSet,
    /// The English keyword of each condition, and its options.
    pub(crate) conditions: Vec<(&'static str, Vec<&'static str>)>,
}

impl TaskFacts {
    pub(crate) fn has(&self, traits: Traits) -> bool {
        self.units.iter().any(|unit| unit.traits.has(traits))
    }

    /// The kinds on the board, each once.
    pub(crate) fn kinds(&self) -> Vec<Kind> {
        let mut kinds: Vec<_> = self.units.iter().map(|unit| unit.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    pub(crate) fn states(&self, condition: &str) -> bool {
        self.conditions.iter().any(|(name, _)| *name == condition)
    }

    /// Fails if the task has one of these conditions or options.
    pub(crate) fn excludes(&self, names: &[&str], because: &str) -> Result<(), String> {
        let mut given = self.conditions.iter().flat_map(|(name, more)| more.iter().chain([name]));
        let clash = given.find(|it| names.contains(it));
        clash.map_or(Ok(()), |other| Err(format!("it clashes with {other}, since {because}")))
    }

    /// Fails if the task has any condition but these, or a unit that `is_known` turns down.
    pub(crate) fn has_only(
        &self,
        names: &[&str],
        is_known: fn(Unit) -> bool,
    ) -> Result<(), String> {
        if let Some((other, _)) = self.conditions.iter().find(|(name, _)| !names.contains(name)) {
            return Err(format!("it cannot be combined with {other}"));
        }
        self.has_only_units(is_known)
    }

    pub(crate) fn has_only_units(&self, is_known: fn(Unit) -> bool) -> Result<(), String> {
        self.units.iter().find(|&&unit| !is_known(unit)).map_or(Ok(()), |unit| {
            let colour = unit.colour.side().map_or("neutral ", |_| "");
            let marked = if unit.traits == Traits::NONE { "" } else { " with attributes" };
            Err(format!("it has no rule for a {colour}{}{marked}", unit.kind.name()))
        })
    }
}
