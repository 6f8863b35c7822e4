//! Reduces the moves in a fairy problem's solution text to what a `MovePattern` can read.
//! Less is then known of each move, so it fits more solutions and never fewer.

use crate::board::{Kind, Language, Square};
use crate::verdict::move_pattern::ANY_PIECE;

/// Simplifies the moves of a text. `kinds` are the fairy pieces of the diagram.
pub(super) fn simplify(text: &str, kinds: &[Kind]) -> String {
    let mut codes: Vec<_> = kinds.iter().map(|kind| kind.code(Language::English)).collect();
    codes.sort_by_key(|code| std::cmp::Reverse(code.len()));
    let is_in_move = |c: char| c.is_ascii_alphanumeric() || "-*:=/".contains(c);
    let mut simple = String::new();
    for piece in text.split_inclusive(|c| !is_in_move(c)) {
        let word = piece.trim_end_matches(|c| !is_in_move(c));
        simple += &simplify_move(word, &codes).unwrap_or_else(|| word.into());
        simple += &piece[word.len()..];
    }
    simple
}

fn simplify_move(word: &str, codes: &[String]) -> Option<String> {
    let (body, change) = word.split_once('=').unwrap_or((word, ""));
    let unmarked = body.trim_start_matches(|c| "nrkpcvfh".contains(c));
    let body = if unmarked.starts_with(|c: char| c.is_ascii_uppercase()) { unmarked } else { body };
    let fairy =
        codes.iter().find_map(|code| body.strip_prefix(code.as_str()).filter(|it| it.len() > 1));
    let route = fairy.unwrap_or(body.trim_start_matches(|c: char| c.is_ascii_uppercase()));
    let name = if fairy.is_some() {
        ANY_PIECE.into()
    } else {
        body[..body.len() - route.len()].to_owned()
    };
    let squares: Vec<_> = route.as_bytes().windows(2).filter_map(Square::parse).collect();
    // Alice's board letter follows the last square.
    let route = match squares[..] {
        [] => return None,
        [from, .., to] if route.contains(['-', '*']) && !route.contains('/') => {
            format!("{from}-{to}")
        }
        _ => route.into(),
    };
    let promotion = if ["Q", "R", "B", "S"].contains(&change) { change } else { "" };
    Some(format!("{name}{route}{promotion}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fairy_notation_is_reduced_to_squares() {
        let kinds = ["G", "NH"].map(|code| Kind::parse(code, Language::English).unwrap());
        let text = "1.Ga1-a8! nRb2*b7=w 2.NHxc3+ e4*d5-d8=Q 3.rSc1-g1*e2[+wPa2] b8=nG, Good";
        assert_eq!(
            simplify(text, &kinds),
            "1.¤a1-a8! Rb2-b7 2.¤xc3+ e4-d8Q 3.Sc1-e2[+wPa2] b8, Good"
        );
    }
}
