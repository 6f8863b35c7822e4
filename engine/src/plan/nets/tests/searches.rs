//! Compares the search with nets and without, on random problems that have solutions.

use fastrand::Rng;

use crate::board::{Colour, Diagram, Kind, Language, Unit};
use crate::limits::Memory;
use crate::plan::nets::{Tables, with_eager_nets};
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::search::Budget;
use crate::solver::{self, Solution};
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

/// The conditions under which more than a capture's two units is unusual. A solution shows them by
/// being none without the condition.
const OTHER_RULES: &[Genre] = &[
    ("Sentinelles", "G", ""),
    ("Sentinelles PionAdvers", "", ""),
    ("Sentinelles PionNeutre", "nS nR", ""),
    ("HaanerChess", "G", ""),
    ("CirceAssassin", "", ""),
    ("ChecklessChess", "G", ""),
    ("MarsCirce", "", ""),
    ("VaultingKings N", "", ""),
    ("NullMoves", "G", ""),
];

fn is_planned(task: &Task) -> bool {
    with_eager_nets(|| Tables::of(task)).is_some()
}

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

/// The moves of a line as they are written, without their effects.
fn steps(line: &Solution) -> impl Iterator<Item = &str> {
    line.text.split_whitespace().filter_map(|word| word.split('[').next()).filter(|it| it.len() > 1)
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
            assert!(is_planned(&task), "{task} is not planned");
            let Some(solved) = compare(&task) else { continue };
            let mut lines = solved.found().iter().filter(|it| it.stage == *task.stages().end());
            let bare =
                task_on(&diagram, play).filter(|_| sign.is_empty() && lines.clone().count() > 0);
            let usual = bare.and_then(|bare| compare(&bare));
            let is_usual = |line: &Solution| {
                usual.iter().flat_map(Ledger::found).any(|it| steps(it).eq(steps(line)))
            };
            if lines.any(|it| it.text.contains(sign) && !is_usual(it)) {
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

#[test]
fn nets_find_the_endings_under_other_rules_that_plain_search_finds() {
    sample(4, OTHER_RULES, &["h#2", "h=2", "ser-h#3", "ser-#4"], 3, 1);
}

/// White's two moves bring three units to new squares.
#[test]
fn castling_brings_two_units_into_a_net_with_newcomers() {
    let units = "White Ke1 Rh1 Rh8 Black Kb1";
    let solved =
        compare(&task(&format!("Pieces {units} Stip h#1.5 Condition Sentinelles"))).unwrap();
    assert!(solved.solutions().any(|it| it.contains("0-0 #")));
}

#[test]
fn a_search_that_is_stopped_in_its_listings_finds_the_same_solutions() {
    let task = task("Pieces White Kh1 Qa7 Pg2h2 Black Kf1 Re4 Stip hs#2.5");
    let expected = compare(&task).unwrap();
    let (solver, memory) = (solver::for_task(&task, Prunings::default()), Memory::new(16 << 20));
    let (mut ledger, mut work, mut stops) = (Ledger::of(&task), 100, 0);
    while let Some(slice) = { ledger.ready().next().cloned() } {
        let mut budget = Budget::default();
        budget.hard.work = Some(work);
        let progress = with_eager_nets(|| solver.run(&slice, &memory, budget)).unwrap();
        if progress.shortage().is_some() {
            (work, stops) = (2 * work, stops + 1);
        }
        assert!(ledger.record(&slice, progress));
    }
    assert!(stops > 2 && ledger.solutions().eq(expected.solutions()));
    assert!(ledger.solutions().count() > 0);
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
fn only_a_broad_search_whose_units_need_time_is_worth_planning() {
    let is_worth_it = |rules: &str| {
        let units = "White Kb6 Rh1 Black Ka8 Gd4 Qe7";
        Tables::of(&task(&format!("Pieces {units} Stip h#4 {rules}"))).is_some()
    };
    assert!(is_worth_it("") && is_worth_it("Condition Circe"));
    assert!(!is_worth_it("Condition WhiteMaximummer BlackMaximummer"));
    assert!(!is_worth_it("Condition PWC"));
}

#[test]
fn rules_that_the_tables_cannot_follow_are_not_planned() {
    for rules in ["Sentinelles Circe", "ParrainCirce", "PhantomChess", "TransmutedKings", "KoeKo"] {
        let task = task(&format!("Pieces White Kb6 Rh1 Black Ka8 Sd4 Stip h#3 Condition {rules}"));
        assert!(!is_planned(&task), "{rules}");
    }
}
