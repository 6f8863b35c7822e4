//! A line of play as a solution text gives it, with what the text says about it.

use serde::{Deserialize, Serialize};

/// A line of the text that starts at move 1. It is stored as part of a claim.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct StatedLine {
    /// The twin under whose heading it stands.
    pub(super) twin: Option<String>,
    /// The line starts with `1...`.
    pub(super) late: bool,
    /// Its first move has a `!`.
    pub(super) marked: bool,
    /// The line is labelled as a cook.
    pub(super) cook: bool,
    /// The line is given as a try.
    pub(super) is_try: bool,
    /// The moves, with English letters; in battle play only the first. A twin's heading has none.
    pub(super) moves: Vec<String>,
    /// In battle play, the moves after the first, each with the number of half moves before it.
    /// An empty one stands for a threat or for a move that is not given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) variations: Vec<(u16, String)>,
    /// In battle play, the defences that are said to refute a try.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) refutations: Vec<String>,
    /// A word such as "solution" or "intention" introduces it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_announced: bool,
    /// Why it may be something else than the composer's solution, even if it works.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) doubt: Option<Doubt>,
    /// What it means for the verdict if the line does not work.
    #[serde(default, skip_serializing_if = "Weight::is_claimed")]
    pub(super) weight: Weight,
}

/// Something beside a line that Galley does not understand, and that may call the line a cook.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Doubt {
    /// The words stand where a label would, as in `Xyz: 1.Ra6`, and so rule out a C+. Other words
    /// matter only where nothing but the text says that several solutions are intended.
    pub(super) is_label: bool,
    /// Completes "the text's line ...", as in "follows `Xyz`, which Galley does not understand".
    pub(super) cause: String,
}

/// How firmly a text offers a line as a solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Weight {
    /// It is given as a solution, so its failure is a fault of the problem.
    #[default]
    Claimed,
    /// It may be a try, or may have been misread, so its failure leaves the verdict unclear.
    Tentative,
    /// It is a few moves within prose, whose failure means nothing beside a real solution.
    Mentioned,
}

impl Weight {
    fn is_claimed(&self) -> bool {
        *self == Weight::Claimed
    }
}

impl StatedLine {
    /// Whether it is offered as working, as the composer's or as a cook.
    pub(super) fn is_solution(&self) -> bool {
        !self.is_try && !self.moves.is_empty()
    }

    /// Keeps one doubt: the first that comes from a label, or else the first of all.
    pub(super) fn add_doubt(&mut self, doubt: Doubt) {
        if self.doubt.as_ref().is_none_or(|known| doubt.is_label && !known.is_label) {
            self.doubt = Some(doubt);
        }
    }

    /// Makes sure that its failure gives no C-.
    pub(super) fn make_tentative(&mut self) {
        if self.weight == Weight::Claimed {
            self.weight = Weight::Tentative;
        }
    }
}
