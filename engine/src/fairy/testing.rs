//! Helpers for the tests of rules.

use super::Rulebook;
use crate::Reader;
use crate::pruning::Prunings;
use crate::testing::search;

/// The solutions, sorted, of the commands of a problem whose sides need no kings.
pub(super) fn solve(rulebook: Rulebook, commands: &str) -> Vec<String> {
    let text = format!("BeginProblem Option NoWk NoBk {commands} EndProblem");
    let reading = Reader::new([text].into_iter()).with_rulebook(rulebook).next().unwrap();
    let problem = reading.problem.unwrap();
    let task = problem
        .task(&problem.twins().remove(0).unwrap(), problem.options.halves.exchanged()[0])
        .unwrap();
    assert_eq!(task.to_string().parse(), Ok(task.clone()), "a worker gets the same task");
    let mut solutions: Vec<_> =
        search(&task, Prunings::default(), 1 << 16).solutions().map(String::from).collect();
    solutions.sort();
    solutions
}

#[track_caller]
pub(super) fn solves(condition: &str, problem: &str, expected: &[&str]) {
    assert_eq!(
        solve(Rulebook::Popeye, &format!("Condition {condition} Pieces {problem}")),
        expected
    );
}
