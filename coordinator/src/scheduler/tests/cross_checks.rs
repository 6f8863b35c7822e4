use std::time::Duration;

use galley_engine::CrossCheck::{self, Agrees, Differs, Unfinished};
use galley_engine::Verdict;

use super::bench::Behaviour::{self, Briefly, Panicking, ToTheEnd, Wrongly};
use super::bench::{ARCHIVE, Bench, DEEP, ONEMOVER, is_plain, run, settings, undisturbed};
use crate::store::{JobSettings, Keyspace};

/// Its first search takes one work unit, and its second many short ones.
const FIVEMOVER: &str = "Begin Pieces White Kb3 Rh2 Sc2 Black Kb5 Pa5 Stipulation #5 End";

fn checking(millis: Option<u64>) -> JobSettings {
    JobSettings { cross_check: true, time_limit: millis.map(Duration::from_millis), ..settings() }
}

fn with_one_worker() -> Bench {
    let mut bench = Bench::new();
    bench.join([1]);
    bench
}

impl Bench {
    /// Runs up to `most` work units, those of first and of second searches each in its own way.
    /// Returns how many of either there were.
    fn work_on_both(&mut self, behaviours: [Behaviour; 2], most: usize) -> [usize; 2] {
        let mut units = [0, 0];
        while units[0] + units[1] < most
            && let Some(unit) = self.lease(1)
        {
            let search = usize::from(is_plain(&unit));
            self.finish(run(&unit, 1, behaviours[search]));
            units[search] += 1;
        }
        units
    }

    fn outcomes(&self, job: u64) -> Vec<Option<CrossCheck>> {
        self.lines(job).iter().map(|line| line.cross_check).collect()
    }
}

#[test]
fn a_cross_check_is_stored_apart_from_the_first_search_and_changes_no_verdict() {
    let mut bench = with_one_worker();
    let mut submit = |settings| {
        let job = bench.submit(ONEMOVER, settings);
        let units = bench.work_on_both([ToTheEnd; 2], 9);
        (units, bench.outcomes(job)[0], bench.scheduler.job(job).unwrap().reused)
    };
    assert_eq!(submit(settings()), ([1, 0], None, 0));
    assert_eq!(submit(checking(None)), ([0, 1], Some(Agrees), 0));
    assert_eq!(submit(checking(None)), ([0, 0], Some(Agrees), 1));
    assert_eq!(submit(settings()), ([0, 0], None, 1));
    assert_eq!(submit(JobSettings { fresh: true, ..checking(None) }), ([1, 1], Some(Agrees), 0));

    let job = bench.submit(ARCHIVE, checking(None));
    bench.work(&[(1, Briefly)]);
    assert_eq!(bench.report(job), undisturbed(ARCHIVE));
    assert_eq!(bench.outcomes(job), [[Some(Agrees); 7].as_slice(), &[None]].concat());
    assert_eq!(bench.scheduler.job(job).unwrap().cross_checks, [(Agrees, 7)].into());
}

#[test]
fn a_difference_either_way_round_is_unclear_and_corrects_an_early_fault() {
    for (behaviours, told) in [
        ([Wrongly, ToTheEnd], &[Verdict::NoSolution, Verdict::Unclear][..]),
        ([ToTheEnd, Wrongly], &[Verdict::Unclear]),
    ] {
        let mut bench = with_one_worker();
        let job = bench.submit(ONEMOVER, checking(None));
        bench.work_on_both(behaviours, 9);
        let message = bench.report(job).remove(0).message;
        assert!(message.contains("1.Rh1-h8 #") && message.ends_with("a fault in Galley"));
        assert_eq!(bench.outcomes(job), [Some(Differs)]);
        let findings = bench.findings(job);
        assert_eq!(findings.iter().map(|it| it.judgement.verdict).collect::<Vec<_>>(), told);
    }
}

#[test]
fn an_unfinished_cross_check_tells_a_difference_at_once() {
    let mut bench = with_one_worker();
    let job = bench.submit(&ONEMOVER.replace("#1", "#9"), checking(None));
    while bench.findings(job).last().is_none_or(|line| line.cross_check != Some(Differs)) {
        assert_ne!(bench.work_on_both([Wrongly, Briefly], 1), [0, 0]);
    }
    assert!(!bench.has_ended(job));
    bench.scheduler.cancel_job(job).unwrap();
    bench.settle();
    assert_eq!(bench.outcomes(job), [Some(Differs)]);
}

