//! The orthodox position. It fits in one cache line, so every move makes a copy and none is undone.

use super::step::{Special, Step};
use crate::board::{BySide, Castling, Key, Piece, Side, Square, SquareSet, attacks};
use crate::rules::{Move, Setup};

/// A pawn on the first or last rank has no powers, as in Popeye. It belongs to its side's set
/// and to no piece's, so it only stands in the way.
#[derive(Clone, Debug)]
pub(crate) struct Position {
    pub(crate) sides: BySide<SquareSet>,
    pub(crate) kings: SquareSet,
    /// Rooks and queens.
    pub(crate) orthogonals: SquareSet,
    /// Bishops and queens.
    pub(crate) diagonals: SquareSet,
    pub(crate) knights: SquareSet,
    pub(crate) pawns: SquareSet,
    pub(crate) to_move: Side,
    /// One bit for each corner whose rook may castle: see [`castling_bit`].
    castling: u8,
    /// How many squares the pawn on `ep_pawn` has just passed over. After a move it stays zero
    /// unless an enemy pawn stands ready to capture en passant, so that more move orders transpose.
    ep_count: u8,
    ep_pawn: Square,
}

const fn castling_bit(corner: Square) -> u8 {
    1 << (corner.rank() / 7 * 2 + corner.file() / 7)
}

/// The castling rights that survive a move from or to a square.
static CASTLING_KEPT: [u8; 64] = {
    let mut kept = [15; 64];
    (kept[0], kept[4], kept[7]) = (!1, !3, !2);
    (kept[56], kept[60], kept[63]) = (!4, !12, !8);
    kept
};

