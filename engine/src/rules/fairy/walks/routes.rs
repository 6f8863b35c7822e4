//! Compiles a walk into a table that lists every route from every square.
//!
//! Moves and checks are both read from this table, so they cannot disagree.

use std::sync::OnceLock;

use super::compile::Start;
use super::pattern::{FAR, Gait, Pattern, Roam, Track};
use super::route::{Field, Route};
use super::sight::Sight;
use super::table::WALKS;
use super::tracks::Surface;
use crate::board::{Kind, Side, Square, SquareSet, attacks};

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
    /// By the victim's square and the departure square, the *way* of a capture: the squares that
    /// all its routes need empty. Where there is no route, it is the whole board.
    ways: [[SquareSet; 64]; 64],
    /// Whether a clear way is all that any of its captures needs, as for a leaper or a rider.
    needs_only_ways: bool,
    /// For each square of a victim, the union of its [`Routes::screens`] from every square.
    screens: [SquareSet; 64],
    lands_on_victims: bool,
    captures_as_it_moves: bool,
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
    pub(crate) fn of(
        kind: Kind,
        side: Side,
        first_rank_advance: u8,
        surface: Surface,
    ) -> &'static Routes {
        /// One table for each side, length of a pawn's advance from the first rank, and surface.
        type Tables = [OnceLock<&'static Routes>; 32];
        static TABLES: [Tables; WALKS.len()] =
            [const { [const { OnceLock::new() }; 32] }; WALKS.len()];
        let index = surface.index() << 3 | usize::from(first_rank_advance & 3) << 1 | side as usize;
        let start = Start { from: Square::new(0, 0), side, first_rank_advance, surface };
        let patterns = WALKS[kind.walk()].patterns;
        TABLES[kind.walk()][index].get_or_init(|| {
            let is_first = side == Side::White && first_rank_advance == 0;
            if is_first || patterns.iter().any(Pattern::depends_on_side) {
                Box::leak(Routes::compile(patterns, start))
            } else {
                Routes::of(kind, Side::White, 0, surface)
            }
        })
    }

    /// Every route from a square, for a walk that does not roam.
    pub(crate) fn list(kind: Kind, side: Side, from: Square) -> Vec<Route> {
        Start { from, side, first_rank_advance: 0, surface: Surface::FLAT }
            .all(WALKS[kind.walk()].patterns)
    }

    #[cold]
    fn compile(patterns: &[Pattern], start: Start) -> Box<Routes> {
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
        let mut table = Box::new(Routes {
            sight: Sight::NOTHING,
            leaps: [SquareSet::EMPTY; 64],

            from: Vec::with_capacity(64),
            slides,
            roam,
            ways: [[if roam.is_some() { SquareSet::EMPTY } else { SquareSet::ALL }; 64]; 64],
            needs_only_ways: true,
            screens: [SquareSet::EMPTY; 64],
            lands_on_victims: roam.is_none(),
            captures_as_it_moves: roam.is_none(),
        });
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
        self.lands_on_victims &= routes.iter().all(|it| it.victim == it.to);
        self.captures_as_it_moves &=
            self.lands_on_victims && routes.iter().all(|it| it.is_quiet && it.captures);
        self.ways[from.index()][from.index()] = SquareSet::ALL;
        victims.into_iter().for_each(|victim| self.sum_up_capture(from, victim));
    }

    /// Notes what the routes from one square against another have in common.
    fn sum_up_capture(&mut self, from: Square, victim: Square) {
        self.screens[victim.index()] |= self.screens(from, victim);
        if !self.roams() {
            let routes = self.against(from, victim);
            let way = routes.iter().fold(SquareSet::ALL, |way, it| way & it.clear);
            self.needs_only_ways &= routes.iter().any(|it| it.concerns() == way);
            self.ways[victim.index()][from.index()] = way;
        }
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

    /// Whether each of its captures ends on the victim's square, unless it is en passant.
    #[inline(always)]
    pub(crate) fn lands_on_victims(&self) -> bool {
        self.lands_on_victims
    }

    /// Whether each of its routes serves both for a quiet step and for a capture where it ends.
    #[inline(always)]
    pub(crate) fn captures_as_it_moves(&self) -> bool {
        self.captures_as_it_moves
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

    /// Those of its [`Routes::victims`] whose capture nothing can block.
    #[inline(always)]
    pub(crate) fn ready_victims(&self, from: Square) -> SquareSet {
        self.leaps[from.index()]
    }

    /// Those of the squares on which it may capture an enemy that has come there.
    #[inline(always)]
    pub(crate) fn observed_among(
        &self,
        from: Square,
        squares: SquareSet,
        field: Field,
    ) -> SquareSet {
        let mut observed = squares & self.ready_victims(from);
        for target in (squares & self.victims(from)) - observed {
            let is_open = self.has_clear_way(from, target, field)
                && self.has_open_route(from, target, field.with_enemy(target));
            observed |= SquareSet(u64::from(is_open) << target.index());
        }
        observed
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
        self.reach(from, field) - field.blocked
    }

    /// The squares on which its open quiet routes end, whether or not they are empty.
    #[inline(always)]
    pub(crate) fn reach(&self, from: Square, field: Field) -> SquareSet {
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
        arrivals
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

    /// The squares that every route of this capture needs empty, if that is all that it needs.
    #[inline(always)]
    pub(crate) fn sufficient_way(&self, from: Square, victim: Square) -> Option<SquareSet> {
        self.needs_only_ways.then(|| self.ways[victim.index()][from.index()])
    }

    /// The first and quicker half of [`Routes::may_capture`].
    #[inline(always)]
    pub(crate) fn has_clear_way(&self, from: Square, victim: Square, field: Field) -> bool {
        !self.ways[victim.index()][from.index()].meets(field.blocked | from)
    }

    /// The second half of [`Routes::may_capture`], for a capture whose way is clear.
    #[inline(always)]
    pub(crate) fn has_open_route(&self, from: Square, victim: Square, field: Field) -> bool {
        self.needs_only_ways || self.against(from, victim).iter().any(|it| it.is_open(field))
    }

    /// Returns `false` only if the unit surely cannot capture there.
    #[inline(always)]
    pub(crate) fn may_capture(&self, from: Square, victim: Square, field: Field) -> bool {
        self.has_clear_way(from, victim, field) && self.has_open_route(from, victim, field)
    }

    /// The squares from which another unit's step could open a closed route of this capture. Where
    /// a route needs a hurdle, that could come from anywhere.
    #[inline(always)]
    pub(crate) fn screens(&self, from: Square, victim: Square) -> SquareSet {
        let screens = |it: &Route| if it.has_hurdles() { SquareSet::ALL } else { it.clear };
        let unlisted = if self.roams() { SquareSet::ALL } else { SquareSet::EMPTY };
        self.against(from, victim).iter().fold(unlisted, |all, it| all | screens(it))
    }

    /// The [`Routes::screens`] of its captures on `victim` from any square.
    #[inline(always)]
    pub(crate) fn screens_of(&self, victim: Square) -> SquareSet {
        self.screens[victim.index()]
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
