//! Cuts a solution text into move numbers, moves, twin headings and the phrases between them.

use super::heading::{Heading, Place};
use super::phrase::{Ending, Phrase};
use super::token::{ANY_MOVE, Mark, Move, Number, Token};
use super::vocabulary::{self, Meaning};
use crate::problem::Count;
use crate::verdict::move_pattern::MovePattern;

const GOAL_SIGNS: [char; 4] = ['#', '‡', '≠', '='];
/// A bracket that is not closed within so many bytes is passed over alone.
const LONGEST_BRACKET: usize = 2000;
/// Brackets that are nested more deeply are passed over, and what they hold is read as it stands.
const DEEPEST_BRACKET: usize = 3;

pub(super) fn scan(text: &str, is_battle: bool) -> Vec<Token> {
    let mut words = text.split(|sign: char| !sign.is_alphanumeric());
    let counts_to_v = words.any(|word| ["iv", "IV", "u"].contains(&word));
    Scanner { is_battle, counts_to_v, ..Scanner::default() }.scan(text)
}

#[derive(Default)]
struct Scanner<'a> {
    is_battle: bool,
    /// The text has the numeral or the letter that comes before `V`.
    counts_to_v: bool,
    /// How many brackets are open.
    depth: usize,
    tokens: Vec<Token>,
    /// The words of the phrase that is being read.
    words: Vec<&'a str>,
    /// The place among the tokens of the move to which a mark or a sign would belong.
    last_move: Option<usize>,
    /// The next move is an alternative to the last one.
    joins_next_move: bool,
}

impl<'a> Scanner<'a> {
    fn scan(mut self, mut text: &'a str) -> Vec<Token> {
        while let Some(sign) = text.chars().next() {
            let label = self.sign_of_try(text).or_else(|| self.heading(text));
            let length = label.unwrap_or_else(|| match sign {
                '{' | '(' | '[' => self.bracket(text),
                '!' | '?' => self.marks(text),
                _ if ends_word(sign) => self.punctuation(sign),
                _ => self
                    .count(text)
                    .or_else(|| self.number(text))
                    .unwrap_or_else(|| self.word(text)),
            });
            text = &text[length..];
        }
        self.end_phrase(Ending::Open);
        self.tokens
    }

    fn push(&mut self, token: Token) {
        self.end_phrase(Ending::Open);
        self.last_move = matches!(token, Token::Move(_)).then_some(self.tokens.len());
        self.joins_next_move = false;
        self.tokens.push(token);
    }

    fn end_phrase(&mut self, ending: Ending) {
        let Some(last) = self.words.last() else { return };
        let ending = if last.ends_with(':') { Ending::Colon } else { ending };
        if let Some(phrase) = Phrase::of(&std::mem::take(&mut self.words), ending) {
            self.push(Token::Phrase(phrase));
        } else if let (Ending::Colon, Some(Token::Phrase(bracket))) =
            (ending, self.tokens.last_mut())
        {
            bracket.ending = Ending::Colon;
        }
    }

    /// The move that was read last, if no word has come since.
    fn last_move(&mut self) -> Option<&mut Move> {
        self.end_phrase(Ending::Open);
        match self.tokens.get_mut(self.last_move?) {
            Some(Token::Move(last)) => Some(last),
            _ => None,
        }
    }

    fn starts_row(&self) -> bool {
        self.words.is_empty() && matches!(self.tokens.last(), None | Some(Token::EndOfRow))
    }

    fn follows_number(&self) -> bool {
        self.words.is_empty() && matches!(self.tokens.last(), Some(Token::Number(_)))
    }

    fn follows_initial(&self) -> bool {
        self.words.last().is_some_and(|word| word.chars().count() == 1)
    }

    /// German magazines print `V.` or `v)` before a try, which is a label like `V:`.
    fn sign_of_try(&mut self, text: &str) -> Option<usize> {
        let after = text.strip_prefix(['V', 'v'])?.strip_prefix(['.', ')'])?;
        let is_label = !self.counts_to_v && after.trim_start().starts_with('1');
        is_label.then(|| self.words.push("V:")).map(|()| text.len() - after.len())
    }

