//! What an orthodox move did, and what a position looks like.

use super::position::Position;
use super::step::{Special, Step};
use super::{Orthodox, generate};
use crate::board::{Diagram, Piece, Side, Square, SquareSet, Unit};
use crate::rules::{Describe, Event, Manner, Move, MoveRecord};

impl Describe for Orthodox {
    fn diagram(&self, at: &Position) -> Diagram {
        let unit_on = |square: Square| {
            let side = Side::BOTH.into_iter().find(|&side| at.sides[side].contains(square))?;
            Some(Unit::new(side, at.piece_on(square).unwrap_or(Piece::Pawn)))
        };
        Square::all().filter_map(|on| Some((on, unit_on(on)?))).collect()
    }

    fn same_diagram(&self, one: &Position, other: &Position) -> bool {
        one.placement() == other.placement()
    }

    #[inline(always)]
    fn record(&self, at: &Position, played: Step) -> MoveRecord {
        let manner = match played.kind() {
            Special::Castling => Manner::Castling,
            Special::EnPassant => Manner::EnPassant,
            _ if at.occupied().contains(played.arrival()) => Manner::Capture,
            _ => Manner::Quiet,
        };
        MoveRecord {
            piece: played.departing().into(),
            from: played.departure(),
            to: played.arrival(),
            manner,
            promotion: (played.kind() == Special::Promotion).then(|| played.arriving().into()),
            has_effects: false,
        }
    }

    fn events(&self, at: &Position, played: Step) -> Vec<Event> {
        let record @ MoveRecord { piece, from, to, manner, .. } = self.record(at, played);
        let (victim, in_passing) = (manner.is_capture().then_some(to), manner == Manner::EnPassant);
        let moved = match manner {
            Manner::Castling => Event::Castled { king: piece, from, to, partner: None },
            _ => Event::Moved {
                unit: Unit::new(at.to_move, piece),
                from,
                start: from,
                victim,
                in_passing,
                to,
            },
        };
        let promoted = record.promotion.map(|kind| Event::Became(Unit::new(at.to_move, kind)));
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
