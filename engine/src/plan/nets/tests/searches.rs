//! Compares the search with nets and without, on random problems that have solutions.

use fastrand::Rng;

use crate::board::{Colour, Diagram, Kind, Language, Unit};
use crate::plan::nets::{self, Tables, with_eager_nets};
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::Goal;
use crate::split::Ledger;
use crate::testing::{mutate, random_diagram, scaled, search, search_up_to, task, task_on};

/// Conditions, the fairy units that go with them, and what shows in a solution that needs them.
/// A unit whose code begins with `n` is neutral.
type Genre = (&'static str, &'static str, &'static str);

const PIECES: &[Genre] = &[
    ("", "G N", "G"),
    ("", "PA VA MA", "A"),
    ("", "L EQ RO", "L"),
    ("", "nS nR nG nP", "n"),
    ("", "BP SI LI", "BP"),
    ("Madrasi", "G", "*"),
    ("GridChess", "N", "N"),
];

const EFFECTS: &[Genre] = &[
    ("Circe", "G", "[+"),
    ("Circe", "nS nP", "[+n"),
    ("Circe RexInclusive", "", "[+"),
    ("PWC", "G", "[+"),
    ("AntiCirce", "", "->"),
    ("AntiCirce Cheylan Mirror", "G", "->"),
    ("AndernachChess", "", "=w"),
    ("Take&MakeChess", "N", "*"),
    ("KamikazeChess", "", "[-"),
];

/// Turns one unit that is no king into a fairy unit.
fn with_fairy_unit(dice: &mut Rng, diagram: &Diagram, codes: &str) -> Diagram {
    let (mut diagram, codes) = (diagram.clone(), codes.split_whitespace().collect::<Vec<_>>());
    let units: Vec<_> = diagram.units().filter(|(_, unit)| !unit.kind.is_king()).collect();
    if let Some(((on, unit), code)) = dice.choice(units).zip(dice.choice(codes)) {
        let colour = if code.starts_with('n') { Colour::Neutral } else { unit.colour };
        let kind = Kind::parse(code.trim_start_matches('n'), Language::English).unwrap();
        diagram[on] = Some(Unit { colour, kind, ..unit });
    }
    diagram
}

/// Asserts that the nets lose no solution, and returns the solutions unless they are very many.
pub(super) fn compare(task: &Task) -> Option<Ledger> {
    let plain = Prunings::default().without(Pruning::Nets).without(Pruning::Pictures);
    let expected = Some(search_up_to(0, task, plain, 16 << 20)).filter(Ledger::is_complete)?;
    let found =
        with_eager_nets(|| search(task, Prunings::default().without(Pruning::Pictures), 16 << 20));
    assert!(found.solutions().eq(expected.solutions()), "{task}");
    Some(expected)
}

/// Checks problems of each genre until enough have had a solution of full length that shows the
/// genre. Each diagram is a small change to the last one that had.
fn sample(seed: u64, genres: &[Genre], plays: &[&str], most_units: usize, wanted: usize) {
    let mut dice = Rng::with_seed(seed);
    for &(conditions, codes, sign) in genres {
        let (mut last, mut shown) = (None::<Diagram>, 0);
        while shown < scaled(wanted) {
            let mut diagram = match last.as_ref().filter(|_| dice.u8(..6) > 0) {
                Some(near) => mutate(&mut dice, near, most_units),
                None => random_diagram(&mut dice, most_units),
            };
            while dice.bool() {
                diagram = with_fairy_unit(&mut dice, &diagram, codes);
            }
            let play = dice.choice(plays).unwrap();
            let command = if conditions.is_empty() { "" } else { "Condition" };
            let Some(task) = task_on(&diagram, &format!("{play} {command} {conditions}")) else {
                continue;
            };
            assert!(Tables::of(&task).is_some(), "{task} is not planned");
            let Some(solved) = compare(&task) else { continue };
            let mut lines = solved.found().iter().filter(|it| it.stage == *task.stages().end());
            if lines.any(|it| it.text.contains(sign)) {
                (last, shown) = (Some(diagram), shown + 1);
            }
        }
    }
}

#[test]
fn nets_find_the_mates_of_fairy_units_that_plain_search_finds() {
    sample(1, PIECES, &["h#2.5", "ser-h#4", "ser-#5"], 5, 2);
}

#[test]
fn nets_find_the_mates_under_effects_that_plain_search_finds() {
    sample(2, EFFECTS, &["h#2.5", "ser-h#4"], 4, 1);
}

#[test]
fn nets_find_the_stalemates_that_plain_search_finds() {
    sample(
        3,
        &[PIECES[0], PIECES[3], EFFECTS[0], EFFECTS[4]],
        &["h=2.5", "ser-h=4", "ser-=5"],
        3,
        2,
    );
}

/// The grid forbids the king's step to f8, and the moose the rook's.
#[test]
fn castling_may_be_the_only_move_that_is_left() {
    let units = "White Kf6 Mg7 DUe7 DUg6 Pg2 Black Ke8 Rh8 DUh7 DUd7 DUd8 Pa7";
    let solved =
        compare(&task(&format!("Pieces {units} Stip hs#2.5 Condition GridChess"))).unwrap();
    assert!(solved.solutions().eq(["1...a7-a5 2.g2-g4 a5-a4 3.g4-g5 0-0 #"]));
}

#[test]
fn only_a_broad_search_is_worth_planning() {
    let suits = |rules: &str| {
        let task = task(&format!("Pieces White Kb6 Rh1 Black Ka8 Gd4 Qe7 Stip h#4 {rules}"));
        nets::suit(&task, Goal::Mate, &task.schedule(*task.stages().end()))
    };
    assert!(suits(""));
    assert!(!suits("Condition WhiteMaximummer BlackMaximummer"));
}

#[test]
fn rules_that_the_tables_cannot_follow_are_not_planned() {
    for rules in
        ["Sentinelles", "ImmunChess", "CirceAssassin", "ParrainCirce", "MarsCirce", "KoeKo"]
    {
        let task = task(&format!("Pieces White Kb6 Rh1 Black Ka8 Sd4 Stip h#3 Condition {rules}"));
        assert!(Tables::of(&task).is_none(), "{rules}");
    }
    let hopper_makes = task("Pieces White Kb6 Rh1 Black Ka8 Gd4 Stip h#3 Condition Take&Make");
    assert!(Tables::of(&hopper_makes).is_none());
}
