//! A lower bound on the number of half moves between two diagrams, for proof games and `a=>b`.
//!
//! It is the highest of three counts. All need `ENDS_AT_THE_DIAGRAM`, since otherwise the diagram
//! need not be reached at all.
//!
//! **Squares to fill.** Suppose that a move brings one unit of its own side to a new square, or two by
//! castling, and that no unit is neutral. A side then needs a move for each square that it has yet
//! to fill, apart from castling. It also needs a move for each enemy that has to go, unless a unit
//! could go without being captured.
//!
//! **Squares to leave.** Where no effect empties a square, each square that the diagram leaves empty
//! takes a move from there. Capturing its unit only puts another in its place.
//!
//! **Squares to change.** `STEPS_CHANGE_FOUR_SQUARES_AT_MOST` and `CHANGES_TWO_MORE_SQUARES_AT_MOST`
//! limit how many squares a move can change. If that limit is six and the diagrams differ on
//! thirteen squares, they are at least three half moves apart.

use crate::board::{Castling, Kind, Side, SquareSet};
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

/// Besides these, an effect has to leave all units but the mover where they are. The mover may have
/// any powers, and may change its kind.
const SINGLE_MOVES: Guarantees = Guarantees::ADDS_ONLY_PLAIN_STEPS
    .union(Guarantees::USUAL_CASTLING)
    .union(Guarantees::PROMOTES_AT_ONCE)
    .union(Guarantees::CAPTURES_ONLY_ENEMIES);

impl Rules {
    /// The squares that nothing empties but a move from there, or the capture en passant of a pawn that
    /// has just arrived. A rook may also leave its corner by castling.
    pub(crate) fn emptied_only_by_leaving(&self) -> SquareSet {
        let corners = SquareSet::END_RANKS & (SquareSet::file(0) | SquareSet::file(7));
        if self.fast_paths.empties_one_square { !corners } else { SquareSet::EMPTY }
    }

    /// Whether each move brings one unit of its own side to a new square, or two by castling.
    fn moves_single_units(&self) -> bool {
        self.guarantee(SIMPLE_MOVES)
            || self.guarantee(SINGLE_MOVES | Guarantees::AT_MOST_REMOVES_UNITS)
            || self.guarantee(SINGLE_MOVES | Guarantees::CHANGES_ONLY_THE_MOVER)
    }

    /// Whether a unit leaves the board only by being captured, given that moves are of single units.
    fn loses_only_victims(&self) -> bool {
        self.promotions.alternative.is_none()
            && (self.guarantee(Guarantees::EMPTIES_NO_SQUARE)
                || self.guarantee(Guarantees::CHANGES_ONLY_THE_MOVER))
    }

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
            return 0;
        }
        let fewest = if self.counts_by_sides() {
            let [own, other] = [at.to_move, !at.to_move].map(|side| self.moves_needed(side, to));
            match rules.task.is_series {
                true => own + other,
                false => (2 * own).saturating_sub(1).max(2 * other),
            }
        } else {
            rules.most_changes().map_or(0, |most| at.changes(to).len().div_ceil(most) as usize)
        };
        fewest.max(self.squares_to_leave(to).len() as usize)
    }

    /// The squares that only a move from there can empty, and that the diagram has empty.
    fn squares_to_leave(self, to: &Position) -> SquareSet {
        let squares = (self.at.units() - to.units()) & self.rules.emptied_only_by_leaving();
        if self.at.passed.any() { squares - self.at.ep_pawn } else { squares }
    }

    /// A lower bound on the moves of one side, for play in which the sides do not take turns.
    pub(crate) fn fewest_moves(self, side: Side, to: &Position) -> usize {
        let rules = self.rules;
        let is_bounded = rules.prunings.has(Pruning::Tally)
            && rules.guarantee(Guarantees::ENDS_AT_THE_DIAGRAM)
            && self.counts_by_sides();
        if is_bounded { self.moves_needed(side, to) } else { 0 }
    }

    fn counts_by_sides(self) -> bool {
        let has_neutrals = self.at.sides[Side::White].meets(self.at.sides[Side::Black]);
        self.rules.moves_single_units() && !has_neutrals
    }

    /// A lower bound on the side's moves, if all moves are of single units. The diagram is out of
    /// reach if the side would need a new unit.
    fn moves_needed(self, side: Side, to: &Position) -> usize {
        let (rules, at) = (self.rules, self.at);
        if to.sides[side].len() > at.sides[side].len() {
            return NEVER;
        }
        let is_filled = |&on: &_| at.kind(on) == to.kind(on);
        let filled: SquareSet =
            (to.sides[side] & at.sides[side]).into_iter().filter(is_filled).collect();
        let missing = to.sides[side] - filled;
        let to_fill = if rules.guarantee(SIMPLE_MOVES) {
            // No pawn comes back to its second rank, and a side castles only once.
            let mut at_home = (missing & SquareSet::rank(side.rank(1))).into_iter();
            if rules.first_rank_advance == 0 && at_home.any(|on| to.kind(on) == Kind::PAWN) {
                return NEVER;
            }
            missing.len().saturating_sub((at.unmoved & at.sides[side]).has_several().into())
        } else {
            let for_rooks: SquareSet =
                Castling::on_rank(side.rank(0)).into_iter().map(|it| it.crossed).collect();
            (missing - for_rooks).len()
        };
        let surplus = at.sides[!side].len().saturating_sub(to.sides[!side].len());
        to_fill.max(if rules.loses_only_victims() { surplus } else { 0 }) as usize
    }
}
