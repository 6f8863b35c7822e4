//! How many half moves must lie between two diagrams, under any rules.

use crate::board::{Kind, Side, SquareSet};
use crate::pruning::Pruning;
use crate::rules::fairy::{Position, Rules, Stage, View};

/// More than any stipulation has.
const NEVER: usize = 10_000;

impl Rules {
    /// The most squares that one move can fill, empty or hand to another colour, if there is a
    /// limit. Castling changes four, and an effect that places a unit at most two more.
    fn most_changes(&self) -> Option<u32> {
        use Stage::*;
        self.effects.iter().try_fold(4, |most, effect| match effect.stage {
            Depart | Perish | Transform | Promote | Arrive | Recolour | Judge => Some(most),
            Summon if self.has_underworld => None,
            Summon | Return | Rebirth | LeaveBehind => Some(most + 2),
            Accompany | Displace | Surface | Influence => None,
        })
    }

    /// Whether a move is a step of its unit's own walk, and does no more than promote it.
    fn has_simple_moves(&self) -> bool {
        self.effects.iter().all(|it| matches!(it.stage, Stage::Promote | Stage::Judge))
            && self.powers.is_empty()
            && self.extra_steps.iter().all(|it| it.concerns.keeps_walks())
            && self.special_moves.is_empty()
            && self.pending_promotions.is_empty()
            && !self.captures_friends
    }
}

impl View<'_> {
    pub(crate) fn fewest_half_moves(self, to: &Position) -> usize {
        let (rules, at) = (self.rules, self.at);
        let has_neutrals = at.sides[Side::White].meets(at.sides[Side::Black]);
        if !rules.prunings.has(Pruning::Tally) || rules.arrival.is_some() {
            0
        } else if rules.has_simple_moves() && !has_neutrals {
            let [own, other] = [at.to_move, !at.to_move].map(|side| self.fewest_moves(side, to));
            match rules.task.is_series {
                true => own + other,
                false => (2 * own).saturating_sub(1).max(2 * other),
            }
        } else {
            rules.most_changes().map_or(0, |most| at.changes(to).len().div_ceil(most) as usize)
        }
    }

    /// A simple move fills one square, or two by castling, and captures at most one unit. No unit
    /// is ever added, and no pawn comes back to its second rank.
    fn fewest_moves(self, side: Side, to: &Position) -> usize {
        let at = self.at;
        let is_filled = |&on: &_| at.sides[side].contains(on) && at.kind(on) == to.kind(on);
        let missing: SquareSet = to.sides[side].into_iter().filter(|on| !is_filled(on)).collect();
        let mut at_home = (missing & SquareSet::rank(side.rank(1))).into_iter();
        if to.sides[side].len() > at.sides[side].len()
            || self.rules.first_rank_advance == 0 && at_home.any(|on| to.kind(on) == Kind::PAWN)
        {
            return NEVER;
        }
        let castles = u32::from((at.unmoved & at.sides[side]).has_several());
        let victims = at.sides[!side].len().saturating_sub(to.sides[!side].len());
        missing.len().saturating_sub(castles).max(victims) as usize
    }
}
