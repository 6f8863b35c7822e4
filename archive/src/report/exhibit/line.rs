//! One line of play, or a key with its variations, as a page steps through it.

use galley_engine::{Frame, ListedMove, Variations};
use serde::Serialize;

use super::is_zero;
use super::squares::{self, Squares};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Line {
    /// `witness`, `intention`, `solution`, `set play` or `try`.
    pub(super) kind: &'static str,
    /// 1 in the second half of a duplex.
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) half: usize,
    /// How the position before the first move differs from the diagram.
    pub(super) start: String,
    /// Each half move, and what it changes.
    pub(super) steps: Vec<(String, String)>,
    /// If the line is a key, the text by which the page can ask for its variations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) key: Option<String>,
    /// The line with its variations. Where there are any, they are shown in place of the steps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) play: Vec<Branch>,
    /// Whether a limit has cut the variations short.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) cut: bool,
}

/// A move's depth, text, marks and changes. A report holds so many that they go without names.
#[derive(Debug, Serialize)]
pub(super) struct Branch(usize, String, String, String);

impl Line {
    /// `frames` are the line's half moves, from the position `start`.
    pub(super) fn played(diagram: &Squares, start: Squares, frames: &[Frame]) -> Line {
        let mut line = Line { start: start.words_since(diagram), ..Line::default() };
        let mut before = start;
        for frame in frames {
            let after = Squares::of(&frame.figures);
            line.steps.push((frame.short_text.clone(), after.words_since(&before)));
            before = after;
        }
        line
    }

    /// A line that cannot be played over is still shown, as one move that changes nothing.
    pub(super) fn unplayed(text: &str) -> Line {
        Line { steps: vec![(text.into(), String::new())], ..Line::default() }
    }

    pub(crate) fn of_variations(kind: &'static str, variations: Variations) -> Line {
        let mut line = Line { kind, ..Line::default() };
        line.add_variations(variations);
        line
    }

    pub(super) fn add_variations(&mut self, variations: Variations) {
        let branch = |it: ListedMove| {
            let marks = [it.mark, if it.is_zugzwang { "z" } else { "" }].concat();
            Branch(it.depth, it.text, marks, squares::words(&it.changes))
        };
        self.cut = !variations.is_whole;
        self.play = variations.moves.into_iter().map(branch).collect();
    }
}
