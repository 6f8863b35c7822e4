//! Tests that a divided search finds what an undivided one does, and that bad results are noticed.

use super::slice::Step;
use crate::rules::MoveId;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::limits::{self, Fact, Memory};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::search::{Budget, Level};
use crate::solver;
use crate::testing::{EVERY_PLAY, FURTHER_PLAY, samples, scaled, task};

/// Runs, divides and repeats slices in a random order, with cold and warm tables and with shared
/// facts. It starts waiting slices early, and passes the ledger through its stored form. `inspect`
/// sees each result before it is recorded.
fn search_in_pieces(
    task: &Task,
    dice: &mut Rng,
    mut inspect: impl FnMut(&Ledger, &Slice, &Progress),
) -> (Ledger, usize) {
    let solver = solver::for_task(task, Prunings::default());
    let (mut ledger, warm) = (Ledger::new(&task.to_string()).unwrap(), Memory::new(1 << 20));
    let (mut delayed, mut divisions, mut runs) = (vec![], 0, 0);
    let (width, eagerness) = if dice.bool() { (6, 5) } else { (40, 9) };
    let (haste, mut facts) = (dice.u8(..3), vec![]);
    while !ledger.is_complete() {
        if dice.u8(..4) < haste {
            ledger.start_early(dice.usize(..4));
        }
        let ready: Vec<_> = ledger.ready().cloned().collect();
        let slice = dice.choice(&ready).expect("an open search has a ready slice");
        if ready.len() < width
            && dice.u8(..10) < eagerness
            && let Some(division) = ledger.division_into(slice, dice.usize(2..6))
        {
            assert!(ledger.apply(division));
            divisions += 1;
            continue;
        }
        let other = dice.choice(&ready).filter(|&other| other != slice).cloned();
        other.iter().for_each(|other| ledger.take(other));
        assert_eq!(ledger.ready_count(), ready.len() - other.iter().len());
        assert!(ledger.ready().all(|slice| Some(slice) != other.as_ref()));
        let cold = Memory::new(1 << 16);
        // Budgets grow, or one large search in tiny steps would take minutes.
        runs += 1;
        let steps = dice.u64(1..4).pow(dice.u32(1..6)) << (runs / 100).min(20);
        let budget = Budget::default().for_steps(steps);
        let memory = if dice.bool() { &warm } else { &cold };
        let progress = if dice.bool() {
            solver.run(slice, memory, budget).unwrap()
        } else {
            let latest = &facts[facts.len().saturating_sub(200 * Sharing::FACT_BYTES)..];
            let sharing = Sharing { table: 1, facts: latest, wanted: 20 };
            let (progress, new) =
                slice.run_sharing(ledger.task(), memory, budget, sharing).unwrap();
            facts.extend(new);
            progress
        };
        assert!(ledger.blank().is_plausible(slice, &progress));
        inspect(&ledger, slice, &progress);
        delayed.extend((dice.u8(..4) == 0).then(|| (slice.clone(), progress.clone())));
        if dice.u8(..8) > 0 {
            facts.extend(ledger.record_run(slice, progress, Duration::ZERO).unwrap());
        }
        if let Some((slice, progress)) = delayed.pop_if(|_| dice.u8(..3) == 0) {
            ledger.record(&slice, progress);
        }
        if dice.u8(..50) == 0 {
            ledger = Ledger::from_bytes(&ledger.to_bytes()).unwrap();
        } else {
            other.iter().for_each(|other| ledger.put_back(other));
        }
    }
    (ledger, divisions)
}

#[test]
fn split_equals_unsplit_in_every_kind_of_play() {
    for (seed, play) in (200..).zip(EVERY_PLAY) {
        let (mut dice, mut divisions) = (Rng::with_seed(seed), 0);
        for (task, expected) in samples(seed, play, scaled(8)) {
            let (ledger, count) = search_in_pieces(&task, &mut dice, |_, _, _| {});
            assert_eq!(ledger.found(), expected.found(), "{task}");
            divisions += count;
        }
        assert!(divisions >= 10, "{play:?} was divided only {divisions} times");
    }
}

#[test]
fn split_equals_unsplit_in_the_further_kinds_of_play_and_audits_confirm_it() {
    for (seed, play) in (500..).zip(FURTHER_PLAY) {
        let (mut dice, mut divisions) = (Rng::with_seed(seed), 0);
        for (task, expected) in samples(seed, play, scaled(3)) {
            let (ledger, count) = search_in_pieces(&task, &mut dice, |ledger, slice, progress| {
                let audit = Audit::of(ledger, slice, progress);
                assert_eq!(audit.is_confirmed_by(&rerun(&audit)), Some(true), "{task} {slice:?}");
            });
            assert_eq!(ledger.found(), expected.found(), "{task}");
            divisions += count;
        }
        assert!(divisions > 0, "{play:?} was never divided");
    }
}

