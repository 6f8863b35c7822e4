//! Reads stipulations such as `#2`, `h#2.5`, `exact-2->ser-hzb47` and `white 3a[#]d`.

use super::language::{abbreviates, colour_names};
use super::lexer::Lexer;
use crate::board::Side;
use crate::refusal::{Refusal, quoted};
use crate::rules::Goal;
use crate::stipulation::{Form, Play, Stipulation, Structured};

/// A star announces set play, and a `v` a try.
const MARKS: [char; 3] = ['*', 'v', 'V'];

/// Reads a stipulation, and tells whether a star follows it, as in `h#2*`, to announce set play.
pub(super) fn read(lexer: &mut Lexer) -> Result<(Stipulation, bool), Refusal> {
    let language = lexer.language;
    // No usual stipulation is all letters, so a colour always starts a structured one.
    let names = |word: &str, side: Side| {
        let names = colour_names(side.into());
        abbreviates(word, language.say(names)) || word.eq_ignore_ascii_case(names[0])
    };
    let is_meant = |word: &str, side| names(word, side) && parse(&format!("{word}1")).is_err();
    if let Some(side) = lexer.take_if(|word| Side::BOTH.into_iter().find(|&it| is_meant(word, it)))
    {
        return Ok((read_structured(lexer, side)?, false));
    }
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

/// Reads words until they make an expression that the next one does not continue.
fn read_structured(lexer: &mut Lexer, side: Side) -> Result<Stipulation, Refusal> {
    /// An expression cannot have more words than characters.
    const MOST_WORDS: usize = 200;
    let (language, mut text) = (lexer.language, String::new());
    for _ in 0..MOST_WORDS {
        let is_whole = Structured::new(side, &text).is_ok();
        let belongs = |word: &str| match is_whole {
            true => {
                let rest = word.strip_prefix(['a', 'd']).unwrap_or(word);
                rest.is_empty() || rest.starts_with(['&', '|', '[', '{', '?'])
            }
            false => word.len() < 3 || language.command(word).is_none(),
        };
        let Some(word) = lexer.take_if(|word| belongs(word).then(|| as_typed(word))) else { break };
        text += &word;
    }
    let stipulation = Structured::new(side, &text)
        .and_then(|it| Stipulation::structured(it).ok_or("it needs a branch and a goal".into()));
    stipulation.map_err(|cause| {
        Refusal::invalid(format!("{} is not a structured stipulation: {cause}", quoted(&text)))
    })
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
    let parry = eat_one(&mut rest, &[("pser-", false), ("phser-", true)]);
    let series = parry.is_some() || eat(&mut rest, "ser-");
    let is_reciprocal = parry.is_none() && eat(&mut rest, "reci-");
    let play = eat_one(&mut rest, &Play::PREFIXES).ok_or_else(unknown)?;
    let mut own_goal = None;
    if is_reciprocal && eat(&mut rest, "(") {
        own_goal = Some(Goal::read(&mut rest).filter(|_| eat(&mut rest, ")")).ok_or_else(unknown)?);
    }
    let goal = Goal::read(&mut rest).ok_or_else(unknown)?;
    let form = match parry {
        Some(is_helped) => Form::Parry { is_helped: is_helped || play.is_helped() },
        None if is_reciprocal => Form::Reciprocal(own_goal.unwrap_or(goal)),
        None => Form::Plain,
    };
    let (whole, half_move) = match rest.split_once('.') {
        None => (rest, false),
        Some((whole, "0")) => (whole, false),
        Some((whole, "5")) => (whole, true),
        Some(_) => return Err(unknown()),
    };
    let moves = number(whole).ok_or_else(unknown)?;

    let stipulation =
        Stipulation { introduction, exact, series, play, goal, moves, half_move, form };
    let alternating = !series && !stipulation.has_defender();
    if half_move && !alternating
        || moves == 0 && (is_reciprocal || !half_move)
        || is_reciprocal && play != Play::Help
    {
        return Err(unknown());
    }
    if introduction > 0 && half_move {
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
