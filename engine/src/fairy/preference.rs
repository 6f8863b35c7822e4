//! Rules under which a side must choose among its best moves by some measure.

use smallvec::SmallVec;

use super::step::{Step, Steps};
use super::view::View;
use crate::board::{Side, SquareSet};

impl View<'_> {
    /// The ranks under the strict preferences, or under the others. Earlier ones weigh more.
    #[inline]
    pub(super) fn rank(self, step: Step, side: Side, strict: bool) -> u64 {
        let asked = self.rules.preferences[side].iter().filter(|it| it.is_strict == strict);
        asked.fold(0, |all, it| all << u8::BITS | u64::from((it.rank)(self, step, side)))
    }

    /// Among all steps, legal or not, if the side has a strict preference.
    #[inline]
    pub(super) fn highest_strict_rank(self, side: Side) -> Option<u64> {
        if !self.rules.preferences[side].iter().any(|it| it.is_strict) {
            return None;
        }
        let best_of = |from| {
            let mut steps = Steps::new();
            self.steps_of(from, side, &mut steps);
            steps.iter().map(|step| self.rank(*step, side, true)).max()
        };
        self.at.sides[side].into_iter().filter_map(best_of).max()
    }

    pub(super) fn is_fit_to_check(self, step: Step, side: Side) -> bool {
        let highest = View { is_imagining: true, ..self }.highest_strict_rank(side);
        Some(self.rank(step, side, true)) >= highest
    }

    /// The steps of the highest rank that has a legal move.
    pub(super) fn preferred_steps(self) -> Steps {
        let side = self.at.to_move;
        let required = self.highest_strict_rank(side);
        let is_playable = |step| self.any_outcome(step, |ply, after| self.is_legal(ply, after));
        let (mut steps, mut ceiling) = (Steps::new(), u64::MAX);
        let mut ranked = SmallVec::<[(u64, Step); 64]>::new();
        self.any_step(SquareSet::ALL, |step| {
            if required.is_none_or(|rank| self.rank(step, side, true) == rank) {
                ranked.push((self.rank(step, side, false), step));
            }
            false
        });
        while let Some(best) = ranked.iter().map(|it| it.0).filter(|&rank| rank < ceiling).max() {
            steps.extend(ranked.iter().filter(|it| it.0 == best).map(|it| it.1));
            if steps.len() == ranked.len() || steps.iter().copied().any(is_playable) {
                break;
            }
            steps.clear();
            ceiling = best;
        }
        steps
    }
}
