//! Compares whole searches. That tests what no single position can show: the planners, the table,
//! and the cutting of a search into slices.

use super::census::Census;
use super::{Difference, allow_questions};
use crate::board::Side;
use crate::limits::Memory;
use crate::plan::Method;
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::MoveId;
use crate::search::Budget;
use crate::solver::{self, Solution, Solver};
use crate::split::Ledger;
use crate::stipulation::Play;

/// How often a search may pause before it is given up.
const MOST_RUNS: usize = 8;
const TABLE_BYTES: u64 = 1 << 20;

/// Up to so many lines of orthodox play are searched with no shortcut at all.
const MOST_PLAIN_LINES: f64 = 100_000.0;
/// Without its planner, a search that keeps its other shortcuts manages this many times as many.
const GAIN_OF_FILTERS: f64 = 30.0;
/// A fairy move takes about this many times as long as an orthodox one.
const COST_OF_FAIRY_MOVES: u64 = 30;

/// Searches a task with all shortcuts and, if it is small enough, with fewer. A `known` line that
/// meets the stipulation must be found too. Returns the solutions, as far as the search came.
pub(super) fn compare(
    task: &Task,
    known: &[(Side, MoveId)],
    census: &mut Census,
) -> Result<Vec<Solution>, Difference> {
    allow_questions();
    if task.to_string().parse().as_ref() != Ok(task) {
        return Err(Difference::new(task, "a worker would read this text as another task".into()));
    }
    let (solver, stage) = (solver::for_task(task, Prunings::default()), *task.stages().end());
    let is_planned = solver.method(stage) != Method::Plain;
    let cost = if task.is_orthodox() { 1 } else { COST_OF_FAIRY_MOVES };
    let fast = search(&*solver, if is_planned { 2000 } else { 150 / cost });
    let found: Vec<_> = fast.found().iter().cloned().collect();
    if !fast.is_complete() || fast.is_undecided {
        return Ok(found);
    }
    let differs =
        |what: &str, text: &str| Err(Difference::new(task, format!("the search {what} {text}")));

    let moves: Vec<_> = known.iter().map(|(_, id)| *id).collect();
    if is_planned && is_solution(&*solver, stage, &moves) {
        census.add("known solutions sought by a planner", 1);
        if found.iter().all(|it| it.moves != moves) {
            return differs("loses", &solver.solution(stage, moves).text);
        }
    }

    let Some(fewer) = reference(estimated_lines(&*solver) * cost as f64, is_planned) else {
        return Ok(found);
    };
    let slow = search(&*solver::for_task(task, fewer), 2000);
    if slow.is_complete() && !slow.is_undecided {
        census.add("searches compared", 1);
        census.add("solutions compared", found.len());
        if let Some(lost) = slow.found().difference(fast.found()).next() {
            return differs("loses", &lost.text);
        } else if let Some(extra) = fast.found().difference(slow.found()).next() {
            return differs("invents", &extra.text);
        }
    }
    Ok(found)
}

/// The fewest prunings with which so many lines can be searched in a moment.
fn reference(lines: f64, is_planned: bool) -> Option<Prunings> {
    let planners = [
        Pruning::Pictures,
        Pruning::Strategies,
        Pruning::Tally,
        Pruning::Nets,
        Pruning::Assignment,
    ];
    let off: Vec<_> = match lines / MOST_PLAIN_LINES {
        ..1.0 => Pruning::ALL.iter().map(|(pruning, _)| *pruning).collect(),
        ..GAIN_OF_FILTERS if is_planned => planners.into(),
        _ => return None,
    };
    Some(off.into_iter().fold(Prunings::default(), Prunings::without))
}

/// Cuts the search in two at its first pauses, as a cluster would.
fn search(solver: &dyn Solver, steps: u64) -> Ledger {
    let (mut ledger, memory) = (Ledger::of(solver.task()), Memory::new(TABLE_BYTES));
    for run in 0..MOST_RUNS {
        let Some(slice) = ledger.ready().next().cloned() else { break };
        allow_questions();
        if run == 1 && ledger.divide(&slice) {
            continue;
        }
        let progress = solver.run(&slice, &memory, Budget::default().for_steps(steps));
        allow_questions();
        ledger.record(&slice, progress.expect("the slice is the ledger's own"));
        // A flood of solutions costs much and shows no more than a few do.
        if ledger.found().len() > 300 || ledger.is_undecided {
            break;
        }
    }
    ledger
}

/// In other play, a line that ends in the goal may still have allowed the goal too early.
fn is_solution(solver: &dyn Solver, stage: u16, moves: &[MoveId]) -> bool {
    let written = solver.write(stage, moves);
    matches!(solver.task().stipulation.play, Play::Direct | Play::Help)
        && written.len() == solver.task().schedule(stage).movers.len()
        && written.last().is_some_and(|last| last.reaches.is_some())
}

/// Takes each side to keep as many moves as it has in the diagram, and one defence in a few to
/// refute.
fn estimated_lines(solver: &dyn Solver) -> f64 {
    let (task, stage) = (solver.task(), *solver.task().stages().end());
    let first_move = solver.moves_after(stage, &[]).pop().map(|(id, _)| id);
    let moves_of = |side: Side| {
        let path = if side == task.setup.to_move { &[] } else { first_move.as_slice() };
        // A side that stands in check will have more moves later.
        solver.moves_after(stage, path).len().max(12) as f64
    };
    let moves = Side::BOTH.map(moves_of);
    if task.stipulation.is_battle() {
        return (3.0 * moves[task.setup.to_move as usize]).powi(task.stipulation.moves.into());
    }
    task.schedule(stage).movers.iter().map(|&side| moves[side as usize]).product()
}
