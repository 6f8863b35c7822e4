//! The patterns from which walks are put together.
//!
//! A grasshopper, for example, goes `Along` the queen's `Straight` tracks, with a `Hop` over one
//! hurdle to the square right behind it.

/// A leap such as the knight's (1, 2), standing for all its rotations and reflections.
pub(super) type Leap = (i8, i8);
pub(super) type Leaps = &'static [Leap];

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    /// Travels along a track.
    Along(Track, Gait),
    /// Rides to a hurdle, and turns there for one step.
    Angle(Leaps, Turn),
    /// Two grasshopper moves, of which the first captures nothing.
    DoubleHop(Leaps),
    /// Moves so that the hurdle is halfway, as an equihopper, or so that the arrival square is
    /// halfway to the hurdle, as an equistopper.
    Equi(Equi, Lines),
    /// Moves away from a unit or the edge, until the distance has doubled.
    Bounce(Leaps),
    /// Rides away from a unit beside it.
    PushOff(Leaps),
    /// Makes a leap as long as the distance to a hurdle.
    Radial(Radial, Lines),
    /// Makes several knight's or nightrider's moves in a row, turning on empty squares, as an
    /// ubiubi does.
    Roam(Roam),
    /// A pawn's quiet advance, by these (file, rank) steps as White sees them.
    Advance(Leaps),
    /// A pawn's capture, also en passant.
    PawnCapture(Leaps),
    /// A marine pawn's capture, which lands one step beyond the victim.
    MarinePawnCapture,
    /// The inner pattern, but only for moves that do not capture.
    Quiet(&'static Pattern),
    /// The inner pattern, but only for captures.
    Capture(&'static Pattern),
    /// The inner pattern, but only for the moves that the limit allows.
    Where(Limit, &'static Pattern),
}

impl Pattern {
    /// This is false only if the routes are the same for both sides, and however far pawns advance.
    pub(super) fn depends_on_side(&self) -> bool {
        use Pattern::*;
        match self {
            Along(track, _) => matches!(track, Track::Directed(_)),
            Angle(..) | DoubleHop(_) | Equi(..) | Bounce(_) | PushOff(_) | Radial(..) | Roam(_) => {
                false
            }
            Advance(_) | PawnCapture(_) | MarinePawnCapture | Where(..) => true,
            Quiet(inner) | Capture(inner) => inner.depends_on_side(),
        }
    }
}

/// A sequence of squares to travel along.
#[derive(Clone, Copy)]
pub(super) enum Track {
    Straight(Leaps),
    /// Straight, and only in these directions as White sees them.
    Directed(Leaps),
    /// Knight leaps round a circle.
    Rose,
    /// Two leaps of the first list alternate. Together they must add up to a leap of the second
    /// list.
    Zigzag(Leaps, Leaps),
    /// Knight leaps, each passing over the square that lies orthogonally next.
    Mao,
    /// Knight leaps, each passing over the square that lies diagonally next.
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
    /// Moves over empty squares, for at most this many steps: 1 for a leaper, [`FAR`] for a rider.
    Free(usize),
    /// Hops over so many `hurdles`, of which the first is at most `approach` steps away. `beyond`
    /// gives the fewest and the most steps that it lands behind the last.
    Hop { hurdles: usize, approach: usize, beyond: (usize, usize) },
    /// Captures the hurdle, which stands within this distance, and lands right behind it.
    Locust(usize),
}

/// Stands for any number of steps.
pub(super) const FAR: usize = usize::MAX;

#[derive(Clone, Copy)]
pub(super) enum Turn {
    /// Turns left or right by this many times 45 degrees.
    By(u8),
    /// Goes on by one of the knight leaps that lie closest to the direction it came in.
    Slight,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Equi {
    Hopper,
    /// A hopper that turns a right angle over the hurdle.
    Eagle,
    Stopper,
}

/// The directions in which a piece may find its hurdle, and whether other units can block it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lines {
    /// It goes in any direction, but units in between block it on queen lines.
    Blockable,
    Nonstop,
    Queen,
    QueenNonstop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Radial {
    /// The leap starts from the hurdle, which must be an enemy unit.
    Knight,
    /// The leap starts from the hurdle.
    Tree,
    /// The leap starts from the unit's own square.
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
    /// The move goes towards the eighth rank, whatever the unit's colour.
    Up,
    Down,
    /// The move starts or ends on the edge, but not both.
    EdgeOnce,
    FromFiles(&'static str),
    FromFarHalf,
    /// The move does not start on the unit's own first rank, unless the rules let pawns move from
    /// there.
    AsPawn,
    /// The same holds for a reverse pawn and its last rank.
    AsReversePawn,
}
