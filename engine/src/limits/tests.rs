//! Tests the limits on whole searches. They count work and not time, so they give the same result
//! on every machine.

use fastrand::Rng;

use super::{Memory, Shortage, work_done};
use crate::catalogue::CATALOGUE;
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::search::Budget;
use crate::split::{Audit, Ledger, Progress, Slice};
use crate::testing::{EVERY_PLAY, FURTHER_PLAY, read, samples, scaled, search, task};
use crate::{Claim, Intention, Playback, Strictness, Verdict};

const CROWD: &str = "Pieces White Kh1 Qd3 Ra1e1 Bc4f4 Sc3f3 Pa2b2g2h2 \
                     Black Kh8 Qd6 Ra8e8 Bc5g4 Sc6f6 Pa7b7g7h7";
const IN_THE_DARK: &str = "Pieces White Ke1 Qd1 Ra1h1 Black Ke8 Stipulation #6 \
                           Condition Kriegspiel Unseen Sdark Blight Sa6b6c6d6e6f6g6h6a7b7c7d7";

fn at_most(work: u64) -> Budget<'static> {
    let mut budget = Budget::default();
    budget.hard.work = Some(work);
    budget
}

fn work_of<T>(job: impl FnOnce() -> T) -> (T, u64) {
    let before = work_done();
    (job(), work_done() - before)
}

fn first_ready(ledger: &Ledger) -> Option<Slice> {
    ledger.ready().next().cloned()
}

/// Whether running again what `progress` claims to have finished gives the same.
fn passes_audit(ledger: &Ledger, slice: &Slice, progress: &Progress) -> bool {
    let (audit, memory) = (Audit::of(ledger, slice, progress), Memory::new(1 << 20));
    let to_the_end = |slice: &Slice| {
        let mut whole = slice.run(audit.task(), &memory, Budget::default()).unwrap();
        while let crate::split::Ending::Paused(rest) = whole.ending.clone() {
            let more = rest.run(audit.task(), &memory, Budget::default()).unwrap();
            whole = Progress { solutions: [whole.solutions, more.solutions].concat(), ..more };
        }
        whole
    };
    let results: Vec<_> = audit.slices().iter().map(to_the_end).collect();
    audit.is_confirmed_by(&results) == Some(true)
}

/// Stops every run at a random check point. Returns how many stopped runs got something done.
fn survives_stops(task: &Task, expected: &Ledger, dice: &mut Rng) -> usize {
    let (solver, memory) = (expected.solver(), Memory::new(1 << 20));
    let (mut ledger, mut least, mut stops) = (Ledger::of(task), 1, 0);
    while let Some(slice) = first_ready(&ledger) {
        if dice.u8(..16) == 0 && ledger.ready().count() < 4 && ledger.divide(&slice) {
            continue;
        }
        let budget = at_most(dice.u64(least..8 * least));
        let progress = solver.run(&slice, &memory, budget).unwrap();
        assert!(ledger.is_plausible(&slice, &progress), "{task} {slice:?} {progress:?}");
        assert!(solver.are_playable(&progress.solutions), "{task}");
        assert!(passes_audit(&ledger, &slice, &progress), "{task} {slice:?} {progress:?}");
        if progress.shortage().is_some() {
            assert!(!progress.is_finished() && progress.solutions.is_empty());
            least += least / 2 + 1;
        } else if !progress.is_finished() {
            stops += 1;
            least += least / 8;
        }
        let lines = ledger.found().len() + progress.solutions.len();
        assert!(ledger.record(&slice, progress));
        assert!(task.stipulation.is_battle() || ledger.found().len() == lines, "twice: {task}");
    }
    assert!(ledger.found().iter().eq(expected.found().iter()), "{task}");
    stops
}

#[test]
fn a_search_that_is_stopped_anywhere_and_resumed_finds_the_same() {
    let restricted_or_planned =
        [("#4 Option Threat 1", 4), ("#4 Option NonTrivial 2 1", 4), ("ser-h#6", 3), ("h#3", 3)];
    for (seed, play) in
        (500..).zip(EVERY_PLAY.into_iter().chain(restricted_or_planned).chain(FURTHER_PLAY))
    {
        let mut dice = Rng::with_seed(seed);
        let samples = samples(seed, play, scaled(2));
        let stops =
            samples.iter().map(|(task, expected)| survives_stops(task, expected, &mut dice));
        assert!(stops.sum::<usize>() > 0, "{play:?}");
    }
}

