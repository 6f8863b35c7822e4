//! Tests of comparing a search with a second one that takes no shortcuts.

use fastrand::Rng;

use super::CrossCheck::{self, Agrees, Differs, Unfinished};
use crate::plan::Method;
use crate::split::Ledger;
use crate::testing::{EVERY_PLAY, samples, task};
use crate::{Budget, Claim, Intention, Judgement, Memory, Reader, Strictness, Verdict};

/// Its keys are 1.Qg2 and 1.Rg1.
const COOKED: &str = "Forsyth 4K3/4S3/2Q1p3/7k/8/8/8/2R5 Stipulation #2";

fn claim(commands: &str) -> Claim {
    let text = format!("BeginProblem {commands} EndProblem");
    let problem = Reader::new(std::iter::once(text)).next().unwrap().problem.unwrap();
    Claim::new(&problem, &Intention::default()).unwrap()
}

/// Runs a few moves of one slice, and passes over the solutions that begin with `lost`.
fn step(ledger: &mut Ledger, lost: &str) {
    let slice = ledger.ready().next().unwrap().clone();
    let budget = Budget::default().for_steps(4);
    let mut progress = slice.run(ledger.task(), &Memory::new(1 << 16), budget).unwrap();
    progress.solutions.retain(|solution| !solution.text.starts_with(lost));
    ledger.record(&slice, progress);
}

fn finished_without(mut ledger: Ledger, lost: &str) -> Ledger {
    while !ledger.is_complete() {
        step(&mut ledger, lost);
    }
    ledger
}

fn finished(ledger: Ledger) -> Ledger {
    finished_without(ledger, "no solution begins so")
}

fn opened(claim: &Claim) -> Vec<Ledger> {
    claim.tasks().map(|task| Ledger::new(task).unwrap()).collect()
}

fn checked(claim: &Claim, first: &[Ledger], second: &[Ledger]) -> (Option<CrossCheck>, Judgement) {
    let mut judgement = claim.judge(first, Strictness::default());
    (judgement.cross_check(first, second, Strictness::default()), judgement)
}

#[test]
fn a_plain_search_has_no_planner_no_hunt_and_no_table_in_common_with_the_first() {
    let helpmate = Ledger::of(&task("Pieces White Kb2 Rh2 Black Kb6 Sa5 Stipulation h#4"));
    assert!(helpmate.solver().method(4) != Method::Plain);
    let stored = Ledger::from_bytes(&helpmate.plain().to_bytes()).unwrap();
    assert!(stored.solver().method(4) == Method::Plain);

    let moremover = task("Pieces White Kb3 Rh2 Sc2 Black Kb5 Pa5 Stipulation #9").to_string();
    let hunts = |mut ledger: Ledger| {
        (0..8).any(|_| {
            step(&mut ledger, "nothing");
            ledger.ready().any(|slice| slice.hunts)
        })
    };
    let usual = Ledger::new(&moremover).unwrap();
    assert!(hunts(usual.clone()) && !hunts(usual.plain()));

    // A search that found its positions in the table would get further with the same steps.
    let (cold, warm) = (Memory::new(1 << 22), Memory::new(1 << 22));
    let run = |ledger: &Ledger, memory, steps| {
        let budget = Budget::default().for_steps(steps);
        ledger.ready().next().unwrap().run(ledger.task(), memory, budget).unwrap()
    };
    run(&usual, &warm, 5000);
    assert_eq!(run(&usual.plain(), &warm, 500), run(&usual.plain(), &cold, 500));
    assert_ne!(run(&usual, &warm, 500), run(&usual, &cold, 500));
}

#[test]
fn a_true_second_search_never_differs_however_it_is_cut_and_agrees_at_its_end() {
    for (seed, play) in (500..).zip(EVERY_PLAY) {
        let (mut dice, memory) = (Rng::with_seed(seed), Memory::new(1 << 20));
        for (_, first) in samples(seed, play, 2) {
            let (mut second, first) = ([first.plain()], [first]);
            let strictness = Strictness { most_solutions: usize::MAX, ..Strictness::default() };
            let outcome = |second: &[Ledger]| {
                Judgement::withdrawn("").cross_check(&first, second, strictness)
            };
            while let Some(slice) = dice.choice(second[0].ready().cloned().collect::<Vec<_>>()) {
                assert_eq!(outcome(&second), Some(Unfinished), "{}", first[0].task());
                let ledger = &mut second[0];
                if ledger.ready().count() > 4 || dice.bool() || !ledger.divide(&slice) {
                    let budget = Budget::default().for_steps(1 << dice.u32(..12));
                    ledger.record(&slice, slice.run(ledger.task(), &memory, budget).unwrap());
                }
            }
            assert_eq!(outcome(&second), Some(Agrees), "{}", first[0].task());
        }
    }
}

