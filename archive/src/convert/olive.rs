//! Writes one record of an Olive file.

use galley_engine::{Claim, Grounds, Refusal, Rulebook, Spelling};

use super::{Comments, Dialect, Fate, Written, are_alike, count, count_is_unstated};
use crate::comments::{self, labelled};
use crate::fields::{Original, Record, twin};
use crate::formats::{popeyes_commands, yaml_string};
use crate::stated_diagram::{board_in_text, pieces_in_text};
use crate::{Entry, ReadOptions};

/// YACPDB's stipulation for a problem that only words can state. No solver accepts it.
const SEE_TEXT: &str = "see text";

/// Olive would hand these options to Popeye as conditions, and the condition `LastCapture` as an
/// option.
const MISPLACED: [&str; 5] = ["GoalIsEnd", "LastCapture", "MultiSolutions", "NoSymmetry", "Search"];

/// A record that is in Olive's format already stays as it is. Only where the user's rulebook or
/// stipulation has changed its meaning are the fields that state the task written anew.
pub(super) fn copied(
    document: &str,
    record: &Record,
    entry: &Entry,
    options: &ReadOptions,
) -> Result<Written, Refusal> {
    let kept = |text, notes| Ok(Written { text, fate: Fate::Kept, notes });
    let (Ok(problem), Ok(_)) = (&record.problem, &entry.claim) else {
        return kept(document.into(), vec![]);
    };
    let reads_as = |text: &str, expected| {
        Dialect::Olive.read_back(text).is_some_and(|(claim, _)| are_alike(&claim, expected))
    };
    let is_read_as_usual = record.rulebook == Rulebook::Popeye && options.stipulation.is_none();
    if is_read_as_usual || reads_as(document, &entry.claim) {
        return kept(document.into(), foreign_words(document, record).into_iter().collect());
    }
    let problem = problem.for_popeye()?;
    let expected = Claim::new(&problem, &record.intention);
    if reads_as(document, &expected) {
        return kept(document.into(), vec![]);
    }
    let mut amended = Document(without_fields(document, &["stipulation", "options", "twins"]));
    amended.task(&problem.popeyes_spelling());
    if !reads_as(&amended.0, &expected) {
        return Err(Dialect::Olive.cannot_hold());
    }
    kept(amended.0, vec![])
}

/// A note for a record whose options or twins Galley reads, and Popeye does not.
fn foreign_words(document: &str, record: &Record) -> Option<String> {
    let problem = record.problem.as_ref().ok()?;
    if Spelling::of_commands(&popeyes_commands(document, &problem.stipulation())?).is_some() {
        return None;
    }
    let advice = match problem.for_popeye().map(|it| it.popeyes_spelling()) {
        Ok(it) => {
            format!("it reads `{}`", [it.options, it.conditions, it.twins].concat().join("`, `"))
        }
        Err(refusal) => refusal.cause,
    };
    Some(format!("the record is kept as it is, but not all its words are Popeye's: {advice}"))
}

/// A field goes on for as long as its lines are indented, or are the items of a list.
fn without_fields(document: &str, names: &[&str]) -> String {
    let mut is_dropped = false;
    let is_kept = |line: &&str| {
        if line.starts_with(char::is_alphabetic) {
            let name = line.split(':').next().unwrap_or_default().trim();
            is_dropped = names.iter().any(|it| it.eq_ignore_ascii_case(name));
        }
        !is_dropped && line.trim_end() != "..."
    };
    document.split_inclusive('\n').filter(is_kept).collect()
}

/// The record, unless it has two diagrams, two units on a square, or a word that Olive misplaces.
pub(super) fn text(record: &Record, spelling: &Spelling, comments: Comments) -> Option<String> {
    let items = spelling.pieces.iter().flat_map(|(_, items)| items);
    let mut squares: Vec<_> = items.map(|item| &item[item.len() - 2..]).collect();
    squares.sort_unstable();
    if !spelling.origin.is_empty() || squares.windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }
    let mut rules = spelling.options.iter().chain(&spelling.conditions);
    if rules.any(|rule| MISPLACED.iter().any(|word| rule.starts_with(word))) {
        return None;
    }
    let mut document = Document::with_credits(record);
    document.position(&spelling.pieces);
    document.task(spelling);
    let mut more = comments::of_caveats(record, spelling.doubt.as_deref());
    if count_is_unstated(record, &spelling.stipulation) {
        more.push(comments::count_not_stated());
    }
    document.intention(record, comments, more);
    Some(document.0)
}

