//! Tests that every spelling has a fast search, and that no other tree is taken for one.

use super::tree::{Stance, helps, repeat, resists, unless};
use super::{Play, Shape, Stipulation, Tree};
use crate::board::Side::{self, Black, White};
use crate::rules::Goal;
use crate::testing::{EVERY_PLAY, task};

const MATE: Tree = Tree::Goal(Goal::Mate);

fn tree_of(stipulation: &str) -> Tree {
    task(&format!("Pieces White Ka1 Black Kh8 Stipulation {stipulation}")).tree()
}

#[test]
fn a_spelling_stands_for_its_tree() {
    let attack = helps(White, Tree::Any(vec![MATE, resists(Black, Tree::Again)]));
    assert_eq!(tree_of("#3"), repeat(0..=2, attack, helps(White, MATE)));
    let (round, last) = (helps(Black, Tree::Again), helps(Black, helps(White, MATE)));
    assert_eq!(tree_of("exact-ser-h#5"), repeat(4..=4, round, last));
}

#[test]
fn every_spelling_fits_the_search_that_its_letters_call_for() {
    let goals = [Goal::Mate, Goal::Capture, Goal::AToB];
    let lengths = [(0, true), (1, false), (2, true), (3, false), (249, false)];
    for ((_, play), goal) in Play::PREFIXES.into_iter().flat_map(|it| goals.map(|goal| (it, goal)))
    {
        for (flags, (moves, half_move)) in (0..16).flat_map(|it| lengths.map(|length| (it, length)))
        {
            let [exact, series, introduced, quodlibet] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
            let introduction = if introduced && series { 250 } else { 0 };
            let spelt = Stipulation { introduction, exact, series, play, goal, moves, half_move };
            let is_spellable = !(half_move && (series || spelt.is_battle()))
                && (!goal.is_diagram() || play == Play::Direct || series && play == Play::Help);
            if is_spellable {
                let shape = Shape::of(&spelt.tree(White, quodlibet));
                let read = shape.map(|it| (it.is_battle(), it.goal()));
                assert_eq!(read, Some((spelt.is_battle(), goal)), "{spelt}");
            }
        }
    }
}

#[test]
fn the_stages_and_their_movers_are_read_from_the_tree() {
    for (stipulation, achiever, expected) in [
        ("h#2", White, "BW BWBW"),
        ("h#1.5", White, "W WBW"),
        ("exact-hs#2", Black, "WBWB"),
        ("ser-#2", White, "W WW"),
        ("ser-s#2", Black, "WB WWB"),
        ("ser-hs#2", Black, "BWB BBWB"),
        ("2->ser-h#2", White, "WBW WWBW WBBW WWBBW"),
        ("exact-2->ser-#2", White, "BWW BBWW"),
    ] {
        let shape = Shape::of(&tree_of(stipulation)).unwrap();
        let letter = |side: Side| if side == White { 'W' } else { 'B' };
        let movers = |stage| shape.schedule(stage).movers.into_iter().map(letter).collect();
        let stages: Vec<String> = shape.stages().map(movers).collect();
        assert_eq!((shape.achiever(), &*stages.join(" ")), (achiever, expected), "{stipulation}");
    }
}

/// Every tree that differs from `tree` in one node.
fn mutants(tree: &Tree) -> Vec<Tree> {
    let within = |branches: &[Tree], join: fn(Vec<Tree>) -> Tree| -> Vec<Tree> {
        let with = |index, new| join([&branches[..index], &[new], &branches[index + 1..]].concat());
        let changes = branches.iter().map(mutants).enumerate();
        changes.flat_map(|(index, all)| all.into_iter().map(move |it| with(index, it))).collect()
    };
    let mut all =
        vec![Tree::Not(tree.clone().into()), unless(Tree::Goal(Goal::Check), tree.clone())];
    match tree {
        Tree::Goal(_) => all.push(Tree::Goal(Goal::Castling)),
        Tree::Move { side, stance, then } => {
            let with = |side, stance, then: Tree| Tree::Move { side, stance, then: then.into() };
            let other = if *stance == Stance::Helps { Stance::Resists } else { Stance::Helps };
            all.extend([with(!*side, *stance, *then.clone()), with(*side, other, *then.clone())]);
            all.extend(mutants(then).into_iter().map(|it| with(*side, *stance, it)));
        }
        Tree::Repeat { times, round, last } => {
            all.push(repeat(*times.start()..=times.end() + 1, *round.clone(), *last.clone()));
            all.push(repeat(times.start() + 1..=*times.end(), *round.clone(), *last.clone()));
            all.extend(
                mutants(round).into_iter().map(|it| repeat(times.clone(), it, *last.clone())),
            );
            all.extend(
                mutants(last).into_iter().map(|it| repeat(times.clone(), *round.clone(), it)),
            );
        }
        Tree::Again => all.push(MATE),
        Tree::All(branches) => {
            all.extend(
                within(branches, Tree::All).into_iter().chain([Tree::Any(branches.clone())]),
            );
        }
        Tree::Any(branches) => {
            all.extend(
                within(branches, Tree::Any).into_iter().chain([Tree::All(branches.clone())]),
            );
        }
        Tree::Not(branch) => all.extend(mutants(branch).into_iter().map(|it| Tree::Not(it.into()))),
    }
    all
}

#[test]
fn no_node_of_a_tree_is_overlooked() {
    let others = ["exact-r#2", "hx2", "hsx2", "hrx2", "ser-x3", "ser-hr#2", "2->ser-r#2"];
    for stipulation in EVERY_PLAY.map(|(it, _)| it).into_iter().chain(others) {
        let tree = tree_of(stipulation);
        let shape = Shape::of(&tree);
        for mutant in mutants(&tree) {
            assert_ne!(Shape::of(&mutant), shape, "{stipulation} is confused with {mutant:?}");
        }
    }
}
