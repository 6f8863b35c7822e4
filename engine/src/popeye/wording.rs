//! Finds the words in which Popeye reads a condition as Galley means it.
//!
//! Galley keeps `WhiteMaximummer` as the condition `Maximummer` with the option `White`. Popeye has
//! no such option, so on the way out the alias has to be found again.

use std::cmp::Reverse;

use super::pieces::INVISIBLE;
use super::{conditions, grammar};
use crate::catalogue::{Conditions, Rulebook, Stated, Takes, Word};
use crate::refusal::{Refusal, quoted};

/// The leapers that Popeye accepts after `KoeKo Neighbour`.
const NEIGHBOURS: [&str; 10] = ["K", "S", "WE", "FE", "CA", "AL", "Z", "DA", "GI", "AN"];

/// Options that Popeye does not combine with any of the options beside them.
const CLASHES: [(&str, &[&str]); 2] = [
    ("Rank", &["Mirror", "Diametral", "VerticalMirror", "Frischauf"]),
    ("ContraParrain", &["Mirror"]),
];

/// Options that Popeye 4.104 accepts, and then ignores or plays otherwise than Galley does.
#[rustfmt::skip]
const PLAYED_DIFFERENTLY: [(&[&str], &[&str]); 4] = [
    (&["AntiCirce"], &["ContraParrain", "LastMove", "Parrain", "WaitCapture"]),
    (&["GridChess"], &["DiagonalShift", "VerticalShift"]),
    (&["AntiMarsCirce", "MarsCirce", "PhantomChess"], &[
        "Antipodes", "CaptureSquare", "File", "HorizontalSymmetry", "RexExclusive", "Symmetry",
        "VerticalSymmetry",
    ]),
    (&["PhantomChess"], &["Diagram", "Diametral", "Mirror", "Rank", "VerticalMirror"]),
];

/// Each condition in Popeye's words or, where there are none, in Galley's. The order is one in
/// which Popeye reads them all after a single `Condition`.
pub(super) fn spelt(conditions: &Conditions, rulebook: Rulebook) -> Vec<String> {
    let mut list: Vec<_> = conditions.given().collect();
    // `PWC` must not follow `AntiCirce`, and Popeye reads nothing after the second number of `SAT`.
    list.sort_by_key(|it| (it.entry.names[0] != "Circe", it.entry.names[0] == "SAT"));
    list.into_iter().map(|it| briefly(it, rulebook)).collect()
}

/// One condition without its defaults, in Popeye's words or, where there are none, in Galley's.
pub(crate) fn briefly(stated: &Stated, rulebook: Rulebook) -> String {
    let stated = stated.without_defaults(rulebook);
    words(&stated).unwrap_or_else(|| stated.to_string())
}

/// Rewrites a condition's lists as Popeye wants them, such as `Hole a1b2` for `Hole a1 b2`.
pub(super) fn with_tidy_lists(mut stated: Stated) -> Stated {
    if matches!(stated.entry.takes, Takes::Squares) {
        join(&mut stated.arguments);
    } else if stated.entry.names[0] == "SAT" {
        stated.arguments.dedup();
    }
    let grid_lines = stated.options.iter_mut().filter(|(name, _)| *name == "Orthogonal");
    grid_lines.for_each(|(_, lines)| join(lines));
    stated
}

fn join(words: &mut Vec<String>) {
    if words.len() > 1 {
        *words = vec![words.concat()];
    }
}

/// Popeye's words for a condition that has no option at its default.
pub(super) fn words(stated: &Stated) -> Option<String> {
    let entry = stated.entry;
    if let ("Invisibles", [("OfEither", count)]) = (entry.names[0], &stated.options[..]) {
        return Some(format!("{} {}", INVISIBLE[0], count.first()?));
    } else if !has_acceptable_options(stated) {
        return None;
    }
    let aliases = entry.aliases.iter().map(|(names, text)| (names[0], *text));
    let keywords = [(entry.names[0], entry.names[0])].into_iter().chain(aliases);
    let candidates = keywords.filter(|(keyword, _)| grammar::is_popeyes(entry, keyword));
    let spellings = candidates.filter_map(|(keyword, text)| {
        let meaning = conditions::expand(text).pop()?.without_defaults(Rulebook::Popeye);
        Some((meaning.options.len(), after_keyword(stated, keyword, &meaning)?))
    });
    spellings.min_by_key(|(covered, _)| Reverse(*covered)).map(|(_, words)| words)
}

