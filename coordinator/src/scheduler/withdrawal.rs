//! Takes back results that an audit has shown to be wrong, or has left in doubt.
//!
//! Finding them means reading the whole store, which background tasks do a page at a time. Until
//! that is done, no search is opened or judged and no job ends, so nothing new can come to rest on
//! those results.

use std::collections::BTreeSet;

use galley_archive::{Effort, Entry, ReportLine};
use galley_engine::{Judgement, Verdict};

use super::Scheduler;
use super::background::BackgroundTask;
use super::batch::{Decision, drop_solutions, finding};
use super::search::{cross_check_digest, digest, is_finding};
use crate::store::{
    AuditRecord, DoubtedEntry, EntryReader, Key, Keyspace, LineRecord, Phase, SearchRecord,
    ShutOut, Store, Withdrawal,
};

/// The most records that one background task may find, since the scheduler's thread has to handle
/// them all in one step.
const WITHDRAWN_AT_ONCE: usize = 200;
const KEYSPACES: [Keyspace; 3] = [Keyspace::Line, Keyspace::Search, Keyspace::Todo];

/// Something in the store that rests on a result which is being taken back.
enum Tainted {
    Published(Key),
    Entry(Box<TaintedEntry>),
}

struct TaintedEntry {
    job: u64,
    number: u64,
    /// Its final line, if it has one.
    old: Option<LineRecord>,
    /// If watchers have been told of it, the line that takes that back.
    retraction: Option<Vec<u8>>,
}

fn withdrawn_line(entry: &Entry, cause: &str) -> ReportLine {
    ReportLine::judged(entry, Judgement::withdrawn(cause), Effort::default())
}

impl Withdrawal {
    /// Finds the tainted records from the key `first` on. If it stops early, it also returns the
    /// key at which to go on.
    fn find(&self, first: &Key, store: &Store) -> (Vec<Tainted>, Option<Key>) {
        let (mut found, mut entries) = (vec![], EntryReader::new(store));
        for keyspace in KEYSPACES {
            for (key, bytes) in store.range(keyspace.key(), first.max(&keyspace.key())) {
                if found.len() == WITHDRAWN_AT_ONCE {
                    return (found, Some(key));
                }
                found.extend(match keyspace {
                    Keyspace::Search => self.in_published(key, &bytes, store),
                    _ => self.in_entry(keyspace, &key, &bytes, store, &mut entries),
                });
            }
        }
        (found, None)
    }

    fn in_published(&self, key: Key, bytes: &[u8], store: &Store) -> Option<Tainted> {
        let is_tainted = match self.doubted {
            Some(it) => [it.digest, cross_check_digest(&it.digest)]
                .iter()
                .any(|it| key == Keyspace::Search.named(it)),
            None => store.decode_head(bytes)?.workers.contains(&self.worker),
        };
        is_tainted.then_some(Tainted::Published(key))
    }

    fn in_entry(
        &self,
        keyspace: Keyspace,
        key: &Key,
        bytes: &[u8],
        store: &Store,
        entries: &mut EntryReader,
    ) -> Option<Tainted> {
        let (job, number) = (key.job(), key.number());
        let (old, was_announced) = if keyspace == Keyspace::Line {
            let mut old =
                store.decode::<LineRecord>(bytes).filter(|it| it.workers.contains(&self.worker))?;
            drop_solutions(&mut old.line);
            let was_announced = is_finding(&old.line);
            (Some(old), was_announced)
        } else {
            let last = store.progress(job, number).0.pop();
            (None, last.filter(|it| it.head.workers.contains(&self.worker))?.announced.is_some())
        };
        let entry = entries.get(job, number)?;
        let is_meant = self
            .doubted
            .is_none_or(|it| entry.claim.as_ref().is_ok_and(|claim| digest(claim) == it.digest));
        let retraction = was_announced.then(|| finding(withdrawn_line(&entry, &self.cause)));
        is_meant.then(|| Tainted::Entry(TaintedEntry { job, number, old, retraction }.into()))
    }
}

impl Scheduler {
    /// Shuts a worker out, and redoes every search that it had a hand in, in ended jobs too.
    pub(super) fn distrust(&mut self, name: &str, machine: String) {
        self.shut_out(name, ShutOut::distrusted(machine));
        self.remove_from_audits(name);
        let cause = format!("{name} gave wrong results, so the problem is searched again");
        self.withdraw(Withdrawal { worker: name.into(), cause, doubted: None });
    }