impl Position {
    pub(crate) fn new(setup: &Setup) -> Position {
        let mut at = Position {
            sides: BySide::default(),
            kings: SquareSet::EMPTY,
            orthogonals: SquareSet::EMPTY,
            diagonals: SquareSet::EMPTY,
            knights: SquareSet::EMPTY,
            pawns: SquareSet::EMPTY,
            to_move: setup.to_move,
            castling: setup.castling().into_iter().map(castling_bit).sum(),
            ep_count: 0,
            ep_pawn: Square::new(0, 0),
        };
        for (square, unit) in setup.diagram.units() {
            let (side, piece) = unit.orthodox().expect("the task is orthodox");
            at.place(side, piece, square);
        }
        at.pawns -= SquareSet::END_RANKS;
        if let Some(step) = setup.double_step {
            (at.ep_count, at.ep_pawn) = (step.from.rank().abs_diff(step.to.rank()) - 1, step.to);
        }
        at
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> SquareSet {
        self.sides[Side::White] | self.sides[Side::Black]
    }

    /// All units but the pawns on the first and last ranks, which neither move nor attack.
    #[inline(always)]
    pub(crate) fn with_powers(&self) -> SquareSet {
        self.kings | self.orthogonals | self.diagonals | self.knights | self.pawns
    }

    #[inline(always)]
    pub(crate) fn king(&self, side: Side) -> Option<Square> {
        (self.kings & self.sides[side]).first()
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, piece: Piece) -> SquareSet {
        match piece {
            Piece::King => self.kings,
            Piece::Queen => self.orthogonals & self.diagonals,
            Piece::Rook => self.orthogonals - self.diagonals,
            Piece::Bishop => self.diagonals - self.orthogonals,
            Piece::Knight => self.knights,
            Piece::Pawn => self.pawns,
        }
    }

    pub(crate) fn piece_on(&self, square: Square) -> Option<Piece> {
        Piece::ALL.into_iter().find(|&piece| self.pieces(piece).contains(square))
    }

    /// The line pieces, of both sides, that would attack `square` on an open board.
    #[inline(always)]
    pub(crate) fn aiming_at(&self, square: Square) -> SquareSet {
        attacks::open_rook(square) & self.orthogonals
            | attacks::open_bishop(square) & self.diagonals
    }

    /// The units of `side` that attack `square` without needing an open line.
    #[inline(always)]
    pub(crate) fn leapers_attacking(&self, square: Square, side: Side) -> SquareSet {
        let leapers = attacks::knight(square) & self.knights
            | attacks::pawn(!side, square) & self.pawns
            | attacks::king(square) & self.kings;
        leapers & self.sides[side]
    }

    #[inline(always)]
    pub(crate) fn is_attacked(&self, square: Square, by: Side, occupied: SquareSet) -> bool {
        let lines = attacks::rook(square, occupied) & self.orthogonals
            | attacks::bishop(square, occupied) & self.diagonals;
        (lines & self.sides[by] | self.leapers_attacking(square, by)).any()
    }

    #[inline(always)]
    pub(crate) fn in_check(&self, side: Side) -> bool {
        self.king(side).is_some_and(|king| self.is_attacked(king, !side, self.occupied()))
    }

    #[inline(always)]
    pub(crate) fn may_castle(&self, side: Side) -> bool {
        self.castling >> (2 * side as u8) & 3 != 0
    }

    pub(crate) fn may_castle_with(&self, corner: Square) -> bool {
        self.castling & castling_bit(corner) != 0
    }

    /// Where a pawn of the side to move could capture en passant.
    #[inline(always)]
    pub(crate) fn ep_squares(&self) -> SquareSet {
        if self.ep_count == 0 {
            return SquareSet::EMPTY;
        }
        let nearest = SquareSet::of(self.ep_pawn).advanced(self.to_move);
        if self.ep_count == 1 { nearest } else { nearest | nearest.advanced(self.to_move) }
    }

    /// The position after a step, which may leave the mover in check.
    #[inline(always)]
    pub(crate) fn after(&self, step: Step) -> Position {
        let (us, from, to) = (self.to_move, step.departure(), step.arrival());
        let mut next = self.after_pass();
        next.clear(SquareSet::of(from) | to);
        next.place(us, step.arriving(), to);
        next.castling &= CASTLING_KEPT[from.index()] & CASTLING_KEPT[to.index()];
        match step.kind() {
            Special::None => {
                if step.arriving() == Piece::Pawn
                    && from.index() ^ to.index() == 16
                    && SquareSet::of(to).beside().meets(self.pawns & self.sides[!us])
                {
                    (next.ep_count, next.ep_pawn) = (1, to);
                }
            }
            Special::Promotion => {}
            Special::EnPassant => next.clear(self.ep_pawn.into()),
            Special::Castling => {
                let Castling { corner, crossed, .. } = Castling::towards(to);
                next.clear(corner.into());
                next.place(us, Piece::Rook, crossed);
            }
        }
        next
    }

    /// The position after a step, unless that leaves the mover in check.
    #[inline(always)]
    pub(crate) fn after_if_safe(&self, step: Step) -> Option<Position> {
        let next = self.after(step);
        (!next.in_check(self.to_move)).then_some(next)
    }

    /// The same position with the other side to move, and no right to capture en passant.
    #[inline(always)]
    pub(crate) fn after_pass(&self) -> Position {
        Position { to_move: !self.to_move, ep_count: 0, ep_pawn: Square::new(0, 0), ..*self }
    }

    #[inline(always)]
    fn clear(&mut self, squares: SquareSet) {
        self.sides[Side::White] -= squares;
        self.sides[Side::Black] -= squares;
        self.kings -= squares;
        self.orthogonals -= squares;
        self.diagonals -= squares;
        self.knights -= squares;
        self.pawns -= squares;
    }

    /// This has no branches, because the processor cannot predict which piece moves next.
    #[inline(always)]
    fn place(&mut self, side: Side, piece: Piece, square: Square) {
        let when = |wanted: bool| SquareSet(u64::from(wanted) << square.index());
        self.sides[Side::White] |= when(side == Side::White);
        self.sides[Side::Black] |= when(side == Side::Black);
        self.kings |= when(piece == Piece::King);
        self.orthogonals |= when(matches!(piece, Piece::Queen | Piece::Rook));
        self.diagonals |= when((piece == Piece::Queen) | (piece == Piece::Bishop));
        self.knights |= when(piece == Piece::Knight);
        self.pawns |= when(piece == Piece::Pawn);
    }

    /// The placement of the units in four words. A square's four bits together identify its unit.
    #[inline(always)]
    pub(crate) fn placement(&self) -> [u64; 4] {
        let powerless = self.occupied() - self.with_powers();
        [
            self.sides[Side::White].0,
            (self.orthogonals | self.kings | powerless).0,
            (self.diagonals | self.knights | powerless).0,
            (self.pawns | self.kings | self.knights | powerless).0,
        ]
    }

    /// The key is computed afresh and not updated move by move, since only a small share of the
    /// positions played is ever looked up.
    #[inline(always)]
    pub(crate) fn key(&self) -> Key {
        let rights = [self.to_move as u8, self.castling, self.ep_count, self.ep_pawn.index() as u8];
        let start = Key::START.with(u32::from_le_bytes(rights).into());
        self.placement().into_iter().fold(start, Key::with)
    }
}
