//! What a game tells about its positions and moves, for goals, notation and diagrams.

use super::{Event, Game, Manner, Move, MoveRecord, Setup};
use crate::board::{Diagram, Side, Square, SquareSet};

pub(crate) trait Describe: Game {
    /// For showing a position.
    fn diagram(&self, at: &Self::Position) -> Diagram;

    /// A position that is only ever compared with others.
    fn depict(&self, diagram: Diagram, to_move: Side) -> Self::Position {
        self.set_up(&Setup { diagram, to_move, unmoved: SquareSet::EMPTY, double_step: None })
    }

    /// Whether the two positions would print as the same diagram.
    fn same_diagram(&self, one: &Self::Position, other: &Self::Position) -> bool;

    /// Whether a move that leads here is written with a sign for check.
    fn shows_check(&self, at: &Self::Position) -> bool {
        self.in_check(at, self.to_move(at))
    }

    fn record(&self, at: &Self::Position, played: Self::Move) -> MoveRecord;

    fn manner(&self, at: &Self::Position, played: Self::Move) -> Manner {
        self.record(at, played).manner
    }

    /// Everything that the notation of a move tells.
    fn events(&self, at: &Self::Position, played: Self::Move) -> Vec<Event>;

    /// Where the unit that moved stands in the end.
    fn lands_on(&self, _at: &Self::Position, played: Self::Move) -> Option<Square> {
        Some(played.arrival())
    }

    /// How many legal moves the king of the side to move has.
    fn count_flights(&self, at: &Self::Position) -> usize;

    /// Whether the side has no unit but a king.
    fn is_bare(&self, at: &Self::Position, side: Side) -> bool;
}
