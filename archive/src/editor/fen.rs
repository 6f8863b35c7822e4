//! Writes an orthodox position as a FEN, for programs that play chess.

use galley_engine::{Claim, Playback};

use crate::fields::Record;
use crate::unit::Unit;

/// The FEN of a diagram. It is only the board, unless the record tells who is to move there.
pub(super) fn of(units: &[Unit], record: &Record) -> Result<String, String> {
    let mut board = [['1'; 8]; 8];
    for unit in units {
        let placed = letter(unit).zip(place(&unit.square));
        match placed.filter(|&(_, (file, rank))| board[rank][file] == '1') {
            Some((letter, (file, rank))) => board[rank][file] = letter,
            None => return Err(format!("a FEN has no way to write `{}`", unit.words())),
        }
    }
    let ranks: Vec<String> = board.iter().rev().map(String::from_iter).collect();
    let counted = |gap: &regex_lite::Captures| gap[0].len().to_string();
    let placement = pattern!("1+").replace_all(&ranks.join("/"), counted).into_owned();
    Ok(placement + &rights(&board, record).unwrap_or_default())
}

fn letter(unit: &Unit) -> Option<char> {
    let index = ["K", "Q", "R", "B", "S", "P"].iter().position(|code| *code == unit.code)?;
    let letters = match unit.colour.as_str() {
        "White" => "KQRBNP",
        "Black" => "kqrbnp",
        _ => return None,
    };
    letters.chars().nth(index).filter(|_| unit.attributes.is_empty())
}

/// A square's file and rank, from 0.
fn place(square: &str) -> Option<(usize, usize)> {
    let &[file @ b'a'..=b'h', rank @ b'1'..=b'8'] = square.as_bytes() else { return None };
    Some(((file - b'a').into(), (rank - b'1').into()))
}

/// The other five fields, if play starts from the diagram. It does not in a proof game.
fn rights(board: &[[char; 8]; 8], record: &Record) -> Option<String> {
    let problem = record.problem.as_ref().ok()?;
    let spelling = Some(problem.spelling()).filter(|it| !it.zero_position)?;
    let playback =
        Playback::of(Claim::new(problem, &record.intention).ok()?.tasks().next()?).ok()?;
    if playback.start() != playback.diagram() {
        return None;
    }
    let squares_of = |option: &str| {
        spelling.options.iter().find_map(|it| it.strip_prefix(option)).unwrap_or_default()
    };
    let is_unmoved = |square: &str, letter: char| {
        !squares_of("NoCastling ").contains(square)
            && place(square).is_some_and(|(file, rank)| board[rank][file] == letter)
    };
    let castlings = [("K", "e1", "h1"), ("Q", "e1", "a1"), ("k", "e8", "h8"), ("q", "e8", "a8")];
    let is_allowed = |(_, king, rook): &(&str, &str, &str)| match *king {
        "e1" => is_unmoved(king, 'K') && is_unmoved(rook, 'R'),
        _ => is_unmoved(king, 'k') && is_unmoved(rook, 'r'),
    };
    let castling: String = castlings.into_iter().filter(is_allowed).map(|it| it.0).collect();
    let castling = if castling.is_empty() { "-" } else { &castling };
    let is_whites_move = playback.caption_in_parts().starter == "White";
    // The square that a pawn has passed counts only if the other side is to move.
    let passed = squares_of("EnPassant ").get(2..4);
    let passed = passed.filter(|it| it.ends_with(if is_whites_move { '6' } else { '3' }));
    Some(format!(
        " {} {castling} {} 0 1",
        if is_whites_move { 'w' } else { 'b' },
        passed.unwrap_or("-")
    ))
}
