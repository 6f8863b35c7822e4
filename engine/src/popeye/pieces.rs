//! Reads positions: lists of pieces, and Forsyth notation.

use super::language::{Language, Names, colour_names};
use super::lexer::Lexer;
use crate::board::{Piece, Side, Square, Unit};
use crate::refusal::{Refusal, quoted};

const COLOURS: &[(Result<Side, &str>, Names)] = &[
    (Ok(Side::White), colour_names(Side::White)),
    (Ok(Side::Black), colour_names(Side::Black)),
    (Err("neutral units"), ["Neutral", "Neutral", "Neutre"]),
    (Err("invisible units"), ["TotalInvisible", "TotalUnsichtbar", "TotalInvisible"]),
];

/// Reads lists such as `White Ka1 Pa2b2 Black Kh8`, up to a word that belongs to none.
pub(super) fn read_lists(lexer: &mut Lexer) -> Result<Vec<(Unit, Square)>, Refusal> {
    let mut units = Vec::new();
    let mut colour = Some(lexer.keyword(COLOURS)?.ok_or_else(|| lexer.unexpected("a colour"))?);
    while let Some(side) = colour {
        let side = side.map_err(Refusal::unsupported)?;
        refuse_attribute(lexer)?;
        while let Some((code, squares)) = lexer.take_if(split_group) {
            let piece = orthodox(lexer.language, &code)?;
            units.extend(squares.into_iter().map(|square| (Unit { side, piece }, square)));
        }
        colour = lexer.keyword(COLOURS)?;
    }
    Ok(units)
}

/// An attribute such as `Royal` stands between a colour and its first piece.
fn refuse_attribute(lexer: &mut Lexer) -> Result<(), Refusal> {
    let language = lexer.language;
    let attribute = lexer.peek().filter(|word| {
        word.len() > 2
            && word.chars().all(char::is_alphabetic)
            && language.command(word).is_none()
            && language.look_up(COLOURS, word) == Ok(None)
    });
    attribute.map_or(Ok(()), |word| Err(Refusal::unsupported(format!("{} units", quoted(&word)))))
}

/// A code has one or two characters, a hunter's two such codes; squares have two each.
fn split_group(word: &str) -> Option<(String, Vec<Square>)> {
    let code_start = word.find('/').map_or(0, |slash| slash + 1);
    let (code, squares) = word.split_at_checked(code_start + 2 - (word.len() - code_start) % 2)?;
    let is_code = code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'/');
    Some((code.to_owned(), Square::parse_list(squares).filter(|_| is_code)?))
}

pub(super) fn orthodox(language: Language, code: &str) -> Result<Piece, Refusal> {
    language.piece(code).ok_or_else(|| {
        let hint = if code.eq_ignore_ascii_case("n") {
            format!(", the nightrider; a knight is `{}`", language.letter(Piece::Knight))
        } else {
            String::new()
        };
        Refusal::unsupported(format!("the fairy piece {}{hint}", quoted(code)))
    })
}

/// Slashes are optional and trailing empty squares may be left out, but a slash in the wrong
/// place is refused: it would shift every later piece.
pub(super) fn read_forsyth(language: Language, text: &str) -> Result<Vec<(Unit, Square)>, Refusal> {
    let fault = |what: &str| Refusal::invalid(format!("the position {} {what}", quoted(text)));
    let mut units = Vec::new();
    let (mut filled, mut forced) = (0_usize, None);
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let mut width = c.len_utf8();
        match c {
            '0'..='9' => {
                width = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
                filled += usize::from(rest[..width].parse().unwrap_or(u8::MAX));
            }
            '/' if filled % 8 == 0 && !rest.starts_with("//") => {}
            '/' => return Err(fault("has a rank that is not 8 squares long")),
            '+' => forced = Some(Side::White),
            '-' => forced = Some(Side::Black),
            '=' => return Err(Refusal::unsupported("neutral units")),
            '.' => {
                let code = quoted(rest.get(1..3).unwrap_or(rest));
                return Err(Refusal::unsupported(format!("the fairy piece {code}")));
            }
            _ if c.is_ascii_alphabetic() => {
                let by_case = if c.is_ascii_uppercase() { Side::White } else { Side::Black };
                let side = forced.take().unwrap_or(by_case);
                let unit = Unit { side, piece: orthodox(language, &rest[..1])? };
                units.push((unit, Square::from_index(filled as u8 ^ 56)));
                filled += 1;
            }
            _ => return Err(fault(&format!("has a stray {}", quoted(&rest[..width])))),
        }
        if filled > 64 {
            return Err(fault("has more than 64 squares"));
        }
        rest = &rest[width..];
    }
    Ok(units)
}
