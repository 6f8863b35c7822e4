//! Turns a [`Track`] into the squares that it visits.

use super::pattern::{Leap, Leaps, Track};
use crate::board::{Side, Square};

/// The knight's leaps, in the order of a clock.
const CIRCLE: [Leap; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// Which opposite edges of the board are joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Surface {
    pub(crate) joins_files: bool,
    pub(crate) joins_ranks: bool,
}

impl Surface {
    pub(crate) const FLAT: Surface = Surface { joins_files: false, joins_ranks: false };

    pub(super) fn index(self) -> usize {
        usize::from(self.joins_files) | usize::from(self.joins_ranks) << 1
    }

    pub(crate) fn leap(self, from: Square, (files, ranks): Leap) -> Option<Square> {
        let along = |is_joined: bool, at: u8, by: i8| {
            if is_joined { (at as i8 + by).rem_euclid(8) - at as i8 } else { by }
        };
        let files = along(self.joins_files, from.file(), files);
        from.offset(files, along(self.joins_ranks, from.rank(), ranks))
    }

    /// The squares that the leaps lead to, until the board ends or they are back at the start.
    pub(crate) fn follow(self, from: Square, leaps: impl IntoIterator<Item = Leap>) -> Vec<Square> {
        let go = |at: &mut Square, leap| self.leap(*at, leap).inspect(|&next| *at = next);
        leaps.into_iter().scan(from, go).take_while(|&square| square != from).collect()
    }
}

/// A square of a track. A unit cannot land on every one: a mao only passes over its first.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub(super) square: Square,
    pub(super) may_land: bool,
}

/// Every rotation and reflection of the leaps, once each.
pub(super) fn directions(leaps: &[Leap]) -> Vec<Leap> {
    let images =
        |&(a, b): &Leap| [(a, b), (b, a)].map(|(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y)]);
    let mut all: Vec<_> = leaps.iter().flat_map(images).flatten().collect();
    all.sort_unstable();
    all.dedup();
    all
}

pub(super) fn as_seen_by(side: Side, leaps: Leaps) -> impl Iterator<Item = Leap> {
    leaps.iter().map(move |&(files, ranks)| (files, ranks * side.forward()))
}

pub(super) fn follow(from: Square, leaps: impl IntoIterator<Item = Leap>) -> Vec<Square> {
    Surface::FLAT.follow(from, leaps)
}

pub(super) fn ray(from: Square, leap: Leap) -> Vec<Square> {
    follow(from, std::iter::repeat(leap))
}

/// The squares of a track from `from`, as one list for each direction. Zigzag, Cat, Reflecting and
/// Cardinal tracks ignore `surface`, and always assume a flat board.
pub(super) fn lay(track: Track, side: Side, from: Square, surface: Surface) -> Vec<Vec<Stop>> {
    let ray = |from, leap| surface.follow(from, std::iter::repeat(leap));
    let lines: Vec<Vec<Square>> = match track {
        Track::Straight(leaps) => directions(leaps).into_iter().map(|it| ray(from, it)).collect(),
        Track::Directed(leaps) => as_seen_by(side, leaps).map(|it| ray(from, it)).collect(),
        Track::Rose => {
            let circle =
                |(first, sense)| (0..7).map(move |n: usize| CIRCLE[(first + n * sense) % 8]);
            (0..8)
                .flat_map(|it| [(it, 1), (it, 7)])
                .map(|it| surface.follow(from, circle(it)))
                .collect()
        }
        Track::Zigzag(leaps, sums) => {
            let (leaps, sums) = (directions(leaps), directions(sums));
            let pairs = leaps.iter().flat_map(|&zig| leaps.iter().map(move |&zag| [zig, zag]));
            let fitting = pairs.filter(|[zig, zag]| sums.contains(&(zig.0 + zag.0, zig.1 + zag.1)));
            fitting.map(|pair| follow(from, pair.into_iter().cycle())).collect()
        }
        Track::Mao => bent(from, surface, |(x, y)| (x / 2, y / 2)),
        Track::Moa => bent(from, surface, |(x, y)| (x.signum(), y.signum())),
        Track::Cat => {
            let onward = |(x, y): Leap| std::iter::repeat((x / 2 * 2, y / 2 * 2));
            CIRCLE.map(|leap| follow(from, [leap].into_iter().chain(onward(leap)))).into()
        }
        Track::Reflecting(times) => diagonals(|way| reflected(from, way, times)),
        Track::Cardinal => diagonals(|way| off_the_rim(from, way)),
    };
    let is_bent = matches!(track, Track::Mao | Track::Moa);
    let stop = |(index, square)| Stop { square, may_land: !is_bent || index % 2 == 1 };
    let outward = |line: Vec<Square>| line.into_iter().take_while(move |&square| square != from);
    lines.into_iter().map(|line| outward(line).enumerate().map(stop).collect()).collect()
}

fn bent(from: Square, surface: Surface, first_leg: fn(Leap) -> Leap) -> Vec<Vec<Square>> {
    let legs = |(x, y): Leap| (first_leg((x, y)), x, y);
    let both = |(first, x, y): (Leap, i8, i8)| [first, (x - first.0, y - first.1)];
    CIRCLE.map(|leap| surface.follow(from, both(legs(leap)).into_iter().cycle())).into()
}

fn diagonals(line: impl Fn(Leap) -> Vec<Square>) -> Vec<Vec<Square>> {
    directions(&[(1, 1)]).into_iter().map(line).collect()
}

fn reflected(from: Square, (x, y): Leap, times: u8) -> Vec<Square> {
    let mut line = ray(from, (x, y));
    if let Some(&edge) = line.last().filter(|_| times > 0) {
        line.extend([(-x, y), (x, -y)].into_iter().flat_map(|way| reflected(edge, way, times - 1)));
    }
    line
}

fn off_the_rim(from: Square, (x, y): Leap) -> Vec<Square> {
    let mut line = ray(from, (x, y));
    let edge = line.last().copied().unwrap_or(from);
    for (along, way) in [((x, 0), (x, -y)), ((0, y), (-x, y))] {
        line.extend(follow(edge, [along].into_iter().chain(std::iter::repeat(way))));
    }
    line
}
