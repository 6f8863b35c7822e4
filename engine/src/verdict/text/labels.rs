//! Decides which lines a phrase is about.
//!
//! A phrase speaks of the line that follows it on its row, or else of the line before it on its
//! row. On a row of its own it is a heading for the lines below, unless it is a sentence above or
//! below all of them.

use super::draft::Draft;
use super::phrase::{Ending, Phrase};
use super::vocabulary::Meaning;
use crate::verdict::stated_line::Doubt;

/// What a phrase says of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Solution,
    Try,
    Cook,
    /// Only lines that start with `1...` can be set play.
    SetPlay(Doubt),
    Doubt(Doubt),
}

/// A row with more words than this is prose, and no heading.
const MOST_WORDS_IN_HEADING: usize = 3;

/// The phrases and labels that wait for their lines, within one twin.
#[derive(Default)]
pub(super) struct Labels<'a> {
    is_battle: bool,
    /// The phrases since the last move, or since the start of the row.
    waiting: Vec<&'a Phrase>,
    for_next_line: Vec<Label>,
    /// This label holds until the row ends, as in `Cooks: 1.Kg3 1.Kh3`.
    for_row: Option<Label>,
    /// This label holds until another takes its place, or a word such as "solution" ends it.
    for_later_lines: Option<Label>,
    /// A row `{cook}` has come, and no line after it.
    has_unused_cook: bool,
    /// A label has come, and no line after it.
    has_unused_label: bool,
    /// A label stands above a twin's heading, as `Cooks:` may, and holds for the later twins too.
    spans_twins: bool,
    /// How many lines there have been.
    lines: usize,
    /// The row began with a twin's heading, and has had no line yet.
    pub(super) describes_twin: bool,
}

/// The doubt that a phrase casts on a line.
pub(super) fn doubt(phrase: &Phrase, is_label: bool) -> Doubt {
    let cause = match phrase.is_understood() {
        true => format!("stands beside {}", phrase.shown),
        false => format!("stands beside {}, which Galley does not understand", phrase.shown),
    };
    Doubt { is_label, cause }
}