#[test]
fn so_does_one_under_fairy_rules_or_in_a_model() {
    for (seed, commands) in (600..).zip([
        "Pieces White Kc6 Qd1 Black Ka7 Sb2 Stip h#2 Cond Circe",
        "Pieces White Kc6 Qd1 Black Ka7 Sb2 Stip hx1.5 Cond SuperCirce",
        "Pieces White Kb6 Rh2 Gd4 Black Ka8 Sb2 Stip #3 Cond Madrasi",
        "Pieces White Kc6 Rh1 Black Ka8 Pb5 Stip #3 Cond Checkless Option NonTrivial 2 1",
        "Pieces White Ka1 Qd5 Pa2 Black Kc2 Rh8 Stip hs#2 Cond Andernach",
        "Pieces White Kc6 Rh1 Black Ka8 Sb2 Stip ser-h#3 Cond AntiCirce",
        "Pieces White Kc5 Rh1 Black Ka8 Stip h#1 Cond DoubleMoveChess",
        "Pieces White Kc5 Rh1 Black Ka8 Stip #2 Cond MarseillaisChess",
        "Pieces White Kc6 Rh1 Bh2 Black Ka8 Stip h#1.5 Cond AugsburgChess",
        "Pieces White Kc7 Rh1 Stip #3 Cond Kriegspiel Unseen Ka8a7",
        "Pieces White Kc7 Rh1 Black Ka8 TotalInvisible 1 Stip h#1.5",
        "Forsyth rsbqkbsr/ppp1pppp/8/8/4p3/8/PPPP1PPP/RSBQKBSR Stip dia2",
        "Forsyth rsbqkb1r/pppp1ppp/5s2/4p3/4P3/2S2S2/PPPP1PPP/R1BQKB1R Stip dia3.5",
    ]) {
        let task = task(commands);
        let expected = search(&task, Prunings::default(), 1 << 20);
        let mut dice = Rng::with_seed(seed);
        let stops = (0..scaled(3)).map(|_| survives_stops(&task, &expected, &mut dice));
        assert!(stops.sum::<usize>() > 0, "{commands}");
    }
}

#[test]
fn every_condition_comes_to_a_check_point_soon_after_its_limit() {
    const LIMIT: u64 = 20_000;
    let mut stopped = 0;
    for entry in CATALOGUE.iter() {
        for stipulation in ["#9", "h=9", "ser-hs#9"] {
            let name = entry.names[0];
            let text = format!("Begin {CROWD} Stipulation {stipulation} Condition {name} End");
            let Ok(ledger) = Ledger::new(&text) else { continue };
            let (solver, slice) = (ledger.solver(), first_ready(&ledger).unwrap());
            let (progress, work) = work_of(|| solver.run(&slice, &Memory::new(0), at_most(LIMIT)));
            assert!(work < LIMIT + 2000, "{text}: {work}");
            stopped += usize::from(!progress.unwrap().is_finished());
        }
    }
    assert!(stopped > 2 * CATALOGUE.len());
}

#[test]
fn a_flood_in_one_position_comes_in_small_parts() {
    let keys = "Pieces White Kh1 Qd3 Black Kh8 Sc2e2c4e4d2d4 Stipulation x1 Condition SuperCirce AntiSuperCirce";
    for (commands, least) in
        [(&format!("{CROWD} Stipulation hx1 Condition SuperCirce")[..], 25_439), (keys, 10_000)]
    {
        let (mut ledger, memory) = (Ledger::of(&task(commands)), Memory::new(1 << 20));
        let (solver, mut texts) = (ledger.solver(), vec![]);
        while let Some(slice) = first_ready(&ledger) {
            let mut progress = solver.run(&slice, &memory, Budget::default()).unwrap();
            assert!(progress.to_bytes().len() < 150_000 && progress.shortage().is_none());
            assert_eq!(Progress::from_bytes(&progress.to_bytes()).unwrap(), progress);
            texts.extend(std::mem::take(&mut progress.solutions).into_iter().map(|it| it.text));
            ledger.record(&slice, progress);
        }
        let count = texts.len();
        texts.sort_unstable();
        texts.dedup();
        assert!(count >= least && texts.len() == count, "{commands}: {count}");
    }
}