/// The condition under a keyword that already means some options, if Popeye reads the others.
fn after_keyword(stated: &Stated, keyword: &str, meaning: &Stated) -> Option<String> {
    if !meaning.options.iter().all(|(name, _)| stated.names_option(name)) {
        return None;
    }
    let mut readable = grammar::options_after(stated.entry, keyword);
    // Popeye says this by the place of the condition, which is left to whoever writes the file.
    readable.extend(stated.entry.words().filter(|it| it.names == Word::IN_POSITION_A.names));
    let (covered, others): (Vec<_>, Vec<_>) =
        stated.options.iter().partition(|(name, _)| meaning.names_option(name));
    let mut words = vec![keyword];
    let lists = covered.into_iter().flat_map(|(_, list)| list);
    words.extend(stated.arguments.iter().chain(lists).map(String::as_str));
    for (name, list) in others {
        words.push(readable.iter().find(|it| it.names[0] == *name)?.names[0]);
        words.extend(list.iter().map(String::as_str));
    }
    Some(words.join(" "))
}

fn has_acceptable_options(stated: &Stated) -> bool {
    let clashes = |(one, others): &(&str, &[&str])| {
        stated.names_option(one) && others.iter().any(|it| stated.names_option(it))
    };
    let mut neighbours = stated.options.iter().filter(|(name, _)| *name == "Neighbour");
    !CLASHES.iter().any(clashes)
        && neighbours.all(|(_, kinds)| kinds.iter().all(|it| NEIGHBOURS.contains(&it.as_str())))
}

/// What a user should know of the way in which Popeye treats a condition that it has words for.
pub(super) fn complaint(stated: &Stated) -> Option<String> {
    if stated.entry.names[0] == "SAT" && stated.arguments.len() > 1 {
        return Some(
            "Popeye reports the second number of SAT as an error, and then obeys it".into(),
        );
    }
    disagreement(stated)
}

/// Names an option of the condition under which the two programs are known to find other solutions.
pub(crate) fn disagreement(stated: &Stated) -> Option<String> {
    let (stated, name) = (stated.without_defaults(Rulebook::Popeye), stated.entry.names[0]);
    let listed = PLAYED_DIFFERENTLY.iter().filter(|(names, _)| names.contains(&name));
    let mut options = listed.flat_map(|(_, options)| options.iter().copied());
    let turns_kings = stated.names_option("Turncoats") && stated.names_option("RexInclusive");
    let option =
        options.find(|it| stated.names_option(it)).or(turns_kings.then_some("Turncoats"))?;
    Some(format!("Popeye 4.104 may play the option `{option}` of {name} otherwise than Galley"))
}

/// Refuses conditions for which Popeye has no words, alone or together.
pub(super) fn check(conditions: &Conditions) -> Result<(), Refusal> {
    let list: Vec<_> = conditions.given().collect();
    for (index, stated) in list.iter().enumerate() {
        if words(stated).is_none() {
            return Err(no_words_for(&quoted(&stated.to_string())));
        }
        // Popeye keeps one side for MultiCaptures, and one rule about kings for all Woozles.
        let overrules = |other: &&&Stated| match stated.entry.names[0] {
            _ if other.entry.names != stated.entry.names => false,
            "MultiCaptures" => true,
            "Woozles" => other.names_option("RexExclusive") != stated.names_option("RexExclusive"),
            _ => false,
        };
        if let Some(other) = list[..index].iter().find(overrules) {
            return Err(no_words_for(&format!("`{other}` together with `{stated}`")));
        }
    }
    Ok(())
}

pub(super) fn no_words_for(what: &str) -> Refusal {
    Refusal { cause: format!("Popeye has no words for {what}"), ..Refusal::unsupported(what) }
}
