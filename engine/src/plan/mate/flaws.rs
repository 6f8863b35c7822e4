//! Finds a flaw in a picture, and lists every remedy. Here: the king, the check and the flights.
//!
//! Guards are judged with only the fixed units in the way. More units can only close lines, so a
//! flight that is open now is open in the end too, unless a new unit blocks or guards it.

use super::Painter;
use super::picture::{Choice, Picture};
use super::scene::Scene;
use crate::board::{BySide, Piece, Side, Square, SquareSet, attacks};
use crate::plan::cast::UnitSet;
use crate::plan::terrain::{Spots, forms};

/// A picture whose king is placed, under examination.
pub(super) struct Critic<'a> {
    pub(super) scene: &'a Scene,
    pub(super) picture: &'a Picture,
    pub(super) king: Square,
    pub(super) solid: SquareSet,
    denied: &'a [Spots],
    pub(super) remedies: &'a mut Vec<Choice>,
}

impl Painter<'_> {
    /// Appends the remedies for one flaw, unless the picture has none.
    pub(super) fn list_remedies(&mut self, picture: &Picture) -> bool {
        let scene = self.scene;
        let mut critic = Critic {
            scene,
            picture,
            king: picture.king.unwrap_or(Square::new(0, 0)),
            solid: picture.solid(scene),
            denied: &self.denied,
            remedies: &mut self.choices,
        };
        critic.lacks_last_move()
            || critic.lacks_king()
            || scene.is_mate && critic.lacks_check()
            || critic.has_flight()
            || !scene.is_mate && critic.has_mobile_unit()
            || critic.has_shaded_guard()
            || critic.has_wrong_check()
            || scene.is_mate && critic.has_defence()
    }
}

