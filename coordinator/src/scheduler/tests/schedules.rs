use std::time::Duration;

use super::bench::Behaviour::Briefly;
use super::bench::{Bench, DEEP, settings};
use crate::scheduler::{Denial, Time};
use crate::store::{JobSettings, Keyspace, Origin, RunPhase, RunRecord, ScheduleRecord};

const HOUR: Time = Duration::from_secs(3600);

fn add_nightly(bench: &mut Bench, upload: u64) {
    let schedule = ScheduleRecord {
        id: 0,
        name: "nightly".into(),
        cron: "0 3 * * *".into(),
        time_zone: "UTC".into(),
        origin: Origin::Upload(upload),
        settings: settings(),
        webhook: None,
        webhook_format: None,
        due: None,
        is_requested: false,
        is_running: false,
        runs: 0,
        baseline: None,
    };
    bench.scheduler.add_schedule(schedule, true, Time::ZERO).unwrap();
    bench.settle();
}

fn open_at(bench: &mut Bench, hours: u32) -> Vec<u64> {
    bench.scheduler.open_runs(HOUR * hours).iter().map(|(_, run)| run.number).collect()
}

fn close(bench: &mut Bench, number: u64, job: Option<u64>) {
    let (schedule, failure) =
        (bench.scheduler.schedule("nightly").unwrap(), job.is_none().then(String::new));
    let run = RunRecord { number, job, failure, phase: RunPhase::Closed, ..RunRecord::default() };
    bench.scheduler.save_run(&schedule, &run).unwrap();
    bench.settle();
}

#[test]
fn runs_never_overlap_and_missed_ones_are_made_up_once() {
    let mut bench = Bench::new();
    add_nightly(&mut bench, 1);
    assert_eq!(
        [2, 3, 24 + 4, 48 + 4].map(|hour| open_at(&mut bench, hour)),
        [vec![], vec![1], vec![1], vec![1]]
    );
    close(&mut bench, 1, None);
    assert_eq!(open_at(&mut bench, 48 + 5), [2]);
    close(&mut bench, 2, None);
    assert!(open_at(&mut bench, 48 + 6).is_empty());

    bench.crash();
    assert_eq!(open_at(&mut bench, 240 + 12), [3]);
    close(&mut bench, 3, None);
    assert_eq!([240 + 13, 264 + 3].map(|hour| open_at(&mut bench, hour)), [vec![], vec![4]]);
}

#[test]
fn old_jobs_go_but_never_the_one_to_compare_with() {
    let mut bench = Bench::new();
    add_nightly(&mut bench, 1);
    for number in 1..=110 {
        open_at(&mut bench, 24 * number as u32);
        let job = (number <= 9).then(|| bench.submit("", settings()));
        close(&mut bench, number, job);
        let jobs = bench.scheduler.all_jobs().len();
        assert_eq!(
            jobs,
            if number <= 9 { number.min(7) } else { 16_u64.saturating_sub(number).max(1) } as usize
        );
    }
    assert_eq!(bench.scheduler.delete_job(9).unwrap_err(), Denial::IsBaseline(9, "nightly".into()));
    assert_eq!(
        bench.scheduler.store.history(&bench.scheduler.schedule("nightly").unwrap()).len(),
        100
    );
}

#[test]
fn an_unfinished_problem_gets_more_time_each_night_even_afresh() {
    let mut bench = Bench::new();
    bench.join([1]);
    let mut night = |fresh| {
        let time_limit = Some(Duration::from_secs(1));
        bench.submit(DEEP, JobSettings { time_limit, adds_time: true, fresh, ..settings() });
        bench.work(&[(1, Briefly)])
    };
    assert_eq!([false, false, true, true].map(&mut night), [11, 10, 31, 41]);
}

#[test]
fn only_the_uploads_of_schedules_stay_in_the_store() {
    let mut bench = Bench::new();
    (1..=3)
        .for_each(|upload| bench.scheduler.put_all(vec![(Keyspace::Upload.at(upload, 0), vec![])]));
    let stored = |bench: &Bench| -> Vec<_> {
        bench.scheduler.store.all(Keyspace::Upload.key()).map(|it| it.0.job()).collect()
    };
    add_nightly(&mut bench, 1);
    add_nightly(&mut bench, 2);
    assert_eq!(stored(&bench), [2, 3]);
    bench.crash();
    bench.settle();
    assert_eq!(stored(&bench), [2]);
}
