//! The flaw of a stalemate: a unit that could move. Each must be captured, shut in or pinned.
//!
//! A unit that can move at all can make a shortest step, so only those are examined.

use super::flaws::Critic;
use super::picture::Choice;
use crate::board::{Piece, Square, SquareSet, attacks};
use crate::plan::cast::UnitSet;
use crate::plan::terrain::{Spots, forms, spread};

impl Critic<'_> {
    pub(super) fn has_mobile_unit(&mut self) -> bool {
        let scene = self.scene;
        self.fixed(scene.victim).less(scene.cast.kings).any(|unit| self.can_move(unit))
            || self.has_undecided_unit()
    }

    fn can_move(&mut self, unit: usize) -> bool {
        let (scene, picture) = (self.scene, self.picture);
        let (piece, from) = picture.spots[unit];
        let own = picture.taken[scene.victim] | scene.holes;
        let mut steps = match piece {
            Piece::Pawn => {
                (SquareSet::of(from).advanced(scene.victim) - self.solid)
                    | attacks::pawn(scene.victim, from) & picture.taken[scene.victor]
            }
            _ => first_steps(piece, from.into()) - own,
        };
        let line = attacks::ray(self.king, from);
        if steps.any() && self.is_pinned(from) {
            steps &= line;
        }
        // A step along the line to the king has the fewest remedies: no pin stops it.
        let Some(to) = (steps & line).first().or(steps.first()) else { return false };
        match piece {
            Piece::Pawn if self.solid.contains(to) => {}
            Piece::Pawn => self.offer_anyone(to.into()),
            _ => {
                let there = Spots::on(SquareSet::of(to));
                self.offer(self.open(scene.victim), &there);
            }
        }
        if !line.contains(to) {
            self.offer(self.open(scene.victor), &self.pinning_posts(from));
        }
        true
    }

    /// Takes the unit that has the fewest places to be stuck on.
    fn has_undecided_unit(&mut self) -> bool {
        let (scene, units) = (self.scene, self.open(self.scene.victim));
        if units.size() == 0 {
            return false;
        }
        let victors = self.all_options(self.open(scene.victor));
        let pinned = self.pinnable(&victors);
        let count = |spots: &Spots| Piece::ALL.iter().map(|&it| spots[it].len()).sum::<u32>();
        let places = units.map(|unit| (unit, self.dead_ends(unit, &pinned, victors.squares())));
        let Some((unit, spots)) = places.min_by_key(|(_, spots)| count(spots)) else {
            return false;
        };
        self.remedies.push(Choice::Falls(unit as u8));
        self.offer(UnitSet::of(unit), &spots);
        true
    }

    /// Includes every spot on which a pin would leave a unit without a move along its line.
    fn pinnable(&self, options: &Spots) -> Spots {
        let mut pinners = *options;
        for unit in self.fixed(self.scene.victor) {
            let (piece, on) = self.picture.spots[unit];
            pinners[piece] |= on;
        }
        let seen = self.posts(self.king, self.solid);
        let lines = |piece: Piece| {
            let ends = seen[piece] & (pinners[piece] | pinners[Piece::Queen]);
            ends.into_iter()
                .fold(SquareSet::EMPTY, |all, end| all | attacks::between(self.king, end))
        };
        let (straight, slanting) = (lines(Piece::Rook), lines(Piece::Bishop));
        let mut spots = Spots::of(Piece::Rook, slanting);
        spots[Piece::Bishop] = straight;
        (spots[Piece::Knight], spots[Piece::Pawn]) = (straight | slanting, straight | slanting);
        spots
    }

    /// Includes every spot on which a unit could end without a move.
    fn dead_ends(&self, unit: usize, pinned: &Spots, victors: SquareSet) -> Spots {
        let (scene, picture) = (self.scene, self.picture);
        let friends = self.open(scene.victim).less(UnitSet::of(unit));
        let own = picture.taken[scene.victim] | scene.holes;
        let fillable = own | self.all_options(friends).squares();
        let mut spots = self.options(unit);
        for &form in forms(scene.cast.actors[unit].piece) {
            let shut_in = if form == Piece::Pawn {
                (fillable | self.solid | victors).advanced(scene.victor)
                    | SquareSet::rank(scene.victim.rank(7))
            } else {
                let is_narrow = |&on: &Square| {
                    (first_steps(form, on.into()) - own).len() <= friends.size().into()
                };
                let candidates = spots[form] - first_steps(form, !fillable);
                candidates.into_iter().filter(is_narrow).collect()
            };
            spots[form] &= shut_in | pinned[form];
        }
        spots
    }
}

/// The squares next to which a unit needs company to be shut in.
fn first_steps(piece: Piece, from: SquareSet) -> SquareSet {
    spread(piece, from, SquareSet::ALL, SquareSet::EMPTY)
}