    fn heading(&mut self, text: &str) -> Option<usize> {
        let place = Place {
            starts_row: self.starts_row(),
            follows_initial: self.follows_initial(),
            is_battle: self.is_battle,
        };
        let (heading, length) = Heading::read(text, place)?;
        self.push(Token::Heading(heading));
        Some(length)
    }

    fn punctuation(&mut self, sign: char) -> usize {
        // In battle play a comma separates defences or mates, but after the key it means nothing.
        let follows_key = matches!(self.tokens[..], [.., Token::Number(Number::FIRST), _]);
        let is_or = sign == '/' || sign == ',' && self.is_battle && !follows_key;
        match sign {
            '\n' => self.push(Token::EndOfRow),
            '.' | ';' if !self.follows_initial() => self.end_phrase(Ending::FullStop),
            _ if is_or && self.words.is_empty() => self.joins_next_move = self.last_move.is_some(),
            _ => {}
        }
        sign.len_utf8()
    }

    fn marks(&mut self, text: &str) -> usize {
        let marks = run(text, |sign| matches!(sign, '!' | '?'));
        self.end_phrase(Ending::FullStop);
        if self.follows_number() {
            self.add_move(ANY_MOVE);
        }
        if self.starts_row() && marks.contains('?') {
            self.push(Token::Phrase(Phrase::of_signs(marks)));
        }
        let mark = match marks {
            "!?" if !self.is_battle => Mark::Interesting,
            _ if marks.contains('?') => Mark::Bad,
            _ => Mark::Good,
        };
        if let Some(last) = self.last_move() {
            last.mark.get_or_insert(mark);
        }
        marks.len()
    }

    /// A pattern such as `2.1.1.1` or `2.1...`, which must not be taken for move numbers.
    fn count(&mut self, text: &str) -> Option<usize> {
        const LONGEST: usize = 100;
        let is_in_pattern = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
        let pattern = &text[..text.bytes().take(LONGEST).take_while(is_in_pattern).count()];
        let is_pattern = pattern.ends_with(".1.1") || pattern.ends_with(".1...");
        let ends_here = text[pattern.len()..].chars().next().is_none_or(ends_word);
        let count = Count::parse(Some(pattern).filter(|_| is_pattern && ends_here)?).ok()?;
        self.push(Token::Count(count.lines()));
        Some(pattern.len())
    }

    fn number(&mut self, text: &str) -> Option<usize> {
        let digits = run(first_word(text), |sign| sign.is_ascii_digit());
        let value = digits.parse().ok()?;
        let dots =
            run(&text[digits.len()..], |sign| ".…-–— \t\u{a0}\u{2009}\u{202f}".contains(sign));
        let (length, signs) = (digits.len() + dots.len(), dots.trim());
        let next = first_word(&text[length..]);
        // Long series are abridged, as in `1-5.a1=Q` and `1.-5.a1=Q`.
        if matches!(signs, "-" | "–" | ".-" | ".–")
            && next.parse().is_ok_and(|last: usize| value > 0 && last > value)
            && text[length + next.len()..].starts_with('.')
        {
            self.push(Token::Number(Number { value, late: false }));
            self.add_move(ANY_MOVE);
            return Some(length);
        }
        // British magazines leave the dot out, as in `1 Ra6`.
        let is_bare = signs.is_empty() && !dots.is_empty() && MovePattern::parse(next).is_some();
        if !is_bare && !signs.starts_with(['.', '…']) {
            return None;
        }
        self.push(Token::Number(Number { value, late: !matches!(signs, "" | ".") }));
        Some(length)
    }