#[test]
fn neighbouring_ranges_of_moves_share_out_the_solutions() {
    for (stipulation, up_to, from) in [
        ("#3", "7", "8"),
        ("h#3", "2:9", "2:10"),
        ("ser-x4", "3:2:5", "3:2:6"),
        ("pser-#4", "7", "8"),
    ] {
        let position = "Pieces White Kb6 Rd2 Black Ka8 Ph5";
        let found = |range: &str| {
            let task = task(&format!("{position} Stipulation {stipulation} Option {range}"));
            assert_eq!(task.is_restricted(), !range.is_empty());
            search_in_pieces(&task, &mut Rng::with_seed(1), |_, _, _| {}).0.found().clone()
        };
        let (first, second) =
            (found(&format!("UpToMoveNumber {up_to}")), found(&format!("StartMoveNumber {from}")));
        assert!(!second.is_empty() && first.is_disjoint(&second), "{stipulation}");
        assert_eq!(&first | &second, found(""), "{stipulation}");
    }
}

#[test]
fn restricted_and_planned_and_hunted_searches_split_too() {
    let plays = [
        ("#4 Option Threat 1", 4),
        ("#4 Option NonTrivial 2 1", 4),
        ("#4 Option MaxFlightsquares 1", 4),
        ("#6", 2),
        ("ser-h#6", 3),
        ("h#3", 3),
    ];
    for (seed, play) in (400..).zip(plays) {
        for (task, expected) in samples(seed, play, 2) {
            let (ledger, _) = search_in_pieces(&task, &mut Rng::with_seed(seed), |_, _, _| {});
            assert_eq!(ledger.found(), expected.found(), "{task}");
        }
    }
}

#[test]
fn the_hunt_finds_a_long_mate_before_the_full_search_gets_there() {
    // Edward Lasker against Thomas, London 1912: every move checks.
    let task = task("Forsyth rs3rk1/pbppq1pp/1p2pb2/4S2Q/3PS3/3B4/PPP2PPP/R3K2R Stipulation #7");
    let (mut ledger, memory) = (Ledger::new(&task.to_string()).unwrap(), Memory::new(1 << 24));
    while !ledger.found().iter().any(|key| Some(key.stage) > ledger.open_stage()) {
        let slice = ledger.ready().next().unwrap().clone();
        let progress =
            slice.run(ledger.task(), &memory, Budget::default().for_steps(2000)).unwrap();
        assert!(ledger.is_plausible(&slice, &progress));
        let audit = Audit::of(&ledger, &slice, &progress);
        assert_eq!(audit.is_confirmed_by(&rerun(&audit)), Some(true));
        ledger.record(&slice, progress);
        assert!(ledger.open_stage() < Some(6));
    }
    assert!(ledger.solutions().eq(["1.Qh5*h7 +"]) && !ledger.is_complete());
}

fn rerun(audit: &Audit) -> Vec<Progress> {
    let run =
        |slice: &Slice| slice.run(audit.task(), &Memory::new(1 << 16), Budget::default()).unwrap();
    audit.slices().iter().map(run).collect()
}

#[test]
fn an_audit_confirms_true_results_and_exposes_lost_solutions_and_wrong_outcomes() {
    let mut exposed = 0;
    for (seed, play) in (300..).zip(EVERY_PLAY) {
        for (task, _) in samples(seed, play, 2) {
            search_in_pieces(&task, &mut Rng::with_seed(seed), |ledger, slice, progress| {
                let results = rerun(&Audit::of(ledger, slice, progress));
                let verdict =
                    |claim: &Progress| Audit::of(ledger, slice, claim).is_confirmed_by(&results);
                assert_eq!(verdict(progress), Some(true), "{task} {slice:?} {progress:?}");
                let mut forged = progress.clone();
                if forged.ending == Ending::Succeeded {
                    forged.ending = Ending::Exhausted;
                } else if forged.solutions.pop().is_none() {
                    return;
                }
                assert_eq!(verdict(&forged), Some(false), "{task} {slice:?}");
                exposed += 1;
            });
        }
    }
    assert!(exposed > 200);
}

