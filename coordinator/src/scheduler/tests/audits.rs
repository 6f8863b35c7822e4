use galley_engine::Verdict;

use super::bench::Behaviour::{Briefly, ToTheEnd, Wrongly};
use super::bench::{ARCHIVE, Bench, LEASE, ONEMOVER, run, settings, undisturbed};
use crate::scheduler::{Denial, WorkerInfo};
use crate::store::{AuditRecord, JobSettings, Keyspace};

#[test]
fn an_audit_exposes_a_wrong_worker_and_redoes_even_its_ended_jobs() {
    // Whether it is the author of the result in dispute or its auditor depends on the order.
    for crew in
        [[(1, Wrongly), (2, ToTheEnd), (3, ToTheEnd)], [(2, ToTheEnd), (1, Wrongly), (3, ToTheEnd)]]
    {
        let mut bench = Bench::auditing();
        bench.join([1]);
        let alone = bench.submit(ARCHIVE, settings());
        bench.work(&[(1, Wrongly)]);
        assert_ne!(bench.report(alone), undisturbed(ARCHIVE));

        bench.join([2, 3]);
        let audited = bench.submit(ARCHIVE, JobSettings { fresh: true, ..settings() });
        bench.work(&crew);
        bench.work(&[(2, ToTheEnd), (3, ToTheEnd)]);
        bench.crash();
        assert_eq!(
            [bench.report(alone), bench.report(audited)],
            [undisturbed(ARCHIVE), undisturbed(ARCHIVE)]
        );
        assert_eq!(bench.scheduler.job(alone).unwrap().judged(), 8);
        let restarted = || WorkerInfo { name: "another name".into(), ..Bench::worker_info(1) };
        for info in [Bench::worker_info(1), restarted()] {
            let joined = bench.scheduler.join(9, info, bench.now);
            assert!(matches!(joined, Err(Denial::ShutOut(name, _)) if name == "w1"));
        }
        bench.scheduler.readmit("w1").unwrap();
        bench.scheduler.join(9, restarted(), bench.now).unwrap();
    }
}

/// A job on whose only result the only two workers disagree.
fn in_dispute() -> (Bench, u64) {
    let mut bench = Bench::auditing();
    bench.join([1, 2]);
    let job = bench.submit(ONEMOVER, settings());
    bench.work(&[(1, Wrongly), (2, ToTheEnd)]);
    (bench, job)
}

#[test]
fn a_dispute_without_a_third_worker_leaves_no_verdict() {
    let (mut bench, job) = in_dispute();
    bench.crash();
    assert!(!bench.has_ended(job));
    for _ in 0..8 {
        bench.now += LEASE / 2;
        bench.join([1, 2]);
        bench.settle();
    }
    let judgement = bench.report(job).remove(0);
    assert!(
        judgement.verdict == Verdict::Incomplete
            && judgement.message.contains("w1 and w2 disagree")
    );
    assert_eq!(bench.scheduler.store.all(Keyspace::Search.key()).count(), 0);
}

#[test]
fn an_upgrade_withdraws_a_result_that_is_in_dispute() {
    let (mut bench, job) = in_dispute();
    let store = &mut bench.scheduler.store;
    for (key, bytes) in store.all(Keyspace::Audit.key()).collect::<Vec<_>>() {
        let record = AuditRecord { engine: "0.0.1+older".into(), ..store.decode(&bytes).unwrap() };
        store.put(key, &record);
    }
    bench.scheduler.commit().unwrap();
    bench.crash();
    bench.settle();
    assert!(bench.has_ended(job));
    assert_eq!(bench.report(job)[0].verdict, Verdict::Incomplete);
}

#[test]
fn cancelling_does_not_wait_for_audits_and_spares_no_disputed_result() {
    let (mut bench, disputed) = in_dispute();
    let reusing = bench.submit(ONEMOVER, settings());
    bench.scheduler.cancel_job(disputed).unwrap();
    bench.settle();
    assert_eq!(bench.report(disputed)[0].verdict, Verdict::Incomplete);
    assert!(!bench.has_ended(reusing));
}

#[test]
fn an_unfinished_audit_disputes_what_it_has_already_refuted() {
    let mut bench = Bench::auditing();
    bench.join([1, 2, 3]);
    bench.submit("Begin Pieces White Kb6 Pc7 Black Ka8 Stipulation #30 End", settings());
    for (session, behaviour) in [(1, Wrongly), (2, Briefly), (3, Briefly)] {
        let unit = bench.lease(session).unwrap();
        bench.finish(run(&unit, session, behaviour));
    }
    assert!(bench.scheduler.shut_out["w1"].is_distrusted);
}

#[test]
fn a_withdrawal_is_finished_after_a_restart_at_any_moment() {
    // So many entries take more than one background task to withdraw.
    let many = format!("{ONEMOVER}\n").repeat(300);
    for turns in 1..8 {
        let mut bench = Bench::auditing();
        bench.join([1]);
        let alone = bench.submit(&many, settings());
        bench.work(&[(1, Wrongly)]);
        bench.join([2, 3]);
        bench.submit(ONEMOVER, JobSettings { fresh: true, ..settings() });
        for (session, behaviour) in [(1, Wrongly), (2, ToTheEnd), (3, ToTheEnd)] {
            bench.settle();
            let unit = bench.lease(session).unwrap();
            bench.deliver(run(&unit, session, behaviour)).unwrap();
        }
        (0..turns).for_each(|_| _ = bench.turn());
        bench.crash();
        bench.join([2]);
        bench.settle();
        bench.work(&[(2, ToTheEnd)]);
        assert_eq!(bench.scheduler.job(alone).unwrap().verdicts, [(Verdict::Sound, 300)].into());
        assert!(bench.report(alone).iter().all(|it| it.verdict == Verdict::Sound));
    }
}
