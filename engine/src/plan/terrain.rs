//! Where a unit can get to, a whole set of squares at a time, if only fixed obstacles count.

use std::ops::{Index, IndexMut};

use crate::board::{Piece, Side, Square, SquareSet};

/// More moves than any side has.
pub(super) const NEVER: u8 = 200;

/// Squares for each form that a unit may have. Only a pawn has more than one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Spots([SquareSet; 6]);

impl Spots {
    pub(super) const ALL: Spots = Spots([SquareSet::ALL; 6]);

    pub(super) fn of(piece: Piece, squares: impl Into<SquareSet>) -> Spots {
        let mut spots = Spots::default();
        spots[piece] = squares.into();
        spots
    }

    /// These squares, in every form of a unit that starts as `piece`.
    pub(super) fn in_any_form(piece: Piece, squares: SquareSet) -> Spots {
        let mut spots = Spots::default();
        forms(piece).iter().for_each(|&form| spots[form] = squares);
        spots
    }

    #[inline(always)]
    pub(super) fn squares(&self) -> SquareSet {
        self.0.iter().fold(SquareSet::EMPTY, |all, &squares| all | squares)
    }

    #[inline(always)]
    pub(super) fn with(&self, other: &Spots) -> Spots {
        Spots(std::array::from_fn(|form| self.0[form] | other.0[form]))
    }

    #[inline(always)]
    pub(super) fn shared(&self, other: &Spots) -> Spots {
        Spots(std::array::from_fn(|form| self.0[form] & other.0[form]))
    }

    /// These squares, in any form.
    #[inline(always)]
    pub(super) fn on(squares: SquareSet) -> Spots {
        Spots(std::array::from_fn(|form| Spots::ALL.0[form] & squares))
    }

    #[inline(always)]
    pub(super) fn less(&self, other: &Spots, squares: SquareSet) -> Spots {
        Spots(std::array::from_fn(|form| self.0[form] - other.0[form] - squares))
    }
}

impl Index<Piece> for Spots {
    type Output = SquareSet;

    #[inline(always)]
    fn index(&self, piece: Piece) -> &SquareSet {
        &self.0[piece as usize]
    }
}

impl IndexMut<Piece> for Spots {
    #[inline(always)]
    fn index_mut(&mut self, piece: Piece) -> &mut SquareSet {
        &mut self.0[piece as usize]
    }
}

/// What a unit that starts as `piece` can be in the end.
#[inline(always)]
pub(super) fn forms(piece: Piece) -> &'static [Piece] {
    let index = piece as usize;
    &Piece::ALL[if piece == Piece::Pawn { 1 } else { index }..=index]
}

/// The obstacles that one side meets throughout the play.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terrain {
    pub(super) side: Side,
    /// No unit enters or crosses these.
    pub(super) walls: SquareSet,
    /// The king does not enter these.
    pub(super) barred: SquareSet,
    /// Pawns capture on these only.
    pub(super) prey: SquareSet,
    /// A pawn is always on one of these or on the square above, so nothing slides between the two.
    pub(super) seams: SquareSet,
    /// Where a pawn cannot stay a pawn.
    pub(super) must_promote: SquareSet,
}

impl Terrain {
    pub(super) fn open(side: Side, holes: SquareSet) -> Terrain {
        Terrain {
            side,
            walls: holes,
            barred: SquareSet::EMPTY,
            prey: SquareSet::ALL,
            seams: SquareSet::EMPTY,
            must_promote: SquareSet::rank(side.rank(7)),
        }
    }

    /// Where an officer or king on one of these squares can move.
    #[inline(always)]
    pub(super) fn officer_moves(&self, piece: Piece, from: SquareSet) -> SquareSet {
        let barred = if piece == Piece::King { self.barred } else { SquareSet::EMPTY };
        spread(piece, from, self.walls, self.seams) - self.walls - barred
    }

    /// From where an officer or king can move to one of these squares.
    #[inline(always)]
    pub(super) fn officer_origins(&self, piece: Piece, to: SquareSet) -> SquareSet {
        let barred = if piece == Piece::King { self.barred } else { SquareSet::EMPTY };
        spread(piece, to - self.walls - barred, self.walls, self.seams)
    }

    #[inline(always)]
    pub(super) fn pawn_pushes(&self, from: SquareSet) -> SquareSet {
        from.pushed(self.side, self.walls)
    }

