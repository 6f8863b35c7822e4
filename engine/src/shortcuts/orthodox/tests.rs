//! Tests the orthodox move generator against published counts, and the shortcuts against the plain
//! search.

use fastrand::Rng;

use super::*;
use crate::board::SquareSet;
use crate::pruning::{Pruning, Prunings};
use crate::rules::{Game, Move};
use crate::testing::{random_task, scaled, search, solutions, task, wander};

fn perft(game: &Orthodox, at: &Position, depth: u32) -> usize {
    let successors = game.successors(at);
    match depth {
        1 => successors.len(),
        _ => successors.iter().map(|(_, next)| perft(game, next, depth - 1)).sum(),
    }
}

/// The six standard positions and their counts, from the Chess Programming Wiki's "Perft Results".
#[test]
fn perft_gives_the_published_counts() {
    let cases = [
        ("rsbqkbsr/pppppppp/8/8/8/8/PPPPPPPP/RSBQKBSR", 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bs2psp1/3PS3/1p2P3/2S2Q1p/PPPBBPPP/R3K2R", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8", 6, 11_030_083),
        ("r3k2r/Pppp1ppp/1b3sbS/sP6/BBP1P3/q4S2/Pp1P2PP/R2Q1RK1", 5, 15_833_292),
        ("rsbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1SsPP/RSBQK2R", 4, 2_103_487),
        ("r4rk1/1pp1qppp/p1sp1s2/2b1p1B1/2B1P1b1/P1SP1S2/1PP1QPPP/R4RK1", 4, 3_894_594),
    ];
    let game = Orthodox::new(Prunings::default());
    for (forsyth, depth, leaves) in cases {
        let start = game.set_up(&task(&format!("Forsyth {forsyth} Stipulation ~1")).setup);
        assert_eq!(perft(&game, &start, depth), leaves, "{forsyth}");
    }
}

/// Random diagrams and the positions up to three random moves on.
fn positions(seed: u64, count: usize) -> impl Iterator<Item = Position> {
    let (mut dice, game) = (Rng::with_seed(seed), Orthodox::new(Prunings::default()));
    let position = move || {
        let mut at = game.set_up(&random_task(&mut dice, "~1", 14)?.setup);
        for _ in 0..dice.u8(..4) {
            at = dice.choice(game.successors(&at))?.1;
        }
        Some(at)
    };
    std::iter::repeat_with(position).flatten().take(count)
}

fn sorted(mut steps: Vec<Step>) -> Vec<Step> {
    steps.sort_by_key(|step| step.id());
    steps
}

#[test]
fn the_last_move_filters_keep_every_mate_and_every_compulsion() {
    let game = Orthodox::new(Prunings::default());
    let must_mate = |at: &Position| {
        let replies = game.successors(at);
        !replies.is_empty() && replies.iter().all(|(_, next)| game.is_mate(next))
    };
    let (mut mates, mut compulsions) = (0, 0);
    let selfmates = wander(1, ("s#1", 12)).map(|(task, _)| game.set_up(&task.setup));
    for at in positions(1, 40_000).chain(selfmates.take(scaled(20_000))) {
        let plainly = |wanted: &dyn Fn(&Position) -> bool| {
            let successors = game.successors(&at).into_iter();
            sorted(successors.filter(|(_, next)| wanted(next)).map(|(step, _)| step).collect())
        };
        let (mut mating, mut compelling) = (vec![], vec![]);
        game.any_mating_try(&at, |step, next| {
            mating.extend(game.is_mate(next).then_some(step));
            false
        });
        game.any_compelling_try(&at, |step, next| {
            compelling.extend(game.must_mate(next).then_some(step));
            false
        });
        (mates, compulsions) = (mates + mating.len(), compulsions + compelling.len());
        assert_eq!(sorted(mating), plainly(&|next| game.is_mate(next)), "{at:?}");
        assert_eq!(sorted(compelling), plainly(&must_mate), "{at:?}");
    }
    assert!(mates > 2000 && compulsions > 5000, "{mates} mates, {compulsions} compulsions");
}

