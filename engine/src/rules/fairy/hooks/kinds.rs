//! The kinds of hook through which a rule changes the game.

use super::rules::Rules;
use crate::board::{Kind, Side, Square, Unit};
use crate::rules::fairy::{
    Answer, Draft, Guarantees, Illegal, Layer, Motion, PendingPromotion, Position, Powers,
    Relocation, Step, Steps, Turn, View,
};

/// Changes how the unit on a square moves and observes.
pub(crate) type PowersHook = dyn Fn(View, Square, Side, &mut Powers) + Send + Sync;
/// Adds to the steps of the unit on a square, or replaces some of them.
pub(crate) type StepsHook = dyn Fn(View, Square, Side, &mut Steps) + Send + Sync;
pub(crate) type SpecialMoveHook = dyn Fn(View, &mut Steps) + Send + Sync;
pub(crate) type PositionTest = dyn Fn(View) -> bool + Send + Sync;
/// The units that a position has in hand.
pub(crate) type UnitsInHand = dyn Fn(&Position) -> Vec<Unit> + Send + Sync;
/// Says what a side's pawn becomes, and notes that it has.
pub(crate) type Dictation = dyn Fn(&mut Position, Side) -> Kind + Send + Sync;
pub(crate) type UnitTest = dyn Fn(View, Square, Side) -> bool + Send + Sync;
pub(crate) type StepTest = dyn Fn(View, Step, Side) -> bool + Send + Sync;
pub(crate) type CheckTest<'a> = &'a dyn Fn(View, Side) -> bool;
/// Says whether a side is in check, given what the earlier rules call check.
pub(crate) type CheckHook = dyn Fn(View, Side, CheckTest) -> bool + Send + Sync;
pub(crate) type EffectHook = dyn Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync;
pub(crate) type Rank = dyn Fn(View, Step, Side) -> u8 + Send + Sync;
pub(crate) type Preparation = dyn Fn(&Rules, &mut Position) + Send + Sync;
pub(crate) type PendingPromotionHook = dyn Fn(View) -> Vec<PendingPromotion> + Send + Sync;

/// What a condition says about one of its hooks.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    /// The name of the condition or attribute.
    #[cfg(test)]
    pub(crate) rule: &'static str,
    pub(crate) guarantees: Guarantees,
}

impl Declaration {
    /// Declares what the hook never does. Declare only what its rule makes certain.
    pub(crate) fn guarantees(&mut self, guarantees: Guarantees) {
        self.guarantees |= guarantees;
    }
}

/// A hook that changes how units move and observe.
pub(crate) struct Adaptation {
    pub(crate) declared: Declaration,
    /// If the hook lets units set out from other squares, this tells the shortcuts from which.
    pub(crate) relocation: Option<Relocation>,
    /// The change counts for moves and checks, but not for questions below [`Layer::Armed`].
    pub(crate) is_armed: bool,
    pub(crate) apply: Box<PowersHook>,
}

/// A hook that adds steps, or that filters them.
pub(crate) struct StepRule<T: ?Sized> {
    pub(crate) declared: Declaration,
    pub(crate) apply: Box<T>,
}

/// The order of effects within a move. Within a stage it is the catalogue's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// Other units move along with the mover.
    Accompany,
    /// Marks are left on the squares involved.
    Depart,
    /// The capturer leaves the board with its victim.
    Perish,
    /// The mover changes its kind, before it could promote.
    Transform,
    Promote,
    /// Units return to the squares that were left.
    Summon,
    /// The mover changes, after any promotion.
    Arrive,
    /// The capturer is reborn.
    Return,
    Recolour,
    /// Other units change places.
    Displace,
    /// The victim is reborn.
    Rebirth,
    LeaveBehind,
    /// Buried units come up.
    Surface,
    /// Effects that depend on check in the position reached.
    Influence,
    /// The board is final. Rules may note things or refuse the move.
    Judge,
}

impl Stage {
    /// The other stages concern a unit's journey, which a [`SpecialMove`] is not.
    pub(crate) fn follows_special_moves(self) -> bool {
        matches!(self, Stage::Rebirth | Stage::Surface | Stage::Influence | Stage::Judge)
    }
}

/// A kind of move that is no step of a unit's walk, and that a rule lists and plays itself.
pub(crate) struct SpecialMove {
    pub(crate) declared: Declaration,
    pub(crate) motion: Motion,
    /// For the side to move.
    pub(crate) offer: Box<SpecialMoveHook>,
    pub(crate) perform: Box<EffectHook>,
}

/// A hook that edits a move while it is played, or refuses it.
pub(crate) struct Effect {
    pub(crate) declared: Declaration,
    pub(crate) stage: Stage,
    pub(crate) captures_only: bool,
    /// Whether it applies when a check test imagines the capture of a king.
    pub(crate) applies_in_check_tests: bool,
    /// It is the promotion that the core installs in every game.
    pub(crate) is_promotion: bool,
    pub(crate) apply: Box<EffectHook>,
}

impl Effect {
    /// Declares what the effect never does. Declare only what its rule makes certain.
    pub(crate) fn guarantees(&mut self, guarantees: Guarantees) {
        self.declared.guarantees(guarantees);
    }

    /// Leaves the effect out when a check test imagines the capture of a king. This is part of the
    /// rule, and no mere hint: under Isardam TypeB, a unit checks even if the capture of the king
    /// would be illegal.
    pub(crate) fn except_in_check_tests(&mut self) -> &mut Effect {
        self.applies_in_check_tests = false;
        self
    }

    /// What it declares, and what follows from the moves to which it does not apply.
    pub(crate) fn given(&self) -> Guarantees {
        let mut given = self.declared.guarantees;
        if self.captures_only {
            given |= Guarantees::IGNORES_QUIET_MOVES;
        }
        if !self.applies_in_check_tests {
            given |= Guarantees::LEAVES_CHECK_ALONE;
        }
        given
    }

    pub(crate) fn gives(&self, needed: Guarantees) -> bool {
        self.is_promotion || self.given().contains(needed)
    }
}

/// Keeps a unit from observing, and so from capturing and checking.
pub(crate) struct Restraint {
    /// It holds from this layer up, and reads only the layers below.
    pub(crate) layer: Layer,
    /// It stops quiet moves too.
    pub(crate) immobilises: bool,
    pub(crate) declared: Declaration,
    pub(crate) binds: Box<UnitTest>,
}

/// A rule that has to look at replies or at other moves.
pub(crate) struct Lookahead {
    /// Otherwise a move that it forbids still refutes a mate.
    pub(crate) binds_mate_test: bool,
    pub(crate) declared: Declaration,
    pub(crate) allows: Box<dyn Fn(Turn) -> Answer + Send + Sync>,
}

/// Of the legal moves, only those of the highest rank may be played.
pub(crate) struct Preference {
    /// The ranks of illegal steps count too, and the capture of a king must have the highest.
    pub(crate) is_strict: bool,
    pub(crate) rank: Box<Rank>,
    pub(crate) quiet_ranks: Option<QuietRanks>,
}

/// The ranks of quiet steps, by departure and arrival, for all kinds but a few.
pub(crate) struct QuietRanks {
    #[cfg(test)]
    pub(crate) rule: &'static str,
    pub(crate) table: Box<[[u8; 64]; 64]>,
    pub(crate) except: &'static [Kind],
}