    fn word(&mut self, text: &'a str) -> usize {
        let word = first_word(text);
        let plain = word.replace('(', "=");
        if MovePattern::parse(&plain).is_some() && !self.is_prose(word) {
            self.add_move(&plain);
        } else if let Some(promotion) = self.other_promotion(word) {
            self.add_move(&promotion);
        } else if self.follows_number() && vocabulary::is_any_move(&word.to_lowercase()) {
            self.add_move(ANY_MOVE);
        } else if self.is_illegible_move(word, &text[word.len()..]) {
            self.add_move(&plain);
        } else if word.starts_with(GOAL_SIGNS)
            && word.chars().all(|sign| GOAL_SIGNS.contains(&sign))
            && let Some(last) = self.last_move()
        {
            last.reaches_goal = true;
        } else if let Some((label, _)) = word.split_once(':').filter(|it| !it.1.is_empty()) {
            // What follows the colon may be a move, as in `Cook:1.Rg1`.
            self.words.push(&word[..=label.len()]);
            return label.len() + 1;
        } else if word.contains(|sign| !"+†-–—".contains(sign)) {
            self.words.push(word);
        }
        word.len()
    }

    /// The second move of `d8=Q/R`, if the word is its letter.
    fn other_promotion(&mut self, word: &str) -> Option<String> {
        if !self.joins_next_move || word.trim_end_matches(['+', '#']).len() != 1 {
            return None;
        }
        let first = &self.last_move()?.text;
        let route = &first[..=first.rfind(['1', '8'])?];
        Some(format!("{route}{word}")).filter(|other| MovePattern::parse(other).is_some())
    }

    /// Within a sentence, `d5` is a square, and `de` and `ab` are words rather than captures.
    fn is_prose(&self, word: &str) -> bool {
        let has_square = word.contains(|sign: char| sign.is_ascii_digit());
        let is_plain = word.chars().all(|sign| sign.is_ascii_lowercase());
        let follows_word = self.words.last().is_some_and(|last| {
            let meaning = vocabulary::meaning(&last.to_lowercase());
            let is_label = !matches!(meaning, Meaning::Harmless | Meaning::Unknown);
            last.chars().filter(|it| it.is_alphabetic()).count() > 1
                && !last.ends_with(':')
                && !(is_label && has_square)
                && *last != "ep"
        });
        follows_word && (is_plain || has_square && word.len() == 2)
    }

    /// Whether it stands where a move should, and is no ordinary word as in `1. Preis`.
    fn is_illegible_move(&self, word: &str, after: &str) -> bool {
        let has_letter = word.contains(char::is_alphabetic);
        if self.follows_number() {
            let letters = word.trim_end_matches(':');
            let is_word = letters.chars().all(char::is_alphabetic)
                && (letters.chars().skip(1).all(char::is_lowercase) || letters.len() > 4);
            return has_letter && (!is_word || after.starts_with(['!', '?']));
        }
        let follows_move = self.words.is_empty()
            && matches!(self.tokens.last(), Some(Token::Move(last)) if !last.reaches_goal);
        follows_move && has_letter && word.contains(|it: char| it.is_ascii_digit() || it == '~')
    }

    fn add_move(&mut self, word: &str) {
        let reaches_goal = word.ends_with(GOAL_SIGNS);
        if std::mem::take(&mut self.joins_next_move)
            && let Some(last) = self.last_move()
        {
            last.alternatives.push(word.into());
            last.reaches_goal |= reaches_goal;
        } else {
            self.push(Token::Move(Move { text: word.into(), reaches_goal, ..Move::default() }));
        }
    }

