//! Shares a fixed amount of memory among the transposition tables of several tasks, and the lists
//! and caches of their searches.
//!
//! A table starts tiny, so that a twomover does not pay for a large one, and grows fourfold when it
//! is crowded. It outlives a paused search, so that the next slice of the same task can use what it
//! holds. A search can do without its table but not without its lists, so tables are cleared when
//! lists need the room.

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::table::{Growth, Table};
use super::{Bounds, CostliestFacts, Fact};
use crate::board::Key;
use crate::limits;

/// Memory for tables, lists of moves and caches, shared by all the threads that search with it.
pub struct Memory {
    bytes: usize,
    /// One slot for each task that has a table. The least recently opened comes first.
    slots: Mutex<Vec<TableSlot>>,
    /// The bytes that searches have borrowed for their lists and caches.
    lent: AtomicUsize,
    /// Whether some search has taken priority. Until it ends, nothing more is lent to the others.
    is_priority_taken: AtomicBool,
    /// Wakes the searches that wait for memory, when another gives some back.
    repaid: Condvar,
}

/// The table of one task.
struct TableSlot {
    task: String,
    table: Arc<Table>,
    users: usize,
    /// Bytes set aside for the larger table that is being filled.
    reserved: usize,
    /// The larger table, if a hard limit has interrupted its filling.
    growth: Option<Growth>,
    /// What a search has worked out for the task and keeps for later slices, and its bytes.
    kept: Option<(Arc<dyn Any + Send + Sync>, usize)>,
}

impl TableSlot {
    fn new(task: &str) -> TableSlot {
        let table = Table::smallest().into();
        TableSlot { task: task.into(), table, users: 0, reserved: 0, growth: None, kept: None }
    }

    fn bytes(&self) -> usize {
        self.table.bytes() + self.reserved + self.kept.as_ref().map_or(0, |(_, bytes)| *bytes)
    }
}

impl Memory {
    const MOST_IDLE_TABLES: usize = 32;

    /// Lists may always take this much, so that ordinary problems are solved even with no memory
    /// for tables.
    const LEAST_LENT: usize = 16 << 20;

    /// Searches may take up to this many bytes in all. Whatever the number, their lists and caches
    /// may take 16 MiB together, and half a megabyte more for each thread.
    pub fn new(bytes: u64) -> Memory {
        let (slots, lent, is_priority_taken, repaid) = Default::default();
        Memory {
            bytes: bytes.try_into().unwrap_or(usize::MAX),
            slots,
            lent,
            is_priority_taken,
            repaid,
        }
    }

    /// A small amount of memory, for work other than searching.
    pub(crate) fn modest() -> Memory {
        Memory::new(64 << 20)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    fn slots(&self) -> MutexGuard<'_, Vec<TableSlot>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn open<'a>(&'a self, task: &'a str) -> OpenTable<'a> {
        let mut slots = self.slots();
        let mut slot = match slots.iter().position(|slot| slot.task == task) {
            Some(index) => slots.remove(index),
            None => TableSlot::new(task),
        };
        slot.users += 1;
        let table = slot.table.clone();
        slots.push(slot);
        if slots.iter().filter(|slot| slot.users == 0).count() > Memory::MOST_IDLE_TABLES {
            drop_oldest_idle(&mut slots);
        }
        let (puts, taken, free_overwrites, costliest, is_private) = Default::default();
        OpenTable { memory: self, task, table, puts, taken, free_overwrites, costliest, is_private }
    }

    /// Frees the table of a task that is finished.
    pub(crate) fn forget(&self, task: &str) {
        self.slots().retain(|slot| slot.task != task || slot.users > 0);
    }

    pub(crate) fn most_lent(&self) -> usize {
        self.bytes.max(Memory::LEAST_LENT)
    }

    /// Lends bytes, and clears as many tables as that takes. Returns `false` if other searches have
    /// borrowed too much, or one of them has priority.
    pub(crate) fn lend(&self, bytes: usize, has_priority: bool) -> bool {
        let mut slots = self.slots();
        let Some(for_tables) = self.left_after(bytes, has_priority) else { return false };
        self.lent.fetch_add(bytes, Relaxed);
        while total(&slots) > for_tables
            && (drop_oldest_idle(&mut slots) || clear_largest(&mut slots))
        {}
        true
    }

    /// Lends bytes only if nobody has a use for them.
    pub(crate) fn lend_spare(&self, bytes: usize) -> bool {
        let slots = self.slots();
        let is_spare = self.left_after(bytes, false).is_some_and(|left| total(&slots) <= left);
        self.lent.fetch_add(if is_spare { bytes } else { 0 }, Relaxed);
        is_spare
    }

