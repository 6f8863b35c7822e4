//! Forced mates by their definition: every move is played, and none is filtered out.

use std::cell::Cell;

use crate::shortcuts::Searchable;
use crate::stipulation::Play;

/// A game, and the number of moves that have been played in it.
///
/// Counting moves, and not seconds, ends a round at the same point on every machine.
pub(super) struct Definition<G> {
    pub(super) game: G,
    played: Cell<usize>,
}

impl<G: Searchable> Definition<G> {
    pub(super) fn new(game: G) -> Definition<G> {
        Definition { game, played: Cell::new(0) }
    }

    pub(super) fn moves_played(&self) -> usize {
        self.played.get()
    }

    /// Offers the legal moves until `wanted` accepts one.
    pub(super) fn any_move(
        &self,
        at: &G::Position,
        wanted: &mut dyn FnMut(G::Move, &G::Position) -> bool,
    ) -> bool {
        self.game.any_successor(at, |each, next| {
            self.played.update(|count| count + 1);
            wanted(each, next)
        })
    }

    pub(super) fn count_moves(
        &self,
        at: &G::Position,
        counts: &dyn Fn(G::Move, &G::Position) -> bool,
    ) -> usize {
        let mut count = 0;
        self.any_move(at, &mut |each, next| {
            count += usize::from(counts(each, next));
            false
        });
        count
    }

    /// Whether the attack that has led here forces a mate or a selfmate. `moves` counts the
    /// attacker's moves, and includes that one.
    pub(super) fn attack_wins(&self, at: &G::Position, play: Play, moves: usize) -> bool {
        if play == Play::Direct && self.game.is_mate(at) {
            return true;
        }
        (moves > 1 || play != Play::Direct)
            && !self.any_move(at, &mut |_, next| self.defence_refutes(next, play, moves))
            && self.game.has_move(at)
    }

    /// Whether the defence that has led here refutes such an attack.
    pub(super) fn defence_refutes(&self, at: &G::Position, play: Play, moves: usize) -> bool {
        if play != Play::Direct && self.game.is_mate(at) {
            return false;
        }
        moves == 1 || !self.any_move(at, &mut |_, next| self.attack_wins(next, play, moves - 1))
    }
}
