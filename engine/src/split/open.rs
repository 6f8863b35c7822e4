//! The slices of a search that have no result yet, sorted by whether they can be handed out.
//!
//! Each operation touches only the slices that it changes, so that a result costs the same in a
//! search of ten slices and in one of ten thousand.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Slice;
use crate::plan::{Span, Targets};
use crate::rules::MoveId;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct OpenSlices {
    /// These can be handed out.
    pub(super) free: BTreeSet<Slice>,
    /// Somebody is running or dividing these.
    pub(super) taken: BTreeSet<Slice>,
    /// Each becomes free when it is the last slice at or below its position.
    waiting: BTreeSet<Slice>,
}

/// The slices of a set that lie at or below a position.
fn below<'a>(set: &'a BTreeSet<Slice>, path: &'a [MoveId]) -> impl Iterator<Item = &'a Slice> {
    let first = Slice {
        path: path.to_vec(),
        stage: 0,
        waits: false,
        round: None,
        targets: Targets::untouched(Span { from: 0, to: 0 }),
        promises: vec![],
        promised_share: 0,
        levels: vec![],
    };
    set.range(first..).take_while(move |slice| slice.path.starts_with(path))
}

impl OpenSlices {
    fn sets(&self) -> [&BTreeSet<Slice>; 3] {
        [&self.free, &self.taken, &self.waiting]
    }

    fn sets_mut(&mut self) -> [&mut BTreeSet<Slice>; 3] {
        [&mut self.free, &mut self.taken, &mut self.waiting]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Slice> {
        self.sets().into_iter().flatten()
    }

    pub(super) fn len(&self) -> usize {
        self.sets().into_iter().map(BTreeSet::len).sum()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn contains(&self, slice: &Slice) -> bool {
        self.sets().into_iter().any(|set| set.contains(slice))
    }

    pub(super) fn below<'a>(&'a self, path: &'a [MoveId]) -> impl Iterator<Item = &'a Slice> {
        self.sets().into_iter().flat_map(move |set| below(set, path))
    }

    pub(super) fn insert(&mut self, slice: Slice) {
        if slice.waits { &mut self.waiting } else { &mut self.free }.insert(slice);
    }

    pub(super) fn remove(&mut self, slice: &Slice) -> bool {
        self.sets_mut().into_iter().any(|set| set.remove(slice))
    }

    pub(super) fn remove_below(&mut self, path: &[MoveId]) {
        for slice in self.below(path).cloned().collect::<Vec<_>>() {
            self.remove(&slice);
        }
    }

    /// Frees the slices that were waiting for others along `path`. It has to be called after slices
    /// have been removed there.
    pub(super) fn wake(&mut self, path: &[MoveId]) {
        for position in (0..=path.len()).map(|depth| &path[..depth]) {
            let waiter = below(&self.waiting, position).next().filter(|it| it.path == position);
            let last = waiter.filter(|_| self.below(position).nth(1).is_none()).cloned();
            self.free.extend(last.and_then(|slice| self.waiting.take(&slice)));
        }
    }

    pub(super) fn take(&mut self, slice: &Slice) {
        self.taken.extend(self.free.take(slice));
    }

    pub(super) fn put_back(&mut self, slice: &Slice) {
        self.free.extend(self.taken.take(slice));
    }

    pub(super) fn put_all_back(&mut self) {
        self.free.append(&mut self.taken);
    }
}