    fn left_after(&self, loan: usize, has_priority: bool) -> Option<usize> {
        let left = self.most_lent().checked_sub(self.lent.load(Relaxed) + loan);
        left.filter(|_| has_priority || !self.is_priority_taken.load(Relaxed))
    }

    /// Gives the caller priority over all other borrowers. Returns `false` if one of them has it
    /// already.
    pub(crate) fn take_priority(&self) -> bool {
        !self.is_priority_taken.swap(true, Relaxed)
    }

    pub(crate) fn take_back(&self, bytes: usize, had_priority: bool) {
        self.lent.fetch_sub(bytes, Relaxed);
        self.is_priority_taken.fetch_and(!had_priority, Relaxed);
        if bytes > 0 || had_priority {
            self.repaid.notify_all();
        }
    }

    /// Returns soon even if nothing is repaid, so that the caller can look at its limits.
    pub(crate) fn wait_for_repayment(&self) {
        drop(self.repaid.wait_timeout(self.slots(), Duration::from_millis(5)));
    }

    /// Begins a task's next larger table, or returns the one whose filling was interrupted.
    fn growth(&self, task: &str) -> Option<Growth> {
        let begun = find(&mut self.slots(), task)?.growth.take();
        // If the system refuses, the reservation stays, and nobody asks again.
        begun.or_else(|| Growth::to(self.reserve(task)?))
    }

    /// Sets aside the bytes for a task's next table, if it can have a much larger one.
    fn reserve(&self, task: &str) -> Option<usize> {
        let mut slots = self.slots();
        let present = find(&mut slots, task).filter(|slot| slot.reserved == 0)?.table.bytes();
        // The old table lives on while the new one is filled, hence four fifths.
        let mut wanted = self.bytes / slots.iter().filter(|slot| slot.users > 0).count() / 5 * 4;
        while wanted / 4 > 2 * present {
            wanted /= 4;
        }
        let room = self.bytes.min(self.most_lent() - self.lent.load(Relaxed));
        let free = |slots: &[TableSlot]| room.saturating_sub(total(slots));
        while wanted >= 2 * present && free(&slots) < wanted && drop_oldest_idle(&mut slots) {}
        let granted = Some(wanted.min(free(&slots))).filter(|&bytes| bytes >= 2 * present)?;
        find(&mut slots, task)?.reserved = granted;
        Some(granted)
    }
}

fn find<'a>(slots: &'a mut [TableSlot], task: &str) -> Option<&'a mut TableSlot> {
    slots.iter_mut().find(|slot| slot.task == task)
}

fn total(slots: &[TableSlot]) -> usize {
    slots.iter().map(TableSlot::bytes).sum()
}

/// Replaces the largest table by an empty one, and tells whether that saved anything. The old table
/// is freed only once its users have noticed.
fn clear_largest(slots: &mut [TableSlot]) -> bool {
    let Some(slot) = slots.iter_mut().max_by_key(|slot| slot.bytes()) else { return false };
    let before = slot.bytes();
    *slot = TableSlot { users: slot.users, ..TableSlot::new(&slot.task) };
    slot.bytes() < before
}

fn drop_oldest_idle(slots: &mut Vec<TableSlot>) -> bool {
    slots.iter().position(|slot| slot.users == 0).map(|index| slots.remove(index)).is_some()
}

/// One thread's access to a task's table.
pub(crate) struct OpenTable<'a> {
    memory: &'a Memory,
    task: &'a str,
    table: Arc<Table>,
    puts: usize,
    taken: usize,
    /// This is `Some` while the facts being stored are short-lived. It counts how many more can be
    /// stored before they make the table count as crowded.
    free_overwrites: Option<usize>,
    /// If facts are shared with other tables, the choice of those to hand on.
    costliest: Option<&'a mut CostliestFacts>,
    /// Whether the facts being stored are of no use to any other slice.
    is_private: bool,
}

/// A search's access to its transposition table. If that is switched off, nothing is stored or
/// found.
pub(crate) struct TableAccess<'a>(pub(crate) Option<OpenTable<'a>>);

impl<'a> TableAccess<'a> {
    /// Takes in facts from other tables. If `costliest` is given, it sees each fact that the search
    /// stores from now on.
    pub(crate) fn share(&mut self, facts: &[u8], costliest: Option<&'a mut CostliestFacts>) {
        let Some(open) = &mut self.0 else { return };
        for some in facts.chunks(32 * Fact::BYTES) {
            // A large table grows only once the search is under way. A run that spent all its time
            // on that would look like one that needs a longer budget.
            if open.table.is_large() {
                open.puts = 0;
            }
            open.table.fetch(Fact::all_in(some).map(|fact| fact.key));
            for fact in Fact::all_in(some) {
                open.put(fact.key, fact.joined_with(open.get(fact.key)));
            }
        }
        open.costliest = costliest;
    }

