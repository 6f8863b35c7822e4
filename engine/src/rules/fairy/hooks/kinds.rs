//! The kinds of hook through which a rule changes the game.
//!
//! A *hook* is a closure that a condition or attribute installs in the [`Rules`], and that is
//! called at a fixed point of every move or check test.

use std::ops::RangeInclusive;

use super::rules::Rules;
use crate::board::{Kind, Side, Square, SquareSet, Unit};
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
/// Lists some squares that a rule keeps in its state fields.
pub(crate) type SquaresOf = dyn Fn(&Position) -> SquareSet + Send + Sync;
/// Lists the units that the sides hold in hand, as in Crazyhouse.
pub(crate) type UnitsInHand = dyn Fn(&Position) -> Vec<Unit> + Send + Sync;
/// Decides what a side's pawn promotes to, and may record that in the position.
pub(crate) type PromotionChooser = dyn Fn(&mut Position, Side) -> Kind + Send + Sync;
pub(crate) type UnitTest = dyn Fn(View, Square, Side) -> bool + Send + Sync;
pub(crate) type StepTest = dyn Fn(View, Step, Side) -> bool + Send + Sync;
pub(crate) type CheckTest<'a> = &'a dyn Fn(View, Side) -> bool;
/// Says whether a side is in check, given what the earlier rules call check.
pub(crate) type CheckHook = dyn Fn(View, Side, CheckTest) -> bool + Send + Sync;
pub(crate) type EffectHook = dyn Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync;
/// Changes a unit that has been reborn. It gets the squares of the capture and of the rebirth, and
/// the side for which the unit returns.
pub(crate) type RebirthHook = dyn Fn(&mut Draft, Square, Square, Side) + Send + Sync;
/// Gets a unit's square, its side and its victim's square. Returns where the capture may set out.
pub(crate) type ApproachHook = dyn Fn(View, Square, Side, Square) -> SquareSet + Send + Sync;
/// Moves the squares that a rule remembers to their images, when the board is turned.
pub(crate) type TurningHook = dyn Fn(&mut Position, fn(Square) -> Square) + Send + Sync;
/// Does something else with the pawn on a square than make an officer of it.
pub(crate) type PromotionHook = dyn Fn(&mut Draft, Square) + Send + Sync;
/// Gets a unit, the side that moves it and its square. See [`Effect::scoped`].
pub(crate) type Scope = dyn Fn(Unit, Side, Square) -> SquareSet + Send + Sync;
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
pub(crate) struct PowersRule {
    pub(crate) declared: Declaration,
    /// If the hook lets units set out from other squares, this tells the shortcuts from which.
    pub(crate) relocation: Option<Relocation>,
    /// The change counts for moves and checks, but not for observations below [`Layer::Armed`]. So
    /// a transmuted king checks as a rook, and yet is no rook to a rule that asks who observes
    /// whom.
    pub(crate) is_armed: bool,
    /// Nor does it count in [`View::for_observation`], whatever the layer.
    pub(crate) is_unobserved: bool,
    pub(crate) apply: Box<PowersHook>,
}

/// A hook that has a unit go elsewhere before it captures, as in Make&Take. That part of its way is
/// not written, so several ways to one capture make one move. Observations below [`Layer::Armed`]
/// make no approach, so a knight paralyses another in Madrasi from a knight's leap away.
pub(crate) struct Approach {
    /// The hook's own questions are answered as if units captured from where they stand.
    pub(crate) exemption: Exemption,
    pub(crate) starts: Box<ApproachHook>,
}

/// A hook that adds steps, or that filters them.
pub(crate) struct StepRule<T: ?Sized> {
    pub(crate) declared: Declaration,
    pub(crate) apply: Box<T>,
}

/// The order in which the effects of a move apply. Within a stage, the catalogue's order holds.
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
    /// Units return to the squares that were left. After that, the mover may change its kind again.
    Summon,
    /// The mover goes to another board, or takes a step up or down in value.
    Transfer,
    /// The mover has its final kind. Its colour may change, and so may the kinds of other units.
    Arrive,
    /// The capturer is reborn.
    Return,
    /// The mover passes to the opponent because of the move that it has made.
    HandOver,
    /// Any other change of colour follows.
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
    /// The mover takes a further step, which goes through all stages again.
    GoOn,
}

impl Stage {
    /// Whether all effects of this stage apply to a [`SpecialMove`] too. The other stages mostly
    /// concern a unit that moves by its own walk.
    pub(super) fn follows_special_moves(self) -> bool {
        matches!(self, Stage::Rebirth | Stage::Surface | Stage::Influence | Stage::Judge)
    }
}

/// A kind of move that is no step of a unit's walk, and that a rule lists and plays itself.
pub(crate) struct SpecialMove {
    pub(crate) declared: Declaration,
    pub(crate) motion: Motion,
    /// A side that has no other move is mated or stalemated all the same.
    pub(crate) is_ignored_in_endings: bool,
    /// Lists the moves of this kind for the side to move.
    pub(crate) offer: Box<SpecialMoveHook>,
    /// Plays one of them.
    pub(crate) perform: Box<EffectHook>,
}

