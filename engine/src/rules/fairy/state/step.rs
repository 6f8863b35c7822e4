//! Moves as data: steps and plies.

use smallvec::SmallVec;

use crate::board::{Square, SquareSet};
use crate::rules::{Manner, Move, MoveId};

/// What a unit does by itself, before any effect applies: it goes from one square to another, and
/// perhaps captures. Under Circe, Ra1xa7 is the step, and the victim's rebirth is an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) from: Square,
    /// Where the unit sets out. This is `from`, unless a rule has it appear elsewhere first: in
    /// Mars Circe, a white queen on h5 captures from d1.
    pub(crate) start: Square,
    pub(crate) to: Square,
    /// The square of the victim or of the castling partner. For any other step it equals `to`.
    pub(crate) other: Square,
    pub(crate) motion: Motion,
    pub(crate) pending_promotion: Option<PendingPromotion>,
}

pub(crate) type Steps = SmallVec<[Step; 32]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Quiet,
    /// A pawn's advance of several squares.
    DoubleStep,
    Capture,
    EnPassant,
    Castling,
    /// The units on `from` and `to` change places.
    Swap,
    // The rest are special moves, which the rule that adds them also plays.
    /// A unit enters the board on `from`, which is also `to`.
    Drop,
    /// Nothing moves.
    Pass,
    /// The unit on `from` acts on the one on `other`.
    PushOrPull,
    /// The whole board is turned.
    TurnBoard,
}

impl Motion {
    #[inline(always)]
    pub(crate) fn is_special(self) -> bool {
        matches!(self, Motion::Drop | Motion::Pass | Motion::PushOrPull | Motion::TurnBoard)
    }
}

/// The promotion of a pawn that has been waiting on a promotion square, as one that is reborn there
/// in Cuckoo Circe does. Its owner makes it at the start of a move, before the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PendingPromotion {
    pub(crate) on: Square,
    /// The new kind's place in the list of promotions.
    pub(crate) choice: u8,
}

impl Motion {
    pub(crate) fn manner(self) -> Manner {
        match self {
            Motion::Capture => Manner::Capture,
            Motion::EnPassant => Manner::EnPassant,
            Motion::Castling => Manner::Castling,
            _ => Manner::Quiet,
        }
    }
}

impl Step {
    #[inline(always)]
    pub(crate) fn new(motion: Motion, from: Square, to: Square) -> Step {
        Step { from, start: from, to, other: to, motion, pending_promotion: None }
    }

    /// A special move that involves no unit. It has the same squares in every position, so that a
    /// threat can be known again after a defence.
    pub(crate) fn without_unit(motion: Motion) -> Step {
        Step::new(motion, Square::new(0, 0), Square::new(0, 0))
    }

    #[inline(always)]
    pub(crate) fn captures(self) -> bool {
        matches!(self.motion, Motion::Capture | Motion::EnPassant)
    }

    /// The squares of some units after a step in which one unit moves, and perhaps captures.
    #[inline(always)]
    pub(crate) fn applied_to(self, units: SquareSet) -> SquareSet {
        let arrival = SquareSet(u64::from(units.contains(self.from)) << self.to.index());
        (units - (SquareSet::of(self.from) | self.to | self.other)) | arrival
    }

    /// The square that a castling king crosses, and its partner lands on.
    pub(crate) fn crossed(self) -> Square {
        Square::from_index(self.start.index().midpoint(self.to.index()) as u8)
    }
}

/// A whole half move: a step, together with an answer to every choice that its effects offer. The
/// step b7-b8 makes four plies, one for each promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ply {
    pub(crate) step: Step,
    /// The answers, encoded as [`super::choices::Choices`] describes.
    pub(crate) choices: u64,
}

impl Move for Ply {
    /// The first digits of the choices take the lowest bits, so that the plies of one step have ids
    /// that are close together. Any further digits take the highest bits, so that they do not
    /// lengthen the ids of other moves.
    fn id(self) -> MoveId {
        const LOW_CHOICE_BITS: u32 = 23;
        const STEP_BITS: u32 = 9 + 6 + 24 + 4;
        let Step { from, start, to, other, motion, pending_promotion } = self.step;
        let squares =
            [from, to, start, other].iter().fold(0, |all, it| all << 6 | it.index() as u64);
        let pending_promotion = pending_promotion
            .map_or(0, |it| (u64::from(it.choice) + 1) << 6 | it.on.index() as u64);
        let step = u128::from((pending_promotion << 24 | squares) << 4 | motion as u64);
        let choices = u128::from(self.choices);
        let (high, low) = (choices >> LOW_CHOICE_BITS, choices % (1 << LOW_CHOICE_BITS));
        MoveId((high << STEP_BITS | step) << LOW_CHOICE_BITS | low)
    }

    fn departure(self) -> Square {
        self.step.from
    }

    fn arrival(self) -> Square {
        self.step.to
    }

    fn resembles(self, other: Ply) -> bool {
        let gist = |ply: Ply| {
            (ply.step.from, ply.step.start, ply.step.to, ply.step.pending_promotion, ply.choices)
        };
        gist(self) == gist(other)
    }
}
