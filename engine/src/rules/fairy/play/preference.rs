//! Rules under which a side must choose among its best moves by some measure, as in Maximummer.

use smallvec::SmallVec;

use super::generate::quiet_step;
use super::view::View;
use crate::board::{Side, SquareSet};
use crate::rules::fairy::{QuietRanks, Step, Steps};

impl View<'_> {
    /// Combines a step's ranks under the strict preferences, or under the others, into one number.
    /// Earlier preferences weigh more.
    #[inline]
    pub(crate) fn rank(self, step: Step, side: Side, strict: bool) -> u64 {
        let asked = self.rules.preferences[side].iter().filter(|it| it.is_strict == strict);
        asked.fold(0, |all, it| all << u8::BITS | u64::from((it.rank)(self, step, side)))
    }

    /// Puts the steps of the highest rank, legal or not, into `best`, and returns that rank if
    /// there is a step. The outer `None` means that this fast path does not apply: it needs a side
    /// with just one preference, whose quiet steps can be ranked from a table.
    #[inline(always)]
    fn best_steps(self, side: Side, best: &mut Steps) -> Option<Option<u8>> {
        let [preference] = &self.rules.preferences[side][..] else { return None };
        let QuietRanks { table, except, .. } = preference
            .quiet_ranks
            .as_ref()
            .filter(|_| self.rules.fast_paths.has_plain_quiet_steps)?;
        let (mut highest, mut others) = (0, Steps::new());
        let mut note = |rank, step| {
            if rank > highest {
                highest = rank;
                best.clear();
            }
            if rank == highest {
                best.push(step);
            }
            highest
        };
        let mut bar = 0;
        for from in self.at.sides[side] {
            others.clear();
            let (ranks, kind) = (&table[from.index()], self.at.kind(from));
            if except.contains(&kind) {
                return None;
            }
            let arrivals = self.plain_steps_of(from, side, SquareSet::ALL, &mut others);
            let own = arrivals.into_iter().map(|to| ranks[to.index()]).max().unwrap_or(0);
            if own >= bar {
                for to in arrivals.into_iter().filter(|to| ranks[to.index()] == own) {
                    bar = note(own, quiet_step(kind, side, from, to));
                }
            }
            for &step in &others {
                bar = note((preference.rank)(self, step, side), step);
            }
        }
        Some((!best.is_empty()).then_some(highest))
    }

    /// The highest rank among all steps, legal or not, if the side has a strict preference.
    #[inline]
    pub(crate) fn highest_strict_rank(self, side: Side) -> Option<u64> {
        if !self.rules.preferences[side].iter().any(|it| it.is_strict) {
            return None;
        }
        if let Some(highest) = self.best_steps(side, &mut Steps::new()) {
            return highest.map(u64::from);
        }
        let best_of = |from| {
            let mut steps = Steps::new();
            self.steps_of(from, side, &mut steps);
            steps.iter().map(|step| self.rank(*step, side, true)).max()
        };
        self.at.sides[side].into_iter().filter_map(best_of).max()
    }

    /// Whether this capture of a king ranks at least as high as every step of the side.
    pub(crate) fn is_fit_to_check(self, step: Step, side: Side) -> bool {
        let highest = View { is_imagining: true, ..self }.highest_strict_rank(side);
        Some(self.rank(step, side, true)) >= highest
    }

    /// The steps of the highest rank that has a legal move.
    pub(crate) fn preferred_steps(self) -> Steps {
        let side = self.at.to_move;
        let is_playable = |step| {
            self.quick_legality(step).unwrap_or_else(|| {
                self.any_outcome(step, &mut |ply, after| self.is_legal(ply, after))
            })
        };
        let (mut steps, mut ceiling) = (Steps::new(), u64::MAX);
        if self.best_steps(side, &mut steps).is_some() {
            let is_strict = self.rules.preferences[side][0].is_strict;
            if is_strict || steps.iter().copied().any(is_playable) {
                return steps;
            }
        }
        steps.clear();
        let required = self.highest_strict_rank(side);
        let mut ranked = SmallVec::<[(u64, Step); 64]>::new();
        self.any_step(
            SquareSet::ALL,
            |_| SquareSet::ALL,
            |step| {
                if required.is_none_or(|rank| self.rank(step, side, true) == rank) {
                    ranked.push((self.rank(step, side, false), step));
                }
                false
            },
        );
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
