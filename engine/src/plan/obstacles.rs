//! Works out where a unit can get to if only permanent obstacles stand in its way.
//!
//! It handles a whole set of squares at a time. Units that may move are ignored, so a distance
//! found here is never more than the real one.

use std::ops::{Index, IndexMut};

use crate::board::{Piece, Side, Square, SquareSet};

/// The distance to a square that cannot be reached. It is more moves than any side has.
pub(super) const NEVER: u8 = 200;

/// A set of squares for each form that a unit may have, such as "a pawn on e7, or a queen or knight
/// on e8". Only a pawn has more than one form, since only it can promote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PieceSquares([SquareSet; 6]);

impl PieceSquares {
    pub(super) const ALL: PieceSquares = PieceSquares([SquareSet::ALL; 6]);

    pub(super) fn of(piece: Piece, squares: impl Into<SquareSet>) -> PieceSquares {
        let mut placements = PieceSquares::default();
        placements[piece] = squares.into();
        placements
    }

    /// These squares, in every form of a unit that starts as `piece`.
    pub(super) fn in_any_form(piece: Piece, squares: SquareSet) -> PieceSquares {
        let mut placements = PieceSquares::default();
        forms(piece).iter().for_each(|&form| placements[form] = squares);
        placements
    }

    #[inline(always)]
    pub(super) fn squares(&self) -> SquareSet {
        self.0.iter().fold(SquareSet::EMPTY, |all, &squares| all | squares)
    }

    #[inline(always)]
    pub(super) fn with(&self, other: &PieceSquares) -> PieceSquares {
        PieceSquares(std::array::from_fn(|form| self.0[form] | other.0[form]))
    }

    #[inline(always)]
    pub(super) fn shared(&self, other: &PieceSquares) -> PieceSquares {
        PieceSquares(std::array::from_fn(|form| self.0[form] & other.0[form]))
    }

    /// These squares, in any form.
    #[inline(always)]
    pub(super) fn on(squares: SquareSet) -> PieceSquares {
        PieceSquares(std::array::from_fn(|form| PieceSquares::ALL.0[form] & squares))
    }

    /// Removes what `other` holds, and also `squares` in every form.
    #[inline(always)]
    pub(super) fn less(&self, other: &PieceSquares, squares: SquareSet) -> PieceSquares {
        PieceSquares(std::array::from_fn(|form| self.0[form] - other.0[form] - squares))
    }
}

impl Index<Piece> for PieceSquares {
    type Output = SquareSet;

    #[inline(always)]
    fn index(&self, piece: Piece) -> &SquareSet {
        &self.0[piece as usize]
    }
}

impl IndexMut<Piece> for PieceSquares {
    #[inline(always)]
    fn index_mut(&mut self, piece: Piece) -> &mut SquareSet {
        &mut self.0[piece as usize]
    }
}

/// The pieces that a unit which starts as `piece` can be in the end.
#[inline(always)]
pub(super) fn forms(piece: Piece) -> &'static [Piece] {
    let index = piece as usize;
    &Piece::ALL[if piece == Piece::Pawn { 1 } else { index }..=index]
}

/// The obstacles that one side meets throughout the play.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacles {
    pub(super) side: Side,
    /// No unit enters or crosses these squares.
    pub(super) walls: SquareSet,
    /// The king does not enter these squares, because they are always guarded.
    pub(super) barred: SquareSet,
    /// Pawns capture only on these squares.
    pub(super) pawn_targets: SquareSet,
    /// Some pawn always stands on such a square or on the one above it. If a pawn's only move is
    /// e3-e4, for example, then no rook ever slides across both e3 and e4.
    pub(super) file_barriers: SquareSet,
    /// The squares on which a pawn cannot stay a pawn.
    pub(super) must_promote: SquareSet,
}

impl Obstacles {
    pub(super) fn open(side: Side, holes: SquareSet) -> Obstacles {
        Obstacles {
            side,
            walls: holes,
            barred: SquareSet::EMPTY,
            pawn_targets: SquareSet::ALL,
            file_barriers: SquareSet::EMPTY,
            must_promote: SquareSet::rank(side.rank(7)),
        }
    }

    /// The squares to which an officer or king can move from any of these.
    #[inline(always)]
    pub(super) fn officer_moves(&self, piece: Piece, from: SquareSet) -> SquareSet {
        let barred = if piece == Piece::King { self.barred } else { SquareSet::EMPTY };
        attacks_from_any(piece, from, self.walls, self.file_barriers) - self.walls - barred
    }

    /// The squares from which an officer or king can move to any of these.
    #[inline(always)]
    pub(super) fn officer_origins(&self, piece: Piece, to: SquareSet) -> SquareSet {
        let barred = if piece == Piece::King { self.barred } else { SquareSet::EMPTY };
        attacks_from_any(piece, to - self.walls - barred, self.walls, self.file_barriers)
    }

    #[inline(always)]
    pub(super) fn pawn_pushes(&self, from: SquareSet) -> SquareSet {
        from.pushed(self.side, self.walls)
    }

    #[inline(always)]
    pub(super) fn pawn_captures(&self, from: SquareSet) -> SquareSet {
        (from.advanced(self.side).beside() & self.pawn_targets) - self.walls
    }

    /// Where a unit that started as `piece` can be one move after standing anywhere in `from`. With
    /// `as_capture`, that move must be a capture.
    #[inline(always)]
    pub(super) fn one_move_after(
        &self,
        piece: Piece,
        from: &PieceSquares,
        as_capture: bool,
    ) -> PieceSquares {
        let mut to = PieceSquares::default();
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

    /// Where a unit that started as `piece` can have been one move before standing anywhere in
    /// `to`.
    #[inline(always)]
    pub(super) fn one_move_before(&self, piece: Piece, to: &PieceSquares) -> PieceSquares {
        let mut from = PieceSquares::default();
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
        from[piece] = single | double | (arrivals & self.pawn_targets).advanced(back).beside();
        from
    }
}

/// The layers of a breadth-first search. Layer `n` holds every placement that is at most `n` moves
/// away from some start or goal.
#[derive(Clone, Copy)]
pub(super) struct DistanceLayers<'a>(pub(super) &'a [PieceSquares]);

impl DistanceLayers<'_> {
    #[inline(always)]
    pub(super) fn distance(self, piece: Piece, square: Square) -> u8 {
        self.0.iter().position(|layer| layer[piece].contains(square)).map_or(NEVER, |it| it as u8)
    }
}

/// The squares that an officer or king on one of these attacks.
#[inline(always)]
pub(super) fn attacks_from_any(
    piece: Piece,
    from: SquareSet,
    walls: SquareSet,
    file_barriers: SquareSet,
) -> SquareSet {
    if from.is_empty() {
        return from;
    }
    let both_ways = |set: SquareSet, shift: u32| SquareSet(set.0 << shift | set.0 >> shift);
    let (right, left) = (!SquareSet::file(0), !SquareSet::file(7));
    let along_files =
        || slide::<8>(from, walls, [!file_barriers.advanced(Side::White), !file_barriers]);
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

/// Slides both ways along one kind of line, by Kogge-Stone fill. `entries` are the squares that a
/// step up, and a step down, can lead to without wrapping round the board or crossing a barrier.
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
