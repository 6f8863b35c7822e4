//! What can make a whole record unclear although each of its parts has a verdict.

use super::claim::{Claim, Role};
use super::expectation::Expectation;
use super::outcome::Outcome;
use super::stated_line::StatedLine;

impl Claim {
    /// Why a record whose parts are all sound is no C+.
    pub(super) fn doubt_about_soundness(
        &self,
        expectations: &[Expectation],
        outcomes: &[Outcome],
    ) -> Option<String> {
        let works =
            |stated_line: &StatedLine| outcomes.iter().any(|it| it.is_solved_by(stated_line));
        let mut strays = self.stated_lines.iter().filter(|it| !it.cook && !it.is_try && !works(it));
        let numbers: Vec<_> = (self.parts.iter().zip(outcomes))
            .filter(|(part, _)| part.role != Role::SetPlay)
            .map(|(_, outcome)| outcome.answers.len())
            .collect();
        let is_true_count = |&it: &usize| numbers.contains(&it) || it == numbers.iter().sum();
        Some(if let Some(twin) = strays.find_map(|it| self.missing_twin(it)) {
            format!("the text has a twin {twin}, which the record does not")
        } else if expectations
            .iter()
            .zip(outcomes)
            .any(|(it, outcome)| has_working_try(it, outcome))
        {
            "a try in the text solves the problem".into()
        } else if outcomes.iter().any(Outcome::may_hide_short_keys) {
            "no fault found, but a key that leads to another branch is not tested for shorter play"
                .into()
        } else if self.count.is_some() {
            return None;
        } else if self.labelled_unsound {
            "no fault found, but the record labels it as unsound".into()
        } else if let Some(count) = self.count_in_text.filter(|it| !is_true_count(it)) {
            format!("no fault found, but the text speaks of {count} solutions")
        } else if let Some(count) = self.mentioned_count.filter(|it| !is_true_count(it)) {
            format!("no fault found, but a comment speaks of {count} solutions")
        } else if self.mixes_twins(&numbers, outcomes) {
            "the text does not show which of its lines belong to which twin".into()
        } else {
            return None;
        })
    }

    /// Without headings, a second solution of one twin may be the line that was meant for another.
    /// `numbers` tells how many solutions each part has.
    fn mixes_twins(&self, numbers: &[usize], outcomes: &[Outcome]) -> bool {
        let is_uneven = self.has_twins() && numbers.iter().any(|&it| it != numbers[0]);
        let is_shared = |stated_line: &StatedLine| {
            let parts = self.parts.iter().zip(outcomes).filter(|it| it.0.role != Role::SetPlay);
            parts.filter(|(_, outcome)| outcome.is_solved_by(stated_line)).count() > 1
        };
        let mut unheaded =
            self.stated_lines.iter().filter(|it| it.is_solution() && !it.cook && it.twin.is_none());
        numbers.iter().any(|&it| it > 1) && unheaded.any(|it| is_uneven || is_shared(it))
    }

    /// A solver's output in the record shows whether the record is the problem that was solved.
    pub(super) fn differs_from_solver_output(&self, outcomes: &[Outcome]) -> bool {
        let Some(listing) = &self.solver_output else { return false };
        let parts: Vec<_> = self
            .parts
            .iter()
            .zip(outcomes)
            .filter(|(part, _)| part.role != Role::SetPlay)
            .collect();
        parts.chunk_by(|one, other| one.0.twin == other.0.twin).any(|halves| {
            let (twin, first) = (&halves[0].0.twin, halves[0].1);
            let lines: Vec<_> = (listing.iter())
                .filter(|it| it.twin.as_ref().is_none_or(|heading| heading == twin))
                .filter(|it| !it.late || first.starts_late())
                .collect();
            let is_missing = |stated_line: &&StatedLine| {
                halves.iter().all(|(_, it)| it.is_complete && !it.is_solved_by(stated_line))
                    && (stated_line.twin.is_some() || !self.has_twins())
            };
            let has_unlisted = |outcome: &Outcome| {
                let mut listed: Vec<_> = lines.iter().flat_map(|it| outcome.matches(it)).collect();
                listed.sort_unstable();
                listed.dedup();
                listed.len() < outcome.answers.len()
            };
            lines.iter().any(is_missing) || halves.iter().any(|(_, it)| has_unlisted(it))
        })
    }
}

/// A try such as `1.Sd4?` may also fit the key `1.Sfd4!`, and is then no cause for doubt.
fn has_working_try(expected: &Expectation, outcome: &Outcome) -> bool {
    let listed: Vec<_> = expected.intended.iter().flat_map(|it| outcome.matches(it)).collect();
    expected.tries.iter().flat_map(|it| outcome.matches(it)).any(|it| !listed.contains(&it))
}
