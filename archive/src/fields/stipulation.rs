//! Stipulations as they are printed and typed, brought into Popeye's spelling.

use galley_engine::{ProblemBuilder, Refusal, quoted};

/// With marks and a count, a stipulation has no more words than this.
const MOST_WORDS: usize = 8;

const AIMS: [(&str, &str); 11] = [
    ("mate|mates|checkmate|matt|mat", "#"),
    ("helpmate|hilfsmatt|mat aidé|aidé", "h#"),
    ("selfmate|selbstmatt|mat inverse|inverse", "s#"),
    ("reflexmate|reflexmatt", "r#"),
    ("helpselfmate|hilfsselbstmatt", "hs#"),
    ("series helpmate|serienzughilfsmatt", "ser-h#"),
    ("series selfmate|serienzugselbstmatt", "ser-s#"),
    ("stalemate|patt|pat", "="),
    ("helpstalemate|hilfspatt", "h="),
    ("selfstalemate|selbstpatt", "s="),
    ("proof game|shortest proof game|beweispartie|kürzeste beweispartie|pg|spg|bp|kbp", "dia"),
];

const NUMBERS: [&str; 10] = [
    "one|einem|un",
    "two|zwei|deux",
    "three|drei|trois",
    "four|vier|quatre",
    "five|fünf|cinq",
    "six|sechs",
    "seven|sieben|sept",
    "eight|acht|huit",
    "nine|neun|neuf",
    "ten|zehn|dix",
];

pub(super) struct Stipulation {
    /// With its marks and count.
    pub(super) words: String,
    /// If the text says who starts.
    pub(super) white_starts: Option<bool>,
}

/// The stipulation at the start of a text, and the rest.
pub(super) fn split(text: &str) -> Result<(Stipulation, String), Refusal> {
    let text = text.trim();
    if is_study(text) {
        return Err(Refusal::not_verifiable("a study"));
    }
    let (text, white_starts) = from_prose(text).unwrap_or_else(|| (from_shorthand(text), None));
    let ends = text.match_indices(char::is_whitespace).map(|(end, _)| end).take(MOST_WORDS);
    let ends: Vec<_> = ends.chain([text.len()]).collect();
    let read = |end: usize| ProblemBuilder::default().stipulation(&text[..end]);
    if let Some(&end) = ends.iter().rfind(|&&end| read(end).is_ok()) {
        let words = text[..end].into();
        return Ok((Stipulation { words, white_starts }, text[end..].into()));
    }
    let row = text.lines().next().unwrap_or_default().trim();
    match read(row.len()) {
        Err(refusal) if !row.contains(' ') => Err(refusal),
        _ => Err(Refusal::unsupported(format!("the stipulation {}", quoted(row)))),
    }
}

fn is_study(text: &str) -> bool {
    let study = pattern!(
        r"(?i)^((white|black) to (play|move) and )?([+=]|wins?|draws?|gewinn|remis|gain|nulle)(\s+[^\d\s]|\.?$)"
    );
    study.is_match(text)
}

/// Such as `Black to play and mate in two moves`, `Hilfsmatt in 2 Zügen` and `PG 4.5`.
fn from_prose(text: &str) -> Option<(String, Option<bool>)> {
    let prose = pattern!(concat!(
        r"(?i)^(?:(white|black) (?:to (?:play|move)(?: and |, ?)|to )?)?([a-zéü ]{2,25}?)",
        r"(?: in | en | ?)(\d+(?:[.,][05])?|one|two|three|four|five|six|seven|eight|nine|ten|",
        r"einem|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|",
        r"un|deux|trois|quatre|cinq|sept|huit|neuf|dix)",
        r"(?: (?:moves?|zügen|zug|coups?))?([.!:](?:\s|$)|$|[\s*;,])"
    ));
    let parts = prose.captures(text)?;
    let (aim, number) = (parts[2].to_lowercase(), parts[3].to_lowercase());
    let (_, symbol) = AIMS.iter().find(|(names, _)| is_one_of(names, &aim))?;
    let spelt =
        NUMBERS.iter().position(|it| is_one_of(it, &number)).map(|index| (index + 1).to_string());
    let rest = text[parts.get(4)?.start()..].trim_start_matches(['.', '!', ':']);
    let side = parts.get(1).map(|side| side.as_str().eq_ignore_ascii_case("white"));
    Some((format!("{symbol}{}{rest}", spelt.unwrap_or(number)), side))
}

fn is_one_of(names: &str, aim: &str) -> bool {
    let is_letter = |c: &char| *c != ' ';
    names.split('|').any(|name| name.chars().filter(is_letter).eq(aim.chars().filter(is_letter)))
}

