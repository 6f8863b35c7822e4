//! The slices of a search that have no result yet, sorted by whether they can be handed out.
//!
//! Each operation touches only the slices that it changes, so that a result costs the same in a
//! search of ten slices and in one of ten thousand.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::slice::{Slice, Step};
use super::turns::Turn;
use crate::plan::{Span, Targets};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct OpenSlices {
    /// These can be handed out.
    pub(super) free: BTreeSet<Slice>,
    /// Somebody is running these.
    pub(super) taken: BTreeSet<Slice>,
    /// Each becomes free when no slice at or below its position is free or taken. Only one of them
    /// can be at the diagram. It holds the stages that have not been begun, and so sorts last.
    waiting: BTreeSet<Slice>,
}

/// The slices of a set that lie at or below a position of one stage.
fn below<'a>(
    set: &'a BTreeSet<Slice>,
    stage: u16,
    path: &'a [Step],
) -> impl Iterator<Item = &'a Slice> {
    let first = Slice {
        stage,
        path: path.to_vec(),
        waits: false,
        hunts: false,
        turn: Turn::FIRST,
        targets: Targets::untouched(Span { from: 0, to: 0 }),
        promises: vec![],
        promised_share: 0,
        levels: vec![],
    };
    set.range(first..).take_while(move |it| it.stage == stage && it.path.starts_with(path))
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

    pub(super) fn first_stage(&self) -> Option<u16> {
        self.sets().into_iter().filter_map(|set| Some(set.first()?.stage)).min()
    }

    pub(super) fn below<'a>(
        &'a self,
        stage: u16,
        path: &'a [Step],
    ) -> impl Iterator<Item = &'a Slice> {
        self.sets().into_iter().flat_map(move |set| below(set, stage, path))
    }

    /// Among the free slices of the shortest stage that has any, one that has much in common with
    /// `earlier`. Such slices lie next to it in the order of slices.
    pub(super) fn free_near(&self, earlier: &Slice) -> Option<&Slice> {
        let first = self.free.first()?;
        let neighbours =
            [self.free.range(earlier..).next(), self.free.range(..earlier).next_back()];
        let neighbours = neighbours.into_iter().flatten().filter(|it| it.stage == first.stage);
        neighbours.chain([first]).max_by_key(|it| it.kinship(earlier))
    }

    pub(super) fn insert(&mut self, slice: Slice) {
        if slice.waits { &mut self.waiting } else { &mut self.free }.insert(slice);
    }

    pub(super) fn remove(&mut self, slice: &Slice) -> bool {
        self.sets_mut().into_iter().any(|set| set.remove(slice))
    }

    pub(super) fn remove_below(&mut self, stage: u16, path: &[Step]) {
        for slice in self.below(stage, path).cloned().collect::<Vec<_>>() {
            self.remove(&slice);
        }
    }

    /// Frees the slices that were waiting for others along the path of `slice`. It has to be called
    /// after slices have been removed there.
    pub(super) fn wake(&mut self, Slice { stage, path, .. }: &Slice) {
        for position in (1..=path.len()).rev().map(|depth| &path[..depth]) {
            let has_one = |set| below(set, *stage, position).next().is_some();
            if has_one(&self.free) || has_one(&self.taken) {
                return;
            }
            let waiters: Vec<_> = below(&self.waiting, *stage, position).cloned().collect();
            self.free.extend(waiters.iter().filter_map(|it| self.waiting.take(it)));
        }
        if self.free.is_empty() && self.taken.is_empty() {
            self.free.append(&mut self.waiting);
        }
    }

    /// Frees the stages that have not been begun.
    pub(super) fn wake_next_stage(&mut self) {
        if self.waiting.last().is_some_and(|it| it.path.is_empty()) {
            self.free.extend(self.waiting.pop_last());
        }
    }

    /// Frees up to `most` of the waiting slices that are `wanted`.
    pub(super) fn wake_early(&mut self, most: usize, wanted: impl Fn(&Slice) -> bool) {
        self.free.extend(self.waiting.extract_if(.., |it| wanted(it)).take(most));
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
