//! The threads of workers that wait for a work unit.

use std::collections::VecDeque;
use std::time::Duration;

use galley_proto::v1::Unit;

use super::{Denial, Scheduler, Time};

/// How long a worker's thread waits before it is told to ask again.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// Thousands may be waiting, and what one is refused, the next nearly always is too. So a round
/// ends after this many refusals. All are tried only once in a while, since some work suits only
/// some workers.
const MOST_REFUSALS: usize = 4;
const BETWEEN_FULL_ROUNDS: Duration = Duration::from_millis(50);

pub(crate) type LeaseReply = Result<Option<Unit>, Denial>;

struct Waiter<T> {
    session: u64,
    since: Time,
    caller: T,
}

/// `T` stands for a caller, to whom the reply goes.
pub(crate) struct Waiters<T> {
    /// The number of those at the front of the queue that have not been tried yet.
    untried: usize,
    queue: VecDeque<Waiter<T>>,
    next_full_round: Time,
}

impl<T> Waiters<T> {
    pub(crate) fn new() -> Waiters<T> {
        Waiters { untried: 0, queue: VecDeque::new(), next_full_round: Time::ZERO }
    }

    /// The newcomer goes first. It has just reported, so its table suits the work that is free.
    pub(crate) fn add(&mut self, session: u64, caller: T, now: Time) {
        self.queue.insert(self.untried, Waiter { session, since: now, caller });
        self.untried += 1;
    }

    /// Leases what work there is, and returns the replies to send.
    pub(crate) fn serve(
        &mut self,
        scheduler: &mut Scheduler,
        now: Time,
        has_hung_up: impl Fn(&T) -> bool,
    ) -> Vec<(T, LeaseReply)> {
        let mut most_refusals = std::mem::take(&mut self.untried) + MOST_REFUSALS;
        if now >= self.next_full_round {
            (self.next_full_round, most_refusals) = (now + BETWEEN_FULL_ROUNDS, usize::MAX);
        }
        let (mut replies, mut refused) = (vec![], vec![]);
        while refused.len() < most_refusals
            && let Some(waiter) = self.queue.pop_front()
        {
            if has_hung_up(&waiter.caller) {
                continue;
            }
            match scheduler.lease(waiter.session, now) {
                Ok(None) if now < waiter.since + LONGEST_WAIT => refused.push(waiter),
                reply => replies.push((waiter.caller, reply)),
            }
        }
        self.queue.extend(refused);
        replies
    }
}
