//! Shares a fixed amount of memory among the transposition tables of several tasks, and the
//! lists and caches of their searches.
//!
//! A table starts tiny, so that a twomover pays for no more, and grows fourfold when crowded. It
//! outlives a paused search, so that the next slice of the same task finds it warm. A search can do
//! without its table, but not without its lists, so tables make way for those.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Bounds;
use super::table::{Growth, Table};
use crate::board::Key;
use crate::limits;

/// Memory for tables, lists of moves and caches, shared by all the threads that search with it.
pub struct Memory {
    bytes: usize,
    /// The least recently opened comes first.
    shelves: Mutex<Vec<Shelf>>,
    /// The bytes that searches have borrowed for all but tables.
    lent: AtomicUsize,
    /// Some search is waiting for the others to give way, or was, so nothing more is lent to them.
    is_promised: AtomicBool,
    /// Wakes the searches that wait for memory, when another gives some back.
    repaid: Condvar,
}

struct Shelf {
    task: String,
    table: Arc<Table>,
    users: usize,
    /// Bytes set aside for the larger table that is being filled.
    reserved: usize,
    /// That table, if a hard limit has stopped the filling.
    growth: Option<Growth>,
}

impl Shelf {
    fn new(task: &str) -> Shelf {
        let table = Table::smallest().into();
        Shelf { task: task.into(), table, users: 0, reserved: 0, growth: None }
    }

    fn bytes(&self) -> usize {
        self.table.bytes() + self.reserved
    }
}

impl Memory {
    const MOST_IDLE_TABLES: usize = 32;

    /// Ordinary problems are solved even with no memory for tables.
    const LEAST_LENT: usize = 16 << 20;

    /// Searches may take up to this many bytes in all. Whatever the number, their lists and caches
    /// may take 16 MiB together, and half a megabyte more for each thread.
    pub fn new(bytes: u64) -> Memory {
        let (shelves, lent, is_promised, repaid) = Default::default();
        Memory { bytes: bytes.try_into().unwrap_or(usize::MAX), shelves, lent, is_promised, repaid }
    }

    /// For work other than searching.
    pub(crate) fn modest() -> Memory {
        Memory::new(64 << 20)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    fn shelves(&self) -> MutexGuard<'_, Vec<Shelf>> {
        self.shelves.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn open<'a>(&'a self, task: &'a str) -> OpenTable<'a> {
        let mut shelves = self.shelves();
        let mut shelf = match shelves.iter().position(|shelf| shelf.task == task) {
            Some(index) => shelves.remove(index),
            None => Shelf::new(task),
        };
        shelf.users += 1;
        let table = shelf.table.clone();
        shelves.push(shelf);
        if shelves.iter().filter(|shelf| shelf.users == 0).count() > Memory::MOST_IDLE_TABLES {
            drop_oldest_idle(&mut shelves);
        }
        OpenTable { memory: self, task, table, puts: 0, taken: 0, grace: None }
    }

    /// Frees the table of a task that is finished.
    pub(crate) fn forget(&self, task: &str) {
        self.shelves().retain(|shelf| shelf.task != task || shelf.users > 0);
    }

    pub(crate) fn most_lent(&self) -> usize {
        self.bytes.max(Memory::LEAST_LENT)
    }

    /// Lends bytes unless other searches have them, and clears as many tables as that takes.
    pub(crate) fn lend(&self, bytes: usize, has_priority: bool) -> bool {
        let mut shelves = self.shelves();
        let Some(for_tables) = self.left_after(bytes, has_priority) else { return false };
        self.lent.fetch_add(bytes, Relaxed);
        while total(&shelves) > for_tables
            && (drop_oldest_idle(&mut shelves) || clear_largest(&mut shelves))
        {}
        true
    }

    /// Lends bytes only if nobody has a use for them.
    pub(crate) fn lend_spare(&self, bytes: usize) -> bool {
        let shelves = self.shelves();
        let is_spare = self.left_after(bytes, false).is_some_and(|left| total(&shelves) <= left);
        self.lent.fetch_add(if is_spare { bytes } else { 0 }, Relaxed);
        is_spare
    }

    fn left_after(&self, loan: usize, has_priority: bool) -> Option<usize> {
        let left = self.most_lent().checked_sub(self.lent.load(Relaxed) + loan);
        left.filter(|_| has_priority || !self.is_promised.load(Relaxed))
    }

    /// Puts the caller before all other borrowers, unless one of them is there already.
    pub(crate) fn take_priority(&self) -> bool {
        !self.is_promised.swap(true, Relaxed)
    }

    pub(crate) fn take_back(&self, bytes: usize, had_priority: bool) {
        self.lent.fetch_sub(bytes, Relaxed);
        self.is_promised.fetch_and(!had_priority, Relaxed);
        if bytes > 0 || had_priority {
            self.repaid.notify_all();
        }
    }

    /// Returns soon even if nothing is repaid, so that the caller can look at its limits.
    pub(crate) fn wait_for_repayment(&self) {
        drop(self.repaid.wait_timeout(self.shelves(), Duration::from_millis(5)));
    }

    /// Begins a task's next table, or goes on with it.
    fn growth(&self, task: &str) -> Option<Growth> {
        let begun = find(&mut self.shelves(), task)?.growth.take();
        // If the system refuses, the reservation stays, and nobody asks again.
        begun.or_else(|| Growth::to(self.reserve(task)?))
    }

    /// Sets aside the bytes for a task's next table, if it can have a much larger one.
    fn reserve(&self, task: &str) -> Option<usize> {
        let mut shelves = self.shelves();
        let present = find(&mut shelves, task).filter(|shelf| shelf.reserved == 0)?.table.bytes();
        // The old table lives on while the new one is filled, hence four fifths.
        let mut wanted =
            self.bytes / shelves.iter().filter(|shelf| shelf.users > 0).count() / 5 * 4;
        while wanted / 4 > 2 * present {
            wanted /= 4;
        }
        let room = self.bytes.min(self.most_lent() - self.lent.load(Relaxed));
        let free = |shelves: &[Shelf]| room.saturating_sub(total(shelves));
        while wanted >= 2 * present && free(&shelves) < wanted && drop_oldest_idle(&mut shelves) {}
        let granted = Some(wanted.min(free(&shelves))).filter(|&bytes| bytes >= 2 * present)?;
        find(&mut shelves, task)?.reserved = granted;
        Some(granted)
    }
}

fn find<'a>(shelves: &'a mut [Shelf], task: &str) -> Option<&'a mut Shelf> {
    shelves.iter_mut().find(|shelf| shelf.task == task)
}

