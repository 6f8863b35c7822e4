//! Decides how much to rehearse in each position of a strategy's games. Only the time that the
//! search takes depends on this.
//!
//! A position gets a short rehearsal, since the search cannot pause during one. If that stays open,
//! the search goes on below the position. Most of the effort then goes back to the earliest open
//! position of the line, whose failure would end the search of all the others.

use super::super::distances::Distances;
use super::{Cast, Outcome, Rehearsals, Scene};
use crate::plan::Point;

/// Tells which positions lie on one line. Each gets a new number whenever it is reached.
#[derive(Clone, Copy, Default)]
pub(in super::super) struct Serial {
    pub(in super::super) own: u64,
    /// The number of the position before it.
    pub(in super::super) previous: u64,
}

/// The rehearsals of one strategy.
pub(in super::super) struct Schedule<'a> {
    rehearsals: &'a mut Rehearsals,
    cast: Cast<'a>,
    /// The serial numbers of the positions of the present line.
    line: Vec<u64>,
    /// Those of them whose rehearsals are open, each with its index in the line.
    open: Vec<(usize, Scene)>,
    /// The index of a position in the line whose rehearsal has failed.
    failed_at: Option<usize>,
    /// The nodes that are owed to the earliest open position.
    credit: u64,
    /// How many rehearsals in a row have succeeded, and how many positions have had none since.
    successes: u32,
    skipped: u32,
}

impl<'a> Schedule<'a> {
    /// A further try gets at most this many nodes, which take some milliseconds.
    const LONGEST_TRY: u64 = 4000;
    /// How many nodes the earliest open position gets for each that is spent below it.
    const RATIO: u64 = 4;
    /// At most so many positions in a row go without a rehearsal.
    const MOST_SKIPPED: u32 = 32;

    pub(in super::super) fn new(
        rehearsals: &'a mut Rehearsals,
        cast: Cast<'a>,
        strategy: Point,
    ) -> Schedule<'a> {
        rehearsals.turn_to(strategy);
        Schedule {
            rehearsals,
            cast,
            line: vec![],
            open: vec![],
            failed_at: None,
            credit: 0,
            successes: 0,
            skipped: 0,
        }
    }

    /// Whether a rehearsal fails from this position or from one before it.
    pub(in super::super) fn fails(
        &mut self,
        distances: &mut Distances,
        serial: Serial,
        scene: &Scene,
    ) -> bool {
        while self.line.pop_if(|last| *last != serial.previous).is_some() {}
        let ply = self.line.len();
        self.line.push(serial.own);
        self.failed_at = self.failed_at.filter(|&earlier| earlier < ply);
        while self.open.pop_if(|(earlier, _)| *earlier >= ply).is_some() {}
        if self.failed_at.is_some() {
            return true;
        }
        // Where nearly all rehearsals succeed, the nogoods that are known do nearly as well alone.
        let skips = self.skipped < (self.successes / 8).min(Schedule::MOST_SKIPPED);
        self.skipped = if skips { self.skipped + 1 } else { 0 };
        let (before, nodes) = (self.rehearsals.nodes, if skips { 0 } else { Rehearsals::SHORT });
        let outcome = self.rehearsals.rehearse(distances, (&mut self.cast, scene), nodes);
        let spent = self.rehearsals.nodes - before;
        match outcome {
            Outcome::Succeeds => {
                self.successes += 1;
                // The moves that have led here complete the rehearsals of all earlier positions.
                self.open.clear();
            }
            Outcome::Fails if spent > 0 => self.successes = 0,
            Outcome::Open if !skips => self.open.push((ply, *scene)),
            _ => {}
        }
        if !self.open.is_empty() {
            self.credit += Schedule::RATIO * spent + 1;
            self.try_earliest(distances);
        }
        outcome == Outcome::Fails || self.failed_at.is_some()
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
