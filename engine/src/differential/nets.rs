//! Follows a line that ends in a mate or stalemate with the guide of `plan/nets/`, which must not
//! reject it. That takes no search, and so reaches far more endings than comparing searches does.

use fastrand::Rng;

use super::Difference;
use super::census::Census;
use crate::board::Side;
use crate::plan::{NetGuide, NetTables, nets_apply, with_eager_nets};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::{Fairy, Guarantees};
use crate::rules::{Game, Manner, Move, MoveId};
use crate::search::Guide;
use crate::shortcuts::Searchable;
use crate::solver::{self, Engine, with_engine};
use crate::stipulation::Schedule;

/// How often a round plays at random, in search of a line that reaches the goal.
const RANDOM_LINES: usize = 12;

/// Whether nets apply although the rules change more than what a capture does to its two units.
pub(super) fn apply_beyond_captures(game: &Fairy, task: &Task) -> bool {
    let keeps_moves = Guarantees::KEEPS_POWERS | Guarantees::ALLOWS_SAFE_CHECKS;
    nets_apply(game.view(&game.set_up(&task.setup)))
        && (game.rules.capture_rules().is_none() || !game.rules.guarantee(keeps_moves))
}

/// Follows lines that are played forwards. Unlike those that are taken back from an ending, they
/// make use of what the earlier moves have left behind.
pub(super) fn follow_random_lines(
    dice: &mut Rng,
    task: &Task,
    census: &mut Census,
) -> Result<(), Difference> {
    let solver = solver::for_task(task, Prunings::default());
    let lines: Vec<_> = with_engine!(solver, |engine| {
        (0..RANDOM_LINES).filter_map(|_| random_line(engine, dice)).take(3).collect()
    });
    lines.iter().try_for_each(|line| follow(task, line, census))
}

/// Plays at random up to the last two half moves, and then looks for two that reach the goal.
fn random_line<G: Searchable>(engine: &Engine<G>, dice: &mut Rng) -> Option<Vec<(Side, MoveId)>> {
    let (aim, task) = (&engine.aim, &engine.task);
    let movers = task.schedule(*task.stages().end()).movers;
    let (mut at, mut line) = (engine.start.clone(), vec![]);
    for (ply, pair) in movers.windows(2).enumerate() {
        let mut moves = aim.game.successors(&at);
        if pair[0] == pair[1] {
            moves.retain(|(_, next)| !aim.game.in_check(next, !pair[0]));
            moves.iter_mut().for_each(|(_, next)| *next = aim.game.pass(next));
        }
        moves.retain(|(_, next)| ply + 2 < movers.len() || aim.can_reach(next));
        let (played, next) = dice.choice(moves)?;
        line.push((pair[0], played.id()));
        at = next;
    }
    let mut last_moves = vec![];
    aim.any_reaching(aim.goal, &at, |last| {
        last_moves.push(last.id());
        false
    });
    line.push((*movers.last()?, dice.choice(last_moves)?));
    Some(line)
}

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
    let (before, last) = plies.last()?;
    let is_ending =
        aim.is_reached(before, *last, &at) && (!shape.is_compelled || aim.must_reach(before));
    let tables = (is_ending && line.last()?.0 == shape.achiever)
        .then(|| with_eager_nets(|| NetTables::of(&engine.task)))
        .flatten()?;
    let schedule =
        Schedule { movers: line.iter().map(|(side, _)| *side).collect(), introduction: 0 };
    let mut guide =
        with_eager_nets(|| NetGuide::new((&tables, false), &engine.task, shape, &schedule))?;
    let mut is_listed = false;
    let judged = plies.len() - usize::from(!guide.judges_last_move());
    for (ply, (at, played)) in plies[..judged].iter().enumerate() {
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
