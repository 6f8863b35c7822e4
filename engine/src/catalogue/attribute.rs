//! What the catalogue says of an attribute: its names, how it is written and how to install it.

use super::{ATTRIBUTES, Entry};
use crate::board::{Names, Traits, Unit};
use crate::rules::fairy::Rules;

pub(crate) struct Attribute {
    pub(crate) names: Names,
    /// Its definition, for users.
    pub(crate) rule: &'static str,
    /// The condition that it calls for, if any.
    pub(crate) implies: Option<&'static Entry>,
    pub(crate) sign: Sign,
    /// Tells why a unit of the diagram cannot have the attribute, if it cannot.
    pub(crate) fits: fn(Unit) -> Result<(), &'static str>,
    pub(crate) install: fn(&mut Rules),
}

/// How notation shows that a unit has an attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sign {
    /// The capitals of the attribute's name stand before the piece, as in `hnS` for a
    /// `HalfNeutral` knight.
    Initials,
    /// The attribute says on which board the unit stands, and this is the letter of that board.
    Board(&'static str),
    /// The attribute says what holds for any unit without another one, so it leaves no mark.
    Default,
}

impl Attribute {
    /// The values for the fields that an attribute leaves out.
    pub(super) const PLAIN: Attribute = Attribute {
        names: [""; 3],
        rule: "",
        implies: None,
        sign: Sign::Initials,
        fits: |_| Ok(()),
        install: |_| {},
    };

    /// The attribute's bit in a unit's traits. It is looked up by name, so use it in a constant.
    pub(crate) const fn mark(&self) -> Traits {
        let mut place = 0;
        while !ATTRIBUTES[place].names[0].eq_ignore_ascii_case(self.names[0]) {
            place += 1;
        }
        self.mark_at(place)
    }

    const fn mark_at(&self, place: usize) -> Traits {
        if matches!(self.sign, Sign::Default) { Traits::NONE } else { Traits::attribute(place) }
    }

    /// Every attribute, with its bit in a unit's traits.
    pub(crate) fn all() -> impl Iterator<Item = (&'static Attribute, Traits)> {
        const { Traits::attribute(ATTRIBUTES.len() - 1) };
        ATTRIBUTES.iter().enumerate().map(|(place, it)| (it, it.mark_at(place)))
    }

    /// The attributes that are among these traits.
    pub(crate) fn among(traits: Traits) -> impl Iterator<Item = &'static Attribute> {
        Attribute::all().filter(move |(_, mark)| traits.has(*mark)).map(|(it, _)| it)
    }
}
