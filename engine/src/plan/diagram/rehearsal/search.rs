//! The search of a rehearsal, which moves only the units that have a part in its failure.
//!
//! Some unit has to move, so the search starts with the moves of that one. Whatever goes wrong with
//! them adds other units to an *agenda*, whose moves are then tried too:
//!
//! - A move that is forbidden adds the units that forbid it. If that is a check from afar, it also
//!   adds those moves of other units that could lead to a shield.
//! - A move that is played and fails might do better later, after other moves. It adds the units that
//!   the mover has obstructed on its new square, or has exposed to check by leaving its old one.
//! - A capture adds its victim, a victim in place its captor, and castling its partner.
//!
//! Suppose that all moves on the agenda fail, and yet some rehearsal succeeds. Take its first move
//! that is on the agenda. That move is not forbidden at present, since all that could lift the ban
//! is on the agenda too. So it has been played, and the rehearsal with this move brought to the
//! front breaks a rule on which that failure rests. Bringing it to the front affects only the earlier
//! moves, and none of their units is on the agenda, so none is obstructed or exposed in such a way.
//! The rehearsal thus breaks the same rule as it stands. This is the argument for Valmari's stubborn
//! sets, with the set taken from the failures and not fixed in advance.
//!
//! The argument names only some units, and the others matter only as shields. So it also holds
//! wherever the others stand, provided that they cannot get on the line of a check that it uses.
//! A check may come up only after moves that waste some of a side's spare ones. Those moves have been
//! brought to the front, so the others of that side have only the rest to get on its line.

use super::super::distances::Distances;
use super::Rehearsals;
use super::agenda::Agenda;
use super::cast::Cast;
use super::graph::{Edge, Graph};
use super::nogoods::{Nogood, NogoodId};
use super::position::Position;
use crate::board::{Piece, Side, SquareSet, at_best_speed};
use crate::limits;
use crate::plan::material::{MOST_UNITS, UnitSet};

/// Why the search has found no nogood.
pub(super) enum Stop {
    Succeeds,
    GivesUp,
}

/// Why a move is no way out.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// The position after it contains this nogood.
    Fails { nogood: NogoodId, waste: u8, moved: UnitSet },
    /// These units obstruct it, or they are those of a check across `line`.
    Forbidden { by: UnitSet, line: SquareSet },
    /// It wastes so many moves, which the side does not have.
    Wastes(u8),
}

pub(super) struct Search<'a> {
    pub(super) known: &'a mut Rehearsals,
    pub(super) distances: &'a mut Distances,
    pub(super) cast: &'a Cast<'a>,
    /// The search gives up when [`Rehearsals::nodes`] has reached this.
    pub(super) last_node: u64,
    /// The agenda of the latest failure.
    pub(super) culprits: UnitSet,
}

