//! Shares out the lines of a text among the twins, the halves of a duplex and the set play.

use super::claim::{Claim, Role};
use super::outcome::Outcome;
use super::stated_line::{StatedLine, Weight};
use crate::problem::Count;

/// What the record says about one part.
pub(super) struct Expectation<'a> {
    pub(super) count: Option<&'a Count>,
    /// The count would be right for all parts together.
    pub(super) count_may_be_total: bool,
    pub(super) intended: Vec<&'a StatedLine>,
    /// The intended lines that solve another twin, as when a record rotates the board the other
    /// way.
    pub(super) misplaced: Vec<&'a StatedLine>,
    pub(super) cooks: Vec<&'a StatedLine>,
    pub(super) tries: Vec<&'a StatedLine>,
    /// A number of solutions that the text hints at without giving them for this part.
    pub(super) may_mean: Option<usize>,
    pub(super) word_of_fault: Option<&'a str>,
    pub(super) is_set_play: bool,
    pub(super) is_text_opaque: bool,
    pub(super) is_labelled_unsound: bool,
    pub(super) has_no_place_for_count: bool,
}

impl Claim {
    /// What the record says about each part, in the order of the parts.
    pub(super) fn expectations(&self, outcomes: &[Outcome]) -> Vec<Expectation<'_>> {
        let mut lines = vec![vec![]; outcomes.len()];
        for stated_line in self.stated_lines.iter().filter(|it| it.is_solution()) {
            self.parts_of(stated_line, outcomes)
                .into_iter()
                .for_each(|index| lines[index].push(stated_line));
        }
        let mut expectations: Vec<_> = (lines.into_iter().enumerate())
            .map(|(index, lines)| self.expectation(index, lines, outcomes))
            .collect();
        // A text may give the solutions of one twin, and leave the others to the reader.
        let claimed = |expected: &Expectation| {
            expected.intended.iter().filter(|it| it.weight != Weight::Mentioned).count()
        };
        let most = expectations.iter().map(claimed).max();
        for expected in expectations.iter_mut().filter(|it| it.intended.is_empty()) {
            expected.may_mean = expected.may_mean.max(most);
        }
        expectations
    }

    fn expectation<'a>(
        &'a self,
        index: usize,
        lines: Vec<&'a StatedLine>,
        outcomes: &[Outcome],
    ) -> Expectation<'a> {
        let part = &self.parts[index];
        let is_set_play = part.role == Role::SetPlay;
        let (cooks, mut intended): (Vec<_>, Vec<_>) = lines.into_iter().partition(|it| it.cook);
        let count = self.count.as_ref().filter(|_| !is_set_play);
        // Where enough keys are marked, the first moves without a mark are no keys, unless a label
        // that Galley does not know may call them so.
        let marked = intended.iter().filter(|stated_line| stated_line.marked).count();
        if outcomes[index].is_battle() && marked >= count.map_or(1, |count| count.beginnings(1)) {
            let is_labelled =
                |stated_line: &StatedLine| stated_line.doubt.as_ref().is_some_and(|it| it.is_label);
            intended.retain(|stated_line| {
                stated_line.marked || stated_line.is_announced || is_labelled(stated_line)
            });
        }
        let solves_any = |it: &&StatedLine| outcomes.iter().any(|outcome| outcome.is_solved_by(it));
        let total = outcomes.iter().map(|outcome| outcome.answers.len()).sum();
        let is_open = !self.bad_twins.is_empty() || outcomes.iter().any(|it| !it.is_complete);
        let has_parts = outcomes.len() + self.bad_twins.len() > 1;
        // A try says nothing of where it belongs, so it needs a heading unless there is one part.
        let is_own_try = |it: &&StatedLine| {
            let is_alone = self.parts.iter().filter(|other| other.twin == part.twin).count() == 1;
            it.is_try && it.twin.as_ref().map_or(!has_parts, |twin| *twin == part.twin && is_alone)
        };
        Expectation {
            count,
            count_may_be_total: has_parts && count.is_some_and(|it| is_open || it.lines() == total),
            misplaced: intended.iter().copied().filter(solves_any).collect(),
            intended,
            cooks,
            tries: self.stated_lines.iter().filter(is_own_try).collect(),
            may_mean: self.count_in_text.filter(|_| !is_set_play),
            word_of_fault: self.word_of_fault.as_deref(),
            is_set_play,
            is_text_opaque: self.text_is_opaque,
            is_labelled_unsound: self.labelled_unsound,
            has_no_place_for_count: self.has_no_place_for_count,
        }
    }

    /// The parts to which a line of the text belongs. Headings are often missing, and the halves
    /// of a duplex have none; then a line belongs where it works, or else where it can be played.
    fn parts_of(&self, stated_line: &StatedLine, outcomes: &[Outcome]) -> Vec<usize> {
        let is_stray = self.missing_twin(stated_line).is_some();
        let may_belong = |&index: &usize| {
            let part = &self.parts[index];
            let is_late = part.role == Role::SetPlay || outcomes[index].starts_late();
            (is_stray || stated_line.twin.as_ref().is_none_or(|twin| *twin == part.twin))
                && if stated_line.late { is_late } else { part.role != Role::SetPlay }
        };
        let parts: Vec<_> = (0..self.parts.len()).filter(may_belong).collect();
        if parts.len() == 1 && !is_stray {
            return parts;
        }
        let solved: Vec<_> = parts
            .iter()
            .copied()
            .filter(|&index| outcomes[index].is_solved_by(stated_line))
            .collect();
        // It may yet prove to be the solution of a part that is still being searched.
        if !solved.is_empty() || is_stray || parts.iter().any(|&it| !outcomes[it].is_complete) {
            return solved;
        }
        let playable = parts.iter().find(|&&index| outcomes[index].is_playable(stated_line));
        Vec::from_iter(playable.or(parts.first()).copied())
    }

    /// The twin under whose heading a line stands, if the record does not have it.
    pub(super) fn missing_twin<'a>(&self, stated_line: &'a StatedLine) -> Option<&'a str> {
        stated_line.twin.as_deref().filter(|twin| self.parts.iter().all(|part| part.twin != *twin))
    }
}
