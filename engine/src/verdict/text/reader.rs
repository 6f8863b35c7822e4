//! Follows the tokens of a solution text, and finds where each line starts and ends.

use std::collections::BTreeSet;

use super::PlayFormat;
use super::draft::{Draft, MoveContext};
use super::heading::Lettering;
use super::labels::{Label, Labels, doubt};
use super::phrase::Phrase;
use super::token::{LOOKAHEAD, Move, Number, Token, heads_twin, numbers};
use super::vocabulary::Meaning;
use crate::verdict::stated_line::{Doubt, StatedLine};

/// These keep the time and memory for a text in proportion to its length.
const MOST_MOVES: usize = 500_000;
const MOST_LINES: usize = 5000;

/// What a text sets out.
#[derive(Default)]
pub(super) struct Contents {
    /// The lines, with their moves as they are written, and the headings of twins.
    pub(super) stated_lines: Vec<StatedLine>,
    /// The text has moves, whether or not they make a line.
    pub(super) has_moves: bool,
    /// The first phrase that hints at a cook or another fault.
    pub(super) word_of_fault: Option<String>,
    /// After its last move it says no more than "cooked", which is about the whole problem.
    pub(super) calls_unsound: bool,
    /// The first number of solutions that the text states.
    pub(super) count: Option<usize>,
}

/// Joins the tokens into lines. It gives `None` if the text has too many lines or moves.
pub(super) fn read(tokens: &[Token], form: PlayFormat) -> Option<Contents> {
    let headings = tokens.iter().filter_map(|token| match token {
        Token::Heading(heading) => Some(heading),
        _ => None,
    });
    let mut reader = Reader::new(tokens, form, Lettering::of(headings), None);
    reader.read()?;
    let Reader { drafts, asides, mut contents, .. } = reader;
    let uses_goal_signs = drafts.iter().any(Draft::has_goal_sign);
    // Where a line breaks off, the moves of another may be its rest, as in a text of two columns.
    let is_in_columns = drafts.iter().any(Draft::breaks_off);
    let lines = drafts.into_iter().chain(asides).flat_map(|draft| draft.finish(uses_goal_signs));
    contents.stated_lines.extend(lines);
    if is_in_columns {
        contents.stated_lines.iter_mut().for_each(StatedLine::make_tentative);
    }
    Some(contents)
}

struct Reader<'a> {
    tokens: &'a [Token],
    form: PlayFormat,
    lettering: Lettering,
    /// Some line of the text starts with the number 1, so a move without one seldom starts a line.
    numbers_its_lines: bool,
    contents: Contents,
    drafts: Vec<Draft>,
    /// The lines that stand in brackets.
    asides: Vec<Draft>,
    /// How many moves the drafts hold, roughly.
    size: usize,
    twin: Option<String>,
    /// The twins that have had a heading.
    headed: BTreeSet<String>,
    /// How many of the drafts belong to earlier twins.
    twin_start: usize,
    /// Further moves may belong to the last draft.
    is_open: bool,
    labels: Labels<'a>,
    /// The number that waits for its move.
    number: Option<Number>,
    /// The last phrase outside brackets since the last move of a line.
    interruption: Option<&'a Phrase>,
    row: Row,
}

/// What the current row has had so far.
#[derive(Default)]
struct Row {
    has_heading: bool,
    /// The row has a move that belongs to a line.
    has_play: bool,
    /// The row has the first move of the last draft.
    starts_line: bool,
    /// The row has a move that belongs to no line, as in a sentence or the description of a twin.
    has_loose_move: bool,
}

impl<'a> Reader<'a> {
    fn new(
        tokens: &'a [Token],
        form: PlayFormat,
        lettering: Lettering,
        twin: Option<String>,
    ) -> Self {
        let is_first = |number: Number| number.value == 1 && !(number.late && form.is_battle());
        Reader {
            tokens,
            form,
            lettering,
            numbers_its_lines: numbers(tokens).any(is_first),
            contents: Contents::default(),
            drafts: vec![],
            asides: vec![],
            size: 0,
            twin,
            headed: BTreeSet::new(),
            twin_start: 0,
            is_open: false,
            labels: Labels::new(form.is_battle()),
            number: None,
            interruption: None,
            row: Row::default(),
        }
    }

