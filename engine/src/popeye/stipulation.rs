//! Reads stipulations such as `#2`, `h#2.5` and `exact-2->ser-hzb47`.

use super::lexer::Lexer;
use crate::board::Square;
use crate::refusal::{Refusal, quoted};
use crate::rules::Goal;
use crate::stipulation::{Play, Stipulation};

/// A star announces set play, and a `v` a try.
const MARKS: [char; 3] = ['*', 'v', 'V'];

/// Kinds of play and goals of Popeye's that Galley lacks.
const OTHER_PLAY: [&str; 3] = ["pser-", "phser-", "reci-"];
const OTHER_GOALS: [&str; 9] = ["##", "!=", "!#", "%", "ct", "<>", "c81", "k", "ca"];

/// Reads a stipulation, and tells whether a star follows it, as in `h#2*`, to announce set play.
pub(super) fn read(lexer: &mut Lexer) -> Result<(Stipulation, bool), Refusal> {
    let language = lexer.language;
    let not_command = |word: &str| language.command(word).is_none().then(|| as_typed(word));
    let mut text = lexer.expect("a stipulation", not_command)?;
    if parse(&format!("{text}1")).is_ok() && parse(&text).is_err() {
        let length = |word: &str| word.starts_with(char::is_numeric).then(|| as_typed(word));
        text.extend(lexer.take_if(length));
    }
    if lexer.is_at_comma() {
        let is_decimal = |word: &str| matches!(word.trim_end_matches(MARKS), "0" | "5");
        text.extend(lexer.take_if(|word| is_decimal(word).then(|| format!(".{word}"))));
    }
    let bare = text.trim_end_matches(MARKS);
    Ok((parse(bare)?, text[bare.len()..].contains('*')))
}

/// Replaces printers' signs by those of a keyboard, so that `h‡2½` becomes `h#2.5`.
fn as_typed(word: &str) -> String {
    word.replace(['‡', '≠', '♯'], "#").replace('½', ".5").replace(['–', '‑'], "-")
}

/// Reads marks that stand apart from their stipulation, and tells whether there is a star.
pub(super) fn read_marks(lexer: &mut Lexer) -> bool {
    let marks = |word: &str| word.trim_matches(MARKS).is_empty().then(|| word.contains('*'));
    std::iter::from_fn(|| lexer.take_if(marks)).fold(false, |any, star| any | star)
}

/// Reads a count of solutions, such as `2.1.1.1` or `2 solutions`, if one comes next.
pub(super) fn read_count(lexer: &mut Lexer) -> Option<String> {
    const NOUNS: [&str; 10] = [
        "sol",
        "sols",
        "solution",
        "solutions",
        "lös",
        "lösung",
        "lösungen",
        "loes",
        "loesung",
        "loesungen",
    ];
    let bare = |word: &str| word.trim_matches(['(', ')']).to_lowercase();
    if let [number, noun] = &lexer.words_on_line(2)[..]
        && bare(number).parse::<u32>().is_ok()
        && NOUNS.contains(&bare(noun).trim_end_matches(['.', ',', ';', ':', ')']))
    {
        lexer.skip(2);
        return Some(bare(number));
    }
    let pattern = |word: &str| {
        let word = bare(word);
        let has_branches = word.starts_with(char::is_numeric) && word.contains(['.', '…']);
        let is_pattern = word.chars().all(|c| c.is_ascii_digit() || ".…+".contains(c));
        (is_pattern && (has_branches || word == "+")).then_some(word)
    };
    let words: Vec<_> = std::iter::from_fn(|| lexer.take_if(pattern)).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

pub(super) fn parse(text: &str) -> Result<Stipulation, Refusal> {
    let unknown = || Refusal::invalid(format!("{} is not a stipulation", quoted(text)));
    let lacking = || Refusal::unsupported(format!("the stipulation {}", quoted(text)));
    let lower = text.to_ascii_lowercase();
    let mut rest = lower.as_str();

    let mut exact = eat(&mut rest, "exact-");
    let mut introduction = 0;
    if let Some((count, after)) = rest.split_once("->") {
        introduction = number(count).filter(|&count| count > 0).ok_or_else(unknown)?;
        rest = after;
        exact |= eat(&mut rest, "exact-");
    }
    let series = eat(&mut rest, "ser-");
    if OTHER_PLAY.iter().any(|prefix| rest.starts_with(prefix)) {
        return Err(lacking());
    }
    let play = eat_one(&mut rest, &Play::PREFIXES).ok_or_else(unknown)?;
    if OTHER_GOALS.iter().any(|symbol| rest.starts_with(symbol)) && rest.contains(char::is_numeric)
    {
        return Err(lacking());
    }
    let goal = eat_goal(&mut rest).ok_or_else(unknown)?;
    let (whole, half_move) = match rest.split_once('.') {
        None => (rest, false),
        Some((whole, "0")) => (whole, false),
        Some((whole, "5")) => (whole, true),
        Some(_) => return Err(unknown()),
    };
    let moves = number(whole).ok_or_else(unknown)?;

    let stipulation = Stipulation { introduction, exact, series, play, goal, moves, half_move };
    let alternating = !series && !stipulation.is_battle();
    if half_move && !alternating || moves == 0 && !half_move {
        return Err(unknown());
    }
    let plain_diagram = play == Play::Direct || series && play == Play::Help;
    if goal.is_diagram() && (!plain_diagram || introduction > 0) || introduction > 0 && !series {
        return Err(lacking());
    }
    if moves.saturating_add(introduction) > Stipulation::LONGEST {
        let (text, longest) = (quoted(text), Stipulation::LONGEST);
        return Err(Refusal::invalid(format!(
            "{text} is longer than the limit of {longest} moves"
        )));
    }
    Ok(stipulation)
}

/// Too large a number saturates, to be refused for its length and not for its spelling.
fn number(digits: &str) -> Option<u16> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u16::MAX))
}

fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

fn eat_one<T: Copy>(rest: &mut &str, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|(prefix, _)| eat(rest, prefix)).map(|(_, meaning)| *meaning)
}

fn eat_goal(rest: &mut &str) -> Option<Goal> {
    if !eat(rest, "z") {
        return eat_one(rest, &Goal::SYMBOLS);
    }
    let (square, after) = rest.split_at_checked(2)?;
    *rest = after;
    Square::parse(square.as_bytes()).map(Goal::Target)
}
