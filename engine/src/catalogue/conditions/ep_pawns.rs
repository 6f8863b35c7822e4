//! En passant against other pawns than the one that has just made a double step.

use crate::catalogue::prelude::*;

/// Adds the captures, by the pawn on `from`, of these pawns on their fourth rank.
pub(super) fn add_captures(
    view: View,
    from: Square,
    side: Side,
    ep_pawns: SquareSet,
    steps: &mut Steps,
) {
    let at = view.at;
    if at.kind(from) != Kind::PAWN || view.is_restrained(from, side, Layer::Armed) {
        return;
    }
    let ep_pawns = ep_pawns & at.of_kind(!side, Kind::PAWN) & SquareSet::rank(side.rank(4));
    for other in ep_pawns
        .into_iter()
        .filter(|&it| from.distance_squared(it) == 1 && it.rank() == from.rank())
    {
        let to = Square::new(other.file(), side.rank(5));
        let step = Step { other, ..Step::new(Motion::EnPassant, from, to) };
        steps.extend((!at.blocked().contains(to) && !steps.contains(&step)).then_some(step));
    }
}

/// The fourth and fifth ranks, as sixteen bits.
#[derive(Clone, Copy)]
pub(super) struct EnPassantPawns(StateField);

impl EnPassantPawns {
    const SHIFT: u32 = 24;

    /// The pawns that are remembered here can be captured en passant.
    pub(super) fn install(rules: &mut Rules) -> EnPassantPawns {
        let ep_pawns = EnPassantPawns(rules.last_move_field(16));
        rules
            .extend_steps(move |view, from, side, steps| {
                add_captures(view, from, side, ep_pawns.state(view.at), steps);
            })
            .guarantees(Guarantees::KEEPS_FLIGHTS);
        ep_pawns
    }

    pub(super) fn state(self, at: &Position) -> SquareSet {
        SquareSet(at.state(self.0) << EnPassantPawns::SHIFT)
    }

    pub(super) fn set_state(self, at: &mut Position, pawns: SquareSet) {
        at.set_state(self.0, pawns.0 >> EnPassantPawns::SHIFT & 0xffff);
    }
}
