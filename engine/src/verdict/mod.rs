//! Compares what a search found with what the composer intended.

mod alphabet;
mod caption;
mod claim;
mod cross_check;
mod doubts;
mod expectation;
mod figure;
mod finding;
mod judge;
mod legality;
mod lines;
mod mates;
mod move_pattern;
mod outcome;
mod playback;
mod replay;
mod review;
mod stated_line;
#[cfg(test)]
mod tests;
mod text;
mod variations;

use std::fmt;

pub use caption::{Caption, Markings};
pub use claim::{Claim, Intention};
pub use cross_check::CrossCheck;
pub use figure::Figure;
pub(crate) use figure::changed_squares;
pub use judge::{Judgement, Strictness, TwinReport};
pub use mates::Mate;
pub use playback::{Frame, Plane, Playback};
use serde::{Deserialize, Serialize};

use crate::refusal::Grounds;

/// What Galley says of a problem. Where several apply, the first in this order is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// A complete search found no solution.
    NoSolution,
    /// The stipulation is met in fewer moves.
    Short,
    /// The composer's solution does not work, or there are fewer than stated.
    IntentionFails,
    /// There is a solution that the composer did not intend.
    Cooked,
    /// The search did not end, and has found no fault yet.
    Incomplete,
    /// The record does not show whether what the search found was intended.
    Unclear,
    /// The problem needs a rule, piece or stipulation that Galley does not have.
    Unsupported,
    /// The record could not be understood.
    Invalid,
    /// No forward search can decide it.
    NotVerifiable,
    /// Every part was searched to the end, and matches the intention.
    Sound,
}

/// The problemist's shorthand for a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Mark {
    /// `C+`
    #[serde(rename = "C+")]
    Sound,
    /// `C-`
    #[serde(rename = "C-")]
    Unsound,
    /// `C?`
    #[serde(rename = "C?")]
    Undecided,
    /// `-`
    #[serde(rename = "-")]
    NotVerifiable,
    /// `error`
    #[serde(rename = "error")]
    Error,
}

impl Verdict {
    /// Its mark.
    pub fn mark(self) -> Mark {
        match self {
            Verdict::Sound => Mark::Sound,
            Verdict::NoSolution | Verdict::Short | Verdict::IntentionFails | Verdict::Cooked => {
                Mark::Unsound
            }
            Verdict::Incomplete | Verdict::Unclear | Verdict::Unsupported => Mark::Undecided,
            Verdict::NotVerifiable => Mark::NotVerifiable,
            Verdict::Invalid => Mark::Error,
        }
    }
}

impl From<Grounds> for Verdict {
    fn from(grounds: Grounds) -> Verdict {
        match grounds {
            Grounds::Invalid => Verdict::Invalid,
            Grounds::Unsupported => Verdict::Unsupported,
            Grounds::NotVerifiable => Verdict::NotVerifiable,
        }
    }
}

/// As in a report, such as `intention-fails`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// As in a report, such as `C+`.
impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
