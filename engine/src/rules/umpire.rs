//! Play in the dark, where an umpire answers each attempt at a move, as in Kriegspiel.

use super::Game;

/// Most games have no umpire, and implement this trait with its provided methods.
pub(crate) trait Umpire: Game {
    /// Whether an umpire may send an attacker back to try again.
    fn has_umpire(&self) -> bool {
        false
    }

    /// Whether the defence that led here was the umpire's refusal of a try, which costs the
    /// attacker no move.
    fn is_retry(&self, _at: &Self::Position) -> bool {
        false
    }
}
