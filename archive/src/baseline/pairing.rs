//! Finds each problem's earlier self.

use std::collections::{HashMap, VecDeque};

use galley_engine::Verdict;

use super::{Outcome, edits};
use crate::Credits;

#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Content(&'a str, Option<&'a Credits>, Option<Verdict>),
    Id(&'a str),
    Publication(&'a [String], &'a str),
    Place(&'a str, u64, &'a Credits),
}

type Test = for<'a> fn(&'a Outcome) -> Option<Likeness<'a>>;

/// From the surest to the least sure. An archive may hold one position twice, so equal content
/// is first tried together with what tells such records apart.
const TESTS: [Test; 6] = [
    |it| Some(Likeness::Content(&it.problem, Some(&it.credits), Some(it.verdict))),
    |it| Some(Likeness::Content(&it.problem, Some(&it.credits), None)),
    |it| Some(Likeness::Content(&it.problem, None, Some(it.verdict))),
    |it| Some(Likeness::Content(&it.problem, None, None)),
    |it| (!it.credits.id.is_empty()).then(|| Likeness::Id(&it.credits.id)),
    |it| {
        let Credits { authors, source, .. } = &it.credits;
        (!authors.is_empty() && !source.is_empty()).then(|| Likeness::Publication(authors, source))
    },
];

/// A refused record has no problem to be known by, so in the end its place in its file decides.
const BY_PLACE: Test = |it| Some(Likeness::Place(&it.heading.file, it.heading.record, &it.credits));

fn is_refused(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Unsupported | Verdict::Invalid | Verdict::NotVerifiable)
}

/// The partner of each later outcome, and the earlier ones that are left without.
pub(super) fn pair<'a>(
    earlier: &'a [Outcome],
    later: &[Outcome],
) -> (Vec<Option<&'a Outcome>>, Vec<&'a Outcome>) {
    let mut free: Vec<_> = earlier.iter().map(Some).collect();
    let mut partners = vec![None; later.len()];
    let for_all = TESTS.into_iter().map(|test| (test, true));
    for (test, is_for_all) in for_all.chain([(BY_PLACE, false)]) {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for (index, likeness) in
            free.iter().enumerate().filter_map(|(index, it)| Some((index, test((*it)?)?)))
        {
            waiting.entry(likeness).or_default().push_back(index);
        }
        let unpaired = later.iter().zip(&mut partners).filter(|(_, it)| it.is_none());
        for (outcome, partner) in unpaired.filter(|(it, _)| is_for_all || is_refused(it)) {
            let index = test(outcome).and_then(|likeness| waiting.get_mut(&likeness)?.pop_front());
            *partner = index.and_then(|index| free[index].take());
        }
    }
    edits::pair(&mut free, later, &mut partners);
    (partners, free.into_iter().flatten().collect())
}