    #[inline]
    pub(crate) fn get(&self, key: Key) -> Bounds {
        self.0.as_ref().map(|table| table.get(key)).unwrap_or_default()
    }

    /// Whether the table is too large for the processor's cache, so that it pays to prefetch.
    #[inline]
    pub(crate) fn outgrows_cache(&self) -> bool {
        // Tests have small tables, and are to cover the searches that prefetch too.
        const CACHE_BYTES: usize = if cfg!(test) { 4 << 10 } else { 2 << 20 };
        self.0.as_ref().is_some_and(|open| open.table.bytes() > CACHE_BYTES)
    }

    /// Prefetches the entries for these keys.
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

    /// What an earlier search of the task has handed to [`TableAccess::keep`], if it is still there.
    pub(crate) fn kept<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        let open = self.0.as_ref()?;
        let slots = open.memory.slots();
        let (kept, _) = slots.iter().find(|slot| slot.task == open.task)?.kept.as_ref()?;
        kept.clone().downcast().ok()
    }

    /// Keeps something for as long as the task's table, if there are so many bytes to spare.
    pub(crate) fn keep(&self, value: Arc<dyn Any + Send + Sync>, bytes: usize) {
        let Some(OpenTable { memory, task, .. }) = &self.0 else { return };
        let mut slots = memory.slots();
        let fits = memory.left_after(bytes, false).is_some_and(|left| total(&slots) <= left);
        if let Some(slot) = slots.iter_mut().find(|slot| slot.task == *task).filter(|_| fits) {
            slot.kept = Some((value, bytes));
        }
    }

    /// Tells the table how long the facts that follow will be useful.
    ///
    /// `None` means for the whole search. `Some` means only for the present batch of a planner's
    /// targets, and holds whether that batch is being resumed, so that some of its facts are stored
    /// already. Such facts overwrite older ones freely, which keeps the table as small as one batch
    /// needs.
    pub(crate) fn set_fact_lifetime(&mut self, passing: Option<bool>) {
        if let Some(open) = &mut self.0 {
            let room = open.table.entries() / 8;
            open.free_overwrites = passing.map(|resumes| if resumes { 0 } else { room });
            open.is_private = passing == Some(false);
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
        if let Some(costliest) = &mut self.costliest
            && !self.is_private
        {
            costliest.note(Fact { key, bounds });
        }
        match &mut self.free_overwrites {
            None => self.taken += usize::from(self.table.put(key, bounds)),
            Some(free_overwrites) => {
                self.table.overwrite(key, bounds);
                self.taken += usize::from(*free_overwrites == 0);
                *free_overwrites = free_overwrites.saturating_sub(1);
            }
        }
        self.puts += 1;
        // This happens often while the table is small, and later seldom enough not to contend for
        // the lock.
        if self.puts >= (self.table.bytes() / 64).min(4096) {
            self.grow_or_switch();
        }
    }

    /// Grows the table if it is crowded, or moves over to the one that another thread has grown.
    #[cold]
    #[inline(never)]
    fn grow_or_switch(&mut self) {
        let crowded = self.table.count(self.taken);
        (self.puts, self.taken) = (0, 0);
        let Some(slot) = find(&mut self.memory.slots(), self.task).map(|it| it.table.clone())
        else {
            return;
        };
        if !Arc::ptr_eq(&slot, &self.table) {
            self.table = slot;
        } else if let Some(mut growth) = crowded.then(|| self.memory.growth(self.task)).flatten() {
            while !growth.is_done(&self.table) && !limits::is_reached() {
                growth.advance(&self.table);
            }
            let mut slots = self.memory.slots();
            // The table may have had to make way in the meantime.
            let slot = find(&mut slots, self.task);
            let Some(slot) = slot.filter(|it| Arc::ptr_eq(&it.table, &self.table)) else {
                return;
            };
            if growth.is_done(&self.table) {
                (slot.table, slot.reserved) = (Arc::new(growth.table), 0);
                let grown = slot.table.clone();
                drop(slots);
                self.table = grown;
            } else {
                slot.growth = Some(growth);
            }
        }
    }
}

impl Drop for OpenTable<'_> {
    fn drop(&mut self) {
        self.table.count(self.taken);
        if let Some(slot) = find(&mut self.memory.slots(), self.task) {
            slot.users -= 1;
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
        assert!(stopped.is_ok() && memory.slots()[0].growth.is_some());
        assert_eq!(table.table.bytes(), Table::smallest().bytes());
        fill(&mut table, 1000);
        assert!(table.table.entries() > 1000 && memory.slots()[0].growth.is_none());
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
            assert!(memory.slots().iter().map(TableSlot::bytes).sum::<usize>() <= 1 << 20);
        }
    }
}
