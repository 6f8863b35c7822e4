//! Sets of positions that a player cannot tell apart.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use crate::board::Key;
use crate::limits::{self, Held};
use crate::rules::Game;
use crate::rules::fairy::{Fairy, Position};

/// One position, which all the sets that have it share.
pub(super) struct World {
    at: Position,
    pub(super) key: Key,
    _held: Held,
}

impl Deref for World {
    type Target = Position;

    fn deref(&self) -> &Position {
        &self.at
    }
}

/// In the order of their keys, each once.
pub(super) type Worlds = Arc<[Arc<World>]>;

/// A set that is still being collected.
#[derive(Default)]
pub(super) struct Collection(BTreeMap<[u64; 2], Arc<World>>);

impl Collection {
    /// What it takes to list a world in a few sets.
    const OVERHEAD: usize = 64;

    pub(super) fn of(game: &Fairy, positions: impl Iterator<Item = Position>) -> Collection {
        let mut collection = Collection::default();
        positions.for_each(|at| collection.add(game, &at));
        collection
    }

    pub(super) fn add(&mut self, game: &Fairy, at: &Position) {
        limits::work(4);
        let key = game.key(at);
        self.0.entry(key.0).or_insert_with(|| {
            let _held = Held::new(size_of::<World>() + Collection::OVERHEAD);
            Arc::new(World { at: at.clone(), key, _held })
        });
    }

    pub(super) fn finish(self) -> Worlds {
        self.0.into_values().collect()
    }
}
