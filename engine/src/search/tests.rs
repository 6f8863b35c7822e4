use crate::pruning::{Pruning, Prunings};
use crate::testing::{EVERY_PLAY, known_problems, samples, search, solutions};

#[test]
fn no_pruning_changes_a_solution() {
    let prunings = Pruning::ALL.iter().map(|(pruning, _)| *pruning);
    let none = prunings.clone().fold(Prunings::default(), Prunings::without);
    let each_off = prunings.map(|pruning| Prunings::default().without(pruning));
    let choices: Vec<_> = each_off.chain([none]).collect();
    for (seed, play) in (0..).zip(EVERY_PLAY) {
        for (task, expected) in samples(seed, play, 20) {
            for &prunings in &choices {
                assert_eq!(
                    search(&task, prunings, 1 << 20).found(),
                    expected.found(),
                    "{task} {prunings:?}"
                );
            }
        }
    }
}

#[test]
fn a_tiny_table_changes_no_solution() {
    for (seed, play) in (100..).zip(EVERY_PLAY) {
        for (task, expected) in samples(seed, play, 8) {
            assert_eq!(search(&task, Prunings::default(), 1).found(), expected.found(), "{task}");
        }
    }
}

#[test]
fn known_problems_have_their_known_solutions() {
    for (problem, expected) in known_problems() {
        assert_eq!(solutions(problem).join(", "), expected.trim(), "{problem}");
    }
}