#[test]
fn a_difference_either_way_round_makes_the_verdict_unclear_and_names_the_solution() {
    let claim = claim(COOKED);
    let fresh = opened(&claim).remove(0);
    for (first_loses, second_loses, message) in [
        ("1.R", "-", "the cross-check finds 1.Rc1-g1, which the first search missed"),
        ("1.", "-", "the cross-check finds 1.Qc6-g2 and 1 more, which the first search missed"),
        ("-", "1.R", "the first search finds 1.Rc1-g1, which the cross-check rules out"),
        ("1.R", "1.Q", "only the cross-check finds 1.Rc1-g1, and only the first search 1.Qc6-g2"),
    ] {
        let first = [finished_without(fresh.clone(), first_loses)];
        let second = [finished_without(fresh.plain(), second_loses)];
        let (outcome, judgement) = checked(&claim, &first, &second);
        assert_eq!((outcome, judgement.verdict), (Some(Differs), Verdict::Unclear));
        assert_eq!(judgement.message, format!("{message}; this is a fault in Galley"));
        assert!(judgement.witness.contains(&"1.Rc1-g1".into()) && !judgement.twins[0].complete);
    }
}

#[test]
fn an_unfinished_second_search_shows_the_differences_that_it_has_come_to() {
    let claim = claim("Pieces White Kb6 Rh1 Black Ka8 Stipulation #3");
    let fresh = opened(&claim).remove(0);
    for (first_loses, second_loses) in [("1.Rh1-h8", "-"), ("-", "1.Rh1-h8")] {
        let (first, mut second) = ([finished_without(fresh.clone(), first_loses)], [fresh.plain()]);
        while second[0].open_stage() == Some(1) {
            step(&mut second[0], second_loses);
        }
        let (outcome, judgement) = checked(&claim, &first, &second);
        assert!(!second[0].is_complete() && judgement.message.contains("1.Rh1-h8 #"));
        assert_eq!(outcome, Some(Differs));
    }
}

#[test]
fn twins_agree_only_all_together_and_a_difference_names_its_twin() {
    let claim = claim(&format!("{COOKED} Twin Move c1 d1"));
    let fresh = opened(&claim);
    let whole: Vec<_> = fresh.iter().cloned().map(finished).collect();
    let plain: Vec<_> = fresh.iter().map(|it| finished(it.plain())).collect();
    let (outcome, judgement) = checked(&claim, &whole, &plain);
    assert_eq!((outcome, judgement), (Some(Agrees), claim.judge(&whole, Strictness::default())));
    assert_eq!(checked(&claim, &[whole[0].clone(), fresh[1].clone()], &plain).0, Some(Unfinished));
    assert_eq!(checked(&claim, &fresh, &plain).0, None);

    let first = [whole[0].clone(), finished_without(fresh[1].clone(), "1.R")];
    let (_, judgement) = checked(&claim, &first, &plain);
    assert!(judgement.message.starts_with("twin b: the cross-check finds 1.Rd1-g1"));
    assert_eq!(judgement.twin.as_deref(), Some("b"));
    assert_eq!([judgement.twins[0].complete, judgement.twins[1].complete], [true, false]);
}

#[test]
fn a_restricted_or_flooded_search_has_nothing_to_check() {
    let search = |commands: &str| finished(opened(&claim(commands)).remove(0));
    let (usual, capped) =
        (Strictness::default(), Strictness { most_solutions: 1, ..Strictness::default() });
    assert!(search(COOKED).has_every_solution(usual) && !search(COOKED).has_every_solution(capped));
    assert!(!search(&format!("{COOKED} Option MaxFlightsquares 1")).has_every_solution(usual));
}
