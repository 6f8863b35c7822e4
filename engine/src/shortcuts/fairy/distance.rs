//! A lower bound on the number of half moves between two diagrams, for proof games and `a=>b`.
//!
//! All bounds need `ENDS_AT_THE_DIAGRAM`, since otherwise the diagram need not be reached at all.
//!
//! The better one needs [`SIMPLE_MOVES`], and a board without neutral units. A move then brings one
//! unit of its own side to a new square, or two by castling. So a side needs a move for each square
//! that it has yet to fill, less one if it may castle. It also needs a move for each enemy that has
//! to go, and the larger of the two counts holds. That second count needs `KEEPS_THE_BOARD` and no
//! promotion to an imitator, since a unit could otherwise go without being captured.
//!
//! The weaker one needs `STEPS_CHANGE_FOUR_SQUARES_AT_MOST` and `CHANGES_TWO_MORE_SQUARES_AT_MOST`,
//! which limit how many squares a move can change. If that limit is six and the diagrams differ on
//! thirteen squares, they are at least three half moves apart.
//!
//! Where no effect empties a square, as in Circe Parrain or Masand, each square that the diagram
//! leaves empty also takes a move from there. Capturing its unit only puts another in its place.

use crate::board::{Kind, Side, SquareSet};
use crate::pruning::Pruning;
use crate::rules::fairy::{Guarantees, Position, Rules, View};

/// More half moves than any stipulation has.
const NEVER: usize = 10_000;

/// What it takes for a move to be a step of one unit that does no more than promote it and remove
/// others.
const SIMPLE_MOVES: Guarantees = Guarantees::AT_MOST_REMOVES_UNITS
    .union(Guarantees::KEEPS_POWERS)
    .union(Guarantees::ADDS_ONLY_SIMPLE_STEPS)
    .union(Guarantees::PROMOTES_AT_ONCE)
    .union(Guarantees::CAPTURES_ONLY_ENEMIES);

impl Rules {
    /// The most squares that one move can fill, empty or hand to another colour, if the rules
    /// guarantee a limit. Castling changes four, and each effect may add two.
    fn most_changes(&self) -> Option<u32> {
        let needs = Guarantees::STEPS_CHANGE_FOUR_SQUARES_AT_MOST
            | Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST;
        let adding =
            self.effects.iter().filter(|it| !it.gives(Guarantees::CHANGES_NO_MORE_SQUARES));
        self.guarantee(needs).then(|| 4 + 2 * adding.count() as u32)
    }
}

impl View<'_> {
    pub(crate) fn fewest_half_moves(self, to: &Position) -> usize {
        let (rules, at) = (self.rules, self.at);
        if !rules.prunings.has(Pruning::Tally) || !rules.guarantee(Guarantees::ENDS_AT_THE_DIAGRAM)
        {
            0
        } else if self.has_simple_moves() {
            let [own, other] =
                [at.to_move, !at.to_move].map(|side| self.fewest_simple_moves(side, to));
            match rules.task.is_series {
                true => own + other,
                false => (2 * own).saturating_sub(1).max(2 * other),
            }
        } else {
            let changes =
                rules.most_changes().map_or(0, |most| at.changes(to).len().div_ceil(most));
            changes.max(self.squares_to_leave(to).len()) as usize
        }
    }

    /// The squares that only a move from there can empty, and that the diagram has empty. A rook may
    /// leave its corner by castling, and the pawn that has just moved may be captured en passant.
    fn squares_to_leave(self, to: &Position) -> SquareSet {
        if !self.rules.fast_paths.empties_one_square {
            return SquareSet::EMPTY;
        }
        let corners = SquareSet::END_RANKS & (SquareSet::file(0) | SquareSet::file(7));
        let squares = self.at.units() - to.units() - corners;
        if self.at.passed.any() { squares - self.at.ep_pawn } else { squares }
    }

    /// A lower bound on the moves of one side, for play in which the sides do not take turns.
    pub(crate) fn fewest_moves(self, side: Side, to: &Position) -> usize {
        let rules = self.rules;
        let is_bounded = rules.prunings.has(Pruning::Tally)
            && rules.guarantee(Guarantees::ENDS_AT_THE_DIAGRAM)
            && self.has_simple_moves();
        if is_bounded { self.fewest_simple_moves(side, to) } else { 0 }
    }

    fn has_simple_moves(self) -> bool {
        let has_neutrals = self.at.sides[Side::White].meets(self.at.sides[Side::Black]);
        self.rules.guarantee(SIMPLE_MOVES) && !has_neutrals
    }

    /// A lower bound on the side's moves, if all moves are simple. The diagram is out of reach if
    /// the side would need a new unit, or a pawn would have to come back to its second rank.
    fn fewest_simple_moves(self, side: Side, to: &Position) -> usize {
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
        let only_captures_remove = self.rules.guarantee(Guarantees::KEEPS_THE_BOARD)
            && self.rules.promotions.alternative.is_none();
        let victims = match only_captures_remove {
            true => at.sides[!side].len().saturating_sub(to.sides[!side].len()),
            false => 0,
        };
        missing.len().saturating_sub(castles).max(victims) as usize
    }
}