/// Such as `2#`, `h2#`, `sh#5` and `Ser.h#5`.
fn from_shorthand(text: &str) -> String {
    let text = pattern!(r"(?i)^([hsr]?)(\d+)([#‡≠])").replace(text, "$1$3$2");
    pattern!(r"(?i)^(?:s(h)|ser[. ] ?([hsr]?)|ser([hsr]))([#‡≠=])")
        .replace(&text, "ser-$1$2$3$4")
        .into()
}

/// Whether a field that is meant for something else starts with a stipulation. Rare goals do not
/// count here, since `001` and `x2` would be among them.
pub(crate) fn is_stipulation(text: &str) -> bool {
    let is_usual = |it: Stipulation| pattern!("(?i)[#‡≠=]|^dia").is_match(&it.words);
    let is_number = |word: &str| {
        NUMBERS.iter().flat_map(|it| it.split('|')).any(|it| it.eq_ignore_ascii_case(word))
    };
    // Most texts are names. They have no length in them, and need no closer look.
    let has_length =
        text.contains(char::is_numeric) || text.split(|c: char| !c.is_alphabetic()).any(is_number);
    has_length && split(text).is_ok_and(|(stipulation, _)| is_usual(stipulation))
}

/// Whether a text starts as a study's stipulation does, or one with a rare goal or a misprint in it.
pub(crate) fn is_like_stipulation(text: &str) -> bool {
    is_study(text)
        || pattern!(r"(?i)^(\S+-)?([hsr]{1,2}[#‡=+x%]+|[#‡=+]+|[hsr]*z[a-h][1-8])\d").is_match(text)
}

/// Whether free text starts with a stipulation that is no part of a longer sentence, as it is in
/// `Mate in one is threatened`.
pub(crate) fn states_stipulation(text: &str) -> bool {
    let goes_on = pattern!(r"^ +(is|was|would|will|follows|cannot|can|if|after|ist|droht)\b");
    is_stipulation(text) && split(text).is_ok_and(|(_, rest)| !goes_on.is_match(&rest))
}

/// The rest of a text from its first stipulation on, as in `LOYD Samuel-#2`.
pub(crate) fn find_stipulation(text: &str) -> Option<&str> {
    /// No caption is longer, and each attempt at a stipulation takes time.
    const MOST_PLACES: usize = 60;
    let may_start = |rest: &str| {
        let mut words = rest.split_whitespace().take(MOST_WORDS);
        words.next().is_some_and(|first| first.contains(['#', '‡', '≠', '=']))
            || words.any(|word| word.eq_ignore_ascii_case("in") || word == "en")
    };
    let word_starts = pattern!(r"[^\s,:(-]+").find_iter(text).map(|word| word.start());
    word_starts.take(MOST_PLACES).map(|start| &text[start..]).find(|rest| {
        let opening: String = rest.chars().take(80).collect();
        may_start(&opening) && states_stipulation(opening.trim_end_matches([')', ':']))
    })
}

/// The stipulation that a text starts with, spelt as a finished problem spells it.
pub(super) fn normalised(text: &str) -> Option<String> {
    let mut builder = ProblemBuilder::default();
    builder.stipulation(&split(text).ok()?.0.words).ok()?;
    Some(builder.build().ok()?.stipulation())
}

/// The sign for a kind of play whose name is the whole text, such as `h#` for `Helpmate`. The
/// words for mate and stalemate do not count, since every kind of play has them.
pub(super) fn kind_of_play(text: &str) -> Option<&'static str> {
    let name = text.to_lowercase();
    let (_, sign) = AIMS.iter().find(|(names, _)| is_one_of(names, name.trim_end_matches('s')))?;
    Some(*sign).filter(|sign| sign.len() > 1 && name.len() > 3)
}

/// A text that holds a stipulation and nothing else.
pub(crate) fn in_popeyes_words(text: &str) -> Result<String, Refusal> {
    match split(text)? {
        (Stipulation { words, white_starts: None }, rest) if rest.trim().is_empty() => Ok(words),
        _ => Err(Refusal::invalid(format!("{} is more than a stipulation", quoted(text)))),
    }
}

/// Whether custom gives Black the first move under a stipulation in Popeye's spelling.
pub(super) fn black_starts(stipulation: &str) -> bool {
    let is_help = pattern!(r"^(exact-)?(\d+->)?(ser-)?h[^sr]").is_match(stipulation);
    let has_odd_move = stipulation.ends_with(".5") && !pattern!("dia|a=>b").is_match(stipulation);
    (is_help ^ has_odd_move) ^ stipulation.contains("->")
}
