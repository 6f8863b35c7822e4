mod audits;
mod bench;
mod costs;
mod cross_checks;
mod deep_searches;
mod failures;
mod findings;
mod schedules;
mod simulation;

use std::time::Duration;

use galley_engine::Verdict;

use super::Denial;
use crate::store::{JobSettings, Keyspace, export};
use bench::Behaviour::{Briefly, ToTheEnd, Wrongly};
use bench::{ARCHIVE, Bench, DEEP, run, settings, undisturbed};

fn limited(millis: u64) -> JobSettings {
    JobSettings { time_limit: Some(Duration::from_millis(millis)), ..settings() }
}

#[test]
fn the_archive_has_its_known_verdicts() {
    use Verdict::{Invalid, NoSolution, Short, Sound, Unclear};
    let verdicts: Vec<_> = undisturbed(ARCHIVE).iter().map(|it| it.verdict).collect();
    assert_eq!(verdicts, [NoSolution, Sound, Short, Short, Unclear, NoSolution, Sound, Invalid]);
}

#[test]
fn stored_results_are_reused_unless_fresh_or_from_another_engine() {
    let mut bench = Bench::new();
    bench.join([1]);
    let first = bench.submit(ARCHIVE, settings());
    bench.work(&[(1, ToTheEnd)]);
    let second = bench.submit(ARCHIVE, settings());
    assert_eq!(
        (bench.report(second), bench.scheduler.job(second).unwrap().reused),
        (bench.report(first), 7)
    );

    bench.submit(ARCHIVE, JobSettings { fresh: true, ..settings() });
    assert!(bench.work(&[(1, ToTheEnd)]) > 0);
    let store = &mut bench.scheduler.store;
    for (key, _) in store.all(Keyspace::Search.key()).collect::<Vec<_>>() {
        let mut record = store.stored_search(key.0.last_chunk().unwrap()).unwrap();
        record.head.engine = "0.0.1+older".into();
        store.put_bytes(key, record.to_bytes());
    }
    let upgraded = bench.submit(ARCHIVE, settings());
    assert_eq!(bench.scheduler.job(upgraded).unwrap().reused, 0);
}

#[test]
fn a_higher_time_limit_carries_on() {
    let mut bench = Bench::new();
    bench.join([1]);
    let job = bench.submit(DEEP, limited(1000));
    let first = bench.work(&[(1, Briefly)]);
    assert!(bench.report(job)[0].message.ends_with("the time limit was reached"));
    bench.submit(DEEP, limited(1000));
    assert_eq!(bench.work(&[(1, Briefly)]), 0);
    bench.submit(DEEP, limited(1500));
    assert_eq!((first, bench.work(&[(1, Briefly)])), (11, 5));
}

#[test]
fn a_cook_is_announced_while_the_search_goes_on() {
    let mut bench = Bench::new();
    bench.join([1]);
    let job =
        bench.submit("Begin Pieces White Kd3 Rd4 Pb4 Black Kb1 Stipulation #9 End", settings());
    while bench.findings(job).is_empty() {
        let unit = bench.lease(1).unwrap();
        bench.finish(run(&unit, 1, Briefly));
    }
    assert!(!bench.has_ended(job));
    bench.scheduler.cancel_job(job).unwrap();
    bench.settle();
    assert_eq!(bench.report(job)[0].verdict, Verdict::Short);
    assert_eq!(bench.findings(job).pop().unwrap().judgement.message, bench.report(job)[0].message);
}

#[test]
fn jobs_share_the_threads_by_priority() {
    let mut bench = Bench::new();
    bench.join(1..=8);
    let jobs = [30, 10].map(|priority| {
        bench.submit(&DEEP.replace("#6", "#9"), JobSettings { priority, ..settings() })
    });
    let mut units: Vec<_> = (1..=8).map(|session| bench.lease(session)).collect();
    for turn in 0..800 {
        let session = turn as u64 % 8 + 1;
        units[turn % 8].iter().for_each(|unit| bench.finish(run(unit, session, Briefly)));
        units[turn % 8] = bench.lease(session);
    }
    let [urgent, normal] = jobs.map(|job| bench.scheduler.job(job).unwrap().effort.units as f64);
    assert!(
        urgent + normal > 700.0 && (2.5..3.5).contains(&(urgent / normal)),
        "{urgent} {normal}"
    );
}

#[test]
fn cheap_problems_do_not_wait_for_a_deep_one() {
    let mut bench = Bench::new();
    bench.join([1]);
    let quick = "Begin Pieces White Kb6 Pc7 Black Ka8 Stipulation #1 End\n";
    let job = bench.submit(&format!("{DEEP}\n{}", quick.repeat(600)), settings());
    for _ in 0..12 {
        let unit = bench.lease(1).unwrap();
        bench.finish(run(&unit, 1, Briefly));
    }
    assert_eq!(bench.scheduler.job(job).unwrap().judged(), 600);
}

