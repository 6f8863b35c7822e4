//! Problems that are made by playing forwards: the end of a random game as a diagram to be reached,
//! and what is left of a problem after its first moves.

pub(super) mod assignment;

use fastrand::Rng;

use super::positions::setup_of;
use super::rules::checked;
use crate::board::{Diagram, Kind, Side, Traits, Unit};
use crate::popeye::Written;
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::{Goal, Manner, MoveId};
use crate::solver::{self, Solution};
use crate::stipulation::Stipulation;

/// Of so many random moves, a game takes the one that is likeliest to trouble a planner.
const MOVES_DRAWN: usize = 5;

/// Plays a random game from the task's diagram, and poses the problem of reaching its end.
pub(super) fn random_game(dice: &mut Rng, task: &Task) -> Option<(Task, Vec<(Side, MoveId)>)> {
    let (solver, stage) = (solver::for_task(task, Prunings::default()), *task.stages().end());
    let (movers, mut path) = (task.schedule(stage).movers, vec![]);
    let mut diagrams = vec![];
    for _ in &movers {
        diagrams.push(as_stated(&solver.diagram_after(stage, &path)));
        let moves = solver.moves_after(stage, &path);
        let drawn = dice.choose_multiple(moves.iter().map(|(id, _)| *id), MOVES_DRAWN);
        let rank =
            |id: &MoveId| solver.write(stage, &[&path[..], &[*id]].concat()).pop().map(trouble);
        path.push(drawn.into_iter().max_by_key(rank)?);
    }
    let destination = as_stated(&solver.diagram_after(stage, &path));
    // A game that passes through its end on the way is no solution.
    let looks = |diagram: &Diagram| {
        diagram.units().map(|(on, it)| (on, it.colour, it.kind)).collect::<Vec<_>>()
    };
    if diagrams.iter().any(|earlier| looks(earlier) == looks(&destination)) {
        return None;
    }
    let posed = checked(&Task { destination: Some(destination), ..task.clone() })?;
    Some((posed, movers.into_iter().zip(path).collect()))
}

fn trouble(Written { record, checks, .. }: Written) -> usize {
    let manner = match record.summary.manner {
        Manner::Quiet => usize::from(record.summary.piece == Kind::PAWN),
        Manner::Capture => 2 + usize::from(record.summary.piece.is_king()),
        Manner::EnPassant | Manner::Castling => 5,
    };
    manner + 2 * usize::from(checks) + 3 * usize::from(record.summary.promotion.is_some())
}

/// The problem that is left when a solution's first move has been played and answered.
pub(super) fn remainder(dice: &mut Rng, task: &Task, solution: &Solution) -> Option<Task> {
    let (solver, stipulation) = (solver::for_task(task, Prunings::default()), task.stipulation);
    if stipulation.moves < 2 || stipulation.introduction > 0 {
        return None;
    }
    let mut path = solution.moves.get(..1)?.to_vec();
    if stipulation.is_battle() {
        path.push(dice.choice(solver.moves_after(solution.stage, &path))?.0);
    } else if !stipulation.series {
        path.push(*solution.moves.get(1)?);
    }
    let diagram = as_stated(&solver.diagram_after(solution.stage, &path));
    let goal = if stipulation.goal == Goal::ProofGame { Goal::AToB } else { stipulation.goal };
    checked(&Task {
        setup: setup_of(diagram, task.setup.to_move),
        stipulation: Stipulation { goal, moves: stipulation.moves - 1, ..stipulation },
        ..task.clone()
    })
}

/// As a record would give it: a king is royal without saying so, and no unit remembers anything.
fn as_stated(diagram: &Diagram) -> Diagram {
    let stated = |unit: Unit| {
        let implied = if unit.kind.is_king() { Traits::ROYAL } else { Traits::NONE };
        Unit { traits: unit.traits.attributes() - implied, ..unit }
    };
    diagram.units_from_below().map(|(on, unit)| (on, stated(unit))).collect()
}
