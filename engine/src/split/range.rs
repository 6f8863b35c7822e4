//! The slices with which a search starts if it is kept to a range of moves.

use super::Slice;
use super::divide::without;
use crate::plan::{Span, Targets};
use crate::problem::{MoveRange, Task};
use crate::pruning::Prunings;
use crate::rules::MoveId;
use crate::search::Level;
use crate::solver::{self, Solver};
use crate::stipulation::Shape;

/// Slices that together hold the lines of the task's range. Below a key or a move of the general
/// search there may be defences, which are never left out, so there only the first number counts.
pub(super) fn opening_slices(task: &Task) -> Vec<Slice> {
    let whole = Slice::whole(task);
    // The general search leaves out the other first moves by itself.
    if task.move_range.is_whole() || task.shape().as_graph().is_some() {
        return vec![whole];
    }
    let (solver, mut slices) = (solver::for_task(task, Prunings::default()), vec![]);
    for stage in task.stages() {
        let mut slice = whole.afresh(Span::ALL, (stage, stage));
        slice.targets = Targets::begun(Span::ALL);
        add_slices(&*solver, slice, &task.move_range, &mut slices);
    }
    slices
}

fn add_slices(solver: &dyn Solver, slice: Slice, range: &MoveRange, slices: &mut Vec<Slice>) {
    let goes_deeper = match solver.shape() {
        Shape::Line(line) => slice.path.len() + 1 < line.schedule(slice.stage).movers.len(),
        _ => false,
    };
    let mut left_out: Vec<MoveId> = vec![];
    for (number, id) in solver.numbered_moves(slice.stage, &slice.moves()) {
        match range.after(number) {
            Some(rest) if rest.is_whole() || !goes_deeper => continue,
            Some(rest) => {
                let levels = vec![Level::fresh(slice.stage, slice.stage)];
                let below = slice.after(id, levels);
                // A check within a series is a legal move after which no line goes on.
                if solver.summary(slice.stage, &below.moves()).is_some() {
                    add_slices(solver, below, &rest, slices);
                }
            }
            None => {}
        }
        left_out.push(id);
    }
    slices.push(without(&slice, &left_out));
}
