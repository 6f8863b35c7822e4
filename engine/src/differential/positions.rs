//! Crowded diagrams, and small changes to them.

use fastrand::Rng;

use crate::board::{Castling, Diagram, Kind, Piece, Side, Square, SquareSet, Unit};
use crate::rules::{DoubleStep, Setup};

/// The units that a round's diagrams are made of, besides the orthodox ones.
#[derive(Clone)]
pub(super) struct Stock {
    /// Each side's royal unit, if it has one.
    pub(super) kings: Vec<Unit>,
    pub(super) fairy_units: Vec<Unit>,
}

pub(super) fn random_side(dice: &mut Rng) -> Side {
    Side::BOTH[dice.usize(..2)]
}

pub(super) fn random_square(dice: &mut Rng) -> Square {
    Square::from_index(dice.u8(..64))
}

pub(super) fn one_of(dice: &mut Rng, squares: SquareSet) -> Option<Square> {
    squares.into_iter().nth(dice.usize(..squares.len().max(1) as usize))
}

pub(super) fn is_king(unit: Unit) -> bool {
    unit.is_royal() || unit.kind.is_king()
}

/// Mostly within two steps of `centre`, so that blocks, pins and batteries are common.
fn near(dice: &mut Rng, centre: Square) -> Square {
    let reach = [1, 2, 2, 7][dice.usize(..4)];
    let close = centre.offset(dice.i8(-reach..=reach), dice.i8(-reach..=reach));
    close.unwrap_or_else(|| random_square(dice))
}

fn near_a_king(dice: &mut Rng, diagram: &Diagram) -> Square {
    let kings = diagram.units().filter(|(_, unit)| is_king(*unit)).map(|(on, _)| on).collect();
    let centre = one_of(dice, kings).unwrap_or_else(|| random_square(dice));
    near(dice, centre)
}

/// Puts a unit on an empty square. A pawn seldom gets an end rank, since planners refuse that.
fn put(dice: &mut Rng, diagram: &mut Diagram, on: Square, unit: Unit) -> bool {
    let is_odd = unit.kind == Kind::PAWN && SquareSet::END_RANKS.contains(on);
    let fits = diagram[on].is_none() && (!is_odd || dice.u8(..16) == 0);
    if fits {
        diagram[on] = Some(unit);
    }
    fits
}

/// A position in which every king and rook at home may castle.
pub(super) fn setup_of(diagram: Diagram, to_move: Side) -> Setup {
    Setup { diagram, to_move, unmoved: SquareSet::END_RANKS, double_step: None }
}

impl Stock {
    pub(super) fn orthodox() -> Stock {
        let kings = Side::BOTH.map(|side| Unit::new(side, Piece::King)).into();
        Stock { kings, fairy_units: vec![] }
    }

    /// The units of a given diagram.
    pub(super) fn of(diagram: &Diagram) -> Stock {
        let units = diagram.units().map(|(_, unit)| unit);
        let (kings, mut fairy_units): (_, Vec<_>) = units.partition(|unit| is_king(*unit));
        fairy_units.retain(|unit| unit.orthodox().is_none());
        Stock { kings, fairy_units }
    }

    /// Any unit but a king, which is the side's own unless it is a fairy unit.
    pub(super) fn unit(&self, dice: &mut Rng, side: Side) -> Unit {
        use Piece::{Bishop, Knight, Pawn, Queen, Rook};
        let pieces = [Queen, Rook, Rook, Bishop, Bishop, Knight, Knight, Pawn, Pawn, Pawn, Pawn];
        let fairy_unit = dice.choice(&self.fairy_units).filter(|_| dice.u8(..3) == 0);
        fairy_unit.copied().unwrap_or_else(|| Unit::new(side, pieces[dice.usize(..pieces.len())]))
    }

