//! Prunes a proof game by counting moves and captures, without knowing which unit is which.
//!
//! A move captures at most one unit, and puts the right unit on at most one square of the final
//! diagram, or on two by castling. So a side that has more captures to make or more squares to fill
//! than its moves allow cannot reach the diagram, and no solution is lost by stopping there.
//!
//! Likewise each square that the diagram leaves empty takes a move from there, unless its unit is a
//! rook that castles or a pawn that is captured en passant at once.

use super::{losses, survivors};
use crate::board::{BySide, Castling, Piece, Side, SquareSet};
use crate::plan::MoveCounts;
use crate::plan::obstacles::PieceSquares;
use crate::problem::Task;
use crate::rules::{Manner, MoveSummary};
use crate::search::Guide;

pub(in crate::plan) struct Tally {
    wanted: BySide<PieceSquares>,
    /// The squares that the final diagram leaves empty.
    empty: SquareSet,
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
    /// The squares of its units that the final diagram leaves empty.
    to_leave: SquareSet,
}

impl Needs {
    fn can_be_met(self) -> bool {
        self.captures <= self.moves
            && self.unfilled.len() <= u32::from(self.moves + u8::from(self.may_castle))
    }
}

/// Whether the sides have the moves for all that they need.
#[inline(always)]
fn suffice(needs: &BySide<Needs>, allows_en_passant: bool) -> bool {
    let BySide([white, black]) = *needs;
    let departures = |it: Needs| u32::from(it.moves) + u32::from(it.may_castle);
    white.can_be_met()
        && black.can_be_met()
        && (white.to_leave | black.to_leave).len()
            <= departures(white) + departures(black) + u32::from(allows_en_passant)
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
        let empty = !(wanted[Side::White].squares() | wanted[Side::Black].squares());
        let squares = |side| {
            let units = task.setup.diagram.units().filter(|(_, unit)| unit.colour.serves(side));
            units.map(|(on, _)| on).collect::<SquareSet>()
        };
        let needs = |lost: BySide<u8>, side: Side| Needs {
            moves: move_counts.moves[side],
            captures: lost[!side],
            unfilled: unfilled[side],
            may_castle: task.setup.castling().meets(SquareSet::rank(side.rank(0))),
            to_leave: squares(side) & empty,
        };
        let start = losses(task).map(|lost| BySide(Side::BOTH.map(|side| needs(lost, side))));
        Tally {
            wanted,
            empty,
            start: start.filter(|it| suffice(it, task.setup.double_step.is_some())),
        }
    }
}

impl Guide for Tally {
    type State = BySide<Needs>;

    fn start(&mut self) -> Option<BySide<Needs>> {
        self.start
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
        own.to_leave = (own.to_leave - from) | self.empty & to;
        if manner == Manner::Castling {
            let Castling { corner, crossed, .. } = Castling::towards(to);
            own.unfilled -= wanted[Piece::Rook] & crossed;
            own.to_leave = (own.to_leave - corner) | self.empty & crossed;
        } else if manner == Manner::Capture {
            next[!side].unfilled |= self.wanted[!side].squares() & to;
        }
        if let Some(victim) = played.victim {
            next[!side].to_leave -= victim;
        }
        let is_double_step = piece == Piece::Pawn && from.rank().abs_diff(to.rank()) > 1;
        suffice(&next, is_double_step).then_some(next)
    }
}
