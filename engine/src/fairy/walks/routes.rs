//! A walk compiled to a table: for each square, every way to go, with what that needs of the
//! board. Moves and checks both read it, so they cannot disagree.

use std::sync::OnceLock;

use super::compile::Start;
use super::pattern::{FAR, Gait, Pattern, Roam, Track};
use super::table::WALKS;
use crate::board::{Kind, Side, Square, SquareSet, attacks};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::fairy) struct Route {
    pub(in crate::fairy) to: Square,
    /// Where it captures: `to`, except for a locust.
    pub(in crate::fairy) victim: Square,
    pub(super) clear: SquareSet,
    pub(super) hurdles: SquareSet,
    pub(super) hurdle: Hurdle,
    pub(super) is_quiet: bool,
    pub(super) captures: bool,
    /// It captures en passant too.
    pub(super) is_strike: bool,
}

/// What will do as a hurdle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hurdle {
    Unit,
    Enemy,
    /// A unit or a hole.
    Obstacle,
}

/// The board as one moving unit meets it.
#[derive(Clone, Copy)]
pub(in crate::fairy) struct Field {
    pub(in crate::fairy) units: SquareSet,
    pub(in crate::fairy) enemies: SquareSet,
    /// Units and holes.
    pub(in crate::fairy) blocked: SquareSet,
}

impl Route {
    pub(super) fn to(to: Square, clear: SquareSet) -> Route {
        let (hurdles, hurdle) = (SquareSet::EMPTY, Hurdle::Unit);
        Route {
            to,
            victim: to,
            clear,
            hurdles,
            hurdle,
            is_quiet: true,
            captures: true,
            is_strike: false,
        }
    }

    pub(super) fn over(self, hurdle: Square) -> Route {
        Route { hurdles: self.hurdles | hurdle, ..self }
    }

    pub(super) fn as_strike(self) -> Route {
        Route { is_quiet: false, is_strike: true, ..self }
    }

    #[inline(always)]
    pub(in crate::fairy) fn is_open(&self, field: Field) -> bool {
        let standing = [field.units, field.enemies, field.blocked][self.hurdle as usize];
        (self.clear & field.blocked | (self.hurdles - standing)).is_empty()
    }

    /// The squares on which it depends whether the route is open.
    pub(in crate::fairy) fn concerns(&self) -> SquareSet {
        self.clear | self.hurdles
    }
}

/// The routes of one walk for one side.
pub(in crate::fairy) struct Routes {
    /// By start, the squares on which it might capture.
    victims: [SquareSet; 64],
    from: Vec<FromSquare>,
    /// Whether it has the quiet moves of a rook, and of a bishop. Those are left out of the lists.
    slides: [bool; 2],
    roam: Option<Roam>,
}

struct FromSquare {
    quiet_leaps: SquareSet,
    quiet: Vec<Route>,
    /// Sorted by victim.
    captures: Vec<Route>,
    /// By victim, where its routes start in `captures`.
    first: [u16; 65],
}

