//! Flaws that show once the resting units are taken to stand at home: lines that they close,
//! checks that must not be, and defences against the mate.
//!
//! A flaw that involves a resting unit is first narrowed down by deciding whether it stays.

use super::flaws::Critic;
use crate::board::{Piece, Side, Square, SquareSet, attacks};
use crate::plan::cast::UnitSet;
use crate::plan::terrain::Spots;

impl Critic<'_> {
    fn resting(&self) -> UnitSet {
        self.picture.resting(self.scene)
    }

    fn present(&self, side: Side) -> UnitSet {
        self.resting().with(self.picture.fixed).among(self.scene.cast.sides[side])
    }

    fn crowd(&self) -> SquareSet {
        self.solid | self.picture.squares(self.resting())
    }

    pub(super) fn has_shaded_guard(&mut self) -> bool {
        let guards = self.fixed(self.scene.victor);
        let flights = self.field() - self.attacked_by(guards, self.screening(self.crowd()));
        let Some(flight) = flights.first() else { return false };
        let sees = |&unit: &usize| {
            self.attacked_by(UnitSet::of(unit), self.screening(self.solid)).contains(flight)
        };
        let line =
            { guards }.find(sees).map(|it| attacks::between(self.picture.spots[it].1, flight));
        let is_in_line =
            |&unit: &usize| line.is_some_and(|it| it.contains(self.picture.spots[unit].1));
        self.resting().find(is_in_line).map(|unit| self.offer_to_settle(unit)).is_some()
    }

    /// A check to the victor's king, one in a stalemate, or a second that no move could give.
    pub(super) fn has_wrong_check(&mut self) -> bool {
        let (picture, crowd) = (self.picture, self.crowd());
        for side in [self.scene.victim, self.scene.victor] {
            let Some(king) = self.scene.cast.kings.among(self.present(side)).next() else {
                continue;
            };
            let target = picture.spots[king].1;
            for unit in self.present(!side) {
                let (piece, on) = picture.spots[unit];
                let is_wanted = || {
                    side == self.scene.victim
                        && (picture.checker == Some(unit as u8) || self.may_also_check(piece, on))
                };
                if attacks::of(!side, piece, on, crowd).contains(target) && !is_wanted() {
                    match [unit, king].into_iter().find(|&it| self.resting().has(it)) {
                        Some(resting) => self.offer_to_settle(resting),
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
        let (victor, first) = (self.scene.victor, self.picture.spots[usize::from(checker)]);
        let line = |on| attacks::between(on, self.king);
        let discovers = |(piece, on): (Piece, Square), rear: Square| {
            let back = SquareSet::of(on).advanced(!victor);
            let as_pawn = back | back.beside() | back.advanced(!victor);
            let origins = match piece {
                Piece::Pawn => as_pawn,
                _ if on.rank() == victor.rank(7) => {
                    as_pawn | attacks::on_open_board(victor, piece, on)
                }
                _ => attacks::on_open_board(victor, piece, on),
            };
            origins.meets(line(rear))
        };
        // A capture en passant vacates two squares of the fifth rank.
        let (cast, fifth) = (&self.scene.cast, SquareSet::rank(victor.rank(4)));
        let in_passing = |(piece, on): (Piece, Square), rear: Square| {
            line(rear).meets(fifth)
                && (line(on).meets(fifth) || piece == Piece::Pawn && on.rank() == victor.rank(5))
                && Side::BOTH.into_iter().all(|side| cast.pawns.among(cast.sides[side]).size() > 0)
        };
        [(first, on), ((piece, on), first.1)]
            .into_iter()
            .any(|(front, rear)| discovers(front, rear) || in_passing(front, rear))
    }

    /// Takes a fixed defender first, since it has fewer remedies.
    pub(super) fn has_defence(&mut self) -> bool {
        let (scene, picture) = (self.scene, self.picture);
        let Some(checker) = picture.checker.map(usize::from) else { return false };
        let posts = self.posts(self.king, self.solid);
        let is_second = |&(piece, on): &(Piece, Square)| {
            posts[piece].contains(on) && self.may_also_check(piece, on)
        };
        let mut others = self.fixed(scene.victor).less(UnitSet::of(checker));
        if others.any(|unit| is_second(&picture.spots[unit])) {
            return false;
        }
        let (crowd, source) = (self.crowd(), picture.spots[checker].1);
        let defenders = self.present(scene.victim).less(scene.cast.kings);
        for unit in defenders.among(picture.fixed).chain(defenders.less(picture.fixed)) {
            let (piece, from) = picture.spots[unit];
            let range = attacks::of(scene.victim, piece, from, crowd);
            let parries = match piece {
                Piece::Pawn => range & source | self.pushes(from, crowd) & picture.clear,
                _ => range & (picture.clear | source),
            };
            let Some(to) = parries.first().filter(|_| !self.is_pinned(from)) else { continue };
            if !picture.fixed.has(unit) {
                self.offer_to_settle(unit);
                return true;
            }
            // The three kinds of remedy use different squares, so none is listed twice.
            self.offer_anyone(attacks::between(from, to));
            self.offer(self.open(scene.victor), &self.pinning_posts(from));
            let mut seconds = posts.less(&Spots::default(), attacks::between(from, to));
            let candidates = self.all_options(self.open(scene.victor)).shared(&seconds);
            for piece in Piece::ALL {
                let fit =
                    candidates[piece].into_iter().filter(|&on| self.may_also_check(piece, on));
                seconds[piece] = fit.collect();
            }
            self.offer(self.open(scene.victor), &seconds);
            return true;
        }
        false
    }

    fn pushes(&self, from: Square, crowd: SquareSet) -> SquareSet {
        SquareSet::of(from).pushed(self.scene.victim, crowd)
    }

    /// From where the victor would pin the unit on a square.
    pub(super) fn pinning_posts(&self, on: Square) -> Spots {
        let solid = self.solid | on;
        let (seen, beyond) = (self.posts(self.king, solid), self.posts(self.king, solid - on));
        let mut posts = Spots::default();
        for piece in [Piece::Queen, Piece::Rook, Piece::Bishop] {
            posts[piece] = beyond[piece] - seen[piece];
        }
        posts
    }

    pub(super) fn is_pinned(&self, on: Square) -> bool {
        attacks::ray(self.king, on).meets(self.picture.taken[self.scene.victor]) && {
            let posts = self.pinning_posts(on);
            let mut spots = self.fixed(self.scene.victor).map(|unit| self.picture.spots[unit]);
            spots.any(|(piece, on)| posts[piece].contains(on))
        }
    }
}
