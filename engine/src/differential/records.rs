//! Checks the description of a move, and the key of a position, under every rule.

use std::collections::BTreeSet;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::catalogue_games::{Rule, play_randomly};
use crate::board::{Colour, Diagram, Key, Kind, Side, Square, SquareSet, Traits, Unit};
use crate::limits::Allowance;
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::fairy::{Buried, Modelled, Position};
use crate::rules::orthodox::Orthodox;
use crate::rules::{Describe, Game, Move, MoveId};
use crate::testing::{random_task, scaled, task};

/// Checks what holds in every game, and tells how many captures it has seen.
fn check_records<G: Describe>(game: &G, task: &Task, dice: &mut Rng) -> usize {
    let mut captures = 0;
    play_randomly(game, task, dice, |at, moves| {
        for (each, next) in moves.iter().take(60) {
            let (record, mut diagram) = (game.record(at, *each, next), game.diagram(at));
            let fault = || format!("{record:?} in {task}");
            record.changes.iter().for_each(|change| diagram.apply(change));
            assert!(diagram == game.diagram(next), "the changes are not complete: {}", fault());
            assert_eq!(
                record.summary.victim.is_some(),
                record.summary.manner.is_capture(),
                "{}",
                fault()
            );
            captures += usize::from(record.summary.victim.is_some());
        }
    });
    captures
}

#[test]
fn a_record_has_all_that_its_move_changes() {
    let (mut dice, mut captures) = (Rng::with_seed(1), 0);
    for rule in Rule::all() {
        for task in rule.problems(&mut dice, scaled(6)) {
            captures += match task.fairy_game(Prunings::default()).unwrap() {
                game if game.needs_model() => check_records(&Modelled::new(game), &task, &mut dice),
                game => check_records(&game, &task, &mut dice),
            };
        }
    }
    assert!(captures > 3000, "{captures}");
}

/// The two games find routes and victims in different ways, from lines and from tables of walks.
#[test]
fn an_orthodox_move_has_the_same_route_and_victim_in_both_games() {
    let (mut dice, mut passed) = (Rng::with_seed(2), 0);
    for _ in 0..scaled(500) {
        let Some(task) = random_task(&mut dice, "~1", 12) else { continue };
        let orthodox = Orthodox::new(Prunings::default());
        assert_eq!(
            ways(&orthodox, &task),
            ways(&task.fairy_game(Prunings::default()).unwrap(), &task),
            "{task}"
        );
        passed += ways(&orthodox, &task).iter().filter(|it| it.0.len() > 2).count();
        check_records(&orthodox, &task, &mut dice);
    }
    assert!(passed > 1000, "{passed}");
}

/// The route and the victim's square of every first move, sorted.
fn ways<G: Describe>(game: &G, task: &Task) -> Vec<(Vec<Square>, Option<Square>)> {
    let at = game.set_up(&task.setup);
    let records = game.legal_moves(&at).map(|(each, next)| game.record(&at, each, &next));
    let mut ways: Vec<_> =
        records.map(|it| (it.routes()[0].squares().collect(), it.summary.victim)).collect();
    ways.sort();
    ways
}

/// What further play can show of a position: its diagram, the side to move, and each move with
/// the key that it leads to.
type Future = (Diagram, Side, Vec<(MoveId, Key)>);

/// Visits all lines of a few half moves, and tells how many positions it has met a second time.
fn check_keys<G: Describe>(
    game: &G,
    task: &Task,
    at: &G::Position,
    left: usize,
    seen: &mut FxHashMap<[u64; 2], Future>,
) -> usize {
    let moves = game.successors(at);
    let mut keys: Vec<_> = moves.iter().map(|(each, next)| (each.id(), game.key(next))).collect();
    keys.sort_by_key(|(id, _)| *id);
    let future = (game.diagram(at), game.to_move(at), keys);
    if let Some(earlier) = seen.get(&game.key(at).0) {
        assert!(*earlier == future || game.is_undecided(), "one key for two positions: {task}");
        return 1;
    }
    seen.insert(game.key(at).0, future);
    // A few moves of each position are enough for move orders to meet, and keep the test quick.
    let followed = moves.iter().step_by(moves.len() / 5 + 1).filter(|_| left > 0);
    followed.map(|(_, next)| check_keys(game, task, next, left - 1, seen)).sum()
}

#[test]
fn positions_with_one_key_have_one_future() {
    let (mut dice, mut met_again) = (Rng::with_seed(3), 0);
    for rule in Rule::all() {
        for task in rule.problems(&mut dice, scaled(2)) {
            let seen = &mut FxHashMap::default();
            let explore = || match task.fairy_game(Prunings::default()).unwrap() {
                game if game.needs_model() => {
                    let game = Modelled::new(game);
                    check_keys(&game, &task, &game.set_up(&task.setup), 3, seen)
                }
                game => check_keys(&game, &task, &game.set_up(&task.setup), 3, seen),
            };
            met_again += Allowance::of(Allowance::SECOND / 100).spend(explore).unwrap_or(0);
        }
    }
    assert!(met_again > 500, "{met_again}");
}

#[test]
fn every_part_of_a_fairy_position_is_in_its_key() {
    let task = task("Pieces White Ke1 Rh1 Pe4 Black Ke8 Pd4 Stip h#2 Option EnPassant e3");
    let mut rules = task.fairy_game(Prunings::default()).unwrap().rules;
    let (tag, fields) = (rules.tag(6), [(); 6].map(|()| rules.state_field(64)));
    let game = rules.finish().unwrap();
    let (start, on) = (game.set_up(&task.setup), Square::new(7, 0));
    let rook = start.unit(on);
    let buried = |unit, keeper| vec![Buried { unit, on, keeper }];
    let marked = Unit { traits: Traits::attribute(31), ..rook };
    let edits: [&dyn Fn(&mut Position); 18] = [
        &|_| {},
        &|at| at.clear(on),
        &|at| at.put(on, Unit { kind: Kind::QUEEN, ..rook }),
        &|at| at.put(on, Unit { kind: Kind::hunter(Kind::ROOK, Kind::BISHOP), ..rook }),
        &|at| at.put(on, Unit { colour: Colour::Neutral, ..rook }),
        &|at| at.put(on, Unit { traits: Traits::ROYAL, ..rook }),
        &|at| at.put(on, marked),
        &|at| at.set_tag(tag, on, 1),
        &|at| at.set_tag(tag, on, 32),
        &|at| at.set_state(fields[0], 1),
        &|at| at.set_state(fields[5], 1),
        &|at| at.holes |= Square::new(0, 0),
        &|at| at.unmoved -= on,
        &|at| at.passed = SquareSet::EMPTY,
        &|at| at.to_move = !at.to_move,
        &|at| at.set_underworld(buried(rook, on)),
        &|at| at.set_underworld(buried(marked, on)),
        &|at| at.set_underworld(buried(rook, Square::new(0, 0))),
    ];
    let after = |edit: &dyn Fn(&mut Position)| {
        let mut at = start.clone();
        edit(&mut at);
        game.key(&at).0
    };
    assert_eq!(edits.iter().map(|edit| after(edit)).collect::<BTreeSet<_>>().len(), edits.len());
    let undone = |at: &mut Position| {
        [1, 0].into_iter().for_each(|value| {
            at.set_tag(tag, on, value);
            at.set_state(fields[5], value.into());
        })
    };
    assert_eq!(after(&undone), game.key(&start).0, "what has been undone leaves no trace");
}
