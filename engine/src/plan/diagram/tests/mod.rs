//! Plays random games, and requires that the planner finds them again.

mod games;

use fastrand::Rng;
use games::{Follower, Taste, random_game};

use crate::board::Diagram;
use crate::limits::Memory;
use crate::plan::{Method, Span};
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::orthodox::Orthodox;
use crate::rules::{Describe, Game};
use crate::search::Budget;
use crate::shortcuts::Searchable;
use crate::solver;
use crate::split::Ledger;
use crate::testing::{pieces, scaled, search, search_up_to, solutions, task, task_on};

/// Few units, with room for castling, promotion, en passant and checks from afar.
const OPEN_POSITION: &str = "r3k2r/1P2p1q1/8/3P1p2/2p5/8/1P1B2p1/R3K1SR";

/// The rules and the start of a game.
#[derive(Clone, Copy)]
struct Opening<'a> {
    condition: &'a str,
    /// `None` stands for the game array.
    forsyth: Option<&'a str>,
}

impl Opening<'_> {
    fn start(self) -> Diagram {
        let read = |forsyth| task(&format!("Forsyth {forsyth} Stipulation #1")).setup.diagram;
        self.forsyth.map_or_else(Diagram::game_array, read)
    }

    /// The problem of reaching a diagram in exactly so many half moves.
    fn towards(self, end: &Diagram, half_moves: usize) -> Option<Task> {
        let length = format!("{}.{}", half_moves / 2, half_moves % 2 * 5);
        let rules =
            if self.condition.is_empty() { "" } else { "Condition " }.to_owned() + self.condition;
        match self.forsyth {
            None => task_on(end, &format!("exact-dia{length} {rules}")),
            Some(_) => {
                task_on(&self.start(), &format!("exact-a=>b{length} Pieces{} {rules}", pieces(end)))
            }
        }
    }
}

/// Whether exactly one strategy lets a random game through. `None` if that takes too long to tell.
fn finds_a_random_game<G: Searchable>(
    dice: &mut Rng,
    game: &G,
    opening: Opening,
    half_moves: usize,
) -> Option<()> {
    let start = game.set_up(&opening.towards(&opening.start(), half_moves)?.setup);
    let taste = Taste::random(dice);
    let (line, end) = random_game(dice, (game, &start), half_moves, taste)?;
    let task = opening.towards(&game.diagram(&end), half_moves)?;
    let (schedule, all) = (task.schedule(*task.stages().end()), Prunings::default());
    let method = Method::choose(&task, &schedule, game.orthodoxy(&start), all);
    let mut follower = Follower::new((game, &start), &line, 300_000);
    method.has_targets().then_some(())?;
    method.run(&task, &schedule, all, Span::ALL, &mut follower).ok()?;
    assert_eq!(follower.found, 1, "{task} {line:?}");
    Some(())
}

/// Asserts that an attempt succeeds often enough. It is made at most ten times as often as that.
fn succeeds(times: usize, attempt: impl FnMut() -> Option<()>) {
    let successes = std::iter::repeat_with(attempt).take(10 * times + 50).flatten().take(times);
    assert_eq!(successes.count(), times);
}

#[test]
fn strategies_lose_no_long_game() {
    let (mut dice, game) = (Rng::with_seed(1), Orthodox::new(Prunings::default()));
    for (forsyth, lengths) in [(None, 8..30), (Some(OPEN_POSITION), 5..14)] {
        succeeds(scaled(60), || {
            let half_moves = dice.usize(lengths.clone());
            finds_a_random_game(&mut dice, &game, Opening { condition: "", forsyth }, half_moves)
        });
    }
}

#[test]
fn strategies_lose_no_game_of_another_geometry() {
    let conditions = [
        "MonochromChess",
        "BichromChess",
        "GridChess",
        "BlackEdgeMover",
        "TransmutedKings",
        "VaultingKings",
        "VaultingKings G",
        "Hole d3 e6 f4 c6",
    ];
    for (seed, condition) in (0..).zip(conditions) {
        let mut dice = Rng::with_seed(seed);
        succeeds(scaled(12), || {
            let opening = Opening { condition, forsyth: dice.bool().then_some(OPEN_POSITION) };
            let half_moves =
                if opening.forsyth.is_some() { dice.usize(4..10) } else { dice.usize(6..18) };
            let game = opening
                .towards(&opening.start(), half_moves)?
                .fairy_game(Prunings::default())
                .ok()?;
            finds_a_random_game(&mut dice, &game, opening, half_moves)
        });
    }
}

