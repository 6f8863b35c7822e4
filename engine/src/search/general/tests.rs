//! Tests of the general search under restrictions, and of its filters.

use crate::limits::Memory;
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::search::Budget;
use crate::solver;
use crate::split::Ledger;
use crate::testing::{samples, scaled, search, task};

const OPTIONS: [&str; 6] = [
    "Threat 0",
    "Threat 1",
    "MaxFlightsquares 1",
    "NonTrivial 0 0",
    "NonTrivial 1 1",
    "KeepMatingPiece",
];

fn restricted(task: &Task, option: &str) -> Task {
    task.to_string().replace(" Option", &format!(" Option {option}")).parse().unwrap()
}

fn first_moves(task: &Task, ledger: &Ledger) -> Vec<u128> {
    let solver = solver::for_task(task, Prunings::default());
    let mut ids: Vec<_> =
        ledger.found().iter().map(|it| solver.plies(it.stage, &it.moves[..1])[0].id.0).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

#[test]
fn a_restriction_finds_true_solutions_only_and_drops_some() {
    let plays = [("pser-x3", 2), ("pser-rx3", 2), ("white 6ad[x&~]", 2)];
    let tasks: Vec<_> =
        (0..).zip(plays).flat_map(|(seed, it)| samples(seed, it, scaled(8))).collect();
    for option in OPTIONS {
        let (mut kept, mut dropped) = (0, 0);
        for (task, all) in &tasks {
            let (all, task) = (first_moves(task, all), restricted(task, option));
            let found = first_moves(&task, &search(&task, Prunings::default(), 1 << 20));
            assert!(found.iter().all(|it| all.contains(it)), "{task}");
            (kept, dropped) = (kept + found.len(), dropped + all.len() - found.len());
        }
        assert!(kept > 0 && (dropped > 0 || option == "NonTrivial 1 1"), "{option}: {kept} kept");
    }
}

#[test]
fn a_restricted_search_finds_the_same_if_it_pauses_and_has_no_table() {
    for (task, _) in samples(3, ("pser-x3", 2), scaled(3)) {
        for task in OPTIONS.map(|option| restricted(&task, option)) {
            let (solver, mut ledger) =
                (solver::for_task(&task, Prunings::default()), Ledger::of(&task));
            while let Some(slice) = { ledger.ready().next().cloned() } {
                let progress = solver.run(&slice, &Memory::new(0), Budget::default().for_steps(5));
                assert!(ledger.record(&slice, progress.unwrap()));
            }
            assert_eq!(
                ledger.found(),
                search(&task, Prunings::default(), 1 << 20).found(),
                "{task}"
            );
        }
    }
}

#[test]
fn the_filters_of_a_helpmate_lose_no_line_of_a_parry_series() {
    for (seed, play) in (0..).zip([("exact-pser-h#2", 12), ("pser-h#3", 6)]) {
        for (task, filtered) in samples(seed, play, scaled(60)) {
            let plain = search(&task, Prunings::default().without(Pruning::Snares), 1 << 20);
            assert_eq!(filtered.found(), plain.found(), "{task}");
        }
    }
}

/// In the second game a pawn leaves its square by being captured en passant.
#[test]
fn counting_loses_no_line_of_a_parry_series_to_a_diagram() {
    for play in [
        "Forsyth rsbq1bsr/pppppkpp/8/8/4P3/8/PPPP1PPP/RSB1KBSR Stipulation pser-hdia3",
        "Pieces White Kb1 Pe2 Black Kd5 Pd4 Stipulation pser-ha=>b2 Pieces White Kc1 Black Kd5 Pe3 \
         Option WhiteToPlay",
    ] {
        let [found, expected] = [Prunings::default(), Prunings::default().without(Pruning::Tally)]
            .map(|prunings| search(&task(play), prunings, 1 << 20));
        assert!(!found.found().is_empty() && found.found() == expected.found(), "{play}");
    }
}
