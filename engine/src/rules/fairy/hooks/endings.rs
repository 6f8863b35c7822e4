//! The settings by which rules change what mate and stalemate are.

use super::kinds::PositionTest;
use crate::rules::fairy::View;

/// The default is the mate and the stalemate of orthodox chess.
#[derive(Default)]
pub(crate) struct Endings {
    /// If this test holds, the side to move is stalemated even when it is in check.
    pub(crate) all_paralysed: Option<fn(View) -> bool>,
    /// How many legal moves a king has when it is mated or stalemated.
    pub(crate) flights: usize,
    /// A mate or a stalemate must pass these tests too.
    pub(crate) tests: Vec<fn(View) -> bool>,
    /// A mate must pass these tests as well, but a stalemate need not.
    pub(crate) mate_tests: Vec<Box<PositionTest>>,
    /// Whether stalemate is judged like mate, by the moves that a side would have without those
    /// lookaheads that do not bind the mate test.
    pub(crate) judges_stalemate_like_mate: bool,
}

impl Endings {
    /// Whether no rule has changed a setting.
    pub(crate) fn are_usual(&self) -> bool {
        let Endings { all_paralysed, flights, tests, mate_tests, judges_stalemate_like_mate } =
            self;
        all_paralysed.is_none()
            && *flights == 0
            && tests.is_empty()
            && mate_tests.is_empty()
            && !judges_stalemate_like_mate
    }
}
