//! Compares each planning search with the plain one, on random problems that have solutions.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;

use super::span::POINT_BITS;
use crate::board::{Diagram, Kind, Piece, Side, Square, Traits, Unit, attacks};
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::orthodox::Orthodox;
use crate::rules::{Describe, Game, Manner, Move, Setup};
use crate::solver;
use crate::split::Ledger;
use crate::testing::{
    mutate, pieces, random_diagram, scaled, search, search_up_to, solutions, task, task_on,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Castling,
    EnPassant,
    Promotion,
    /// This and the next are looked for in the final position.
    Pin,
    DoubleCheck,
}

use Feature::{Castling, DoubleCheck, EnPassant, Pin, Promotion};

/// Counts the problems that had solutions, and for each feature those that showed it in a solution.
#[derive(Debug, Default)]
struct Census {
    solved: usize,
    with: BTreeMap<Feature, usize>,
}

impl Census {
    fn count(&mut self, features: &[Feature]) {
        self.solved += 1;
        features.iter().for_each(|&feature| *self.with.entry(feature).or_default() += 1);
    }

    /// How often the rarest of these features was met.
    fn rarity(&self, features: &[Feature]) -> usize {
        let count = |feature| self.with.get(feature).copied().unwrap_or(0);
        features.iter().map(count).min().unwrap_or(self.solved)
    }
}

