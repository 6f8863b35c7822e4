//! Shares out the lines of a text among the twins, the halves of a duplex and the set play.

use super::claim::{Claim, Role};
use super::outcome::Outcome;
use super::sketch::{Sketch, Weight};
use crate::problem::Count;

/// What the record says about one part.
pub(super) struct Expectation<'a> {
    pub(super) count: Option<&'a Count>,
    /// The count would be right for all parts together.
    pub(super) count_may_be_total: bool,
    pub(super) intended: Vec<&'a Sketch>,
    /// Those of them that solve another twin, as when a record rotates the other way.
    pub(super) misplaced: Vec<&'a Sketch>,
    pub(super) cooks: Vec<&'a Sketch>,
    pub(super) tries: Vec<&'a Sketch>,
    /// A number of solutions that the text hints at without giving them for this part.
    pub(super) may_mean: Option<usize>,
    pub(super) word_of_fault: Option<&'a str>,
    pub(super) is_set_play: bool,
    pub(super) is_text_opaque: bool,
    pub(super) is_labelled_unsound: bool,
    pub(super) has_no_place_for_count: bool,
}

impl Claim {
    /// One for each part.
    pub(super) fn expectations(&self, outcomes: &[Outcome]) -> Vec<Expectation<'_>> {
        let mut lines = vec![vec![]; outcomes.len()];
        for sketch in self.sketches.iter().filter(|it| it.is_solution()) {
            self.homes(sketch, outcomes).into_iter().for_each(|home| lines[home].push(sketch));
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
        lines: Vec<&'a Sketch>,
        outcomes: &[Outcome],
    ) -> Expectation<'a> {
        let part = &self.parts[index];
        let is_set_play = part.role == Role::SetPlay;
        let (cooks, mut intended): (Vec<_>, Vec<_>) = lines.into_iter().partition(|it| it.cook);
        let count = self.count.as_ref().filter(|_| !is_set_play);
        // Where enough keys are marked, the first moves without a mark are no keys, unless a label
        // that Galley does not know may call them so.
        let marked = intended.iter().filter(|sketch| sketch.marked).count();
        if outcomes[index].is_battle() && marked >= count.map_or(1, |count| count.beginnings(1)) {
            let is_labelled = |sketch: &Sketch| sketch.doubt.as_ref().is_some_and(|it| it.is_label);
            intended.retain(|sketch| sketch.marked || sketch.is_announced || is_labelled(sketch));
        }
        let solves_any = |it: &&Sketch| outcomes.iter().any(|outcome| outcome.is_solved_by(it));
        let total = outcomes.iter().map(|outcome| outcome.answers.len()).sum();
        let is_open = !self.bad_twins.is_empty() || outcomes.iter().any(|it| !it.is_complete);
        let has_parts = outcomes.len() + self.bad_twins.len() > 1;
        // A try says nothing of where it belongs, so it needs a heading unless there is one part.
        let is_own_try = |it: &&Sketch| {
            let is_alone = self.parts.iter().filter(|other| other.twin == part.twin).count() == 1;
            it.is_try && it.twin.as_ref().map_or(!has_parts, |twin| *twin == part.twin && is_alone)
        };
        Expectation {
            count,
            count_may_be_total: has_parts && count.is_some_and(|it| is_open || it.lines() == total),
            misplaced: intended.iter().copied().filter(solves_any).collect(),
            intended,
            cooks,
            tries: self.sketches.iter().filter(is_own_try).collect(),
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
    fn homes(&self, sketch: &Sketch, outcomes: &[Outcome]) -> Vec<usize> {
        let is_stray = self.missing_twin(sketch).is_some();
        let may_be_home = |&home: &usize| {
            let part = &self.parts[home];
            let is_late = part.role == Role::SetPlay || outcomes[home].starts_late();
            (is_stray || sketch.twin.as_ref().is_none_or(|twin| *twin == part.twin))
                && if sketch.late { is_late } else { part.role != Role::SetPlay }
        };
        let homes: Vec<_> = (0..self.parts.len()).filter(may_be_home).collect();
        if homes.len() == 1 && !is_stray {
            return homes;
        }
        let solved: Vec<_> =
            homes.iter().copied().filter(|&home| outcomes[home].is_solved_by(sketch)).collect();
        // It may yet prove to be the solution of a part that is still being searched.
        if !solved.is_empty() || is_stray || homes.iter().any(|&it| !outcomes[it].is_complete) {
            return solved;
        }
        let playable = homes.iter().find(|&&home| outcomes[home].is_playable(sketch));
        Vec::from_iter(playable.or(homes.first()).copied())
    }

    /// The twin under whose heading a line stands, if the record does not have it.
    pub(super) fn missing_twin<'a>(&self, sketch: &'a Sketch) -> Option<&'a str> {
        sketch.twin.as_deref().filter(|twin| self.parts.iter().all(|part| part.twin != *twin))
    }
}