impl SpecialMove {
    /// Declares what the move never does. Declare only what its rule makes certain.
    pub(crate) fn guarantees(&mut self, guarantees: Guarantees) {
        self.declared.guarantees(guarantees);
    }
}

/// A hook that edits a move while it is played, or refuses it.
pub(crate) struct Effect {
    pub(crate) declared: Declaration,
    pub(crate) stage: Stage,
    pub(crate) captures_only: bool,
    /// Whether it applies when a check test imagines the capture of a king.
    pub(crate) applies_in_check_tests: bool,
    /// Whether it applies to a [`SpecialMove`] too.
    pub(crate) follows_special_moves: bool,
    /// It is the promotion that the core installs in every game.
    pub(crate) is_promotion: bool,
    pub(crate) scope: Option<Box<Scope>>,
    pub(crate) apply: Box<EffectHook>,
}

impl Effect {
    /// Declares what the effect never does. Declare only what its rule makes certain.
    pub(crate) fn guarantees(&mut self, guarantees: Guarantees) {
        self.declared.guarantees(guarantees);
    }

    /// Declares the effect's *scope*: the squares on which a unit's quiet move must end for the
    /// effect to act. For a move to any other square, unless it promotes, the effect then gives
    /// [`Guarantees::IGNORES_QUIET_MOVES`]. The scope of Wormholes is the wormholes.
    pub(crate) fn scoped(
        &mut self,
        scope: impl Fn(Unit, Side, Square) -> SquareSet + Send + Sync + 'static,
    ) -> &mut Effect {
        self.scope = Some(Box::new(scope));
        self
    }

    /// Declares that the effect acts only in the moves of some units. See [`Effect::scoped`].
    pub(crate) fn only_for(
        &mut self,
        is_concerned: impl Fn(Unit) -> bool + Send + Sync + 'static,
    ) -> &mut Effect {
        self.scoped(
            move |unit, _, _| if is_concerned(unit) { SquareSet::ALL } else { SquareSet::EMPTY },
        )
    }

    /// Leaves the effect out when a check test imagines the capture of a king. This is part of the
    /// rule, and no mere hint: under Isardam TypeB, a unit checks even if the capture of the king
    /// would be illegal.
    pub(crate) fn except_in_check_tests(&mut self) -> &mut Effect {
        self.applies_in_check_tests = false;
        self
    }

    /// Has the effect apply to a pass or another [`SpecialMove`] too, whatever its stage.
    pub(crate) fn after_special_moves_too(&mut self) -> &mut Effect {
        self.follows_special_moves = true;
        self
    }

    /// The guarantees that the effect declares, and those that follow from the moves to which it
    /// does not apply.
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

/// A hook that keeps a unit from observing, and so from capturing and checking. The paralysis of
/// Madrasi is one.
pub(crate) struct Restraint {
    /// The layers in which the restraint holds. It may itself ask only about lower ones.
    pub(crate) layers: RangeInclusive<Layer>,
    /// The restraint stops quiet moves too.
    pub(crate) immobilises: bool,
    pub(crate) declared: Declaration,
    pub(crate) binds: Box<UnitTest>,
}

/// A hook that keeps a unit from making one capture, and so from observing or checking by it. In
/// SuperGuards, a unit cannot capture one that is guarded.
pub(crate) struct CaptureRestraint {
    /// The restraint holds from this layer up. It may itself ask only about lower layers.
    pub(crate) layer: Layer,
    pub(crate) binds: Box<StepTest>,
}

/// A bit that [`View::without`] sets, so that a hook can ask questions which it does not bind.
#[derive(Clone, Copy)]
pub(crate) struct Exemption(pub(crate) u16);

/// A test of a move that has to look at the replies or at other moves. In Checkless chess, for
/// example, a check is legal only if it is mate.
pub(crate) struct Lookahead {
    /// If this is false, a move that the lookahead forbids still refutes a mate.
    pub(crate) binds_mate_test: bool,
    pub(crate) declared: Declaration,
    pub(crate) allows: Box<dyn Fn(Turn) -> Answer + Send + Sync>,
}

/// A rule that ranks steps, and allows only the legal moves of the highest rank. Maximummer ranks
/// them by their length.
pub(crate) struct Preference {
    /// Illegal steps are ranked too, and a unit checks only if its capture of the king would have
    /// the highest rank.
    pub(crate) is_strict: bool,
    pub(crate) rank: Box<Rank>,
    pub(crate) quiet_ranks: Option<QuietRanks>,
}

/// The ranks of quiet steps by departure and arrival, for every kind but those in `except`.
pub(crate) struct QuietRanks {
    #[cfg(test)]
    pub(crate) rule: &'static str,
    /// For each departure square and each bit of a rank, the arrival squares whose rank has that bit.
    pub(super) bits: Box<[[SquareSet; 8]; 64]>,
    pub(crate) except: &'static [Kind],
}

impl QuietRanks {
    /// The highest rank of a step to one of these squares, and the squares that have it.
    #[inline(always)]
    pub(crate) fn highest(&self, from: Square, arrivals: SquareSet) -> (u8, SquareSet) {
        self.bits[from.index()].iter().rev().fold((0, arrivals), |(rank, best), &having_bit| {
            let better = best & having_bit;
            (rank << 1 | u8::from(better.any()), if better.any() { better } else { best })
        })
    }
}
