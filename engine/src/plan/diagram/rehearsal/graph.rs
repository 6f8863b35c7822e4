//! The moves of each unit under a strategy, as a graph that is built as far as it is needed.
//!
//! A node says where a unit stands and what it has left to do, and an edge is a move on a board
//! that holds only the permanent obstacles. Strategies that give a unit the same route share its
//! nodes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::super::distances::{Distances, Placement, arriving};
use super::super::room::Room;
use super::super::route::{Capture, Captures, End, Route};
use crate::board::{Piece, Side, Square, SquareSet, attacks};
use crate::limits;
use crate::plan::material::{MOST_UNITS, UnitSet};
use crate::plan::obstacles::{NEVER, forms};

/// Names a node among those of one unit.
pub(super) type NodeId = u16;

/// The node of each unit.
pub(super) type Nodes = [NodeId; MOST_UNITS];

/// The node of a unit that has been captured.
pub(super) const GONE: NodeId = 0;

/// Where a unit stands, and what it has left to do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Errand {
    side: Side,
    /// For a unit that has yet to castle, this is where it stands afterwards.
    placement: Placement,
    /// If the unit has yet to castle, its present square and that of its partner.
    pub(super) castling: Option<[Square; 2]>,
    end: End,
    /// See [`Route::free_captures`].
    pub(super) free_captures: u8,
    /// A bit for each unit that it has yet to capture.
    victims: u32,
    /// A byte for the capture of each, with the lowest for the first victim.
    captures: u128,
}

impl Errand {
    #[inline(always)]
    pub(super) fn new(side: Side, placement: Placement, end: End) -> Errand {
        Errand { side, placement, castling: None, end, free_captures: 0, victims: 0, captures: 0 }
    }

    /// Victims have to be added in the order of their numbers.
    #[inline(always)]
    pub(super) fn add_victim(&mut self, victim: usize, capture: Capture) {
        self.captures |= u128::from(capture.to_byte()) << (8 * self.victims.count_ones());
        self.victims |= 1 << victim;
    }

    fn captures(self) -> impl Iterator<Item = (usize, Capture)> {
        UnitSet(self.victims).zip(self.captures.to_le_bytes().map(Capture::from_byte))
    }

    fn without_victim(self, victim: usize) -> Errand {
        let mut rest = Errand { victims: 0, captures: 0, ..self };
        let others = self.captures().filter(|&(other, _)| other != victim);
        others.for_each(|(other, capture)| rest.add_victim(other, capture));
        rest
    }

    fn moves(self, distances: &mut Distances) -> u8 {
        let Errand { side, end, free_captures, placement, .. } = self;
        let captures = self.captures().fold(Captures::default(), |all, (_, it)| all.with(it));
        distances.moves(Route { side, end, captures, free_captures }, placement)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) side: Side,
    pub(super) piece: Piece,
    pub(super) on: Square,
    /// The fewest moves that the unit still needs, not counting its castling.
    pub(super) moves: u8,
    pub(super) must_castle: bool,
    /// The unit stands where it is to be captured, and has made all its own captures.
    pub(super) awaits_capture: bool,
    /// If the unit has yet to castle, its node afterwards.
    pub(super) castled: NodeId,
    /// The number of the edge that the unit took from here when a rehearsal last succeeded.
    pub(super) favourite: Option<u8>,
    /// The length of the longest chain of moves that had to wait for that one.
    pub(super) urgency: u8,
    /// Whether the unit can complete its route in one move more than it needs, once that is known.
    can_lose_tempo: Option<bool>,
    /// Where its edges lie in the list of all edges, once they have been needed.
    edges: Option<(u32, u8)>,
}

impl Node {
    pub(super) fn must_move(self) -> bool {
        self.moves > 0 || self.must_castle
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The squares that must be empty.
    pub(super) way: SquareSet,
    pub(super) to: NodeId,
    /// How many spare moves the move uses up. It is zero along a shortest route.
    pub(super) waste: u8,
    pub(super) victim: Option<u8>,
}

/// The search keeps a bit for each edge of a node.
const MOST_EDGES: usize = u64::BITS as usize;

/// A unit with more spare moves than this is taken to get anywhere.
const MOST_WASTE: usize = 23;

/// The nodes of one unit, and what is seldom needed of each.
#[derive(Default)]
struct UnitGraph {
    nodes: Vec<Node>,
    errands: Vec<Errand>,
    /// For each number of spare moves, the squares that the unit can visit. A set is empty until it
    /// has been needed.
    reach: Vec<[SquareSet; MOST_WASTE + 1]>,
    ids: FxHashMap<Errand, NodeId>,
    /// The node that was last asked for, which is most often the next one too.
    latest: NodeId,
}

#[derive(Default)]
pub(super) struct Graph {
    units: [UnitGraph; MOST_UNITS],
    edges: Vec<Edge>,
    size: usize,
    /// For each number of spare moves, the node at which each unit's reach was last asked for, and
    /// that reach. Positions that follow each other differ by few units.
    latest_reach: Vec<(Nodes, [SquareSet; MOST_UNITS])>,
    pub(super) room: Room,
}

impl Graph {
    /// With this many nodes the graph takes no more edges. That leaves enough ids for the nodes that
    /// callers ask for.
    const MOST_NODES: usize = 60_000;
    /// What a node takes, with its edges and in lists that are half empty.
    const BYTES_PER_NODE: usize = 1000;

