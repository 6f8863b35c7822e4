//! The virtual clock, and the messages that pass between the coordinator and its workers.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use anyhow::{Context, Result};
use galley_coordinator::simulation::{Results, Simulated};
use galley_engine::{Budget, Judgement, processor_time};
use galley_proto::micros;
use galley_proto::v1::{FinishRequest, JobSettings, Unit};

use super::Options;
use super::worker::{WORK_UNIT, Worker};

/// An idle coordinator is woken this often.
const TICK: Duration = Duration::from_millis(50);
/// The wait for the disk, before the coordinator acknowledges anything.
const COMMIT: Duration = Duration::from_millis(1);
/// The coordinator's time for each byte of facts that it receives or sends.
const PER_BYTE: Duration = Duration::from_nanos(2);
/// A call that carries no result costs this many times less than one that does.
const SMALL_CALLS_PER_RESULT: u32 = 4;
/// A watcher asks for the time left whenever the run has become this many times as long.
const BETWEEN_ESTIMATES: f64 = 1.02;
/// A run can take many minutes, so it says this often how far it has come.
const BETWEEN_REPORTS: Duration = Duration::from_secs(10);

enum Request {
    Join(u64),
    Leave(u64),
    Heartbeat(u64),
    Lease(u64),
    Prepare(u64, Results),
    Finish(u64, Results),
}

enum Event {
    /// A request reaches the coordinator.
    Arrival(Request),
    /// The coordinator takes all the requests that are waiting.
    Round,
    Tick,
    Reply(u64, Option<Unit>),
    Report(FinishRequest),
    Acknowledgement(u64),
    HeartbeatDue(u64, Duration),
    Replacement(u64),
}

/// What a run has come to.
#[derive(Default)]
pub(super) struct Measures {
    /// This is `None` if the run was given up.
    pub(super) judgement: Option<Judgement>,
    /// The virtual time from the start of the job to its verdict.
    pub(super) time: Duration,
    /// The counted work of all workers, and the real time that it took.
    pub(super) work: u64,
    pub(super) processor_time: Duration,
    pub(super) units: u64,
    /// The virtual time in which the coordinator was busy, and the bytes of facts that passed it.
    pub(super) busy: Duration,
    pub(super) bytes: usize,
    /// Each moment at which a watcher asked for the time left, with the answer.
    estimates: Vec<(Duration, Option<Duration>)>,
}

impl Measures {
    /// Of the estimates in the second half of the run, the share within a factor of three.
    pub(super) fn share_of_good_estimates(&self) -> Option<f64> {
        let late = self.estimates.iter().filter(|(moment, _)| *moment >= self.time / 2);
        let is_good = |(moment, estimate): &(Duration, Option<Duration>)| {
            let left = self.time - *moment;
            estimate.is_some_and(|estimate| (left / 3..=left * 3).contains(&estimate))
        };
        let count = late.clone().count();
        (count > 0).then(|| late.filter(|it| is_good(it)).count() as f64 / count as f64)
    }
}

pub(super) struct Cluster<'a> {
    options: &'a Options,
    coordinator: Simulated,
    /// The living workers, by their sessions.
    workers: HashMap<u64, Worker>,
    sessions: u64,
    table_bytes: u64,
    scale: u32,
    rng: fastrand::Rng,
    now: Duration,
    /// By their time, and then in the order in which they were planned.
    events: BTreeMap<(Duration, u64), Event>,
    planned: u64,
    inbox: Vec<Request>,
    is_round_planned: bool,
    /// When the scheduler's thread, and the one that checks and divides, are next free.
    scheduler_free: Duration,
    checker_free: Duration,
    next_estimate: Duration,
    measures: Measures,
}

