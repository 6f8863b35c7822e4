//! Free text in a record: comments, captions, titles, and fields whose names Galley does not know.
//!
//! Most of it is plain prose, and must cost nothing. But `Circe`, `h1 is a grasshopper` or
//! `Black to move` may be all that a record says of its rules, and to pass over that would be to
//! solve another problem. So free text is searched for [statements](statement::Statement), and each
//! is compared with the finished problem. One that the problem bears out costs nothing either.
//!
//! How much is made of a text depends on where it stands.
//!
//! - A *remark* is about the problem as a whole, like the comment before a game's first move. It may
//!   hold what is printed under a diagram, and a count, a twin or a rule's bare name is obeyed.
//! - An *aside* is about something else, like a comment on a move or the name of an event. It is
//!   never obeyed, and only what it says clearly counts. After a move, `Black must capture` is no
//!   name of a condition.
//! - A [title](Titles) is an aside that stands above several records.

mod fairy_units;
mod particulars;
mod rule_names;
mod rule_options;
mod statement;
#[cfg(test)]
mod tests;
mod titles;

use std::collections::BTreeMap;

use galley_engine::{Intention, Problem, Refusal, quoted};
use unicode_normalization::UnicodeNormalization;

use super::sheet::with_dotted_counts;
use super::{Sheet, movetext, stipulation, twin};
pub(super) use rule_names::conditions_of;
pub(crate) use rule_names::has_condition;
pub(super) use rule_options::with_keywords;
use statement::{Facts, Statement};
pub(crate) use titles::Titles;

/// Comparing one statement with the problem may take a fraction of a millisecond.
const MOST_STATEMENTS: usize = 5000;

/// Where a text stands, as the introduction to this module explains.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Remark,
    Aside,
}

/// Statements, each with the words that it was first found in, as a message shows them.
type Statements = BTreeMap<Statement, String>;

/// All that a record's free text says.
#[derive(Default)]
pub(super) struct Prose {
    statements: Statements,
    /// The remarks that are nothing but names of conditions.
    bare_rules: Vec<String>,
    /// A remark that sets out a solution.
    solution: Option<String>,
}

/// macOS writes the `ö` of `Lösungen` as an `o` and a separate accent, which would end the word.
fn composed(text: &str) -> String {
    text.nfc().collect()
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let sentences = pattern!(r"[;!?{}|\n]|\.\s|\S*://\S*").split(text).map(str::trim);
    sentences.map(|it| if it.ends_with("..") { it } else { it.trim_end_matches('.') })
}

/// An `&` belongs to its word, as in `Take&Make`.
fn words(sentence: &str) -> Vec<&str> {
    sentence.split(|c: char| !c.is_alphanumeric() && c != '&').filter(|it| !it.is_empty()).collect()
}

/// Whether a word is in a list that has spaces between its words, in lower case.
pub(crate) fn is_among(list: &str, word: &str) -> bool {
    let word = word.to_lowercase();
    list.contains(&word) && list.split_ascii_whitespace().any(|it| it == word)
}

fn find_statements(text: &str, place: Place, found: &mut Statements) {
    let text = composed(text);
    let mut twins = text.split(['{', '}']).flat_map(|part| twin::split(part).1).enumerate();
    // A list starts with `a)`, so a remark whose first letter is `b)` can only tell of a twin.
    let is_twin = |(index, (label, change)): &(usize, (String, String))| {
        twin::is_change(change) || place == Place::Remark && *index == 0 && label == "b"
    };
    if let Some((_, (label, change))) = twins.find(is_twin) {
        found.entry(Statement::Twins).or_insert(quoted(&format!("{label}) {change}")));
    }
    // Most asides are a game's moves, which say nothing here and would take long to search.
    let is_play = |sentence: &str| {
        let is_move = |word: &&str| fairy_units::has_square(word) || word.parse::<u16>().is_ok();
        place == Place::Aside && !sentence.starts_with('#') && words(sentence).iter().all(is_move)
    };
    for sentence in sentences(&text).filter(|it| !it.is_empty() && !is_play(it)) {
        let statements = [
            rule_names::statements(sentence, place),
            fairy_units::statements(sentence),
            particulars::statements(sentence, place),
            if place == Place::Remark { rule_options::statements(sentence) } else { vec![] },
        ];
        for statement in statements.into_iter().flatten() {
            found.entry(statement).or_insert_with(|| quoted(sentence));
        }
    }
}

/// Whether a line of text is of the kind that is printed under a diagram.
pub(crate) fn is_caption(text: &str) -> bool {
    stipulation::is_stipulation(text)
        || particulars::bare_count(text).is_some()
        || rule_names::is_bare(text.trim())
}

/// Compares a finished problem with comments that are never obeyed, as Olive's and Popeye's are not.
pub(crate) fn weigh_comments<'a>(
    comments: impl Iterator<Item = &'a str>,
    problem: &Problem,
    intention: &mut Intention,
) -> Result<(), Refusal> {
    let mut prose = Prose::default();
    comments.for_each(|text| find_statements(text, Place::Remark, &mut prose.statements));
    prose.compare(problem, intention)
}

/// Compares a finished problem with the rules that are named around it, as in the subject of a mail.
pub(crate) fn weigh_rules_in(
    text: &str,
    problem: &Problem,
    intention: &mut Intention,
) -> Result<(), Refusal> {
    Prose { statements: statements_about_rules(text), ..Prose::default() }
        .compare(problem, intention)
}