/// Compares a filter's list with the keys that the plain search finds. Returns how many keys there
/// were, and how many moves the filter left out.
fn keeps_every_key(
    play: (&str, usize),
    count: usize,
    list: impl Fn(&Orthodox, &Position, &mut Vec<Step>),
) -> (usize, usize) {
    let game = Orthodox::new(Prunings::default());
    let off = [Pruning::FlightsInTwo, Pruning::Snares, Pruning::FlightFilter];
    let plain = off.into_iter().fold(Prunings::default(), Prunings::without);
    let (mut keys, mut left_out) = (0, 0);
    for (task, _) in (0..20).flat_map(|seed| wander(seed, play).take(count / 20)) {
        let (at, mut listed) = (game.set_up(&task.setup), vec![]);
        list(&game, &at, &mut listed);
        let legal: Vec<_> = game.successors(&at).into_iter().map(|(step, _)| step).collect();
        assert!(listed.iter().all(|step| legal.contains(step)), "{task}");
        for key in search(&task, plain, 0).found() {
            assert!(listed.iter().any(|step| step.id() == key.moves[0]), "{task} {}", key.text);
            keys += 1;
        }
        left_out += legal.len() - listed.len();
    }
    (keys, left_out)
}

#[test]
fn the_twomover_filters_keep_every_key() {
    let direct = keeps_every_key(("#2", 10), scaled(10_000), Orthodox::twomover_candidates);
    let selfmates = keeps_every_key(("s#2", 12), scaled(10_000), Orthodox::selfmate_candidates);
    for (keys, left_out) in [direct, selfmates] {
        assert!(keys > 3000 && left_out > 10_000, "{keys} keys, {left_out} moves left out");
    }
}

#[test]
fn the_twomover_filter_keeps_a_capture_that_builds_a_battery() {
    // After the flight to h8, only the rook behind the knight can give check.
    let keys = solutions("Pieces White Kg6 Rh1 Sg3 Ba3 Black Kg8 Ph5 Stipulation #2");
    assert!(keys.contains(&"1.Sg3*h5".to_string()), "{keys:?}");
}

#[test]
fn a_remembered_move_is_replayed_exactly_when_it_is_legal() {
    let game = Orthodox::new(Prunings::default());
    let mut replayed = 0;
    for at in positions(2, 2000) {
        let remembered = game.successors(&at);
        // Two half moves on, the same side is to move in a similar position.
        let later = remembered.iter().take(3).flat_map(|(_, next)| game.successors(next));
        for (_, there) in later {
            let legal = game.successors(&there);
            for &(step, _) in &remembered {
                let expected = legal.iter().find(|(each, _)| *each == step).map(|(_, it)| it.key());
                assert_eq!(
                    game.replay(&there, step).map(|it| it.key()),
                    expected,
                    "{step:?} in {there:?}"
                );
                replayed += usize::from(expected.is_some());
            }
        }
    }
    assert!(replayed > 100_000);
}

#[test]
fn the_key_tells_rights_and_units_apart() {
    let game = Orthodox::new(Prunings::default());
    let base = "Pieces White Ke1 Rh1 Pc5 Black Ke8 Pd5";
    let variants = ["", "Option HalfDuplex", "Option NoCastling h1", "Option EnPassant d6"];
    let added = "QRBSP".chars().flat_map(|it| [format!("White {it}a1"), format!("Black {it}a3")]);
    let variants: Vec<_> = variants.map(String::from).into_iter().chain(added).collect();
    let key =
        |extra| game.key(&game.set_up(&task(&format!("{base} {extra} Stipulation ~1")).setup)).0;
    let keys: std::collections::HashSet<_> = variants.iter().map(key).collect();
    assert_eq!(keys.len(), variants.len());
}

impl Position {
    /// The units that check the side to move, and that side's pinned units.
    pub(crate) fn checkers_and_pinned(&self) -> (SquareSet, SquareSet) {
        let attackers =
            generate::KingAttackers::on(self, self.king(self.to_move).unwrap(), !self.to_move);
        (attackers.checkers, attackers.blockers & self.sides[self.to_move])
    }
}
