/// The first byte of a key, which tells what kind of record is kept under it. The comment on each
/// kind says what the rest of the key is made of, and then what the value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Keyspace {
    /// By job and number: a result that is waiting to be checked.
    Audit = b'a',
    /// The store's own counters.
    Counter = b'c',
    /// By name: a worker that gets no more work.
    ShutOut = b'd',
    /// By job and the number of the block's last entry: a block of entries, as they were read.
    Entry = b'e',
    /// By job and number, in the order found: a report line that watchers are told of.
    Finding = b'f',
    /// By job: its settings, its phase and its counts.
    Job = b'j',
    /// By job and entry: its line of the report.
    Line = b'l',
    /// By number: a schedule.
    Schedule = b'n',
    /// By schedule and number: one of its runs.
    Run = b'o',
    /// By the client's request id: the job that it created.
    Request = b'r',
    /// By a digest of a problem's tasks: the furthest that any job has come with them.
    Search = b's',
    /// By job and entry, from its admission until it has its line: how far its search has come, or
    /// nothing yet. The record of a cross-check follows that of the first search.
    Todo = b't',
    /// By upload and number: a message of the upload that a schedule reads for each run.
    Upload = b'u',
    /// By job, entry and number: what a search has gained since its record was last written whole.
    Update = b'v',
    /// By number: results that are being taken back.
    Withdrawal = b'w',
}

/// A keyspace's byte, and what follows it. Numbers are big-endian, so that keys sort in the order
/// of their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(pub(crate) Vec<u8>);

impl Keyspace {
    pub(crate) fn key(self) -> Key {
        Key(vec![self as u8])
    }

    pub(crate) fn of(self, job: u64) -> Key {
        self.named(&job.to_be_bytes())
    }

    pub(crate) fn at(self, job: u64, number: u64) -> Key {
        self.named([job, number].map(u64::to_be_bytes).as_flattened())
    }

    pub(crate) fn named(self, name: &[u8]) -> Key {
        Key([&[self as u8], name].concat())
    }
}

impl Key {
    pub(crate) fn starts_with(&self, prefix: &Key) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// This key with one more number.
    pub(crate) fn and(mut self, number: u64) -> Key {
        self.0.extend(number.to_be_bytes());
        self
    }

    /// The least key after this one.
    pub(crate) fn successor(&self) -> Key {
        Key([&self.0[..], &[0]].concat())
    }

    /// The job of a key from [`Keyspace::of`] or [`Keyspace::at`].
    pub(crate) fn job(&self) -> u64 {
        self.0.get(1..).and_then(<[u8]>::first_chunk).copied().map_or(0, u64::from_be_bytes)
    }

    /// The number of a key from [`Keyspace::at`].
    pub(crate) fn number(&self) -> u64 {
        self.0.last_chunk().copied().map_or(0, u64::from_be_bytes)
    }
}
