//! The proof and disproof numbers of the positions that the hunt for keys has looked at.
//!
//! They are kept apart from the transposition table, which holds nothing but facts. An entry is
//! overwritten by the next position that wants its place, and losing one costs only time.

use std::sync::{Arc, Mutex, PoisonError};

use crate::board::Key;
use crate::limits::{self, Held, TableAccess};

/// How much work seems left to show that the attacker wins, and that it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Numbers {
    pub(super) proof: u32,
    pub(super) disproof: u32,
    /// Once the win is proved, the number of moves that it takes.
    moves: u16,
}

impl Numbers {
    pub(super) const INFINITE: u32 = 1 << 30;
    pub(super) const LOST: Numbers = Numbers::open(Numbers::INFINITE, 0);

    pub(super) const fn open(proof: u32, disproof: u32) -> Numbers {
        Numbers { proof, disproof, moves: 0 }
    }

    pub(super) fn won(moves: u16) -> Numbers {
        Numbers { proof: 0, disproof: Numbers::INFINITE, moves }
    }

    pub(super) fn is_decided(self) -> bool {
        self.proof == 0 || self.disproof == 0
    }

    pub(super) fn wins_within(self) -> Option<u16> {
        (self.proof == 0).then_some(self.moves)
    }

    /// Whether either number has reached its limit, as one always has in a decided position.
    pub(super) fn reach(self, limits: Numbers) -> bool {
        self.proof >= limits.proof || self.disproof >= limits.disproof
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Entry {
    /// The whole key is kept, since a decided position is believed without being searched again.
    key: [u64; 2],
    numbers: Numbers,
}

/// A hash table that grows for as long as there is memory to spare.
#[derive(Default)]
pub(super) struct Estimates {
    entries: Vec<Entry>,
    /// How many entries were written since the table last tried to grow.
    written: usize,
    held: Held,
}

type Shelf = Mutex<Vec<Entry>>;

impl Estimates {
    const FEWEST_ENTRIES: usize = 1 << 10;
    /// A larger table would take memory that serves the full search better.
    const MOST_BYTES: usize = 128 << 20;

    /// Takes over the numbers that an earlier hunt has left beside the task's table, if any.
    pub(super) fn resume(notes: &TableAccess) -> Estimates {
        let take = |shelf: Arc<Shelf>| {
            std::mem::take(&mut *shelf.lock().unwrap_or_else(PoisonError::into_inner))
        };
        let entries = notes.kept().map(take).unwrap_or_default();
        let mut estimates = Estimates { entries, ..Estimates::default() };
        notes.keep(Arc::new(Shelf::default()), 0);
        if estimates.entries.is_empty() || !estimates.held.try_set(estimates.bytes()) {
            estimates.entries = vec![Entry::default(); Estimates::FEWEST_ENTRIES];
        }
        estimates
    }

    pub(super) fn shelve(self, notes: &TableAccess) {
        let (bytes, Estimates { entries, held, .. }) = (self.bytes(), self);
        drop(held);
        notes.keep(Arc::new(Shelf::new(entries)), bytes);
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }

    fn place(&self, key: [u64; 2]) -> usize {
        key[0] as usize & (self.entries.len() - 1)
    }

    /// Brings entries into the processor's cache, all at once.
    pub(super) fn fetch(&self, keys: impl Iterator<Item = Key>) {
        std::hint::black_box(keys.fold(0, |all, key| all ^ self.entries[self.place(key.0)].key[0]));
    }

    pub(super) fn get(&self, key: Key) -> Option<Numbers> {
        let entry = &self.entries[self.place(key.0)];
        (entry.key == key.0).then_some(entry.numbers)
    }

    pub(super) fn put(&mut self, key: Key, numbers: Numbers) {
        let place = self.place(key.0);
        self.written += usize::from(self.entries[place].key != key.0);
        self.entries[place] = Entry { key: key.0, numbers };
        if self.written > self.entries.len() / 4 {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.written = 0;
        let bytes = self.bytes();
        if bytes < Estimates::MOST_BYTES && self.held.try_set(5 * bytes) {
            let mut larger = Vec::with_capacity(4 * self.entries.len());
            limits::prefer_huge_pages(&mut larger);
            larger.resize(4 * self.entries.len(), Entry::default());
            for entry in std::mem::replace(&mut self.entries, larger) {
                let place = self.place(entry.key);
                self.entries[place] = entry;
            }
            self.held.remove(bytes);
        }
    }
}
