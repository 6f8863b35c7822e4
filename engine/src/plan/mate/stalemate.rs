//! The flaw that only a stalemate has: a unit that could still move. Every unit of the stalemated
//! side but the king must be captured, shut in or pinned.
//!
//! A line piece that can move at all can also move a single square, so only single steps are
//! examined.

use super::flaws::FlawFinder;
use super::picture::Choice;
use crate::board::{Piece, Square, SquareSet, attacks};
use crate::plan::material::UnitSet;
use crate::plan::obstacles::{PieceSquares, attacks_from_any, forms};

impl FlawFinder<'_> {
    pub(super) fn has_mobile_unit(&mut self) -> bool {
        let context = self.context;
        self.fixed(context.mated_side).less(context.material.kings).any(|unit| self.can_move(unit))
            || self.has_undecided_unit()
    }

    fn can_move(&mut self, unit: usize) -> bool {
        let (context, picture) = (self.context, self.picture);
        let (piece, from) = picture.placements[unit];
        let own = picture.taken[context.mated_side] | context.holes;
        let mut steps = match piece {
            Piece::Pawn => {
                (SquareSet::of(from).advanced(context.mated_side) - self.surely_occupied)
                    | attacks::pawn(context.mated_side, from) & picture.taken[context.mating_side]
            }
            _ => first_steps(piece, from.into()) - own,
        };
        let line = attacks::ray(self.king, from);
        if steps.any() && self.is_pinned(from) {
            steps &= line;
        }
        // A step along the line to the king is preferred. No pin stops it, so it has the fewest
        // remedies.
        let Some(to) = (steps & line).first().or(steps.first()) else { return false };
        match piece {
            Piece::Pawn if self.surely_occupied.contains(to) => {}
            Piece::Pawn => self.offer_anyone(to.into()),
            _ => {
                let there = PieceSquares::on(SquareSet::of(to));
                self.offer(self.open(context.mated_side), &there);
            }
        }
        if !line.contains(to) {
            self.offer(self.open(context.mating_side), &self.pinning_placements(from));
        }
        true
    }

    /// Whether the stalemated side has a unit that is neither fixed nor captured. Of several it
    /// takes the one with the fewest placements in which it could be immobile.
    fn has_undecided_unit(&mut self) -> bool {
        let (context, units) = (self.context, self.open(self.context.mated_side));
        if units.size() == 0 {
            return false;
        }
        let enemy_options = self.all_options(self.open(context.mating_side));
        let pinned = self.pinnable(&enemy_options);
        let count = |placements: &PieceSquares| {
            Piece::ALL.iter().map(|&it| placements[it].len()).sum::<u32>()
        };
        let places = units
            .map(|unit| (unit, self.immobile_placements(unit, &pinned, enemy_options.squares())));
        let Some((unit, placements)) = places.min_by_key(|(_, placements)| count(placements))
        else {
            return false;
        };
        self.remedies.push(Choice::Captured(unit as u8));
        self.offer(UnitSet::of(unit), &placements);
        true
    }

    /// The placements in which a pin could leave a unit without any move, and perhaps some more. A
    /// rook must be pinned on a diagonal for that, and a queen can always move along the pin.
    fn pinnable(&self, options: &PieceSquares) -> PieceSquares {
        let mut pinners = *options;
        for unit in self.fixed(self.context.mating_side) {
            let (piece, on) = self.picture.placements[unit];
            pinners[piece] |= on;
        }
        let seen = self.attacking_placements(self.king, self.surely_occupied);
        let lines = |piece: Piece| {
            let ends = seen[piece] & (pinners[piece] | pinners[Piece::Queen]);
            ends.into_iter()
                .fold(SquareSet::EMPTY, |all, end| all | attacks::between(self.king, end))
        };
        let (straight, slanting) = (lines(Piece::Rook), lines(Piece::Bishop));
        let mut placements = PieceSquares::of(Piece::Rook, slanting);
        placements[Piece::Bishop] = straight;
        (placements[Piece::Knight], placements[Piece::Pawn]) =
            (straight | slanting, straight | slanting);
        placements
    }

    /// The placements in which a unit could end without a move, and perhaps some more.
    fn immobile_placements(
        &self,
        unit: usize,
        pinned: &PieceSquares,
        enemy_options: SquareSet,
    ) -> PieceSquares {
        let (context, picture) = (self.context, self.picture);
        let friends = self.open(context.mated_side).less(UnitSet::of(unit));
        let own = picture.taken[context.mated_side] | context.holes;
        let fillable = own | self.all_options(friends).squares();
        let mut placements = self.options(unit);
        for &form in forms(context.material.units[unit].piece) {
            let shut_in = if form == Piece::Pawn {
                (fillable | self.surely_occupied | enemy_options).advanced(context.mating_side)
                    | SquareSet::rank(context.mated_side.rank(7))
            } else {
                let is_narrow = |&on: &Square| {
                    (first_steps(form, on.into()) - own).len() <= friends.size().into()
                };
                let candidates = placements[form] - first_steps(form, !fillable);
                candidates.into_iter().filter(is_narrow).collect()
            };
            placements[form] &= shut_in | pinned[form];
        }
        placements
    }
}

/// The nearest squares in each of a piece's directions. It is shut in if all of them are blocked.
fn first_steps(piece: Piece, from: SquareSet) -> SquareSet {
    attacks_from_any(piece, from, SquareSet::ALL, SquareSet::EMPTY)
}