impl Routes {
    /// A table is compiled when it is first needed. `kind` is no hunter.
    #[inline(always)]
    pub(in crate::fairy) fn of(kind: Kind, side: Side, first_stride: u8) -> &'static Routes {
        type ByStride = [OnceLock<Box<Routes>>; 4];
        static TABLES: [[ByStride; 2]; WALKS.len()] =
            [const { [const { [const { OnceLock::new() }; 4] }; 2] }; WALKS.len()];
        let table = &TABLES[kind.walk()][side as usize][usize::from(first_stride & 3)];
        table
            .get_or_init(|| Routes::compile(WALKS[kind.walk()].patterns, side, first_stride).into())
    }

    fn compile(patterns: &[Pattern], side: Side, first_stride: u8) -> Routes {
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
        let mut table = Routes { victims: [SquareSet::EMPTY; 64], from: vec![], slides, roam };
        for from in Square::all() {
            let start = Start { from, side, first_stride };
            let mut routes: Vec<_> = patterns.iter().flat_map(|it| start.routes(*it)).collect();
            routes.retain(|it| it.to != from && !it.clear.meets(it.hurdles | from));
            routes.sort_by_key(|it| (it.victim, it.to, it.clear.0, it.hurdles.0));
            routes.dedup();
            table.add(from, &routes);
        }
        table
    }

    fn add(&mut self, from: Square, routes: &[Route]) {
        let slides_to = |route: &Route| {
            self.slid(from, SquareSet::EMPTY).contains(route.to)
                && route.hurdles.is_empty()
                && route.clear == attacks::between(from, route.to)
        };
        let quiet = routes.iter().filter(|it| it.is_quiet && !slides_to(it));
        let (leaps, quiet): (Vec<Route>, _) = quiet.partition(|it| it.concerns().is_empty());
        let captures = routes.iter().filter(|it| it.captures && !it.clear.contains(it.victim));
        let captures: Vec<Route> = captures.copied().collect();
        let first = std::array::from_fn(|victim| {
            captures.partition_point(|it| it.victim.index() < victim) as u16
        });
        self.victims[from.index()] = match self.roam {
            Some(_) => SquareSet::ALL - from,
            None => captures.iter().map(|it| it.victim).collect(),
        };
        let quiet_leaps = leaps.iter().map(|it| it.to).collect();
        self.from.push(FromSquare { quiet_leaps, quiet, captures, first });
    }

    #[inline(always)]
    fn slid(&self, from: Square, blocked: SquareSet) -> SquareSet {
        let rook = if self.slides[0] { attacks::rook(from, blocked) } else { SquareSet::EMPTY };
        if self.slides[1] { rook | attacks::bishop(from, blocked) } else { rook }
    }

    /// Whether it finds its way by search, so that no list of routes describes it.
    pub(in crate::fairy) fn roams(&self) -> bool {
        self.roam.is_some()
    }

    /// The squares on which it might capture, on some board.
    #[inline(always)]
    pub(in crate::fairy) fn victims(&self, from: Square) -> SquareSet {
        self.victims[from.index()]
    }

    #[inline(always)]
    pub(in crate::fairy) fn quiet_arrivals(&self, from: Square, field: Field) -> SquareSet {
        let table = &self.from[from.index()];
        let mut arrivals = table.quiet_leaps | self.slid(from, field.blocked);
        for route in &table.quiet {
            arrivals |= SquareSet(u64::from(route.is_open(field)) << route.to.index());
        }
        if let Some(roam) = self.roam {
            arrivals |= roam.reach(from, field.blocked);
        }
        arrivals - field.blocked
    }

    #[inline(always)]
    pub(in crate::fairy) fn against(&self, from: Square, victim: Square) -> &[Route] {
        let FromSquare { captures, first, .. } = &self.from[from.index()];
        &captures[first[victim.index()].into()..first[victim.index() + 1].into()]
    }

    /// False only if it cannot.
    #[inline(always)]
    pub(in crate::fairy) fn may_capture(&self, from: Square, victim: Square, field: Field) -> bool {
        self.victims(from).contains(victim)
            && (self.roams() || self.against(from, victim).iter().any(|route| route.is_open(field)))
    }

    /// Where it may land when it captures on `victim`.
    #[inline(always)]
    pub(in crate::fairy) fn landings(
        &self,
        from: Square,
        victim: Square,
        field: Field,
    ) -> SquareSet {
        if let Some(roam) = self.roam {
            return roam.reach(from, field.blocked) & victim;
        }
        self.against(from, victim).iter().filter(|it| it.is_open(field)).map(|it| it.to).collect()
    }

    /// Where it may land when it captures a pawn that has passed over these squares.
    pub(in crate::fairy) fn landings_in_passing(
        &self,
        from: Square,
        passed: SquareSet,
        field: Field,
    ) -> SquareSet {
        let routes = (passed - field.blocked).into_iter().flat_map(|over| self.against(from, over));
        routes.filter(|it| it.is_strike && it.is_open(field)).map(|it| it.to).collect()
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