#[test]
fn rehearsals_leave_the_solutions_as_they_are() {
    let (mut dice, game) = (Rng::with_seed(2), Orthodox::new(Prunings::default()));
    succeeds(scaled(30), || {
        let opening = Opening { condition: "", forsyth: dice.bool().then_some(OPEN_POSITION) };
        let half_moves =
            if opening.forsyth.is_some() { dice.usize(4..8) } else { dice.usize(6..11) };
        let (start, taste) =
            (opening.towards(&opening.start(), half_moves)?.setup, Taste::random(&mut dice));
        let (_, end) = random_game(&mut dice, (&game, &game.set_up(&start)), half_moves, taste)?;
        let task = opening.towards(&game.diagram(&end), half_moves)?;
        let found = Some(search_up_to(0, &task, Prunings::default(), 1 << 22))
            .filter(Ledger::is_complete)?;
        let expected = search(&task, Prunings::default().without(Pruning::Rehearsal), 1 << 22);
        assert!(!found.found().is_empty() && found.solutions().eq(expected.solutions()), "{task}");
        Some(())
    });
}

/// The nogoods of each slice pass to the next, also when a hard limit has stopped a rehearsal.
#[test]
fn a_search_that_is_stopped_often_finds_the_same_games() {
    let (mut dice, game) = (Rng::with_seed(3), Orthodox::new(Prunings::default()));
    let opening = Opening { condition: "", forsyth: None };
    succeeds(scaled(10), || {
        let (half_moves, taste) = (dice.usize(8..12), Taste::random(&mut dice));
        let start = game.set_up(&opening.towards(&opening.start(), half_moves)?.setup);
        let (_, end) = random_game(&mut dice, (&game, &start), half_moves, taste)?;
        let task = opening.towards(&game.diagram(&end), half_moves)?;
        let expected = Some(search_up_to(0, &task, Prunings::default(), 1 << 22))
            .filter(Ledger::is_complete)?;
        let solver = solver::for_task(&task, Prunings::default());
        let (mut ledger, memory) = (Ledger::of(&task), Memory::new(1 << 24));
        while let Some(slice) = { ledger.ready().next().cloned() } {
            let mut budget = Budget::default();
            budget.hard.work = Some(1 << dice.u32(10..18));
            ledger.record(&slice, solver.run(&slice, &memory, budget).unwrap());
        }
        assert!(ledger.solutions().eq(expected.solutions()), "{task}");
        Some(())
    });
}

/// The bishop needs no move, and is the only unit that can let the king across the d-file.
#[test]
fn an_idle_unit_may_leave_to_shield_a_king() {
    let play = "Forsyth 3r3k/8/8/8/8/8/8/1BK5 Stipulation ser-a=>b4 Forsyth 3r3k/8/8/8/8/8/8/1B2K3";
    assert!(solutions(play).iter().any(|it| it.starts_with("1.Bb1-d3 2.Kc1-d1 3.Kd1-e1 4.Bd3-b1")));
}

/// Only the pawn can use up the spare move, by two single steps.
#[test]
fn a_pawn_may_lose_a_tempo() {
    let play =
        "Forsyth 7k/8/8/8/8/8/P7/S6K Stipulation exact-ser-a=>b4 Forsyth 7k/8/8/8/P2S4/8/8/7K";
    let found = solutions(play);
    assert!(found.len() > 1 && found.iter().all(|it| it.contains("a3-a4")), "{found:?}");
}

/// The king must cross the d-file, and the bishop needs two spare moves to shield it. A nogood from
/// after a detour of the king, which has left fewer, must not be used before that detour.
#[test]
fn a_shield_may_need_the_moves_that_another_line_wastes() {
    for moves in 4..=7 {
        let task = task(&format!(
            "Forsyth 3r3k/8/8/8/8/8/6P1/1BK5 Stipulation exact-ser-a=>b{moves} \
             Forsyth 3r3k/8/8/8/8/8/6P1/1B2K3"
        ));
        let [found, expected] =
            [Prunings::default(), Prunings::default().without(Pruning::Rehearsal)]
                .map(|prunings| search(&task, prunings, 1 << 20));
        assert!(!found.found().is_empty() && found.found() == expected.found(), "{task}");
    }
}

/// Each game leaves a square without a move from there, and has no other move to spare.
#[test]
fn counting_allows_for_castling_and_en_passant() {
    let counting = Prunings::default().without(Pruning::Strategies);
    for play in [
        "Forsyth 6k1/pp6/8/8/8/8/P7/4K2R Stipulation a=>b2 Forsyth 6k1/8/pp6/8/8/P7/8/5RK1",
        "Forsyth 6k1/8/8/8/3p4/8/4P3/1K6 Stipulation a=>b2 Forsyth 5k2/8/8/8/8/4p3/8/2K5",
    ] {
        let task = task(&format!("{play} Option WhiteToPlay"));
        let [found, expected] = [counting, counting.without(Pruning::Tally)]
            .map(|prunings| search(&task, prunings, 1 << 20));
        assert!(!found.found().is_empty() && found.found() == expected.found(), "{task}");
    }
}