#[test]
fn a_cross_check_has_a_time_limit_of_its_own_and_carries_on_with_a_higher_one() {
    let mut bench = with_one_worker();
    let job = bench.submit(FIVEMOVER, checking(Some(1000)));
    assert_eq!(bench.work_on_both([ToTheEnd, Briefly], 99), [1, 11]);
    let line = bench.lines(job).remove(0);
    assert_eq!((line.cross_check, line.units), (Some(Unfinished), 1));
    assert_eq!(line.judgement.verdict, undisturbed(FIVEMOVER)[0].verdict);
    let note = "the cross-check is unfinished: the time limit was reached";
    assert!(line.judgement.notes.contains(&note.into()));

    bench.submit(FIVEMOVER, checking(Some(1500)));
    assert_eq!(bench.work_on_both([ToTheEnd, Briefly], 99), [0, 5]);
    bench.submit(FIVEMOVER, JobSettings { adds_time: true, ..checking(Some(300)) });
    assert_eq!(bench.work_on_both([ToTheEnd, Briefly], 99), [0, 3]);
}

#[test]
fn neither_a_restart_nor_deleting_its_job_loses_any_of_a_cross_check() {
    let units_after = |disturb: fn(&mut Bench, u64)| {
        let mut bench = with_one_worker();
        let job = bench.submit(FIVEMOVER, checking(Some(1000)));
        bench.work_on_both([ToTheEnd, Briefly], 5);
        disturb(&mut bench, job);
        bench.work_on_both([ToTheEnd, Briefly], 99)
    };
    let restart = |bench: &mut Bench, _| {
        bench.crash();
        bench.now += Duration::from_secs(5);
        bench.join([1]);
        bench.settle();
    };
    let submit_again = |bench: &mut Bench, job| {
        bench.scheduler.delete_job(job).unwrap();
        bench.settle();
        bench.submit(FIVEMOVER, checking(Some(1000)));
    };
    assert_eq!([units_after(restart), units_after(submit_again)], [[0, 7]; 2]);
}

#[test]
fn only_a_complete_search_is_repeated_and_one_that_is_not_repeated_never_agrees() {
    let mut bench = with_one_worker();
    let deep = bench.submit(DEEP, checking(Some(300)));
    assert_eq!(bench.work_on_both([Briefly; 2], 99)[1], 0);
    assert_eq!(bench.outcomes(deep), [None]);

    let twins = "Begin Pieces White Kb3 Rh2 Sc2 Black Kb5 Stip #1 Twin Stipulation #9 End";
    let partly = bench.submit(twins, checking(Some(20_000)));
    while let Some(unit) = bench.lease(1) {
        assert!(!is_plain(&unit) || unit.items.iter().all(|item| item.task.contains("#1")));
        bench.finish(run(&unit, 1, Briefly));
    }
    assert_eq!(bench.outcomes(partly), [Some(Unfinished)]);

    let failing = bench.submit(ONEMOVER, checking(None));
    bench.work_on_both([ToTheEnd, Panicking], 99);
    assert!(bench.report(failing)[0].notes.iter().any(|note| note.ends_with("it panicked")));
    let cancelled = bench.submit(ONEMOVER, checking(None));
    bench.scheduler.cancel_job(cancelled).unwrap();
    bench.settle();
    assert_eq!([bench.outcomes(failing), bench.outcomes(cancelled)], [[Some(Unfinished)]; 2]);
}

#[test]
fn a_late_result_of_the_first_search_does_not_count_for_the_second() {
    let mut bench = with_one_worker();
    let job = bench.submit(ONEMOVER, checking(None));
    let result = run(&bench.lease(1).unwrap(), 1, ToTheEnd);
    bench.finish(result.clone());
    bench.finish(result);
    assert!(!bench.has_ended(job));
}

#[test]
fn an_audit_withdraws_the_wrong_result_of_a_cross_check() {
    let mut bench = Bench::auditing();
    bench.join([1]);
    let job = bench.submit(ONEMOVER, checking(None));
    bench.work_on_both([ToTheEnd; 2], 1);
    bench.join([2]);
    bench.work(&[(1, Wrongly), (2, ToTheEnd)]);
    assert_eq!(bench.findings(job).pop().unwrap().cross_check, Some(Differs));

    bench.scheduler.cancel_job(job).unwrap();
    bench.settle();
    assert_eq!((bench.report(job)[0].verdict, bench.outcomes(job)[0]), (Verdict::Incomplete, None));
    assert!(bench.scheduler.job(job).unwrap().cross_checks.is_empty());
    assert_eq!(bench.scheduler.store.all(Keyspace::Search.key()).count(), 0);
}
