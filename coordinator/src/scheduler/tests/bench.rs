//! A scheduler on a test bench: a clock that the test turns, and workers that it plays.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use galley_archive::ReportLine;
use galley_engine::{Budget, Judgement, Memory, Sharing, Slice, Strictness};
use galley_proto::v1::item_result::Outcome;
use galley_proto::v1::{FinishRequest, ItemResult, Unit};

use crate::scheduler::search::LONGEST_HOLD;
use crate::scheduler::{Delivery, Denial, Scheduler, Time, WorkerInfo};
use crate::store::memory_disk::MemoryDisk;
use crate::store::{EntryBlock, JobSettings, Keyspace, LineRecord, Phase, Store};

pub(super) const LEASE: Duration = Duration::from_secs(10);

/// Sound and unsound problems of each kind of play, and one that cannot be read.
pub(super) const ARCHIVE: &str = "BeginProblem
    Pieces White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 Stipulation #2 Twin Remove a1 NextProblem
    Pieces White Kb6 Rb4 Pf4 Black Kc8 Pe6 Stipulation #3 NextProblem
    Pieces White Kd3 Rd4 Pb4 Black Kb1 Stipulation #4 NextProblem
    Pieces White Kb6 Rb7c5 Black Ka4 Qa8 Sb4 Bb3 Stipulation s#3 NextProblem
    Pieces White Ka3 Rd4 Sb2 Black Kc2 Rb1 Stipulation h#2 NextProblem
    Pieces White Kb3 Rh2 Black Kb6 Sa5 Stipulation h#2.5 NextProblem
    Pieces White Kc7 Rc8 Pa2 Black Kc4 Rb6 Stipulation ser-h#3 NextProblem
    Pieces White Kz9 Stipulation #2 EndProblem";

/// It takes thousands of the shortest runs.
pub(super) const DEEP: &str =
    "BeginProblem Pieces White Kb3 Rh2 Sc2 Pg2 Black Kb5 Pa5h6 Stipulation #6 EndProblem";

pub(super) const ONEMOVER: &str = "Begin Pieces White Kb6 Rh1 Black Ka8 Stipulation #1 End";

pub(super) fn settings() -> JobSettings {
    JobSettings {
        name: String::new(),
        request_id: String::new(),
        time_limit: None,
        unit_budget: Duration::from_millis(100),
        adapts_budget: false,
        fresh: false,
        cross_check: false,
        adds_time: false,
        rulebook: String::new(),
        stipulation: String::new(),
        priority: 10,
        strictness: Strictness::default(),
        traceparent: String::new(),
    }
}

/// How a simulated worker runs its work units.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Behaviour {
    ToTheEnd,
    /// Pauses as early as it can, which unlike a deadline is repeatable.
    Briefly,
    /// Reports that a slice holds nothing.
    Wrongly,
    Panicking,
    /// Reports that the process died.
    Crashing,
}

/// Whether a work unit begins with a slice of a cross-check.
pub(super) fn is_plain(unit: &Unit) -> bool {
    unit.items[0].task.starts_with("Plain ")
}

pub(super) fn run(unit: &Unit, session: u64, behaviour: Behaviour) -> FinishRequest {
    // A probe that is paused shows nothing, and would come again and again.
    let behaviour = if unit.job == 0 && behaviour == Behaviour::Briefly {
        Behaviour::ToTheEnd
    } else {
        behaviour
    };
    let pause = AtomicBool::new(!matches!(behaviour, Behaviour::ToTheEnd | Behaviour::Wrongly));
    let results = unit.items.iter().map(|item| {
        let (mut task, mut slice) =
            (item.task.clone(), Slice::from_bytes(&item.slice.as_ref().unwrap().slice).unwrap());
        if behaviour == Behaviour::Wrongly {
            let barren =
                galley_engine::Ledger::new("Begin Pieces White Ka1 Black Kh8 Stip #1 End").unwrap();
            (task, slice) = (barren.task().into(), barren.ready().next().unwrap().clone());
        }
        let mut sharing = Sharing::default();
        if let Some(given) = item.sharing.as_ref().filter(|_| behaviour != Behaviour::Wrongly) {
            (sharing.facts, sharing.wanted) = (&given.facts, given.wanted as usize);
        }
        let (memory, budget) = (Memory::new(1 << 20), Budget::default().until(&pause));
        let (progress, facts) = slice.run_sharing(&task, &memory, budget, sharing).unwrap();
        let outcome = match behaviour {
            Behaviour::Panicking => Outcome::Failure("it panicked".into()),
            Behaviour::Crashing => Outcome::Failure("it crashed".into()),
            _ => Outcome::Progress(progress.to_bytes()),
        };
        ItemResult {
            crashed: behaviour == Behaviour::Crashing,
            slice: item.slice.clone(),
            micros: unit.item_budget_micros.min(100_000),
            outcome: Some(outcome),
            facts,
        }
    });
    FinishRequest { session, attempt: unit.attempt, job: unit.job, results: results.collect() }
}

pub(super) struct Bench {
    pub(super) scheduler: Scheduler,
    pub(super) disk: MemoryDisk,
    pub(super) now: Time,
    pub(super) is_auditing: bool,
}

