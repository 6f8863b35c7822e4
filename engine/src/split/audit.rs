//! Checks one run of a slice against another, although the two would pause in different places.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::slice::{Ending, Garbled, Progress, Slice, Step, decode, encode};
use super::{Ledger, divide};
use crate::plan::Targets;
use crate::rules::MoveId;
use crate::search::Level;
use crate::solver::{Solution, Solver};

/// What one result claims to have proved, as slices to run again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Audit {
    task: String,
    slices: Vec<Slice>,
    solutions: Vec<Solution>,
    succeeded: bool,
}

impl Audit {
    /// The claims of `progress`, which came from running `slice` of this ledger.
    pub fn of(ledger: &Ledger, slice: &Slice, progress: &Progress) -> Audit {
        let slices = match &progress.ending {
            _ if slice.hunts => {
                let (solver, keys) = (ledger.solver(), progress.solutions.iter());
                keys.map(|key| slice.only(&*solver, key.moves[0], key.stage)).collect()
            }
            Ending::Paused(rest) => finished_between(&*ledger.solver(), slice, rest),
            _ => vec![slice.clone()],
        };
        let (solutions, succeeded) =
            (progress.solutions.clone(), progress.ending == Ending::Succeeded);
        Audit { task: ledger.task().into(), slices, solutions, succeeded }
    }

    /// The task that the slices belong to.
    pub fn task(&self) -> &str {
        &self.task
    }

    /// The slices to run again, each to its end.
    pub fn slices(&self) -> &[Slice] {
        &self.slices
    }

    /// Whether the results for the slices bear the claims out. `None` if they are unfinished, and
    /// have found nothing so far that the claims lack.
    pub fn is_confirmed_by(&self, results: &[Progress]) -> Option<bool> {
        let succeeded = results.iter().any(|result| result.ending == Ending::Succeeded);
        let found = earliest(results.iter().flat_map(|result| &result.solutions));
        let claimed = earliest(self.solutions.iter());
        if succeeded && !self.succeeded || found.keys().any(|moves| !claimed.contains_key(moves)) {
            return Some(false);
        }
        let is_whole =
            results.len() == self.slices.len() && results.iter().all(Progress::is_finished);
        is_whole.then_some(succeeded == self.succeeded && found == claimed)
    }

    /// For storage. Only the same [`crate::VERSION`] may read it.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    /// Undoes [`Audit::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Audit, Garbled> {
        decode(bytes)
    }
}

/// Keeps each solution only at the first stage that has it.
fn earliest<'a>(found: impl Iterator<Item = &'a Solution>) -> BTreeMap<&'a [MoveId], &'a Solution> {
    let mut first = BTreeMap::new();
    for solution in found {
        let known = first.entry(&solution.moves[..]).or_insert(solution);
        *known = solution.min(known);
    }
    first
}

/// Slices that hold exactly what is in `before` and no longer in `after`.
fn finished_between(solver: &dyn Solver, before: &Slice, after: &Slice) -> Vec<Slice> {
    let mut finished = vec![];
    let (mut path, mut begun) = (before.path.clone(), before.levels.clone());
    let (mut targets, batch) = (before.targets, after.targets.under_way());
    let after = &Slice { targets: Targets { to: batch.to, ..after.targets }, ..after.clone() };
    let is_battle = solver.shape().is_battle();
    // Under `NonTrivial`, a slice below the first move would not know how many defences are still
    // allowed.
    let depth = if solver.task().restrictions.non_trivial.is_some() { 1 } else { usize::MAX };
    for level in after.levels.iter().take(depth).take_while(|it| !it.is_of_proof()) {
        if begun.first().is_some_and(Level::is_of_proof) {
            begun.clear();
        }
        let fresh = || vec![Level::fresh(level.length, level.length)];
        if begun.first().is_none_or(|old| old.length < level.length) {
            if let Some(old) = begun.first_mut() {
                old.last_length = level.length - 1;
                finished.push(before.at(path.clone(), begun));
                targets = Targets::ALL;
            }
            begun = fresh();
        }
        if !is_battle && targets.from < batch.from {
            begun[0].last_length = level.length;
            let passed = Targets { to: batch.from, ..targets };
            finished.push(Slice { targets: passed, ..before.at(path.clone(), begun) });
            (begun, targets) = (fresh(), after.targets);
        }
        begun[0].last_length = level.length;
        let here = after.at(path.clone(), begun.clone());
        let moves = solver.branches_after(here.stage, &here.moves()).into_iter();
        let unfinished: Vec<_> = moves.filter(|&id| !level.is_done(id)).collect();
        if level.done != begun[0].done {
            finished.push(divide::without(&here, &unfinished));
        }
        let same_move = begun[0].current == level.current;
        begun = if same_move { begun.split_off(1) } else { vec![] };
        path.extend(level.current.map(|id| Step { length: level.length, id }));
    }
    finished
}
