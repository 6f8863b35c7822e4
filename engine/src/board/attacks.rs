//! Attack tables, all built at compile time.
//!
//! Line pieces use kindergarten bitboards: a multiplication gathers the six inner squares of a
//! line into an index. The tables take 8 KiB, so they stay in the first-level cache and cost a
//! short run no start-up time.

use super::{Piece, Side, Square, SquareSet};

type Direction = (i8, i8);

const ORTHOGONALS: [Direction; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONALS: [Direction; 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
const ALL_WAYS: [Direction; 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];
const KNIGHT_LEAPS: [Direction; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

const A_FILE: u64 = SquareSet::file(0).0;
const B_FILE: u64 = SquareSet::file(1).0;
/// Multiplying the a-file by this diagonal turns its six inner squares into the top six bits.
const C7_H2: u64 = 0x0004_0810_2040_8000;

static KING: [u64; 64] = rides(&ALL_WAYS, !0);
static KNIGHT: [u64; 64] = rides(&KNIGHT_LEAPS, !0);
static PAWN: [[u64; 64]; 2] = [rides(&[(-1, 1), (1, 1)], !0), rides(&[(-1, -1), (1, -1)], !0)];
static ROOK: [u64; 64] = rides(&ORTHOGONALS, 0);
static BISHOP: [u64; 64] = rides(&DIAGONALS, 0);
static QUEEN: [u64; 64] = rides(&ALL_WAYS, 0);
static QUEEN_OR_KNIGHT: [u64; 64] = {
    let (mut table, mut square) = (QUEEN, 0);
    while square < 64 {
        table[square] |= KNIGHT[square];
        square += 1;
    }
    table
};
static RANK: [u64; 64] = rides(&[(1, 0), (-1, 0)], 0);
static RISING: [u64; 64] = rides(&[(1, 1), (-1, -1)], 0);
static FALLING: [u64; 64] = rides(&[(1, -1), (-1, 1)], 0);

/// The attacks along a rank, repeated on all eight ranks. It is indexed by the rook's file and by
/// the occupancy of the six inner squares.
static ALONG_RANK: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut entry = 0;
    while entry < 512 {
        let (file, inner) = (entry / 64, entry % 64);
        let from = Square::new(file as u8, 0);
        table[file][inner] = ride(from, &[(1, 0), (-1, 0)], (inner as u64) << 1) * A_FILE;
        entry += 1;
    }
    table
};

/// The attacks along the a-file, indexed by the rook's rank and by the gathered occupancy.
static ALONG_FILE: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut entry = 0;
    while entry < 512 {
        let (rank, inner) = (entry / 64, entry as u64 % 64);
        let (mut occupied, mut bit) = (0, 0);
        while bit < 6 {
            occupied |= (inner >> bit & 1) << (8 * (bit + 1));
            bit += 1;
        }
        let from = Square::new(0, rank as u8);
        table[rank][gather_file(occupied)] = ride(from, &[(0, 1), (0, -1)], occupied);
        entry += 1;
    }
    table
};

/// For two squares on a line, the ray that starts beside the first and runs through the second.
static RAY: [[u64; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut entry = 0;
    while entry < 512 {
        let (from, way) = (entry / 8, entry % 8);
        let ray = ride(Square::from_index(from as u8), &[ALL_WAYS[way]], 0);
        let mut rest = ray;
        while rest != 0 {
            table[from][rest.trailing_zeros() as usize] = ray;
            rest &= rest - 1;
        }
        entry += 1;
    }
    table
};

const fn ride(from: Square, ways: &[Direction], occupied: u64) -> u64 {
    let (mut reached, mut way) = (0, 0);
    while way < ways.len() {
        let mut square = from;
        while let Some(next) = square.offset(ways[way].0, ways[way].1) {
            reached |= SquareSet::of(next).0;
            if SquareSet(occupied).contains(next) {
                break;
            }
            square = next;
        }
        way += 1;
    }
    reached
}

/// A rider's attacks from each square. On a full board, they are those of the matching leaper.
const fn rides(ways: &[Direction], occupied: u64) -> [u64; 64] {
    let mut table = [0; 64];
    let mut square = 0;
    while square < 64 {
        table[square] = ride(Square::from_index(square as u8), ways, occupied);
        square += 1;
    }
    table
}

const fn gather_file(a_file: u64) -> usize {
    (a_file.wrapping_mul(C7_H2) >> 58) as usize
}

#[inline(always)]
fn along(line: u64, from: Square, occupied: SquareSet) -> u64 {
    let inner = (occupied.0 & line).wrapping_mul(B_FILE) >> 58;
    ALONG_RANK[from.file() as usize][inner as usize] & line
}

#[inline(always)]
pub(crate) fn rook(from: Square, occupied: SquareSet) -> SquareSet {
    let inner = gather_file(occupied.0 >> from.file() & A_FILE);
    let file = ALONG_FILE[from.rank() as usize][inner] << from.file();
    SquareSet(file | along(RANK[from.index()], from, occupied))
}

#[inline(always)]
pub(crate) fn bishop(from: Square, occupied: SquareSet) -> SquareSet {
    let (rising, falling) = (RISING[from.index()], FALLING[from.index()]);
    SquareSet(along(rising, from, occupied) | along(falling, from, occupied))
}

#[inline(always)]
pub(crate) fn king(from: Square) -> SquareSet {
    SquareSet(KING[from.index()])
}

#[inline(always)]
pub(crate) fn knight(from: Square) -> SquareSet {
    SquareSet(KNIGHT[from.index()])
}

#[inline(always)]
pub(crate) fn pawn(side: Side, from: Square) -> SquareSet {
    SquareSet(PAWN[side as usize][from.index()])
}

#[inline(always)]
pub(crate) fn open_rook(from: Square) -> SquareSet {
    SquareSet(ROOK[from.index()])
}

#[inline(always)]
pub(crate) fn open_bishop(from: Square) -> SquareSet {
    SquareSet(BISHOP[from.index()])
}

#[inline(always)]
pub(crate) fn of(side: Side, piece: Piece, from: Square, occupied: SquareSet) -> SquareSet {
    match piece {
        Piece::Queen => rook(from, occupied) | bishop(from, occupied),
        Piece::Rook => rook(from, occupied),
        Piece::Bishop => bishop(from, occupied),
        _ => on_open_board(side, piece, from),
    }
}

#[inline(always)]
pub(crate) fn on_open_board(side: Side, piece: Piece, from: Square) -> SquareSet {
    Sight::of(side, piece).from(from)
}

/// The squares that lead from beside `from`, through `through`, to the edge. The set is empty
/// unless a queen could move that way.
#[inline(always)]
pub(crate) fn ray(from: Square, through: Square) -> SquareSet {
    SquareSet(RAY[from.index()][through.index()])
}

#[inline(always)]
pub(crate) fn between(one: Square, other: Square) -> SquareSet {
    ray(one, other) & ray(other, one)
}

/// What one kind of unit attacks on an open board, by its square.
#[derive(Clone, Copy)]
pub(crate) struct Sight(&'static [u64; 64]);

impl Sight {
    /// The squares that a pawn could attack after any promotion: a queen's and a knight's.
    pub(crate) const PROMOTED: Sight = Sight(&QUEEN_OR_KNIGHT);

    #[inline(always)]
    pub(crate) fn of(side: Side, piece: Piece) -> Sight {
        Sight(match piece {
            Piece::King => &KING,
            Piece::Queen => &QUEEN,
            Piece::Rook => &ROOK,
            Piece::Bishop => &BISHOP,
            Piece::Knight => &KNIGHT,
            Piece::Pawn => &PAWN[side as usize],
        })
    }

    #[inline(always)]
    pub(crate) fn from(self, square: Square) -> SquareSet {
        SquareSet(self.0[square.index()])
    }

    /// The squares of `among` that are in sight from all these squares.
    #[inline(always)]
    pub(crate) fn covering(self, squares: SquareSet, among: SquareSet) -> SquareSet {
        squares.into_iter().fold(among, |among, square| among & self.from(square))
    }
}
