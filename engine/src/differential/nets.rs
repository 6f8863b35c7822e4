//! Follows a line that ends in a mate or stalemate with the guide of `plan/nets/`, which must not
//! reject it. That takes no search, and so reaches far more endings than comparing searches does.

use super::Difference;
use super::census::Census;
use crate::board::Side;
use crate::plan::{NetGuide, NetTables, with_eager_nets};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::{Manner, Move, MoveId};
use crate::search::Guide;
use crate::shortcuts::Searchable;
use crate::solver::{self, Engine, with_engine};
use crate::stipulation::Schedule;

pub(super) fn follow(
    task: &Task,
    line: &[(Side, MoveId)],
    census: &mut Census,
) -> Result<(), Difference> {
    let solver = solver::for_task(task, Prunings::default());
    match with_engine!(solver, |engine| is_rejected(engine, line)) {
        Some(true) => {
            let moves: Vec<_> = line.iter().map(|(_, id)| *id).collect();
            let text = solver.solution(*task.stages().end(), moves).text;
            Err(Difference::new(task, format!("the mating nets reject {text}")))
        }
        Some(false) => {
            census.add("lines followed by mating nets", 1);
            Ok(())
        }
        None => Ok(()),
    }
}

/// Returns `None` if the line does not reach the goal, or no nets are listed for it.
fn is_rejected<G: Searchable>(engine: &Engine<G>, line: &[(Side, MoveId)]) -> Option<bool> {
    let (aim, shape) = (&engine.aim, engine.shape.as_line().filter(|_| line.len() > 1)?);
    let (mut at, mut plies) = (engine.start.clone(), vec![]);
    for &(side, id) in line {
        if aim.game.to_move(&at) != side {
            at = aim.game.pass(&at);
        }
        let (played, next) = aim.game.legal_moves(&at).find(|(each, _)| each.id() == id)?;
        plies.push((std::mem::replace(&mut at, next), played));
    }
    let ((before, last), earlier) = plies.split_last()?;
    let is_ending =
        aim.is_reached(before, *last, &at) && (!shape.is_compelled || aim.must_reach(before));
    let tables = (is_ending && line.last()?.0 == shape.achiever)
        .then(|| NetTables::of(&engine.task))
        .flatten()?;
    let schedule =
        Schedule { movers: line.iter().map(|(side, _)| *side).collect(), introduction: 0 };
    let mut guide = with_eager_nets(|| NetGuide::new(&tables, &engine.task, shape, &schedule))?;
    let mut is_listed = false;
    for (ply, (at, played)) in earlier.iter().enumerate() {
        if guide.is_hopeless(ply, aim.game.units(at)) {
            return Some(true);
        }
        let Some(arrivals) = guide.arrivals() else { continue };
        is_listed = true;
        let is_quiet = aim.game.manner(at, *played) == Manner::Quiet;
        if is_quiet && !arrivals[played.departure().index()].contains(played.arrival()) {
            return Some(true);
        }
    }
    is_listed.then_some(false)
}
