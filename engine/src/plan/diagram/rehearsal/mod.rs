//! Tests a strategy by a rehearsal, in which the sides need not take turns.
//!
//! Each unit has to complete its route, and neither side may waste more than its spare moves. Units
//! obstruct each other and kings must stay out of check, but any unit may move at any time. A real
//! game is also a rehearsal, so if no rehearsal succeeds there is no game, and no solution is lost.
//!
//! The test pays because a rehearsal that fails nearly always does so through a few units. `search.rs`
//! finds out which, moves only those, and keeps the result as a *nogood*. That then refutes every
//! position, of any strategy, in which the same units stand on the same squares with the same routes.
//!
//! To keep those units few, the search at first lets all units pass through each other, and ignores
//! checks. Whenever it succeeds, its moves are replayed by the full rules, and it is told to heed the
//! first obstruction or check that they meet. A failure needs no such replay, since heeding fewer
//! rules only makes it easier to succeed. A real game also uses up every move, and the one thing
//! that is heeded of that is that a side must be able to waste a single spare move.
//!
//! | File | Job |
//! | --- | --- |
//! | `cast`, `graph`, `position` | The units that take part, their moves, and where they stand |
//! | `search`, `agenda` | Proves that a rehearsal fails |
//! | `nogoods`, `index`, `refuted_moves`, `shelf` | Keeps and finds what has been proved |
//! | `schedule` | Decides how much to rehearse in the positions of a game |

mod agenda;
mod cast;
mod graph;
mod index;
mod nogoods;
mod position;
mod refuted_moves;
mod schedule;
mod search;
mod shelf;

pub(super) use cast::{Cast, Scene};
pub(super) use schedule::{Schedule, Serial};

use graph::{Edge, Graph, NodeId};
use nogoods::{NogoodId, Nogoods};
use position::{Heeded, Position};
use search::{Reason, Search, Stop};

use super::distances::Distances;
use crate::board::{BySide, Side};
use crate::plan::Point;
use crate::plan::material::{MOST_UNITS, UnitSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Fails,
    Succeeds,
    /// The rehearsal ran out of nodes or memory. Another try goes on from what this one has learnt.
    Open,
}

/// What the rehearsals of one search have learnt so far.
#[derive(Default)]
pub(super) struct Rehearsals {
    graph: Graph,
    nogoods: Nogoods,
    /// For each unit, the obstructions and checks that its moves heed.
    heeded: Vec<Heeded>,
    /// The point of the strategy for which they are heeded.
    strategy: Point,
    /// Whether it is heeded that a side cannot be left with a single spare move.
    heeds_tempo: BySide<bool>,
    /// How often each unit has had a part in recent failures. The most active units move first.
    activity: [u32; MOST_UNITS],
    /// A stack of the reasons why moves have failed, in all positions of the present line.
    reasons: Vec<(u8, Reason)>,
    /// The moves of the rehearsal that has just succeeded, from the last to the first. Each has its
    /// unit and the node that it leaves.
    moves: Vec<(usize, NodeId, Edge)>,
    /// How often the graph has been emptied, which makes the ids of its nodes invalid.
    fresh_starts: u32,
    /// How many nodes all rehearsals have searched.
    nodes: u64,
}

impl Rehearsals {
    /// The nodes of a short rehearsal.
    const SHORT: u64 = 500;

    /// Stops heeding what earlier strategies had to heed. The nogoods are kept.
    fn turn_to(&mut self, strategy: Point) {
        if std::mem::replace(&mut self.strategy, strategy) != strategy {
            self.heeded.clear();
            self.heeds_tempo = BySide::default();
        }
    }

    fn set_up(&mut self, distances: &mut Distances, cast: &mut Cast, scene: &Scene) -> Position {
        if self.graph.is_full() {
            (self.graph, self.nogoods) = Default::default();
            self.fresh_starts += 1;
        } else if self.nogoods.is_full() {
            self.nogoods = Nogoods::default();
        }
        cast.position(scene, self.fresh_starts, &mut self.graph, distances)
    }

    /// Notes the moves that have just succeeded, so that they are tried first the next time. A move is
    /// taken to wait for the earlier ones that use any of its squares.
    fn favour_moves(&mut self) {
        let mut urgencies = [0_u8; 64];
        for &(unit, from, edge) in &self.moves {
            let squares =
                edge.way | self.graph.node(unit, from).on | self.graph.node(unit, edge.to).on;
            let waiting = squares.into_iter().map(|on| urgencies[on.index()]).max().unwrap_or(0);
            squares.into_iter().for_each(|on| urgencies[on.index()] = waiting + 1);
            self.graph.favour(unit, from, edge, waiting);
        }
    }

