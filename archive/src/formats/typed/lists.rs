//! One colour's list of units, such as `White (4): Kh1 Qc8, pawns a2 b3`, before its letters are
//! understood.

use galley_engine::ProblemBuilder;

use super::letters::Alphabet;
use super::words;
use crate::fields::{is_among, is_stipulation};

pub(super) struct List {
    /// `White`, `Black` or `Neutral`.
    pub(super) colour: &'static str,
    /// The language of the word for that colour.
    pub(super) language: Alphabet,
    pub(super) items: Vec<Item>,
    /// How many units the list says that it has.
    pub(super) count: Option<usize>,
    /// The attributes and the name that wait for their squares.
    pending: Item,
    /// The last thing read was a comma, or the colour itself.
    pub(super) is_unfinished: bool,
}

/// Some squares that were typed together, as in `Ra1h1`.
#[derive(Default)]
pub(super) struct Item {
    pub(super) attributes: Vec<String>,
    /// Letters or a word. It is empty for squares that stand alone.
    pub(super) name: String,
    pub(super) squares: Vec<String>,
}

const SEPARATORS: [char; 7] = [' ', ',', ';', ':', '.', '*', '_'];

/// Words that only join the parts of a list, as in `and a knight on g5`.
const CONNECTORS: &str = "and und et и & plus on at auf en на";
const ARTICLES: &str = "a an the ein eine einen der die un une le la les";

/// The first word of a text, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let is_end = |sign: char| SEPARATORS.contains(&sign) || "()[]".contains(sign);
    text.split_at(text.find(is_end).unwrap_or(text.len()))
}

/// The first word that is no connector and no article, and the rest.
fn first_telling_word(mut text: &str) -> (&str, &str) {
    loop {
        let (word, rest) = first_word(text.trim_start_matches(SEPARATORS));
        if !is_among(CONNECTORS, word) && !is_among(ARTICLES, word) && word != "-" {
            return (word, rest);
        }
        text = rest;
    }
}

/// Whether a sentence starts as a list does, as `Black pawn on h7` and `plus a knight g5` do.
pub(super) fn starts_with_unit(text: &str) -> bool {
    let (word, rest) = first_telling_word(text);
    let (word, rest) =
        if words::colour(word).is_some() { first_telling_word(rest) } else { (word, rest) };
    // `The rook on a1 waits` starts a comment.
    !is_among("the der die le la les", first_word(text).0)
        && words::piece(word).is_some()
        && split_unit(first_telling_word(rest).0).is_some()
}

/// The letters and the squares of a word such as `Ra1h1`.
pub(super) fn split_unit(word: &str) -> Option<(&str, Vec<String>)> {
    let (mut letters, mut squares) = (word, vec![]);
    while let [.., b'a'..=b'h', b'1'..=b'8'] = letters.as_bytes() {
        let square;
        (letters, square) = letters.split_at(letters.len() - 2);
        squares.insert(0, square.to_owned());
    }
    (!squares.is_empty() && (letters.is_empty() || is_letters(letters)))
        .then_some((letters, squares))
}

/// Whether it could be the sign of a piece. The `Qx` of a capture cannot.
fn is_letters(word: &str) -> bool {
    let is_sign = |sign: char| sign.is_alphabetic() && sign != 'x' || ('♔'..='♟').contains(&sign);
    (1..=3).contains(&word.chars().count()) && word.chars().all(is_sign)
}

fn is_attribute(word: &str) -> bool {
    word.len() > 4 && ProblemBuilder::default().pieces(&format!("White {word} Qa1")).is_ok()
}

impl List {
    /// The first list in a row, with the text before it and after it. Prose speaks of White and
    /// Black too, so within a row only a colon, or a label such as `Kontrollstellung:`, makes a list.
    pub(super) fn find(row: &str) -> Option<(&str, List, &str)> {
        let later = row.match_indices([' ', ';', ',']).map(|(index, _)| index + 1);
        [0].into_iter().chain(later).find_map(|start| {
            let needs_colon = start > 0 && !row[..start].ends_with("stellung: ");
            let (list, rest) = List::start(&row[start..], needs_colon)?;
            Some((&row[..start], list, rest))
        })
    }

