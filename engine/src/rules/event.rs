use crate::board::{Cell, Colour, Kind, Square, Unit};

/// One thing that happens in a move, as its notation tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// It sets out from `start`, which a rule may make another square than `from`.
    Moved {
        unit: Unit,
        from: Square,
        start: Square,
        victim: Option<Square>,
        in_passing: bool,
        to: Square,
    },
    /// The partner is named only if the move is written out.
    Castled {
        king: Kind,
        from: Square,
        to: Square,
        partner: Option<(Unit, Square, Square)>,
    },
    /// A unit goes to the square from which it castles.
    Recalled {
        unit: Unit,
        from: Square,
        to: Square,
    },
    /// Each with the square that it leaves. An aside is an effect, and not the move itself.
    Swapped {
        one: (Kind, Square),
        other: (Kind, Square),
        is_aside: bool,
    },
    Added {
        unit: Unit,
        on: Square,
    },
    Removed {
        unit: Unit,
        on: Square,
    },
    /// A unit is taken off and reborn.
    Returned {
        was: Unit,
        from: Square,
        unit: Unit,
        on: Square,
    },
    /// A pawn that had been waiting.
    Promoted {
        on: Square,
        kind: Kind,
        is_prelude: bool,
    },
    /// Without a square, this and all that follow concern the unit named last.
    Recoloured {
        colour: Colour,
        on: Option<Square>,
    },
    Became(Unit),
    /// It gains an attribute.
    Marked(Unit),
    /// A half-neutral unit's new colour.
    Phase(Colour),
    /// A sign that follows the unit named last, such as the letter of the board that it is on.
    Suffix(&'static str),
    Buried,
    /// A unit comes from the hand.
    Dropped {
        unit: Unit,
        on: Square,
    },
    /// A unit acts, and stays where it is.
    Stayed {
        unit: Unit,
        on: Square,
    },
    /// A move on a board with levels.
    Flew {
        unit: Unit,
        from: Cell,
        to: Cell,
        captures: bool,
    },
    /// A unit that is named by its code alone, such as one of a stack.
    Named(Kind),
    /// An invisible unit of this colour must have stood there.
    Presumed {
        colour: Colour,
        on: Square,
    },
    Revealed {
        unit: Unit,
        on: Square,
    },
    /// Signs that are the same in every language.
    Said(&'static str),
    /// A square that is part of what is said.
    At(Square),
}