    fn read(&mut self) -> Option<()> {
        for (index, token) in self.tokens.iter().enumerate() {
            let after = &self.tokens[index + 1..];
            match token {
                Token::Number(number) => self.number = Some(*number),
                Token::Move(written) => self.take_move(written, index),
                Token::Phrase(phrase) => self.take_phrase(phrase, after),
                Token::Heading(heading) => {
                    let label = self.lettering.label(heading, self.twin.as_deref());
                    label.into_iter().for_each(|label| self.take_heading(label, after));
                }
                Token::Count(count) => _ = self.contents.count.get_or_insert(*count),
                Token::Aside(tokens) => self.take_aside(tokens)?,
                Token::EndOfRow => self.end_row(),
            }
            let lines = self.drafts.len() + self.asides.len() + self.contents.stated_lines.len();
            if self.size > MOST_MOVES || lines > MOST_LINES {
                return None;
            }
        }
        self.end_twin();
        Some(())
    }

    fn open_line(&mut self) -> Option<&mut Draft> {
        self.drafts.last_mut().filter(|_| self.is_open)
    }

    /// The labels, and the line that a phrase at this point of the row can be about. In battle
    /// play, what stands beside a variation says nothing of the key.
    fn labels_and_line(&mut self) -> (&mut Labels<'a>, Option<&mut Draft>) {
        let is_near = if self.form.is_battle() { self.row.starts_line } else { self.row.has_play };
        (&mut self.labels, self.drafts.last_mut().filter(|_| is_near))
    }

    fn end_row(&mut self) {
        if self.row.has_play {
            let (labels, line) = self.labels_and_line();
            labels.end_row_of_moves(line);
        } else {
            let above =
                self.drafts[self.twin_start..].last_mut().filter(|_| !self.form.is_battle());
            self.labels.end_row_of_words(self.row.has_loose_move && !self.row.has_heading, above);
        }
        self.row = Row::default();
    }

    fn end_twin(&mut self) {
        self.end_row();
        self.labels.end_twin(self.drafts[self.twin_start..].last_mut());
        (self.twin_start, self.is_open) = (self.drafts.len(), false);
        (self.number, self.interruption) = (None, None);
    }

    fn take_heading(&mut self, label: String, after: &[Token]) {
        // A description or a sentence may refer to an earlier twin, as in `c) as b)`.
        let is_in_words = self.row.has_heading && !self.row.has_play
            || self.labels.last_words().is_some() && self.twin.as_ref() >= Some(&label);
        if is_in_words || !heads_twin(after, self.form.is_battle()) {
            return;
        }
        if !self.row.has_play {
            self.labels.precede_heading();
        }
        if self.twin.as_ref() == Some(&label) {
            self.end_row();
        } else {
            self.end_twin();
            if !self.headed.insert(label.clone()) {
                self.labels.return_to_twin(&label);
            }
        }
        // Without a description, the letter may just as well count the solutions of help play.
        if self.form.is_battle() || matches!(after.first(), Some(Token::Phrase(_) | Token::Move(_)))
        {
            self.contents
                .stated_lines
                .push(StatedLine { twin: Some(label.clone()), ..StatedLine::default() });
        }
        (self.twin, self.row.has_heading, self.labels.describes_twin) = (Some(label), true, true);
    }

