//! A result must cost the same however large its search is. Bytes are counted, since times vary.

use std::sync::atomic::Ordering::Relaxed;

use galley_engine::{Ledger, Strictness};

use super::bench::Behaviour::{Briefly, ToTheEnd};
use super::bench::{Bench, run, settings};
use crate::scheduler::WorkerInfo;
use crate::store::{JobSettings, Keyspace};

fn written(bench: &Bench) -> usize {
    bench.disk.1.load(Relaxed)
}

#[test]
fn ten_times_the_solutions_write_at_most_twelve_times_the_bytes() {
    let [few, many] = [2000, 20_000].map(|most_solutions| {
        let (mut bench, mut strictness) = (Bench::new(), Strictness::default());
        strictness.most_solutions = most_solutions;
        bench.join([1]);
        let flood = "Begin Pieces White Ke1 Qd1 Ra1h1 Black Ke8 Ra8 Sb8 Stipulation exact-h#4 End";
        let job = bench.submit(flood, JobSettings { strictness, ..settings() });
        bench.work(&[(1, ToTheEnd)]);
        assert_eq!(bench.report(job)[0].twins[0].solutions.len(), most_solutions);
        written(&bench)
    });
    assert!(many < 12 * few, "{few} {many}");
}

/// A search that has been divided for so many threads, all of which have gone again.
fn divided_for(threads: usize) -> Bench {
    let mut bench = Bench::new();
    bench.join([1]);
    bench.submit("Begin InitialGameArray Stipulation exact-#9 End", settings());
    bench.scheduler.join(2, WorkerInfo { threads, ..Bench::worker_info(2) }, bench.now).unwrap();
    while bench.scheduler.jobs[&1].searches[&0].size() < threads {
        let units: Vec<_> = std::iter::from_fn(|| bench.lease(2)).take(threads / 10).collect();
        units.iter().for_each(|unit| bench.finish(run(unit, 2, Briefly)));
    }
    bench.scheduler.leave(2);
    bench
}

#[test]
fn a_result_writes_no_more_in_a_ledger_of_many_slices() {
    let [few, many] = [10, 500].map(|threads| {
        let mut bench = divided_for(threads);
        let before = written(&bench);
        for _ in 0..300 {
            let unit = bench.lease(1).unwrap();
            bench.finish(run(&unit, 1, Briefly));
        }
        written(&bench) - before
    });
    assert!(many < 2 * few, "{few} {many}");
}

#[test]
fn a_search_that_is_stored_as_updates_comes_back_the_same_and_leaves_none_behind() {
    let mut bench = divided_for(100);
    let state = |bench: &Bench, job| {
        let search = &bench.scheduler.jobs[&job].searches[&0];
        // Reading a ledger frees the slices that were taken or held.
        let ledger = Ledger::from_bytes(&search.ledgers[0].to_bytes()).unwrap();
        (ledger.to_bytes(), search.effort, search.workers.clone())
    };
    let updates = |bench: &Bench| bench.scheduler.store.all(Keyspace::Update.key()).count();
    let mut most = 0;
    for session in (3..600).map(|turn| turn / 3 + 10) {
        bench.join([session]);
        let unit = bench.lease(session).unwrap();
        bench.finish(run(&unit, session, Briefly));
        bench.scheduler.leave(session);
        most = most.max(updates(&bench));
    }
    assert!((10..590).contains(&most) && updates(&bench) > 0, "{most}");

    let before = state(&bench, 1);
    bench.crash();
    bench.settle();
    assert!(state(&bench, 1) == before);
    bench.scheduler.delete_job(1).unwrap();
    bench.settle();
    let again = bench.submit("Begin InitialGameArray Stipulation exact-#9 End", settings());
    assert!(state(&bench, again) == before && updates(&bench) == 0);
}

#[test]
fn the_solutions_of_all_twins_together_are_capped_by_their_bytes() {
    let mut bench = Bench::new();
    bench.join([1]);
    let twins: String =
        ["a3", "a4", "a5"].map(|square| format!("Twin Add Black P{square} ")).concat();
    let flood = format!("Begin Pieces White Ka1 Rb1 Black Kh8 Rg6 Stip exact-ser-h+60 {twins} End");
    let mut strictness = Strictness::default();
    strictness.most_solutions = 100_000;
    let job = bench.submit(&flood, JobSettings { strictness, ..settings() });
    bench.work(&[(1, ToTheEnd)]);
    let twins = bench.report(job).remove(0).twins;
    let bytes: usize = twins.iter().flat_map(|twin| &twin.solutions).map(String::len).sum();
    assert!((24 << 20..26 << 20).contains(&bytes) && !twins[0].complete, "{bytes}");
}

#[test]
fn problems_of_many_twins_are_opened_only_as_others_end() {
    let mut bench = Bench::new();
    let problem = format!(
        "Begin Pieces White Kb6 Rh1 Black Ka8 Stip #1 {} End\n",
        "Twin Move h1 h2 ".repeat(399)
    );
    let job = bench.submit(&problem.repeat(100), settings());
    assert!((50..70).contains(&bench.scheduler.jobs[&job].searches.len()));
}