impl<'a> Labels<'a> {
    pub(super) fn new(is_battle: bool) -> Labels<'a> {
        Labels { is_battle, ..Labels::default() }
    }

    pub(super) fn add(&mut self, phrase: &'a Phrase) {
        self.waiting.push(phrase);
    }

    /// The last of the waiting phrases that is not in brackets.
    pub(super) fn last_words(&self) -> Option<&'a Phrase> {
        self.waiting.iter().rev().find(|phrase| !phrase.is_bracketed).copied()
    }

    /// The labels of a line that starts here. `previous` is the line before it on the same row.
    pub(super) fn start_line(&mut self, mut previous: Option<&mut Draft>) -> Vec<Label> {
        for (index, phrase) in std::mem::take(&mut self.waiting).into_iter().enumerate() {
            let closes_previous =
                phrase.is_bracketed && phrase.ending != Ending::Colon || phrase.is_sentence();
            if let Some(previous) = previous.as_deref_mut().filter(|_| closes_previous) {
                self.follow(phrase, previous);
                continue;
            }
            if index == 0 && phrase.meaning == Meaning::Solution {
                self.for_next_line.clear();
            }
            match phrase.meaning {
                _ if phrase.is_sentence() && !phrase.is_understood() => {
                    self.head_prose(phrase, true)
                }
                _ => self.precede(phrase),
            }
        }
        self.lines += 1;
        (self.has_unused_cook, self.has_unused_label, self.describes_twin) = (false, false, false);
        let lasting = self.for_row.iter().chain(&self.for_later_lines).cloned();
        std::mem::take(&mut self.for_next_line).into_iter().chain(lasting).collect()
    }

    /// Notes that a line continues. `line` is `Some` if the waiting phrases can be about it.
    pub(super) fn continue_line(&mut self, line: Option<&mut Draft>) {
        self.for_next_line.clear();
        self.has_unused_label = false;
        let waiting = std::mem::take(&mut self.waiting);
        if let Some(line) = line {
            waiting.into_iter().for_each(|phrase| self.follow(phrase, line));
        }
    }

    /// Ends a row that has moves. `line` is as in [`Labels::continue_line`].
    pub(super) fn end_row_of_moves(&mut self, line: Option<&mut Draft>) {
        let heading = self.waiting.pop_if(|last| last.ending == Ending::Colon);
        self.continue_line(line);
        self.for_row = None;
        heading.into_iter().for_each(|phrase| self.head(phrase, true));
    }

    /// Ends a row without a line. `above` is the last line of the twin so far.
    pub(super) fn end_row_of_words(&mut self, has_moves: bool, mut above: Option<&mut Draft>) {
        let waiting = std::mem::take(&mut self.waiting);
        let is_heading = !has_moves && waiting.last().is_some_and(|it| it.ending == Ending::Colon);
        for (index, &phrase) in waiting.iter().enumerate() {
            let is_brief = index == 0
                && !has_moves
                && phrase.words <= MOST_WORDS_IN_HEADING
                && !phrase.is_sentence()
                && !(self.describes_twin && phrase.may_describe_twin);
            match (phrase.meaning, above.as_deref_mut()) {
                // What is said beside other moves or words may be about those, as in `Smit (NL)`.
                (Meaning::Cook | Meaning::Dual | Meaning::Try, _)
                    if has_moves || !is_heading && !waiting[0].is_understood() =>
                {
                    self.head_prose(phrase, false)
                }
                (Meaning::Unknown | Meaning::Fault, Some(above)) if is_brief && !is_heading => {
                    self.follow(phrase, above);
                    self.head(phrase, true);
                    // If another twin follows, the words were about this one.
                    self.has_unused_label = false;
                }
                (Meaning::Unknown | Meaning::Fault, None) if is_brief && !is_heading => {
                    self.head(phrase, phrase.words == 1 && waiting.len() == 1);
                    self.head_prose(phrase, true);
                }
                _ => self.head(phrase, is_heading),
            }
        }
        self.describes_twin = false;
    }

    /// Takes the words before a twin's heading on its row, as in `Cook in b) 1.Kc5`.
    pub(super) fn precede_heading(&mut self) {
        for phrase in std::mem::take(&mut self.waiting) {
            self.head(phrase, !phrase.is_sentence());
        }
    }

    /// A twin has a second heading after other twins, so what follows is an afterthought.
    pub(super) fn return_to_twin(&mut self, label: &str) {
        let cause = format!("stands under a second heading for twin {label}");
        self.for_later_lines.get_or_insert(Label::Doubt(Doubt { is_label: false, cause }));
    }

    /// Ends a twin, whose last line is given.
    pub(super) fn end_twin(&mut self, last: Option<&mut Draft>) {
        if let Some(last) = last.filter(|_| self.has_unused_cook && !self.is_battle) {
            last.label(Label::Cook);
        }
        self.spans_twins |= self.has_unused_label && !self.has_unused_cook;
        if self.spans_twins {
            (self.lines, self.has_unused_cook) = (0, false);
        } else {
            *self = Labels::new(self.is_battle);
        }
    }

    /// Takes a phrase that stands before a line on the same row.
    fn precede(&mut self, phrase: &Phrase) {
        match phrase.meaning {
            Meaning::Cook | Meaning::Dual => {
                self.for_row = Some(Label::Cook);
                // The rows below may hold more cooks, or the composer's solution.
                self.for_later_lines = Some(Label::Doubt(doubt(phrase, true)));
            }
            _ => self.head(phrase, true),
        }
    }

    /// Takes a phrase that stands before or above lines. With `is_label`, its place or its colon
    /// shows that it is about the next one.
    fn head(&mut self, phrase: &Phrase, is_label: bool) {
        match phrase.meaning {
            Meaning::Harmless | Meaning::Diagram => {}
            Meaning::Dual if self.is_battle => {}
            Meaning::Solution => {
                (self.for_row, self.for_later_lines) = (None, None);
                (self.has_unused_label, self.spans_twins) = (false, false);
                self.for_next_line.push(Label::Solution);
            }
            Meaning::SetPlay => self.for_next_line.push(Label::SetPlay(doubt(phrase, false))),
            Meaning::But => self.for_next_line.push(Label::Doubt(doubt(phrase, false))),
            Meaning::Try | Meaning::Cook | Meaning::Dual if phrase.is_sentence() => {
                self.head_prose(phrase, false)
            }
            Meaning::Try => {
                self.for_next_line.push(Label::Try);
                self.has_unused_label = true;
                self.head_prose(phrase, true);
            }
            Meaning::Cook | Meaning::Dual => {
                self.for_later_lines = Some(Label::Cook);
                self.has_unused_label = true;
                self.has_unused_cook = phrase.is_bracketed && phrase.ending != Ending::Colon;
            }
            Meaning::Unknown | Meaning::Fault => {
                let is_description = self.describes_twin && phrase.may_describe_twin;
                if is_label && !is_description {
                    self.for_next_line.push(Label::Doubt(doubt(phrase, true)));
                    self.has_unused_label = true;
                }
                self.head_prose(phrase, is_label && !is_description);
            }
        }
    }

    /// Words between two lines may set the later ones apart. Prose above all lines cannot.
    fn head_prose(&mut self, phrase: &Phrase, is_heading: bool) {
        if is_heading || self.lines > 0 {
            self.for_later_lines.get_or_insert_with(|| Label::Doubt(doubt(phrase, false)));
        }
    }

    /// Takes a phrase that stands within or after a line.
    fn follow(&mut self, phrase: &Phrase, line: &mut Draft) {
        match phrase.meaning {
            Meaning::Harmless | Meaning::Diagram | Meaning::SetPlay | Meaning::Solution => {}
            Meaning::Dual if self.is_battle => {}
            // The dual is then one of the alternatives, as in `Ka7/Kb7 (dual)`.
            Meaning::Dual if line.has_alternatives() => {}
            Meaning::Cook | Meaning::Dual => line.label(Label::Cook),
            Meaning::Try => line.label(Label::Try),
            // A key that "looks good but fails" is not claimed, even with its `!`.
            Meaning::Unknown if self.is_battle && phrase.hints_at_try => {
                line.label(Label::Doubt(doubt(phrase, false)));
                line.may_be_try();
            }
            Meaning::But | Meaning::Unknown => line.label(Label::Doubt(doubt(phrase, false))),
            Meaning::Fault => line.label(Label::Doubt(doubt(phrase, self.lines > 1))),
        }
    }
}