impl Bench {
    pub(super) fn new() -> Bench {
        let disk = MemoryDisk::default();
        let scheduler = Scheduler::new(Store::new(disk.clone()), LEASE, 0, Time::ZERO);
        Bench { scheduler, disk, now: Time::ZERO, is_auditing: false }
    }

    /// Every result is audited.
    pub(super) fn auditing() -> Bench {
        Bench { is_auditing: true, ..Bench::new() }
    }

    /// Loses all that was not committed.
    pub(super) fn crash(&mut self) {
        let seed = self.scheduler.rng.u64(..);
        self.scheduler = Scheduler::new(Store::new(self.disk.clone()), LEASE, seed, self.now);
    }

    pub(super) fn submit(&mut self, text: &str, settings: JobSettings) -> u64 {
        let id = self.scheduler.create_job(settings, self.now).unwrap();
        let (mut block, mut blocks, mut count) = (EntryBlock::default(), vec![], 0);
        galley_archive::read("file", &Default::default(), text.as_bytes(), |entry| {
            count += 1;
            block.push(&entry);
            if block.is_full() {
                blocks.extend(block.take(id, count));
            }
            ControlFlow::Continue(())
        });
        blocks.extend(block.take(id, count));
        self.scheduler.add_entries(id, count, blocks).unwrap();
        let id = self.scheduler.start_job(id).unwrap().id;
        self.settle();
        id
    }

    /// Workers are named after their sessions, and have one thread and a machine each.
    pub(super) fn worker_info(session: u64) -> WorkerInfo {
        let (name, machine) = (format!("w{session}"), format!("m{session}"));
        WorkerInfo { name, machine, threads: 1, reports_crashes: true }
    }

    pub(super) fn join(&mut self, sessions: impl IntoIterator<Item = u64>) {
        for session in sessions {
            self.scheduler.join(session, Bench::worker_info(session), self.now).unwrap();
        }
    }

    /// One round of the scheduler's thread, and the background tasks that it starts. Tells whether
    /// it did anything.
    pub(super) fn turn(&mut self) -> bool {
        let is_busy = self.scheduler.tick(self.now);
        self.scheduler.commit().unwrap();
        let (background_tasks, store) =
            (self.scheduler.take_background_tasks(), self.scheduler.store.reader());
        let callbacks: Vec<_> = background_tasks.into_iter().map(|task| task.run(&store)).collect();
        let has_background_tasks = !callbacks.is_empty();
        callbacks.into_iter().for_each(|callback| callback(&mut self.scheduler));
        is_busy || has_background_tasks
    }

    pub(super) fn settle(&mut self) {
        while self.turn() {}
    }

    /// If there is nothing else, it takes a slice that is held for another worker, as it could a
    /// moment later.
    pub(super) fn lease(&mut self, session: u64) -> Option<Unit> {
        let mut moments = [self.now, self.now + LONGEST_HOLD].into_iter();
        moments.find_map(|now| self.scheduler.lease(session, now).ok().flatten())
    }

    pub(super) fn check(&self, request: FinishRequest) -> Delivery {
        self.scheduler.prepare(Delivery::of(request, || self.is_auditing)).checked()
    }

    /// Nothing is committed.
    pub(super) fn deliver(&mut self, request: FinishRequest) -> Result<(), Denial> {
        let delivery = self.check(request);
        self.scheduler.finish(delivery, self.now)
    }

    pub(super) fn finish(&mut self, request: FinishRequest) {
        self.deliver(request).unwrap();
        self.settle();
    }

    /// The workers take turns until none gets a work unit. Returns how many were run.
    pub(super) fn work(&mut self, crew: &[(u64, Behaviour)]) -> usize {
        let mut units = 0;
        loop {
            let before = units;
            for &(session, behaviour) in crew {
                if let Some(unit) = self.lease(session) {
                    self.finish(run(&unit, session, behaviour));
                    units += 1;
                }
            }
            if units == before {
                return units;
            }
        }
    }

    pub(super) fn has_ended(&self, job: u64) -> bool {
        self.scheduler.job(job).unwrap().phase == Phase::Ended
    }

    pub(super) fn lines(&self, job: u64) -> Vec<ReportLine> {
        self.scheduler.ended_job(job).unwrap();
        let store = &self.scheduler.store;
        store
            .all(Keyspace::Line.of(job))
            .map(|it| store.decode::<LineRecord>(&it.1).unwrap().line)
            .collect()
    }

    pub(super) fn report(&self, job: u64) -> Vec<Judgement> {
        self.lines(job).into_iter().map(|line| line.judgement).collect()
    }

    /// What a watcher has been told so far.
    pub(super) fn findings(&self, job: u64) -> Vec<ReportLine> {
        let findings = self.scheduler.store.all(Keyspace::Finding.of(job));
        findings.map(|(_, line)| serde_json::from_slice(&line).unwrap()).collect()
    }
}

/// The report of one worker that never pauses.
pub(super) fn undisturbed(text: &str) -> Vec<Judgement> {
    let mut bench = Bench::new();
    let job = bench.submit(text, settings());
    bench.join([1]);
    bench.work(&[(1, Behaviour::ToTheEnd)]);
    bench.report(job)
}