impl<'a> Cluster<'a> {
    /// All workers have joined when the job starts.
    pub(super) fn new(
        problem: &str,
        (size, scale): (u64, u32),
        options: &'a Options,
    ) -> Result<Cluster<'a>> {
        let unit_budget_micros = options.unit_budget.map_or(0, micros);
        let settings = JobSettings { unit_budget_micros, ..JobSettings::default() };
        let mut cluster = Cluster {
            options,
            coordinator: Simulated::new(problem, settings)?,
            workers: HashMap::new(),
            sessions: 0,
            table_bytes: ((options.memory << 20) / size).min(1 << 30),
            scale,
            rng: fastrand::Rng::with_seed(options.seed),
            now: Duration::ZERO,
            events: BTreeMap::new(),
            planned: 0,
            inbox: vec![],
            is_round_planned: false,
            scheduler_free: Duration::ZERO,
            checker_free: Duration::ZERO,
            next_estimate: Duration::ZERO,
            measures: Measures::default(),
        };
        for _ in 0..size {
            let session = cluster.add_worker();
            cluster.admit(session)?;
        }
        cluster.plan(Duration::ZERO, Event::Tick);
        Ok(cluster)
    }

    pub(super) fn run(mut self) -> Result<Measures> {
        let mut next_report = processor_time() + BETWEEN_REPORTS;
        loop {
            let ((now, _), event) = self.events.pop_first().context("the clock has stopped")?;
            self.now = now;
            let is_round = matches!(event, Event::Round);
            if is_round && processor_time() >= next_report {
                next_report += BETWEEN_REPORTS;
                self.report();
            }
            self.handle(event)?;
            if is_round && let Some(line) = self.coordinator.line() {
                let judgement = Some(line.judgement);
                return Ok(Measures { judgement, time: now, ..self.measures });
            }
            if self.options.time_limit.is_some_and(|limit| now >= limit) {
                return Ok(Measures { time: now, ..self.measures });
            }
        }
    }

    fn report(&self) {
        let busy = self.workers.values().filter(|it| it.attempt.is_some()).count();
        let left = self.measures.estimates.last().and_then(|(_, left)| *left);
        eprintln!(
            "  at {:.0?}: {busy} of {} workers busy, {:.0?} of counted work, {}",
            self.now,
            self.workers.len(),
            WORK_UNIT.mul_f64(self.measures.work as f64),
            left.map_or("no estimate".into(), |left| format!("about {left:.0?} left")),
        );
    }

    fn plan(&mut self, time: Duration, event: Event) {
        self.planned += 1;
        self.events.insert((time, self.planned), event);
    }

    fn send(&mut self, request: Request) {
        self.plan(self.now + self.options.delay, Event::Arrival(request));
    }

    fn plan_round(&mut self) {
        if !std::mem::replace(&mut self.is_round_planned, true) {
            self.plan(self.now.max(self.scheduler_free), Event::Round);
        }
    }

    fn add_worker(&mut self) -> u64 {
        self.sessions += 1;
        self.workers.insert(self.sessions, Worker::new(self.table_bytes, self.scale));
        if let Some(mean) = self.options.lifetime {
            let lifetime = mean.mul_f64(-(1.0 - self.rng.f64()).ln());
            self.plan(self.now + lifetime, Event::Replacement(self.sessions));
        }
        self.sessions
    }

    fn admit(&mut self, session: u64) -> Result<()> {
        let interval = self.coordinator.join(session, self.now)?;
        self.coordinator.ask(session, self.now);
        let first = self.now + interval.mul_f64(self.rng.f64());
        self.plan(first, Event::HeartbeatDue(session, interval));
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Arrival(request) => {
                self.inbox.push(request);
                self.plan_round();
            }
            Event::Round => self.round()?,
            Event::Tick => {
                self.plan_round();
                self.plan(self.now + TICK, Event::Tick);
            }
            Event::Reply(session, Some(unit)) => self.start(session, &unit)?,
            Event::Report(request) if self.workers.contains_key(&request.session) => {
                let (session, results) = (request.session, Results::from(request));
                self.send(match results.need_preparing() {
                    true => Request::Prepare(session, results),
                    false => Request::Finish(session, results),
                });
            }
            Event::Reply(session, None) | Event::Acknowledgement(session) => self.go_on(session),
            Event::HeartbeatDue(session, interval) if self.workers.contains_key(&session) => {
                self.send(Request::Heartbeat(session));
                self.plan(self.now + interval, Event::HeartbeatDue(session, interval));
            }
            Event::Replacement(session) => {
                match self.workers.get_mut(&session) {
                    Some(worker) if session % 2 == 0 => worker.is_leaving = true,
                    _ => drop(self.workers.remove(&session)),
                }
                let successor = self.add_worker();
                self.send(Request::Join(successor));
            }
            Event::Report(_) | Event::HeartbeatDue(..) => {}
        }
        Ok(())
    }

    /// Runs a work unit, and plans its report for the time when it would have ended.
    fn start(&mut self, session: u64, unit: &Unit) -> Result<()> {
        let Some(worker) = self.workers.get_mut(&session) else { return Ok(()) };
        worker.attempt = Some(unit.attempt);
        let (work, started) = (Budget::work_done(), processor_time());
        let results = worker.run(unit)?;
        self.measures.work += Budget::work_done() - work;
        self.measures.processor_time += processor_time() - started;
        self.measures.units += 1;
        let bytes = results.iter().map(|result| result.facts.len()).sum();
        let cost = self.carry(bytes);
        self.scheduler_free = self.scheduler_free.max(self.now) + cost;
        let time = Duration::from_micros(results.iter().map(|result| result.micros).sum());
        let request = FinishRequest { session, attempt: unit.attempt, job: unit.job, results };
        self.plan(self.now + time, Event::Report(request));
        Ok(())
    }

    /// An idle worker asks for more work, or leaves.
    fn go_on(&mut self, session: u64) {
        let Some(worker) = self.workers.get_mut(&session) else { return };
        worker.attempt = None;
        if worker.is_leaving {
            self.workers.remove(&session);
            self.send(Request::Leave(session));
        } else {
            self.send(Request::Lease(session));
        }
    }

    /// Counts so many bytes of facts, and returns the coordinator's time for them.
    fn carry(&mut self, bytes: usize) -> Duration {
        let cost = PER_BYTE * bytes as u32;
        self.measures.bytes += bytes;
        self.measures.busy += cost;
        cost
    }

    fn round(&mut self) -> Result<()> {
        self.is_round_planned = false;
        let (mut end, mut acknowledged) = (self.now, vec![]);
        for request in std::mem::take(&mut self.inbox) {
            let cost = self.serve(request, &mut acknowledged)?;
            self.measures.busy += cost;
            end += cost;
        }
        if self.now >= self.next_estimate {
            self.next_estimate = self.now.mul_f64(BETWEEN_ESTIMATES);
            self.measures.estimates.push((self.now, self.coordinator.time_left(self.now)?));
        }
        for (session, unit) in self.coordinator.turn(self.now)? {
            let sharing = unit.iter().flat_map(|it| &it.items).flat_map(|it| &it.sharing);
            end += self.carry(sharing.map(|it| it.facts.len()).sum());
            self.plan(end + self.options.delay, Event::Reply(session, unit));
        }
        if !acknowledged.is_empty() {
            end += COMMIT;
        }
        for session in acknowledged {
            self.plan(end + self.options.delay, Event::Acknowledgement(session));
        }
        self.scheduler_free = end;
        Ok(())
    }

    /// Hands the coordinator one request, and returns the virtual time that it takes. A worker that
    /// the coordinator has given up joins again.
    fn serve(&mut self, request: Request, acknowledged: &mut Vec<u64>) -> Result<Duration> {
        let (now, result_cost) = (self.now, self.options.result_cost);
        match request {
            Request::Join(session) => self.admit(session)?,
            Request::Leave(session) => self.coordinator.leave(session),
            Request::Heartbeat(session) => {
                if let Some(worker) = self.workers.get(&session)
                    && self.coordinator.heartbeat(session, worker.attempt.as_slice(), now).is_err()
                {
                    self.coordinator.join(session, now)?;
                }
            }
            Request::Lease(session) => {
                self.coordinator.ask(session, now);
                return Ok(Duration::ZERO);
            }
            Request::Prepare(session, results) => {
                let (prepared, started) = (self.coordinator.prepare(results), processor_time());
                let checked = prepared.checked();
                self.checker_free = self.checker_free.max(now) + (processor_time() - started);
                self.plan(self.checker_free, Event::Arrival(Request::Finish(session, checked)));
                return Ok(Duration::ZERO);
            }
            Request::Finish(session, results) => {
                if self.coordinator.finish(results, now).is_err() {
                    self.coordinator.join(session, now)?;
                }
                acknowledged.push(session);
                return Ok(result_cost);
            }
        }
        Ok(result_cost / SMALL_CALLS_PER_RESULT)
    }
}
