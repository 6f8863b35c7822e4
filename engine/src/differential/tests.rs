use fastrand::Rng;

use super::census::Census;
use super::node::{Examiner, Route, examine};
use super::round::Round;
use super::{Hunt, allow_questions, nets};
use crate::pruning::Prunings;
use crate::testing::{known_problems, scaled, search, solutions, task};

#[test]
fn a_short_hunt_compares_every_shortcut_and_finds_no_difference() {
    let mut hunt = Hunt::default();
    for (problem, _) in known_problems() {
        hunt.add_problem(&task(problem).to_string()).unwrap();
    }
    for seed in 0..scaled(1500) as u64 {
        hunt.round(seed).unwrap_or_else(|difference| panic!("seed {seed}: {difference}"));
    }
    let census = hunt.census();
    let filters = ["#1", "=1", "s#1", "h#1", "h=1", "#2", "s#2"];
    let searches = [
        "solutions compared",
        "known solutions sought by a planner",
        "lines followed by mating nets",
    ];
    assert!(filters.iter().chain(&searches).all(|what| census.count(what) > 0), "{census}");
}

#[test]
fn no_pruning_fails_at_the_weakest_step_of_its_argument() {
    let lines = include_str!("weakest_steps.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let (problem, expected) = line.split_once(" => ").unwrap();
        assert_eq!(solutions(problem).join(", "), expected, "{problem}");
        // A search tries all first moves, so there the filters have to be asked directly.
        examine(&task(problem), Route::DIAGRAM, &mut Rng::with_seed(0), &mut Census::default())
            .unwrap_or_else(|difference| panic!("{difference}"));
    }
}

#[test]
fn the_nets_lead_to_every_ending_that_was_built_for_them() {
    let (text, mut census) = (include_str!("weakest_steps.txt"), Census::default());
    let (_, built) = text.split_once("// `nets`").unwrap();
    let paragraph = built.lines().take_while(|line| !line.is_empty());
    for (problem, _) in paragraph.filter_map(|line| line.split_once(" => ")) {
        let task = task(problem);
        for solution in search(&task, Prunings::default(), 0).found() {
            let movers = task.schedule(solution.stage).movers.into_iter();
            let line: Vec<_> = movers.zip(solution.moves.iter().copied()).collect();
            let before = census.count("lines followed by mating nets");
            nets::follow(&task, &line, &mut census)
                .unwrap_or_else(|difference| panic!("{difference}"));
            assert_eq!(census.count("lines followed by mating nets"), before + 1, "{problem}");
        }
    }
    assert!(census.count("lines followed by mating nets") >= 7);
}

#[test]
fn the_nets_lead_to_composed_endings() {
    let mut census = Census::default();
    for seed in 0..scaled(150) as u64 {
        allow_questions();
        let outcome = Round { dice: Rng::with_seed(seed), census: &mut census }.follow_nets();
        outcome.unwrap_or_else(|difference| panic!("seed {seed}: {difference}"));
    }
    assert!(census.count("lines followed by mating nets") > 10, "{census}");
}

#[test]
fn check_is_the_same_with_and_without_shortcuts_where_a_king_changes_sides() {
    let task = task("Pieces White Kc1 Black HalfNeutral Ka1 Stipulation ~1 Option HalfDuplex");
    examine(&task, Route::DIAGRAM, &mut Rng::with_seed(0), &mut Census::default()).unwrap();
}

/// Other rules stand in for a faulty shortcut.
#[test]
fn a_game_that_departs_from_the_definition_is_caught() {
    let problem = "Pieces White Ka1 Rd1 Black Kh8 Rd8 Sb1 Stipulation ~1 Condition";
    for (condition, fault) in [("Madrasi", "is left out"), ("Circe", "leads to another position")] {
        let tasks = [condition, "NormalPawn"].map(|it| task(&format!("{problem} {it}")));
        let games = [0, 1].map(|index| tasks[index].fairy_game(Prunings::default()).unwrap());
        let (route, mut census) = (Route { line: &[], half_moves: 20 }, Census::default());
        let found =
            Examiner::new(&tasks[1], games, &mut census).follow(route, &mut Rng::with_seed(1));
        let found = found.expect_err(condition).to_string();
        assert!(found.contains(fault), "{found}");
    }
}