impl Critic<'_> {
    /// Where an open unit may still end.
    #[inline(always)]
    pub(super) fn options(&self, unit: usize) -> Spots {
        let (scene, picture) = (self.scene, self.picture);
        let reach = scene.within(unit, picture.allowance(scene, unit));
        let mut spots = reach.less(&self.denied[unit], self.solid | picture.clear);
        if picture.evicted.has(unit) {
            let (piece, home) = picture.spots[unit];
            spots[piece] -= home;
        }
        if scene.cast.kings.has(unit) && picture.king.is_some() {
            spots[Piece::King] -= attacks::king(self.king);
        }
        spots
    }

    #[inline(always)]
    pub(super) fn all_options(&self, units: UnitSet) -> Spots {
        units.fold(Spots::default(), |all, unit| all.with(&self.options(unit)))
    }

    #[inline(always)]
    pub(super) fn open(&self, side: Side) -> UnitSet {
        self.picture.open(self.scene, side)
    }

    /// Lists that one of these units ends on one of these spots.
    #[inline(always)]
    pub(super) fn offer(&mut self, units: UnitSet, spots: &Spots) {
        self.offer_as(Choice::Stands, units, spots);
    }

    #[inline(always)]
    fn offer_as(&mut self, choice: fn(u8, Piece, Square) -> Choice, units: UnitSet, spots: &Spots) {
        for unit in units {
            let options = self.options(unit).shared(spots);
            for &form in forms(self.scene.cast.actors[unit].piece) {
                for on in options[form] {
                    self.remedies.push(choice(unit as u8, form, on));
                }
            }
        }
    }

    pub(super) fn offer_anyone(&mut self, squares: SquareSet) {
        let units = self.open(Side::White).with(self.open(Side::Black));
        self.offer(units, &Spots::on(squares));
    }

    /// Lists that a resting unit ends as it began, or does not.
    pub(super) fn offer_to_settle(&mut self, unit: usize) {
        let (piece, home) = self.picture.spots[unit];
        self.offer(UnitSet::of(unit), &Spots::of(piece, home));
        self.remedies.push(Choice::Leaves(unit as u8));
    }

    /// From where the victor's units would attack a square.
    #[inline(always)]
    pub(super) fn posts(&self, target: Square, occupied: SquareSet) -> Spots {
        let mut posts = Spots::default();
        posts[Piece::Rook] = attacks::rook(target, occupied);
        posts[Piece::Bishop] = attacks::bishop(target, occupied);
        posts[Piece::Queen] = posts[Piece::Rook] | posts[Piece::Bishop];
        posts[Piece::Knight] = attacks::knight(target);
        posts[Piece::King] = attacks::king(target);
        posts[Piece::Pawn] = attacks::pawn(self.scene.victim, target);
        posts
    }

    /// The squares that these of the victor's units attack.
    #[inline(always)]
    pub(super) fn attacked_by(&self, units: UnitSet, occupied: SquareSet) -> SquareSet {
        units.fold(SquareSet::EMPTY, |all, unit| {
            let (piece, on) = self.picture.spots[unit];
            all | attacks::of(self.scene.victor, piece, on, occupied)
        })
    }

    pub(super) fn fixed(&self, side: Side) -> UnitSet {
        self.picture.fixed.among(self.scene.cast.sides[side])
    }

    /// A side with a single move is best pinned down at once.
    fn lacks_last_move(&mut self) -> bool {
        let (scene, victor) = (self.scene, self.scene.victor);
        let is_due = scene.clock.moves[victor] == 1 && self.picture.spare[victor] == 1;
        for unit in Some(self.open(victor)).filter(|_| is_due).unwrap_or_default() {
            let elsewhere = Spots::ALL.less(scene.within(unit, 0), SquareSet::EMPTY);
            self.offer(UnitSet::of(unit), &elsewhere);
        }
        is_due
    }

    fn lacks_king(&mut self) -> bool {
        let (cast, picture) = (&self.scene.cast, self.picture);
        if picture.king.is_some() {
            return false;
        }
        let barred = self.attacked_by(picture.fixed.among(cast.kings), SquareSet::ALL);
        self.offer(
            cast.kings.among(self.open(self.scene.victim)),
            &Spots::of(Piece::King, !barred),
        );
        true
    }

    fn lacks_check(&mut self) -> bool {
        if self.picture.checker.is_some() {
            return false;
        }
        let mut posts = self.posts(self.king, self.solid);
        posts[Piece::King] = SquareSet::EMPTY;
        for unit in self.fixed(self.scene.victor) {
            let (piece, on) = self.picture.spots[unit];
            self.remedies
                .extend(posts[piece].contains(on).then_some(Choice::Checks(unit as u8, piece, on)));
        }
        self.offer_as(Choice::Checks, self.open(self.scene.victor), &posts);
        true
    }

    /// The king's neighbours that need a guard.
    pub(super) fn field(&self) -> SquareSet {
        attacks::king(self.king) - self.picture.taken[self.scene.victim] - self.scene.holes
    }

    /// In a mate the king hides no square behind itself. In a stalemate no line reaches it.
    pub(super) fn screening(&self, occupied: SquareSet) -> SquareSet {
        if self.scene.is_mate { occupied - self.king } else { occupied }
    }

    /// Takes the flight with the fewest remedies.
    fn has_flight(&mut self) -> bool {
        let (victor, victim) = (self.scene.victor, self.scene.victim);
        let occupied = self.screening(self.solid);
        let flights = self.field() - self.attacked_by(self.fixed(victor), occupied);
        if flights.is_empty() {
            return false;
        }
        let options = BySide(Side::BOTH.map(|side| self.all_options(self.open(side))));
        let mut guards = options[victor];
        if !self.scene.is_mate {
            guards = guards.less(&self.posts(self.king, SquareSet::ALL), SquareSet::EMPTY);
        }
        let (mut hardest, mut unguardable) = (None, SquareSet::EMPTY);
        for flight in flights {
            let posts = self.posts(flight, occupied).shared(&guards);
            let (count, may_block) =
                (posts.squares().len(), options[victim].squares().contains(flight));
            if count == 0 && !may_block {
                return true;
            } else if count == 0 {
                unguardable |= flight;
            }
            let count = 2 * count + u32::from(may_block);
            if hardest.as_ref().is_none_or(|&(fewest, _, _)| count < fewest) {
                hardest = Some((count, flight, posts));
            }
        }
        if let Some((_, flight, posts)) = hardest.filter(|_| self.can_block(unguardable)) {
            self.offer(self.open(victor), &posts);
            self.offer(self.open(victim), &Spots::on(SquareSet::of(flight)));
        }
        true
    }

    /// False only if the victim lacks the units or the moves to fill all these squares.
    pub(super) fn can_block(&self, mut squares: SquareSet) -> bool {
        let (scene, picture) = (self.scene, self.picture);
        let (blockers, mut spare) =
            (self.open(scene.victim), u32::from(picture.spare[scene.victim]));
        if !squares.has_several() || squares.len() > blockers.size().into() {
            return !squares.has_several();
        }
        for more in 0.. {
            for unit in blockers {
                squares -= scene.within(unit, picture.spent[unit] + more).squares();
            }
            match spare.checked_sub(squares.len()) {
                Some(left) if squares.any() => spare = left,
                left => return left.is_some(),
            }
        }
        true
    }
}
