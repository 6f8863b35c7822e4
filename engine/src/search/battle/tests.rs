//! Tests the hunt for keys against the full search.

use super::Battle;
use crate::limits::Memory;
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::{Move, MoveId};
use crate::search::{Budget, Level, SolutionSink};
use crate::shortcuts::Searchable;
use crate::solver::{self, Engine, with_engine};
use crate::testing::{scaled, search, task, wander};

impl<G: Searchable> SolutionSink<G> for Vec<(MoveId, u16)> {
    fn add(&mut self, stage: u16, line: &[G::Move], _: &mut Budget) {
        self.push((line[0].id(), stage));
    }
}

/// Hunts to the end, with a pause after every few steps, and returns the keys with their lengths.
fn hunted<G: Searchable>(engine: &Engine<G>, memory: &Memory, steps: u64) -> Vec<(MoveId, u16)> {
    let shape = engine.shape.as_battle().unwrap();
    let (mut level, mut keys) = (Level::fresh(shape.shortest(), shape.moves), vec![]);
    loop {
        let context = engine.context(memory, Budget::default().for_steps(steps));
        let mut battle = Battle::new(context, shape, engine.task.restrictions);
        if battle.hunt_keys(&engine.start, &level, &mut keys).is_ok() {
            return keys;
        }
        level = battle.context.into_levels().remove(0);
    }
}

fn finds_just_the_keys(task: &Task, expected: &[(MoveId, u16)], (bytes, steps): (u64, u64)) {
    let (solver, memory) = (solver::for_task(task, Prunings::default()), Memory::new(bytes));
    let keys = with_engine!(solver, |engine| hunted(engine, &memory, steps));
    assert_eq!(keys.len(), expected.len(), "{task}");
    for &(key, shortest) in expected {
        assert!(keys.iter().any(|&(id, length)| id == key && length >= shortest), "{task}");
    }
    // What the hunt has left in the table must not mislead the full search.
    let mut afterwards = vec![];
    with_engine!(solver, |engine| {
        let (shape, context) =
            (engine.shape.as_battle().unwrap(), engine.context(&memory, Budget::default()));
        let cursor = [Level::fresh(shape.shortest(), shape.moves)];
        let mut battle = Battle::new(context, shape, task.restrictions);
        battle.find_keys(&engine.start, &cursor, &mut afterwards).unwrap();
    });
    afterwards.sort();
    assert_eq!(afterwards, expected, "{task}");
}

fn keys_of(task: &Task) -> Vec<(MoveId, u16)> {
    let ledger = search(task, Prunings::plain(), 1 << 20);
    let mut keys: Vec<_> = ledger.found().iter().map(|key| (key.moves[0], key.stage)).collect();
    keys.sort();
    keys
}

#[test]
fn proof_numbers_find_the_keys_of_the_full_search_and_no_others() {
    let plays = [
        ("#2", 8),
        ("#5", 3),
        ("=5", 3),
        ("exact-#5", 2),
        ("s#3", 7),
        ("exact-sx5", 2),
        ("rx5", 2),
        ("semi-r#3", 5),
        ("sx5", 2),
        ("s#2 Option Quodlibet", 7),
        ("#4 Condition Circe", 3),
    ];
    let mut plays_with_keys = 0;
    for (seed, play) in (900..).zip(plays) {
        let mut keys = 0;
        for (task, _) in wander(seed, play).take(scaled(25)) {
            let expected = keys_of(&task);
            finds_just_the_keys(&task, &expected, (1 << 24, 500));
            finds_just_the_keys(&task, &expected, (0, u64::MAX));
            keys += expected.len();
        }
        plays_with_keys += usize::from(keys > 0);
    }
    assert!(plays_with_keys + 2 >= plays.len(), "only {plays_with_keys} kinds of play had a key");
}

#[test]
fn a_stalemate_deep_in_the_play_is_no_proof() {
    // The moves that leave the fewest defences are the ones that leave none.
    let task = task("Pieces White Kf6 Pg5 Black Kh8 Stipulation #7");
    finds_just_the_keys(&task, &keys_of(&task), (1 << 24, 500));
    assert!(!keys_of(&task).is_empty());
}

#[test]
fn the_hunt_pauses_to_report_a_long_mate_at_once() {
    let task = task("Pieces White Ke1 Ra1 Rh1 Black Kd5 Pa5 Ph5 Stipulation #15");
    let (solver, memory) = (solver::for_task(&task, Prunings::default()), Memory::new(1 << 24));
    let mut keys = vec![];
    with_engine!(solver, |engine| {
        let context = engine.context(&memory, Budget::default().for_steps(200_000));
        let mut battle = Battle::new(context, engine.shape.as_battle().unwrap(), task.restrictions);
        assert!(battle.hunt_keys(&engine.start, &Level::fresh(1, 15), &mut keys).is_err());
    });
    assert_eq!(keys.len(), 1);
}
