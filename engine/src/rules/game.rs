//! The rules of one game: which moves are legal, and what check, mate and stalemate are.
//!
//! Positions are copied, and moves are never undone. The provided methods of [`Game`] are the slow,
//! obvious definitions. A game may override them with fast ones, and tests compare the two.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use super::Setup;
use crate::board::{Key, Side, Square};
use crate::limits::Held;

/// Names a move among those of one position, in a form that can be stored and sent. It is
/// written in as few bytes as its value needs, so an orthodox move takes three at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct MoveId(pub(crate) u128);

/// A move together with every choice that it involves.
pub(crate) trait Move: Copy + Debug + Eq + Send + Sync {
    fn id(self) -> MoveId;
    fn departure(self) -> Square;
    fn arrival(self) -> Square;
    /// Whether a player would call two moves from different positions the same, as when a threat is
    /// played after a defence.
    fn resembles(self, other: Self) -> bool;
}

/// What it takes to play a game. Nothing here leaves out a legal move.
pub(crate) trait Game: Send + Sync + 'static {
    type Position: Clone + Send + Sync;
    type Move: Move;

    /// Whether looking up a position is cheaper than searching its last half move.
    const IS_SLOW: bool = false;

    fn set_up(&self, setup: &Setup) -> Self::Position;

    fn to_move(&self, at: &Self::Position) -> Side;

    /// Appends every legal move, and perhaps some that [`Game::play`] turns down. The order
    /// depends on the position alone.
    fn candidates(&self, at: &Self::Position, out: &mut Vec<Self::Move>);

    /// Works out now whatever a position keeps about its moves, so that later copies share it.
    fn prepare(&self, _at: &Self::Position) {}

    /// The position after one of `at`'s candidates, unless it proves illegal.
    fn play(&self, at: &Self::Position, candidate: Self::Move) -> Option<Self::Position>;

    /// Gives the turn to the other side, within a series.
    fn pass(&self, at: &Self::Position) -> Self::Position;

    fn in_check(&self, at: &Self::Position, side: Side) -> bool;

    /// A digest of everything in the position on which further play depends.
    fn key(&self, at: &Self::Position) -> Key;

    /// Gives the turn away as if a half move had gone by, for threats and set play.
    fn null_move(&self, at: &Self::Position) -> Self::Position {
        self.pass(at)
    }

    /// Whether some question put to this game had no answer, so that no result can be trusted.
    fn is_undecided(&self) -> bool {
        false
    }

    /// The legal moves, each with the position that it leads to. There may be millions, so each
    /// position is made only when its turn comes.
    fn legal_moves(
        &self,
        at: &Self::Position,
    ) -> impl Iterator<Item = (Self::Move, Self::Position)> {
        let mut candidates = Vec::new();
        self.candidates(at, &mut candidates);
        let held = Held::new(size_of_val(&candidates[..]));
        candidates.into_iter().filter_map(move |each| {
            let _for_as_long_as_the_list = &held;
            Some((each, self.play(at, each)?))
        })
    }

    #[cfg(any(test, feature = "differential"))]
    fn successors(&self, at: &Self::Position) -> Vec<(Self::Move, Self::Position)> {
        self.legal_moves(at).collect()
    }

    /// Offers the legal moves until `wanted` accepts one.
    fn any_successor(
        &self,
        at: &Self::Position,
        mut wanted: impl FnMut(Self::Move, &Self::Position) -> bool,
    ) -> bool {
        self.legal_moves(at).any(|(each, next)| wanted(each, &next))
    }

    /// Offers the legal moves that `filter` accepts until `wanted` accepts one too. A game may
    /// ask `filter` first, and so about illegal moves.
    fn any_successor_where(
        &self,
        at: &Self::Position,
        filter: impl Fn(Self::Move, &Self::Position) -> bool,
        mut wanted: impl FnMut(Self::Move, &Self::Position) -> bool,
    ) -> bool {
        self.any_successor(at, |each, next| filter(each, next) && wanted(each, next))
    }

    fn has_move(&self, at: &Self::Position) -> bool {
        self.any_successor(at, |_, _| true)
    }

    fn is_mate(&self, at: &Self::Position) -> bool {
        self.in_check(at, self.to_move(at)) && !self.has_move(at)
    }

    fn is_stalemate(&self, at: &Self::Position) -> bool {
        !self.in_check(at, self.to_move(at)) && !self.has_move(at)
    }
}
