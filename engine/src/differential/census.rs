//! What a hunt has compared. Without these counts, a hunt that tests nothing would look like one
//! that finds nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::filters::Filter;
use crate::board::Kind;
use crate::catalogue::{CATALOGUE, Entry, Status};
use crate::problem::Task;

/// How often each thing was compared, and under which rules.
#[derive(Default)]
pub struct Census {
    counts: BTreeMap<&'static str, u64>,
    /// By stipulation, the keys that its filter kept in positions where it left other moves out.
    keys: BTreeMap<&'static str, u64>,
    conditions: BTreeSet<&'static str>,
    kinds: BTreeSet<Kind>,
}

impl Census {
    pub(super) fn add(&mut self, what: &'static str, count: usize) {
        *self.counts.entry(what).or_default() += count as u64;
    }

    pub(super) fn add_keys(&mut self, filter: Filter, count: usize) {
        *self.keys.entry(filter.stipulation()).or_default() += count as u64;
    }

    pub(super) fn add_rules(&mut self, conditions: &[&'static Entry], task: &Task) {
        self.conditions.extend(conditions.iter().map(|entry| entry.names[0]));
        self.kinds.extend(task.setup.diagram.units_from_below().map(|(_, unit)| unit.kind));
    }

    #[cfg(test)]
    pub(super) fn count(&self, what: &str) -> u64 {
        self.counts.get(what).or(self.keys.get(what)).copied().unwrap_or(0)
    }

    /// The names of the conditions and pieces that can be searched, and have not been drawn.
    pub(super) fn unmet(&self) -> Vec<&'static str> {
        let searchable =
            CATALOGUE.iter().filter(|it| !matches!(it.status, Status::NotVerifiable(_)));
        let conditions =
            searchable.map(|it| it.names[0]).filter(|it| !self.conditions.contains(it));
        let pieces = Kind::all().filter(|(kind, _)| !self.kinds.contains(kind));
        conditions.chain(pieces.map(|(_, name)| name)).collect()
    }
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.counts.iter().try_for_each(|(what, count)| writeln!(f, "{count:>12} {what}"))?;
        for (stipulation, count) in &self.keys {
            writeln!(f, "{count:>12} first moves of {stipulation} that its filter had to keep")?;
        }
        match &self.unmet()[..] {
            [] => write!(f, "every condition and every piece was drawn"),
            unmet => write!(f, "not drawn: {}", unmet.join(", ")),
        }
    }
}