#[test]
fn what_does_not_fit_in_memory_is_a_shortage_and_what_does_is_searched() {
    let run = |commands: &str, bytes| {
        let mut ledger = Ledger::of(&task(commands));
        let slice = first_ready(&ledger).unwrap();
        let progress = slice.run(ledger.task(), &Memory::new(bytes), at_most(3_000_000)).unwrap();
        assert!(ledger.is_plausible(&slice, &progress));
        let shortage = progress.shortage();
        assert!(ledger.record(&slice, progress) && !ledger.is_complete());
        shortage
    };
    let deep = format!("{CROWD} Stipulation exact-h#499 Condition DoubleMoveChess");
    assert_eq!(run(IN_THE_DARK, 16 << 20), Some(Shortage::Memory));
    assert_eq!(run(&deep, 16 << 20), Some(Shortage::Memory));
    assert_ne!(run(IN_THE_DARK, 1 << 30), Some(Shortage::Memory));
}

#[test]
fn checking_lines_costs_little_and_finds_any_that_is_wrong() {
    let ledger = search(
        &task("Pieces White Kc6 Qd1 Black Ka7 Sb2 Stip h#2 Cond Circe"),
        Prunings::default(),
        0,
    );
    let (solver, lines) = (ledger.solver(), ledger.found().iter().cloned().collect::<Vec<_>>());
    let (are_playable, work) = work_of(|| solver.are_playable(&lines));
    assert!(are_playable && lines.len() > 100 && work < 100 * lines.len() as u64, "{work}");
    let last = lines.len() - 1;
    for forge in [
        (|it| it.text.push('!')) as fn(&mut crate::solver::Solution),
        |it| it.moves.swap(0, 1),
        |it| it.moves.clear(),
        |it| it.stage = 9,
    ] {
        let mut forged = lines.clone();
        forge(&mut forged[last]);
        assert!(!solver.are_playable(&forged));
    }
}

fn claim(commands: &str, text: &str) -> Result<Claim, crate::Refusal> {
    let problem = read(&format!("Begin {commands} End")).remove(0).problem.unwrap();
    Claim::new(&problem, &Intention { text: text.into(), ..Intention::default() })
}

#[test]
fn judging_a_flood_plays_few_of_its_lines_over() {
    for (commands, text) in [
        ("Pieces White Ke1 Qd1 Ra1h1 Black Ke8 Ra8 Sb8 Pa7 Stip exact-h#4", ""),
        (
            "Pieces White Ke1 Qd1 Ra1h1 Black Ke8 Ra8 Sb8 Pa7 Stip exact-h#4",
            "1.a6 Rh7 2.a5 Qd2 3.a4 Qe2+ 4.Kf8 Qe7",
        ),
        ("Pieces White Kc6 Pe5f5g5h5 Black Ka8 Ph2 Stip exact-h#4", ""),
    ] {
        let (claim, strictness) = (
            claim(commands, text).unwrap(),
            Strictness { most_solutions: 5000, ..Strictness::default() },
        );
        let ledger =
            crate::testing::search_up_to(5000, &task(commands), Prunings::default(), 1 << 20);
        let (judgement, work) = work_of(|| claim.judge(std::slice::from_ref(&ledger), strictness));
        assert_eq!(judgement.verdict, Verdict::Cooked, "{commands}");
        assert!(
            judgement.message.starts_with("more than 5000") && work < 5000,
            "{work}: {}",
            judgement.message
        );
    }
}

#[test]
fn a_record_that_would_take_hours_to_read_is_refused() {
    let (claim, work) = work_of(|| {
        claim(
            "Pieces White Ka1 Rb8 Black Kh8 Rg1 Stip ~1 Cond Circe Cage RexInclusive StrictSAT",
            "",
        )
    });
    assert!(claim.is_err_and(|it| it.cause.contains("a way to decide")) && work < 2_000_000);
}

#[test]
fn a_line_that_would_take_long_to_play_over_is_not_played() {
    let play = |rules: &str| {
        let task = task(&format!("{CROWD} Stipulation #2 Condition DoubleMoveChess {rules}"));
        let playback = Playback::of(&task.to_string()).unwrap();
        let (frames, work) = work_of(|| playback.play("1.a2-a3,b2-b3"));
        assert!(work < 3_000_000 && playback.start().len() == 24, "{rules}: {work}");
        frames.map(|frames| frames.len())
    };
    assert_eq!((play(""), play("SuperCirce AntiSuperCirce")), (Some(1), None));
}

#[test]
fn a_signal_stops_work_that_is_confined() {
    let (ledger, signal) = (Ledger::of(&task(IN_THE_DARK)), true.into());
    let confined = |budget: Budget| budget.confine(|| ledger.share_proved());
    assert_eq!(confined(Budget::default().stopped_by(&signal)), Err(Shortage::Time));
    assert_eq!(confined(at_most(50_000)), Err(Shortage::Time));
    assert!(confined(Budget::default()).is_ok_and(|share| share < 0.01));
}
