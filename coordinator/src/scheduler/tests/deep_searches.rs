//! One search on several workers: its facts, its budgets, and who gets which slice.

use std::time::Duration;

use galley_engine::{Progress, Slice};
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{Sharing, Unit};

use super::bench::Behaviour::{Briefly, ToTheEnd, Wrongly};
use super::bench::{Bench, DEEP, is_plain, run, settings, undisturbed};
use super::limited;
use crate::scheduler::WorkerInfo;
use crate::scheduler::search::LONGEST_HOLD;
use crate::store::JobSettings;

/// It is divided, and yet takes only some hundred of the shortest runs.
const MIDDLING: &str = "Begin Pieces White Kb3 Rh2 Sc2 Black Kb5 Pa5 Stipulation #5 End";

fn sharing(unit: &Unit) -> &Sharing {
    unit.items[0].sharing.as_ref().unwrap()
}

/// Workers 1 and 2 take turns until worker 2 gets a work unit with facts, which is returned.
fn until_facts_arrive(bench: &mut Bench) -> Unit {
    for session in [1, 2].repeat(200) {
        let Some(unit) = bench.lease(session) else { continue };
        if session == 2 && unit.items[0].sharing.as_ref().is_some_and(|it| !it.facts.is_empty()) {
            return unit;
        }
        bench.finish(run(&unit, session, Briefly));
    }
    panic!("no facts were shared");
}

#[test]
fn a_worker_that_is_alone_is_neither_asked_for_facts_nor_sent_any() {
    let mut bench = Bench::new();
    bench.scheduler.join(1, WorkerInfo { threads: 4, ..Bench::worker_info(1) }, bench.now).unwrap();
    bench.submit(DEEP, settings());
    for _ in 0..50 {
        let unit = bench.lease(1).unwrap();
        assert!(sharing(&unit).wanted == 0 && sharing(&unit).facts.is_empty());
        bench.finish(run(&unit, 1, Briefly));
    }
}

#[test]
fn audits_and_cross_checks_share_nothing() {
    let mut bench = Bench::auditing();
    bench.join([1, 2]);
    let job = bench
        .submit(&MIDDLING.replace("#5", "#4"), JobSettings { cross_check: true, ..settings() });
    let mut counts = [0; 3];
    for session in [1, 2].repeat(150) {
        let Some(unit) = bench.lease(session) else { continue };
        let is_audit = unit.item_budget_micros >= 5_000_000;
        assert!(unit.items.iter().all(|it| it.sharing.is_none() == (is_audit || is_plain(&unit))));
        counts[if is_audit {
            0
        } else if is_plain(&unit) {
            1
        } else {
            2
        }] += 1;
        let is_early = !is_audit && counts[2] < 6;
        bench.finish(run(&unit, session, if is_early { Briefly } else { ToTheEnd }));
    }
    assert!(bench.has_ended(job) && counts.iter().all(|&count| count > 0), "{counts:?}");
}

#[test]
fn a_distrusted_worker_takes_its_facts_and_the_results_that_rest_on_them_with_it() {
    let mut bench = Bench::new();
    bench.join([1, 2]);
    let job = bench.submit(MIDDLING, settings());
    let spoilt = until_facts_arrive(&mut bench);
    bench.scheduler.distrust("w1", String::new());
    bench.settle();

    // Even a result for the very slice that the new search starts with must not count.
    let anew = bench.lease(2).unwrap();
    assert!(sharing(&anew).facts.is_empty() && sharing(&anew).table != sharing(&spoilt).table);
    let mut late = run(&spoilt, 2, Wrongly);
    late.results[0].slice.as_mut().unwrap().slice = anew.items[0].slice.clone().unwrap().slice;
    bench.finish(late);
    assert!(!bench.has_ended(job));
    bench.finish(run(&anew, 2, ToTheEnd));
    assert_eq!(bench.report(job), undisturbed(MIDDLING));
}

#[test]
fn a_table_outlasts_a_restart_and_serves_no_other_job() {
    let mut bench = Bench::new();
    bench.join([1]);
    bench.submit(DEEP, settings());
    let table = sharing(&bench.lease(1).unwrap()).table;
    bench.crash();
    bench.join([1]);
    bench.submit(DEEP, settings());
    let units = [bench.lease(1).unwrap(), bench.lease(1).unwrap()];
    assert!(units.iter().all(|unit| (sharing(unit).table == table) == (unit.job == 1)));
    assert_ne!(units[0].job, units[1].job);
}

