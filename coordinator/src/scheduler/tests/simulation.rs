//! A seeded cluster in which messages are lost, late, repeated and out of order, and in which
//! workers and the coordinator die at random moments. Background tasks start and end at random
//! moments too.

use std::collections::HashSet;
use std::time::Duration;

use fastrand::Rng;
use galley_engine::CrossCheck;
use galley_proto::v1::{FinishRequest, SliceRef, Unit};

use super::bench::{ARCHIVE, Behaviour, Bench, run, settings, undisturbed};
use crate::scheduler::{BackgroundTask, Callback, Delivery, Denial};
use crate::store::JobSettings;

/// Eight for each size of cluster.
const SEEDS: u64 = 96;

#[derive(Default)]
struct Worker {
    session: u64,
    unit: Option<Unit>,
    /// Sent again and again until it is acknowledged.
    result: Option<FinishRequest>,
}

struct Cluster {
    bench: Bench,
    rng: Rng,
    workers: Vec<Worker>,
    /// Copies of results that will arrive some time.
    in_flight: Vec<FinishRequest>,
    /// Copies that have been checked, and have yet to reach the scheduler.
    checked: Vec<Delivery>,
    background_tasks: Vec<BackgroundTask>,
    callbacks: Vec<Callback>,
    /// The slices whose results have been acknowledged.
    finished: HashSet<SliceRef>,
    sessions: u64,
}

fn draw<T>(items: &mut Vec<T>, rng: &mut Rng) -> Option<T> {
    (!items.is_empty()).then(|| items.swap_remove(rng.usize(..items.len())))
}

impl Cluster {
    fn step(&mut self) {
        self.bench.now += Duration::from_millis(self.rng.u64(..300));
        let index = self.rng.usize(..self.workers.len());
        match self.rng.u32(..280) {
            0 => {
                self.bench.crash();
                (self.checked, self.background_tasks, self.callbacks) = Default::default();
            }
            1 => {
                self.sessions += 1;
                self.workers[index] = Worker { session: self.sessions, ..Worker::default() };
            }
            2 => self.bench.now += Duration::from_secs(12),
            3..15 => {
                let late = draw(&mut self.in_flight, &mut self.rng);
                self.checked.extend(late.map(|request| self.bench.check(request)));
            }
            15..25 => {
                let late = draw(&mut self.checked, &mut self.rng);
                late.into_iter()
                    .for_each(|it| drop(self.bench.scheduler.finish(it, self.bench.now)));
            }
            25..50 => _ = self.bench.scheduler.tick(self.bench.now),
            50..70 => {
                self.bench.scheduler.commit().unwrap();
                self.background_tasks.extend(self.bench.scheduler.take_background_tasks());
            }
            70..100 => {
                let task = draw(&mut self.background_tasks, &mut self.rng);
                self.callbacks.extend(task.map(|it| it.run(&self.bench.scheduler.store.reader())));
            }
            100..130 => {
                let callback = draw(&mut self.callbacks, &mut self.rng);
                callback.into_iter().for_each(|callback| callback(&mut self.bench.scheduler));
            }
            _ => {
                if self.act(index) == Err(Denial::NotJoined) {
                    self.bench.join([self.workers[index].session]);
                }
            }
        }
    }

    fn act(&mut self, index: usize) -> Result<(), Denial> {
        let (worker, scheduler, now) =
            (&mut self.workers[index], &mut self.bench.scheduler, self.bench.now);
        let held = worker
            .unit
            .iter()
            .map(|it| it.attempt)
            .chain(worker.result.iter().map(|it| it.attempt));
        scheduler.heartbeat(worker.session, &held.collect::<Vec<_>>(), now)?;
        let reply_is_lost = self.rng.u8(..10) == 0;
        if let Some(result) = &worker.result {
            self.in_flight.extend((self.rng.u8(..4) == 0).then(|| result.clone()));
            let stale = scheduler.counters.stale_results;
            let delivery = scheduler.prepare(Delivery::of(result.clone(), || false)).checked();
            scheduler.finish(delivery, now)?;
            if !reply_is_lost {
                scheduler.commit().unwrap();
                if scheduler.counters.stale_results == stale {
                    self.finished.extend(result.results.iter().filter_map(|it| it.slice.clone()));
                }
                worker.result = None;
            }
        } else if let Some(mut unit) = worker.unit.take() {
            unit.items.truncate(self.rng.usize(1..=unit.items.len()));
            let behaviour =
                if self.rng.u8(..8) == 0 { Behaviour::ToTheEnd } else { Behaviour::Briefly };
            worker.result = Some(run(&unit, worker.session, behaviour));
        } else {
            worker.unit = scheduler.lease(worker.session, now)?.filter(|_| !reply_is_lost);
            for item in worker.unit.iter().flat_map(|unit| &unit.items) {
                // In battle play, deepening may rightly ask the same question twice.
                let is_repeat = self.finished.contains(item.slice.as_ref().unwrap());
                assert!(!is_repeat || !item.task.contains("h#"), "a finished slice is run again");
            }
        }
        Ok(())
    }
}

#[test]
fn no_disturbance_changes_the_report_or_repeats_finished_work() {
    let expected = undisturbed(ARCHIVE);
    let mut units = 0;
    for seed in 0..SEEDS {
        let mut bench = Bench::new();
        // Eleven has no factor in common with the twelve sizes of cluster.
        let cross_check = seed % 11 == 0;
        let job = bench.submit(ARCHIVE, JobSettings { cross_check, ..settings() });
        let sessions = 1 + seed % 12;
        let workers =
            (1..=sessions).map(|session| Worker { session, ..Worker::default() }).collect();
        let (in_flight, checked, background_tasks, callbacks, finished) = Default::default();
        let mut cluster = Cluster {
            bench,
            rng: Rng::with_seed(seed),
            workers,
            in_flight,
            checked,
            background_tasks,
            callbacks,
            finished,
            sessions,
        };
        let steps = (0..100_000).position(|_| {
            cluster.step();
            cluster.bench.has_ended(job)
        });
        assert!(steps.is_some(), "seed {seed} does not end");
        assert_eq!(cluster.bench.report(job), expected, "seed {seed}");
        let record = cluster.bench.scheduler.job(job).unwrap();
        assert_eq!(record.judged(), record.entries, "seed {seed}");
        let agreeing = record.cross_checks.get(&CrossCheck::Agrees).copied();
        assert_eq!(agreeing, cross_check.then_some(7), "seed {seed}");
        units += record.effort.units;
    }
    assert!(units > SEEDS * 25, "the searches were hardly split: {units} work units");
}
