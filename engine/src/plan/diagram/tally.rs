//! Counts without knowing who is who. A move captures at most one unit, and fills at most one
//! square of the diagram, or two by castling.

use super::{losses, survivors};
use crate::board::{BySide, Piece, Side, Square, SquareSet};
use crate::plan::Clock;
use crate::plan::terrain::Spots;
use crate::problem::Task;
use crate::rules::{Manner, MoveRecord};
use crate::search::Guide;

pub(in crate::plan) struct Tally {
    wanted: BySide<Spots>,
    start: Option<BySide<Debts>>,
}

#[derive(Clone, Copy)]
pub(in crate::plan) struct Debts {
    moves: u8,
    captures: u8,
    /// The squares that lack their unit.
    unfilled: SquareSet,
    may_castle: bool,
}

impl Debts {
    fn can_be_paid(self) -> bool {
        self.captures <= self.moves
            && self.unfilled.len() <= u32::from(self.moves + u8::from(self.may_castle))
    }
}

impl Tally {
    pub(in crate::plan) fn new(task: &Task, clock: Clock) -> Tally {
        let (mut wanted, mut unfilled) =
            (BySide::<Spots>::default(), BySide::<SquareSet>::default());
        for it in survivors(task) {
            wanted[it.side][it.piece] |= it.on;
            if !task.setup.diagram.holds(it.on, it.side, it.piece) {
                unfilled[it.side] |= it.on;
            }
        }
        let debts = |lost: BySide<u8>, side: Side| Debts {
            moves: clock.moves[side],
            captures: lost[!side],
            unfilled: unfilled[side],
            may_castle: task.setup.castling().meets(SquareSet::rank(side.rank(0))),
        };
        Tally {
            wanted,
            start: losses(task).map(|lost| BySide(Side::BOTH.map(|side| debts(lost, side)))),
        }
    }
}

impl Guide for Tally {
    type State = BySide<Debts>;

    fn start(&mut self) -> Option<BySide<Debts>> {
        self.start.filter(|debts| debts.0.iter().all(|it| it.can_be_paid()))
    }

    #[inline(always)]
    fn after(
        &mut self,
        now: &BySide<Debts>,
        side: Side,
        played: &MoveRecord,
    ) -> Option<BySide<Debts>> {
        let (mut next, MoveRecord { from, to, manner, .. }) = (*now, *played);
        let (wanted, own) = (&self.wanted[side], &mut next[side]);
        let piece = played.promotion.unwrap_or(played.piece).orthodox()?;
        own.moves -= 1;
        own.captures = own.captures.checked_sub(manner.is_capture().into())?;
        own.unfilled = (own.unfilled | wanted.squares() & from) - (wanted[piece] & to);
        own.may_castle &= piece != Piece::King;
        if manner == Manner::Castling {
            own.unfilled -=
                wanted[Piece::Rook] & Square::new(from.file().midpoint(to.file()), to.rank());
        } else if manner == Manner::Capture {
            next[!side].unfilled |= self.wanted[!side].squares() & to;
        }
        next.0.iter().all(|it| it.can_be_paid()).then_some(next)
    }
}