/// A record of which no problem can be written, with its own words in a comment. A study keeps its
/// stipulation, which Olive knows. Of a record that is too large, nothing is left to write.
pub(super) fn as_text(record: &Record, refusal: &Refusal) -> Option<Written> {
    let spelling = record.problem.as_ref().ok().map(|problem| problem.spelling());
    let own_words: String = match (&record.original, &spelling) {
        (Some(Original::Olive(text) | Original::Popeye(text) | Original::Other(text)), _) => {
            text.trim().into()
        }
        (None, Some(it)) => [&it.options[..], &it.conditions, &it.twins].concat().join("\n"),
        (None, None) => record.position.clone(),
    };
    if own_words.is_empty() && spelling.is_none() {
        return None;
    }
    let is_blacks_move = board_in_text(record).is_some_and(|(_, side)| side == "b");
    let pieces = spelling.map_or_else(|| pieces_in_text(record), |it| it.pieces);
    let study = study(&record.stipulation).filter(|_| refusal.grounds == Grounds::NotVerifiable);
    let study = study.filter(|_| !pieces.is_empty());
    let mut document = Document::with_credits(record);
    document.position(&pieces);
    let side =
        if is_blacks_move && matches!(study, Some("+" | "=")) { " black to move" } else { "" };
    document.field("stipulation", &[study.unwrap_or(SEE_TEXT), side].concat());
    let stipulation = Some(&record.stipulation).filter(|it| !it.is_empty() && study.is_none());
    let more = stipulation.map(|it| labelled("stipulation", it));
    let more = more.into_iter().chain([labelled("original", &own_words)]).collect();
    document.intention(record, Comments::AsTheyAre, more);
    let fate = if study.is_some() { Fate::Kept } else { Fate::KeptAsText(refusal.clone()) };
    Some(Written { text: document.0, fate, notes: vec![] })
}

/// The stipulation, if it is that of a study.
fn study(stipulation: &str) -> Option<&str> {
    let refusal = ReadOptions::default().set_stipulation(stipulation).err()?;
    (refusal.grounds == Grounds::NotVerifiable).then_some(stipulation)
}

struct Document(String);

impl Document {
    fn with_credits(record: &Record) -> Document {
        let mut document = Document("---\n".into());
        document.field("id", &record.credits.id);
        document.list("authors", &record.credits.authors);
        document.field("source", &record.credits.source);
        let awards = record.extras.iter().filter(|(name, _)| name == "award");
        document.field("distinction", &awards.map(|it| &*it.1).collect::<Vec<_>>().join(", "));
        document
    }

    fn field(&mut self, name: &str, text: &str) {
        if !text.is_empty() {
            self.0 += &format!("{name}: {}\n", yaml_string(text));
        }
    }

    fn list(&mut self, name: &str, items: &[String]) {
        if !items.is_empty() {
            let items: Vec<_> = items.iter().map(|it| yaml_string(it)).collect();
            self.0 += &format!("{name}: [{}]\n", items.join(", "));
        }
    }

    fn position(&mut self, pieces: &[(&str, Vec<String>)]) {
        self.0 += if pieces.is_empty() { "algebraic: {}\n" } else { "algebraic:\n" };
        for (colour, units) in pieces {
            self.list(&format!("  {}", colour.to_lowercase()), units);
        }
    }

    fn task(&mut self, spelling: &Spelling) {
        self.field("stipulation", &spelling.stipulation);
        // Olive takes an item for a condition unless it knows the option, and it knows this one only
        // in the singular.
        let options = spelling
            .options
            .iter()
            .map(|it| if it == "Variations" { "Variation".into() } else { it.clone() });
        self.list("options", &options.chain(spelling.conditions.clone()).collect::<Vec<_>>());
        if !spelling.twins.is_empty() {
            self.0 += "twins:\n";
        }
        for (label, twin) in twin::labels(spelling.zero_position).zip(&spelling.twins) {
            self.field(&format!("  {label}"), twin);
        }
    }

    fn intention(&mut self, record: &Record, comments: Comments, more: Vec<String>) {
        let intention = &record.intention;
        self.field("intended-solutions", count(record).unwrap_or_default());
        self.field("solution", if intention.is_solver_output { "" } else { intention.text.trim() });
        self.list("keywords", &record.keywords);
        let extras = record
            .extras
            .iter()
            .filter(|(name, _)| name != "award" && name != "intended-solutions");
        let extras = extras.map(|(name, text)| labelled(name, text));
        let unsound = intention.labelled_unsound.then(comments::known_unsound);
        let all: Vec<_> = comments.of(record).chain(extras).chain(more).chain(unsound).collect();
        self.list("comments", &all);
    }
}
