//! Tells how far an unfinished search has come: what it has proved for certain, and what it is
//! likely still to need.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Ledger;
use super::estimate::Estimate;
use crate::rules::MoveId;
use crate::solver::Solver;
use crate::stipulation::Shape;

/// What an unfinished search has proved, besides its solutions. Lengths are numbers of moves as a
/// stipulation writes them, such as `7` or `2.5`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The index of the search among the tasks of its twin.
    #[serde(default)]
    pub task: usize,
    /// Up to this length there are no solutions but those that were found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub complete_up_to: Option<String>,
    /// The shortest length that is not finished.
    pub open_length: String,
    /// In direct, self and reflex play, the number of first moves. In other play it is 0.
    #[serde(default)]
    pub first_moves: usize,
    /// How many of those are neither keys nor refuted at the open length.
    #[serde(default)]
    pub open_count: usize,
    /// Those moves, in Popeye's English notation. Only the first 256 are listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub open_first_moves: Vec<String>,
}

impl Coverage {
    /// What is proved, in words. `none` says that there are no solutions, or no further ones.
    pub(crate) fn clauses(&self, none: &str) -> Vec<String> {
        const MOST_NAMED: usize = 5;
        let Coverage { open_length, first_moves, open_count, open_first_moves, .. } = self;
        let moves = |length: &str| format!("{length} move{}", if length == "1" { "" } else { "s" });
        let complete =
            self.complete_up_to.iter().map(|it| format!("{none} in up to {}", moves(it)));
        let open = if (1..*first_moves).contains(open_count) {
            let named = &open_first_moves[..MOST_NAMED.min(open_first_moves.len())];
            let verb = if *open_count == 1 { "is" } else { "are" };
            let more = match open_count - named.len() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let named = named.join(", ");
            Some(format!("{open_count} of {first_moves} first moves {verb} open: {named}{more}"))
        } else {
            (*open_count > 0).then(|| "every first move is open".into())
        };
        complete.chain(open.map(|open| format!("in {}, {open}", moves(open_length)))).collect()
    }
}

/// Estimates for a search that goes on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outlook {
    /// The share of the work that is done, from 0 to 1.
    pub share_proved: f64,
    /// The search time that the rest will take, if [`Ledger::record_run`] has been told of any.
    pub time_left: Option<Duration>,
    /// What is proved for certain.
    pub coverage: Option<Coverage>,
    /// For each of the coverage's open first moves, the share of its work that is done.
    pub first_move_shares: Vec<f64>,
}

const MOST_LISTED: usize = 256;

impl Ledger {
    /// An estimate of the share of the work that is done, from 0 to 1.
    pub fn share_proved(&self) -> f64 {
        self.outlook().share_proved
    }

    /// How far the search has come. This plays moves for each open slice.
    pub fn outlook(&self) -> Outlook {
        let Some(stage) = self.open_stage() else {
            let time_left = Some(Duration::ZERO);
            return Outlook { share_proved: 1.0, time_left, ..Outlook::default() };
        };
        let solver = self.solver();
        let mut estimate = Estimate::of(&*solver, self.open.iter());
        let (share, seconds_left) = estimate.forecast(&self.times);
        let open = self.open_first_moves(&*solver, stage).into_iter().take(MOST_LISTED);
        Outlook {
            share_proved: share.clamp(0.0, 1.0),
            time_left: seconds_left
                .map(|it| Duration::try_from_secs_f64(it).unwrap_or(Duration::MAX)),
            coverage: self.coverage(),
            first_move_shares: open.map(|id| estimate.share_below(stage, id)).collect(),
        }
    }

    /// This is `None` if the search is complete, or proves nothing because it is restricted or has
    /// met an undecided rule. It is also `None` for the general search, whose stages are no lengths.
    pub(crate) fn coverage(&self) -> Option<Coverage> {
        let is_proof = !self.is_undecided && !self.parsed_task().is_restricted();
        let stage = self.open_stage().filter(|_| is_proof)?;
        let solver = self.solver();
        let length = half_moves(solver.shape(), stage)?;
        let shorter = (*solver.shape().stages().start()..stage).rev();
        let complete =
            shorter.filter_map(|it| half_moves(solver.shape(), it)).find(|&it| it < length);
        let written = |half_moves: usize| (half_moves as f64 / 2.0).to_string();
        let open = self.open_first_moves(&*solver, stage);
        let listed = open.iter().take(MOST_LISTED);
        Some(Coverage {
            task: 0,
            complete_up_to: complete.map(written),
            open_length: written(length),
            first_moves: if self.is_battle() { solver.branches_after(stage, &[]).len() } else { 0 },
            open_count: open.len(),
            open_first_moves: listed.map(|&id| solver.solution(stage, vec![id]).text).collect(),
        })
    }

    /// In battle play, the first moves that are not known as keys, and that some slice of this stage
    /// still has to try.
    fn open_first_moves(&self, solver: &dyn Solver, stage: u16) -> Vec<MoveId> {
        if !self.is_battle() {
            return vec![];
        }
        let (mut first_moves, mut open) = (solver.branches_after(stage, &[]), BTreeSet::new());
        for slice in self.open.below(stage, &[]) {
            match slice.path.first() {
                Some(step) => _ = open.insert(step.id),
                None => open.extend(first_moves.iter().filter(|&&id| !slice.levels[0].is_done(id))),
            }
        }
        self.found().iter().for_each(|key| _ = open.remove(&key.moves[0]));
        first_moves.retain(|id| open.contains(id));
        first_moves
    }
}

/// Twice the number of moves that a stipulation would give for a stage. In a series that counts only
/// the moves of the side that plays it.
fn half_moves(shape: &Shape, stage: u16) -> Option<usize> {
    match shape {
        Shape::Battle(_) => Some(2 * usize::from(stage)),
        Shape::Line(line) => {
            let play = |stage| {
                let mut schedule = line.schedule(stage);
                schedule.movers.split_off(schedule.introduction)
            };
            let (movers, longest) = (play(stage), play(*line.stages().end()));
            Some(match longest.windows(2).find(|pair| pair[0] == pair[1]) {
                Some(pair) => 2 * movers.iter().filter(|&&side| side == pair[0]).count(),
                None => movers.len(),
            })
        }
        Shape::General(_) => None,
    }
}