#[test]
fn work_that_no_longer_matters_is_cancelled_by_heartbeat() {
    let mut bench = Bench::new();
    bench.join([1]);
    let job = bench.submit(DEEP, settings());
    let attempts = [bench.lease(1).unwrap().attempt];
    assert_eq!(bench.scheduler.heartbeat(1, &attempts, bench.now), Ok(Default::default()));
    bench.scheduler.cancel_job(job).unwrap();
    let reply = bench.scheduler.heartbeat(1, &attempts, bench.now).unwrap();
    assert_eq!([reply.recalled, reply.unwanted], [attempts; 2]);
}

#[test]
fn a_result_counts_only_for_the_task_that_it_came_from() {
    let (mut old, mut new) = (Bench::new(), Bench::new());
    let jobs = [(&mut old, "Rg2"), (&mut new, "Rh1")].map(|(bench, rook)| {
        bench.join([1]);
        bench.submit(
            &format!("Begin Pieces White Kb6 {rook} Black Ka8 Stipulation #1 End"),
            settings(),
        )
    });
    let foreign = run(&old.lease(1).unwrap(), 1, Wrongly);
    assert_eq!([foreign.job; 2], jobs);
    new.finish(foreign);
    assert!(!new.has_ended(jobs[1]));
}

#[test]
fn a_straggler_is_recalled_when_others_are_idle() {
    let mut bench = Bench::new();
    bench.join([1]);
    bench.submit(DEEP, settings());
    let attempts = [bench.lease(1).unwrap().attempt];
    bench.join([2]);
    let reply = bench.scheduler.heartbeat(1, &attempts, bench.now).unwrap();
    assert_eq!((reply.recalled, reply.unwanted), (attempts.into(), vec![]));
}

#[test]
fn a_unit_that_spans_a_restart_is_not_done_twice() {
    let mut bench = Bench::new();
    bench.join([1]);
    bench.submit(DEEP, settings());
    let first = bench.lease(1).unwrap();
    bench.finish(run(&first, 1, Briefly));
    let running = bench.lease(1).unwrap();
    bench.crash();
    bench.settle();
    bench.join([1, 2]);
    assert_eq!(bench.lease(2), None);
    assert_eq!(
        bench.scheduler.heartbeat(1, &[running.attempt], bench.now).unwrap().recalled,
        [running.attempt]
    );
    bench.finish(run(&running, 1, Briefly));
    assert_eq!((bench.scheduler.counters.results, bench.scheduler.counters.stale_results), (1, 0));
}

#[test]
fn a_repeated_submission_makes_one_job_and_a_broken_one_none() {
    let mut bench = Bench::new();
    let request = || JobSettings { request_id: "same".into(), ..settings() };
    assert_eq!(bench.submit(ARCHIVE, request()), bench.submit(ARCHIVE, request()));
    bench.scheduler.create_job(settings(), bench.now).unwrap();
    bench.settle();
    bench.crash();
    bench.settle();
    assert_eq!(bench.scheduler.all_jobs().len(), 1);
}

#[test]
fn deleting_a_job_leaves_only_its_searches() {
    let mut bench = Bench::new();
    bench.join([1]);
    let job = bench.submit(ARCHIVE, JobSettings { request_id: "id".into(), ..settings() });
    let unit = bench.lease(1).unwrap();
    bench.finish(run(&unit, 1, Briefly));
    bench.scheduler.delete_job(job).unwrap();
    bench.settle();
    assert_eq!(bench.scheduler.job(job).unwrap_err(), Denial::NoSuchJob(job));
    let keyspaces: String =
        bench.disk.0.lock().unwrap().keys().map(|key| char::from(key.0[0])).collect();
    assert_eq!(keyspaces, "cssssss");
}

#[test]
fn a_running_job_carries_on_from_a_backup() {
    let (mut old, mut new) = (Bench::new(), Bench::new());
    old.join([1]);
    let job = old.submit(ARCHIVE, settings());
    let unit = old.lease(1).unwrap();
    old.finish(run(&unit, 1, Briefly));
    let mut backup = vec![];
    export::write(&old.scheduler.snapshot().unwrap(), &mut backup).unwrap();
    assert_eq!(old.scheduler.begin_restore(), Err(Denial::HasJobs));

    new.scheduler.begin_restore().unwrap();
    let put = |pair| {
        new.scheduler.put_all(vec![pair]);
        assert_eq!(new.scheduler.job(job).unwrap_err(), Denial::Restoring);
        Ok(())
    };
    export::read(&backup[..], put).unwrap();
    assert_eq!(new.scheduler.end_restore(true), 1);
    new.join([1]);
    new.settle();
    assert_eq!(new.work(&[(1, Briefly)]), old.work(&[(1, Briefly)]));
    assert_eq!(new.report(job), undisturbed(ARCHIVE));
}

#[test]
fn many_twins_together_keep_to_the_time_limit() {
    let mut bench = Bench::new();
    bench.join([1, 2]);
    let twins = DEEP.replace("EndProblem", &("Twin Stipulation #9 ".repeat(50) + "End"));
    let job =
        bench.submit(&twins, JobSettings { unit_budget: Duration::from_secs(2), ..limited(1050) });
    bench.work(&[(1, Briefly), (2, Briefly)]);
    assert_eq!(bench.scheduler.job(job).unwrap().effort.time, Duration::from_millis(1050));
}
