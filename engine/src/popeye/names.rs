//! Finds a condition by a keyword of Popeye's, by an abbreviation, or by its name in a glossary.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::grammar;
use super::language::abbreviates;
use super::lexer::Lexer;
use crate::board::{Language, Names};
use crate::catalogue::{CATALOGUE, Entry, Rulebook, Word};
use crate::refusal::{Refusal, quoted};

/// No name has more words than `Black Consequent Forced Square`.
const LONGEST_NAME: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// A condition under its main keyword.
    Entry(&'static Entry),
    /// A condition under another keyword, such as `PWC`, which stands for `Circe PWC`.
    Alias { entry: &'static Entry, keyword: &'static str, text: &'static str },
    /// A name in a glossary, with the English keywords that it stands for.
    Text(&'static str),
}

/// A name of a condition that comes next in the input.
pub(super) struct Name {
    pub(super) meaning: Meaning,
    /// The name in full.
    pub(super) caption: &'static str,
    /// How many words of the input it takes up.
    pub(super) words: usize,
}

impl Meaning {
    /// The condition and its English keyword, if this is a keyword.
    pub(super) fn keyword(self) -> Option<(&'static Entry, &'static str)> {
        match self {
            Meaning::Entry(entry) => Some((entry, entry.names[0])),
            Meaning::Alias { entry, keyword, .. } => Some((entry, keyword)),
            Meaning::Text(_) => None,
        }
    }

    fn is_own(self) -> bool {
        match self {
            Meaning::Entry(entry) => {
                entry.is_own || grammar::ONLY_WITH_A_SIDE.contains(&entry.names[0])
            }
            Meaning::Alias { entry, .. } => entry.is_own,
            Meaning::Text(text) => {
                let keyword = text.split(' ').next();
                CATALOGUE.iter().any(|entry| entry.is_own && Some(entry.names[0]) == keyword)
            }
        }
    }
}

/// The first condition that a free text names in full.
pub fn condition_in(text: &str) -> Option<&'static str> {
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let phrases = (1..=LONGEST_NAME).rev().flat_map(|count| words.windows(count));
    phrases.filter_map(|phrase| full_name(&phrase.concat())).map(|(_, name)| name).next()
}

pub(super) fn keywords() -> impl Iterator<Item = (Meaning, Names)> {
    CATALOGUE.iter().flat_map(|entry| {
        let alias = move |&(names, text): &(Names, _)| {
            (Meaning::Alias { entry, keyword: names[0], text }, names)
        };
        [(Meaning::Entry(entry), entry.names)].into_iter().chain(entry.aliases.iter().map(alias))
    })
}

/// The glossaries' names, and the keywords of all three languages.
fn full_names() -> impl Iterator<Item = (Meaning, &'static str)> {
    let glossary = CATALOGUE.iter().flat_map(|entry| {
        entry.glossary_names().flat_map(move |(names, text)| {
            let meaning = if text.is_empty() { Meaning::Entry(entry) } else { Meaning::Text(text) };
            names.split('|').map(move |name| (meaning, name))
        })
    });
    glossary.chain(keywords().flat_map(|(meaning, names)| names.map(|name| (meaning, name))))
}

fn full_name(text: &str) -> Option<(Meaning, &'static str)> {
    static NAMES: LazyLock<HashMap<String, (Meaning, &str)>> = LazyLock::new(|| {
        let mut names = HashMap::new();
        for found in full_names() {
            names.entry(plain_spelling(found.1)).or_insert(found);
        }
        names
    });
    let found = NAMES.get(&plain_spelling(text)).copied();
    // `Circe+Andernach` joins two conditions, and is not the one that is called Circe Andernach.
    found.filter(|(_, name)| name.contains('&') || !text.contains(['&', '+', '/']))
}

/// A name without regard to case, spaces, hyphens and accents. An umlaut may be `ö`, `oe` or `o`.
pub(crate) fn plain_spelling(name: &str) -> String {
    let (mut plain, mut previous) = (deunicode::deunicode(name), ' ');
    plain.make_ascii_lowercase();
    plain.retain(|letter| {
        letter.is_ascii_alphanumeric()
            && !matches!((std::mem::replace(&mut previous, letter), letter), ('a' | 'o' | 'u', 'e'))
    });
    plain
}

/// The keyword that a word spells out or abbreviates. Galley's own keywords take no abbreviation
/// away from Popeye's, nor from a command, and no name from another rule: `Loch` is a hole.
pub(super) fn keyword(word: &str, language: Language) -> Result<Option<Name>, Refusal> {
    const SHORTEST_OWN: usize = 4;
    type Table = Vec<((Meaning, Names), Names)>;
    static TABLES: LazyLock<(Table, Table)> =
        LazyLock::new(|| keywords().map(|it| (it, it.1)).partition(|(it, _)| it.0.is_own()));
    let (own, popeyes) = &*TABLES;
    let is_free =
        || language.command(word).is_none() && full_name(word).is_none_or(|(it, _)| it.is_own());
    let found = match language.look_up(popeyes, word)? {
        None if word.len() >= SHORTEST_OWN && is_free() => language.look_up(own, word)?,
        found => found,
    };
    Ok(found.map(|(meaning, names)| Name { meaning, caption: language.say(names), words: 1 }))
}

/// Finds the name that comes next in the input, without taking it.
///
/// Under Popeye's rulebook, words that Popeye reads without an error keep the meaning that it gives
/// them: `Andernach Circe` is two conditions there, and another one in the glossary.
pub(super) fn ahead(lexer: &mut Lexer) -> Result<Option<Name>, Refusal> {
    let (language, words) = (lexer.language, lexer.phrase(LONGEST_NAME));
    let Some(first) = words.first() else { return Ok(None) };
    let first = keyword(first, language);
    let is_keyword = matches!(first, Ok(Some(_)));
    for count in (1 + usize::from(is_keyword)..=words.len()).rev() {
        let phrase = &words[..count];
        // In `Circe Take & Make` it is open whether there is one condition or two.
        let ends_in_doubt =
            phrase[count.min(3) - 1..].iter().any(|it| plain_spelling(it).is_empty());
        if let Some((meaning, caption)) = full_name(&phrase.concat())
            && !ends_in_doubt
            && !(lexer.rulebook == Rulebook::Popeye && are_keywords_and_options(phrase, language))
        {
            return Ok(Some(Name { meaning, caption, words: count }));
        }
    }
    first
}

/// Whether each word is a keyword, an option that Popeye reads after that keyword, or a command.
fn are_keywords_and_options(words: &[String], language: Language) -> bool {
    let mut options: Vec<&Word> = vec![];
    words.iter().enumerate().all(|(index, word)| {
        if options.iter().any(|option| abbreviates(word, language.say(option.names))) {
            return true;
        }
        let Ok(Some(name)) = keyword(word, language) else {
            return index > 0 && language.command(word).is_some();
        };
        let keyword = name.meaning.keyword();
        options = keyword.map_or(vec![], |(entry, it)| grammar::options_after(entry, it));
        true
    })
}

/// Why a word is no condition, with the nearest name if it looks like a misspelling.
pub(super) fn unknown(word: &str, language: Language) -> Refusal {
    let wanted = plain_spelling(word);
    let own_language = keywords().map(|(_, names)| language.say(names));
    let names = own_language.chain(full_names().map(|(_, name)| name));
    let scored =
        names.map(|name| (strsim::damerau_levenshtein(&plain_spelling(name), &wanted), name));
    match scored.min_by_key(|(distance, _)| *distance) {
        Some((distance, name)) if distance <= wanted.len() / 3 => {
            Refusal::invalid(format!("unknown condition {}; is it `{name}`?", quoted(word)))
        }
        _ => Refusal::unsupported(format!("the condition {}", quoted(word))),
    }
}
