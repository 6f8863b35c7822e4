//! The solutions that one search found, in a form that can be compared with the text.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Strictness;
use super::lines::Lines;
use super::move_pattern::MovePattern;
use super::replay::Replay;
use super::stated_line::StatedLine;
use super::variations;
use crate::board::Square;
use crate::limits::{self, Allowance};
use crate::problem::{Count, Task};
use crate::rules::{Manner, MoveId, MoveSummary};
use crate::solver::Solution;
use crate::split::{Coverage, Ledger};
use crate::stipulation::LineShape;

/// Lines that count as one solution, such as two that differ only in the promotion on the last
/// move.
pub(super) struct Answer<'a> {
    /// The index of its first line among all lines.
    line: usize,
    pub(super) first: &'a Solution,
    pub(super) is_short: bool,
}

/// The outcome of one search, ready to be compared with the text.
pub(super) struct Outcome<'a> {
    lines: Lines<'a>,
    /// For each line, the answer that it belongs to.
    places: Vec<usize>,
    /// For each line of the general search, the number of half moves before its first defence.
    first_defences: Vec<Option<usize>>,
    /// If the search was stopped for having too many solutions, there may be more than these.
    pub(super) answers: Vec<Answer<'a>>,
    pub(super) is_complete: bool,
    /// What the search has proved, if it is unfinished and all its solutions are reported.
    pub(super) coverage: Option<Coverage>,
    pub(super) has_promotion_choice: bool,
    /// Lines that differ from an earlier one by a choice after a defence.
    pub(super) duals: Vec<&'a Solution>,
    /// The limit on the number of solutions, if the search has found more than that. Such a search
    /// is called a flood.
    pub(super) flood: Option<usize>,
    /// The same limit, if a few solutions have passed it by their many variations.
    pub(super) flood_of_variations: Option<usize>,
    /// The work that may be spent on what explains a verdict and does not decide it.
    pub(super) extras: &'a Allowance,
}

/// What lines that differ only in their last move must share besides, to be one answer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum GroupKey {
    Nothing,
    /// The squares of a promotion.
    Route(Square, Square),
}

fn but_last(solution: &Solution) -> &[MoveId] {
    solution.moves.split_last().map_or(&[], |(_, beginning)| beginning)
}

/// A quick test on the text. It is true of every line with a promotion, and of a few others.
fn may_promote(solution: &Solution) -> bool {
    solution.text.split('=').skip(1).any(|after| after.starts_with(char::is_alphanumeric))
}

impl<'a> Outcome<'a> {
    /// In a flood, this many answers prove that there are too many, unless the record intends more.
    /// Beyond that, moves are no longer replayed to tell answers apart.
    const PLENTY: usize = 100;

