//! Checks every guarantee of every rule against what random moves really do.
//!
//! Each hook is audited by itself, inside a model too. What the rules guarantee together is then
//! checked on whole moves, as the planners and the bound on distances rely on it.

use fastrand::Rng;

use super::catalogue_games::{Rule, play_randomly};
use crate::board::{Kind, SquareSet};
use crate::catalogue::{Conditions, Status};
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::fairy::{
    Answer, Audit, Fairy, Guarantees, Layer, Modelled, Motion, Ply, Position, Rules, Stage,
    take_audit,
};
use crate::rules::{Game, Move};
use crate::shortcuts::{Orthodoxy, Shortcuts};
use crate::testing::scaled;

/// The fast paths are off, so that every hook is called for every move.
fn without_fast_paths() -> Prunings {
    Prunings::default().without(Pruning::CheckShortcuts).without(Pruning::PlainSteps)
}

/// Audits random games under a rule, whose hooks declare `more` than they do in the catalogue.
/// It also tells how many moves it has seen.
fn audit(rule: Rule, problems: usize, more: Guarantees) -> (Audit, usize) {
    let (mut dice, mut moves_seen) = (Rng::with_seed(1), 0);
    for task in rule.problems(&mut dice, problems) {
        let mut game = task.fairy_game(without_fast_paths()).unwrap();
        game.rules.declare_falsely(rule.name(), more);
        game.rules.audit();
        if game.needs_model() {
            let game = Modelled::new(game);
            play_randomly(&game, &task, &mut dice, |at, moves| {
                moves_seen += moves.len();
                check_mating_tries(&game, &task, at, moves);
            });
        } else {
            let orthodoxy = game.orthodoxy(&game.set_up(&task.setup));
            play_randomly(&game, &task, &mut dice, |at, moves| {
                moves_seen += moves.len();
                // A false declaration makes the bounds below false too, and the audit reports it.
                if !more.is_empty() {
                    return;
                }
                for (each, next) in moves {
                    assert!(
                        game.fewest_half_moves(at, next) <= 1,
                        "{each:?} is more than one move: {task}"
                    );
                }
                orthodoxy.inspect(|it| check_orthodoxy(&game, &task, *it, at, moves));
            });
        }
    }
    (take_audit(), moves_seen)
}

/// A model's one promise is that its mating tries include every mate.
fn check_mating_tries<G: Shortcuts>(
    game: &G,
    task: &Task,
    at: &G::Position,
    moves: &[(G::Move, G::Position)],
) {
    let mut tries = vec![];
    game.any_mating_try(at, |each, _| {
        tries.push(each.id());
        false
    });
    for (each, next) in moves.iter().filter(|(each, _)| !tries.contains(&each.id())) {
        assert!(
            !game.is_mate(next) || game.is_undecided(),
            "the mate {each:?} is left out: {task}"
        );
    }
}

/// Where the rules let a planner assume orthodox moves, each move must be one in a game without them.
fn check_orthodoxy(
    game: &Fairy,
    task: &Task,
    orthodoxy: Orthodoxy,
    at: &Position,
    moves: &[(Ply, Position)],
) {
    let bare = Task { conditions: Conditions::default(), ..task.clone() };
    let mut bare = bare.fairy_game(Prunings::default()).unwrap();
    bare.rules.promotions.kinds.clone_from(&game.rules.promotions.kinds);
    // Planners refuse a pawn on an end rank, which some rules let move.
    let is_planned = |it: &Ply| match at.kind(it.step.from) {
        Kind::KING => !orthodoxy.kings_have_fairy_moves,
        Kind::PAWN => !SquareSet::END_RANKS.contains(it.step.from),
        _ => true,
    };
    for (each, next) in moves.iter().filter(|(each, _)| is_planned(each)) {
        let view = bare.view(at);
        let leads_there = |step| view.any_outcome(step, &mut |_, after| after.looks_like(next));
        // Whether a king may castle depends on what check is.
        let is_orthodox = view.any_step(each.step.from.into(), |_| SquareSet::ALL, leads_there)
            || each.step.motion == Motion::Castling && leads_there(each.step);
        assert!(is_orthodox, "{each:?} is no orthodox move: {task}");
        if orthodoxy.keeps_mates {
            let ending = |game: &Fairy| (game.is_mate(next), game.is_stalemate(next));
            assert_eq!(ending(game), ending(&bare), "after {each:?} in {task}");
        }
    }
}

fn broken(audit: &Audit) -> impl Iterator<Item = String> {
    let broken = audit.iter().filter(|(_, trials)| trials.broken > 0);
    broken.map(|((rule, guarantee), trials)| format!("{rule} breaks {guarantee}: {trials:?}"))
}