#[test]
fn the_share_proved_grows_from_nothing_to_all() {
    for commands in [
        "Pieces White Kb3 Rh2 Sc2 Black Kb5 Pa5 Stipulation #4",
        "Pieces White Kb2 Rh2 Black Kb6 Sa5 Stipulation h#3",
    ] {
        let (mut ledger, memory) = (Ledger::of(&task(commands)), Memory::new(1 << 20));
        let mut shares = vec![ledger.share_proved()];
        while let Some(slice) = { ledger.ready().next().cloned() } {
            let progress =
                slice.run(ledger.task(), &memory, Budget::default().for_steps(16)).unwrap();
            ledger.record(&slice, progress);
            shares.push(ledger.share_proved());
        }
        assert!(shares[0] < 0.01 && shares.last() == Some(&1.0));
        assert!((0.25..0.75).contains(&shares[shares.len() / 2]), "{commands}: {shares:?}");
    }
}

const LONG_MATE: &str = "Pieces White Kb3 Rh2 Sc2 Black Kb5 Pa5 Stipulation #5";

/// Runs the first ready slice for so many steps, and returns all the facts that come of it.
fn step(ledger: &mut Ledger, memory: &Memory, steps: u64, sharing: Sharing) -> Vec<u8> {
    let (slice, budget) =
        (ledger.ready().next().unwrap().clone(), Budget::default().for_steps(steps));
    let (progress, facts) = slice.run_sharing(ledger.task(), memory, budget, sharing).unwrap();
    [facts, ledger.record_run(&slice, progress, Duration::from_millis(steps)).unwrap()].concat()
}

#[test]
fn facts_save_work_in_their_own_table_and_in_no_other() {
    let work_with = |memory: &Memory, sharing| {
        let (mut ledger, before) = (Ledger::of(&task(LONG_MATE)), limits::work_done());
        // A whole search in one run would free its table.
        step(&mut ledger, memory, 1, Sharing { facts: &[], ..sharing });
        let facts = step(&mut ledger, memory, u32::MAX.into(), sharing);
        (limits::work_done() - before, facts)
    };
    let (alone, facts) =
        work_with(&Memory::new(1 << 22), Sharing { table: 1, facts: &[], wanted: 200 });
    assert_eq!(facts.len(), 200 * Sharing::FACT_BYTES);
    let memory = Memory::new(1 << 23);
    assert!(work_with(&memory, Sharing { table: 1, facts: &facts, wanted: 0 }).0 < alone / 2);
    assert!(work_with(&memory, Sharing { table: 2, facts: &[], wanted: 0 }).0 > alone * 3 / 4);
}

#[test]
fn the_facts_about_divided_and_resumed_positions_are_true() {
    let (task, mut dice) = (task(LONG_MATE), Rng::with_seed(1));
    let (mut ledger, mut drawn, mut stored) = (Ledger::of(&task), 0, vec![]);
    let mut positions = vec![];
    while let Some(slice) = { dice.choice(ledger.ready().cloned().collect::<Vec<_>>()) } {
        let sharing = Sharing { table: 1, facts: &[], wanted: 8 };
        let budget = Budget::default().for_steps(dice.u64(1..60));
        let (progress, facts) =
            slice.run_sharing(ledger.task(), &Memory::new(1 << 16), budget, sharing).unwrap();
        let (rest, moves) = (progress.rest().cloned(), slice.moves());
        let keys = progress.keys_on_path.iter().enumerate();
        positions.extend(keys.map(|(index, (key, _))| (*key, moves[..2 * index + 2].to_vec())));
        let of_ledger = ledger.record_run(&slice, progress, Duration::ZERO).unwrap();
        drawn += of_ledger.len() / Sharing::FACT_BYTES;
        stored.extend(Fact::all_in(&[facts, of_ledger].concat()));
        rest.and_then(|it| ledger.division_into(&it, 8)).map(|division| ledger.apply(division));
        ledger.start_early(2);
    }
    assert!(drawn > 20, "{drawn}");

    let (positions, memory) = (BTreeMap::from_iter(positions), Memory::new(1 << 22));
    let (solver, whole) = (ledger.solver(), Slice::whole(&task));
    let wins = |moves: &[MoveId], length| {
        let path = moves.iter().map(|&id| Step { length, id }).collect();
        let slice = whole.at(path, vec![Level::fresh(length, length)]);
        solver.run(&slice, &memory, Budget::default()).unwrap().ending == Ending::Succeeded
    };
    for Fact { key, bounds } in stored {
        let Some(moves) = positions.get(&key.0) else { continue };
        assert!(bounds.fails_within < 2 || !wins(moves, bounds.fails_within), "{bounds:?}");
        assert!(bounds.wins_within < 2 || wins(moves, bounds.wins_within), "{bounds:?}");
    }
}

