//! Takes back results that an audit has shown to be wrong, or has left in doubt.

use galley_archive::{Effort, Entry, ReportLine};
use galley_engine::{Judgement, Mark};

use super::Scheduler;
use super::search::digest;
use crate::store::{LineRecord, Phase, Shelf};

impl Scheduler {
    /// Shuts a worker out, and redoes every search that it had a hand in, in ended jobs too.
    pub(super) fn distrust(&mut self, name: &str) {
        tracing::error!(worker = name, "this worker gives wrong results; withdrawing all of them");
        self.distrusted.insert(name.into());
        self.store.put_bytes(Shelf::Distrusted.named(name.as_bytes()), vec![]);
        let sessions = self.workers.iter().filter(|(_, worker)| worker.name == name);
        for session in sessions.map(|(&session, _)| session).collect::<Vec<_>>() {
            self.leave(session);
        }
        self.jobs.values_mut().for_each(|job| job.save(&mut self.store));

        for id in self.audits.keys().copied().collect::<Vec<_>>() {
            let Some(pending) = self.audits.get_mut(&id) else { continue };
            if pending.record.author == name {
                self.forget_audit(id);
            } else if pending.record.dissenter.take_if(|dissenter| dissenter == name).is_some() {
                self.store.put(Shelf::Audit.at(id.0, id.1), &pending.record);
            }
        }

        let tainted = |shelf: Shelf| -> Vec<_> {
            let workers = |bytes: &[u8]| match shelf {
                Shelf::Line => self.store.decode::<LineRecord>(bytes).map(|it| it.workers),
                _ => self.store.decode_search(bytes).map(|it| it.workers),
            };
            let records = self.store.all(shelf.key());
            records
                .filter(|(_, bytes)| workers(bytes).is_some_and(|it| it.contains(name)))
                .map(|it| it.0)
                .collect()
        };
        let (published, begun, judged) =
            (tainted(Shelf::Search), tainted(Shelf::Todo), tainted(Shelf::Line));
        published.into_iter().for_each(|key| self.store.remove(key));
        // A search that carries on from a published one has saved nothing of its own yet.
        let open = self.jobs.iter().flat_map(|(&id, job)| {
            let tainted = job.searches.iter().filter(|(_, search)| search.workers.contains(name));
            tainted.map(move |(&entry, _)| Shelf::Todo.at(id, entry))
        });
        let cause = format!("{name} gave wrong results, so the problem is searched again");
        for key in open.chain(begun).chain(judged).collect::<Vec<_>>() {
            self.reopen(key.job(), key.number(), &cause);
        }
    }

    /// Ends an entry as `incomplete`, and forgets all that was found for it.
    pub(super) fn impeach(&mut self, id: u64, number: u64, cause: &str) {
        let Some((entry, line)) = self.reopen(id, number, cause) else { return };
        entry.claim.iter().for_each(|claim| self.store.remove(Shelf::Search.named(&digest(claim))));
        if let Some(job) = self.jobs.get_mut(&id) {
            job.announce(&line, &mut self.store);
            job.conclude(number, LineRecord { line, workers: Default::default() }, &mut self.store);
        }
    }

    /// Puts an entry back among those to do, and returns the line that says why.
    fn reopen(&mut self, id: u64, number: u64, cause: &str) -> Option<(Entry, ReportLine)> {
        self.store.put_bytes(Shelf::Todo.at(id, number), vec![]);
        self.revive(id).ok()?;
        let (job, store) = (self.jobs.get_mut(&id)?, &mut self.store);
        let entry: Entry = store.get(&Shelf::Entry.at(id, number))?;
        let rulebook = &job.record.settings.rulebook;
        let line =
            ReportLine::judged(&entry, Judgement::withdrawn(cause), rulebook, Effort::default());

        let mut was_announced = job.close(number).is_some_and(|search| search.announced.is_some());
        if let Some(LineRecord { line: old, .. }) = store.get(&Shelf::Line.at(id, number)) {
            store.remove(Shelf::Line.at(id, number));
            job.edit().verdicts.entry(old.judgement.verdict).and_modify(|count| *count -= 1);
            job.edit().verdicts.retain(|_, count| *count > 0);
            was_announced = old.mark == Mark::Unsound;
        }
        if was_announced {
            job.announce(&line, store);
        }
        job.edit().phase = Phase::Running;
        job.next_entry = Some(job.next_entry.map_or(number, |next| next.min(number)));
        Some((entry, line))
    }
}
