//! A limit on how often the rules ask about further moves, for differential testing.
//!
//! Under rules that refer to themselves, or whose turns have many moves, a random position can take
//! hours to judge. A test is better served by the answer "undecided". Real searches have no such
//! limit.

#[cfg(any(test, feature = "differential"))]
thread_local! {
    pub(crate) static QUESTIONS_LEFT: std::cell::Cell<u64> = const { std::cell::Cell::new(u64::MAX) };
}

/// Counts one question, and tells whether it may be answered.
#[inline(always)]
pub(crate) fn may_ask_further() -> bool {
    #[cfg(any(test, feature = "differential"))]
    if QUESTIONS_LEFT.replace(QUESTIONS_LEFT.get().saturating_sub(1)) == 0 {
        return false;
    }
    true
}
