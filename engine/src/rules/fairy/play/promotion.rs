//! Promotion: to the officers of the game array, and to the fairy pieces that the diagram has.

use super::draft::{Draft, Illegal};
use super::view::View;
use crate::board::{Kind, Side, Square, SquareSet, Traits, Unit};
use crate::rules::Event;
use crate::rules::fairy::{Bearing, Dictation, PendingPromotion, Rules, Stage, Touch};

#[derive(Default)]
pub(crate) struct Promotions {
    /// Empty until all rules are installed, unless one of them prescribes the list.
    pub(crate) kinds: Vec<Kind>,
    marine_kinds: Vec<Kind>,
    /// Takes the choice away from the player.
    pub(crate) dictation: Option<Box<Dictation>>,
    pub(crate) is_abolished: bool,
    pub(crate) includes_kings: bool,
    /// A pawn may also stay what it is.
    pub(crate) is_optional: bool,
    /// Every promoted unit gets these.
    pub(crate) marks: Traits,
    /// An orthodox officer may be given these.
    pub(crate) optional_marks: Traits,
}

const MARINE_PAWN: Kind = Kind::coded("MP");
const MARINE_OFFICERS: [Kind; 4] =
    [Kind::coded("SI"), Kind::coded("MS"), Kind::coded("TR"), Kind::coded("ND")];

impl Rules {
    /// Those of the game array, in the order in which promotions are listed.
    pub(crate) fn officers(&self) -> [Kind; 4] {
        [Kind::QUEEN, self.knight, Kind::ROOK, Kind::BISHOP]
    }
}

pub(crate) fn install(rules: &mut Rules) {
    let present = rules.task.kinds();
    let with_kings = rules.promotions.includes_kings;
    let list = |officers: [Kind; 4]| {
        let is_fit = |kind: &&Kind| {
            !kind.is_pawn() && **kind != Kind::DUMMY && (with_kings || !kind.is_king())
        };
        let mut kinds = officers.to_vec();
        for kind in present.iter().filter(is_fit).chain(with_kings.then_some(&Kind::KING)) {
            kinds.extend((!kinds.contains(kind)).then_some(kind));
        }
        kinds
    };
    let (officers, promotions) = (rules.officers(), &mut rules.promotions);
    (promotions.kinds, promotions.marine_kinds) = match &promotions.kinds {
        only if !only.is_empty() => (only.clone(), only.clone()),
        _ => (list(officers), list(MARINE_OFFICERS)),
    };
    // No other effect has this stage, since the shortcuts allow for promotion alone there.
    rules.on_move_within(Touch::Nothing, Stage::Promote, Bearing::Harmless, |draft| {
        if let Some(on) = draft.mover.filter(|&on| may_promote(draft.at.kind(on), on)) {
            draft.promotion = draft.promote(on, draft.side)?;
        }
        Ok(())
    });
}

impl Promotions {
    /// Includes whatever a pawn could become.
    pub(crate) fn open_to(&self, pawn: Kind) -> &[Kind] {
        if pawn == MARINE_PAWN { &self.marine_kinds } else { &self.kinds }
    }
}

/// False only if a unit of this kind cannot promote there, whoever moves it.
#[inline(always)]
pub(crate) fn may_promote(kind: Kind, on: Square) -> bool {
    on.rank().is_multiple_of(7) && kind.is_pawn()
}

/// Whether the unit is a pawn of `side` on its last rank.
pub(crate) fn is_due(unit: Unit, on: Square, side: Side) -> bool {
    let last = if unit.kind.promotes_backwards() { 0 } else { 7 };
    unit.kind.is_pawn() && unit.colour.serves(side) && on.rank() == side.rank(last)
}

impl Draft<'_> {
    /// Has the player promote the unit, if it is a pawn of `side` on its last rank.
    pub(crate) fn promote(&mut self, on: Square, side: Side) -> Result<Option<Kind>, Illegal> {
        if is_due(self.at.unit(on), on, side) { self.promote_here(on, side) } else { Ok(None) }
    }

    /// The same on any square.
    pub(crate) fn promote_here(&mut self, on: Square, side: Side) -> Result<Option<Kind>, Illegal> {
        let (rules, pawn) = (self.before.rules, self.at.unit(on));
        let promotions = &rules.promotions;
        if promotions.is_abolished || promotions.is_optional && self.choose(&[false, true])? {
            return Ok(None);
        }
        let kind = match &promotions.dictation {
            Some(dictate) => dictate(&mut self.at, side),
            None => self.choose(promotions.open_to(pawn.kind))?,
        };
        self.retype(on, kind);
        let mut traits = pawn.traits | promotions.marks;
        let optional = promotions.optional_marks - pawn.traits;
        if optional != Traits::NONE
            && rules.officers().contains(&kind)
            && self.choose(&[false, true])?
        {
            traits = traits | optional;
            self.tell(Event::Marked(Unit { kind, traits: pawn.traits | optional, ..pawn }));
        }
        self.at.put(on, Unit { kind, traits, ..pawn });
        Ok(Some(kind))
    }
}

impl View<'_> {
    /// Whether some promotion of a pawn that waits on its last rank would give check.
    pub(crate) fn may_promote_with_check(self, side: Side) -> bool {
        self.due_promotions(side, |_| true)
            .iter()
            .any(|it| self.of(&self.after(*it)).in_check(!side))
    }

    /// The ways to promote one of the side's pawns that wait on their last rank.
    pub(crate) fn due_promotions(
        self,
        side: Side,
        is_allowed: impl Fn(Kind) -> bool,
    ) -> Vec<PendingPromotion> {
        let ends = self.at.sides[side] & SquareSet::END_RANKS;
        let mut pending_promotions = vec![];
        for on in ends.into_iter().filter(|&on| is_due(self.at.unit(on), on, side)) {
            let kinds =
                (0..).zip(&self.rules.promotions.kinds).filter(|(_, kind)| is_allowed(**kind));
            pending_promotions.extend(kinds.map(|(choice, _)| PendingPromotion { on, choice }));
        }
        pending_promotions
    }
}
