//! Counts the memory that grows with a problem: lists of moves and positions, and caches.
//!
//! A job may hold a little without asking, and borrows the rest from its [`Memory`] until it ends.
//! If other threads have borrowed what it needs, the problem is not too large, so that is not
//! reported as a shortage of memory. The job takes priority and waits for them instead. If another
//! job has priority already, it stops and gives back what it has, so that two jobs never wait for
//! each other.

use std::cell::Cell;

use super::{Memory, Shortage, check_points, stop};

/// How many bytes a job may hold without asking. It borrows in multiples of this too.
const PORTION: usize = 512 << 10;

thread_local! {
    /// The bytes that this thread holds. It can be negative, since one thread may drop what another
    /// has made.
    static HELD: Cell<isize> = const { Cell::new(0) };
    /// The reading of [`HELD`] beyond which the job has to borrow.
    static CEILING: Cell<isize> = const { Cell::new(isize::MAX) };
    static LOAN: Cell<Loan> = const { Cell::new(Loan::NONE) };
}

scoped_tls::scoped_thread_local!(static LENDER: Memory);

#[derive(Clone, Copy)]
struct Loan {
    bytes: usize,
    has_priority: bool,
}

impl Loan {
    const NONE: Loan = Loan { bytes: 0, has_priority: false };
}

/// Counts some bytes as held until it is dropped. Keep it beside the list or cache whose size it
/// stands for.
#[derive(Debug, Default)]
pub(crate) struct Held(usize);

impl Held {
    #[inline]
    pub(crate) fn new(bytes: usize) -> Held {
        let mut held = Held(0);
        held.set(bytes);
        held
    }

    /// Changes the count. This is a check point, which stops the job if it cannot have so many
    /// bytes.
    #[inline]
    pub(crate) fn set(&mut self, bytes: usize) {
        if self.count(bytes) {
            borrow();
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, bytes: usize) {
        self.set(self.0 + bytes);
    }

    pub(crate) fn remove(&mut self, bytes: usize) {
        self.count(self.0.saturating_sub(bytes));
    }

    /// Sets the count to the capacity of a list.
    #[inline]
    pub(crate) fn cover<T>(&mut self, list: &Vec<T>) {
        self.set(list.capacity() * size_of::<T>());
    }

    /// Like [`Held::set`], but takes only memory that nobody is using, and returns `false` where
    /// that would stop the job. It is for caches.
    pub(crate) fn try_set(&mut self, bytes: usize) -> bool {
        let before = self.0;
        let fits = !self.count(bytes) || borrow_spare();
        if !fits {
            self.count(before);
        }
        fits
    }

    /// Records the new size, and tells whether it grew beyond what the job may hold.
    #[inline]
    fn count(&mut self, bytes: usize) -> bool {
        let held = HELD.get() + (bytes as isize - self.0 as isize);
        HELD.set(held);
        std::mem::replace(&mut self.0, bytes) < bytes && held > CEILING.get()
    }
}

impl Clone for Held {
    #[inline]
    fn clone(&self) -> Held {
        Held::new(self.0)
    }
}

impl Drop for Held {
    #[inline]
    fn drop(&mut self) {
        self.count(0);
    }
}

/// Whether this thread has borrowed memory. If so it must not wait for other threads, which may be
/// waiting for that memory.
pub(crate) fn has_borrowed() -> bool {
    LOAN.get().bytes > 0
}

fn lacking() -> usize {
    HELD.get().abs_diff(CEILING.get()).next_multiple_of(PORTION)
}

fn record_loan(bytes: usize) {
    LOAN.set(Loan { bytes: LOAN.get().bytes + bytes, ..LOAN.get() });
    CEILING.set(CEILING.get() + bytes as isize);
}

#[cold]
fn borrow() {
    let bytes = lacking();
    LENDER.with(|memory| {
        if LOAN.get().bytes + bytes > memory.most_lent() {
            stop(Shortage::Memory);
        }
        while !memory.lend(bytes, LOAN.get().has_priority) {
            let loan = LOAN.get();
            if loan.has_priority || memory.take_priority() {
                LOAN.set(Loan { has_priority: true, ..loan });
            } else if loan.bytes > 0 {
                stop(Shortage::Time);
            }
            memory.wait_for_repayment();
            check_points::look();
        }
    });
    record_loan(bytes);
}

#[cold]
fn borrow_spare() -> bool {
    let bytes = lacking();
    LENDER.with(|memory| memory.lend_spare(bytes)).then(|| record_loan(bytes)).is_some()
}

/// When dropped, repays a job's loan and restores that of the enclosing job, even after a stop.
struct Repayment<'a> {
    memory: &'a Memory,
    outer: (isize, Loan),
}

impl Drop for Repayment<'_> {
    fn drop(&mut self) {
        CEILING.set(self.outer.0);
        let loan = LOAN.replace(self.outer.1);
        self.memory.take_back(loan.bytes, loan.has_priority);
    }
}

/// Lets `job` borrow from `memory`. Within a job that does so already, the two share one loan.
pub(super) fn borrowing_from<T>(memory: &Memory, job: impl FnOnce() -> T) -> T {
    if LENDER.is_set() && LENDER.with(|lender| std::ptr::eq(lender, memory)) {
        return job();
    }
    let outer = (CEILING.replace(HELD.get() + PORTION as isize), LOAN.replace(Loan::NONE));
    let _repayment = Repayment { memory, outer };
    LENDER.set(memory, job)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::limits::Limits;

    const MEGABYTE: usize = 1 << 20;

    fn within<T>(memory: &Memory, job: impl FnOnce() -> T) -> Result<T, Shortage> {
        Limits::default().enforce(memory, job)
    }

    #[test]
    fn a_job_is_stopped_by_what_it_holds_at_once_and_repays_it_all() {
        let memory = Memory::new(40 << 20);
        let in_turn = || (0..10).for_each(|_| drop(Held::new(30 * MEGABYTE)));
        let at_once = || drop([(); 2].map(|()| Held::new(30 * MEGABYTE)));
        assert_eq!(within(&memory, in_turn), Ok(()));
        assert_eq!(within(&memory, at_once), Err(Shortage::Memory));
        assert_eq!(within(&memory, in_turn), Ok(()));
    }

    #[test]
    fn a_cache_is_refused_and_not_stopped() {
        let grown = within(&Memory::new(40 << 20), || {
            let mut cache = Held::default();
            [30, 60, 35].map(|megabytes| cache.try_set(megabytes * MEGABYTE))
        });
        assert_eq!(grown, Ok([true, false, true]));
    }

    #[test]
    #[expect(clippy::disallowed_methods, reason = "it takes two threads to compete for memory")]
    fn of_two_jobs_that_do_not_fit_together_one_gives_way() {
        let (memory, both_have_borrowed) = (Memory::new(40 << 20), Barrier::new(2));
        let job = || {
            within(&memory, || {
                let mut held = Held::new(15 * MEGABYTE);
                both_have_borrowed.wait();
                held.add(15 * MEGABYTE);
            })
        };
        let outcomes = std::thread::scope(|scope| {
            [scope.spawn(job), scope.spawn(job)].map(|thread| thread.join().unwrap())
        });
        assert!(outcomes.contains(&Ok(())) && outcomes.contains(&Err(Shortage::Time)));
    }
}
