//! Compiles a walk into a table that lists every route from every square.
//!
//! A route is one way to move, with the squares that must be empty or occupied for it. A
//! grasshopper's route from a1 to a4, for example, needs a2 empty and a hurdle on a3. Moves and
//! checks are both read from this table, so they cannot disagree.

use std::sync::OnceLock;

use super::compile::Start;
use super::pattern::{FAR, Gait, Pattern, Roam, Track};
use super::table::WALKS;
use super::tracks::Surface;
use crate::board::{Kind, Side, Square, SquareSet, attacks};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Route {
    pub(crate) to: Square,
    /// The square on which it captures. That is `to`, except for a locust or a marine piece.
    pub(crate) victim: Square,
    /// The squares that must be empty.
    pub(crate) clear: SquareSet,
    /// The squares that must each hold a hurdle.
    pub(crate) hurdles: SquareSet,
    pub(super) hurdle: Hurdle,
    pub(crate) is_quiet: bool,
    pub(crate) captures: bool,
    /// Whether it is a pawn's capture, and so can also capture en passant.
    pub(super) is_pawn_capture: bool,
    /// On how many of the unit's tracks it lies. A rose's first leap lies on two circles.
    pub(crate) tracks: u8,
}

/// What counts as a hurdle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hurdle {
    Unit,
    Enemy,
    /// A unit or a hole.
    Obstacle,
}

/// The occupied squares, as one moving unit sees them.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub(crate) units: SquareSet,
    pub(crate) enemies: SquareSet,
    /// Units and holes.
    pub(crate) blocked: SquareSet,
}

impl Route {
    pub(crate) fn to(to: Square, clear: SquareSet) -> Route {
        let (hurdles, hurdle) = (SquareSet::EMPTY, Hurdle::Unit);
        Route {
            to,
            victim: to,
            clear,
            hurdles,
            hurdle,
            is_quiet: true,
            captures: true,
            is_pawn_capture: false,
            tracks: 1,
        }
    }

    pub(super) fn over(self, hurdle: Square) -> Route {
        Route { hurdles: self.hurdles | hurdle, ..self }
    }

    pub(super) fn as_pawn_capture(self) -> Route {
        Route { is_quiet: false, is_pawn_capture: true, ..self }
    }

    #[inline(always)]
    pub(crate) fn is_open(&self, field: Field) -> bool {
        (self.clear & field.blocked | self.missing_hurdles(field)).is_empty()
    }

    #[inline(always)]
    fn missing_hurdles(&self, field: Field) -> SquareSet {
        let standing = if self.hurdle == Hurdle::Unit { field.units } else { field.blocked };
        self.hurdles - if self.hurdle == Hurdle::Enemy { field.enemies } else { standing }
    }

    /// For a closed route, the square that a unit must leave or enter to open it. The set is empty
    /// if no single move could open it.
    #[inline(always)]
    pub(crate) fn opening_square(&self, field: Field) -> SquareSet {
        let (blockers, missing) = (self.clear & field.blocked, self.missing_hurdles(field));
        match missing.any() {
            _ if blockers.has_several() || missing.has_several() => SquareSet::EMPTY,
            true => missing,
            false => blockers,
        }
    }

    #[inline(always)]
    pub(crate) fn has_hurdles(&self) -> bool {
        self.hurdles.any()
    }

    /// The squares whose contents decide whether the route is open.
    pub(crate) fn concerns(&self) -> SquareSet {
        self.clear | self.hurdles
    }
}

/// For each square, where a unit standing there could capture if the other units stood suitably.
/// Captures en passant are left out.
pub(crate) struct Sight {
    victims: [SquareSet; 64],
    sources: [SquareSet; 64],
}

impl Sight {
    pub(crate) const EVERYTHING: &Sight =
        &Sight { victims: [SquareSet::ALL; 64], sources: [SquareSet::ALL; 64] };
    const NOTHING: Sight =
        Sight { victims: [SquareSet::EMPTY; 64], sources: [SquareSet::EMPTY; 64] };

