//! Finds a flaw in a picture, and lists every remedy for it. This file has the flaws that concern
//! the king's square, the check and the flights.
//!
//! Guards are judged with only the fixed units in the way. More units can only close lines, so a
//! flight that is open now is open in the end too, unless a further unit blocks or guards it. Those
//! are therefore all the remedies.

use super::PictureTree;
use super::context::Context;
use super::picture::{Choice, Picture};
use crate::board::{BySide, Piece, Side, Square, SquareSet, attacks};
use crate::plan::material::UnitSet;
use crate::plan::obstacles::{PieceSquares, forms};

/// Examines one picture. Each `lacks_` and `has_` method tells whether the picture has a certain
/// flaw, and if so appends the remedies. With no remedies, the picture is a dead end.
pub(super) struct FlawFinder<'a> {
    pub(super) context: &'a Context,
    pub(super) picture: &'a Picture,
    /// The square of the mated king. It means nothing until the picture has placed that king.
    pub(super) king: Square,
    pub(super) surely_occupied: SquareSet,
    excluded: &'a [PieceSquares],
    pub(super) remedies: &'a mut Vec<Choice>,
}

impl PictureTree<'_> {
    /// Appends the remedies for one flaw to `choices`. Returns `false` if the picture has no flaw.
    pub(super) fn list_remedies(&mut self, picture: &Picture) -> bool {
        let context = self.context;
        let mut finder = FlawFinder {
            context,
            picture,
            king: picture.king.unwrap_or(Square::new(0, 0)),
            surely_occupied: picture.surely_occupied(context),
            excluded: &self.excluded,
            remedies: &mut self.choices,
        };
        finder.lacks_last_move()
            || finder.lacks_king()
            || context.is_mate && finder.lacks_check()
            || finder.has_flight()
            || !context.is_mate && finder.has_mobile_unit()
            || finder.has_obstructed_guard()
            || finder.has_wrong_check()
            || context.is_mate && finder.has_defence()
    }
}

