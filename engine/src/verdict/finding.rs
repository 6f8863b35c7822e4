//! The verdict on one part of a problem.
//!
//! A C- needs proof, so wherever the record can be read in two ways the verdict is `unclear`.

use std::collections::{BTreeMap, BTreeSet};

use super::Verdict;
use super::expectation::Expectation;
use super::outcome::Outcome;
use super::stated_line::{Doubt, StatedLine, Weight};
use crate::refusal::quoted;
use crate::solver::Solution;

pub(super) const MOST_WITNESSES: usize = 3;
/// Where a format cannot state a count, this many solutions may still be what the composer meant.
/// A knight's wheel has eight.
const A_FEW: usize = 8;

pub(super) struct Finding {
    pub(super) verdict: Verdict,
    pub(super) message: String,
    pub(super) witness: Vec<String>,
}

impl Finding {
    pub(super) fn without_witness(verdict: Verdict, message: impl Into<String>) -> Finding {
        Finding { verdict, message: message.into(), witness: vec![] }
    }
}

/// The solutions of one part, set against what the record says of them. An answer is named by its
/// place in the outcome.
pub(super) struct Comparison<'a> {
    outcome: &'a Outcome<'a>,
    expected: &'a Expectation<'a>,
    /// The answers that the text calls cooks.
    labelled: BTreeSet<usize>,
    /// The answers that the text gives, perhaps with a doubt.
    listed: BTreeSet<usize>,
    /// The other answers.
    unlisted: Vec<usize>,
    /// The answers that only a doubtful line gives.
    doubted: Vec<(usize, &'a Doubt)>,
    /// The lines that can be played and are no solution, as far as the search has gone.
    failing: Vec<&'a StatedLine>,
    /// The lines that cannot be played, that solve another part, or that are wrong only in a
    /// variation.
    illegible: Vec<&'a StatedLine>,
    /// How many lines are written differently from another that fits the same answer, and might
    /// mean an answer that is not listed.
    ambiguous: usize,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(outcome: &'a Outcome<'a>, expected: &'a Expectation<'a>) -> Comparison<'a> {
        let labelled: BTreeSet<_> =
            expected.cooks.iter().flat_map(|it| outcome.matches(it)).collect();
        let (mut listed, mut doubted, mut unmatched) = (BTreeSet::new(), vec![], vec![]);
        // The lines with the least doubt go first, so that prose which quotes one of them adds no
        // doubt.
        let mut stated_lines = expected.intended.clone();
        stated_lines
            .sort_by_key(|stated_line| stated_line.doubt.as_ref().map(|doubt| doubt.is_label));
        let (mut listed_by, mut ambiguous) = (BTreeMap::new(), 0);
        for stated_line in stated_lines {
            // A stated line accounts for one answer. If it fits several, the others are duals.
            let rank = |index: &usize| (!listed.contains(index), labelled.contains(index));
            let matches = outcome.matches(stated_line);
            match matches.iter().copied().min_by_key(rank) {
                Some(index) if listed.insert(index) => {
                    listed_by.insert(index, stated_line);
                    doubted.extend(stated_line.doubt.as_ref().map(|doubt| (index, doubt)))
                }
                Some(index) => {
                    let (moves, earlier) = (&stated_line.moves, &listed_by[&index].moves);
                    let is_another = moves.len() == earlier.len() && moves != earlier;
                    let fits_more = matches.iter().any(|it| !listed.contains(it));
                    ambiguous += usize::from(is_another && fits_more && !outcome.is_battle());
                }
                None => unmatched.push(stated_line),
            }
        }
        unmatched
            .retain(|stated_line| stated_line.weight != Weight::Mentioned || listed.is_empty());
        let (failing, illegible) = unmatched.into_iter().partition(|it| {
            outcome.is_playable(it)
                && !expected.misplaced.contains(it)
                && !outcome.reaches_a_variation(it)
        });
        let unlisted = (0..outcome.answers.len()).filter(|it| !listed.contains(it)).collect();
        Comparison {
            outcome,
            expected,
            labelled,
            listed,
            unlisted,
            doubted,
            failing,
            illegible,
            ambiguous,
        }
    }

    pub(super) fn finding(&self) -> Finding {
        let fault = (self.no_solution())
            .or_else(|| self.short_solution())
            .or_else(|| self.failed_intention())
            .or_else(|| self.cook());
        fault.or_else(|| self.unfinished()).unwrap_or_else(|| match self.doubt() {
            Some(doubt) => unclear(doubt),
            None => Finding::without_witness(Verdict::Sound, self.solutions(self.found())),
        })
    }

    /// Whether the verdict rests on the assumption that there is to be one solution.
    pub(super) fn assumes_one_solution(&self) -> bool {
        let Expectation { count, intended, is_set_play, .. } = self.expected;
        count.is_none() && intended.is_empty() && !is_set_play && !self.may_all_be_intended()
    }

    fn found(&self) -> usize {
        self.outcome.answers.len()
    }

    /// How many answers the record's count calls for.
    fn stated(&self) -> Option<usize> {
        let count = self.expected.count?;
        Some(if self.outcome.is_battle() { count.beginnings(1) } else { count.lines() })
    }

    /// How many answers there may be, by the count or else by the text.
    fn intended(&self) -> usize {
        // Beside another key, one that fails may be a try without its question mark.
        let failing = if self.outcome.is_battle() { 0 } else { self.failing.len() };
        let in_text = self.listed.len() + self.ambiguous + self.illegible.len() + failing;
        self.stated().unwrap_or(in_text.max(1))
    }

    /// A failing line that the text gives as a solution beyond doubt.
    fn failing_claim(&self) -> Option<&'a StatedLine> {
        let has_rivals = self.outcome.is_battle() && self.expected.intended.len() > 1;
        let is_claim =
            |it: &&StatedLine| it.weight == Weight::Claimed && (it.marked || !has_rivals);
        self.failing.iter().copied().find(is_claim)
    }

    fn no_solution(&self) -> Option<Finding> {
        if self.found() > 0 || !self.outcome.is_complete {
            return None;
        }
        Some(match (self.expected.is_set_play, self.failing_claim()) {
            (false, Some(stated_line)) => {
                let Finding { message, witness, .. } = self.fails(stated_line);
                let message = format!("no solution; {message}");
                Finding { verdict: Verdict::NoSolution, message, witness }
            }
            (false, None) => Finding::without_witness(Verdict::NoSolution, "no solution"),
            (true, Some(stated_line)) => self.fails(stated_line),
            (true, None) => unclear("announced, but there is none".into()),
        })
    }

    fn short_solution(&self) -> Option<Finding> {
        let short: Vec<_> =
            (0..self.found()).filter(|&index| self.outcome.answers[index].is_short).collect();
        (!short.is_empty() && !self.expected.is_set_play).then(|| {
            let message =
                format!("{} in fewer moves: {}", self.at_least(short.len()), self.name(&short));
            self.fault(Verdict::Short, message, &short)
        })
    }

    fn failed_intention(&self) -> Option<Finding> {
        if !self.outcome.is_complete {
            return None;
        }
        // Where the other lines are all that is called for, one that fails may be a try.
        let called_for = self.stated().or(self.outcome.is_battle().then_some(1));
        let is_needed = called_for.is_none_or(|number| self.listed.len() < number);
        if let Some(stated_line) = self.failing_claim().filter(|_| is_needed) {
            return Some(self.fails(stated_line));
        }
        self.stated().filter(|&stated| self.found() < stated).map(|stated| {
            if self.expected.count_may_be_total {
                unclear(format!("{}, perhaps for all parts together", self.tally()))
            } else if self.outcome.may_have_lines(stated) {
                unclear(format!("{}, perhaps counting variations or endings", self.tally()))
            } else {
                Finding::without_witness(Verdict::IntentionFails, self.tally())
            }
        })
    }

    fn cook(&self) -> Option<Finding> {
        let (unlisted, has_count) = (&self.unlisted, self.expected.count.is_some());
        let has_extra = self.found() > self.intended() && !self.may_all_be_intended();
        // Whether or not the composer's line turns out to work, another one is a fault.
        let replaces_claim = !has_count && self.failing_claim().is_some() && !unlisted.is_empty();
        if has_extra && self.outcome.shares_lines_among(self.intended()) {
            return Some(unclear(format!(
                "{}, since a line counts in each part that it fulfils",
                self.tally()
            )));
        } else if has_extra || replaces_claim {
            // Unless the text gives the composer's solution, nobody can say which are the cooks.
            let tally = self.tally();
            let message = match (unlisted.len(), self.listed.is_empty() && self.failing.is_empty())
            {
                (0, _) => tally,
                (_, true) => format!("{tally}: {}", self.name(unlisted)),
                (1, false) => format!("{tally}; cook {}", self.name(unlisted)),
                (_, false) => format!("{tally}; cooks {}", self.name(unlisted)),
            };
            return Some(self.fault(Verdict::Cooked, message, unlisted));
        }
        if self.found() < 2 {
            return None;
        }
        if let Some(index) = self.called_cook() {
            let message = format!("the text's cook {} works", self.name(&[index]));
            return Some(self.fault(Verdict::Cooked, message, &[index]));
        }
        let confirms_label = self.expected.is_labelled_unsound && self.outcome.is_battle();
        (confirms_label && !has_count).then(|| {
            let keys: Vec<_> = (0..self.found()).collect();
            let (number, names) = (self.at_least(keys.len()), self.name(&keys));
            let message = format!("{number}, in a record that calls itself unsound: {names}");
            self.fault(Verdict::Cooked, message, &keys)
        })
    }

    fn called_cook(&self) -> Option<usize> {
        self.unlisted.iter().copied().find(|index| self.labelled.contains(index))
    }

    /// In help and series play without a count, whether the record may mean more solutions than
    /// its text was seen to give.
    fn may_all_be_intended(&self) -> bool {
        let (outcome, expected, found) = (self.outcome, self.expected, self.found());
        if expected.count.is_some() || outcome.is_battle() || outcome.flood.is_some() || found < 2 {
            return false;
        }
        expected.is_text_opaque
            || expected.may_mean.is_some_and(|number| found <= number)
            || expected.has_no_place_for_count && found <= A_FEW && outcome.is_free_of_duals()
    }

    fn unfinished(&self) -> Option<Finding> {
        (!self.outcome.is_complete).then(|| {
            let found = self.solutions(self.found());
            let task = self.outcome.task();
            let message = match (task.is_restricted(), self.outcome.flood_of_variations) {
                (true, _) => format!(
                    "{found} in a search restricted by{}{}",
                    task.restrictions, task.move_range
                ),
                (false, Some(cap)) => format!("{found} so far, with more than {cap} lines in all"),
                (false, None) => format!("{found} so far{}", self.proved()),
            };
            Finding::without_witness(Verdict::Incomplete, message)
        })
    }

    /// What an unfinished search has proved, to follow the number of its solutions.
    fn proved(&self) -> String {
        let mut text = String::new();
        if self.outcome.is_battle() && self.found() > 0 {
            text += &format!(": {}", self.name(&(0..self.found()).collect::<Vec<_>>()));
        }
        let none = if self.found() > 0 { "no other" } else { "none" };
        for clause in self.outcome.coverage.iter().flat_map(|it| it.clauses(none)) {
            text += &format!("; {clause}");
        }
        text
    }

    /// Why a complete search that shows no fault still gives no C+.
    fn doubt(&self) -> Option<String> {
        let (outcome, expected) = (self.outcome, self.expected);
        let solutions = self.solutions(self.found());
        // Without a count, only the text can show that several solutions are intended.
        let rests_on_text = expected.count.is_none() && self.found() > 1;
        let doubted = self.doubted.iter().find(|(_, doubt)| doubt.is_label || rests_on_text);
        Some(if expected.is_text_opaque && expected.count.is_none() {
            format!("{solutions}, but the text shows no solution to compare")
        } else if self.called_cook().is_some() {
            "the text calls the only solution a cook".into()
        } else if let Some(stated_line) = self.illegible.first() {
            let fault = match outcome.reaches_a_variation(stated_line) {
                true => "is no quickest way to go on after its defence",
                false => "does not fit the position",
            };
            format!("the text's {} {fault}", show(stated_line))
        } else if let Some(stated_line) = self.failing.first() {
            match stated_line.marked && outcome.is_battle() {
                true => format!("the text also marks {} as a key, which fails", show(stated_line)),
                false => format!("the text's {} fails, and may be a try", show(stated_line)),
            }
        } else if rests_on_text && outcome.is_battle() {
            format!("{} keys, all in the text, but no count is stated", self.found())
        } else if let Some((index, doubt)) = doubted {
            format!("{solutions}; in the text, {} {}", self.name(&[*index]), doubt.cause)
        } else if rests_on_text && !self.unlisted.is_empty() {
            format!("{solutions}, and the record does not say how many are intended")
        } else if let Some(words) = expected.word_of_fault.filter(|_| rests_on_text) {
            format!("{solutions}, no count is stated, and the text says {words}")
        } else if !outcome.is_battle()
            && !expected
                .count
                .map_or_else(|| outcome.is_free_of_duals(), |it| outcome.branches_as(it))
        {
            // A text is often a solver's output, with the duals in it.
            format!("{solutions}, but some may be duals of others")
        } else {
            return None;
        })
    }

    fn tally(&self) -> String {
        let basis = if self.assumes_one_solution() { "assumed" } else { "intended" };
        format!("{}, {} {basis}", self.at_least(self.found()), self.intended())
    }

    /// A number of solutions that stays true if the search goes on.
    fn at_least(&self, count: usize) -> String {
        let is_capped = self.outcome.flood.is_some() && count == self.found();
        let prefix = if self.outcome.is_complete || is_capped { "" } else { "at least " };
        format!("{prefix}{}", self.solutions(count))
    }

    fn solutions(&self, count: usize) -> String {
        match (count, self.outcome.flood) {
            (_, Some(cap)) if count == self.found() => format!("more than {cap} solutions"),
            (0, _) => "no solution".into(),
            (1, _) => "1 solution".into(),
            _ => format!("{count} solutions"),
        }
    }

    /// The first few of these answers. Whole lines are long, so fewer of them.
    fn name(&self, answers: &[usize]) -> String {
        let (most, mark) = if self.outcome.is_battle() { (MOST_WITNESSES, "!") } else { (2, "") };
        let name = |&index: &usize| {
            let Solution { stage, moves, text } = self.outcome.answers[index].first;
            // A fairy line has no shorter form, and may take long to play over.
            match self.outcome.task().is_orthodox() {
                true => self.outcome.replay().short(*stage, moves) + mark,
                false => format!("{text}{mark}"),
            }
        };
        let more = (answers.len() > most).then(|| "...".into());
        answers.iter().take(most).map(name).chain(more).collect::<Vec<_>>().join(", ")
    }

    fn fails(&self, stated_line: &StatedLine) -> Finding {
        let replay = self.outcome.replay();
        let refuted = self.outcome.extras.spend_aside(|| match &replay.readings(stated_line)[..] {
            [line] => Some(replay.refute(line)),
            _ => None,
        });
        let unexplained =
            || (format!("the composer's {} does not solve it", show(stated_line)), None);
        let (message, witness) = refuted.flatten().unwrap_or_else(unexplained);
        Finding { verdict: Verdict::IntentionFails, message, witness: Vec::from_iter(witness) }
    }

    fn fault(&self, verdict: Verdict, message: String, witnesses: &[usize]) -> Finding {
        let shown = witnesses.iter().take(MOST_WITNESSES);
        let witness = shown.map(|&it| self.outcome.answers[it].first.text.clone()).collect();
        Finding { verdict, message, witness }
    }
}

fn unclear(message: String) -> Finding {
    Finding::without_witness(Verdict::Unclear, message)
}

fn show(stated_line: &StatedLine) -> String {
    quoted(&format!(
        "1.{}{}",
        if stated_line.late { ".." } else { "" },
        stated_line.moves.join(" ")
    ))
}