fn features(task: &Task, ledger: &Ledger) -> Vec<Feature> {
    let (game, mut found) = (Orthodox::new(Prunings::default()), vec![]);
    for solution in ledger.found().iter().take(20) {
        let mut at = game.set_up(&task.setup);
        for (side, &id) in task.schedule(solution.stage).movers.into_iter().zip(&solution.moves) {
            let now = if game.to_move(&at) == side { at } else { game.pass(&at) };
            let (played, next) =
                game.successors(&now).into_iter().find(|(it, _)| it.id() == id).unwrap();
            let summary = game.summary(&now, played);
            found.extend((summary.manner == Manner::Castling).then_some(Castling));
            found.extend((summary.manner == Manner::EnPassant).then_some(EnPassant));
            found.extend(summary.promotion.map(|_| Promotion));
            at = next;
        }
        let (checkers, pinned) = at.checkers_and_pinned();
        found.extend(checkers.has_several().then_some(DoubleCheck));
        found.extend(pinned.any().then_some(Pin));
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn plain() -> Prunings {
    [Pruning::Pictures, Pruning::Strategies, Pruning::Tally, Pruning::Nets]
        .into_iter()
        .fold(Prunings::default(), Prunings::without)
}

/// Asserts that every planned search finds what the reference search does. Now and then it makes
/// the planner run out of points. Returns the features of the solutions, unless there are none or
/// very many.
fn compare(
    dice: &mut Rng,
    task: &Task,
    reference: Prunings,
    planned: &[Prunings],
) -> Option<Vec<Feature>> {
    let expected = Some(search_up_to(0, task, reference, 1 << 22)).filter(Ledger::is_complete)?;
    POINT_BITS.set(if dice.u8(..8) == 0 { dice.u32(4..20) } else { 128 });
    for &prunings in planned {
        let found = search(task, prunings, 1 << 22);
        assert!(found.solutions().eq(expected.solutions()), "{task} {prunings:?}");
    }
    POINT_BITS.set(128);
    (1..200).contains(&expected.found().len()).then(|| features(task, &expected))
}

/// Adds a pawn that could double-step past another, or one that just has.
fn with_pawn_pair(dice: &mut Rng, diagram: &Diagram) -> Diagram {
    let (mut diagram, side, file) = (diagram.clone(), Side::BOTH[dice.usize(..2)], dice.u8(..8));
    let pair = match dice.bool() {
        true => [(side, file, side.rank(1)), (!side, file ^ 1, side.rank(3))],
        false => [(Side::Black, 3, 4), (Side::White, 2 + file % 2 * 2, 4)],
    };
    for (side, file, rank) in pair {
        diagram[Square::new(file, rank)].get_or_insert(Unit::new(side, Piece::Pawn));
    }
    diagram
}

/// A stipulation, the most units for it, and its share of the sample in hundredths.
type Play = (&'static str, usize, usize);

/// Checks random problems until enough had solutions, and each of the `features` was in one out of
/// a hundred. Most diagrams are small changes to earlier ones whose solutions had rare features.
/// `pose` makes a problem of a diagram, and `check` is [`compare`].
fn sample(
    (seed, wanted): (u64, usize),
    plays: &[Play],
    features: &[Feature],
    pose: impl Fn(&mut Rng, &Diagram, &str) -> Option<Task>,
    check: impl Fn(&mut Rng, &Task) -> Option<Vec<Feature>>,
) {
    let (mut dice, mut census, mut seen) =
        (Rng::with_seed(seed), Census::default(), HashSet::new());
    let mut favourites: BTreeMap<Option<Feature>, Vec<Diagram>> = BTreeMap::new();
    let mut owed: Vec<_> =
        plays.iter().flat_map(|it| vec![it; (wanted * it.2).div_ceil(100)]).collect();
    while !owed.is_empty() || census.rarity(features) < wanted / 100 {
        let &(stipulation, most_units, _) = owed.last().copied().unwrap_or(&plays[0]);
        let rarest = features.iter().copied().min_by_key(|&it| census.rarity(&[it]));
        let favoured =
            [rarest, rarest, dice.choice(features).copied(), None, None][dice.usize(..5)];
        let recent = favourites.get(&favoured).or(favourites.get(&None));
        let recent = recent.map(|it| &it[it.len().saturating_sub(20)..]).unwrap_or_default();
        let diagram = match dice.choice(recent).filter(|_| dice.u8(..8) > 0) {
            Some(near) if favoured == Some(EnPassant) && dice.bool() => {
                with_pawn_pair(&mut dice, near)
            }
            Some(near) => mutate(&mut dice, near, most_units),
            None => random_diagram(&mut dice, most_units),
        };
        let is_small = diagram.units().count() <= most_units + 4;
        let task = is_small.then(|| pose(&mut dice, &diagram, stipulation)).flatten();
        let Some(task) = task.filter(|it| seen.insert(it.to_string())) else { continue };
        if let Some(found) = check(&mut dice, &task) {
            census.count(&found);
            owed.pop();
            for favoured in found.into_iter().map(Some).chain([None]) {
                favourites.entry(favoured).or_default().push(diagram.clone());
            }
        }
    }
    println!("{census:?}");
}

fn compare_pictures(seed: u64, plays: &[Play], features: &[Feature]) {
    let check = |dice: &mut Rng, task: &Task| compare(dice, task, plain(), &[Prunings::default()]);
    sample((seed, scaled(100)), plays, features, |_, diagram, play| task_on(diagram, play), check);
}

/// The end of a random orthodox game that favours captures, double checks, castling and en passant.
fn random_game(dice: &mut Rng, task: &Task) -> Option<Diagram> {
    let game = Orthodox::new(Prunings::default());
    let mut at = game.set_up(&task.setup);
    for side in task.schedule(*task.stages().end()).movers {
        if game.to_move(&at) != side {
            at = Some(game.pass(&at)).filter(|it| !game.in_check(it, !side))?;
        }
        let mut weighed = vec![];
        for (played, next) in game.successors(&at) {
            let summary = game.summary(&at, played);
            let (checkers, pinned) = next.checkers_and_pinned();
            let weight = match summary.manner {
                _ if checkers.has_several() => 200,
                Manner::Castling | Manner::EnPassant => 40,
                _ if game
                    .successors(&next)
                    .iter()
                    .any(|it| game.manner(&next, it.0) == Manner::EnPassant) =>
                {
                    20
                }
                Manner::Capture => 6,
                Manner::Quiet => {
                    1 + 2 * usize::from(summary.piece == Kind::PAWN) + usize::from(pinned.any())
                }
            };
            weighed.extend(std::iter::repeat_n(next, weight));
        }
        at = dice.choice(weighed)?;
    }
    Some(game.diagram(&at))
}

/// The problem of reaching the end of a random game. A proof game ignores `start`.
fn pose_game(dice: &mut Rng, start: &Diagram, stipulation: &str) -> Option<Task> {
    let towards = |end: &Diagram| match stipulation.contains("dia") {
        true => task_on(end, stipulation),
        false => task_on(start, &format!("{stipulation} Pieces{}", pieces(end))),
    };
    towards(&random_game(dice, &towards(start)?)?)
}

fn compare_strategies(
    size: (u64, usize),
    plays: &[Play],
    features: &[Feature],
    reference: Prunings,
) {
    let all = Prunings::default();
    let planned = [all, all.without(Pruning::Rehearsal), all.without(Pruning::Strategies)];
    sample(size, plays, features, pose_game, |dice, task| compare(dice, task, reference, &planned));
}

const EVERY_FEATURE: &[Feature] = &[Castling, EnPassant, Promotion, Pin, DoubleCheck];

// `GALLEY_TEST_SCALE=200` makes each of the next four samples 20,000 problems that have solutions.

#[test]
fn planning_finds_the_helpmates_that_plain_search_finds() {
    let plays = [("h#2", 14, 50), ("h#2", 8, 42), ("h#2.5", 6, 5), ("h#3", 3, 3)];
    compare_pictures(1, &plays, EVERY_FEATURE);
}

#[test]
fn planning_finds_the_helpstalemates_that_plain_search_finds() {
    let plays = [("h=2", 6, 94), ("h=2.5", 4, 4), ("h=3", 2, 2)];
    compare_pictures(2, &plays, &EVERY_FEATURE[..4]);
}

#[test]
fn planning_finds_the_series_that_plain_search_finds() {
    #[rustfmt::skip]
    let plays = [
        ("ser-h#3", 10, 35), ("ser-h#4", 7, 15), ("ser-h=4", 4, 10), ("ser-#4", 5, 20), ("ser-=4", 4, 8),
        ("ser-s#4", 7, 3), ("2->ser-h#2", 5, 3), ("hs#2.5", 7, 3), ("ser-h#7", 2, 3),
    ];
    compare_pictures(3, &plays, EVERY_FEATURE);
}

#[test]
fn planning_finds_the_games_that_plain_search_finds() {
    #[rustfmt::skip]
    let plays = [
        ("a=>b2", 12, 25), ("a=>b2", 8, 35), ("a=>b2.5", 7, 3), ("a=>b2.5", 4, 12), ("a=>b3", 3, 3),
        ("ser-a=>b5", 5, 5), ("ser-ha=>b3", 6, 12), ("dia2", 6, 5),
    ];
    compare_strategies((4, scaled(100)), &plays, EVERY_FEATURE, plain());
    // Plain search cannot reach these lengths, so counting, which was just tested, stands in.
    let counting = Prunings::default().without(Pruning::Strategies);
    let longer = [("dia3", 6, 25), ("dia3.5", 6, 25), ("ser-dia6", 6, 25), ("a=>b3.5", 6, 25)];
    compare_strategies((5, scaled(8)), &longer, &[], counting);
}

/// Asserts that the planned search of a task agrees with the plain one, and returns the result.
/// Returns `None` if the task is not planned.
fn compare_if_planned(task: &Task) -> Option<Ledger> {
    let method = solver::for_task(task, Prunings::default()).method(*task.stages().end());
    let expected = method.has_targets().then(|| search(task, plain(), 1 << 20))?;
    assert_eq!(search(task, Prunings::default(), 1 << 20).found(), expected.found(), "{task}");
    Some(expected)
}

#[test]
fn planning_keeps_to_fairy_rules_that_only_forbid_moves() {
    let conditions = [
        "BlackMaximummer",
        "WhiteMinimummer",
        "Hole d4 g7",
        "PromOnly R S",
        "Madrasi",
        "TransmutedKings",
    ];
    for (seed, condition) in (0..).zip(conditions) {
        let (mut dice, mut solved) = (Rng::with_seed(seed), 0);
        for _ in 0..50 {
            let start = random_diagram(&mut dice, 5);
            let end = task_on(&start, &format!("a=>b2 Pieces{}", pieces(&start)))
                .and_then(|it| random_game(&mut dice, &it));
            let plays = end
                .map(|end| format!("a=>b2 Pieces{}", pieces(&end)))
                .into_iter()
                .chain(["h#2".into()]);
            for task in
                plays.filter_map(|play| task_on(&start, &format!("{play} Condition {condition}")))
            {
                solved +=
                    usize::from(compare_if_planned(&task).is_some_and(|it| !it.found().is_empty()));
            }
        }
        assert!(solved >= 10, "{condition}: only {solved} planned problems had solutions");
    }
}

/// The end of a random game under the task's fairy rules. The game favours moves that orthodox
/// chess lacks, and attacks on a king, since only an attacked king transmutes or vaults.
fn random_fairy_game(dice: &mut Rng, task: &Task) -> Option<Diagram> {
    let (game, orthodox) = (task.fairy_game(plain()).unwrap(), Orthodox::new(plain()));
    let mut at = game.set_up(&task.setup);
    for side in task.schedule(*task.stages().end()).movers {
        let mut weighed = vec![];
        for (played, next) in game.successors(&at) {
            let summary = game.summary(&at, played);
            let without_traits = |(on, unit)| (on, Unit { traits: Traits::NONE, ..unit });
            let diagram = game.diagram(&next).units().map(without_traits).collect();
            let as_orthodox = orthodox.set_up(&Setup { diagram, ..task.setup.clone() });
            let king_leaps =
                summary.piece.is_king() && !attacks::king(summary.from).contains(summary.to);
            let weight = if king_leaps || orthodox.in_check(&as_orthodox, side) {
                40
            } else if orthodox.in_check(&as_orthodox, !side) || summary.promotion.is_some() {
                15
            } else if summary.manner.is_capture() {
                6
            } else {
                1
            };
            weighed.extend(std::iter::repeat_n(played, weight));
        }
        at = game.play(&at, dice.choice(weighed)?)?;
    }
    Some(game.diagram(&at))
}

/// Compares the planners with the plain search on the ends of random games under each condition.
/// It takes only targets for which `is_telling` accepts the numbers of solutions with the condition
/// and without it, and asserts that enough of them turn up.
fn compare_fairy_games(conditions: &[&str], is_telling: fn(usize, usize) -> bool) {
    let all = Prunings::default();
    let count = |task: &Task| search(task, all, 1 << 20).found().len();
    for (seed, condition) in (0..).zip(conditions) {
        let (mut dice, rules) = (Rng::with_seed(seed), &format!("Condition {condition}"));
        let compare_one = || {
            let start = random_diagram(&mut dice, 5);
            let pose = |end: &Diagram, rules: &str| {
                task_on(&start, &format!("a=>b2 Pieces{} {rules}", pieces(end)))
            };
            let end = random_fairy_game(&mut dice, &pose(&start, rules)?)?;
            let (task, orthodox) = (pose(&end, rules)?, pose(&end, "")?);
            is_telling(count(&task), count(&orthodox)).then_some(())?;
            let expected = compare_if_planned(&task)?;
            for prunings in [all.without(Pruning::Rehearsal), all.without(Pruning::Strategies)] {
                let found = search(&task, prunings, 1 << 20);
                assert_eq!(found.found(), expected.found(), "{task} {prunings:?}");
            }
            (!expected.found().is_empty()).then_some(())
        };
        let attempts = std::iter::repeat_with(compare_one).take(scaled(5000));
        let solved = attempts.flatten().take(scaled(10)).count();
        assert_eq!(solved, scaled(10), "{condition}: too few telling targets were planned");
    }
}

/// No target can be reached in orthodox chess. In Madrasi the fairy move is one that ignores the
/// check of a paralysed unit.
#[test]
fn planning_finds_the_games_that_need_a_fairy_move() {
    let conditions = [
        "TransmutedKings",
        "VaultingKings",
        "VaultingKings S G",
        "VaultingKings Transmuting N",
        "TransmutedKings Hole d4 g7",
        "Madrasi",
    ];
    compare_fairy_games(&conditions, |_, orthodox| orthodox == 0);
}

/// These conditions add no move, so every target is one of which they forbid an orthodox solution.
#[test]
fn planning_finds_the_games_that_a_condition_still_allows() {
    let conditions = ["BlackMaximummer", "WhiteMinimummer", "Hole c3 c6 f3 f6", "PromOnly R S"];
    compare_fairy_games(&conditions, |fairy, orthodox| fairy < orthodox);
}

/// Only pictures allow for dummies, so these problems are mates and stalemates.
#[test]
fn planning_knows_promotions_to_dummies() {
    let (mut dice, mut with_dummy) = (Rng::with_seed(7), 0);
    let mut diagram =
        task("Pieces White Kc2 Sd4 Pg7 Black Ka2 Pa3 Pb2 Stipulation h#2").setup.diagram;
    for _ in 0..scaled(600) {
        let mutant = mutate(&mut dice, &diagram, 6);
        let play = ["h#2", "h=2", "ser-h#3", "ser-h=3"][dice.usize(..4)];
        let extra = ["", "Pieces White DUf8", "Pieces Black DUc1"][dice.usize(..3)];
        let Some(task) = task_on(&mutant, &format!("{play} {extra} Condition PromOnly Q S DU"))
        else {
            continue;
        };
        let expected = compare_if_planned(&task);
        if expected.is_some_and(|found| found.solutions().any(|it| it.contains("=DU"))) {
            (diagram, with_dummy) = (mutant, with_dummy + 1);
        }
    }
    assert!(with_dummy >= 20, "only {with_dummy} planned problems promote to a dummy");
}

#[test]
fn a_rook_may_visit_the_square_that_another_will_castle_to() {
    let play = "Forsyth 4k2r/8/8/5R2/5sB1/8/8/4K2R Stipulation ser-a=>b5 Forsyth 4k2r/5R2/8/8/6B1/8/8/5RK1";
    let visit = "1.Rf5*f4 2.Rf4-f2 3.Rf2-f1 4.Rf1-f7 5.0-0 a=>b";
    assert!(solutions(play).iter().any(|it| it == visit));
}

#[test]
fn long_play_is_within_reach() {
    assert_eq!(
        solutions("Pieces White Kg6 Sc8 Black Ke6 Rd6 Sd4 Pd7 Pf6 Stipulation h#5").len(),
        2
    );
    let game = "Forsyth 2b1kbsr/p1p1pppp/1ps1Qr2/3p3B/q5P1/4PS1R/PPPP1P1P/RSB4K Stipulation dia12";
    assert_eq!(solutions(game).len(), 1);
}

/// The rook captures the grasshopper, and then hops over the knight to e7.
#[test]
fn a_capturer_may_need_a_hurdle_for_the_rest_of_its_move() {
    let start = "Pieces White Kh1 Rb1 Sd7 Black Ka8 Gb7 Condition Take&Make";
    let end = "Pieces White Kh5 Re7 Sd7 Black Ka8";
    assert_eq!(solutions(&format!("{start} Stipulation ser-a=>b5 {end}")).len(), 45);
}