    pub(crate) fn tabulate(victims: impl Fn(Square) -> SquareSet) -> Sight {
        let mut sight = Sight::NOTHING;
        Square::all().for_each(|from| sight.add(from, victims(from)));
        sight
    }

    fn add(&mut self, from: Square, victims: SquareSet) {
        self.victims[from.index()] = victims;
        victims.into_iter().for_each(|victim| self.sources[victim.index()] |= from);
    }

    #[inline(always)]
    pub(crate) fn from(&self, square: Square) -> SquareSet {
        self.victims[square.index()]
    }

    /// The squares from which the unit might capture on `victim`.
    #[inline(always)]
    pub(crate) fn towards(&self, victim: Square) -> SquareSet {
        self.sources[victim.index()]
    }
}

/// The routes of one walk for one side.
pub(crate) struct Routes {
    pub(crate) sight: Sight,
    /// For each departure square, the squares on which the unit captures whatever else is on the
    /// board.
    leaps: [SquareSet; 64],
    from: Vec<FromSquare>,
    /// Whether the walk has the quiet moves of a rook, and of a bishop. The orthodox attack tables
    /// give those faster, so they are left out of the lists of routes.
    slides: [bool; 2],
    roam: Option<Roam>,
}

struct FromSquare {
    /// Where any of its routes ends.
    arrivals: SquareSet,
    quiet_leaps: SquareSet,
    /// The quiet routes that need empty squares but no hurdle.
    rides: Vec<Route>,
    /// The quiet routes that need hurdles, each listed under one of its hurdles.
    hops: BySquare,
    /// The capturing routes, each listed under the square of its victim.
    captures: BySquare,
}

struct BySquare {
    squares: SquareSet,
    routes: Vec<Route>,
    /// Where each square's routes start.
    first: [u16; 65],
}

impl BySquare {
    fn new(
        routes: impl Iterator<Item = Route>,
        square: impl Fn(&Route) -> Option<Square>,
    ) -> BySquare {
        let mut routes: Vec<_> = routes.filter(|it| square(it).is_some()).collect();
        routes.sort_by_key(&square);
        let first = std::array::from_fn(|index| {
            routes.partition_point(|it| square(it).is_some_and(|on| on.index() < index)) as u16
        });
        BySquare { squares: routes.iter().filter_map(square).collect(), routes, first }
    }

    #[inline(always)]
    fn of(&self, square: Square) -> &[Route] {
        &self.routes[self.first[square.index()].into()..self.first[square.index() + 1].into()]
    }
}

