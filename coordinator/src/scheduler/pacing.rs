//! Fits the length of a work unit, and the facts that travel with it, to the size of the cluster.

use std::time::Duration;

use galley_proto::v1;

use super::Scheduler;
use super::job::Job;
use super::search::Search;
use super::workers::Worker;

/// Budgets are long enough for results to come at most this often. The coordinator can store twice
/// as many.
const BETWEEN_RESULTS: Duration = Duration::from_micros(250);
/// While threads have nothing to do, work units report this soon, so that they can be divided.
const WHEN_IDLE: Duration = Duration::from_millis(20);
/// A thread that finds no free slice has to wait until another thread's work unit ends. To keep
/// that wait short where threads share a search, a work unit lasts the time that each thread has
/// given to the search so far, divided by `RAMP`, but at least `WHEN_SHARING`.
const RAMP: u32 = 20;
const WHEN_SHARING: Duration = Duration::from_millis(100);
/// One slice is kept free for every so many threads, so that a thread seldom has to wait.
const THREADS_PER_SPARE_SLICE: usize = 8;

/// The most facts that one worker is sent in a second, and that all workers are sent together.
/// Two workers can then exchange all that they prove, which help and series play need to gain from
/// the second at all.
const FACTS_PER_WORKER: usize = 1_500_000;
const FACTS_PER_CLUSTER: usize = 3_000_000;
/// The most facts in one message.
pub(super) const MOST_FACTS_SENT: usize = 250_000;
/// The most facts that a job keeps for all its searches together.
const MOST_FACTS_KEPT: usize = 1 << 20;

/// Keeps facts from holding up a worker whose link is slow.
pub(super) struct Throttle {
    /// The worker's facts are halved this many times.
    halvings: u32,
}

impl Default for Throttle {
    fn default() -> Throttle {
        Throttle { halvings: 5 }
    }
}

impl Throttle {
    const MOST_HALVINGS: u32 = 10;
    const USUAL_DELAY: Duration = Duration::from_millis(200);

    /// Notes how long a work unit was away, and how much of that time it ran.
    pub(super) fn adjust(&mut self, away: Duration, running: Duration) {
        self.halvings = match away > running.saturating_mul(2).saturating_add(Throttle::USUAL_DELAY)
        {
            true => Throttle::MOST_HALVINGS.min(self.halvings + 1),
            false => self.halvings.saturating_sub(1),
        };
    }
}

impl Job {
    pub(super) fn most_facts_kept(&self) -> usize {
        (MOST_FACTS_KEPT / self.tasks.max(1)).min(4 * MOST_FACTS_SENT)
    }
}

impl Scheduler {
    /// How many more threads a job could have than it is using.
    pub(super) fn spare_threads(&self, job: &Job) -> usize {
        let priorities: usize =
            self.running_jobs().map(|it| it.record.settings.priority as usize).sum();
        let share =
            (self.threads * job.record.settings.priority as usize).div_ceil(priorities.max(1));
        self.threads.saturating_sub(self.leases.len()).max(share.saturating_sub(job.units_running))
    }

    /// How many free slices one search of a job should have. Dividing makes threads repeat some of
    /// each other's work, so this is none if other searches can keep the threads busy.
    pub(super) fn wanted_slices(&self, job: &Job, search: &Search) -> usize {
        let reserve =
            if self.threads > 1 { self.threads.div_ceil(THREADS_PER_SPARE_SLICE) } else { 0 };
        let other_searches = job.queue.len() - usize::from(search.rank.is_some());
        (self.spare_threads(job) + reserve).saturating_sub(other_searches)
    }

    /// The longest that a work unit of this job may run.
    pub(super) fn longest_budget(&self, job: &Job) -> Duration {
        let settings = &job.record.settings;
        match settings.adapts_budget {
            true => settings.unit_budget.max(BETWEEN_RESULTS * self.threads as u32),
            false => settings.unit_budget,
        }
    }

    /// The budget for one slice of a search.
    pub(super) fn budget(&self, job: &Job, search: &Search) -> Duration {
        let (settings, spare) = (&job.record.settings, self.spare_threads(job));
        let usual = if job.queue.len() < spare && search.free_count(settings) < spare {
            if search.divides_well() { WHEN_IDLE } else { WHEN_SHARING }
        } else if job.searches.len() < self.threads {
            let ramp = search.effort.time / self.threads as u32 / RAMP;
            WHEN_SHARING.max(ramp.min(self.time_for_most_facts(job, search)))
        } else {
            Duration::MAX
        };
        let bearable = usual.max(BETWEEN_RESULTS * self.leases.len() as u32);
        let budget = bearable.min(self.longest_budget(job));
        budget.max(search.least_budget).min(search.time_left(settings))
    }

    /// How many facts of a search one worker may be sent in a second. That is none unless several
    /// workers could use them.
    fn fact_rate(&self, job: &Job, search: &Search) -> usize {
        match self.workers.len() {
            _ if job.record.shares_no_facts || !search.is_divided() => 0,
            ..2 => 0,
            workers => FACTS_PER_WORKER.min(FACTS_PER_CLUSTER / workers),
        }
    }

    /// After this long, a work unit may have more facts that are wanted than fit in one message.
    fn time_for_most_facts(&self, job: &Job, search: &Search) -> Duration {
        let others = self.threads.saturating_sub(1);
        let seconds = (MOST_FACTS_SENT * others) as f64 / self.fact_rate(job, search) as f64;
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    /// How many facts a slice with this budget is to bring back, and how many it may be sent.
    pub(super) fn fact_counts(
        &self,
        (job, search): (&Job, &Search),
        worker: &Worker,
        budget: Duration,
    ) -> (usize, usize) {
        let rate = self.fact_rate(job, search) >> worker.throttle.halvings;
        let in_all = rate as f64 * budget.as_secs_f64();
        let wanted = (in_all / job.units_running.max(1) as f64).ceil() as usize;
        (wanted.min(MOST_FACTS_SENT), ((2.0 * in_all) as usize).min(MOST_FACTS_SENT))
    }
}

/// What goes with a slice of a search for the sake of sharing. A cross-check shares nothing, since
/// it has to be independent of all other work.
pub(super) fn sharing(
    search: &mut Search,
    (part, session): (usize, u64),
    (wanted, most_sent): (usize, usize),
) -> Option<v1::Sharing> {
    search.first.is_none().then(|| {
        let facts =
            if most_sent > 0 { search.facts.for_worker(part, session, most_sent) } else { vec![] };
        search.facts.may_have_spread |= wanted > 0;
        v1::Sharing { table: search.facts.table, facts, wanted: wanted as u32 }
    })
}