    pub(super) fn is_full(&self) -> bool {
        self.size >= Graph::MOST_NODES || self.room.is_full()
    }

    #[inline(always)]
    pub(super) fn node(&self, unit: usize, id: NodeId) -> Node {
        self.units[unit].nodes[usize::from(id)]
    }

    #[inline(always)]
    pub(super) fn edge(&self, index: usize) -> Edge {
        self.edges[index]
    }

    /// Notes a move of a rehearsal that has succeeded.
    pub(super) fn favour(&mut self, unit: usize, id: NodeId, edge: Edge, urgency: u8) {
        let node = &mut self.units[unit].nodes[usize::from(id)];
        let (first, count) = node.edges.unwrap_or_default();
        node.favourite =
            (0..count).find(|&it| self.edges[first as usize + usize::from(it)].to == edge.to);
        node.urgency = urgency;
    }

    #[inline(always)]
    pub(super) fn id(&mut self, distances: &mut Distances, unit: usize, errand: Errand) -> NodeId {
        let UnitGraph { errands, latest, .. } = &self.units[unit];
        if errands.get(usize::from(*latest)) != Some(&errand) {
            self.units[unit].latest = self.find_or_add(distances, unit, errand);
        }
        self.units[unit].latest
    }

    fn find_or_add(&mut self, distances: &mut Distances, unit: usize, errand: Errand) -> NodeId {
        if let Some(&id) = self.units[unit].ids.get(&errand) {
            return id;
        }
        limits::work(4);
        self.size += 1;
        self.room.grow_to(self.size * Graph::BYTES_PER_NODE);
        let ((piece, home), moves) = (errand.placement, errand.moves(distances));
        let must_castle = errand.castling.is_some();
        let castled = match must_castle {
            true => self.find_or_add(distances, unit, Errand { castling: None, ..errand }),
            false => GONE,
        };
        let node = Node {
            side: errand.side,
            piece,
            on: errand.castling.map_or(home, |[own, _]| own),
            moves,
            must_castle,
            awaits_capture: moves == 0 && !must_castle && !errand.end.is_survival(),
            castled,
            favourite: None,
            urgency: u8::MAX,
            can_lose_tempo: None,
            edges: None,
        };
        let graph = &mut self.units[unit];
        // The first node also fills the place of `GONE`, which is never looked at.
        let id = graph.nodes.len().max(1);
        graph.nodes.resize(id + 1, node);
        graph.reach.resize(id + 1, Default::default());
        graph.errands.resize(id + 1, errand);
        graph.ids.insert(errand, id as NodeId);
        id as NodeId
    }

    /// The indices of a node's edges, with the least wasteful first. Returns `None` if there is no
    /// room for them.
    #[inline(always)]
    pub(super) fn edges(
        &mut self,
        distances: &mut Distances,
        unit: usize,
        id: NodeId,
    ) -> Option<Range<usize>> {
        let (first, count) = match self.node(unit, id).edges {
            Some(known) => known,
            None => self.add_edges(distances, unit, id)?,
        };
        Some(first as usize..first as usize + usize::from(count))
    }

