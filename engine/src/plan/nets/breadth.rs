//! Estimates how many positions a search without nets would visit, which says how much work the nets
//! are worth. Under Maximummer that may be a few hundred even in long play, while the nets are
//! millions. A wrong estimate costs only time.

use crate::board::{BySide, Side};
use crate::rules::Game;
use crate::rules::fairy::{Fairy, Position};

#[cfg(any(test, feature = "differential"))]
thread_local! {
    /// Lets tests have nets listed for play that is too small to be worth it.
    static LEAST_BREADTH: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) };
}

/// How many lines are played, to see how many moves the sides have.
const SAMPLE_LINES: usize = 6;

/// For each ply, about how many positions lie two half moves before the end below one position of
/// that ply.
pub(super) fn breadths(game: &Fairy, start: &Position, movers: &[Side]) -> Vec<f64> {
    let (mut lines, mut played) = (vec![start.clone(); SAMPLE_LINES], BySide([0.0; 2]));
    let mut breadths = vec![1.0; movers.len()];
    for (ply, &side) in movers.iter().enumerate().take(movers.len().saturating_sub(2)) {
        let mut moves = 0;
        for (number, at) in lines.iter_mut().enumerate() {
            let now = if at.to_move == side { at.clone() } else { game.pass(at) };
            let mut candidates = vec![];
            game.candidates(&now, &mut candidates);
            moves += candidates.len();
            // The lines go different ways, and shun checks, after which there are few moves.
            let first = candidates.len() * ((number + ply) % SAMPLE_LINES) / SAMPLE_LINES;
            candidates.rotate_left(first);
            let mut successors = candidates.into_iter().filter_map(|each| game.play(&now, each));
            *at = successors.find(|next| !game.in_check(next, !side)).unwrap_or(now);
        }
        // The more moves a side has made, the more of its lines lead to the same positions.
        played[side] += 1.0;
        let new_moves = (moves as f64 / SAMPLE_LINES as f64 - 1.0).max(0.0);
        let growth = 1.0 + new_moves * 3.0 / (2.0 * played[side] + 1.0);
        breadths[..=ply].iter_mut().for_each(|breadth| *breadth *= growth);
    }
    #[cfg(any(test, feature = "differential"))]
    breadths.iter_mut().for_each(|breadth| *breadth = breadth.max(LEAST_BREADTH.get()));
    breadths
}

/// Runs `job` with nets listed wherever the rules allow them.
#[cfg(any(test, feature = "differential"))]
pub(crate) fn with_eager_nets<T>(job: impl FnOnce() -> T) -> T {
    let before = LEAST_BREADTH.replace(100_000.0);
    let outcome = job();
    LEAST_BREADTH.set(before);
    outcome
}
