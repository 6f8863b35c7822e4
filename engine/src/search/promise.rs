//! A way to cut help and series play into slices that keeps transpositions together.
//!
//! Cutting by first moves multiplies the work, since many orders of moves meet in one position. A
//! promise instead constrains the first move from a square, whenever that is played. For example,
//! one slice gets the lines in which Black never moves from c3, and another those in which Black
//! does. All orders of the same moves keep the same promises, and so stay in one slice. Every line
//! keeps either a promise or its opposite, so none is lost or found twice.

use serde::{Deserialize, Serialize};

use crate::board::{BySide, Key, Side, Square, SquareSet};
use crate::rules::Move;
use crate::stipulation::Schedule;

/// The first move of `side` from the square `from` goes to one of `to`. If `to` is empty, there is
/// no such move. Only the half moves before [`Schedule::frontier`] count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Promise {
    pub(crate) side: Side,
    pub(crate) from: Square,
    pub(crate) to: SquareSet,
}

/// The squares whose promises still bind.
pub(crate) type Pending = BySide<SquareSet>;

/// The promises of a slice, prepared for testing moves against them.
pub(crate) struct Promises<'a> {
    list: &'a [Promise],
    /// The squares from which a move has been promised.
    owed: Pending,
    /// For each half move before the frontier, how many more its side has there.
    moves_left: Vec<u32>,
    salt: Key,
}

impl<'a> Promises<'a> {
    pub(crate) fn new(list: &'a [Promise], schedule: &Schedule) -> Promises<'a> {
        let bound = &schedule.movers[..if list.is_empty() { 0 } else { schedule.frontier() }];
        let later =
            |ply: usize| bound[ply + 1..].iter().filter(|&&side| side == bound[ply]).count();
        let (mut owed, mut salt) = (Pending::default(), Key::START);
        for promise in list {
            if promise.to.any() {
                owed[promise.side] |= promise.from;
            }
            salt =
                salt.with(promise.side as u64).with(promise.from.index() as u64).with(promise.to.0);
        }
        let moves_left = (0..bound.len()).map(|ply| later(ply) as u32).collect();
        Promises { list, owed, moves_left, salt }
    }

    pub(crate) fn at_start(&self) -> Pending {
        let mut pending = Pending::default();
        self.list.iter().for_each(|promise| pending[promise.side] |= promise.from);
        pending
    }

    /// What is pending after a move, unless it breaks a promise or leaves no time to keep one.
    #[inline]
    pub(crate) fn after(
        &self,
        mut pending: Pending,
        ply: usize,
        side: Side,
        played: impl Move,
    ) -> Option<Pending> {
        let Some(&moves_left) = self.moves_left.get(ply) else { return Some(pending) };
        let from = played.departure();
        if pending[side].contains(from) {
            let promise = self.list.iter().find(|each| (each.side, each.from) == (side, from))?;
            if !promise.to.contains(played.arrival()) {
                return None;
            }
            pending[side] -= from;
        }
        ((pending[side] & self.owed[side]).len() <= moves_left).then_some(pending)
    }

    /// Mixes the promises into a key, since a position that is dead under them may be alive under
    /// others.
    #[inline]
    pub(super) fn qualify(&self, key: Key, pending: Pending, ply: usize) -> Key {
        if ply >= self.moves_left.len() {
            return key;
        }
        let [white, black] = pending.0;
        key.with(self.salt.0[0] ^ white.0).with(self.salt.0[1] ^ black.0)
    }
}
