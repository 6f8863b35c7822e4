//! Decides how much to rehearse in each position of a strategy's games. Only the time that the
//! search takes depends on this.
//!
//! A position gets a short rehearsal, since the search cannot pause during one. If that stays open,
//! the search goes on below the position. Most of the effort then goes back to the earliest open
//! position of the line, whose failure would end the search of all the others.
//!
//! A rehearsal that succeeds prunes nothing. Where nearly all do, the nogoods that are known do nearly
//! as well alone. So successes are paid for from a balance, which failures and positions add to, and
//! while it is overdrawn a position is only looked up among the nogoods.

use super::super::distances::Distances;
use super::graph::{GONE, Nodes};
use super::refuted_moves::RefutedMoves;
use super::{Cast, Outcome, Rehearsals, Scene};
use crate::board::BySide;
use crate::plan::Point;
use crate::plan::material::{MOST_UNITS, Step};

/// Tells which positions lie on one line. Each gets a new number whenever it is reached.
#[derive(Clone, Copy, Default)]
pub(in super::super) struct Serial {
    pub(in super::super) own: u64,
    /// The number of the position before it.
    pub(in super::super) previous: u64,
    pub(in super::super) ply: usize,
}

/// The rehearsals of one strategy.
pub(in super::super) struct Schedule<'a> {
    rehearsals: &'a mut Rehearsals,
    cast: Cast<'a>,
    /// The positions of the present line, from the one at which the search has begun. Nodes that are not
    /// known are all `GONE`.
    line: Vec<(Serial, Nodes)>,
    refuted_moves: RefutedMoves,
    /// The [`Rehearsals::fresh_starts`] for which the nodes of those two are valid.
    fresh_starts: u32,
    /// Those of them whose rehearsals are open, each with its index in the line.
    open: Vec<(usize, Scene)>,
    /// The index of a position in the line whose rehearsal has failed.
    failed_at: Option<usize>,
    /// The nodes that are owed to the earliest open position.
    credit: u64,
    /// It is counted in positions.
    balance: i64,
}

impl<'a> Schedule<'a> {
    /// A further try gets at most this many nodes, which take some tens of milliseconds.
    const LONGEST_TRY: u64 = 8000;
    /// How many nodes the earliest open position gets for each that is spent below it.
    const RATIO: u64 = 16;
    const HIGHEST_BALANCE: i64 = 10_000;
    /// What each node of a rehearsal that succeeds takes from the balance.
    const PRICE_OF_NODE: i64 = 32;
    /// What each node of one that fails adds. A failure also counts for 25 nodes by itself.
    const REWARD: i64 = 16;

    pub(in super::super) fn new(
        rehearsals: &'a mut Rehearsals,
        cast: Cast<'a>,
        strategy: Point,
    ) -> Schedule<'a> {
        rehearsals.turn_to(strategy);
        Schedule {
            fresh_starts: rehearsals.fresh_starts,
            rehearsals,
            cast,
            line: vec![],
            refuted_moves: RefutedMoves::default(),
            open: vec![],
            failed_at: None,
            credit: 0,
            balance: Schedule::HIGHEST_BALANCE,
        }
    }

    /// Whether a rehearsal fails from this position or from one before it.
    pub(in super::super) fn fails(
        &mut self,
        distances: &mut Distances,
        serial: Serial,
        scene: &Scene,
    ) -> bool {
        while self.line.pop_if(|(last, _)| last.own != serial.previous).is_some() {}
        let ply = self.line.len();
        self.line.push((serial, [GONE; MOST_UNITS]));
        self.failed_at = self.failed_at.filter(|&earlier| earlier < ply);
        while self.open.pop_if(|(earlier, _)| *earlier >= ply).is_some() {}
        if self.failed_at.is_some() {
            return true;
        }
        self.balance = Schedule::HIGHEST_BALANCE.min(self.balance + 1);
        let skips = self.balance < 0;
        let (before, nodes) = (self.rehearsals.nodes, if skips { 0 } else { Rehearsals::SHORT });
        let outcome = self.rehearse_latest(distances, scene, nodes);
        let spent = self.rehearsals.nodes - before;
        match outcome {
            Outcome::Succeeds => {
                self.balance -= Schedule::PRICE_OF_NODE * spent as i64;
                // The moves that have led here complete the rehearsals of all earlier positions.
                self.open.clear();
            }
            Outcome::Fails if spent > 0 => self.balance += Schedule::REWARD * (25 + spent as i64),
            Outcome::Open if !skips => self.open.push((ply, *scene)),
            _ => {}
        }
        if !self.open.is_empty() {
            self.credit += Schedule::RATIO * spent + 1;
            self.try_earliest(distances);
        }
        outcome == Outcome::Fails || self.failed_at.is_some()
    }

    /// Rehearses from the last position of the line, which has this scene.
    fn rehearse_latest(&mut self, distances: &mut Distances, scene: &Scene, nodes: u64) -> Outcome {
        let Schedule { rehearsals, cast, line, refuted_moves, fresh_starts, .. } = self;
        let at = rehearsals.set_up(distances, cast, scene);
        if std::mem::replace(fresh_starts, rehearsals.fresh_starts) != rehearsals.fresh_starts {
            *refuted_moves = RefutedMoves::default();
            line.iter_mut().for_each(|(_, nodes)| *nodes = [GONE; MOST_UNITS]);
        }
        line.last_mut().into_iter().for_each(|(_, nodes)| *nodes = at.nodes);
        let Some(nogood) = rehearsals.recall(distances, cast, &at) else {
            return rehearsals.rehearse_anew(distances, (cast, &at), nodes);
        };
        if let [.., (_, before), _] = &line[..]
            && rehearsals.nogoods.get(nogood).is_unconditional()
        {
            let pattern = rehearsals.nogoods.pattern(nogood, &at.nodes);
            refuted_moves.note(&rehearsals.graph, [before, &at.nodes], pattern);
        }
        Outcome::Fails
    }

    /// Whether a step from a position of the line is known to lead to a nogood. `spare` are the spare
    /// moves after it.
    #[inline(always)]
    pub(in super::super) fn is_refuted(&self, from: Serial, step: Step, spare: BySide<u8>) -> bool {
        let first_ply = self.line.first().map_or(0, |(first, _)| first.ply);
        self.line.get(from.ply.wrapping_sub(first_ply)).is_some_and(|(serial, nodes)| {
            serial.own == from.own && self.refuted_moves.has(nodes, step, spare)
        })
    }

    fn try_earliest(&mut self, distances: &mut Distances) {
        while self.credit >= Rehearsals::SHORT
            && let Some((ply, scene)) = self.open.first()
        {
            let (before, nodes) = (self.rehearsals.nodes, self.credit.min(Schedule::LONGEST_TRY));
            match self.rehearsals.rehearse(distances, (&mut self.cast, scene), nodes) {
                Outcome::Open => return self.credit -= nodes,
                Outcome::Succeeds => drop(self.open.remove(0)),
                Outcome::Fails => {
                    self.failed_at = Some(*ply);
                    self.open.clear();
                }
            }
            self.credit -= self.rehearsals.nodes - before;
        }
    }
}
