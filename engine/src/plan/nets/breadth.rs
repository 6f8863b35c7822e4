//! Estimates how many positions a search without nets would visit, which says how much work the nets
//! are worth. Under Maximummer that may be a few hundred even in long play, while the nets are
//! millions. A wrong estimate costs only time.

use crate::board::{BySide, Side, SquareSet};
use crate::limits;
use crate::rules::fairy::{Fairy, Position};
use crate::rules::{Game, Goal};
use crate::shortcuts::Shortcuts;

#[cfg(any(test, feature = "differential"))]
thread_local! {
    static IS_EAGER: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// How many lines are played, to see how many moves the sides have.
const SAMPLE_LINES: usize = 6;

/// What a few sample lines show of a task.
pub(super) struct Breadth {
    /// For each side's first move, its second and so on, by how much it multiplies the positions.
    factors: BySide<Vec<f64>>,
    /// The work of searching the last two half moves of one position. A visit of a net takes about
    /// one unit of work too.
    work_of_ending: f64,
}

impl Breadth {
    /// Most positions are quickly seen to have no ending, so a small sample can be far too low.
    const LEAST_WORK_OF_ENDING: f64 = 4.0;

    pub(super) fn sample(game: &Fairy, start: &Position, movers: &[Side], goal: Goal) -> Breadth {
        let mut lines = vec![start.clone(); SAMPLE_LINES];
        let mut factors = BySide([vec![], vec![]]);
        for (ply, &side) in movers.iter().enumerate().take(movers.len().saturating_sub(2)) {
            let mut moves = 0;
            for (number, at) in lines.iter_mut().enumerate() {
                let now = with_turn(game, at, side);
                let mut candidates = vec![];
                game.candidates(&now, &mut candidates);
                moves += candidates.len();
                // The lines go different ways, and shun checks, after which there are few moves.
                let first = candidates.len() * ((number + ply) % SAMPLE_LINES) / SAMPLE_LINES;
                candidates.rotate_left(first);
                let mut successors =
                    candidates.into_iter().filter_map(|each| game.play(&now, each));
                *at = successors.find(|next| !game.in_check(next, !side)).unwrap_or(now);
            }
            // The more moves a side has made, the more of its lines lead to the same positions.
            let played = factors[side].len() as f64 + 1.0;
            let new_moves = (moves as f64 / SAMPLE_LINES as f64 - 1.0).max(0.0);
            factors[side].push(1.0 + new_moves * 3.0 / (2.0 * played + 1.0));
        }
        let work_before = limits::work_done();
        if let [.., side, last_side] = *movers {
            lines.iter().for_each(|at| try_endings(game, at, [side, last_side], goal));
        }
        let work = (limits::work_done() - work_before) as f64 / SAMPLE_LINES as f64;
        Breadth { factors, work_of_ending: work.max(Breadth::LEAST_WORK_OF_ENDING) }
    }

    /// For each ply, about how much work it takes to search one position of that ply.
    pub(super) fn work_by_ply(&self, movers: &[Side], is_compelled: bool) -> Vec<f64> {
        // The sample has looked only for mates that are not forced.
        let work =
            if is_compelled { 6.0 * Breadth::LEAST_WORK_OF_ENDING } else { self.work_of_ending };
        self.by_ply(movers).into_iter().map(|positions| positions * work).collect()
    }

    /// For each ply, about how many positions lie two half moves before the end below one position
    /// of that ply.
    fn by_ply(&self, movers: &[Side]) -> Vec<f64> {
        let mut factors = BySide(Side::BOTH.map(|side| self.factors[side].iter()));
        let mut breadths = vec![1.0; movers.len()];
        for (ply, &side) in movers.iter().enumerate().take(movers.len().saturating_sub(2)) {
            let factor = factors[side].next().unwrap_or(&1.0);
            breadths[..=ply].iter_mut().for_each(|breadth| *breadth *= factor);
        }
        let least = if is_eager() { 100_000.0 } else { 0.0 };
        breadths.into_iter().map(|breadth| breadth.max(least)).collect()
    }
}

fn with_turn(game: &Fairy, at: &Position, side: Side) -> Position {
    if at.to_move == side { at.clone() } else { game.pass(at) }
}

/// Does about the work that the line search has with the last two half moves.
fn try_endings(game: &Fairy, at: &Position, [side, last_side]: [Side; 2], goal: Goal) {
    let (must_check, all) = (goal == Goal::Mate, [SquareSet::ALL; 64]);
    let mut try_last_moves = |_, next: &Position| {
        let next = with_turn(game, next, last_side);
        match must_check {
            true => game.any_mating_try(&next, |_, _| false),
            false => game.any_stalemating_try(&next, |_, _| false, |_, _| false),
        }
    };
    let at = with_turn(game, at, side);
    if side == last_side {
        game.any_successor_within(&at, &all, &mut try_last_moves);
    } else {
        game.any_penultimate_try_within(&at, must_check, &all, &mut try_last_moves);
    }
}

/// Whether a test wants nets even for play in which they are not worth it.
pub(super) fn is_eager() -> bool {
    #[cfg(any(test, feature = "differential"))]
    if IS_EAGER.get() {
        return true;
    }
    false
}

/// Runs `job` with nets listed wherever the rules allow them.
#[cfg(any(test, feature = "differential"))]
pub(crate) fn with_eager_nets<T>(job: impl FnOnce() -> T) -> T {
    let before = IS_EAGER.replace(true);
    let outcome = job();
    IS_EAGER.set(before);
    outcome
}
