//! Reads the words after `Condition`: the names of conditions, each with its options.

use super::language::abbreviates;
use super::lexer::{Gap, Lexer, Origin};
use super::names::{self, Meaning, Name, plain_spelling};
use super::{grammar, pieces, twins};
use crate::board::{Kind, Language, Names, Square};
use crate::catalogue::{Conditions, Entry, Rulebook, Stated, Takes, Word};
use crate::refusal::{Refusal, quoted};

/// Adds conditions up to a word that is a command or, within a twin, one of its changes.
pub(super) fn read(
    lexer: &mut Lexer,
    conditions: &mut Conditions,
    in_twin: bool,
) -> Result<(), Refusal> {
    // The last keyword, with what it takes.
    let mut open: Option<(&str, Takes)> = None;
    while let Some(word) = lexer.peek() {
        let language = lexer.language;
        let ends_list =
            language.command(&word).is_some() || in_twin && twins::is_change(language, &word);
        let name = match (names::ahead(lexer), ends_list) {
            (Ok(Some(name)), _) => name,
            (_, true) => break,
            (Ok(None), false) => {
                let bad_argument = open.and_then(|(name, takes)| bad_argument(name, takes, &word));
                return Err(bad_argument.unwrap_or_else(|| names::unknown(&word, language)));
            }
            (Err(ambiguity), false) => return Err(ambiguity),
        };
        lexer.skip(name.words);
        let mut caption = name.caption.to_owned();
        let (mut list, keyword) = stands_for(name.meaning);
        let last = list.last_mut().expect("every name stands for some condition");
        read_options(lexer, last, keyword, &mut caption)?;
        close_chameleon_cycle(last);
        let option = last_option(last).filter(|it| !matches!(it.takes, Takes::Nothing));
        open = Some(option.map_or((name.caption, last.entry.takes), |it| (it.names[0], it.takes)));
        list.into_iter().for_each(|stated| conditions.add(stated));
        conditions.captions.push(caption);
    }
    Ok(())
}

/// Refuses a word as an argument of the keyword before it, unless it looks more like a name.
fn bad_argument(keyword: &str, takes: Takes, word: &str) -> Option<Refusal> {
    let wanted = match takes {
        Takes::Nothing => return None,
        Takes::Numbers(1) => "a number up to 255".into(),
        Takes::Numbers(most) => format!("at most {most} numbers up to 255"),
        Takes::Kinds => "the codes of pieces".into(),
        Takes::Squares => "squares".into(),
        Takes::Unit => "a piece with its square".into(),
        Takes::Words(what, _) | Takes::Text(what, _) => what.to_owned(),
    };
    let is_name = word.as_bytes().windows(4).any(|it| it.iter().all(u8::is_ascii_alphabetic));
    let cause = format!("{} is no argument of {keyword}, which takes {wanted}", quoted(word));
    (!is_name).then(|| Refusal::invalid(cause))
}

fn last_option(stated: &Stated) -> Option<&'static Word> {
    let (name, _) = stated.options.last()?;
    stated.entry.words().find(|it| it.names[0] == *name)
}

/// Reads a text that holds nothing but conditions, preferring the glossary's names.
pub(crate) fn conditions_named(text: &str) -> Result<Conditions, Refusal> {
    let (mut lexer, mut conditions) =
        (Lexer::new(text.lines().map(String::from)), Conditions::default());
    lexer.rulebook = Rulebook::Pdb;
    read(&mut lexer, &mut conditions, false)?;
    if lexer.peek().is_some() || conditions.is_empty() {
        Err(lexer.unexpected("a condition"))
    } else {
        Ok(conditions)
    }
}

/// The conditions that a text of the catalogue stands for.
pub(crate) fn expand(text: &str) -> Vec<Stated> {
    read_catalogue_text(text).0
}

/// The conditions that a name stands for, and the English keyword of the last of them, which
/// decides what options may follow.
fn stands_for(meaning: Meaning) -> (Vec<Stated>, &'static str) {
    match meaning {
        Meaning::Entry(entry) => (vec![Stated::new(entry)], entry.names[0]),
        Meaning::Alias { keyword, text, .. } => (read_catalogue_text(text).0, keyword),
        Meaning::Text(text) => read_catalogue_text(text),
    }
}

fn read_catalogue_text(text: &str) -> (Vec<Stated>, &'static str) {
    let (mut lexer, mut list) = (Lexer::new([text.to_owned()].into_iter()), vec![]);
    let mut last_keyword = "";
    while let Some(word) = lexer.take() {
        let found = names::keywords().find(|(_, names)| names[0] == word);
        let (meaning, _) = found.expect("the catalogue names only conditions that it has");
        let (mut more, keyword) = stands_for(meaning);
        if let Some(last) = more.last_mut() {
            read_options(&mut lexer, last, keyword, &mut String::new())
                .expect("the catalogue's options are valid");
        }
        list.extend(more);
        last_keyword = keyword;
    }
    (list, last_keyword)
}

/// As in Popeye, `Chameleon S B R` means that a rook becomes a knight again.
fn close_chameleon_cycle(stated: &mut Stated) {
    for (option, kinds) in &mut stated.options {
        if *option == "Chameleon" && kinds.first() != kinds.last() {
            kinds.push(kinds[0].clone());
        }
    }
}

