//! Brings a typed twin into the English letters and signs that a sheet reads.

use galley_engine::ProblemBuilder;
use regex_lite::Captures;

use super::letters::Alphabet;
use super::position::Position;
use super::words;
use crate::fields::is_among;

pub(super) fn in_english(twin: &str, position: &Position) -> String {
    let twin = words::without_russian(twin.trim_end_matches(['.', ':']));
    let has_unit = pattern!("[A-Z][a-h][1-8]").is_match(&twin);
    if !has_unit && ProblemBuilder::default().twin(&twin, false, 0).is_ok() {
        return twin;
    }
    let unit = pattern!(r"([^ \d,;:+=<>→↔()-]*)([a-h][1-8])( ?= ?([^ \d,;=>]+)(?:$|[ ,;]))?");
    let with_signs = with_signs(&twin, position);
    let english = unit.replace_all(&with_signs, |found: &Captures| {
        let (square, whole) = (&found[2], found.get(0).expect("it is the match"));
        let (before, after) = (with_signs[..whole.start()].trim_end(), &with_signs[whole.end()..]);
        // A square without a letter stands for the unit on it, or else for a pawn, as in a move.
        // But `a1->a2` is also how a shift of the whole board is written.
        let standing = position.units.iter().find(|it| it.square == square);
        let is_moved = pattern!("^ ?(-+>?|→)").is_match(after) && !before.ends_with(['>', '→']);
        let old = match &found[1] {
            "" if is_moved && square != "a1" => standing.map_or("P".into(), |it| it.code.clone()),
            name => coded(name, position).unwrap_or(name.into()),
        };
        let Some(new) = found.get(4) else { return old + square };
        // The new piece has the colour of the old, unless it has a letter for another.
        let colour = standing.filter(|_| !old.starts_with(char::is_lowercase) && !old.is_empty());
        let colour = colour.map_or(String::new(), |it| it.colour[..1].to_lowercase());
        let ending = &with_signs[new.end()..whole.end()];
        format!(
            "{colour}{old}{square}={}{ending}",
            coded(new.as_str(), position).unwrap_or(new.as_str().into())
        )
    });
    // Nothing but a space, or the end of a line, may stand between two changes.
    pattern!(r"([a-h][1-8]) ([-+]?[a-z]?[A-Z]{1,2}[a-h][1-8])")
        .replace_all(&english, "$1, $2")
        .into()
}

/// Replaces words by signs and letters, so that `add black pawn a5` becomes `+bpawna5`.
fn with_signs(twin: &str, position: &Position) -> String {
    let mut text = String::new();
    let mut words = twin.split(' ').peekable();
    while let Some(word) = words.next() {
        let precedes_square = words.peek().is_some_and(|it| pattern!("^[a-h][1-8]").is_match(it));
        let colour =
            words::colour(word).filter(|_| word.chars().count() > 2 && words.peek().is_some());
        match colour {
            Some(("Black", _)) if position.letters.alphabet == Alphabet::French => text += "n",
            Some((colour, _)) if colour != "Neutral" => text += &colour[..1].to_lowercase(),
            _ if is_among("remove omit delete entferne enlever без убрать -", word)
                && !text.ends_with(' ') =>
            {
                text += "-"
            }
            _ if is_among("add ajouter добавить +", word) => text += "+",
            _ if is_among("move the", word) => {}
            _ if is_among("sur en на", word) => text += "-> ",
            _ if precedes_square
                && coded(word.trim_start_matches(['+', '-']), position).is_some() =>
            {
                text += word
            }
            _ => text.extend([word, " "]),
        }
    }
    text.trim().into()
}

/// Such as `bP` for the `sB` of a German entry. A piece without a colour stays without.
fn coded(name: &str, position: &Position) -> Option<String> {
    let letters = &position.letters;
    let is_french = letters.alphabet == Alphabet::French;
    let colour = |sign: char| match sign {
        'w' | 'б' => Some('w'),
        'b' | 'B' if is_french => Some('w'),
        'n' | 'N' if is_french => Some('b'),
        'b' | 's' | 'ч' => Some('b'),
        'n' => Some('n'),
        _ => None,
    };
    let with_colour =
        |sign: char, piece: &str| Some(format!("{}{}", colour(sign)?, letters.code(piece)?));
    let (mut forwards, mut backwards) = (name.chars(), name.chars());
    // The French put the colour after the piece, as in `PNa5`.
    (letters.code(name))
        .or_else(|| with_colour(forwards.next()?, forwards.as_str()))
        .or_else(|| with_colour(backwards.next_back().filter(|_| is_french)?, backwards.as_str()))
}