#[test]
fn every_rule_keeps_every_guarantee_that_it_declares() {
    let mut faults = vec![];
    for rule in Rule::all() {
        let (audit, moves_seen) = audit(rule, scaled(40), Guarantees::empty());
        faults.extend(broken(&audit).map(|it| format!("{it} in the games for {}", rule.name())));
        let has_no_games = match rule {
            Rule::Condition(entry) => matches!(entry.status, Status::NotVerifiable(_)),
            Rule::Attribute(_) => false,
        };
        if moves_seen < 100 && !has_no_games {
            faults.push(format!("{} has had only {moves_seen} moves", rule.name()));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_false_declaration_of_any_guarantee_is_noticed() {
    let mut unnoticed = vec![];
    for (name, guarantee) in [
        ("AntiAndernachChess", "KEEPS_LOOKS_IN_QUIET_MOVES"),
        ("KoeKo", "ALLOWS_QUIET_MOVES"),
        ("AliceChess", "IGNORES_QUIET_MOVES"),
        ("AntiCirce", "AT_MOST_THE_VICTIM_RETURNS"),
        ("Circe", "CAPTURES_GAIN_NOTHING"),
        ("AndernachChess", "KEEPS_LOOKS_IN_CAPTURES"),
        ("BerkeleyChess", "CHANGES_TWO_MORE_SQUARES_AT_MOST"),
        ("Circe", "CHANGES_NO_MORE_SQUARES"),
        ("Circe", "SPARES_OTHER_KINGS"),
        ("Circe", "NEVER_REVIVES_A_KING"),
        ("NewKoeko", "LEAVES_CHECK_ALONE"),
        ("Amnesia", "KEEPS_THE_BOARD"),
        ("AnnanChess", "OBSERVES_BY_OWN_WALK"),
        ("PhantomChess", "MOVES_QUIETLY_BY_OWN_WALK"),
        ("PhantomChess", "CHANGES_ONLY_ROYAL_POWERS"),
        ("UltraPatrol", "KEEPS_FLIGHTS_OF_KINGS"),
        ("TransmutedKings", "KEEPS_FLIGHTS"),
        ("UChess", "KEEPS_QUIET_STEPS"),
        ("MessignyChess", "ADDS_ONLY_TO_CAPTURES"),
        ("Take&MakeChess", "ADDS_ONLY_SIMPLE_STEPS"),
        ("Take&MakeChess", "ADDS_ONLY_PLAIN_STEPS"),
        ("CastlingChess", "ADDS_ONLY_CASTLINGS_WITH_ROOKS"),
        ("EinsteinChess", "AT_MOST_RECOLOURS_UNITS"),
        ("AndernachChess", "AT_MOST_REMOVES_UNITS"),
        ("Circe", "CHANGES_ONLY_THE_MOVER"),
        ("Circe", "ACTS_ONLY_AGAINST_KINGS"),
        ("GobbleChess", "ALLOWS_SAFE_MOVES"),
        ("ChecklessChess", "ALLOWS_SAFE_CHECKS"),
    ] {
        let rule = Rule::all().find(|it| it.name() == name).unwrap();
        let (audit, _) = audit(rule, 40, Guarantees::from_name(guarantee).unwrap());
        if audit.get(&(name, guarantee)).is_none_or(|it| it.broken == 0) {
            unnoticed.push((name, guarantee));
        }
    }
    assert_eq!(unnoticed, []);
}

#[test]
fn a_hook_that_declares_nothing_switches_off_every_shortcut_that_it_could_spoil() {
    let task = crate::testing::task("Pieces White Ka1 Black Kh8 Stip h#2");
    let with = |install: fn(&mut Rules)| {
        let mut rules = task.fairy_game(Prunings::default()).unwrap().rules;
        install(&mut rules);
        let game = rules.finish().unwrap();
        let is_planned = game.orthodoxy(&game.set_up(&task.setup)).is_some_and(|it| it.keeps_mates);
        (game.counts_on_flights(), is_planned)
    };
    assert_eq!(with(|_| {}), (true, true));
    assert_eq!(with(|rules| _ = rules.on_move(Stage::Judge, |_| Ok(()))), (false, false));
    assert_eq!(with(|rules| _ = rules.on_capture(Stage::Judge, |_| Ok(()))), (false, false));
    assert_eq!(with(|rules| _ = rules.adapt(|_, _, _, _| {})), (false, false));
    assert_eq!(with(|rules| _ = rules.extend_steps(|_, _, _, _| {})), (false, false));
    assert_eq!(with(|rules| _ = rules.filter_steps(|_, _, _| true)), (false, false));
    assert_eq!(with(|rules| _ = rules.immobilise(Layer::Armed, |_, _, _| false)), (false, false));
    assert_eq!(with(|rules| _ = rules.look_ahead(true, |_| Answer::Yes)), (false, false));
}