fn statements_about_rules(aside: &str) -> Statements {
    let mut found = Statements::new();
    find_statements(aside, Place::Aside, &mut found);
    found.retain(|statement, _| statement.is_about_rules());
    found
}

impl Prose {
    /// Refuses a problem that lacks a rule which the text names. Any other disagreement leaves it to
    /// be searched, and makes its verdict `unclear`.
    pub(super) fn compare(
        self,
        problem: &Problem,
        intention: &mut Intention,
    ) -> Result<(), Refusal> {
        if self.statements.is_empty() {
            return Ok(());
        } else if self.statements.len() > MOST_STATEMENTS {
            let cause = "more phrases in the comments may name a rule than the limit of 5,000";
            return Err(Refusal::invalid(cause));
        }
        let facts = Facts::of(problem, &intention.text);
        for (statement, source) in &self.statements {
            intention.labelled_unsound |= *statement == Statement::Unsound;
            if let Statement::MentionedSolutions(count) = statement {
                intention.mentioned_count = Some(*count);
            }
            if let Some(cause) = statement.compare(&facts, source)? {
                intention.not_understood.get_or_insert(cause);
            }
        }
        Ok(())
    }
}

impl Sheet<'_> {
    /// Enters free text about the problem as a whole.
    pub(crate) fn remark(&mut self, text: &str) -> Result<(), Refusal> {
        if text.trim().is_empty() {
            return Ok(());
        }
        let (head, twins) = twin::split(text);
        if twins.iter().any(|(_, change)| twin::is_change(change)) {
            twins.iter().for_each(|(label, change)| self.twin(label, change, self.record.line));
            return self.remark(head);
        }
        let unlabelled =
            pattern!(r"(?i)^\s*((key|solution|lösung|schlüssel)\s*:\s*)?").replace(text, "");
        let has_key = pattern!(r"(^|\s)1\. ?[^\s.?]+(\s|$)").is_match(&unlabelled);
        if has_key && movetext::starts_with_move(&unlabelled) {
            self.prose.solution.get_or_insert(unlabelled.into());
        }
        let text = composed(&with_dotted_counts(text));
        for sentence in sentences(&text) {
            if let Some(count) = particulars::bare_count(sentence) {
                self.builder.count(&count)?;
            } else if sentence.eq_ignore_ascii_case("duplex") {
                self.rules(sentence)?;
            } else if is_among("retro retractor", sentence) {
                self.keywords(sentence);
            } else if rule_names::is_bare(sentence) {
                self.prose.bare_rules.push(sentence.into());
            }
        }
        find_statements(&text, Place::Remark, &mut self.prose.statements);
        Ok(())
    }

    /// Enters free text that is likely to be about the problem, and is too uncertain to be obeyed.
    pub(crate) fn possible_remark(&mut self, text: &str) {
        find_statements(text, Place::Remark, &mut self.prose.statements);
    }

    /// Enters free text that is about something else, and may still name a rule.
    pub(crate) fn aside(&mut self, text: &str) {
        find_statements(text, Place::Aside, &mut self.prose.statements);
    }

    /// Enters an aside of which only the rules count. In a solution text, for example, the letters
    /// `a)` and `b)` are left to the comparison of the solutions.
    pub(crate) fn aside_about_rules(&mut self, text: &str) {
        self.prose.statements.extend(statements_about_rules(text));
    }

    /// Keywords mostly name themes, but also rules and kinds of play.
    pub(super) fn weigh_keyword(&mut self, keyword: &str) {
        self.aside(keyword);
        if particulars::says_unsound(keyword) {
            self.record.intention.labelled_unsound = true;
        }
    }

    /// Enters the counts of units, such as `(4+3)`, that are printed under a diagram as a check on
    /// it. The rest of the text is returned.
    pub(super) fn take_counts_of_units(&mut self, text: &str) -> String {
        let (counts, rest) = particulars::split_counts_of_units(text);
        for (count, source) in counts {
            self.prose.statements.insert(Statement::Units { count, is_sure: true }, quoted(source));
        }
        rest
    }

    /// A remark is a weak ground for a rule, so a fault under that rule is no C-.
    pub(super) fn obey_rules_in_remarks(&mut self) -> Result<(), Refusal> {
        let mut remarks = std::mem::take(&mut self.prose.bare_rules);
        remarks.sort();
        remarks.dedup();
        let declared = conditions_of(&self.declared_rules);
        for text in remarks.iter().filter(|it| !rule_names::is_declared(it, &declared)) {
            let name = quoted(text);
            self.builder.doubt(format!("only a remark names {name}, which was taken for a rule"));
            self.rules(text)?;
        }
        Ok(())
    }

    pub(super) fn enter_solution_in_remark(&mut self) {
        if let Some(text) = self.prose.solution.take()
            && self.record.intention.text.trim().is_empty()
        {
            self.builder.doubt(format!("the remark {} was taken for the solution", quoted(&text)));
            self.record.intention.text = text;
        }
    }

    /// The user's stipulation is for records that state none, and free text may state one after all.
    pub(super) fn doubt_usual_stipulation(&mut self, usual: &str) {
        for (statement, source) in &self.prose.statements {
            if let Statement::PossibleStipulation(other) = statement
                && stipulation::normalised(usual).as_ref() != Some(other)
            {
                self.builder
                    .doubt(format!("{source} may give it another stipulation than {usual}"));
            }
        }
    }
}