    pub(super) fn of(
        ledger: &'a Ledger,
        strictness: Strictness,
        count: Option<&Count>,
        is_set_play: bool,
        extras: &'a Allowance,
    ) -> Outcome<'a> {
        let found = ledger.found().len();
        // Where there is a quick set play, the slower ones are merely the solutions less a tempo.
        let shortest = ledger.found().first().map(|solution| solution.stage);
        let solutions =
            ledger.found().iter().filter(|it| !is_set_play || Some(it.stage) == shortest);
        let lines = Lines::new(ledger.solver(), solutions.collect());
        let flood = Some(strictness.most_solutions).filter(|&cap| found > cap);
        let is_whole = ledger.is_complete() && !lines.solver.task().is_restricted();
        let is_complete = is_whole && flood.is_none() && !ledger.is_undecided;
        let mut coverage = None;
        if !ledger.is_complete() && flood.is_none() {
            extras.spend_aside(|| coverage = ledger.coverage());
        }
        let (places, answers, has_promotion_choice, duals) = Default::default();
        let mut outcome = Outcome {
            lines,
            places,
            first_defences: vec![],
            answers,
            is_complete,
            coverage,
            has_promotion_choice,
            duals,
            flood,
            flood_of_variations: None,
            extras,
        };
        let counts_every_line = count.is_some_and(|it| it.lines() == found);
        let shape = outcome.lines.solver.shape();
        match shape.as_graph().is_some() || shape.reciprocal_goal().is_some() {
            true => outcome.gather_variations(strictness, counts_every_line),
            false => outcome.gather_answers(strictness, count, counts_every_line),
        }
        outcome
    }

    /// Gathers answers of which each may have many lines.
    fn gather_variations(&mut self, strictness: Strictness, counts_every_line: bool) {
        let forgives_promotions =
            !self.is_battle() && !counts_every_line && !strictness.promotion_choice_is_fault;
        let placings = variations::place(&self.lines, forgives_promotions);
        let full: FxHashSet<_> =
            placings.iter().filter(|it| !it.is_short).map(|it| it.trunk).collect();
        for (line, placing) in placings.iter().enumerate() {
            let first = self.lines.solutions[line];
            // A solution is short if all variations of any one part are. A variation that has not
            // been searched yet may have the full length.
            let is_short =
                placing.is_surely_short || self.is_complete && !full.contains(&placing.trunk);
            // A solution is shown by its short line or, failing that, by one of full length.
            let is_better = |answer: &Answer| {
                !answer.is_short
                    && (is_short || placings[answer.line].is_short && !placing.is_short)
            };
            match self.answers.get_mut(placing.solution) {
                Some(answer) if is_better(answer) => *answer = Answer { line, first, is_short },
                Some(_) => {}
                None => self.answers.push(Answer { line, first, is_short }),
            }
            self.first_defences.push(placing.first_defence);
            self.has_promotion_choice |= placing.has_promotion_choice;
            self.duals.extend(placing.is_dual.then_some(first));
            self.places.push(placing.solution);
        }
        if self.flood.is_some_and(|cap| self.answers.len() <= cap) {
            self.flood_of_variations = self.flood.take();
        }
    }

    fn gather_answers(
        &mut self,
        strictness: Strictness,
        count: Option<&Count>,
        counts_every_line: bool,
    ) {
        let (solutions, shape) = (&self.lines.solutions, self.lines.solver.shape());
        let forgives = !shape.is_battle() && !counts_every_line;
        // The last move of self and reflex play is the opponent's choice: a variation, not a dual.
        let is_compelled = forgives && shape.as_line().is_some_and(LineShape::is_self_or_reflex);
        let forgives_promotions =
            forgives && !is_compelled && !strictness.promotion_choice_is_fault;
        let promoting = solutions.iter().filter(|it| forgives_promotions && may_promote(it));
        let before_promotions: FxHashSet<_> = promoting.map(|it| but_last(it)).collect();
        let plenty = self.flood.map(|_| count.map_or(0, Count::lines).max(Outcome::PLENTY));
        let (mut places, mut are_replayed) = (FxHashMap::default(), FxHashMap::default());
        let last_stage = *shape.stages().end();
        for (line, &solution) in solutions.iter().enumerate() {
            let beginning = but_last(solution);
            // Taking all last moves for one choice of promotion can only give too few answers.
            let is_replayed = || plenty.is_none_or(|plenty| self.answers.len() <= plenty);
            let group_key = if is_compelled {
                Some(GroupKey::Nothing)
            } else if !before_promotions.contains(beginning) {
                None
            } else if !*are_replayed.entry(beginning).or_insert_with(is_replayed) {
                Some(GroupKey::Nothing)
            } else {
                let last = self.lines.summary(line, beginning.len());
                let promotion = last.filter(|it| it.promotion.is_some() && !it.has_effects);
                promotion.map(|it| GroupKey::Route(it.from, it.to))
            };
            let new = self.answers.len();
            let place = group_key.map_or(new, |it| *places.entry((beginning, it)).or_insert(new));
            if place == new {
                self.answers.push(Answer {
                    line,
                    first: solution,
                    is_short: solution.stage < last_stage,
                });
            } else {
                self.has_promotion_choice |= group_key != Some(GroupKey::Nothing);
            }
            self.places.push(place);
        }
    }

    /// Whether there are more answers than `count` only because the same lines fulfil several parts
    /// of the stipulation, as they may under `&`.
    pub(super) fn shares_lines_among(&self, count: usize) -> bool {
        let texts = || self.lines.solutions.iter().map(|it| &it.text).collect::<FxHashSet<_>>();
        self.lines.solver.shape().as_graph().is_some() && texts().len() <= count
    }

    /// Some of the solutions that castle or capture en passant.
    pub(super) fn lines_with_rights(&self, most: usize) -> Vec<String> {
        let needs_right =
            |it: MoveSummary| matches!(it.manner, Manner::Castling | Manner::EnPassant);
        let answers =
            self.answers.iter().filter(|it| self.lines.summaries(it.line).any(needs_right));
        let mut texts = vec![];
        self.extras
            .spend_aside(|| answers.take(most).for_each(|it| texts.push(it.first.text.clone())));
        texts
    }

    pub(super) fn task(&self) -> &Task {
        self.lines.solver.task()
    }

    pub(super) fn is_battle(&self) -> bool {
        self.task().stipulation.is_battle()
    }

    pub(super) fn starts_late(&self) -> bool {
        self.lines.solver.task().stipulation.starts_late()
    }

    fn patterns(&self, stated_line: &StatedLine) -> Option<Vec<MovePattern>> {
        let patterns: Vec<_> =
            stated_line.moves.iter().map(|it| MovePattern::parse(it)).collect::<Option<_>>()?;
        patterns.iter().any(|pattern| *pattern != MovePattern::Any).then_some(patterns)
    }

    /// The answers that begin as the stated line does.
    pub(super) fn matches(&self, stated_line: &StatedLine) -> Vec<usize> {
        let Some(patterns) = self.patterns(stated_line) else { return vec![] };
        let lines = self.lines.fitting(&patterns).into_iter();
        let mut answers: Vec<_> = lines.map(|line| self.places[line]).collect();
        answers.sort_unstable();
        answers.dedup();
        answers
    }

    pub(super) fn is_solved_by(&self, stated_line: &StatedLine) -> bool {
        !self.matches(stated_line).is_empty()
    }

    /// Whether the stated line follows a solution as far as a defence, so that it can only be wrong
    /// about a variation.
    pub(super) fn reaches_a_variation(&self, stated_line: &StatedLine) -> bool {
        let Some(patterns) = self.patterns(stated_line) else { return false };
        let lengths: FxHashSet<_> = self.first_defences.iter().flatten().copied().collect();
        lengths.into_iter().filter(|length| (1..=patterns.len()).contains(length)).any(|length| {
            let lines = self.lines.fitting(&patterns[..length]);
            lines.into_iter().any(|line| self.first_defences[line] == Some(length))
        })
    }

    pub(super) fn may_hide_short_keys(&self) -> bool {
        self.lines.solver.shape().as_graph().is_some()
            && self.lines.solver.task().tree().may_hide_short_keys()
    }

    /// Whether a count could mean the lines of the solutions, each variation and ending by itself.
    pub(super) fn may_have_lines(&self, count: usize) -> bool {
        !self.first_defences.is_empty() && count <= self.first_defences.len()
    }

    pub(super) fn replay(&self) -> Replay<'_> {
        Replay(&*self.lines.solver)
    }

    /// Whether the stated line can be played from the diagram at all.
    pub(super) fn is_playable(&self, stated_line: &StatedLine) -> bool {
        !self.replay().readings(stated_line).is_empty()
    }

    /// Whether the solutions of help or series play branch where the count says. Two lines with
    /// different first moves fit `2.1.1.1`, and do not fit `1.2.1.1`.
    pub(super) fn branches_as(&self, count: &Count) -> bool {
        if self.answers.len() < 2 {
            let length = self.answers.first().map_or(0, |answer| answer.first.moves.len());
            return (1..=length).all(|length| count.beginnings(length) == 1);
        }
        let lines: Vec<_> = self.answers.iter().map(|answer| self.summaries(answer)).collect();
        // The lines are sorted, so those that begin alike stand together.
        let beginnings =
            |length| lines.chunk_by(|one, other| one[..length] == other[..length]).count();
        let shortest = lines.iter().map(|line| line.len()).min().unwrap_or(0);
        (1..=shortest).all(|length| beginnings(length) == count.beginnings(length))
    }

    /// Whether any two solutions of help or series play differ in their first move and in at least
    /// half of all their moves.
    pub(super) fn is_free_of_duals(&self) -> bool {
        let mut earlier: Vec<Vec<MoveSummary>> = vec![];
        self.answers.len() < 2
            || self.answers.iter().map(|answer| self.summaries(answer)).all(|other| {
                limits::work(earlier.len());
                let is_free = earlier.iter().all(|one| {
                    one.first() != other.first()
                        && 2 * one.iter().filter(|it| other.contains(it)).count() <= one.len()
                });
                earlier.push(other);
                is_free
            })
    }

    fn summaries(&self, answer: &Answer) -> Vec<MoveSummary> {
        self.lines.summaries(answer.line).collect()
    }
}
