//! The hunt for cooks in proof games, in which the strategies take turns.
//!
//! One strategy may take hours, while the next has a cook that would be found at once. So a strategy
//! that is under way when its search pauses is set aside as a slice of its own, and the later ones go
//! first. The slices then run in rounds, each for twice as many budgets as in the round before. Only
//! the order of the search changes, and nothing is searched twice.

use serde::{Deserialize, Serialize};

use super::{Division, Ledger, Progress, Slice};
use crate::plan::Targets;

/// The budgets in the first round for the slice that has strategies yet to begin.
const BUDGETS_FOR_NEW: u32 = 8;
/// With so many open slices, no further strategy is set aside.
const MOST_OPEN: usize = 256;
/// Later rounds are no longer than this one.
const LONGEST_ROUND: u16 = 12;

/// When a slice is to run. Slices sort by this, so one that has begun its round goes on with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub(super) round: u16,
    budgets_left: u32,
}

impl Turn {
    /// The least of all turns. A slice that takes no turns keeps it.
    pub(super) const FIRST: Turn = Turn { round: 0, budgets_left: 0 };

    fn in_next_round(self, budgets_in_first: u32) -> Turn {
        let round = self.round.saturating_add(1);
        Turn { round, budgets_left: budgets_in_first << round.min(LONGEST_ROUND) }
    }

    fn after_a_budget(self, budgets_in_first: u32) -> Turn {
        match self.budgets_left {
            0 => Turn { budgets_left: budgets_in_first - 1, ..self },
            1 => self.in_next_round(budgets_in_first),
            left => Turn { budgets_left: left - 1, ..self },
        }
    }
}

impl Ledger {
    /// What takes the place of `rest`, which a run has just left of a proof game's slice, so that the
    /// strategies take turns. Returns `None` if it goes on as it is. This is quick whatever the rules.
    pub fn next_turn(&self, rest: &Slice) -> Option<Division> {
        let (under_way, to_come) = (rest.targets.under_way(), rest.targets.to_come());
        let takes_turns = to_come.width() > 0 || rest.turn != Turn::FIRST;
        if !self.is_proof_game || !takes_turns || !self.open.contains(rest) {
            return None;
        }
        let turn = rest.turn.after_a_budget(if to_come.width() > 0 { BUDGETS_FOR_NEW } else { 1 });
        let mut pieces = vec![Slice { turn, ..rest.clone() }];
        if under_way.width() > 0 && to_come.width() > 0 && self.open.len() < MOST_OPEN {
            let (turn_aside, targets) = (rest.turn.in_next_round(1), Targets::begun(under_way));
            let mut aside = Slice { turn: turn_aside, targets, ..rest.clone() };
            let level = aside.levels.first_mut()?;
            let lengths = (level.length, level.last_length);
            level.last_length = level.length;
            pieces = vec![Slice { turn, ..rest.afresh(to_come, lengths) }, aside];
        }
        Some(Division { slice: rest.clone(), pieces, candidates: vec![] })
    }

    /// Enters a result like [`Ledger::record`], and lets the strategies of a proof game take turns.
    pub(crate) fn record_in_turn(&mut self, slice: &Slice, progress: Progress) {
        let rest = progress.rest().filter(|_| progress.shortage().is_none()).cloned();
        self.record(slice, progress);
        if let Some(division) = rest.and_then(|rest| self.next_turn(&rest)) {
            self.apply(division);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::limits::Memory;
    use crate::pruning::Prunings;
    use crate::search::Budget;
    use crate::solver;
    use crate::split::Ledger;
    use crate::testing::{search, task};

    /// Either rook may be the one that ends on c4, which makes two strategies.
    #[test]
    fn a_later_strategy_is_begun_before_an_earlier_one_is_finished() {
        let task = task(
            "Pieces White Kh1 Ra2 Rb3 Black Kh8 Stipulation ser-a=>b5 \
             Pieces White Kh1 Rc4 Rd5 Black Kh8",
        );
        let solver = solver::for_task(&task, Prunings::default());
        let (mut ledger, memory, mut runs) = (Ledger::of(&task), Memory::new(1 << 20), vec![]);
        while let Some(slice) = { ledger.ready().next().cloned() } {
            runs.push((slice.stage, slice.targets.from));
            let progress = solver.run(&slice, &memory, Budget::default().for_steps(100)).unwrap();
            ledger.record_in_turn(&slice, progress);
        }
        assert!(!runs.is_sorted());
        let expected = search(&task, Prunings::plain(), 1 << 20);
        assert!(!expected.found().is_empty() && ledger.found() == expected.found());
    }
}