fn total(shelves: &[Shelf]) -> usize {
    shelves.iter().map(Shelf::bytes).sum()
}

/// The table itself is freed once its users have noticed.
fn clear_largest(shelves: &mut [Shelf]) -> bool {
    let Some(shelf) = shelves.iter_mut().max_by_key(|shelf| shelf.bytes()) else { return false };
    let before = shelf.bytes();
    *shelf = Shelf { users: shelf.users, ..Shelf::new(&shelf.task) };
    shelf.bytes() < before
}

fn drop_oldest_idle(shelves: &mut Vec<Shelf>) -> bool {
    shelves.iter().position(|shelf| shelf.users == 0).map(|index| shelves.remove(index)).is_some()
}

/// One thread's access to a task's table.
pub(crate) struct OpenTable<'a> {
    memory: &'a Memory,
    task: &'a str,
    table: Arc<Table>,
    puts: usize,
    taken: usize,
    /// For facts of passing use: how many more may be put before they count as crowding.
    grace: Option<usize>,
}

/// A search's table, if it has one.
pub(crate) struct Notes<'a>(pub(crate) Option<OpenTable<'a>>);

impl Notes<'_> {
    #[inline]
    pub(crate) fn get(&self, key: Key) -> Bounds {
        self.0.as_ref().map(|table| table.get(key)).unwrap_or_default()
    }

    /// Readies the table for these keys.
    #[inline]
    pub(crate) fn fetch(&self, keys: impl Iterator<Item = Key>) {
        if let Some(open) = &self.0 {
            open.table.fetch(keys);
        }
    }

    #[inline]
    pub(crate) fn put(&mut self, key: Key, bounds: Bounds) {
        if let Some(table) = &mut self.0 {
            table.put(key, bounds);
        }
    }

    /// Says whether the coming facts are of passing use, and if so, whether some are there already.
    /// Those overwrite older ones freely, so the table stays as small as one subject needs.
    pub(crate) fn change_subject(&mut self, passing: Option<bool>) {
        if let Some(open) = &mut self.0 {
            let room = open.table.entries() / 8;
            open.grace = passing.map(|resumes| if resumes { 0 } else { room });
        }
    }
}

