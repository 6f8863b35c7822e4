//! What the line search knows of a plan.

use crate::board::{Key, Side};
use crate::limits::Notes;
use crate::rules::MoveRecord;

/// Turns down moves after which none of its targets can be reached.
pub(crate) trait Guide {
    /// What it needs to know of the moves so far.
    type State: Clone;

    /// Whether it is one of many, so that what the search learns under it is soon of no use.
    const IS_PASSING: bool = false;
    const IS_IDLE: bool = false;

    fn start(&mut self) -> Option<Self::State>;

    fn after(&mut self, now: &Self::State, side: Side, played: &MoveRecord) -> Option<Self::State>;

    /// A dearer test, made once for each position.
    fn foresees_failure(&mut self, _now: &Self::State, _notes: &mut Notes) -> bool {
        false
    }

    /// Adds to a position's key whatever else decides which moves it will turn down.
    fn qualify(&self, key: Key, _now: &Self::State) -> Key {
        key
    }

    /// Whether a solution is to be reported here, and so under no other guide.
    fn owns(&mut self, _line: &[(Side, MoveRecord)]) -> bool {
        true
    }
}

pub(crate) struct Unguided;

impl Guide for Unguided {
    type State = ();

    const IS_IDLE: bool = true;

    fn start(&mut self) -> Option<()> {
        Some(())
    }

    fn after(&mut self, (): &(), _: Side, _: &MoveRecord) -> Option<()> {
        Some(())
    }
}
