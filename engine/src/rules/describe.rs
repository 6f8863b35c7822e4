//! What a game tells about its positions and moves, for goals, notation and diagrams.

use super::{Event, Game, Goal, Manner, Move, MoveRecord, MoveSummary, Setup};
use crate::board::{Diagram, Side, Square, SquareSet, Unit};

pub(crate) trait Describe: Game {
    /// The units of a position, as they would be printed.
    fn diagram(&self, at: &Self::Position) -> Diagram;

    /// The units on the board, with the kings marked as royal. A game that planners work on gives
    /// them without making a diagram.
    fn units(&self, at: &Self::Position) -> impl Iterator<Item = (Square, Unit)> {
        self.diagram(at).units().collect::<Vec<_>>().into_iter()
    }

    /// A position with this diagram, which is only ever compared with others and never played from.
    fn depict(&self, diagram: Diagram, to_move: Side) -> Self::Position {
        self.set_up(&Setup { diagram, to_move, unmoved: SquareSet::EMPTY, double_step: None })
    }

    /// Whether the two positions would print as the same diagram.
    fn same_diagram(&self, one: &Self::Position, other: &Self::Position) -> bool;

    /// Whether a move that leads here is written with a sign for check.
    fn shows_check(&self, at: &Self::Position) -> bool {
        self.in_check(at, self.to_move(at))
    }

    /// The whole description of a move from `at` to `next`.
    fn record(&self, at: &Self::Position, played: Self::Move, next: &Self::Position) -> MoveRecord {
        let changes = self.diagram(at).changes_to(&self.diagram(next));
        MoveRecord { summary: self.summary(at, played), events: self.events(at, played), changes }
    }

    /// The first part of a move's [`MoveRecord`].
    fn summary(&self, at: &Self::Position, played: Self::Move) -> MoveSummary;

    /// One field of the summary, which a game may know more cheaply.
    fn manner(&self, at: &Self::Position, played: Self::Move) -> Manner {
        self.summary(at, played).manner
    }

    /// The second part of a move's [`MoveRecord`], which is all that its notation tells.
    fn events(&self, at: &Self::Position, played: Self::Move) -> Vec<Event>;

    /// Where the unit that moved stands in the end.
    fn lands_on(&self, _at: &Self::Position, played: Self::Move) -> Option<Square> {
        Some(played.arrival())
    }

    /// Whether a move reaches one of the goals that [`Goal::needs_fairy_game`].
    fn reaches_fairy_goal(
        &self,
        _goal: Goal,
        _at: &Self::Position,
        _played: Self::Move,
        _next: &Self::Position,
    ) -> bool {
        false
    }

    /// The squares on which a move brings captured units back.
    fn rebirths(&self, _at: &Self::Position, _played: Self::Move) -> SquareSet {
        SquareSet::EMPTY
    }

    /// Whether the side to move is stalemated by paralysis, whoever may be in check.
    fn is_paralysed(&self, _at: &Self::Position) -> bool {
        false
    }

    /// How many legal moves the king of the side to move has.
    fn count_flights(&self, at: &Self::Position) -> usize;

    /// Whether the side has no unit but a king.
    fn is_bare(&self, at: &Self::Position, side: Side) -> bool;
}
