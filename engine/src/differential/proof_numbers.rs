//! Has the full search confirm each first move that the search by proof numbers has decided.

use super::census::Census;
use super::rules::checked;
use super::{Difference, allow_questions};
use crate::limits::Memory;
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::search::Budget;
use crate::solver;
use crate::split::Slice;

/// Shorter play is left to the full search, even by the hunt for cooks.
const LEAST_MOVES: u16 = 5;
const STEPS: u64 = 200;

/// The task is first made long enough for proof numbers to be used.
pub(super) fn confirm(task: &Task, census: &mut Census) -> Result<(), Difference> {
    let mut longer = task.clone();
    longer.stipulation.moves = longer.stipulation.moves.max(LEAST_MOVES);
    let is_fit = |it: &Task| it.shape().is_battle() && !it.is_restricted();
    let Some(task) = &checked(&longer).filter(is_fit) else { return Ok(()) };
    let solver = solver::for_task(task, Prunings::default());
    let run = |slice: &Slice| {
        allow_questions();
        let progress = solver.run(slice, &Memory::new(1 << 20), Budget::default().for_steps(STEPS));
        progress.filter(|it| !it.is_undecided)
    };
    let hunt = Slice::hunt(task);
    let Some(hunted) = run(&hunt) else { return Ok(()) };
    let decided = hunted.rest().map_or(&[][..], |rest| &rest.levels[0].done);
    let (keys, length) = (&hunted.solutions, *task.stages().end());
    let refuted = decided.iter().filter(|&&id| keys.iter().all(|key| key.moves != [id]));
    let claims = keys.iter().map(|key| (key.moves[0], key.stage, true));
    for (first_move, length, wins) in claims.chain(refuted.map(|&id| (id, length, false))).take(3) {
        let slice = Slice { hunts: false, ..hunt.only(&*solver, first_move, length) };
        let Some(full) = run(&slice).filter(|it| it.is_finished()) else { continue };
        census.add("first moves decided by proof numbers", 1);
        if full.solutions.is_empty() == wins {
            let text = solver.solution(length, vec![first_move]).text;
            return Err(Difference::new(task, format!("proof numbers misjudge {text}")));
        }
    }
    Ok(())
}
