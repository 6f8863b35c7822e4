//! Moves and numbered lines, as Popeye prints them.

use super::Language;
use crate::board::Side;
use crate::game::{Event, MoveRecord};
use crate::problem::Goal;

/// A move with the signs that follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Written {
    pub(crate) side: Side,
    pub(crate) record: MoveRecord,
    pub(crate) events: Vec<Event>,
    pub(crate) checks: bool,
    pub(crate) reaches: Option<Goal>,
}

impl Written {
    pub(crate) fn text(&self, language: Language) -> String {
        let mut text = language.tell(&self.events);
        let implied =
            matches!(self.reaches, Some(Goal::Mate | Goal::Check | Goal::MateOrStalemate));
        // Only a paralysed side can be stalemated in check.
        if self.checks && !implied && self.reaches != Some(Goal::Stalemate) {
            text += " +";
        }
        match self.reaches {
            None | Some(Goal::AnyMove | Goal::Castling | Goal::EnPassant) => text,
            Some(goal) => format!("{text} {}", goal.symbol()),
        }
    }
}

/// A solution of help or series play.
pub(crate) struct Line<'a> {
    pub(crate) moves: &'a [Written],
    /// How many half moves are passed over before the first: one in `1...Kb1`.
    pub(crate) skipped: usize,
    /// The numbers start again after this many moves of introduction.
    pub(crate) introduction: usize,
}

impl Line<'_> {
    pub(crate) fn text(&self, language: Language) -> String {
        let mut text = String::from(["", "  1...", "  1...  ..."][self.skipped]);
        let mut number = self.skipped.min(1);
        let Some(first) = self.moves.first() else { return text };
        let mut numbered = if self.skipped == 1 { !first.side } else { first.side };
        for (index, written) in self.moves.iter().enumerate() {
            if index == self.introduction && index > 0 {
                (number, numbered) = (0, written.side);
            }
            if written.side == numbered {
                number += 1;
                text += &format!("{}{number:>3}.", if index > 0 { " " } else { "" });
            } else if index > 0 {
                text.push(' ');
            }
            text += &written.text(language);
        }
        text
    }
}
