//! Problems that kill workers, and workers that fail problems.

use galley_engine::Verdict;
use galley_proto::v1::Unit;

use super::bench::Behaviour::{Briefly, Crashing, Panicking, ToTheEnd};
use super::bench::{ARCHIVE, Bench, DEEP, LEASE, ONEMOVER, run, settings, undisturbed};
use crate::scheduler::WorkerInfo;

fn has_poison(unit: &Unit) -> bool {
    unit.items.iter().any(|item| item.task.contains("#6"))
}

/// Why workers are shut out, in the order of their names.
fn reasons(bench: &Bench) -> Vec<String> {
    let workers = bench.scheduler.list_workers(bench.now).into_iter();
    workers.map(|worker| worker.shut_out).filter(|reason| !reason.is_empty()).collect()
}

#[test]
fn one_faulty_worker_cannot_fail_a_job() {
    let mut bench = Bench::new();
    bench.join([1, 2]);
    let job = bench.submit(ARCHIVE, settings());
    bench.work(&[(1, Panicking)]);
    bench.work(&[(2, ToTheEnd), (1, Panicking)]);
    assert_eq!(bench.report(job), undisturbed(ARCHIVE));
}

#[test]
fn a_poisonous_unit_is_set_aside_and_the_job_goes_on() {
    for cause in ["it panicked", "it hung", "its workers kept dying"] {
        let mut bench = Bench::new();
        let job = bench.submit(&format!("{DEEP} {ARCHIVE}"), settings());
        for session in 1..100 {
            let info =
                WorkerInfo { reports_crashes: cause != "it hung", ..Bench::worker_info(session) };
            bench.scheduler.join(session, info, bench.now).unwrap();
            while let Some(unit) = bench.lease(session) {
                let is_poison = |task: &str| task.contains("#6");
                let mut result = run(&unit, session, Briefly);
                match unit.items.iter().position(|item| is_poison(&item.task)) {
                    None => bench.finish(result),
                    Some(index) if cause == "it panicked" => {
                        result.results[index] =
                            run(&unit, session, Panicking).results.remove(index);
                        bench.finish(result);
                    }
                    Some(_) => {
                        for _ in 0..8 {
                            bench.now += LEASE / 2;
                            if cause == "it hung" {
                                bench
                                    .scheduler
                                    .heartbeat(session, &[unit.attempt], bench.now)
                                    .unwrap();
                            }
                            bench.settle();
                        }
                    }
                }
            }
        }
        let report = bench.report(job);
        assert!(
            report[0].verdict == Verdict::Incomplete && report[0].message.contains(cause),
            "{report:?}"
        );
        assert_eq!(report[1..], undisturbed(ARCHIVE));
    }
}

#[test]
fn a_problem_that_kills_is_set_aside_by_the_second_death_and_its_neighbours_are_not() {
    let poison = DEEP.replace("EndProblem", "Twin Remove h6 Twin Remove g2 End");
    for reports_crashes in [true, false] {
        let mut bench = Bench::new();
        let job = bench.submit(&format!("{poison} {ARCHIVE}"), settings());
        let mut deaths = 0;
        for session in 1..10 {
            let info = WorkerInfo { threads: 2, reports_crashes, ..Bench::worker_info(session) };
            bench.scheduler.join(session, info, bench.now).unwrap();
            // A death takes the work units of both threads with it, unless the suspect is run
            // apart.
            while let units = [bench.lease(session), bench.lease(session)]
                && units.iter().any(Option::is_some)
            {
                let killers: Vec<_> = units.iter().flatten().filter(|it| has_poison(it)).collect();
                deaths += usize::from(!killers.is_empty());
                if !killers.is_empty() && !reports_crashes {
                    bench.now += LEASE * 2;
                    bench.settle();
                    break;
                }
                for unit in units.iter().flatten() {
                    let dies =
                        killers.iter().any(|it| *it == unit || !it.is_suspect && !unit.is_suspect);
                    bench.finish(run(
                        unit,
                        session,
                        if dies && unit.job == job { Crashing } else { ToTheEnd },
                    ));
                }
            }
            bench.scheduler.leave(session);
        }
        let report = bench.report(job);
        assert!(
            report[0].verdict == Verdict::Incomplete && report[0].message.contains("set aside")
        );
        assert_eq!((deaths, &report[1..]), (2, &undisturbed(ARCHIVE)[..]));
    }
}

#[test]
fn a_worker_that_fails_everything_is_shut_out_and_costs_no_problem_its_verdict() {
    let mut bench = Bench::new();
    let job = bench.submit(ONEMOVER, settings());
    for session in 1..=5 {
        bench.join([session]);
        assert_eq!(bench.work(&[(session, Panicking)]), 2);
    }
    bench.crash();
    assert_eq!(reasons(&bench), ["it fails even problems with known answers: it panicked"; 5]);
    assert!(bench.scheduler.join(1, Bench::worker_info(1), bench.now).is_err());
    bench.join([6]);
    bench.settle();
    bench.work(&[(6, ToTheEnd)]);
    assert_eq!(bench.report(job), undisturbed(ONEMOVER));
}

#[test]
fn a_worker_that_passes_its_probes_is_shut_out_only_if_others_can_run_what_it_fails() {
    for (others, expected) in [(ToTheEnd, 1), (Panicking, 0)] {
        let mut bench = Bench::new();
        bench.join([1, 2]);
        bench.submit(&format!("{ONEMOVER}\n").repeat(40), settings());
        for _ in 0..500 {
            for (session, behaviour) in [(1, Panicking), (2, others)] {
                let Some(unit) = bench.lease(session) else { continue };
                bench.finish(run(&unit, session, if unit.job == 0 { ToTheEnd } else { behaviour }));
            }
        }
        assert!(bench.has_ended(1));
        assert_eq!(reasons(&bench).len(), expected);
        assert!(reasons(&bench).iter().all(|it| it.contains("that others then ran: it panicked")));
    }
}