    /// Brackets hold threats, the letters of thematic moves, remarks, and other lines.
    fn bracket(&mut self, text: &'a str) -> usize {
        let Some(inside) = inside_bracket(text).filter(|_| self.depth < DEEPEST_BRACKET) else {
            return 1;
        };
        self.end_phrase(Ending::Open);
        let nested =
            Scanner { is_battle: self.is_battle, depth: self.depth + 1, ..Scanner::default() };
        let tokens = nested.scan(inside);
        let moves = tokens.iter().filter(|it| matches!(it, Token::Move(_))).count();
        if !inside.is_empty() && inside.chars().all(|sign| matches!(sign, '!' | '?')) {
            self.marks(inside);
        } else if self.depth > 0
            && self.tokens.is_empty()
            && text.trim_end().len() == inside.len() + 2
        {
            // The brackets are doubled, as in `{(Qg4)}`, and the outer ones decide.
            self.tokens = tokens;
        } else if self.holds_line(&tokens) || !self.is_battle && moves > 2 && !inside.contains(',')
        {
            self.tokens.push(Token::Aside(tokens));
        } else if !self.is_battle && moves == tokens.len() {
            self.add_alternatives(tokens);
        } else {
            if let (Some(Token::Move(first)), Some(last)) = (tokens.first(), self.last_move()) {
                last.has_bracketed_move |= first.mark != Some(Mark::Bad);
            }
            tokens.into_iter().for_each(|token| self.add_remark(token, moves > 0));
        }
        inside.len() + 2
    }

    fn holds_line(&self, tokens: &[Token]) -> bool {
        let starts_line = |pair: &[Token]| match pair {
            [Token::Number(Number { value: 1, late }), Token::Move(_)] => !late || !self.is_battle,
            _ => false,
        };
        tokens.windows(2).any(starts_line) || tokens.iter().any(|it| matches!(it, Token::Aside(_)))
    }

    fn add_alternatives(&mut self, tokens: Vec<Token>) {
        let Some(last) = self.last_move() else { return };
        for token in tokens {
            if let Token::Move(other) = token
                && other.mark != Some(Mark::Bad)
            {
                last.alternatives.push(other.text);
                last.alternatives.extend(other.alternatives);
            }
        }
    }

    /// Takes one token from a bracket. Marks after the bracket still belong to the move before it.
    fn add_remark(&mut self, token: Token, bracket_has_moves: bool) {
        match token {
            Token::Heading(_) if self.starts_row() => self.push(token),
            Token::Count(_) => self.tokens.push(token),
            Token::Phrase(phrase) => {
                // A label may be about the moves in the bracket, and not about the line outside.
                let meaning = match phrase.meaning {
                    Meaning::Cook if bracket_has_moves => Meaning::Fault,
                    Meaning::Try | Meaning::But if bracket_has_moves => Meaning::Unknown,
                    meaning => meaning,
                };
                self.tokens.push(Token::Phrase(Phrase { meaning, is_bracketed: true, ..phrase }));
            }
            _ => {}
        }
    }
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|sign| !belongs(sign)).unwrap_or(text.len())]
}

fn ends_word(sign: char) -> bool {
    sign.is_whitespace() || "!?/.…,;\"{}()[]".contains(sign)
}

/// The first word of a text, with a promotion that is written `f8/S` or `f8(S)`.
fn first_word(text: &str) -> &str {
    const LONGEST: usize = 200;
    let end =
        text.char_indices().enumerate().find(|&(count, it)| count == LONGEST || ends_word(it.1));
    let word = &text[..end.map_or(text.len(), |(_, (index, _))| index)];
    if let [b'/' | b'(', b'A'..=b'Z', after @ ..] = &text.as_bytes()[word.len()..]
        && word.ends_with(['1', '8'])
        && !after.first().is_some_and(|next| next.is_ascii_alphanumeric() || b"~:*".contains(next))
    {
        return &text[..word.len() + 2];
    }
    word
}

/// What stands between the bracket that opens a text and its partner.
fn inside_bracket(text: &str) -> Option<&str> {
    let (opener, closer) = match text.as_bytes()[0] {
        b'(' => (b'(', b')'),
        b'[' => (b'[', b']'),
        _ => (b'{', b'}'),
    };
    let mut depth = 0;
    let end = text.bytes().take(LONGEST_BRACKET).position(|byte| {
        depth += i32::from(byte == opener) - i32::from(byte == closer);
        depth == 0
    })?;
    Some(&text[1..end])
}