    #[cold]
    fn add_edges(
        &mut self,
        distances: &mut Distances,
        unit: usize,
        id: NodeId,
    ) -> Option<(u32, u8)> {
        if self.is_full() {
            return None;
        }
        let (errand, node) = (self.units[unit].errands[usize::from(id)], self.node(unit, id));
        let mut edges = vec![];
        if let Some([own, partner]) = errand.castling {
            let way = attacks::between(own, partner);
            edges.push(Edge { way, to: node.castled, waste: 0, victim: None });
        } else {
            let Node { side, piece, on: from, moves, .. } = node;
            let (quiet, range) = (
                distances.quiet_moves(side, (piece, from)),
                distances.captures(side, (piece, from)),
            );
            let may_be_pawn = distances.may_be_pawn(piece);
            let mut add = |rest: Errand, to: Square, landing: SquareSet, victim| {
                for &form in if piece == Piece::Pawn { arriving(side, to) } else { forms(piece) } {
                    let free_captures = if form == Piece::Pawn { rest.free_captures } else { 0 };
                    let next = Errand { placement: (form, to), free_captures, ..rest };
                    let left = next.moves(distances);
                    if left < NEVER {
                        test_assert!(left + 1 >= moves, "no move saves more than one");
                        let (way, waste) = (attacks::between(from, to) | landing, left + 1 - moves);
                        edges.push(Edge {
                            way,
                            to: self.find_or_add(distances, unit, next),
                            waste,
                            victim,
                        });
                    }
                }
            };
            quiet.into_iter().for_each(|to| add(errand, to, to.into(), None));
            for (victim, Capture { on, en_passant }) in errand.captures() {
                if range.contains(on) && (may_be_pawn || !en_passant) {
                    let landing = if en_passant { on.into() } else { SquareSet::EMPTY };
                    add(errand.without_victim(victim), on, landing, Some(victim as u8));
                }
            }
            if let Some(free_captures) = errand.free_captures.checked_sub(1) {
                range
                    .into_iter()
                    .for_each(|to| add(Errand { free_captures, ..errand }, to, to.into(), None));
            }
        }
        if edges.len() > MOST_EDGES {
            return None;
        }
        edges.sort_by_key(|edge| edge.waste);
        let place = (self.edges.len() as u32, edges.len() as u8);
        self.edges.extend(edges);
        self.units[unit].nodes[usize::from(id)].edges = Some(place);
        Some(place)
    }

    /// Whether the unit can waste just one move. It errs towards `true`.
    pub(super) fn can_lose_tempo(
        &mut self,
        distances: &mut Distances,
        unit: usize,
        id: NodeId,
    ) -> bool {
        if let Some(known) = self.node(unit, id).can_lose_tempo {
            return known;
        }
        let can = self.edges(distances, unit, id).is_none_or(|mut edges| {
            edges.any(|index| {
                let Edge { to, waste, .. } = self.edges[index];
                waste == 1 || waste == 0 && self.can_lose_tempo(distances, unit, to)
            })
        });
        self.units[unit].nodes[usize::from(id)].can_lose_tempo = Some(can);
        can
    }

    /// Those of some units that can stand on any of these squares, now or later, if they have so many
    /// spare moves.
    #[inline(always)]
    pub(super) fn visitors(
        &mut self,
        distances: &mut Distances,
        (nodes, among): (&Nodes, UnitSet),
        spare: u8,
        squares: SquareSet,
    ) -> UnitSet {
        let index = usize::from(spare);
        if self.latest_reach.len() <= index {
            self.latest_reach.resize(index + 1, Default::default());
        }
        let known = &self.latest_reach[index].0;
        let moved =
            (0..MOST_UNITS).fold(0, |all, it| all | u32::from(known[it] != nodes[it]) << it);
        for unit in UnitSet(moved).among(among) {
            let reach = self.reach(distances, unit, nodes[unit], spare);
            let (known, reaches) = &mut self.latest_reach[index];
            (known[unit], reaches[unit]) = (nodes[unit], reach);
        }
        let reaches = &self.latest_reach[index].1;
        let all =
            (0..MOST_UNITS).fold(0, |all, it| all | u32::from(reaches[it].meets(squares)) << it);
        UnitSet(all).among(among)
    }

    /// The squares that a unit can stand on, now or later, if it has so many spare moves.
    #[inline(always)]
    pub(super) fn reach(
        &mut self,
        distances: &mut Distances,
        unit: usize,
        id: NodeId,
        spare: u8,
    ) -> SquareSet {
        match self.units[unit].reach[usize::from(id)].get(usize::from(spare)) {
            Some(known) if known.any() => *known,
            Some(_) => self.add_reach(distances, unit, id, spare),
            None => SquareSet::ALL,
        }
    }

    #[cold]
    fn add_reach(
        &mut self,
        distances: &mut Distances,
        unit: usize,
        id: NodeId,
        spare: u8,
    ) -> SquareSet {
        limits::work(1);
        let Some(edges) = self.edges(distances, unit, id) else { return SquareSet::ALL };
        let mut reach = SquareSet::of(self.node(unit, id).on);
        for index in edges {
            let Edge { to, waste, .. } = self.edges[index];
            let Some(left) = spare.checked_sub(waste) else { break };
            reach |= self.reach(distances, unit, to, left);
        }
        self.units[unit].reach[usize::from(id)][usize::from(spare)] = reach;
        reach
    }
}
