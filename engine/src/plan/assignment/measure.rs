//! Counts the moves that one side needs at least, or that both need together.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::links::{Allowed, Link, Links, Place, owner, square_of};
use super::matching::{self, MOST_TARGETS, NEVER, Row};
use crate::board::{Key, Side, Square, SquareSet, Unit};
use crate::limits;
use crate::plan::diagram::room::Room;
use crate::search::Arrivals;

/// The units of a position that a measure concerns.
#[derive(Clone, Default)]
pub(super) struct Roster {
    pub(super) places: SmallVec<[Place; 32]>,
    pub(super) squares: SquareSet,
    /// The sum of the keys of their places.
    key: [u64; 2],
}

impl Roster {
    #[inline(always)]
    pub(super) fn add(&mut self, place: Place, Key(key): Key) {
        self.places.push(place);
        self.squares |= square_of(place);
        self.key = [0, 1].map(|half| self.key[half].wrapping_add(key[half]));
    }
}

/// What is known of a roster's cheapest assignment.
#[derive(Clone, Copy)]
struct Assignment {
    cost: u8,
    prices: Row,
    /// See [`Measure::victims`].
    victims: Option<SquareSet>,
}

pub(super) struct Measure<'a> {
    links: &'a Links,
    /// The side whose moves are counted, unless all are.
    side: Option<Side>,
    targets: Vec<(Square, Unit)>,
    /// The distances from every place to the targets.
    tables: FxHashMap<Allowed, Vec<Row>>,
    assignments: FxHashMap<([u64; 2], Allowed), Assignment>,
    room: Room,
}

impl<'a> Measure<'a> {
    /// Larger caches would not be any faster.
    const MOST_BYTES: usize = 64 << 20;
    /// What an assignment takes in a map that is half empty.
    const BYTES_PER_ASSIGNMENT: usize = 200;

    pub(super) fn new(links: &'a Links, side: Option<Side>, targets: Vec<(Square, Unit)>) -> Self {
        let (tables, assignments, room) = Default::default();
        Measure { links, side, targets, tables, assignments, room }
    }

    #[inline(always)]
    fn cost(&self, link: &Link) -> u8 {
        link.mover.is_some_and(|mover| self.side.is_none_or(|side| side == mover)).into()
    }

    /// Empties the caches if they have grown too large, and sees to it that the table is there.
    fn provide(&mut self, allowed: Allowed) {
        let bytes = self.assignments.len() * Measure::BYTES_PER_ASSIGNMENT
            + self.tables.len() * self.links.places().len() * size_of::<Row>();
        self.room.grow_to(bytes);
        if self.room.is_full() || bytes > Measure::MOST_BYTES {
            (self.tables, self.assignments, self.room) = Default::default();
        }
        if !self.tables.contains_key(&allowed) {
            let table = self.distances(allowed);
            self.tables.insert(allowed, table);
        }
    }

    /// Shortens the distances along every link, until none gets any shorter.
    #[cold]
    fn distances(&self, allowed: Allowed) -> Vec<Row> {
        let links = self.links;
        let is_concerned = |&place: &Place| {
            !links.has_separate_sides || self.side == Some(owner(links.unit(place)))
        };
        let places: Vec<_> = links.places().filter(is_concerned).collect();
        let mut table = vec![[NEVER; MOST_TARGETS]; links.places().len()];
        for (index, &(on, target)) in self.targets.iter().enumerate() {
            for &place in places.iter().skip(on.index()).step_by(64) {
                let unit = links.unit(place);
                if (unit.colour, unit.kind) == (target.colour, target.kind) {
                    table[usize::from(place)][index] = 0;
                }
            }
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            limits::work(places.len());
            for &from in &places {
                let mut row = table[usize::from(from)];
                for link in links.from(from) {
                    let nearer = |nearest, to| matching::least(&nearest, &table[usize::from(to)]);
                    let nearest = link.places(from, allowed).fold([NEVER; MOST_TARGETS], nearer);
                    row = matching::least(&row, &nearest.map(|it| it + self.cost(link)));
                }
                has_changed |= std::mem::replace(&mut table[usize::from(from)], row) != row;
            }
        }
        table
    }

