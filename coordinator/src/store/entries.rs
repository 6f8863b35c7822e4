//! A job's entries are stored some dozens together, as lines of JSON, because neighbours have much
//! in common and compress well.

use galley_archive::Entry;

use super::{Key, Keyspace, Pair, Store};

const MOST_ENTRIES: usize = 64;
const ENOUGH_BYTES: usize = 64 << 10;

/// The entries that will be stored next.
#[derive(Default)]
pub(crate) struct EntryBlock {
    lines: Vec<u8>,
    count: usize,
}

impl EntryBlock {
    pub(crate) fn push(&mut self, entry: &Entry) {
        serde_json::to_writer(&mut self.lines, entry).expect("an entry is plain data");
        self.lines.push(b'\n');
        self.count += 1;
    }

    pub(crate) fn is_full(&self) -> bool {
        self.count >= MOST_ENTRIES || self.lines.len() >= ENOUGH_BYTES
    }

    /// Empties the block, and returns it as a pair to store. `entries` is the number of the job's
    /// entries up to and including the block's last.
    pub(crate) fn take(&mut self, job: u64, entries: u64) -> Option<Pair> {
        let EntryBlock { lines, count } = std::mem::take(self);
        (count > 0).then(|| (Keyspace::Entry.at(job, entries - 1), lines))
    }
}

/// Reads entries, and keeps the last block for the neighbours.
pub(crate) struct EntryReader<'a> {
    store: &'a Store,
    key: Key,
    /// The lines of the block under `key`, the last first.
    lines: Vec<Vec<u8>>,
}

impl<'a> EntryReader<'a> {
    pub(crate) fn new(store: &'a Store) -> EntryReader<'a> {
        EntryReader { store, key: Key::default(), lines: vec![] }
    }

    /// `None` if the job has been deleted.
    pub(crate) fn get(&mut self, job: u64, number: u64) -> Option<Entry> {
        if self.line(job, number).is_none() {
            let (key, block) = self
                .store
                .range(Keyspace::Entry.of(job), &Keyspace::Entry.at(job, number))
                .next()?;
            let lines = block.trim_ascii_end().rsplit(|&byte| byte == b'\n');
            (self.key, self.lines) = (key, lines.map(Vec::from).collect());
        }
        self.store.decode(self.line(job, number)?)
    }

    fn line(&self, job: u64, number: u64) -> Option<&[u8]> {
        let is_of_job = self.key.starts_with(&Keyspace::Entry.of(job));
        let from_end = self.key.number().checked_sub(number).filter(|_| is_of_job)?;
        self.lines.get(usize::try_from(from_end).ok()?).map(Vec::as_slice)
    }
}
