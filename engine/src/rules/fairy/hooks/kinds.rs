//! The kinds of hook through which a rule changes the game, and what each promises.

use super::rules::Rules;
use crate::board::{Kind, Side, Square, Unit};
use crate::rules::fairy::{
    Answer, Draft, Illegal, Layer, Motion, PendingPromotion, Position, Powers, Sortie, Step, Steps,
    Turn, View,
};

/// Changes how the unit on a square moves and observes.
pub(crate) type PowersHook = dyn Fn(View, Square, Side, &mut Powers) + Send + Sync;
/// Adds to the steps of the unit on a square, or replaces some. Only a rule that changes powers
/// may take away a quiet one here.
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

/// Changes how units move and observe.
pub(crate) struct Adaptation {
    pub(crate) scope: Scope,
    /// It counts for moves and checks, but not below [`Layer::Armed`].
    pub(crate) is_armed: bool,
    pub(crate) apply: Box<PowersHook>,
}

/// What an adaptation may change.
pub(crate) enum Scope {
    /// It only hides units, and leaves each its walk and its start.
    Hides,
    /// It lets units set out from another square.
    Sortie(Sortie),
    /// The powers of royal units only.
    Royals,
    Anything,
}

/// A hook about steps, which the shortcuts for quiet steps may skip if it leaves those alone.
pub(crate) struct StepRule<T: ?Sized> {
    pub(crate) concerns: Concerned,
    pub(crate) apply: Box<T>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Concerned {
    /// It does nothing for a unit that can neither capture nor castle, and nothing to quiet steps.
    CapturesAndCastling,
    AllSteps,
    /// Any steps, but those that it adds are a rider's or a castling king's.
    Detours,
}

impl Concerned {
    pub(crate) fn keeps_walks(self) -> bool {
        self == Concerned::Detours
    }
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
    pub(crate) motion: Motion,
    /// For the side to move.
    pub(crate) offer: Box<SpecialMoveHook>,
    pub(crate) perform: Box<EffectHook>,
}

/// What an effect means for check. The strongest one present decides how check is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bearing {
    /// By its rule, it does not apply to the imagined capture of a king.
    Exempt,
    /// It applies, but can neither stop that capture nor remove a king by itself.
    Harmless,
    /// It can make the capture illegal, or bring the king back.
    MaySave,
    /// It can remove a king that was not attacked.
    MayFell,
}

/// What an effect can do to a quiet move that is no promotion. The strongest one present decides
/// which shortcuts hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Touch {
    Nothing,
    /// It notes something, but leaves each unit its square, kind, colour and royalty.
    Marks,
    /// It may refuse the move too.
    Refuses,
    Edits,
}

/// What the effects of a capture can do for the capturer's side, beyond removing the victim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Aftermath {
    /// At most they refuse the capture, or hand the capturer to the opponent.
    Nothing,
    /// They put the victim on one empty square, and it keeps its colour.
    VictimReturns,
    #[default]
    Anything,
}

pub(crate) struct Effect {
    pub(crate) stage: Stage,
    pub(crate) bearing: Bearing,
    pub(crate) touch: Touch,
    pub(crate) captures_only: bool,
    pub(crate) apply: Box<EffectHook>,
}

/// Keeps a unit from observing, and so from capturing and checking.
pub(crate) struct Restraint {
    /// It holds from this layer up, and reads only the layers below.
    pub(crate) layer: Layer,
    /// It stops quiet moves too.
    pub(crate) immobilises: bool,
    /// It never binds a royal king.
    pub(crate) spares_kings: bool,
    pub(crate) binds: Box<UnitTest>,
}

/// A rule that has to look at replies or at other moves.
pub(crate) struct Lookahead {
    /// Otherwise a move that it forbids still refutes a mate.
    pub(crate) binds_mate_test: bool,
    pub(crate) forbids: Forbids,
    pub(crate) allows: Box<dyn Fn(Turn) -> Answer + Send + Sync>,
}

/// The only moves that a lookahead might forbid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Forbids {
    /// Those after which the mover's king is in an enemy's sight.
    Exposure,
    /// Those that check.
    Checks,
    Anything,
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
    pub(crate) table: Box<[[u8; 64]; 64]>,
    pub(crate) except: &'static [Kind],
}
