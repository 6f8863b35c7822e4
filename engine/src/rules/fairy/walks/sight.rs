//! Tables of the squares on which a unit could capture if the other units stood suitably.

use crate::board::{Square, SquareSet, attacks};

/// For each square, where a unit standing there could capture if the other units stood suitably.
/// Captures en passant are left out.
#[derive(Clone)]
pub(crate) struct Sight {
    victims: [SquareSet; 64],
    sources: [SquareSet; 64],
    /// The most neighbours of a king that the unit can stand on or have in sight: while it is not
    /// next to the king, and from anywhere.
    most_flights: [u32; 2],
}

impl Sight {
    pub(crate) const EVERYTHING: &Sight = &Sight {
        victims: [SquareSet::ALL; 64],
        sources: [SquareSet::ALL; 64],
        most_flights: [8; 2],
    };
    pub(super) const NOTHING: Sight = Sight {
        victims: [SquareSet::EMPTY; 64],
        sources: [SquareSet::EMPTY; 64],
        most_flights: [0; 2],
    };

    pub(crate) fn tabulate(victims: impl Fn(Square) -> SquareSet) -> Sight {
        let mut sight = Sight::NOTHING;
        Square::all().for_each(|from| sight.add(from, victims(from)));
        sight
    }

    pub(super) fn add(&mut self, from: Square, victims: SquareSet) {
        self.victims[from.index()] = victims;
        victims.into_iter().for_each(|victim| self.sources[victim.index()] |= from);
        for king in (victims | from).neighbours() - from {
            let flights = attacks::king(king);
            let covered = (flights & (victims | from)).len();
            let from_afar = if flights.contains(from) { 0 } else { covered };
            let [afar, anywhere] = self.most_flights;
            self.most_flights = [afar.max(from_afar), anywhere.max(covered)];
        }
    }

    /// The most neighbours of a king that the unit can stand on or have in sight at once.
    #[inline(always)]
    pub(crate) fn most_flights(&self, may_touch_king: bool) -> u32 {
        self.most_flights[usize::from(may_touch_king)]
    }

    #[inline(always)]
    pub(crate) fn from(&self, square: Square) -> SquareSet {
        self.victims[square.index()]
    }

    /// The squares from which the unit might capture on `victim`.
    #[inline(always)]
    pub(crate) fn towards(&self, victim: Square) -> SquareSet {
        self.sources[victim.index()]
    }
}
