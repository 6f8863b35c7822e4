//! Tells model and ideal mates from others, in orthodox chess.
//!
//! A mate is *pure* if each square beside the king is denied to it for one reason only: it is guarded
//! once, or it is blocked by one of the king's own units. Custom allows two exceptions. A blocking unit
//! may be pinned if it could otherwise parry the check, and the check may be double if either check
//! alone could be parried. A capture en passant does not count as such a parry here, since a diagram
//! does not show whether it is possible.

use crate::board::{BySide, Diagram, Piece, Side, Square, SquareSet, attacks};
use crate::popeye::Written;
use crate::rules::Goal;

/// A kind of mate that judges prize.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mate {
    /// A pure mate in which all units of the mating side take part, except perhaps its king and pawns.
    Model,
    /// A pure mate in which all units on the board take part.
    Ideal,
}

impl Mate {
    /// The kind of mate that an orthodox move gives, where `after` is the position that it leads to.
    pub(crate) fn given_by(written: &Written, after: &Diagram) -> Option<Mate> {
        (written.reaches == Some(Goal::Mate)).then(|| Mate::of(after, !written.side))?
    }

    /// The side must be mated.
    fn of(diagram: &Diagram, mated: Side) -> Option<Mate> {
        let net = Net::around(diagram, mated)?;
        let idle = net.occupied - net.units_of_pure_mate()?;
        let is_excused = |on| matches!(net.piece(on), Piece::King | Piece::Pawn);
        if idle.is_empty() {
            Some(Mate::Ideal)
        } else {
            (idle & net.sides[!mated]).into_iter().all(is_excused).then_some(Mate::Model)
        }
    }
}

/// A position without its mated king, through whose square lines therefore run on.
struct Net<'a> {
    diagram: &'a Diagram,
    mated: Side,
    king: Square,
    sides: BySide<SquareSet>,
    occupied: SquareSet,
}

impl<'a> Net<'a> {
    fn around(diagram: &'a Diagram, mated: Side) -> Option<Net<'a>> {
        let king = Square::all().find(|&on| diagram.holds(on, mated, Piece::King))?;
        let mut sides = BySide::<SquareSet>::default();
        for (on, unit) in diagram.units().filter(|(on, _)| *on != king) {
            sides[unit.orthodox()?.0] |= SquareSet::of(on);
        }
        Some(Net { diagram, mated, king, sides, occupied: sides[mated] | sides[!mated] })
    }

    fn piece(&self, on: Square) -> Piece {
        self.diagram[on].and_then(|unit| unit.kind.orthodox()).expect("an orthodox unit is there")
    }

    fn guards(&self, square: Square, occupied: SquareSet) -> SquareSet {
        let side = !self.mated;
        let sees = |&on: &Square| attacks::of(side, self.piece(on), on, occupied).contains(square);
        self.sides[side].into_iter().filter(sees).collect()
    }

    /// The unit that pins this one, as a set of one or none.
    fn pinner(&self, on: Square) -> SquareSet {
        let without = self.occupied - SquareSet::of(on);
        self.guards(self.king, without) - self.guards(self.king, self.occupied)
    }

    /// The units that could capture this checking unit or step into its line, pins aside.
    fn parriers(&self, checker: Square) -> SquareSet {
        let (line, target) = (attacks::between(self.king, checker), SquareSet::of(checker));
        let parries = |&on: &Square| {
            let seen = attacks::of(self.mated, self.piece(on), on, self.occupied | self.royal());
            match self.piece(on) {
                Piece::Pawn => seen.meets(target) || self.pushes(on).meets(line),
                _ => seen.meets(line | target),
            }
        };
        self.sides[self.mated].into_iter().filter(parries).collect()
    }

    fn royal(&self) -> SquareSet {
        SquareSet::of(self.king)
    }

    fn pushes(&self, pawn: Square) -> SquareSet {
        let movable = SquareSet::of(pawn) - SquareSet::END_RANKS;
        movable.pushed(self.mated, self.occupied | self.royal())
    }

    /// The units that take part in the mate, if it is pure.
    fn units_of_pure_mate(&self) -> Option<SquareSet> {
        let checkers = self.guards(self.king, self.occupied);
        let mut pinned = SquareSet::EMPTY;
        if checkers.has_several() {
            let is_free = |on| self.pinner(on).is_empty();
            let can_be_parried = |checker| self.parriers(checker).into_iter().any(is_free);
            checkers.into_iter().all(can_be_parried).then_some(())?;
        } else {
            // It is mate, so whatever could parry the check is pinned.
            pinned = self.parriers(checkers.first()?);
        }
        let mut units = pinned.into_iter().fold(checkers | pinned, |all, on| all | self.pinner(on));
        for square in attacks::king(self.king) {
            let guards = self.guards(square, self.occupied);
            let is_blocked = self.sides[self.mated].contains(square);
            let allowed = u32::from(!is_blocked || pinned.contains(square));
            (guards.len() == allowed).then_some(())?;
            units |= if is_blocked { SquareSet::of(square) } else { guards };
        }
        Some(units)
    }
}

#[cfg(test)]
mod tests;