    /// The list with which a text starts, and the text after it.
    fn start(text: &str, needs_colon: bool) -> Option<(List, &str)> {
        let text = text.trim_start_matches(['*', '_', '-', '•', ' ']);
        let (word, rest) = first_word(text.strip_prefix("Les ").unwrap_or(text));
        let (colour, language) = words::colour(word)?;
        let label =
            pattern!(r"(?i)^(?: (?:pieces|units|men|steine))?[*_.]* ?(?:\((\d\d?)\))? ?([:=-]?)")
                .captures(rest)?;
        let has_colon = !label[2].is_empty();
        let count = label.get(1).and_then(|it| it.as_str().parse().ok());
        let (items, pending) = Default::default();
        let mut list = List { colour, language, items, count, pending, is_unfinished: true };
        let rest = list.take(&rest[label[0].len()..]);
        let is_list = match (has_colon, list.items.len()) {
            (false, _) if needs_colon || word.chars().count() == 1 => false,
            (_, 0) => !needs_colon && rest.is_empty() && word.chars().count() > 1,
            (false, 1) => {
                rest.is_empty() || is_stipulation(rest) || List::start(rest, false).is_some()
            }
            _ => true,
        };
        is_list.then_some((list, rest))
    }

    /// Whether a row goes on with this list, as it does where a mail program has wrapped it.
    pub(super) fn goes_on_in(&self, row: &str) -> bool {
        let (word, rest) = first_telling_word(row);
        // A fairy piece's name under the lists is more likely to be a legend.
        let is_orthodox =
            |(code, _): (String, bool)| "KQRBSP".contains(&code) || self.is_unfinished;
        let has_square = split_unit(first_telling_word(rest).0).is_some();
        split_unit(word).is_some()
            || has_square
                && (is_letters(word) || words::piece(word).is_some_and(is_orthodox))
                && words::colour(word).is_none()
            || List::count_at_start(row).is_some()
    }

    /// Whether a piece has been named, and no square for it.
    pub(super) fn lacks_squares(&self) -> bool {
        self.items.is_empty()
            || !self.pending.name.is_empty()
            || !self.pending.attributes.is_empty()
    }

    fn count_at_start(text: &str) -> Option<(usize, &str)> {
        let count = pattern!(r"^(?:[(\[] ?=? ?(\d\d?)(?: (?i:units?|pieces?|men|steine|pièces?|фигур[аы]?))? ?[)\]]|[=-] ?(\d\d?)(?:$|[ ;,]|\.$))")
            .captures(text)?;
        let (whole, [number]) = count.extract();
        Some((number.parse().ok()?, &text[whole.len()..]))
    }

    /// Reads units from the start of a text, and returns what is left.
    pub(super) fn take<'a>(&mut self, mut text: &'a str) -> &'a str {
        loop {
            self.is_unfinished |= text.trim() == ",";
            text = text.trim_start_matches(SEPARATORS);
            let (word, rest) = first_word(text);
            let next = first_word(rest.trim_start_matches(SEPARATORS)).0;
            let precedes_square = split_unit(next).is_some_and(|(letters, _)| letters.is_empty());
            if let Some((count, rest)) = List::count_at_start(text).filter(|_| self.count.is_none())
            {
                (self.count, self.is_unfinished, text) = (Some(count), false, rest);
                continue;
            } else if rest.starts_with(':') && words::colour(word).is_some() {
                return text;
            } else if let Some((letters, squares)) = split_unit(word) {
                if !letters.is_empty() && !self.pending.name.is_empty() {
                    return text;
                }
                self.pending.name += self.without_colour(letters);
                self.items.push(Item { squares, ..std::mem::take(&mut self.pending) });
                self.is_unfinished = false;
            } else if is_among(CONNECTORS, word)
                || is_among(ARTICLES, word) && words::piece(next).is_some()
                || word == "-" && (!self.pending.name.is_empty() || words::piece(next).is_some())
            {
                self.is_unfinished = true;
            } else if !self.pending.name.is_empty() {
                return text;
            } else if words::piece(word).is_some()
                && (precedes_square || next.is_empty() || next.len() < 4)
                || is_letters(word) && (precedes_square || next.is_empty() && rest.trim().len() < 2)
            {
                self.pending.name = word.into();
            } else if words::colour(word).is_none() && is_attribute(word) {
                self.pending.attributes.push(word.into());
            } else {
                return text;
            }
            text = rest;
        }
    }

    /// People repeat the colour, as in `White: wKh1`.
    fn without_colour<'a>(&self, letters: &'a str) -> &'a str {
        let initials = match self.colour {
            "White" => "wб",
            "Black" => "bsч",
            _ => "n",
        };
        let rest = letters.strip_prefix(|sign| initials.contains(sign));
        rest.filter(|it| it.starts_with(char::is_uppercase)).unwrap_or(letters)
    }
}
