//! The transposition table: what is known of positions that were searched before.
//!
//! It holds only proved facts about one task, under a key that covers all that further play
//! depends on, so using a fact loses no solution and forgetting one costs only time. An entry
//! keeps 104 bits of the key, of which at most 32 choose the bucket: in 10^12 probes of four
//! entries, the chance of one false match is below 1 in 10^9.
//!
//! Threads share it without locks. An entry is two words, the first stored XORed with the second,
//! so that a pair torn by a race matches no key.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::board::Key;

/// What is known of a position: the greatest length at which it fails, and the least at which it
/// succeeds. Lengths are in moves for battle play and in half moves otherwise. Zero means unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) fails_within: u16,
    pub(crate) wins_within: u16,
}

const BOUNDS_MASK: u64 = (1 << 24) - 1;

impl Bounds {
    /// These bounds together with a win in so many moves, or else with a failure within `length`.
    #[inline]
    pub(crate) fn with_outcome(self, length: u16, won_in: Option<u16>) -> Bounds {
        match won_in {
            Some(moves) if (1..moves).contains(&self.wins_within) => self,
            Some(wins_within) => Bounds { wins_within, ..self },
            None => Bounds { fails_within: length.max(self.fails_within), ..self },
        }
    }

    fn pack(self) -> u64 {
        u64::from(self.fails_within) << 12 | u64::from(self.wins_within)
    }

    fn unpack(word: u64) -> Bounds {
        Bounds { fails_within: (word >> 12 & 0xfff) as u16, wins_within: (word & 0xfff) as u16 }
    }

    /// How much an entry deserves to be kept. Facts about greater lengths took longer to prove.
    fn worth(self) -> u16 {
        self.fails_within.max(self.wins_within)
    }
}

#[derive(Default)]
struct Entry([AtomicU64; 2]);

impl Entry {
    #[inline]
    fn read(&self) -> (Key, Bounds) {
        let (first, second) = (self.0[0].load(Relaxed), self.0[1].load(Relaxed));
        (Key([first ^ second, second & !BOUNDS_MASK]), Bounds::unpack(second))
    }

    #[inline]
    fn write(&self, key: Key, bounds: Bounds) {
        let second = key.0[1] & !BOUNDS_MASK | bounds.pack();
        self.0[0].store(key.0[0] ^ second, Relaxed);
        self.0[1].store(second, Relaxed);
    }
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

pub(super) struct Table {
    buckets: Vec<Bucket>,
    /// Roughly how many entries are taken.
    filled: AtomicUsize,
}

/// A larger table that is being filled from an old one. That can take seconds, so it is done in
/// small steps between which the job can stop.
pub(super) struct Growth {
    pub(super) table: Table,
    buckets: usize,
    /// How many of the old table's buckets are in the new one.
    copied: usize,
}

impl Growth {
    const BUCKETS_AT_ONCE: usize = 1 << 14;

    /// Returns `None` if the system will not give so many bytes.
    pub(super) fn to(bytes: usize) -> Option<Growth> {
        let buckets = (bytes / size_of::<Bucket>()).min(u32::MAX as usize);
        let mut table = Table { buckets: vec![], filled: 0.into() };
        table.buckets.try_reserve_exact(buckets).ok()?;
        super::prefer_huge_pages(&mut table.buckets);
        Some(Growth { table, buckets, copied: 0 })
    }

    pub(super) fn is_done(&self, old: &Table) -> bool {
        self.copied == old.buckets.len()
    }

    pub(super) fn advance(&mut self, old: &Table) {
        let Growth { table, buckets, copied } = self;
        if table.buckets.len() < *buckets {
            let length = (table.buckets.len() + Growth::BUCKETS_AT_ONCE).min(*buckets);
            return table.buckets.resize_with(length, Bucket::default);
        }
        let end = (*copied + Growth::BUCKETS_AT_ONCE).min(old.buckets.len());
        let entries = old.buckets[*copied..end].iter().flat_map(|it| &it.0).map(Entry::read);
        let kept = entries.filter(|&(key, bounds)| bounds.worth() > 0 && table.put(key, bounds));
        table.count(kept.count());
        *copied = end;
    }
}

#[inline]
fn kept_part(key: Key) -> Key {
    Key([key.0[0], key.0[1] & !BOUNDS_MASK])
}

impl Table {
    pub(super) fn smallest() -> Table {
        Table { buckets: (0..16).map(|_| Bucket::default()).collect(), filled: 0.into() }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..])
    }

    pub(super) fn entries(&self) -> usize {
        self.buckets.len() * 4
    }

    /// Whether growing it takes long enough to be noticed.
    pub(super) fn is_large(&self) -> bool {
        self.bytes() >= 16 << 20
    }

    /// Notes that more entries are taken, and tells whether the table is getting crowded. A large
    /// one is let fill further, since getting fresh memory can take a fifth of a search's time.
    pub(super) fn count(&self, taken: usize) -> bool {
        let quarters = if self.is_large() { 3 } else { 2 };
        self.filled.fetch_add(taken, Relaxed) + taken > self.entries() / 4 * quarters
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[(((key.0[0] >> 32) * self.buckets.len() as u64) >> 32) as usize]
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Bounds {
        let mut entries = self.bucket(key).0.iter().map(Entry::read);
        entries.find(|(stored, _)| *stored == kept_part(key)).unwrap_or((key, Bounds::default())).1
    }

    /// Brings buckets into the processor's cache. No branch depends on these reads, so the
    /// processor can wait for all of them at once.
    #[inline]
    pub(super) fn fetch(&self, keys: impl Iterator<Item = Key>) {
        std::hint::black_box(
            keys.fold(0, |all, key| all ^ self.bucket(key).0[0].0[0].load(Relaxed)),
        );
    }

    /// Stores a fact, if need be in place of the bucket's least valuable one. Tells whether an
    /// empty entry was taken.
    #[inline]
    pub(super) fn put(&self, key: Key, bounds: Bounds) -> bool {
        let key = kept_part(key);
        let entries = &self.bucket(key).0;
        let (mut victim, mut least) = (&entries[0], u16::MAX);
        for entry in entries {
            let (stored, known) = entry.read();
            if stored == key {
                (victim, least) = (entry, u16::MAX);
                break;
            } else if known.worth() < least {
                (victim, least) = (entry, known.worth());
            }
        }
        victim.write(key, bounds);
        least == 0
    }

    /// Stores a fact in an entry that its key alone chooses, however valuable the fact that was
    /// there.
    #[inline]
    pub(super) fn overwrite(&self, key: Key, bounds: Bounds) {
        self.bucket(key).0[key.0[1] as usize % 4].write(key, bounds);
    }
}
