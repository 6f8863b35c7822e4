//! The calls by which an effect edits a move. They keep the castling rights, follow the mover and
//! tell the notation what has happened.

use super::draft::Draft;
use crate::board::{Colour, Kind, Side, Square, SquareSet, Unit};
use crate::rules::Event;
use crate::rules::fairy::{Buried, Position};

impl Draft<'_> {
    /// Takes a unit off the board without a word.
    pub(crate) fn lift(&mut self, on: Square) -> Unit {
        let unit = self.at.unit(on);
        self.at.clear(on);
        self.at.unmoved -= on;
        self.mover.take_if(|it| *it == on);
        self.partner.take_if(|it| *it == on);
        if self.at.ep_pawn == on {
            self.at.passed = SquareSet::EMPTY;
        }
        unit
    }

    /// Puts a unit on the board without a word. A king or rook at home may castle again.
    #[inline(always)]
    pub(crate) fn place(&mut self, on: Square, unit: Unit) {
        self.at.put(on, unit);
        let is_home = |side: Side| unit.colour.serves(side) && on.rank() == side.rank(0);
        let array = &self.before.rules.array;
        let kind_at_home = match on.file() {
            0 | 7 => unit.kind == array.rook,
            file => file == 4 && unit.kind == array.king && unit.is_royal(),
        };
        self.at.unmoved -= on;
        if kind_at_home && Side::BOTH.into_iter().any(is_home) {
            self.at.unmoved |= on;
        }
    }

    pub(crate) fn add(&mut self, on: Square, unit: Unit) {
        self.place(on, unit);
        self.tell(Event::Added { unit, on });
    }

    /// Adds a unit that is new to the game.
    pub(crate) fn create(&mut self, on: Square, unit: Unit) {
        self.created |= on;
        self.add(on, self.before.rules.newcomer(unit, on));
    }

    pub(crate) fn remove(&mut self, on: Square) {
        let unit = self.lift(on);
        self.tell(Event::Removed { unit, on });
    }

    /// Moves a unit that is not the mover. It cannot castle afterwards.
    pub(crate) fn displace(&mut self, from: Square, on: Square) {
        let unit = self.lift(from);
        self.at.put(on, unit);
        self.tell(Event::Returned { was: unit, from, unit, on });
    }

    /// Takes the mover to another square. After a double step it can still be captured en passant.
    pub(crate) fn send_mover(&mut self, from: Square, on: Square) {
        let (passed, unit) = (self.at.passed, self.lift(from));
        self.place(on, unit);
        if self.at.ep_pawn == from {
            (self.at.passed, self.at.ep_pawn) = (passed, on);
        }
        self.mover = Some(on);
        self.tell(Event::Returned { was: unit, from, unit, on });
    }

    /// Turns the board, or a part of it, so that all that is on a square gets to its image.
    pub(crate) fn turn(&mut self, image: fn(Square) -> Square) {
        self.at = self.at.mapped(image);
        (self.mover, self.partner) = (self.mover.map(image), self.partner.map(image));
        self.before.rules.on_turning.iter().for_each(|hook| hook(&mut self.at, image));
    }

    /// Changes the kind of the unit that has just moved or appeared.
    pub(crate) fn retype(&mut self, on: Square, kind: Kind) {
        let unit = self.at.unit(on);
        if unit.kind != kind {
            self.place(on, Unit { kind, ..unit });
            self.tell(Event::Became(Unit { kind, ..unit }));
        }
    }

    /// Changes the kind of a unit that has not moved.
    pub(crate) fn retype_other(&mut self, on: Square, kind: Kind) {
        let unit = Unit { kind, ..self.at.unit(on) };
        self.place(on, unit);
        self.tell(Event::Retyped { unit, on });
    }

    /// Changes the colour of the unit that has just moved or appeared.
    pub(crate) fn recolour(&mut self, on: Square, colour: Colour) {
        let unit = self.at.unit(on);
        if unit.colour != colour {
            self.place(on, Unit { colour, ..unit });
            self.tell(Event::Recoloured { colour, on: None });
        }
    }

    /// Gives a unit that has not moved the other colour.
    pub(crate) fn recolour_other(&mut self, on: Square) {
        let unit = self.at.unit(on);
        self.place(on, Unit { colour: !unit.colour, ..unit });
        self.tell(Event::Recoloured { colour: !unit.colour, on: Some(on) });
    }

    /// Exchanges two units, each of which keeps its role in the move.
    pub(crate) fn exchange(&mut self, one: Square, other: Square) {
        let (first, second) = (self.at.unit(one), self.at.unit(other));
        self.at.put(one, second);
        self.at.put(other, first);
        let followed = |on| {
            if on == one {
                other
            } else if on == other {
                one
            } else {
                on
            }
        };
        (self.mover, self.partner) = (self.mover.map(followed), self.partner.map(followed));
        self.at.ep_pawn = followed(self.at.ep_pawn);
        self.tell(Event::Swapped {
            one: (first.kind, one),
            other: (second.kind, other),
            is_aside: true,
        });
    }

    /// Puts a unit below a square, to return before those that wait there or after them.
    pub(crate) fn bury(&mut self, unit: Unit, on: Square, returns_first: bool) {
        let mut underworld = self.at.underworld().to_vec();
        let place = if returns_first { 0 } else { underworld.len() };
        underworld.insert(place, Buried { unit, on, keeper: on });
        self.at.set_underworld(underworld);
    }

    /// Brings back the buried units whose squares have become empty.
    pub(crate) fn raise_buried(&mut self) {
        let is_free = |at: &Position, it: &Buried| {
            !at.blocked().contains(it.on) && !at.units().contains(it.keeper)
        };
        while let Some(index) = self.at.underworld().iter().position(|it| is_free(&self.at, it)) {
            let mut underworld = self.at.underworld().to_vec();
            let Buried { unit, on, .. } = underworld.remove(index);
            self.at.set_underworld(underworld);
            self.add(on, unit);
        }
    }
}