impl FlawFinder<'_> {
    /// Where a unit that is neither fixed nor captured may still end.
    #[inline(always)]
    pub(super) fn options(&self, unit: usize) -> PieceSquares {
        let (context, picture) = (self.context, self.picture);
        let reach = context.within(unit, picture.move_limit(context, unit));
        let mut placements = reach.less(&self.excluded[unit], self.surely_occupied | picture.clear);
        if picture.displaced.has(unit) {
            let (piece, home) = picture.placements[unit];
            placements[piece] -= home;
        }
        if context.material.kings.has(unit) && picture.king.is_some() {
            placements[Piece::King] -= attacks::king(self.king);
        }
        placements
    }

    #[inline(always)]
    pub(super) fn all_options(&self, units: UnitSet) -> PieceSquares {
        units.fold(PieceSquares::default(), |all, unit| all.with(&self.options(unit)))
    }

    #[inline(always)]
    pub(super) fn open(&self, side: Side) -> UnitSet {
        self.picture.open(self.context, side)
    }

    /// Lists a remedy for each of these units and each of these placements that it can reach.
    #[inline(always)]
    pub(super) fn offer(&mut self, units: UnitSet, placements: &PieceSquares) {
        self.offer_as(Choice::Stands, units, placements);
    }

    #[inline(always)]
    fn offer_as(
        &mut self,
        choice: fn(u8, Piece, Square) -> Choice,
        units: UnitSet,
        placements: &PieceSquares,
    ) {
        for unit in units {
            let options = self.options(unit).shared(placements);
            for &form in forms(self.context.material.units[unit].piece) {
                for on in options[form] {
                    self.remedies.push(choice(unit as u8, form, on));
                }
            }
        }
    }

    pub(super) fn offer_anyone(&mut self, squares: SquareSet) {
        let units = self.open(Side::White).with(self.open(Side::Black));
        self.offer(units, &PieceSquares::on(squares));
    }

    /// Lists the two cases for an untouched unit: it ends as it began, or it does not.
    pub(super) fn offer_to_settle(&mut self, unit: usize) {
        let (piece, home) = self.picture.placements[unit];
        self.offer(UnitSet::of(unit), &PieceSquares::of(piece, home));
        self.remedies.push(Choice::Leaves(unit as u8));
    }

    /// The placements from which a unit of the mating side would attack a square.
    #[inline(always)]
    pub(super) fn attacking_placements(&self, target: Square, occupied: SquareSet) -> PieceSquares {
        let mut attacking = PieceSquares::default();
        attacking[Piece::Rook] = attacks::rook(target, occupied);
        attacking[Piece::Bishop] = attacks::bishop(target, occupied);
        attacking[Piece::Queen] = attacking[Piece::Rook] | attacking[Piece::Bishop];
        attacking[Piece::Knight] = attacks::knight(target);
        attacking[Piece::King] = attacks::king(target);
        attacking[Piece::Pawn] = attacks::pawn(self.context.mated_side, target);
        attacking
    }

    /// The squares that these units of the mating side attack.
    #[inline(always)]
    pub(super) fn attacked_by(&self, units: UnitSet, occupied: SquareSet) -> SquareSet {
        units.fold(SquareSet::EMPTY, |all, unit| {
            let (piece, on) = self.picture.placements[unit];
            all | attacks::of(self.context.mating_side, piece, on, occupied)
        })
    }

    pub(super) fn fixed(&self, side: Side) -> UnitSet {
        self.picture.fixed.among(self.context.material.sides[side])
    }

    /// If the mating side has only one move, that move is decided first. It leaves the side no
    /// moves for other remedies, which keeps the tree small.
    fn lacks_last_move(&mut self) -> bool {
        let (context, mating_side) = (self.context, self.context.mating_side);
        let is_due =
            context.move_counts.moves[mating_side] == 1 && self.picture.spare[mating_side] == 1;
        for unit in Some(self.open(mating_side)).filter(|_| is_due).unwrap_or_default() {
            let elsewhere = PieceSquares::ALL.less(context.within(unit, 0), SquareSet::EMPTY);
            self.offer(UnitSet::of(unit), &elsewhere);
        }
        is_due
    }

    fn lacks_king(&mut self) -> bool {
        let (material, picture) = (&self.context.material, self.picture);
        if picture.king.is_some() {
            return false;
        }
        let barred = self.attacked_by(picture.fixed.among(material.kings), SquareSet::ALL);
        self.offer(
            material.kings.among(self.open(self.context.mated_side)),
            &PieceSquares::of(Piece::King, !barred),
        );
        true
    }

    fn lacks_check(&mut self) -> bool {
        if self.picture.checker.is_some() {
            return false;
        }
        let mut attacking = self.attacking_placements(self.king, self.surely_occupied);
        attacking[Piece::King] = SquareSet::EMPTY;
        for unit in self.fixed(self.context.mating_side) {
            let (piece, on) = self.picture.placements[unit];
            self.remedies.extend(
                attacking[piece].contains(on).then_some(Choice::Checks(unit as u8, piece, on)),
            );
        }
        self.offer_as(Choice::Checks, self.open(self.context.mating_side), &attacking);
        true
    }

    /// The squares beside the king that are not blocked, and so need a guard.
    pub(super) fn field(&self) -> SquareSet {
        attacks::king(self.king) - self.picture.taken[self.context.mated_side] - self.context.holes
    }

    /// The squares that stop a guard's line. A mated king does not, since it cannot flee along the
    /// line of a check. No line reaches a stalemated king anyway.
    pub(super) fn screening(&self, occupied: SquareSet) -> SquareSet {
        if self.context.is_mate { occupied - self.king } else { occupied }
    }

    /// Of several flights it takes the one with the fewest remedies, to keep the tree narrow.
    fn has_flight(&mut self) -> bool {
        let (mating_side, mated_side) = (self.context.mating_side, self.context.mated_side);
        let occupied = self.screening(self.surely_occupied);
        let flights = self.field() - self.attacked_by(self.fixed(mating_side), occupied);
        if flights.is_empty() {
            return false;
        }
        let options = BySide(Side::BOTH.map(|side| self.all_options(self.open(side))));
        let mut guards = options[mating_side];
        if !self.context.is_mate {
            guards = guards
                .less(&self.attacking_placements(self.king, SquareSet::ALL), SquareSet::EMPTY);
        }
        let (mut hardest, mut unguardable) = (None, SquareSet::EMPTY);
        for flight in flights {
            let attacking = self.attacking_placements(flight, occupied).shared(&guards);
            let (count, may_block) =
                (attacking.squares().len(), options[mated_side].squares().contains(flight));
            if count == 0 && !may_block {
                return true;
            } else if count == 0 {
                unguardable |= flight;
            }
            let count = 2 * count + u32::from(may_block);
            if hardest.as_ref().is_none_or(|&(fewest, _, _)| count < fewest) {
                hardest = Some((count, flight, attacking));
            }
        }
        if let Some((_, flight, attacking)) = hardest.filter(|_| self.can_block(unguardable)) {
            self.offer(self.open(mating_side), &attacking);
            self.offer(self.open(mated_side), &PieceSquares::on(SquareSet::of(flight)));
        }
        true
    }

    /// Returns `false` only if the mated side lacks the units or the moves to block all these
    /// squares.
    pub(super) fn can_block(&self, mut squares: SquareSet) -> bool {
        let (context, picture) = (self.context, self.picture);
        let (blockers, mut spare) =
            (self.open(context.mated_side), u32::from(picture.spare[context.mated_side]));
        if !squares.has_several() || squares.len() > blockers.size().into() {
            return !squares.has_several();
        }
        for more in 0.. {
            for unit in blockers {
                squares -= context.within(unit, picture.spent[unit] + more).squares();
            }
            match spare.checked_sub(squares.len()) {
                Some(left) if squares.any() => spare = left,
                left => return left.is_some(),
            }
        }
        true
    }
}