    fn take_phrase(&mut self, phrase: &'a Phrase, after: &[Token]) {
        let is_battle = self.form.is_battle();
        self.contents.count = self.contents.count.or(phrase.count);
        if phrase.hints_at_fault {
            self.contents.word_of_fault.get_or_insert_with(|| phrase.shown.clone());
        }
        if phrase.calls_unsound && !self.row.has_play && !self.row.has_loose_move {
            let mut later = after.iter().take(LOOKAHEAD);
            self.contents.calls_unsound |=
                !later.any(|it| matches!(it, Token::Move(_) | Token::Aside(_)));
        }
        if phrase.meaning == Meaning::Diagram && !self.row.has_play && !phrase.is_sentence() {
            let is_first = self.twin.is_none() && self.drafts.is_empty();
            if is_first || phrase.words == 1 {
                self.take_heading("a".into(), after);
            }
        }
        self.labels.add(phrase);
        if !phrase.is_bracketed {
            // Words after a number, as in `1. Preis`, are no heading.
            self.row.has_loose_move |= self.number.is_some();
            let number = self.number.take().filter(|it| *it != Number::FIRST);
            let has_play = self.row.has_play;
            if let Some(line) =
                self.open_line().filter(|_| is_battle && (has_play || number.is_some()))
            {
                number.into_iter().for_each(|number| line.go_to(number));
                line.skip_defence();
            }
            self.interruption = Some(phrase);
        }
        // The set play of a directmate may be printed after the key, and is no variation of it.
        self.is_open &= !(is_battle && phrase.meaning == Meaning::SetPlay);
    }

    /// A line in brackets may be a second solution, a cook or a try.
    fn take_aside(&mut self, tokens: &'a [Token]) -> Option<()> {
        let mut inner = Reader::new(tokens, self.form, self.lettering, self.twin.clone());
        inner.read()?;
        for mut draft in inner.drafts.into_iter().chain(inner.asides) {
            draft
                .label(Label::Doubt(Doubt { is_label: false, cause: "stands in brackets".into() }));
            self.asides.push(draft);
        }
        self.size += inner.size;
        self.contents.word_of_fault =
            self.contents.word_of_fault.take().or(inner.contents.word_of_fault);
        Some(())
    }

    fn take_move(&mut self, written: &Move, index: usize) {
        let number = self.number.take();
        let is_in_line = match number {
            Some(number) => self.follow_number(number),
            None => self.follow_move(written, index),
        };
        self.contents.has_moves |= number.is_some() || written.text.chars().count() > 2;
        if !is_in_line {
            self.row.has_loose_move = true;
            return;
        }
        let follows_but = self.interruption.take().is_some_and(|it| it.meaning == Meaning::But);
        let mut next =
            self.tokens[index + 1..].iter().take(LOOKAHEAD).filter(|token| match token {
                Token::Phrase(phrase) => !phrase.is_bracketed,
                other => !matches!(other, Token::EndOfRow | Token::Aside(_)),
            });
        let is_battle = self.form.is_battle();
        let Some(line) = self.open_line() else { return };
        if is_battle {
            let is_attack =
                |it: &Token| matches!(it, Token::Number(Number { value: 2.., late: false }));
            let is_answered = next.next().is_some_and(is_attack);
            line.add_to_tree(written, MoveContext { follows_but, is_answered });
        } else {
            line.add_to_line(written, follows_but, matches!(next.next(), Some(Token::Move(_))));
        }
        self.size += 1 + written.alternatives.len();
        self.row.has_play = true;
    }

    /// Finds the line for a move with this number. Returns whether there is one.
    fn follow_number(&mut self, number: Number) -> bool {
        let (form, has_play) = (self.form, self.row.has_play);
        let starts_line = match self.open_line() {
            _ if number.value != 1 => false,
            _ if form.is_battle() => !number.late,
            Some(line) if form.stipulation.introduction > 0 => !has_play || line.is_whole(),
            Some(line) => !number.late || line.is_late() || line.len() > 1,
            None => true,
        };
        if starts_line {
            self.start(Draft::new(form, self.twin.clone(), number.late));
        } else if let Some(line) = self.open_line().filter(|_| number.value > 0) {
            let place = line.place_of(number);
            if place < line.len() && !form.is_battle() {
                let branch = line.branch(place);
                self.start_branch(branch);
            } else {
                self.continue_line();
            }
        } else {
            // A label above the set play of a directmate is not about the key that comes later.
            self.labels.continue_line(None);
            return false;
        }
        self.open_line().into_iter().for_each(|line| line.go_to(number));
        true
    }

