//! Works out the routes that a [`Pattern`] allows from one square.

use super::pattern::{Equi, Gait, Leap, Leaps, Limit, Lines, Pattern, Radial, Track, Turn};
use super::route::{Hurdle, Route};
use super::tracks::{Stop, Surface, as_seen_by, directions, follow, lay, ray};
use crate::board::{Side, Square, SquareSet};

/// The square that a unit starts from, and all else that its routes depend on.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) from: Square,
    pub(super) side: Side,
    /// How far a pawn advances from its own first rank.
    pub(super) first_rank_advance: u8,
    pub(super) surface: Surface,
}

/// The eight directions of a queen, in the order of a clock.
const COMPASS: [Leap; 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
/// The directions off the queen's lines in which an equihopper finds room.
const OBLIQUE: Leaps = &[(1, 2), (1, 3), (2, 3)];

fn set(squares: &[Square]) -> SquareSet {
    squares.iter().copied().collect()
}

/// Pairs each square of a line with the squares that come before it.
fn approaches(line: Vec<Square>) -> impl Iterator<Item = (Square, SquareSet)> {
    (0..line.len()).map(move |index| (line[index], set(&line[..index])))
}

impl Start {
    /// The routes of a whole walk, each once.
    pub(super) fn all(self, patterns: &[Pattern]) -> Vec<Route> {
        let mut routes: Vec<_> = patterns.iter().flat_map(|it| self.routes(*it)).collect();
        routes.retain(|it| it.to != self.from && !it.clear.meets(it.hurdles | self.from));
        routes.sort_by_key(|it| (it.victim, it.to, it.clear.0, it.hurdles.0));
        routes.dedup_by(|next, kept| {
            let is_same = Route { tracks: kept.tracks, ..*next } == *kept;
            kept.tracks += u8::from(is_same);
            is_same
        });
        routes
    }

    fn routes(self, pattern: Pattern) -> Vec<Route> {
        let each_way = |leaps, routes: &dyn Fn(Leap) -> Vec<Route>| {
            directions(leaps).into_iter().flat_map(routes).collect()
        };
        let changed = |inner: &Pattern, change: fn(Route) -> Route| {
            self.routes(*inner).into_iter().map(change).collect()
        };
        match pattern {
            Pattern::Along(track, gait) => lay(track, self.side, self.from, self.surface)
                .iter()
                .flat_map(|it| travel(it, gait))
                .collect(),
            Pattern::Angle(leaps, turn) => each_way(leaps, &|way| self.angles(way, turn)),
            Pattern::DoubleHop(leaps) => self.double_hops(leaps),
            Pattern::Equi(equi, lines) => self.equidistant(equi, lines),
            Pattern::Bounce(leaps) => each_way(leaps, &|way| self.bounces(way)),
            Pattern::PushOff(leaps) => each_way(leaps, &|(x, y)| {
                let line = approaches(ray(self.from, (x, y)));
                let behind = self.from.offset(-x, -y);
                line.filter_map(|(to, clear)| Some(Route::to(to, clear).over(behind?))).collect()
            }),
            Pattern::Radial(radial, lines) => self.radial(radial, lines),
            Pattern::Roam(_) => vec![],
            Pattern::Advance(steps) => self.advances(steps),
            Pattern::PawnCapture(steps) => {
                let captures_it =
                    self.routes(Pattern::Along(Track::Directed(steps), Gait::Free(1)));
                captures_it.into_iter().map(Route::as_pawn_capture).collect()
            }
            Pattern::MarinePawnCapture => {
                let forward = Track::Directed(&[(-1, 1), (1, 1)]);
                let captures_it = self.routes(Pattern::Along(forward, Gait::Locust(1)));
                captures_it.into_iter().map(Route::as_pawn_capture).collect()
            }
            Pattern::Quiet(inner) => changed(inner, |route| Route { captures: false, ..route }),
            Pattern::Capture(inner) => changed(inner, |route| Route { is_quiet: false, ..route }),
            Pattern::Where(limit, inner) => {
                self.routes(*inner).into_iter().filter(|it| self.keeps(limit, it.to)).collect()
            }
        }
    }

    fn keeps(self, limit: Limit, to: Square) -> bool {
        let own_rank = self.side.rank(self.from.rank());
        match limit {
            Limit::Up => to.rank() > self.from.rank(),
            Limit::Down => to.rank() < self.from.rank(),
            Limit::EdgeOnce => SquareSet::EDGE.contains(to) != SquareSet::EDGE.contains(self.from),
            Limit::FromFiles(files) => files.contains(char::from(b'a' + self.from.file())),
            Limit::FromFarHalf => own_rank >= 4,
            Limit::AsReversePawn => own_rank < 7 || self.first_rank_advance > 0,
            Limit::AsPawn => own_rank > 0 || self.first_rank_advance > 0,
        }
    }

    fn advances(self, steps: Leaps) -> Vec<Route> {
        let advance = |step: Leap| {
            let behind = if step.1 > 0 { self.from.rank() } else { 7 - self.from.rank() };
            let advance =
                [self.first_rank_advance, 2].get(usize::from(behind)).copied().unwrap_or(1);
            approaches(ray(self.from, step)).take(advance.into())
        };
        let quiet = |(to, clear)| Route { captures: false, ..Route::to(to, clear) };
        as_seen_by(self.side, steps).flat_map(advance).map(quiet).collect()
    }

    fn angles(self, way: Leap, turn: Turn) -> Vec<Route> {
        let onward: Vec<Leap> = match turn {
            Turn::By(eighths) => {
                let heading = COMPASS.iter().position(|&it| it == way).unwrap_or_default();
                [eighths, 8 - eighths].map(|by| COMPASS[(heading + usize::from(by)) % 8]).into()
            }
            Turn::Slight => {
                let mut leaps = directions(&[(1, 2)]);
                leaps.sort_by_key(|leap| -(leap.0 * way.0 + leap.1 * way.1));
                leaps[..2].into()
            }
        };
        let beyond = |(hurdle, clear): (Square, SquareSet)| {
            let arrivals = onward.iter().filter_map(move |&(x, y)| hurdle.offset(x, y));
            arrivals.map(move |to| Route::to(to, clear).over(hurdle))
        };
        approaches(ray(self.from, way)).flat_map(beyond).collect()
    }

    /// The unit still counts as standing at its start, where it may be the second hurdle.
    fn double_hops(self, leaps: Leaps) -> Vec<Route> {
        let hop = Pattern::Along(Track::Straight(leaps), Gait::GRASSHOPPER);
        let second_legs = |first: Route| {
            let legs = Start { from: first.to, ..self }.routes(hop).into_iter();
            legs.map(move |second| Route {
                clear: first.clear | first.to | second.clear,
                hurdles: first.hurdles | (second.hurdles - self.from),
                ..second
            })
        };
        self.routes(hop).into_iter().flat_map(second_legs).collect()
    }

    fn equidistant(self, equi: Equi, lines: Lines) -> Vec<Route> {
        let is_blockable = matches!(lines, Lines::Blockable | Lines::Queen);
        let oblique = directions(if lines.keeps_to_queen() { &[] } else { OBLIQUE });
        let mut routes = vec![];
        for way @ (x, y) in COMPASS.into_iter().chain(oblique) {
            let longest = if is_blockable && !COMPASS.contains(&way) { 1 } else { 7 };
            let onward = if equi == Equi::Eagle { vec![(-y, x), (y, -x)] } else { vec![way] };
            for (length, turned) in (1..=longest).flat_map(|n| onward.iter().map(move |it| (n, it)))
            {
                let legs =
                    [way, *turned].into_iter().flat_map(|it| std::iter::repeat_n(it, length));
                let line = follow(self.from, legs);
                let Some(&end) = line.get(2 * length - 1) else { continue };
                let middle = line[length - 1];
                let clear = if is_blockable { set(&line) - middle - end } else { SquareSet::EMPTY };
                let (to, hurdle) =
                    if equi == Equi::Stopper { (middle, end) } else { (end, middle) };
                routes.push(Route::to(to, clear).over(hurdle));
            }
        }
        routes
    }

    fn bounces(self, (x, y): Leap) -> Vec<Route> {
        let behind = ray(self.from, (-x, -y));
        let ahead = approaches(ray(self.from, (x, y))).take(behind.len() + 1);
        let bounce = |(index, (to, clear)): (usize, (Square, SquareSet))| Route {
            hurdles: behind.get(index).copied().into_iter().collect(),
            hurdle: Hurdle::Obstacle,
            ..Route::to(to, clear | set(&behind[..index]))
        };
        ahead.enumerate().map(bounce).collect()
    }

    fn radial(self, radial: Radial, lines: Lines) -> Vec<Route> {
        let length = |from: Square, to: Square| {
            let (x, y) = from.vector_to(to);
            let is_allowed = !lines.keeps_to_queen() || x == 0 || y == 0 || x.abs() == y.abs();
            (is_allowed && from != to).then(|| from.distance_squared(to))
        };
        let mut routes = vec![];
        for hurdle in Square::all() {
            let Some(radius) = length(self.from, hurdle) else { continue };
            let centre = if radial == Radial::Leaf { self.from } else { hurdle };
            let needed = if radial == Radial::Knight { Hurdle::Enemy } else { Hurdle::Unit };
            for to in Square::all().filter(|&to| to != hurdle && length(centre, to) == Some(radius))
            {
                routes
                    .push(Route { hurdle: needed, ..Route::to(to, SquareSet::EMPTY).over(hurdle) });
            }
        }
        routes
    }
}

impl Lines {
    fn keeps_to_queen(self) -> bool {
        matches!(self, Lines::Queen | Lines::QueenNonstop)
    }
}

impl Gait {
    pub(super) const GRASSHOPPER: Gait =
        Gait::Hop { hurdles: 1, approach: usize::MAX, beyond: (1, 1) };
}

fn travel(track: &[Stop], gait: Gait) -> Vec<Route> {
    let squares: Vec<_> = track.iter().map(|stop| stop.square).collect();
    let landings = (0..track.len()).filter(|&index| track[index].may_land);
    let mut routes = vec![];
    for (count, index) in landings.enumerate() {
        let (to, before) = (squares[index], set(&squares[..index]));
        match gait {
            Gait::Free(most) => routes.extend((count < most).then(|| Route::to(to, before))),
            Gait::Locust(most) if (1..=most).contains(&index) => {
                let victim = squares[index - 1];
                let route = Route::to(to, (before - victim) | to);
                routes.push(Route { victim, is_quiet: false, ..route });
            }
            Gait::Locust(_) => {}
            // Each bit of `places` says whether that square of the track is a hurdle.
            Gait::Hop { hurdles, approach, beyond } => {
                for places in (1..1_u32 << index).filter(|it| it.count_ones() as usize == hurdles) {
                    let (first, last) = (places.trailing_zeros() as usize, places.ilog2() as usize);
                    if first < approach && (beyond.0..=beyond.1).contains(&(index - last)) {
                        let hurdles = (0..index).filter(|it| places >> it & 1 == 1);
                        let hurdles: SquareSet = hurdles.map(|it| squares[it]).collect();
                        routes.push(Route { hurdles, ..Route::to(to, before - hurdles) });
                    }
                }
            }
        }
    }
    routes
}
