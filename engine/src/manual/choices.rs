//! The catalogue as data, for the lists from which an editor lets the user choose.

use serde::Serialize;

use super::{alphabetical, placeholder};
use crate::board::{Kind, Language, Names};
use crate::catalogue::{ATTRIBUTES, Entry, Group, Status, Takes};
use crate::popeye::expand;

/// Everything that a fairy problem can be made of.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Choices {
    /// The conditions, each followed by the other names under which it is known.
    pub conditions: Vec<Choice>,
    /// The pieces. The words of each are its English code.
    pub pieces: Vec<Choice>,
    /// The attributes that a unit can have.
    pub attributes: Vec<Choice>,
}

/// One condition, piece or attribute.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// Its English name.
    pub name: String,
    /// Its names in other languages and glossaries.
    pub synonyms: Vec<String>,
    /// What stands for it in Popeye's language.
    pub words: String,
    /// Its definition.
    pub rule: String,
    /// What has to follow its words, such as `squares`. It is empty if nothing does.
    pub takes: String,
    /// For each group of options that exclude one another, their words and their meaning.
    pub options: Vec<(Vec<String>, String)>,
}

/// Lists every condition, piece and attribute.
pub fn choices() -> Choices {
    let piece = |(kind, name): (Kind, &str)| Choice {
        name: name.into(),
        words: kind.code(Language::English),
        rule: kind.description(),
        ..Choice::default()
    };
    Choices {
        conditions: alphabetical().into_iter().flat_map(names_of).collect(),
        pieces: Kind::all().map(piece).collect(),
        attributes: ATTRIBUTES.iter().map(|it| Choice::named(it.names, it.rule.into())).collect(),
    }
}

impl Choice {
    fn named([english, others @ ..]: Names, rule: String) -> Choice {
        let synonyms = others.into_iter().filter(|it| *it != english).map(String::from).collect();
        Choice { name: english.into(), synonyms, words: english.into(), rule, ..Choice::default() }
    }
}

/// A condition under its keyword, under each alias, and under each of the glossary's names that
/// means more than the keyword.
fn names_of(entry: &Entry) -> Vec<Choice> {
    let rule = match entry.status {
        Status::Solved => entry.rule.into(),
        Status::Provisional(reading) => format!("{} Provisional: {reading}", entry.rule),
        Status::NotVerifiable(reason) => format!("{} Not verifiable: {reason}", entry.rule),
    };
    let takes = |takes: Takes| placeholder(takes).trim().to_owned();
    let option = |group: &Group| {
        let words =
            group.words.iter().map(|it| format!("{}{}", it.names[0], placeholder(it.takes)));
        (words.collect(), group.about.into())
    };
    let own = Choice {
        takes: takes(entry.takes),
        options: entry.options.iter().map(option).collect(),
        ..Choice::named(entry.names, rule.clone())
    };
    let variety = |meaning: &str| match differences(meaning).as_str() {
        "" => format!("The same as {meaning}. {rule}"),
        differences => format!("The same as {meaning}. {differences} Without that: {rule}"),
    };
    let mut all = vec![own];
    for &(names, meaning) in entry.aliases {
        all.push(Choice { takes: takes(entry.takes), ..Choice::named(names, variety(meaning)) });
    }
    for (names, meaning) in entry.glossary_names() {
        let mut names = names.split('|').map(String::from);
        if meaning.is_empty() {
            all[0].synonyms.extend(names);
        } else if let Some(name) = names.next() {
            let (synonyms, words, rule) = (names.collect(), meaning.into(), variety(meaning));
            all.push(Choice { name, synonyms, words, rule, ..Choice::default() });
        }
    }
    all
}

/// What the catalogue says of the options in a text such as `Circe PWC`. Where a group's definition
/// has a sentence for the option, the rest of it is left out.
fn differences(text: &str) -> String {
    let mut sentences = vec![];
    for stated in expand(text) {
        for group in stated.entry.options {
            let Some(word) = group.words.iter().find(|it| stated.has(it.names[0])) else {
                continue;
            };
            let all = group.about.split_inclusive(". ").map(str::trim);
            let own = all.clone().find(|it| it.starts_with(&format!("`{}`", word.names[0])));
            sentences.push(
                own.map_or_else(|| format!("{}: {}", word.names[0], group.about), String::from),
            );
        }
    }
    sentences.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ProblemBuilder;

    #[test]
    fn a_variety_says_first_how_it_differs() {
        let pwc = choices().conditions.into_iter().find(|it| it.name == "PWC").unwrap();
        let start =
            "The same as Circe PWC. `PWC` takes the square that the capturer has left. Without";
        assert!(pwc.rule.starts_with(start), "{}", pwc.rule);
    }

    #[test]
    fn every_choice_is_read_as_it_is_offered() {
        let Choices { conditions, pieces, attributes } = choices();
        assert!(conditions.len() > 200);
        for Choice { words, rule, .. } in conditions.iter().filter(|it| it.takes.is_empty()) {
            let mut builder = ProblemBuilder::default();
            assert_eq!(builder.options_or_conditions(words), Ok(()), "{words}");
            assert!(rule.len() > 20, "{words}");
        }
        let units = pieces.iter().map(|it| format!("White {}d4", it.words));
        for unit in units.chain(attributes.iter().map(|it| format!("White {} Gd4", it.words))) {
            assert_eq!(ProblemBuilder::default().pieces(&unit), Ok(()), "{unit}");
        }
    }
}