impl Search<'_> {
    /// A nogood that the position contains, if one is known. One is preferred that keeps to the units
    /// which are `involved` in the proof already.
    #[inline(always)]
    pub(super) fn recall(&mut self, at: &Position, involved: UnitSet) -> Option<NogoodId> {
        let (Rehearsals { graph, nogoods, .. }, is_whole) = (&mut *self.known, self.cast.is_whole);
        let distances = &mut *self.distances;
        limits::work(4);
        at_best_speed(
            #[inline(always)]
            || {
                nogoods.find(
                    (&at.nodes, at.spare),
                    involved,
                    #[inline(always)]
                    |it| it.is_unconditional() || is_whole && is_unspoilt(graph, distances, at, it),
                )
            },
        )
    }

    /// Those of the units that can get on a line.
    #[inline(always)]
    fn shields(&mut self, at: &Position, among: UnitSet, line: SquareSet) -> UnitSet {
        let mut shields = UnitSet::default();
        for side in Side::BOTH {
            let units = (&at.nodes, among.among(at.sides[side]));
            shields = shields.with(self.known.graph.visitors(
                self.distances,
                units,
                at.spare[side],
                line,
            ));
        }
        shields
    }

    /// Whether the side has one spare move, which none of its units can waste.
    #[inline(always)]
    pub(super) fn lacks_tempo(&mut self, at: &Position, side: Side) -> bool {
        let can_lose = |unit| self.known.graph.can_lose_tempo(self.distances, unit, at.nodes[unit]);
        at.spare[side] == 1 && self.cast.is_whole && !at.sides[side].among(at.busy).any(can_lose)
    }

    /// A nogood without units, if a side is heeded to lack a tempo.
    fn lack_of_tempo(&mut self, at: &Position) -> Option<NogoodId> {
        let is_lacking = |&side: &Side| self.known.heeds_tempo[side] && self.lacks_tempo(at, side);
        let side = Side::BOTH.into_iter().find(is_lacking)?;
        let mut nogood = Nogood::of(UnitSet::default());
        (nogood.spare[side], nogood.lacks_tempo[side]) = (1, true);
        Some(self.known.nogoods.add_unsorted(nogood))
    }

    #[inline(always)]
    fn most_active(&self, units: UnitSet) -> Option<usize> {
        units.max_by_key(|&unit| self.known.activity[unit])
    }

    /// Proves that no rehearsal from this position succeeds.
    pub(super) fn refute(&mut self, at: &Position, involved: UnitSet) -> Result<NogoodId, Stop> {
        match self.recall(at, involved).or_else(|| self.lack_of_tempo(at)) {
            Some(nogood) => Ok(nogood),
            None => at_best_speed(
                #[inline(always)]
                || self.work_through_agenda(at),
            ),
        }
    }

    /// The unit to start with. Until something fails, that is the one which came next when a
    /// rehearsal last succeeded.
    #[inline(always)]
    fn first_unit(&self, at: &Position) -> Option<usize> {
        if self.culprits.size() == 0 {
            at.busy.max_by_key(|&unit| self.known.graph.node(unit, at.nodes[unit]).urgency)
        } else {
            self.most_active(self.culprits.among(at.busy)).or_else(|| self.most_active(at.busy))
        }
    }

    #[inline(always)]
    fn work_through_agenda(&mut self, at: &Position) -> Result<NogoodId, Stop> {
        let first_unit = self.first_unit(at).ok_or(Stop::Succeeds)?;
        if self.known.nodes >= self.last_node || self.known.nogoods.is_full() {
            return Err(Stop::GivesUp);
        }
        self.known.nodes += 1;
        limits::work(8);
        let (mut agenda, first_reason) = (Agenda::default(), self.known.reasons.len());
        agenda.add(first_unit, UnitSet::of(first_unit));
        loop {
            let may_waste = agenda.frugal.size() == 0;
            let open = if may_waste { &mut agenda.wasteful } else { &mut agenda.frugal };
            let unit = self.most_active(*open).expect("a finished agenda has a deadlock");
            *open = open.less(UnitSet::of(unit));
            let mut nogood = self.try_moves(at, &mut agenda, unit, may_waste)?;
            if may_waste && nogood.is_none() {
                nogood = agenda.deadlock(at.busy).map(|units| self.learn(at, units, first_reason));
            }
            if let Some(nogood) = nogood {
                self.known.reasons.truncate(first_reason);
                return Ok(nogood);
            }
        }
    }

    /// Tries the moves of one unit. Returns a nogood if it finds one that this position contains too.
    #[inline(always)]
    fn try_moves(
        &mut self,
        at: &Position,
        agenda: &mut Agenda,
        unit: usize,
        may_waste: bool,
    ) -> Result<Option<NogoodId>, Stop> {
        let edges = self.known.graph.edges(self.distances, unit, at.nodes[unit]);
        let (edges, node) =
            (edges.ok_or(Stop::GivesUp)?, self.known.graph.node(unit, at.nodes[unit]));
        let (is_shield, spare) = (!agenda.units.has(unit), at.spare[node.side]);
        if node.awaits_capture && !is_shield {
            agenda.add(unit, UnitSet::of(self.cast.captor(unit)));
        }
        let favourite = node.favourite.map(|number| edges.start + usize::from(number));
        let favourite = favourite.filter(|&index| self.known.graph.edge(index).waste <= spare);
        for index in favourite.into_iter().chain(edges.clone()) {
            let (edge, bit) = (self.known.graph.edge(index), 1 << (index - edges.start));
            if agenda.tried[unit] & bit != 0 {
                continue;
            } else if edge.waste > 0 && !may_waste && Some(index) != favourite {
                break;
            } else if edge.waste > spare {
                self.known.reasons.push((unit as u8, Reason::Wastes(edge.waste)));
                break;
            }
            let Search { known, distances, .. } = self;
            let mut reach = || known.graph.reach(distances, unit, edge.to, spare - edge.waste);
            if !is_shield || reach().meets(agenda.lines) {
                agenda.tried[unit] |= bit;
                if let Some(nogood) = self.try_move(at, agenda, unit, edge)? {
                    return Ok(Some(nogood));
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn try_move(
        &mut self,
        at: &Position,
        agenda: &mut Agenda,
        unit: usize,
        edge: Edge,
    ) -> Result<Option<NogoodId>, Stop> {
        let (partner, side) = (at.partner(unit, edge), at.side(unit));
        agenda.add(unit, partner);
        // A victim has to get in place first, and castling is played as a move of the king.
        let is_due = match edge.victim.map(usize::from) {
            Some(victim) => self.known.graph.node(victim, at.nodes[victim]).awaits_capture,
            None => !at.uncastled.less(at.kings).has(unit),
        };
        if !is_due {
            return Ok(None);
        }
        let moved = partner.with(UnitSet::of(unit));
        let fails = |nogood| (unit as u8, Reason::Fails { nogood, waste: edge.waste, moved });
        let follows = |&nogood: &NogoodId| {
            let it = self.known.nogoods.get(nogood);
            at.spare[side] - edge.waste <= it.spare[side]
                && at.spare[!side] <= it.spare[!side]
                && it.units.among(moved).size() == 0
        };
        if let Some(nogood) = agenda.near_misses.iter().copied().find(follows) {
            self.known.reasons.push(fails(nogood));
            return Ok(None);
        }
        let involved = agenda.involved.with(agenda.units);
        let next = at.after(&self.known.graph, unit, edge);
        let nogood = match self.ban(at, agenda, unit, edge, &next) {
            None => self
                .refute(&next, involved)
                .inspect_err(|_| self.known.moves.push((unit, at.nodes[unit], edge)))?,
            Some((by, line)) => {
                // If the move is known to fail anyway, the units that forbid it stay off the agenda.
                let adds_moves =
                    line.any() || by.less(agenda.units).any(|it| !self.is_wall(at, it));
                let known = if adds_moves { self.recall(&next, involved) } else { None };
                let Some(nogood) = known else {
                    self.known.reasons.push((unit as u8, Reason::Forbidden { by, line }));
                    agenda.add(unit, by);
                    if line.any() {
                        let others = at.alive().less(by).less(UnitSet::of(unit));
                        agenda.add_shields(unit, self.shields(at, others, line), line);
                    }
                    return Ok(None);
                };
                nogood
            }
        };
        let found = self.known.nogoods.get(nogood);
        if found.units.among(moved).size() == 0 {
            if at.spare[side] <= found.spare[side]
                && (found.is_unconditional()
                    || is_unspoilt(&mut self.known.graph, self.distances, at, found))
            {
                return Ok(Some(nogood));
            }
            agenda.near_misses.extend(found.is_unconditional().then_some(nogood));
        }
        agenda.involved = agenda.involved.with(found.units);
        for mover in moved {
            agenda.add(unit, self.known.nogoods.obstructed(found, mover));
            if found.lines.contains(at.square(mover)) {
                agenda.add(unit, found.checked);
            }
        }
        self.known.reasons.push(fails(nogood));
        Ok(None)
    }

    /// Whether this is a pawn that has arrived.
    #[inline(always)]
    fn is_wall(&self, at: &Position, unit: usize) -> bool {
        !at.busy.has(unit) && self.known.graph.node(unit, at.nodes[unit]).piece == Piece::Pawn
    }

    /// The units that forbid a move, and the line of their check. Of several obstacles it takes the
    /// one that adds least to the agenda.
    #[inline(always)]
    fn ban(
        &self,
        at: &Position,
        agenda: &Agenda,
        unit: usize,
        edge: Edge,
        next: &Position,
    ) -> Option<(UnitSet, SquareSet)> {
        let (heeded, mut obstacles) = (&self.known.heeded[unit], UnitSet::default());
        for on in edge.way & at.occupied {
            obstacles = obstacles.with(at.units_on(on).among(heeded.obstacles[on.index()]));
        }
        let cost = |&it: &usize| (!agenda.units.has(it), !self.is_wall(at, it), at.busy.has(it));
        if let Some(obstacle) = obstacles.min_by_key(cost) {
            return Some((UnitSet::of(obstacle), SquareSet::EMPTY));
        }
        let check = at.forbidding_check(&self.known.graph, unit, next, heeded)?;
        (self.cast.is_whole || check.line.is_empty()).then_some((check.units, check.line))
    }

    /// Makes a nogood of the reasons why the moves of these units fail.
    #[inline(always)]
    fn learn(&mut self, at: &Position, culprits: UnitSet, first_reason: usize) -> NogoodId {
        let (mut new, mut obstructed) = (Nogood::of(culprits), [UnitSet::default(); MOST_UNITS]);
        let Rehearsals { nogoods, reasons, activity, .. } = self.known;
        for &(unit, reason) in reasons[first_reason..].iter().filter(|it| culprits.has(it.0.into()))
        {
            let (side, mover) = (at.side(unit.into()), UnitSet::of(unit.into()));
            match reason {
                Reason::Wastes(waste) => new.spare[side] = new.spare[side].min(waste - 1),
                Reason::Forbidden { by, line } => {
                    by.for_each(|it| obstructed[it] = obstructed[it].with(mover));
                    if line.any() {
                        new.use_check(mover, line);
                    }
                }
                Reason::Fails { nogood, waste, moved } => {
                    let found = nogoods.get(nogood);
                    new.use_nogood(found, side, waste);
                    for (it, others) in nogoods.obstructions(found).filter(|it| !moved.has(it.0)) {
                        obstructed[it] = obstructed[it].with(others);
                    }
                }
            }
        }
        activity.iter_mut().for_each(|it| *it -= *it / 32);
        culprits.for_each(|unit| activity[unit] += 1 << 20);
        self.culprits = culprits;
        // What the other units could do was decided with the present spare moves. Those that could
        // spoil the proof from here, though not from where it came up, have to stay where they are.
        if !new.is_unconditional() {
            new.spare = at.spare;
            let spoilers = spoilers(&mut self.known.graph, self.distances, at, &new, false);
            new.units = new.units.with(spoilers);
        }
        self.known.nogoods.add(new, &obstructed, &at.nodes)
    }
}

/// Whether the conditions of a nogood are met, given that its own units are in place.
#[inline(always)]
fn is_unspoilt(
    graph: &mut Graph,
    distances: &mut Distances,
    at: &Position,
    nogood: &Nogood,
) -> bool {
    let has_its_spare_moves =
        |side| !nogood.lacks_tempo[side] || at.spare[side] == nogood.spare[side];
    Side::BOTH.into_iter().all(has_its_spare_moves)
        && spoilers(graph, distances, at, nogood, true).size() == 0
}

/// The other units that could shield a king or lose a tempo, where a nogood needs that none can. If
/// `one_is_enough`, some may be left out.
#[inline(always)]
fn spoilers(
    graph: &mut Graph,
    distances: &mut Distances,
    at: &Position,
    nogood: &Nogood,
    one_is_enough: bool,
) -> UnitSet {
    let mut spoilers = UnitSet::default();
    for side in Side::BOTH {
        let (others, spare) = (at.sides[side].less(nogood.units), at.spare[side]);
        for (left, &lines) in (0..=spare).rev().zip(&nogood.lines_by_waste[side]) {
            if lines.any() {
                spoilers =
                    spoilers.with(graph.visitors(distances, (&at.nodes, others), left, lines));
                if one_is_enough && spoilers.size() > 0 {
                    return spoilers;
                }
            }
        }
        if nogood.lacks_tempo[side] {
            let can_lose =
                |&unit: &usize| spare > 2 || graph.can_lose_tempo(distances, unit, at.nodes[unit]);
            spoilers = spoilers.with(others.filter(can_lose).collect());
        }
    }
    spoilers
}