    #[inline(always)]
    pub(super) fn pawn_captures(&self, from: SquareSet) -> SquareSet {
        (from.advanced(self.side).beside() & self.prey) - self.walls
    }

    /// Where one move leads from these spots; with `as_capture`, one capture.
    #[inline(always)]
    pub(super) fn ahead(&self, piece: Piece, from: &Spots, as_capture: bool) -> Spots {
        let mut to = Spots::default();
        if piece != Piece::Pawn {
            to[piece] = self.officer_moves(piece, from[piece]);
            return to;
        }
        let pushes = if as_capture { SquareSet::EMPTY } else { self.pawn_pushes(from[piece]) };
        let advanced = pushes | self.pawn_captures(from[piece]);
        let promoted = advanced & SquareSet::rank(self.side.rank(7));
        to[piece] = advanced - self.must_promote;
        for form in Piece::PROMOTIONS {
            to[form] = promoted | self.officer_moves(form, from[form]);
        }
        to
    }

    /// From where one move leads to these spots.
    #[inline(always)]
    pub(super) fn behind(&self, piece: Piece, to: &Spots) -> Spots {
        let mut from = Spots::default();
        if piece != Piece::Pawn {
            from[piece] = self.officer_origins(piece, to[piece]);
            return from;
        }
        let (last_rank, back) = (SquareSet::rank(self.side.rank(7)), !self.side);
        let mut arrivals = to[piece] - self.must_promote;
        for form in Piece::PROMOTIONS {
            from[form] = self.officer_origins(form, to[form]);
            arrivals |= to[form] & last_rank;
        }
        let arrivals = arrivals - self.walls;
        let single = arrivals.advanced(back);
        let double = ((single & SquareSet::rank(self.side.rank(2))) - self.walls).advanced(back);
        from[piece] = single | double | (arrivals & self.prey).advanced(back).beside();
        from
    }
}

/// For each number of moves, the spots within that distance of some start or goal.
#[derive(Clone, Copy)]
pub(super) struct Rings<'a>(pub(super) &'a [Spots]);

impl Rings<'_> {
    #[inline(always)]
    pub(super) fn distance(self, piece: Piece, square: Square) -> u8 {
        self.0.iter().position(|ring| ring[piece].contains(square)).map_or(NEVER, |it| it as u8)
    }
}

/// The squares that an officer or king on one of these attacks.
#[inline(always)]
pub(super) fn spread(
    piece: Piece,
    from: SquareSet,
    walls: SquareSet,
    seams: SquareSet,
) -> SquareSet {
    if from.is_empty() {
        return from;
    }
    let both_ways = |set: SquareSet, shift: u32| SquareSet(set.0 << shift | set.0 >> shift);
    let (right, left) = (!SquareSet::file(0), !SquareSet::file(7));
    let along_files = || slide::<8>(from, walls, [!seams.advanced(Side::White), !seams]);
    let orthogonally = || along_files() | slide::<1>(from, walls, [right, left]);
    let diagonally =
        || slide::<9>(from, walls, [right, left]) | slide::<7>(from, walls, [left, right]);
    match piece {
        Piece::Queen => orthogonally() | diagonally(),
        Piece::Rook => orthogonally(),
        Piece::Bishop => diagonally(),
        Piece::Knight => {
            let [left, right] = from.flanks();
            both_ways(left | right, 16) | both_ways(left.flanks()[0] | right.flanks()[1], 8)
        }
        Piece::King | Piece::Pawn => from.neighbours(),
    }
}

/// Rides both ways along one line, by doubling. `entries` are the squares that a step up, and a
/// step down, can lead to.
#[inline(always)]
fn slide<const STEP: u32>(from: SquareSet, walls: SquareSet, entries: [SquareSet; 2]) -> SquareSet {
    let (mut up, mut open_up) = (from.0, (entries[0] - walls).0);
    let (mut down, mut open_down) = (from.0, (entries[1] - walls).0);
    for shift in [STEP, 2 * STEP, 4 * STEP] {
        up |= up << shift & open_up;
        open_up &= open_up << shift;
        down |= down >> shift & open_down;
        open_down &= open_down >> shift;
    }
    SquareSet(up << STEP & entries[0].0 | down >> STEP & entries[1].0)
}