    /// Rehearses from a scene.
    pub(super) fn rehearse(
        &mut self,
        distances: &mut Distances,
        (cast, scene): (&mut Cast, &Scene),
        most_nodes: u64,
    ) -> Outcome {
        let start = self.set_up(distances, cast, scene);
        match self.recall(distances, cast, &start) {
            Some(_) => Outcome::Fails,
            None => self.rehearse_anew(distances, (cast, &start), most_nodes),
        }
    }

    /// A nogood that the position contains, if one is known.
    fn recall(
        &mut self,
        distances: &mut Distances,
        cast: &Cast,
        at: &Position,
    ) -> Option<NogoodId> {
        Search { known: self, distances, cast, last_node: 0, culprits: UnitSet(0) }
            .recall(at, UnitSet(0))
    }

    /// Rehearses from a position that contains no known nogood.
    fn rehearse_anew(
        &mut self,
        distances: &mut Distances,
        (cast, &start): (&Cast, &Position),
        most_nodes: u64,
    ) -> Outcome {
        let last_node = self.nodes + most_nodes;
        let mut search = Search { known: self, distances, cast, last_node, culprits: UnitSet(0) };
        if Side::BOTH.into_iter().any(|side| search.lacks_tempo(&start, side)) {
            return Outcome::Fails;
        } else if most_nodes == 0 {
            return Outcome::Open;
        }
        search.known.heeded.resize(MOST_UNITS, Heeded::NOTHING);
        // A short rehearsal grants spare moves only as failures show that they are needed, which finds
        // a way through soonest. A long one is likely to fail, and would only do so once for each grant.
        let mut trial = Position { spare: BySide([0; 2]), ..start };
        loop {
            for side in Side::BOTH.into_iter().filter(|&side| search.known.heeds_tempo[side]) {
                trial.spare[side] = start.spare[side];
            }
            search.known.reasons.clear();
            search.known.moves.clear();
            match search.refute(&trial, UnitSet(0)) {
                Err(Stop::GivesUp) => return Outcome::Open,
                Err(Stop::Succeeds) if search.replays(&start) => return Outcome::Succeeds,
                Err(Stop::Succeeds) => search.culprits = UnitSet(0),
                Ok(_) if trial.spare == start.spare => return Outcome::Fails,
                Ok(_) if search.recall(&start, UnitSet(0)).is_some() => {
                    return Outcome::Fails;
                }
                Ok(_) if most_nodes > Rehearsals::SHORT => trial.spare = start.spare,
                Ok(nogood) => {
                    let refuted = search.known.nogoods.get(nogood).spare;
                    let more = |side| start.spare[side].min(refuted[side].saturating_add(1));
                    trial.spare = BySide(Side::BOTH.map(more));
                }
            }
        }
    }
}

impl Search<'_> {
    /// Whether the moves that were found keep all rules. If not, the first obstruction that they meet
    /// is heeded from now on. A check is heeded only if they meet none, since it involves more units.
    fn replays(&mut self, start: &Position) -> bool {
        self.known.favour_moves();
        let Rehearsals { graph, heeded, heeds_tempo, moves, .. } = self.known;
        let (mut at, mut first_check) = (*start, None);
        let mut obstruction = None;
        for &(unit, _, edge) in moves.iter().rev() {
            let next = at.after(graph, unit, edge);
            let obstacle = (edge.way & at.occupied).first();
            obstruction = obstruction.or(obstacle.map(|on| (unit, on, at.units_on(on))));
            if self.cast.heeds_checks && obstruction.is_none() && first_check.is_none() {
                let check = at.forbidding_check(graph, unit, &next, &Heeded::EVERYTHING);
                first_check = check
                    .filter(|it| self.cast.is_whole || it.line.is_empty())
                    .map(|it| (unit, it));
            }
            at = next;
        }
        let (known, new) = match (obstruction, first_check) {
            (Some((unit, on, by)), _) => (&mut heeded[unit].obstacles[on.index()], by),
            (None, Some((unit, check))) => {
                (&mut heeded[unit].checks[check.on.index()], check.units)
            }
            (None, None) => {
                let lacks_tempo =
                    |&side: &Side| self.cast.is_whole && at.spare[side] == 1 && !heeds_tempo[side];
                let Some(side) = Side::BOTH.into_iter().find(lacks_tempo) else { return true };
                heeds_tempo[side] = true;
                return false;
            }
        };
        *known = known.with(new);
        false
    }
}
