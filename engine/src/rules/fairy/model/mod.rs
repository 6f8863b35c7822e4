//! Games whose moves or positions are not those of [`Fairy`]: turns of several moves, stacks,
//! space, and play in the dark.
//!
//! Each is a [`Model`], which only lists its moves. [`super::Modelled`] makes any of them a game
//! for the search, so that they are split, listed and judged like all others.

pub(super) mod modelled;

use std::sync::Arc;

use super::Fairy;
use crate::board::{Cell, Diagram, Key, Side, Unit};
use crate::rules::fairy::{Position, Rules};
use crate::rules::{Event, MoveSummary};

pub(crate) type State = Arc<dyn Model>;
/// Makes the position from which play starts.
pub(crate) type ModelFactory = dyn Fn(Arc<Fairy>) -> State + Send + Sync;

/// A legal move.
pub(crate) struct Offer<'a> {
    /// Differs from those of the other moves here, and is the same for the same move elsewhere.
    pub(crate) id: u128,
    pub(crate) summary: MoveSummary,
    pub(crate) next: State,
    pub(crate) tell: &'a dyn Fn() -> Vec<Event>,
}

pub(crate) type Wanted<'w> = &'w mut dyn FnMut(Offer) -> bool;

/// A position that knows its rules. The methods mean what [`crate::rules::Game`]'s do.
pub(crate) trait Model: Send + Sync {
    fn to_move(&self) -> Side;

    /// Offers the moves, always in the same order, until `wanted` accepts one.
    fn any_move(&self, wanted: Wanted) -> bool;

    fn pass(&self) -> State;

    fn in_check(&self, side: Side) -> bool;

    fn key(&self) -> Key;

    fn diagram(&self) -> Diagram;

    /// What it takes to keep this position, less any parts that count themselves as
    /// [`crate::limits::Held`].
    fn bytes(&self) -> usize {
        size_of_val(self)
    }

    fn null_move(&self) -> State {
        self.pass()
    }

    fn any_mating_try(&self, wanted: Wanted) -> bool {
        self.any_move(wanted)
    }

    fn is_mate(&self) -> bool {
        self.in_check(self.to_move()) && !self.any_move(&mut |_| true)
    }

    fn is_stalemate(&self) -> bool {
        !self.in_check(self.to_move()) && !self.any_move(&mut |_| true)
    }

    fn shows_check(&self) -> bool {
        self.in_check(self.to_move())
    }

    fn looks_like(&self, other: &Diagram) -> bool {
        let looks = |(on, unit): (Cell, Unit)| (on, unit.colour, unit.kind);
        self.diagram().units_from_below().map(looks).eq(other.units_from_below().map(looks))
    }

    /// This position and the task's destination, if the play between them is that of the
    /// underlying [`Fairy`] game, whose bound on the moves needed then holds.
    fn as_fairy(&self) -> Option<(Position, &Position)> {
        None
    }

    fn has_umpire(&self) -> bool {
        false
    }

    fn is_retry(&self) -> bool {
        false
    }
}

/// A diagram from which there is no play, and in which no goal is reached.
#[derive(Clone)]
pub(crate) struct FinalDiagram(pub(crate) Diagram, pub(crate) Side);

impl Model for FinalDiagram {
    fn to_move(&self) -> Side {
        self.1
    }

    fn any_move(&self, _: Wanted) -> bool {
        false
    }

    fn pass(&self) -> State {
        Arc::new(FinalDiagram(self.0.clone(), !self.1))
    }

    fn in_check(&self, _: Side) -> bool {
        false
    }

    fn key(&self) -> Key {
        Key::START
    }

    fn diagram(&self) -> Diagram {
        self.0.clone()
    }

    fn is_stalemate(&self) -> bool {
        false
    }
}

impl Rules {
    /// Has the search see the game as a model.
    pub(crate) fn use_model(
        &mut self,

        factory: impl Fn(Arc<Fairy>) -> State + Send + Sync + 'static,
    ) -> Result<(), String> {
        self.model = Some(Box::new(factory));
        self.claim("what a move is")
    }
}

pub(crate) fn digest(words: impl IntoIterator<Item = u64>) -> Key {
    words.into_iter().fold(Key::START, Key::with)
}

/// The id of a move that is made of several others, from their ids.
pub(crate) fn compound_id(parts: impl IntoIterator<Item = u128>) -> u128 {
    digest(parts.into_iter().flat_map(|id| [id as u64, (id >> 64) as u64])).0[0].into()
}
