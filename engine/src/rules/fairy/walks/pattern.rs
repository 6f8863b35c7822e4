//! The vocabulary in which walks are described.

/// A leap such as the knight's (1, 2), standing for all its rotations and reflections.
pub(super) type Leap = (i8, i8);
pub(super) type Leaps = &'static [Leap];

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    Along(Track, Gait),
    /// Rides to a hurdle, and turns there for one step.
    Angle(Leaps, Turn),
    /// Two grasshopper moves, of which the first captures nothing.
    DoubleHop(Leaps),
    /// The hurdle stands halfway, or the arrival square does.
    Equi(Equi, Lines),
    /// Moves away from a unit or the edge, until the distance has doubled.
    Bounce(Leaps),
    /// Rides away from a unit beside it.
    PushOff(Leaps),
    /// Makes a leap as long as the distance to a hurdle.
    Radial(Radial, Lines),
    /// Goes on leaping or riding from every empty junction.
    Roam(Roam),
    /// A pawn's quiet advance, by these (file, rank) steps as White sees them.
    Advance(Leaps),
    /// A pawn's capture, also en passant.
    Strike(Leaps),
    /// The same, landing one step beyond the victim.
    MarineStrike,
    Quiet(&'static Pattern),
    Capture(&'static Pattern),
    Where(Limit, &'static Pattern),
}

/// A sequence of squares to travel along.
#[derive(Clone, Copy)]
pub(super) enum Track {
    Straight(Leaps),
    /// Straight, and only in these directions as White sees them.
    Directed(Leaps),
    /// Knight leaps round a circle.
    Rose,
    /// Two leaps in turn, which add up to one of the second list.
    Zigzag(Leaps, Leaps),
    /// Knight leaps, each passing over the square that lies orthogonally next.
    Mao,
    /// Likewise, diagonally.
    Moa,
    /// A knight leap, and then dabbaba leaps the same way.
    Cat,
    /// Diagonals that are reflected on an edge square, up to this many times.
    Reflecting(u8),
    /// Diagonals that are reflected once by the very rim of the board.
    Cardinal,
}

/// How a track is travelled.
#[derive(Clone, Copy)]
pub(super) enum Gait {
    /// Over empty squares, for up to this many.
    Free(usize),
    /// Over this many hurdles, the first within `approach`, to land `beyond` the last.
    Hop { hurdles: usize, approach: usize, beyond: (usize, usize) },
    /// Captures the hurdle, which stands within this distance, and lands right behind it.
    Locust(usize),
}

pub(super) const FAR: usize = usize::MAX;

#[derive(Clone, Copy)]
pub(super) enum Turn {
    /// In eighths of a full turn, either way.
    By(u8),
    /// The knight leaps that lie closest to the way it came.
    Slight,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Equi {
    Hopper,
    /// A hopper that turns a right angle over the hurdle.
    Eagle,
    Stopper,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lines {
    /// Any direction. Units between can block it, on queen lines only.
    Blockable,
    Nonstop,
    Queen,
    QueenNonstop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Radial {
    /// From the hurdle, which must be an enemy.
    Knight,
    /// From the hurdle.
    Tree,
    /// From its own square.
    Leaf,
}

#[derive(Clone, Copy)]
pub(super) struct Roam {
    pub(super) rides: bool,
    pub(super) turns_on_edge_only: bool,
    pub(super) most_legs: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Limit {
    /// Towards the eighth rank, whatever the colour.
    Up,
    Down,
    /// Starts or ends on the edge, but not both.
    EdgeOnce,
    FromFiles(&'static str),
    FromFarHalf,
    /// Not from the own first rank, unless pawns may move there.
    AsPawn,
    /// Likewise, from the last rank.
    AsReversePawn,
}
