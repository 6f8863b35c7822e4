//! Remembers, for each quiet move of a strategy's games, the nogood to which it last led.
//!
//! Most moves of a game lead to a nogood, and to the same one for as long as its units stay where they
//! are. Such a move is then turned down before it is played or looked up. No solution is lost, since
//! the same move from the same node leads to the same node, and so to a position with that nogood.

use super::graph::{GONE, Graph, Nodes};
use super::index::Pattern;
use crate::board::{BySide, Piece, Square};
use crate::limits::Held;
use crate::plan::material::{MOST_UNITS, Step};

#[derive(Clone, Copy)]
struct RefutedMove {
    unit: usize,
    /// What the unit is after the move.
    piece: Piece,
    /// The nogood, with the unit on the node from which it moves. The spare moves are those after the
    /// move.
    pattern: Pattern,
}

#[derive(Default)]
pub(super) struct RefutedMoves {
    /// An entry for each departure and arrival square, once enough moves have been refuted.
    by_squares: Vec<Option<RefutedMove>>,
    count: usize,
    held: Held,
}

impl RefutedMoves {
    /// Most strategies are finished sooner than it would pay to make the table.
    const FEWEST: usize = if cfg!(test) { 1 } else { 500 };
    const ENTRIES: usize = 64 * 64;

    #[inline(always)]
    fn place(from: Square, to: Square) -> usize {
        from.index() * 64 + to.index()
    }

    /// Notes that a move from `before` to `after` has led to a nogood that holds without conditions.
    pub(super) fn note(
        &mut self,
        graph: &Graph,
        [before, after]: [&Nodes; 2],
        mut pattern: Pattern,
    ) {
        self.count += 1;
        if self.count == RefutedMoves::FEWEST
            && self.held.try_set(RefutedMoves::ENTRIES * size_of::<Option<RefutedMove>>())
        {
            self.by_squares = vec![None; RefutedMoves::ENTRIES];
        }
        let mut moved = (0..MOST_UNITS).filter(|&unit| before[unit] != after[unit]);
        if !self.by_squares.is_empty()
            && let (Some(unit), None) = (moved.next(), moved.next())
            && before[unit] != GONE
        {
            let [from, to] = [before, after].map(|nodes| graph.node(unit, nodes[unit]));
            pattern.nodes[unit] = before[unit];
            self.by_squares[RefutedMoves::place(from.on, to.on)] =
                Some(RefutedMove { unit, piece: to.piece, pattern });
        }
    }

    /// Whether a step from these nodes, after which the sides have so many spare moves, is known to lead
    /// to a nogood.
    #[inline(always)]
    pub(super) fn has(&self, nodes: &Nodes, step: Step, spare: BySide<u8>) -> bool {
        let ((_, from), (piece, to)) = (step.from, step.to);
        let known = self.by_squares.get(RefutedMoves::place(from, to)).and_then(Option::as_ref);
        step.victim.is_none()
            && known.is_some_and(|it| {
                (it.unit, it.piece) == (step.unit, piece) && it.pattern.fits(nodes, spare)
            })
    }
}