    #[inline(always)]
    fn assignment(&mut self, roster: &Roster, allowed: Allowed) -> Assignment {
        if let Some(known) = self.assignments.get(&(roster.key, allowed)) {
            return *known;
        }
        limits::work(10);
        self.provide(allowed);
        let table = &self.tables[&allowed];
        let units: SmallVec<[Row; 32]> =
            roster.places.iter().map(|&it| table[usize::from(it)]).collect();
        let (cost, prices) = match matching::prices(&units, self.targets.len()) {
            Some(prices) => {
                let values: u16 =
                    units.iter().map(|it| u16::from(matching::value(&prices, it))).sum();
                (matching::sum(&prices).saturating_sub(values) as u8, prices)
            }
            None => (NEVER, Row::default()),
        };
        let assignment = Assignment { cost, prices, victims: None };
        self.assignments.insert((roster.key, allowed), assignment);
        assignment
    }

    /// How many of these moves are not needed. Returns `None` if they do not suffice.
    #[inline(always)]
    pub(super) fn spare_moves(
        &mut self,
        roster: &Roster,
        allowed: Allowed,
        moves: u8,
    ) -> Option<u8> {
        moves.checked_sub(self.assignment(roster, allowed).cost)
    }

    /// The squares on which the side could ever capture if it has no move to spare. Each of its moves
    /// then has to raise a unit's value by one, and no unit's value may fall.
    #[inline(always)]
    pub(super) fn victims(&mut self, roster: &Roster, allowed: Allowed) -> SquareSet {
        let assignment = self.assignment(roster, allowed);
        if let Some(known) = assignment.victims {
            return known;
        }
        limits::work(20);
        self.provide(allowed);
        let table = &self.tables[&allowed];
        let value = |place: Place| matching::value(&assignment.prices, &table[usize::from(place)]);
        let (mut victims, mut open) = (SquareSet::EMPTY, roster.places.clone());
        let mut seen: SmallVec<[SquareSet; 16]> =
            smallvec::smallvec![SquareSet::EMPTY; table.len() / 64];
        while let Some(from) = open.pop() {
            let before = value(from);
            for link in self.links.from(from) {
                for to in
                    link.places(from, allowed).filter(|&to| value(to) == before + self.cost(link))
                {
                    if let Some(mover) = link.mover {
                        victims |= self.links.victims(mover, from, square_of(to));
                    }
                    let seen = &mut seen[usize::from(to / 64)];
                    open.extend((!seen.contains(square_of(to))).then_some(to));
                    *seen |= square_of(to);
                }
            }
        }
        self.assignments
            .insert((roster.key, allowed), Assignment { victims: Some(victims), ..assignment });
        victims
    }

    /// The quiet steps after which the rest of these moves could suffice. Returns `None` if they do
    /// not suffice even now.
    ///
    /// The prices of this position also give a bound for the next. Those that only the mover has kept
    /// down are raised first, so that leaving a target counts as having to come back.
    #[inline(always)]
    pub(super) fn arrivals(
        &mut self,
        roster: &Roster,
        allowed: Allowed,
        mover: Side,
        moves: u8,
    ) -> Option<Arrivals> {
        let Assignment { cost, prices, .. } = self.assignment(roster, allowed);
        let spare = u16::from(moves.checked_sub(cost)?);
        limits::work(10);
        self.provide(allowed);
        let table = &self.tables[&allowed];
        let rate = |place: Place| {
            let distances = &table[usize::from(place)];
            let value = matching::value(&prices, distances);
            (u16::from(value), matching::margins(&prices, distances, value))
        };
        // For each target, the least margin of any unit and the least but one.
        let mut least: Row =
            std::array::from_fn(|it| if it < self.targets.len() { NEVER } else { 0 });
        let mut second = least;
        for &place in &roster.places {
            let (_, margins) = rate(place);
            second = std::array::from_fn(|it| second[it].min(least[it].max(margins[it])));
            least = matching::least(&least, &margins);
        }
        let mut arrivals = [SquareSet::EMPTY; 64];
        for &from in &roster.places {
            let (before, own) = rate(from);
            let others: Row =
                std::array::from_fn(|it| if own[it] == least[it] { second[it] } else { least[it] });
            for link in self.links.from(from).iter().filter(|it| it.mover == Some(mover)) {
                for to in link.places(from, Allowed { captures: false, ..allowed }) {
                    let (after, margins) = rate(to);
                    if 1 + before + matching::sum(&matching::least(&others, &margins))
                        <= spare + after
                    {
                        arrivals[square_of(from).index()] |= square_of(to);
                    }
                }
            }
        }
        Some(arrivals)
    }
}