fn read_options(
    lexer: &mut Lexer,
    stated: &mut Stated,
    keyword: &str,
    caption: &mut String,
) -> Result<(), Refusal> {
    let entry = stated.entry;
    loop {
        // A list may also follow an alias's last option, as in `AprilChess B`.
        if let Some((word, (_, list))) = last_option(stated).zip(stated.options.last_mut()) {
            read_list(lexer, word.takes, list, caption);
        }
        read_list(lexer, entry.takes, &mut stated.arguments, caption);
        let Some(word) = take_option(lexer, entry, keyword)? else { return Ok(()) };
        caption.extend([" ", lexer.language.say(word.names)]);
        stated.options.retain(|(name, _)| *name != word.names[0]);
        stated.options.push((word.names[0], vec![]));
    }
}

/// Takes the next option of the condition that was named by this English keyword.
///
/// Where Popeye reads an option, or the next condition, so does Galley. Where Popeye would report
/// an error, any option of the condition may follow.
fn take_option(
    lexer: &mut Lexer,
    entry: &Entry,
    keyword: &str,
) -> Result<Option<&'static Word>, Refusal> {
    let (language, Some(next)) = (lexer.language, lexer.peek()) else { return Ok(None) };
    if let Some((word, length)) = unmistakable_option(lexer, entry) {
        lexer.skip(length);
        return Ok(Some(word));
    }
    let popeyes = look_up(language, grammar::options_after(entry, keyword), &next);
    let any = look_up(language, entry.words().filter(|it| !it.is_own), &next);
    let in_other_language = entry.words().find(|it| {
        !it.is_own && it.names.iter().any(|name| plain_spelling(name) == plain_spelling(&next))
    });
    if matches!((&popeyes, &any, in_other_language), (Ok(None), Ok(None), None)) {
        return Ok(None);
    }
    let rival = names::ahead(lexer).ok().flatten();
    let gap = if lexer.origin == Origin::Field { lexer.gap() } else { Gap::Space };
    let word = match (popeyes, rival) {
        (_, Some(_)) if gap == Gap::Comma => return Ok(None),
        (Ok(Some(word)), _) if entry.words().all(|it| it.names[0] != word.names[0]) => {
            let option = word.names[0];
            return Err(Refusal::unsupported(format!("the option `{option}` of {keyword}")));
        }
        (Ok(Some(word)), Some(Name { caption, .. })) if gap == Gap::Line => {
            lexer.doubt = Some(format!(
                "{} was read as an option of {keyword}, as Popeye reads it, and may be the \
                 condition {caption}",
                quoted(&next)
            ));
            word
        }
        (Ok(Some(word)), _) => word,
        (_, Some(Name { caption, .. })) => {
            lexer.warnings.push(format!(
                "after {keyword}, {} is the condition {caption}, as in Popeye; it is an option \
                 only after {}",
                quoted(&next),
                entry.names[0]
            ));
            return Ok(None);
        }
        _ if language.command(&next).is_some() => return Ok(None),
        (Err(ambiguity), None) => return Err(ambiguity),
        (Ok(None), None) => match any?.or(in_other_language) {
            Some(word) => word,
            None => return Ok(None),
        },
    };
    lexer.skip(1);
    Ok(Some(word))
}

/// One of Galley's own options, or one that is typed as two words, such as `Rex Inclusive` and
/// `Type 2`. It comes with its number of words.
fn unmistakable_option(lexer: &mut Lexer, entry: &Entry) -> Option<(&'static Word, usize)> {
    let words = lexer.phrase(2);
    let is_own = |it: &&Word| it.is_own && it.names[0].eq_ignore_ascii_case(&words[0]);
    if let Some(word) = entry.words().find(is_own) {
        return Some((word, 1));
    }
    // Such a first word is no option by itself, as `Contra` is, so Popeye would report an error.
    let is_stem = ["rex", "type", "typ", "pion"].contains(&&*words[0].to_lowercase());
    let joined = words.concat();
    let is_meant = |it: &&Word| it.names.iter().any(|name| abbreviates(&joined, name));
    let meant: Vec<_> = entry.words().filter(is_meant).collect();
    match meant[..] {
        [word] if is_stem && words.len() == 2 => Some((word, 2)),
        _ => None,
    }
}

pub(super) fn look_up(
    language: Language,
    options: impl IntoIterator<Item = &'static Word>,
    word: &str,
) -> Result<Option<&'static Word>, Refusal> {
    let table: Vec<(&Word, Names)> = options.into_iter().map(|it| (it, it.names)).collect();
    language.look_up(&table, word)
}

fn read_list(lexer: &mut Lexer, takes: Takes, list: &mut Vec<String>, caption: &mut String) {
    let language = lexer.language;
    loop {
        let in_english = |word: &str| {
            let fits = match takes {
                Takes::Nothing => false,
                Takes::Numbers(most) => list.len() < most && word.parse::<u8>().is_ok(),
                Takes::Kinds => return Some(Kind::parse(word, language)?.code(Language::English)),
                Takes::Squares => Square::parse_list(word).is_some(),
                Takes::Unit => {
                    let is_complete = list.iter().any(|it| pieces::split_group(it).is_some());
                    return pieces::in_english(language, word).filter(|_| !is_complete);
                }
                Takes::Words(_, fits) => fits(word),
                Takes::Text(_, fits) => {
                    return (list.is_empty() && fits(word)).then(|| word.into());
                }
            };
            fits.then(|| word.to_ascii_lowercase())
        };
        let Some((word, said)) = lexer.take_if(|it| Some((in_english(it)?, it.to_owned()))) else {
            return;
        };
        let said = if matches!(takes, Takes::Kinds) { said.to_ascii_uppercase() } else { said };
        caption.extend([" ", &said]);
        list.push(word);
    }
}
