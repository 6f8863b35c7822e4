//! The interface through which a plan prunes the line search.

use crate::board::{Key, Side, Square, Unit};
use crate::limits::TableAccess;
use crate::rules::MoveSummary;
pub(crate) use crate::shortcuts::Arrivals;

/// Rejects the moves after which none of its targets, such as a mating picture, can be reached.
pub(crate) trait Guide {
    /// What the guide needs to know of the moves so far.
    type State: Clone;

    /// Whether a stage is searched under many such guides in turn. The table entries made under one
    /// are of no use under the next, and so need not be kept.
    const IS_SHORT_LIVED: bool = false;
    /// Whether the guide rejects nothing, so that the search can skip asking it.
    const ALLOWS_EVERY_MOVE: bool = false;
    /// Whether [`Guide::after`] keeps no account of what it is asked, so that the search may ask
    /// about a move that it does not go on to play.
    const IS_STATELESS: bool = false;

    /// The state before the first move, or `None` if no target can be reached at all.
    fn start(&mut self) -> Option<Self::State>;

    /// The state after a move, or `None` if the guide rejects the move.
    fn after(&mut self, now: &Self::State, side: Side, played: &MoveSummary)
    -> Option<Self::State>;

    /// Whether no target can be reached any more. This test may cost more than [`Guide::after`],
    /// since it is made only once for each position.
    fn foresees_failure(&mut self, _now: &Self::State, _notes: &mut TableAccess) -> bool {
        false
    }

    /// See [`PositionGuide::is_hopeless`].
    fn is_hopeless(&mut self, _ply: usize, _units: impl Iterator<Item = (Square, Unit)>) -> bool {
        false
    }

    /// See [`PositionGuide::arrivals`].
    fn arrivals(&self) -> Option<&Arrivals> {
        None
    }

    /// See [`PositionGuide::judges_last_move`].
    fn judges_last_move(&self) -> bool {
        false
    }

    /// Adds to a position's key whatever else decides which moves it will turn down.
    fn qualify(&self, key: Key, _now: &Self::State) -> Key {
        key
    }

    /// Whether this guide reports the solution. A line may fit the targets of several guides, and
    /// exactly one of them must report it.
    fn owns(&mut self, _line: &[(Side, MoveSummary)]) -> bool {
        true
    }
}

/// A guide that judges each position by itself, whatever moves have led there.
pub(crate) trait PositionGuide {
    /// Whether no line leads on from the position at this ply, which has these units. The search
    /// asks this of every position whose moves it is about to list, and so of its forerunners first.
    fn is_hopeless(&mut self, ply: usize, units: impl Iterator<Item = (Square, Unit)>) -> bool;

    /// The quiet steps that are worth playing in the position that was last found not to be
    /// hopeless, if the guide can tell.
    fn arrivals(&self) -> Option<&Arrivals>;

    /// Whether the search is to ask about the position before the last move too.
    fn judges_last_move(&self) -> bool {
        false
    }
}

impl<P: PositionGuide> Guide for P {
    type State = ();

    const ALLOWS_EVERY_MOVE: bool = true;
    const IS_STATELESS: bool = true;

    fn start(&mut self) -> Option<()> {
        Some(())
    }

    fn after(&mut self, (): &(), _: Side, _: &MoveSummary) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn is_hopeless(&mut self, ply: usize, units: impl Iterator<Item = (Square, Unit)>) -> bool {
        PositionGuide::is_hopeless(self, ply, units)
    }

    #[inline(always)]
    fn arrivals(&self) -> Option<&Arrivals> {
        PositionGuide::arrivals(self)
    }

    #[inline(always)]
    fn judges_last_move(&self) -> bool {
        PositionGuide::judges_last_move(self)
    }
}

/// The guide of a search without a plan.
pub(crate) struct Unguided;

impl PositionGuide for Unguided {
    fn is_hopeless(&mut self, _: usize, _: impl Iterator<Item = (Square, Unit)>) -> bool {
        false
    }

    fn arrivals(&self) -> Option<&Arrivals> {
        None
    }
}