    /// In help play, going back to an earlier number starts a line with the same beginning. After
    /// words, the move may only be quoted, as in "after 2.Bd5 the king is shut in".
    fn start_branch(&mut self, mut branch: Draft) {
        if let Some(words) = self.labels.last_words() {
            branch.label(Label::Doubt(doubt(words, false)));
        }
        self.start(branch);
    }

    fn start(&mut self, mut line: Draft) {
        let (labels, previous) = self.labels_and_line();
        labels.start_line(previous).into_iter().for_each(|label| line.label(label));
        let earlier = &mut self.drafts[self.twin_start..];
        if line.is_announced() && !earlier.iter().any(Draft::is_announced) {
            let cause = "stands before the line that is called the solution";
            for other in earlier.iter_mut().filter(|it| it.is_late() == line.is_late()) {
                other.label(Label::Doubt(Doubt { is_label: false, cause: cause.into() }));
            }
        }
        self.size += line.len();
        self.drafts.push(line);
        (self.is_open, self.row.starts_line, self.interruption) = (true, true, None);
    }

    fn continue_line(&mut self) {
        let (labels, line) = self.labels_and_line();
        labels.continue_line(line);
    }

    /// Finds the line for a move without a number. Returns whether there is one.
    fn follow_move(&mut self, written: &Move, index: usize) -> bool {
        let (is_battle, has_play) = (self.form.is_battle(), self.row.has_play);
        let is_unbroken = match self.interruption.map(|phrase| phrase.meaning) {
            None | Some(Meaning::But) => true,
            Some(meaning) => meaning == Meaning::Harmless && has_play,
        };
        let goes_on = is_unbroken && self.open_line().is_some_and(|it| is_battle || !it.is_whole());
        let starts_line = match is_battle {
            true => self.is_key_without_number(written, index),
            false => !goes_on && self.is_line_without_number(index),
        };
        if starts_line {
            self.start(Draft::new(self.form, self.twin.clone(), false));
        } else if goes_on {
            self.continue_line();
        }
        starts_line || goes_on
    }

    /// Whether a label such as `Key:` or `Cook:` stands right before the token.
    fn follows_label(&self, index: usize) -> bool {
        matches!(&self.tokens[..index], [.., Token::Phrase(phrase)]
            if matches!(phrase.meaning, Meaning::Solution | Meaning::Try | Meaning::Cook)
                && !phrase.is_bracketed
                && !phrase.is_sentence())
    }

    fn is_key_without_number(&self, written: &Move, index: usize) -> bool {
        let is_marked = written.mark.is_some();
        if self.numbers_its_lines {
            return self.follows_label(index) && (is_marked || !self.row.has_play);
        }
        let words = self.labels.last_words();
        let is_first = self.drafts.len() == self.twin_start;
        // After a twin's heading, `Ra1-a2` may be the change that makes the twin.
        let is_last = !matches!(self.tokens.get(index + 1), Some(Token::Move(_)));
        let is_refutation = self.interruption.is_some_and(|it| it.meaning == Meaning::But);
        self.follows_label(index)
            || is_marked && !is_refutation && (!self.row.has_play || words.is_some())
            || is_first && words.is_none() && (is_last || !self.row.has_heading)
    }

    fn is_line_without_number(&self, index: usize) -> bool {
        if self.row.has_loose_move && matches!(self.tokens[..index], [.., Token::Move(_)]) {
            return false;
        }
        let is_remark = |token: &&Token| matches!(token, Token::Phrase(it) if it.is_bracketed);
        let tokens = self.tokens[index..].iter().take(LOOKAHEAD).filter(|it| !is_remark(it));
        let moves = tokens.map_while(|token| match token {
            Token::Move(written) => Some(written),
            _ => None,
        });
        let last = moves.take(self.form.half_moves).enumerate().last();
        let is_whole = last.is_some_and(|(before, last)| {
            before + 1 == self.form.half_moves && (last.reaches_goal || !self.row.has_heading)
        });
        let starts_row = !self.row.has_play && self.labels.last_words().is_none();
        is_whole || !self.numbers_its_lines && (starts_row || self.follows_label(index))
    }
}
