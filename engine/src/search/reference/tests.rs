//! Compares the fast searches with the plain one, and the plain one with Popeye.

use std::collections::BTreeSet;

use super::solutions;
use crate::board::Side::{self, Black, White};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::{Goal, Move, MoveId};
use crate::solver::{self, with_engine};
use crate::split::Ledger;
use crate::stipulation::tree::{Tree, helps, repeat, resists};
use crate::stipulation::{Shape, Stipulation};
use crate::testing::{EVERY_PLAY, known_problems, samples, scaled, search, task, wander};

const MATE: Tree = Tree::Goal(Goal::Mate);

fn by_definition(task: &Task, most: usize) -> BTreeSet<Vec<MoveId>> {
    with_engine!(solver::for_task(task, Prunings::plain()), |engine| {
        let lines = solutions(&engine.aim, &task.tree(), &engine.start, most);
        lines.iter().map(|line| line.iter().map(|it| it.id()).collect()).collect()
    })
}

/// A key must also have been found at the least length at which it works.
fn assert_agrees(task: &Task, ledger: &Ledger) {
    let up_to = |stage| -> BTreeSet<_> {
        ledger.found().iter().filter(|it| it.stage <= stage).map(|it| it.moves.clone()).collect()
    };
    if !task.shape().is_battle() {
        return assert_eq!(up_to(u16::MAX), by_definition(task, usize::MAX), "{task}");
    }
    for moves in task.stages() {
        let stipulation = Stipulation { moves, ..task.stipulation };
        let shorter = Task { stipulation, ..task.clone() };
        assert_eq!(up_to(moves), by_definition(&shorter, 1), "{shorter}");
    }
}

#[test]
fn the_fast_searches_agree_with_the_tree_in_every_kind_of_play() {
    for (seed, play) in (200..).zip(EVERY_PLAY) {
        for (task, ledger) in samples(seed, play, scaled(2)) {
            assert_agrees(&task, &ledger);
        }
    }
}

#[test]
fn the_fast_searches_agree_with_the_tree_on_known_problems() {
    for task in known_problems().map(|(problem, _)| task(problem)) {
        assert_agrees(&task, &search(&task, Prunings::default(), 1 << 20));
    }
}

/// Captures and checks are frequent and leave moves to play, so they test what mates cannot:
/// the rules for a goal that comes too early.
#[test]
fn the_fast_searches_agree_with_the_tree_where_play_could_go_on_after_the_goal() {
    #[rustfmt::skip]
    let plays = [
        "exact-x2", "exact-sx2", "sx2", "rx2", "exact-rx2", "exact-semi-r+2",
        "rx2 Option Quodlibet", "exact-sx2 Option Quodlibet",
        "hx2", "h+1.5", "exact-hx1.5", "hsx2", "hsx1.5", "hrx2", "hr+1.5",
        "ser-x3", "ser-=2", "ser-hx2", "ser-sx3", "ser-rx2", "ser-semi-rx2", "ser-hsx2",
        "ser-hrx2", "2->ser-x1", "1->ser-rx2", "exact-2->ser-sx2",
    ];
    for (seed, play) in (300..).zip(plays) {
        let (mut solved, wanted) = (0, scaled(4));
        for (task, ledger) in wander(seed, (play, 3)).take(200 * wanted) {
            assert_agrees(&task, &ledger);
            solved += usize::from(!ledger.found().is_empty());
            if solved == wanted {
                break;
            }
        }
        assert!(solved > 0, "no sample of {play} has a solution");
    }
}

/// The lines of a tree that no fast search may accept, each move as its two squares.
fn lines_beyond_the_fast_searches(pieces: &str, tree: &Tree, starter: Side) -> Vec<String> {
    assert_eq!(Shape::of(tree), None);
    let stipulation = if starter == White { "#1" } else { "h#1" };
    let task = task(&format!("Pieces {pieces} Stipulation {stipulation}"));
    let mut lines: Vec<_> = with_engine!(solver::for_task(&task, Prunings::plain()), |engine| {
        let lines = solutions(&engine.aim, tree, &engine.start, usize::MAX);
        lines.iter().map(|line| squares(line)).collect()
    });
    lines.sort();
    lines.dedup();
    lines
}

fn squares(line: &[impl Move]) -> String {
    let moves = line.iter().map(|it| format!("{}{}", it.departure(), it.arrival()));
    moves.collect::<Vec<_>>().join(" ")
}

/// One move of a parry series, with the parry if it checks.
fn parried(mover: Side, parry: fn(Side, Tree) -> Tree) -> Tree {
    let check = Tree::All(vec![Tree::Goal(Goal::Check), parry(!mover, Tree::Again)]);
    helps(mover, Tree::Any(vec![Tree::Again, check]))
}

// The expected lines from here on are those of Popeye 4.104.

#[test]
fn a_tree_expresses_a_parry_series_helpmate() {
    let pser_h3 = repeat(0..=2, parried(Black, helps), helps(Black, helps(White, MATE)));
    let lines = |pieces| lines_beyond_the_fast_searches(pieces, &pser_h3, Black);
    assert_eq!(lines("White Ka1 Ra4 Black Kd1 Rd3"), ["d3a3 a1b2 a3a2 b2c3 a2e2 a4a1"]);
    assert_eq!(lines("White Kd4 Rb3 Black Ka3 Ra2"), ["a3a4 a2d2 d4c5 a4a5 b3a3"]);
}

#[test]
fn a_tree_expresses_a_parry_series_against_resistance() {
    let pser_3 = repeat(0..=2, parried(White, resists), helps(White, MATE));
    assert_eq!(
        lines_beyond_the_fast_searches("White Kd4 Rc1 Bc2 Black Kb4", &pser_3, White),
        ["c1b1 b4a3 d4c3 b1a1", "c1b1 b4a5 d4c5 b1a1"]
    );
}

#[test]
fn a_tree_expresses_a_reciprocal_helpmate() {
    let either_mates = Tree::All(vec![helps(Black, MATE), helps(Black, helps(White, MATE))]);
    let reci_h2 = repeat(0..=1, helps(Black, helps(White, Tree::Again)), either_mates);
    let lines = |pieces| lines_beyond_the_fast_searches(pieces, &reci_h2, Black);
    assert_eq!(lines("White Kd1 Qd2 Black Ka2 Qc3"), ["a2b1 d2e2 c3a1 e2c2", "a2b1 d2e2 c3c1"]);
    assert_eq!(lines("White Kb1 Qd2 Black Kb4 Qa4"), ["b4b3 b1c1 a4a1", "b4b3 b1c1 b3a3 d2b2"]);
}
