//! What an orthodox move did, and what a position looks like.

use super::position::Position;
use super::step::{Special, Step};
use super::{Orthodox, generate};
use crate::board::{Change, Diagram, Kind, Piece, Side, Square, SquareSet, Traits, Unit};
use crate::rules::{Describe, Event, Manner, Move, MoveRecord, MoveSummary, Route};

fn unit_on(at: &Position, square: Square) -> Option<Unit> {
    let side = Side::BOTH.into_iter().find(|&side| at.sides[side].contains(square))?;
    Some(Unit::new(side, at.piece_on(square).unwrap_or(Piece::Pawn)))
}

impl Describe for Orthodox {
    fn diagram(&self, at: &Position) -> Diagram {
        at.occupied().into_iter().filter_map(|on| Some((on, unit_on(at, on)?))).collect()
    }

    #[inline(always)]
    fn units(&self, at: &Position) -> impl Iterator<Item = (Square, Unit)> {
        at.occupied().into_iter().filter_map(|on| {
            let unit = unit_on(at, on)?;
            let traits = if unit.kind == Kind::KING { Traits::ROYAL } else { Traits::NONE };
            Some((on, Unit { traits, ..unit }))
        })
    }

    /// Only the squares that have changed are looked at, since every solution is written from this.
    fn record(&self, at: &Position, played: Step, next: &Position) -> MoveRecord {
        let [white, black] = Side::BOTH.map(|side| at.sides[side] ^ next.sides[side]);
        let change = |on: Square| Change::on(on.into(), unit_on(at, on), unit_on(next, on));
        let changes = (white | black).into_iter().map(change).collect();
        MoveRecord { summary: self.summary(at, played), events: self.events(at, played), changes }
    }

    fn same_diagram(&self, one: &Position, other: &Position) -> bool {
        one.placement() == other.placement()
    }

    #[inline(always)]
    fn summary(&self, at: &Position, played: Step) -> MoveSummary {
        let manner = match played.kind() {
            Special::Castling => Manner::Castling,
            Special::EnPassant => Manner::EnPassant,
            _ if at.occupied().contains(played.arrival()) => Manner::Capture,
            _ => Manner::Quiet,
        };
        MoveSummary {
            piece: played.departing().into(),
            from: played.departure(),
            to: played.arrival(),
            manner,
            victim: manner.victim(played.departure(), played.arrival()),
            promotion: (played.kind() == Special::Promotion).then(|| played.arriving().into()),
            has_effects: false,
        }
    }

    fn events(&self, at: &Position, played: Step) -> Vec<Event> {
        let summary @ MoveSummary { piece, from, to, manner, victim, .. } =
            self.summary(at, played);
        let moved = match manner {
            Manner::Castling => Event::Castled { king: piece, from, to, partner: None },
            _ => Event::Moved {
                unit: Unit::new(at.to_move, piece),
                route: Route::straight(from, to),
                victim,
                en_passant: manner == Manner::EnPassant,
            },
        };
        let promoted = summary.promotion.map(|kind| Event::Became(Unit::new(at.to_move, kind)));
        [moved].into_iter().chain(promoted).collect()
    }

    fn count_flights(&self, at: &Position) -> usize {
        let mut count = 0;
        let kings_only = |piece, _, all| if piece == Piece::King { all } else { SquareSet::EMPTY };
        generate::any_move(at, kings_only, |step| {
            count += usize::from(step.departing() == Piece::King);
            false
        });
        count
    }

    fn is_bare(&self, at: &Position, side: Side) -> bool {
        (at.sides[side] - at.kings).is_empty()
    }
}
