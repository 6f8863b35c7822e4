//! The parts into which a solution text is cut.

use super::heading::Heading;
use super::phrase::Phrase;

/// No token is understood by looking further ahead than this, which keeps the time for a text in
/// proportion to its length.
pub(super) const LOOKAHEAD: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(Number),
    Move(Move),
    Heading(Heading),
    Phrase(Phrase),
    /// A number of solutions, from a pattern such as `2.1.1.1`.
    Count(usize),
    /// A bracket that holds a line of its own.
    Aside(Vec<Token>),
    EndOfRow,
}

/// A move number such as `3.`, or `3...` if it is `late`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Number {
    pub(super) value: usize,
    pub(super) late: bool,
}

impl Number {
    pub(super) const FIRST: Number = Number { value: 1, late: false };
}

/// A move, or whatever stands where a move should, with the signs that follow it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Move {
    pub(super) text: String,
    /// The other moves of `Kc4/Kc5` or `Kc4(Kc5)`.
    pub(super) alternatives: Vec<String>,
    /// In battle play, a bracket after it holds another move, which may be a dual or a threat.
    pub(super) has_bracketed_move: bool,
    pub(super) mark: Option<Mark>,
    /// It has the sign of mate or stalemate.
    pub(super) reaches_goal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    /// `!` or `!!`.
    Good,
    /// `!?` in help and series play, where it may adorn a try or a solution.
    Interesting,
    /// Any other run of marks with a `?` in it.
    Bad,
}

/// Stands for a move that the text leaves out.
pub(super) const ANY_MOVE: &str = "~";

/// The numbers that have a move after them.
pub(super) fn numbers(tokens: &[Token]) -> impl Iterator<Item = Number> {
    tokens.windows(2).filter_map(|pair| match pair {
        [Token::Number(number), Token::Move(_)] => Some(*number),
        _ => None,
    })
}

/// Whether a heading with these tokens after it is a twin's. Variations are lettered too, but they
/// do not go back to the first move.
pub(super) fn heads_twin(after: &[Token], is_battle: bool) -> bool {
    let after = &after[..after.len().min(LOOKAHEAD)];
    let section = after.split(|token| matches!(token, Token::Heading(_))).next().unwrap_or(after);
    match numbers(section).find(|number| number.value > 0) {
        Some(Number { value: 1, late: true }) if is_battle => {
            numbers(section).any(|number| number == Number::FIRST)
        }
        Some(number) => number.value == 1 || !is_battle && starts_with_move(section),
        None => true,
    }
}

/// Whether a line starts without its number, as in `b) Kc4 Ba5 2.Bd5 Kd2#`.
fn starts_with_move(tokens: &[Token]) -> bool {
    matches!(tokens, [Token::Move(_), Token::Move(_), ..])
}
