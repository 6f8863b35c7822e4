//! Estimates how much of a search is done and how long the rest will take. This is for progress
//! reports only.
//!
//! An attacker's or helper's moves count alike, and a defender's current move is assumed to refute.
//! That gives the share of each stage that is left. What a whole stage costs is judged by the time
//! that its finished share has taken, and by how the cost has grown from stage to stage.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::slice::{Ending, Slice};
use crate::plan::Span;
use crate::rules::MoveId;
use crate::solver::Solver;

/// Where no time has been measured, a length is assumed to cost this many times as much as the one
/// before.
const GROWTH: f64 = 8.0;
/// The cost that the earlier stages predict counts as much as having measured this share of a stage.
const WEIGHT_OF_PREDICTION: f64 = 0.05;

/// The search time that each stage has had.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct StageTimes(BTreeMap<u16, Duration>);

impl StageTimes {
    /// Counts a run of `slice`. One that has passed through several stages has spent most of its
    /// time in the last of them.
    pub(super) fn add(&mut self, slice: &Slice, ending: &Ending, mut time: Duration) {
        let last = match (ending, slice.levels.first()) {
            (Ending::Paused(rest), _) => rest.stage,
            (_, Some(level)) if slice.path.is_empty() => level.last_length,
            _ => slice.stage,
        };
        for stage in (slice.stage..=last).rev() {
            let part = match stage {
                _ if time.is_zero() => return,
                _ if stage == slice.stage => time,
                _ if stage == last => time / 2,
                _ => time - time / 4,
            };
            let spent = self.0.entry(stage).or_default();
            (*spent, time) = (spent.saturating_add(part), time - part);
        }
    }
}

/// What the open slices of a search amount to.
pub(super) struct Estimate<'a> {
    solver: &'a dyn Solver,
    branches: HashMap<(u16, Vec<MoveId>), usize>,
    /// The share of each stage that is left.
    left: BTreeMap<u16, f64>,
    /// By stage, the share that is left below each first move that has been begun.
    left_below: HashMap<(u16, MoveId), f64>,
}

/// The cost of one length of a position, if all its lengths up to `last` cost 1.
fn weight(length: u16, last: u16) -> f64 {
    (1.0 - 1.0 / GROWTH) * GROWTH.powi(i32::from(length) - i32::from(last))
}

impl<'a> Estimate<'a> {
    pub(super) fn of<'s>(solver: &'a dyn Solver, open: impl Iterator<Item = &'s Slice>) -> Self {
        let (branches, left, left_below) = Default::default();
        let mut estimate = Estimate { solver, branches, left, left_below };
        open.for_each(|slice| estimate.add(slice));
        estimate
    }

    /// The share of the work below an open first move that is done.
    pub(super) fn share_below(&mut self, stage: u16, first_move: MoveId) -> f64 {
        let width = self.width(stage, &[]);
        self.left_below.get(&(stage, first_move)).map_or(0.0, |left| (1.0 - left * width).max(0.0))
    }

    /// The share of the whole search that is done, and the seconds that the rest will take. Those
    /// are unknown if no time has been measured.
    pub(super) fn forecast(&self, times: &StageTimes) -> (f64, Option<f64>) {
        let stages = self.solver.shape().stages();
        let left_of = |stage| self.left.get(&stage).map_or(0.0, |left| left.min(1.0));
        if times.0.is_empty() {
            let left = stages.clone().map(|stage| left_of(stage) * weight(stage, *stages.end()));
            return (1.0 - left.sum::<f64>(), None);
        }
        let (mut costs, mut all_spent, mut all_left) = (vec![], 0.0, 0.0);
        for stage in stages {
            let (left, spent) =
                (left_of(stage), times.0.get(&stage).map_or(0.0, Duration::as_secs_f64));
            let cost = match prediction(&costs) {
                _ if left == 0.0 => spent,
                Some(cost) => {
                    (spent + WEIGHT_OF_PREDICTION * cost) / (1.0 - left + WEIGHT_OF_PREDICTION)
                }
                None => spent / (1.0 - left).max(WEIGHT_OF_PREDICTION),
            };
            costs.push(cost);
            (all_spent, all_left) = (all_spent + spent, all_left + left * cost);
        }
        (all_spent / (all_spent + all_left), Some(all_left))
    }

    fn is_defence(&self, depth: usize) -> bool {
        self.solver.shape().is_battle() && depth % 2 == 1
    }

    /// Into how many equal shares the position after `path` falls.
    fn width(&mut self, stage: u16, path: &[MoveId]) -> f64 {
        if self.is_defence(path.len()) {
            return 1.0;
        }
        let count = || self.solver.branches_after(stage, path).len().max(1);
        *self.branches.entry((stage, path.to_vec())).or_insert_with(count) as f64
    }

    /// The share of a position's work that goes to one of its lengths, if the defence before it was
    /// played at the length `above`. Only an attacker below the first move tries several lengths.
    fn share_of_length(&self, depth: usize, length: u16, above: u16) -> f64 {
        let deepens = self.solver.shape().as_battle().is_some_and(|it| !it.exact);
        match deepens && depth > 0 && !self.is_defence(depth) {
            true => weight(length, above.saturating_sub(1).max(length)),
            false => 1.0,
        }
    }

    fn add(&mut self, slice: &Slice) {
        if slice.waits && self.is_defence(slice.path.len()) {
            return;
        }
        let (stage, mut path, mut above) = (slice.stage, vec![], slice.stage);
        let mut share = f64::from(slice.promised_share) / f64::from(u32::MAX);
        for step in &slice.path {
            share *=
                self.share_of_length(path.len(), step.length, above) / self.width(stage, &path);
            path.push(step.id);
            above = step.length;
        }
        if !self.solver.shape().is_battle() {
            let part = |span: Span| span.width() as f64 / Span::ALL.width() as f64;
            self.count(stage, &path, share * part(slice.targets.to_come()));
            share *= part(slice.targets.under_way());
        }
        for level in slice.levels.iter().take_while(|it| !it.is_of_proof()) {
            for later in level.length + 1..=level.last_length {
                let left = share * self.share_of_length(path.len(), later, above);
                match path.is_empty() {
                    true => self.count(later, &path, 1.0),
                    false => self.count(stage, &path, left),
                }
            }
            let width = self.width(stage, &path);
            share *= self.share_of_length(path.len(), level.length, above) / width;
            let begun = level.current.iter().len();
            let untried = match self.is_defence(path.len()) {
                true => (1 - begun) as f64,
                false => (width - (level.done.len() + begun) as f64).max(0.0),
            };
            self.count(stage, &path, share * untried);
            path.extend(level.current);
            above = level.length;
        }
    }

    fn count(&mut self, stage: u16, path: &[MoveId], left: f64) {
        *self.left.entry(stage).or_default() += left;
        if let Some(&first_move) = path.first() {
            *self.left_below.entry((stage, first_move)).or_default() += left;
        }
    }
}

/// The cost of the next stage, going by the costs of those before it.
fn prediction(costs: &[f64]) -> Option<f64> {
    let last = costs.last().copied().filter(|&cost| cost > 0.0)?;
    let growth = match *costs {
        _ if last.is_infinite() => 1.0,
        [.., earlier, _, _] if earlier > 0.0 => (last / earlier).sqrt(),
        [.., earlier, _] if earlier > 0.0 => last / earlier,
        _ => GROWTH,
    };
    Some(last * growth.clamp(1.2, 30.0))
}