#[test]
fn a_length_that_starts_early_shows_its_solutions_only_after_the_shorter_ones() {
    for commands in [
        "Pieces White Kc6 Rh2 Black Ka8 Pb4 Stipulation #3",
        "Pieces White Kc6 Rh2 Black Ka8 Pb4 Stipulation h#2",
    ] {
        let (mut ledger, memory) = (Ledger::of(&task(commands)), Memory::new(1 << 20));
        let whole = ledger.ready().next().unwrap().clone();
        ledger.apply(ledger.division_into(&whole, 2).unwrap());
        let shortest = ledger.ready().next().unwrap().clone();
        ledger.take(&shortest);
        assert_eq!(ledger.ready_count(), 0);
        ledger.start_early(0);
        while ledger.ready_count() > 0 {
            step(&mut ledger, &memory, 1000, Sharing::default());
        }
        assert!(ledger.found().is_empty() && ledger.open_stage() == Some(1), "{commands}");
        ledger.put_back(&shortest);
        step(&mut ledger, &memory, 1000, Sharing::default());
        let (undivided, _) =
            search_in_pieces(&task(commands), &mut Rng::with_seed(1), |_, _, _| {});
        assert!(ledger.is_complete() && !ledger.found().is_empty());
        assert_eq!(ledger.found(), undivided.found());
    }
}

#[test]
fn an_unfinished_search_tells_truly_what_it_has_covered() {
    let task = task("Pieces White Kb6 Rb4 Pf4 Black Kc8 Pe6 Stipulation #5");
    let (expected, _) = search_in_pieces(&task, &mut Rng::with_seed(1), |_, _, _| {});
    let mut open_counts = BTreeSet::new();
    search_in_pieces(&task, &mut Rng::with_seed(2), |ledger, _, _| {
        let coverage = ledger.coverage().unwrap();
        let length: u16 = coverage.open_length.parse().unwrap();
        assert_eq!(coverage.complete_up_to, (length > 1).then(|| (length - 1).to_string()));
        for key in expected.found().iter().filter(|key| !ledger.found().contains(key)) {
            assert!(
                key.stage > length
                    || key.stage == length && coverage.open_first_moves.contains(&key.text)
            );
        }
        open_counts.insert(coverage.open_count);
    });
    assert!(open_counts.len() > 3 && !expected.found().is_empty(), "{open_counts:?}");
}

#[test]
fn lengths_are_written_as_in_a_stipulation() {
    for (stipulation, lengths) in
        [("h#2.5", ["0.5", "1.5", "2.5"]), ("h#3", ["1", "2", "3"]), ("ser-h#3", ["1", "2", "3"])]
    {
        let task = task(&format!("Pieces White Kb2 Rh2 Black Kb6 Sa5 Stipulation {stipulation}"));
        let (mut ledger, mut seen) = (Ledger::of(&task), vec![]);
        while let Some(coverage) = ledger.coverage() {
            assert_eq!(coverage.complete_up_to.as_ref(), seen.last());
            seen.push(coverage.open_length);
            let slice = ledger.ready().next().unwrap().clone();
            ledger.division_into(&slice, 2).map(|division| ledger.apply(division));
            let stage = ledger.open_stage();
            while ledger.open_stage() == stage {
                step(&mut ledger, &Memory::new(1 << 20), 1000, Sharing::default());
            }
        }
        assert_eq!(seen, lengths);
    }
}

#[test]
fn a_result_from_another_task_is_implausible() {
    let ledger = Ledger::of(&task("Pieces White Kb6 Rg1 Black Ka8 Stipulation #1"));
    let other = Ledger::of(&task("Pieces White Kb6 Rh1 Black Ka8 Stipulation #1"));
    let slice = ledger.ready().next().unwrap();
    let progress = slice.run(other.task(), &Memory::new(0), Budget::default()).unwrap();
    assert!(other.is_plausible(slice, &progress) && !ledger.is_plausible(slice, &progress));
}

#[test]
fn a_pause_that_drops_a_length_is_implausible() {
    for stipulation in ["#5", "h#3"] {
        let task = task(&format!("Pieces White Kb2 Rh2 Black Kb6 Sa5 Stipulation {stipulation}"));
        let mut forgeries = 0;
        search_in_pieces(&task, &mut Rng::with_seed(1), |ledger, slice, progress| {
            let Ending::Paused(rest) = &progress.ending else { return };
            for depth in 0..rest.levels.len() {
                let mut levels = rest.levels.clone();
                levels[depth].last_length -= 1;
                let ending = Ending::Paused(Slice { levels, ..rest.clone() });
                assert!(!ledger.is_plausible(slice, &Progress { ending, ..progress.clone() }));
                forgeries += 1;
            }
        });
        assert!(forgeries > 20, "{stipulation}: {forgeries}");
    }
}
