//! The flaws that appear when the untouched units are assumed to stay where they began: guards that
//! they obstruct, checks that must not be there, and defences against the mate.
//!
//! That assumption may be wrong. So if a flaw involves an untouched unit, the remedies only decide
//! whether the unit stays, and every real mate fits one of the two cases.

use super::flaws::FlawFinder;
use crate::board::{Piece, Side, Square, SquareSet, attacks};
use crate::plan::material::UnitSet;
use crate::plan::obstacles::PieceSquares;

impl FlawFinder<'_> {
    fn untouched(&self) -> UnitSet {
        self.picture.untouched(self.context)
    }

    /// A side's fixed and untouched units.
    fn present(&self, side: Side) -> UnitSet {
        self.untouched().with(self.picture.fixed).among(self.context.material.sides[side])
    }

    /// The squares that are occupied if all untouched units stay where they began.
    fn likely_occupied(&self) -> SquareSet {
        self.surely_occupied | self.picture.squares(self.untouched())
    }

    /// Whether an untouched unit stands between a flight and its guard.
    pub(super) fn has_obstructed_guard(&mut self) -> bool {
        let guards = self.fixed(self.context.mating_side);
        let flights =
            self.field() - self.attacked_by(guards, self.screening(self.likely_occupied()));
        let Some(flight) = flights.first() else { return false };
        let sees = |&unit: &usize| {
            self.attacked_by(UnitSet::of(unit), self.screening(self.surely_occupied))
                .contains(flight)
        };
        let line =
            { guards }.find(sees).map(|it| attacks::between(self.picture.placements[it].1, flight));
        let is_in_line =
            |&unit: &usize| line.is_some_and(|it| it.contains(self.picture.placements[unit].1));
        self.untouched().find(is_in_line).map(|unit| self.offer_to_settle(unit)).is_some()
    }

    /// Whether there is a check that the final position cannot have: one to the mating side's king,
    /// one in a stalemate, or a double check that no single move could give.
    pub(super) fn has_wrong_check(&mut self) -> bool {
        let (picture, likely_occupied) = (self.picture, self.likely_occupied());
        for side in [self.context.mated_side, self.context.mating_side] {
            let Some(king) = self.context.material.kings.among(self.present(side)).next() else {
                continue;
            };
            let target = picture.placements[king].1;
            for unit in self.present(!side) {
                let (piece, on) = picture.placements[unit];
                let is_wanted = || {
                    side == self.context.mated_side
                        && (picture.checker == Some(unit as u8) || self.may_also_check(piece, on))
                };
                if attacks::of(!side, piece, on, likely_occupied).contains(target) && !is_wanted() {
                    match [unit, king].into_iter().find(|&it| self.untouched().has(it)) {
                        Some(untouched) => self.offer_to_settle(untouched),
                        None => self.offer_anyone(attacks::between(on, target)),
                    }
                    return true;
                }
            }
        }
        false
    }

    /// Whether one move could give both the picture's check and this one.
    fn may_also_check(&self, piece: Piece, on: Square) -> bool {
        let Some(checker) = self.picture.checker.filter(|_| piece != Piece::King) else {
            return false;
        };
        let (mating_side, first) =
            (self.context.mating_side, self.picture.placements[usize::from(checker)]);
        let line = |on| attacks::between(on, self.king);
        let discovers = |(piece, on): (Piece, Square), rear: Square| {
            let back = SquareSet::of(on).advanced(!mating_side);
            let as_pawn = back | back.beside() | back.advanced(!mating_side);
            let origins = match piece {
                Piece::Pawn => as_pawn,
                _ if on.rank() == mating_side.rank(7) => {
                    as_pawn | attacks::on_open_board(mating_side, piece, on)
                }
                _ => attacks::on_open_board(mating_side, piece, on),
            };
            origins.meets(line(rear))
        };
        // A capture en passant vacates two squares of the fifth rank.
        let (material, fifth) = (&self.context.material, SquareSet::rank(mating_side.rank(4)));
        let en_passant = |(piece, on): (Piece, Square), rear: Square| {
            line(rear).meets(fifth)
                && (line(on).meets(fifth)
                    || piece == Piece::Pawn && on.rank() == mating_side.rank(5))
                && Side::BOTH
                    .into_iter()
                    .all(|side| material.pawns.among(material.sides[side]).size() > 0)
        };
        [(first, on), ((piece, on), first.1)]
            .into_iter()
            .any(|(front, rear)| discovers(front, rear) || en_passant(front, rear))
    }

    /// Whether some unit could capture the checking unit or interpose. A fixed defender is taken
    /// first, since it has fewer remedies.
    pub(super) fn has_defence(&mut self) -> bool {
        let (context, picture) = (self.context, self.picture);
        let Some(checker) = picture.checker.map(usize::from) else { return false };
        let attacking = self.attacking_placements(self.king, self.surely_occupied);
        let is_second = |&(piece, on): &(Piece, Square)| {
            attacking[piece].contains(on) && self.may_also_check(piece, on)
        };
        let mut others = self.fixed(context.mating_side).less(UnitSet::of(checker));
        if others.any(|unit| is_second(&picture.placements[unit])) {
            return false;
        }
        let (likely_occupied, source) = (self.likely_occupied(), picture.placements[checker].1);
        let defenders = self.present(context.mated_side).less(context.material.kings);
        for unit in defenders.among(picture.fixed).chain(defenders.less(picture.fixed)) {
            let (piece, from) = picture.placements[unit];
            let range = attacks::of(context.mated_side, piece, from, likely_occupied);
            let parries = match piece {
                Piece::Pawn => range & source | self.pushes(from, likely_occupied) & picture.clear,
                _ => range & (picture.clear | source),
            };
            let Some(to) = parries.first().filter(|_| !self.is_pinned(from)) else { continue };
            if !picture.fixed.has(unit) {
                self.offer_to_settle(unit);
                return true;
            }
            // The remedies are to obstruct the defender, to pin it, or to give double check. They
            // use different squares, so none is listed twice.
            self.offer_anyone(attacks::between(from, to));
            self.offer(self.open(context.mating_side), &self.pinning_placements(from));
            let mut seconds = attacking.less(&PieceSquares::default(), attacks::between(from, to));
            let candidates = self.all_options(self.open(context.mating_side)).shared(&seconds);
            for piece in Piece::ALL {
                let fit =
                    candidates[piece].into_iter().filter(|&on| self.may_also_check(piece, on));
                seconds[piece] = fit.collect();
            }
            self.offer(self.open(context.mating_side), &seconds);
            return true;
        }
        false
    }

    fn pushes(&self, from: Square, likely_occupied: SquareSet) -> SquareSet {
        SquareSet::of(from).pushed(self.context.mated_side, likely_occupied)
    }

    /// The placements from which the mating side would pin the unit on a square.
    pub(super) fn pinning_placements(&self, on: Square) -> PieceSquares {
        let surely_occupied = self.surely_occupied | on;
        let (seen, beyond) = (
            self.attacking_placements(self.king, surely_occupied),
            self.attacking_placements(self.king, surely_occupied - on),
        );
        let mut attacking = PieceSquares::default();
        for piece in [Piece::Queen, Piece::Rook, Piece::Bishop] {
            attacking[piece] = beyond[piece] - seen[piece];
        }
        attacking
    }

    pub(super) fn is_pinned(&self, on: Square) -> bool {
        attacks::ray(self.king, on).meets(self.picture.taken[self.context.mating_side]) && {
            let attacking = self.pinning_placements(on);
            let mut placements =
                self.fixed(self.context.mating_side).map(|unit| self.picture.placements[unit]);
            placements.any(|(piece, on)| attacking[piece].contains(on))
        }
    }
}
