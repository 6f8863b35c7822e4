//! Rules under which a side must choose among its best moves by some measure, as in Maximummer.

use smallvec::SmallVec;

use super::generate::quiet_step;
use super::view::View;
use crate::board::{Side, SquareSet, at_best_speed};
use crate::rules::fairy::{Limit, Step, Steps};

impl View<'_> {
    /// Combines a step's ranks under the strict preferences, or under the others, into one number.
    /// Earlier preferences weigh more.
    #[inline]
    pub(crate) fn rank(self, step: Step, side: Side, strict: bool) -> u64 {
        let asked = self.rules.preferences[side].iter().filter(|it| it.is_strict == strict);
        asked.fold(0, |all, it| all << u8::BITS | u64::from((it.rank)(self, step, side)))
    }

    /// Fills an empty list with the steps of the highest rank, and returns that rank if there is a
    /// step. With `skips_illegal`, steps that are plainly illegal do not count. The outer `None`
    /// means that this fast path does not apply: it needs a side with just one preference, whose
    /// quiet steps can be ranked from a table.
    #[inline(never)]
    fn best_steps(self, side: Side, skips_illegal: bool, best: &mut Steps) -> Option<Option<u8>> {
        let [preference] = &self.rules.preferences[side][..] else { return None };
        let is_plain = self.rules.fast_paths.has_plain_quiet_steps;
        let ranks = preference.quiet_ranks.as_ref().filter(|_| is_plain)?;
        let (mut highest, mut others) = (0, Steps::new());
        let mut note = |highest: &mut u8, rank: u8, step: Step| {
            let counts = rank >= *highest && !(skips_illegal && self.is_plainly_illegal(step));
            if counts {
                best.truncate(if rank > *highest { 0 } else { best.len() });
                best.push(step);
                *highest = rank;
            }
            counts
        };
        at_best_speed(
            #[inline(always)]
            || {
                for from in self.at.sides[side] {
                    let (kind, limit) = (self.at.kind(from), Limit::NONE);
                    if ranks.except.contains(&kind) {
                        return None;
                    }
                    let mut arrivals = self.plain_steps_of(from, side, limit, &mut others);
                    while arrivals.any() {
                        let (rank, squares) = ranks.highest(from, arrivals);
                        arrivals = if rank < highest { break } else { arrivals - squares };
                        for to in squares {
                            if note(&mut highest, rank, quiet_step(kind, side, from, to)) {
                                arrivals = SquareSet::EMPTY;
                            }
                        }
                    }
                    for &step in &others {
                        note(&mut highest, (preference.rank)(self, step, side), step);
                    }
                    others.clear();
                }
                Some(())
            },
        )?;
        Some((!best.is_empty()).then_some(highest))
    }

    #[inline(never)]
    fn is_plainly_illegal(self, step: Step) -> bool {
        self.quick_legality(step) == Some(false)
    }

    /// The highest rank among all steps, legal or not, if the side has a strict preference.
    #[inline]
    pub(crate) fn highest_strict_rank(self, side: Side) -> Option<u64> {
        if !self.rules.preferences[side].iter().any(|it| it.is_strict) {
            return None;
        }
        if let Some(highest) = self.best_steps(side, false, &mut Steps::new()) {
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

    /// Fills an empty list with the steps of the highest rank that has a legal move. Some illegal
    /// steps of that rank may be among them.
    pub(crate) fn list_preferred_steps(self, steps: &mut Steps) {
        let side = self.at.to_move;
        let is_playable = |step| {
            self.quick_legality(step).unwrap_or_else(|| {
                self.any_outcome(step, &mut |ply, after| self.is_legal(ply, after))
            })
        };
        for skips_illegal in [false, true] {
            let is_listed = self.best_steps(side, skips_illegal, steps).is_some();
            let is_strict = || self.rules.preferences[side][0].is_strict;
            if is_listed
                && (is_strict() || steps.is_empty() || steps.iter().copied().any(is_playable))
            {
                return;
            }
            steps.clear();
            if !is_listed {
                break;
            }
        }
        let mut ceiling = u64::MAX;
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
    }
}