    /// About `count` units around the kings, often with castling or en passant in reach.
    pub(super) fn crowded(&self, dice: &mut Rng, count: usize, to_move: Side) -> Setup {
        let mut diagram = Diagram::EMPTY;
        for &king in &self.kings {
            place_king(dice, &mut diagram, king);
        }
        for &unit in &self.fairy_units {
            let on = near_a_king(dice, &diagram);
            put(dice, &mut diagram, on, unit);
        }
        for _ in 0..count {
            self.add_unit(dice, &mut diagram, SquareSet::EMPTY);
        }
        let double_step =
            (dice.u8(..6) == 0).then(|| plant_double_step(dice, &mut diagram, !to_move));
        with_valid_rights(Setup { double_step, ..setup_of(diagram, to_move) })
    }

    fn add_unit(&self, dice: &mut Rng, diagram: &mut Diagram, focus: SquareSet) {
        let on = one_of(dice, focus).filter(|_| dice.u8(..4) == 0);
        let (on, side) = (on.unwrap_or_else(|| near_a_king(dice, diagram)), random_side(dice));
        let unit = self.unit(dice, side);
        // Pawns that block each other crowd the board and add no move, as in composed problems.
        if put(dice, diagram, on, unit)
            && unit == Unit::new(side, Piece::Pawn)
            && let Some(ahead) = on.offset(0, side.forward()).filter(|_| dice.bool())
        {
            put(dice, diagram, ahead, Unit::new(!side, Piece::Pawn));
        }
    }

    /// Adds, removes, replaces or moves one unit. Kings are only moved. An added unit often gets one
    /// of the squares in `focus`.
    pub(super) fn changed(&self, dice: &mut Rng, setup: &Setup, focus: SquareSet) -> Setup {
        let mut diagram = setup.diagram.clone();
        let chosen = one_of(dice, diagram.units().map(|(on, _)| on).collect());
        match (chosen.and_then(|on| Some((on, diagram[on]?))), dice.u8(..8)) {
            (None, _) | (_, 0..2) => self.add_unit(dice, &mut diagram, focus),
            (Some((on, unit)), 2 | 3) if !is_king(unit) => diagram[on] = None,
            (Some((on, unit)), 4) if !is_king(unit) => {
                let side = random_side(dice);
                let other = self.unit(dice, side);
                diagram[on] = None;
                put(dice, &mut diagram, on, other);
            }
            (Some((on, unit)), _) => {
                let to = near(dice, on);
                if put(dice, &mut diagram, to, unit) {
                    diagram[on] = None;
                }
            }
        }
        with_valid_rights(Setup { diagram, ..*setup })
    }
}

/// Now and then it is about to castle, or has just done so.
fn place_king(dice: &mut Rng, diagram: &mut Diagram, king: Unit) {
    let side = king.colour.side().unwrap_or(Side::White);
    let castling = Castling::on_rank(side.rank(0))[dice.usize(..2)];
    let (mut on, rook_on) = match dice.u8(..12) {
        0 => (castling.king, Some(castling.corner)),
        1 => (castling.to, Some(castling.crossed)),
        _ => (near_a_king(dice, diagram), None),
    };
    while !put(dice, diagram, on, king) {
        on = random_square(dice);
    }
    if let Some(on) = rook_on {
        put(dice, diagram, on, Unit::new(side, Piece::Rook));
    }
}

/// Adds a pawn that has just made a double step, and mostly one beside it that might take it.
fn plant_double_step(dice: &mut Rng, diagram: &mut Diagram, side: Side) -> DoubleStep {
    let file = dice.u8(..8);
    let on = |file, rank| Square::new(file, side.rank(rank));
    put(dice, diagram, on(file, 3), Unit::new(side, Piece::Pawn));
    // Under some rules other units than pawns capture en passant, and no pawn need be there.
    if dice.u8(..4) > 0 {
        put(dice, diagram, on(file ^ 1, 3), Unit::new(!side, Piece::Pawn));
    }
    DoubleStep { from: on(file, 1), to: on(file, 3) }
}

/// Drops the last move if the diagram contradicts it.
pub(super) fn with_valid_rights(setup: Setup) -> Setup {
    let double_step = setup.double_step.filter(|step| step.obstacle(&setup.diagram).is_none());
    Setup { double_step, ..setup }
}
