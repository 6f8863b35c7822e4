//! A net is a final position of which only a few units are placed.

use super::moves::Moves;
use crate::board::{BySide, Side, Square, SquareSet};
use crate::plan::forms::Placement;

/// A position with more units is not planned.
pub(super) const MOST_UNITS: usize = 32;
/// A net with this many newcomers counts as finished, whatever its flaws.
pub(super) const MOST_NEWCOMERS: usize = 8;

/// What holds for the king that a net catches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Mate,
    Stalemate,
    MateOrStalemate,
    /// Its side has a move, and gives mate with every one. See `forced.rs`.
    Forced {
        /// The king is in check. Otherwise its side is in zugzwang.
        is_check: bool,
        /// The king itself may have a move. Once that case has been tried, it has none.
        king_moves: bool,
    },
}

impl Ending {
    pub(super) fn is_check(self) -> bool {
        matches!(self, Ending::Mate | Ending::Forced { is_check: true, .. })
    }

    pub(super) fn is_zugzwang(self) -> bool {
        matches!(self, Ending::Forced { is_check: false, .. })
    }

    /// Whether no unit of the king's side may have an ordinary move.
    pub(super) fn stops_every_unit(self) -> bool {
        self == Ending::Stalemate || self.is_zugzwang()
    }
}

/// What a net demands of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Anywhere,
    At(Placement),
    Captured,
}

impl Target {
    #[inline(always)]
    pub(super) fn placement(self) -> Option<Placement> {
        if let Target::At(placement) = self { Some(placement) } else { None }
    }
}

/// A net that is being made. The forms of its units are kept apart from it, since they seldom have
/// to be taken back.
#[derive(Clone, Copy)]
pub(super) struct Net {
    pub(super) ending: Ending,
    /// The side whose king is caught, which is called the defending side.
    pub(super) side: Side,
    /// The square of each side's king, once it is placed.
    pub(super) kings: BySide<Option<Square>>,
    /// The placed units of each side, kings included. A neutral unit is in both sets.
    pub(super) units: BySide<SquareSet>,
    /// One bit for each unit that has a target.
    pub(super) decided: u64,
    /// How many newcomers are placed, and the moves that they make themselves.
    pub(super) newcomers: (u8, Moves),
    /// How many more arrivals the play has. See `newcomers.rs`.
    pub(super) arrivals: Moves,
    /// The squares of the placed units, the holes, and the `unfilled` squares.
    pub(super) occupied: SquareSet,
    /// These squares need a unit as a hurdle, and it is still open which.
    pub(super) unfilled: SquareSet,
    /// These squares must be empty, as those must over which the check passes.
    pub(super) clear: SquareSet,
    /// The square of the unit that checks, and those of its hurdles.
    pub(super) checking: SquareSet,
    pub(super) spare: Moves,
}

impl Net {
    pub(super) fn blank(
        ending: Ending,
        side: Side,
        holes: SquareSet,
        (spare, arrivals): (Moves, Moves),
    ) -> Net {
        let (kings, units, none) = (BySide([None; 2]), BySide::default(), SquareSet::EMPTY);
        let (unfilled, clear, checking) = (none, none, none);
        Net {
            ending,
            side,
            kings,
            units,
            decided: 0,
            newcomers: (0, Moves::NONE),
            arrivals,
            occupied: holes,
            unfilled,
            clear,
            checking,
            spare,
        }
    }

    #[inline(always)]
    pub(super) fn king(&self) -> Square {
        self.kings[self.side].expect("the caught king is placed first")
    }

    /// The placed units that can observe the king.
    #[inline(always)]
    pub(super) fn attackers(&self) -> SquareSet {
        self.units[!self.side]
    }

    /// The placed units that the king's side can move, other than the king.
    #[inline(always)]
    pub(super) fn defenders(&self) -> SquareSet {
        self.units[self.side] - self.king()
    }

    /// The net with hurdles still to be put on these squares, unless one of them must stay as it is.
    #[inline(always)]
    pub(super) fn with_hurdles(&self, hurdles: SquareSet) -> Option<Net> {
        let (occupied, unfilled) = (self.occupied | hurdles, self.unfilled | hurdles);
        (!hurdles.meets(self.clear | self.occupied)).then_some(Net { occupied, unfilled, ..*self })
    }
}

/// A move of the defending side that would be legal if the net's units were the only ones. Further
/// units can make it illegal in two ways: one stands on a spoiler, or one observes the king after it.
#[derive(Clone, Copy)]
pub(super) struct Parry {
    /// Where the king is after the move. It is `None` where a check is to be prevented instead of
    /// a move, so that only a spoiler helps.
    pub(super) king: Option<Square>,
    /// The squares that are occupied after the move.
    pub(super) occupied: SquareSet,
    /// Further squares that may be occupied then, because the mover may leave something behind.
    pub(super) left: SquareSet,
    /// The attackers that are still in their places then.
    pub(super) attackers: SquareSet,
    /// If the mover is not the king: where it was, and where it is afterwards.
    pub(super) mover: Option<(Square, Placement)>,
    pub(super) spoilers: SquareSet,
    /// An enemy on the spoiler would be captured, which the remedies for this move may cover.
    pub(super) may_capture: bool,
}

impl Parry {
    /// The squares that are sure to be occupied after the move, and those that may be.
    #[inline(always)]
    pub(super) fn scene(&self) -> [SquareSet; 2] {
        [self.occupied, self.occupied | self.left]
    }

    /// A check that the ending cannot have, and that a unit on one of these squares would prevent.
    pub(super) fn check(spoilers: SquareSet) -> Parry {
        let none = SquareSet::EMPTY;
        Parry {
            king: None,
            occupied: none,
            left: none,
            attackers: none,
            mover: None,
            spoilers,
            may_capture: false,
        }
    }
}