    /// Redoes every search of a worker whose result was wrong, but perhaps only because of another
    /// worker's facts. The job then shares no more facts, so that its audits can tell who is at
    /// fault.
    pub(super) fn withdraw_without_blame(&mut self, job: u64, name: &str) {
        tracing::warn!(job, worker = name, "a result was wrong, perhaps through shared facts");
        self.jobs.entry(job).and_modify(|job| job.edit().shares_no_facts = true);
        self.remove_from_audits(name);
        let cause = format!("a result of {name} was wrong, so the problem is searched again");
        self.withdraw(Withdrawal { worker: name.into(), cause, doubted: None });
    }

    /// Withdraws a result that its audit could not confirm, and ends the audited entry as
    /// `incomplete`. Other entries that have reused its search are searched again.
    pub(super) fn withdraw_unconfirmed(&mut self, job: u64, audit: &AuditRecord, cause: &str) {
        let Some(entry) = EntryReader::new(&self.store).get(job, audit.entry) else { return };
        let Ok(digest) = entry.claim.as_ref().map(digest) else { return };
        let doubted = Some(DoubtedEntry { job, entry: audit.entry, digest });
        self.withdraw(Withdrawal { worker: audit.author.clone(), cause: cause.into(), doubted });
    }

    fn withdraw(&mut self, order: Withdrawal) {
        for (&id, job) in &mut self.jobs {
            job.reset_pending();
            // Tainted searches are looked for in the store. One that carries on from a published
            // search may not be there yet, so it is saved first.
            for (&number, search) in &mut job.searches {
                if search.workers.contains(&order.worker) {
                    search.save(id, number, &mut self.store);
                }
            }
        }
        self.renew_tables();
        let number = self.next_number("withdrawals");
        self.store.put(Keyspace::Withdrawal.of(number), &order);
        self.begin_withdrawal();
    }

    /// Starts the first withdrawal that is waiting in the store, unless one is already under way.
    pub(super) fn begin_withdrawal(&mut self) {
        let first =
            self.store.all(Keyspace::Withdrawal.key()).next().filter(|_| !self.is_withdrawing);
        if let Some((key, order)) = first.and_then(|(key, it)| Some((key, self.store.decode(&it)?)))
        {
            self.is_withdrawing = true;
            self.withdraw_from(Key::default(), key, order);
        }
    }

    fn withdraw_from(&mut self, first: Key, key: Key, order: Withdrawal) {
        let find = move |store: &Store| (order.find(&first, store), order);
        self.background_tasks.push(BackgroundTask::new(find, move |it, ((found, next), order)| {
            for tainted in found {
                match tainted {
                    Tainted::Published(key) => it.store.remove(key),
                    Tainted::Entry(entry) => it.reopen(*entry),
                }
            }
            if let Some(next) = next {
                return it.withdraw_from(next, key, order);
            }
            order
                .doubted
                .into_iter()
                .for_each(|doubted| _ = it.leave_undecided(doubted, &order.cause));
            it.store.remove(key);
            it.is_withdrawing = false;
            it.begin_withdrawal();
        }));
    }

    /// Puts an entry back among those to do.
    fn reopen(&mut self, TaintedEntry { job: id, number, old, retraction }: TaintedEntry) {
        if self.revive(id).is_err() {
            // The job is being deleted. That would publish the tainted progress, so it is removed
            // here.
            return self.store.remove_progress(id, number);
        }
        let (Some(job), store) = (self.jobs.get_mut(&id), &mut self.store) else { return };
        job.forget(number);
        if let Some(old) = old {
            store.remove(Keyspace::Line.at(id, number));
            job.edit().discount(number, &old);
        }
        // The new search has to know that watchers were sent a retraction, so that they get its
        // verdict even if it is a C+.
        let announced = retraction.as_ref().map(|_| Verdict::Incomplete.to_string());
        let reminder =
            announced.map(|it| SearchRecord { announced: Some(it), ..SearchRecord::default() });
        store.put_progress(id, number, reminder.map(|it| it.to_bytes()).unwrap_or_default());
        retraction.into_iter().for_each(|line| job.announce(line, store));
        job.edit().phase = Phase::Running;
        job.next_entry = Some(job.next_entry.map_or(number, |next| next.min(number)));
    }

    fn leave_undecided(
        &mut self,
        DoubtedEntry { job: id, entry: number, .. }: DoubtedEntry,
        cause: &str,
    ) -> Option<()> {
        let entry = EntryReader::new(&self.store).get(id, number)?;
        let old = self.store.get(&Keyspace::Line.at(id, number));
        self.reopen(TaintedEntry { job: id, number, old, retraction: None });
        let record = LineRecord::new(&entry, withdrawn_line(&entry, cause), BTreeSet::new());
        let job = self.jobs.get_mut(&id).filter(|job| job.record.phase == Phase::Running)?;
        job.carry_out(Decision::final_line(number, record, true), &mut self.store);
        Some(())
    }
}