impl OpenTable<'_> {
    #[inline]
    pub(crate) fn get(&self, key: Key) -> Bounds {
        self.table.get(key)
    }

    #[inline]
    pub(crate) fn put(&mut self, key: Key, bounds: Bounds) {
        match &mut self.grace {
            None => self.taken += usize::from(self.table.put(key, bounds)),
            Some(grace) => {
                self.table.overwrite(key, bounds);
                self.taken += usize::from(*grace == 0);
                *grace = grace.saturating_sub(1);
            }
        }
        self.puts += 1;
        // Often while the table is small, and then seldom enough not to contend for the lock.
        if self.puts >= (self.table.bytes() / 64).min(4096) {
            self.keep_up();
        }
    }

    /// Grows the table if it is crowded, or moves over to the one that another thread has grown.
    #[cold]
    #[inline(never)]
    fn keep_up(&mut self) {
        let crowded = self.table.count(self.taken);
        (self.puts, self.taken) = (0, 0);
        let Some(shelf) = find(&mut self.memory.shelves(), self.task).map(|it| it.table.clone())
        else {
            return;
        };
        if !Arc::ptr_eq(&shelf, &self.table) {
            self.table = shelf;
        } else if let Some(mut growth) = crowded.then(|| self.memory.growth(self.task)).flatten() {
            while !growth.is_done(&self.table) && !limits::is_reached() {
                growth.advance(&self.table);
            }
            let mut shelves = self.memory.shelves();
            // The table may have had to make way in the meantime.
            let shelf = find(&mut shelves, self.task);
            let Some(shelf) = shelf.filter(|it| Arc::ptr_eq(&it.table, &self.table)) else {
                return;
            };
            if growth.is_done(&self.table) {
                (shelf.table, shelf.reserved) = (Arc::new(growth.table), 0);
                let grown = shelf.table.clone();
                drop(shelves);
                self.table = grown;
            } else {
                shelf.growth = Some(growth);
            }
        }
    }
}

impl Drop for OpenTable<'_> {
    fn drop(&mut self) {
        self.table.count(self.taken);
        if let Some(shelf) = find(&mut self.memory.shelves(), self.task) {
            shelf.users -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::{Held, Limits};

    fn fill(table: &mut OpenTable, count: u64) {
        for index in 0..count {
            table.put(Key::START.with(index), Bounds { fails_within: 3, wins_within: 0 });
        }
    }

    #[test]
    fn growing_keeps_nearly_everything() {
        let memory = Memory::new(64 << 20);
        let mut table = memory.open("task");
        fill(&mut table, 50_000);
        let known =
            (0..50_000).filter(|&index| table.get(Key::START.with(index)).fails_within == 3);
        assert!(known.count() > 45_000);
        assert_eq!(table.get(Key::START.with(50_000)), Bounds::default());
    }

    #[test]
    fn a_table_that_was_stopped_in_growing_goes_on_later() {
        let memory = Memory::new(64 << 20);
        let (mut table, signal) = (memory.open("task"), AtomicBool::new(false));
        let stopped =
            Limits { signal: Some(&signal), ..Limits::default() }.enforce(&memory, || {
                signal.store(true, Relaxed);
                fill(&mut table, 1000);
            });
        assert!(stopped.is_ok() && memory.shelves()[0].growth.is_some());
        assert_eq!(table.table.bytes(), Table::smallest().bytes());
        fill(&mut table, 1000);
        assert!(table.table.entries() > 1000 && memory.shelves()[0].growth.is_none());
    }

    #[test]
    fn a_table_makes_way_for_a_list() {
        let memory = Memory::new(20 << 20);
        let mut table = memory.open("task");
        fill(&mut table, 400_000);
        assert!(table.table.bytes() > 10 << 20);
        let beside_list = Limits::default().enforce(&memory, || {
            let _list = Held::new(15 << 20);
            fill(&mut table, 400_000);
            table.table.bytes()
        });
        assert!(beside_list.is_ok_and(|bytes| (1 << 20..6 << 20).contains(&bytes)));
    }

    #[test]
    fn tables_stay_within_the_bound_and_idle_ones_make_room() {
        let memory = Memory::new(1 << 20);
        for task in ["one", "two", "three"] {
            let mut table = memory.open(task);
            fill(&mut table, 200_000);
            assert!(table.table.bytes() > 1 << 19);
            assert!(memory.shelves().iter().map(Shelf::bytes).sum::<usize>() <= 1 << 20);
        }
    }
}
