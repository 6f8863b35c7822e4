//! Prunes a proof game by counting moves and captures, without knowing which unit is which.
//!
//! A move captures at most one unit, and puts the right unit on at most one square of the final
//! diagram, or on two by castling. So a side that has more captures to make or more squares to fill
//! than its moves allow cannot reach the diagram, and no solution is lost by stopping there.

use super::{losses, survivors};
use crate::board::{BySide, Piece, Side, Square, SquareSet};
use crate::plan::MoveCounts;
use crate::plan::obstacles::PieceSquares;
use crate::problem::Task;
use crate::rules::{Manner, MoveSummary};
use crate::search::Guide;

pub(in crate::plan) struct Tally {
    wanted: BySide<PieceSquares>,
    start: Option<BySide<Needs>>,
}

/// What one side still has to do, and the moves that it has left for that.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Needs {
    moves: u8,
    captures: u8,
    /// The squares on which the final diagram has a unit of this side that is not there yet.
    unfilled: SquareSet,
    may_castle: bool,
}

impl Needs {
    fn can_be_met(self) -> bool {
        self.captures <= self.moves
            && self.unfilled.len() <= u32::from(self.moves + u8::from(self.may_castle))
    }
}

impl Tally {
    pub(in crate::plan) fn new(task: &Task, move_counts: MoveCounts) -> Tally {
        let (mut wanted, mut unfilled) =
            (BySide::<PieceSquares>::default(), BySide::<SquareSet>::default());
        for it in survivors(task) {
            wanted[it.side][it.piece] |= it.on;
            if !task.setup.diagram.holds(it.on, it.side, it.piece) {
                unfilled[it.side] |= it.on;
            }
        }
        let needs = |lost: BySide<u8>, side: Side| Needs {
            moves: move_counts.moves[side],
            captures: lost[!side],
            unfilled: unfilled[side],
            may_castle: task.setup.castling().meets(SquareSet::rank(side.rank(0))),
        };
        Tally {
            wanted,
            start: losses(task).map(|lost| BySide(Side::BOTH.map(|side| needs(lost, side)))),
        }
    }
}

impl Guide for Tally {
    type State = BySide<Needs>;

    fn start(&mut self) -> Option<BySide<Needs>> {
        self.start.filter(|needs| needs.0.iter().all(|it| it.can_be_met()))
    }

    #[inline(always)]
    fn after(
        &mut self,
        now: &BySide<Needs>,
        side: Side,
        played: &MoveSummary,
    ) -> Option<BySide<Needs>> {
        let (mut next, MoveSummary { from, to, manner, .. }) = (*now, *played);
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
        next.0.iter().all(|it| it.can_be_met()).then_some(next)
    }
}