#[test]
fn a_wrong_result_that_may_rest_on_facts_is_withdrawn_but_convicts_nobody() {
    const SOLVED: &str = "Begin Pieces White Kb6 Rb4 Pf4 Black Kc8 Pe6 Stipulation #5 End";
    let mut bench = Bench::new();
    bench.join([1, 2, 3]);
    let job = bench.submit(SOLVED, settings());
    let mut unit = until_facts_arrive(&mut bench);
    // The first result that has something to lose is the one to falsify.
    while let (right, wrong) = (run(&unit, 2, ToTheEnd), run(&unit, 2, Wrongly))
        && let Some(Outcome::Progress(bytes)) = &right.results[0].outcome
    {
        if Progress::from_bytes(bytes).unwrap().solutions().next().is_some() {
            bench.is_auditing = true;
            bench.finish(wrong);
            bench.is_auditing = false;
            break;
        }
        bench.finish(right);
        unit = bench.lease(2).unwrap();
    }
    bench.work(&[(1, ToTheEnd), (3, ToTheEnd)]);
    assert!(
        bench.scheduler.shut_out.is_empty() && bench.scheduler.job(job).unwrap().shares_no_facts
    );
    assert_eq!(bench.report(job), undisturbed(SOLVED));
}

#[test]
fn what_a_worker_has_left_waits_a_moment_for_that_worker() {
    let mut bench = Bench::new();
    bench.join([1, 2]);
    bench.submit(DEEP, settings());
    let first = bench.lease(1).unwrap();
    bench.finish(run(&first, 1, Briefly));
    let mut count_units =
        |now| std::iter::from_fn(|| bench.scheduler.lease(2, now).unwrap()).count();
    assert!(count_units(Duration::ZERO) > 0);
    assert_eq!(count_units(LONGEST_HOLD), 1);
}

#[test]
fn the_next_length_starts_while_the_last_slices_of_this_one_are_running() {
    let mut bench = Bench::new();
    bench.join(1..=200);
    bench.submit(&DEEP.replace("#6", "#5"), settings());
    let first = bench.lease(1).unwrap();
    bench.finish(run(&first, 1, Briefly));
    let slice =
        |unit: Unit| Slice::from_bytes(&unit.items[0].slice.as_ref().unwrap().slice).unwrap();
    let slices: Vec<_> = (1..=200).filter_map(|session| bench.lease(session)).map(slice).collect();
    assert!(slices[0].precedes(slices.last().unwrap()), "{slices:?}");
}

#[test]
fn budgets_grow_with_the_cluster_unless_the_client_has_named_one() {
    for (adapts_budget, threads, seconds) in [(true, 100, 1), (true, 20_000, 5), (false, 20_000, 1)]
    {
        let mut bench = Bench::new();
        bench
            .scheduler
            .join(1, WorkerInfo { threads, ..Bench::worker_info(1) }, bench.now)
            .unwrap();
        let unit_budget = Duration::from_secs(1);
        bench.submit(DEEP, JobSettings { adapts_budget, unit_budget, ..settings() });
        assert_eq!(bench.lease(1).unwrap().budget_micros, seconds * 1_000_000);
    }
}

#[test]
fn watchers_and_the_report_are_told_how_far_a_search_has_come() {
    let mut bench = Bench::new();
    bench.join([1]);
    let job = bench.submit(&DEEP.replace("#6", "#9"), limited(3000));
    for _ in 0..20 {
        let unit = bench.lease(1).unwrap();
        bench.finish(run(&unit, 1, Briefly));
    }
    bench.scheduler.watch(job, 0, bench.now).unwrap();
    bench.settle();
    let (mut update, _) = bench.scheduler.watch(job, 0, bench.now).unwrap();
    let shown = update.searches.remove(0).coverage.unwrap();
    assert!(!shown.open_first_moves.is_empty() && shown.open_count <= shown.first_moves);

    bench.work(&[(1, Briefly)]);
    let judgement = bench.report(job).remove(0);
    let coverage = &judgement.twins[0].unfinished[0];
    let length = coverage.complete_up_to.as_ref().unwrap();
    let expected =
        format!("so far; none in up to {length} moves; in {} moves, ", coverage.open_length);
    assert!(judgement.message.contains(&expected), "{}", judgement.message);
    assert_eq!(coverage.open_first_moves.len(), coverage.open_count);
}