impl Routes {
    /// A table is compiled when it is first needed. Only the kind's walk matters.
    #[inline(always)]
    pub(crate) fn of(
        kind: Kind,
        side: Side,
        first_rank_advance: u8,
        surface: Surface,
    ) -> &'static Routes {
        /// One table for each side, length of a pawn's advance from the first rank, and surface.
        type Tables = [OnceLock<Box<Routes>>; 32];
        static TABLES: [Tables; WALKS.len()] =
            [const { [const { OnceLock::new() }; 32] }; WALKS.len()];
        let index = surface.index() << 3 | usize::from(first_rank_advance & 3) << 1 | side as usize;
        let start = Start { from: Square::new(0, 0), side, first_rank_advance, surface };
        TABLES[kind.walk()][index]
            .get_or_init(|| Routes::compile(WALKS[kind.walk()].patterns, start).into())
    }

    /// Every route from a square, for a walk that does not roam.
    pub(crate) fn list(kind: Kind, side: Side, from: Square) -> Vec<Route> {
        Start { from, side, first_rank_advance: 0, surface: Surface::FLAT }
            .all(WALKS[kind.walk()].patterns)
    }

    fn compile(patterns: &[Pattern], start: Start) -> Routes {
        let slides = [(0, 1), (1, 1)].map(|line| {
            patterns.iter().any(|pattern| {
                matches!(pattern, Pattern::Along(Track::Straight(leaps), Gait::Free(FAR))
                    if leaps.contains(&line))
            })
        });
        let roam = patterns.iter().find_map(|pattern| match pattern {
            Pattern::Roam(roam) => Some(*roam),
            _ => None,
        });
        let (sight, leaps) = (Sight::NOTHING, [SquareSet::EMPTY; 64]);
        let mut table = Routes { sight, leaps, from: vec![], slides, roam };
        for from in Square::all() {
            table.add(from, &Start { from, ..start }.all(patterns));
        }
        table
    }

    fn add(&mut self, from: Square, routes: &[Route]) {
        let slides_to = |route: &Route| {
            self.slide_arrivals(from, SquareSet::EMPTY).contains(route.to)
                && route.hurdles.is_empty()
                && route.clear == attacks::between(from, route.to)
        };
        let quiet = routes.iter().filter(|it| it.is_quiet && !slides_to(it));
        let (leaps, quiet): (Vec<Route>, _) = quiet.partition(|it| it.concerns().is_empty());
        let captures = routes.iter().filter(|it| it.captures && !it.clear.contains(it.victim));
        let captures = BySquare::new(captures.copied(), |it| Some(it.victim));
        let victims = match self.roam {
            Some(_) => SquareSet::ALL - from,
            None => captures.squares,
        };
        self.sight.add(from, victims);
        let unhindered = captures.routes.iter().filter(|it| it.concerns().is_empty());
        self.leaps[from.index()] = unhindered.map(|it| it.victim).collect();
        let quiet_leaps = leaps.iter().map(|it| it.to).collect();
        let hops = BySquare::new(quiet.iter().copied(), |it| it.hurdles.first());
        let rides = quiet.into_iter().filter(|it| !it.has_hurdles()).collect();
        let ends = routes.iter().map(|it| it.to).collect();
        let arrivals = if self.roams() { SquareSet::ALL } else { ends };
        self.from.push(FromSquare { arrivals, quiet_leaps, rides, hops, captures });
    }

    #[inline(always)]
    fn slide_arrivals(&self, from: Square, blocked: SquareSet) -> SquareSet {
        let rook = if self.slides[0] { attacks::rook(from, blocked) } else { SquareSet::EMPTY };
        if self.slides[1] { rook | attacks::bishop(from, blocked) } else { rook }
    }

    /// Whether every victim stands on the square of arrival, so that none is taken en passant.
    pub(crate) fn captures_where_it_lands(&self) -> bool {
        let mut captures = self.from.iter().flat_map(|from| &from.captures.routes);
        captures.all(|route| route.victim == route.to && !route.is_pawn_capture)
    }

    /// Whether some move or capture of it needs a hurdle.
    pub(crate) fn needs_hurdles(&self) -> bool {
        let needs_one = |it: &FromSquare| {
            it.hops.squares.any() || it.captures.routes.iter().any(Route::has_hurdles)
        };
        self.from.iter().any(needs_one)
    }

    /// Whether its moves have to be found by a search, as an ubiubi's, so that no list of routes
    /// describes it.
    pub(crate) fn roams(&self) -> bool {
        self.roam.is_some()
    }

    /// The squares on which it might capture, on some board.
    #[inline(always)]
    pub(crate) fn victims(&self, from: Square) -> SquareSet {
        self.sight.from(from)
    }

    /// Those of its [`Routes::victims`] for which no route needs testing, because nothing can block
    /// the capture, or because the unit roams and has no routes.
    #[inline(always)]
    pub(crate) fn ready_victims(&self, from: Square) -> SquareSet {
        if self.roams() { self.victims(from) } else { self.leaps[from.index()] }
    }

    /// Where a step might end, on some board.
    #[inline(always)]
    pub(crate) fn possible_arrivals(&self, from: Square) -> SquareSet {
        self.from[from.index()].arrivals
    }

    /// The quiet arrivals that need nothing but an empty square.
    #[inline(always)]
    pub(crate) fn ready_arrivals(&self, from: Square) -> SquareSet {
        self.from[from.index()].quiet_leaps | self.slide_arrivals(from, SquareSet::ALL)
    }

    #[inline(always)]
    pub(crate) fn quiet_arrivals(&self, from: Square, field: Field) -> SquareSet {
        let table = &self.from[from.index()];
        let mut arrivals = table.quiet_leaps | self.slide_arrivals(from, field.blocked);
        let mut follow = |routes: &[Route]| {
            for route in routes {
                arrivals |= SquareSet(u64::from(route.is_open(field)) << route.to.index());
            }
        };
        follow(&table.rides);
        for hurdle in table.hops.squares & field.blocked {
            follow(table.hops.of(hurdle));
        }
        if let Some(roam) = self.roam {
            arrivals |= roam.reach(from, field.blocked);
        }
        arrivals - field.blocked
    }

    /// The squares that a quiet move to `to` passes, if one of the unit's routes is open for it.
    pub(crate) fn passed_quietly(
        &self,
        from: Square,
        to: Square,
        field: Field,
    ) -> Option<SquareSet> {
        let table = &self.from[from.index()];
        if table.quiet_leaps.contains(to) {
            return Some(SquareSet::EMPTY);
        } else if self.slide_arrivals(from, field.blocked).contains(to) {
            return Some(attacks::between(from, to));
        }
        let mut routes = table.rides.iter().chain(&table.hops.routes);
        routes.find(|it| it.to == to && it.is_open(field)).map(Route::concerns)
    }

    /// The routes from `from` that lead quietly to `to`, open or not.
    pub(crate) fn quietly_to(&self, from: Square, to: Square) -> impl Iterator<Item = Route> {
        let table = &self.from[from.index()];
        let leap = table.quiet_leaps.contains(to).then_some(SquareSet::EMPTY);
        let slides = self.slide_arrivals(from, SquareSet::EMPTY).contains(to);
        let unlisted = leap.into_iter().chain(slides.then(|| attacks::between(from, to)));
        let listed = table.rides.iter().chain(&table.hops.routes).filter(move |it| it.to == to);
        unlisted.map(move |clear| Route::to(to, clear)).chain(listed.copied())
    }

    /// The routes from `from` that capture on `victim`.
    #[inline(always)]
    pub(crate) fn against(&self, from: Square, victim: Square) -> &[Route] {
        self.from[from.index()].captures.of(victim)
    }

    /// Returns `false` only if the unit surely cannot capture there.
    #[inline(always)]
    pub(crate) fn may_capture(&self, from: Square, victim: Square, field: Field) -> bool {
        self.victims(from).contains(victim)
            && (self.ready_victims(from).contains(victim)
                || self.against(from, victim).iter().any(|route| route.is_open(field)))
    }

    /// Where it may land when it captures on `victim`.
    #[inline(always)]
    pub(crate) fn landings(&self, from: Square, victim: Square, field: Field) -> SquareSet {
        if let Some(roam) = self.roam {
            return roam.reach(from, field.blocked) & victim;
        }
        self.against(from, victim).iter().filter(|it| it.is_open(field)).map(|it| it.to).collect()
    }

    /// Where it may land when it captures a pawn that has passed over these squares.
    pub(crate) fn en_passant_landings(
        &self,
        from: Square,
        passed: SquareSet,
        field: Field,
    ) -> SquareSet {
        let routes = (passed - field.blocked).into_iter().flat_map(|over| self.against(from, over));
        routes.filter(|it| it.is_pawn_capture && it.is_open(field)).map(|it| it.to).collect()
    }
}

impl Roam {
    /// The squares that it gets to, with the blocked ones at which it stops.
    fn reach(self, from: Square, blocked: SquareSet) -> SquareSet {
        let junctions = if self.turns_on_edge_only { SquareSet::EDGE } else { SquareSet::ALL };
        let (mut reached, mut starts) = (SquareSet::EMPTY, SquareSet::of(from));
        for _ in 0..self.most_legs {
            let before = reached;
            for start in starts {
                for first in attacks::knight(start) {
                    let (x, y) = start.vector_to(first);
                    let goes_on = |at: &Square| self.rides && !(blocked | from).contains(*at);
                    let onward = |at: &Square| at.offset(x, y).filter(|_| goes_on(at));
                    reached |= std::iter::successors(Some(first), onward).collect::<SquareSet>();
                }
            }
            starts = (reached - before - blocked - from) & junctions;
            if starts.is_empty() {
                break;
            }
        }
        reached - from
    }
}
