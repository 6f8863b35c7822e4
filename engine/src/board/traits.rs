//! What a unit carries besides its colour and its kind.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

/// A unit's attributes, such as royalty, and the [`Tag`]s that rules attach to it. Each attribute
/// has one bit of the lower half, and the tags share the upper half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Traits(pub(crate) u64);

impl Traits {
    pub(crate) const NONE: Traits = Traits(0);
    /// The one attribute that the rules themselves know, since check is about royal units.
    pub(crate) const ROYAL: Traits = Traits::attribute(0);
    const FIRST_TAG_BIT: u32 = 32;

    /// The attribute that has this place in the catalogue. The catalogue calls this in constants,
    /// so one attribute too many is an error when Galley is compiled.
    pub(crate) const fn attribute(place: usize) -> Traits {
        assert!(place < Traits::FIRST_TAG_BIT as usize, "a unit has no room for more attributes");
        Traits(1 << place)
    }

    pub(crate) const fn has(self, any: Traits) -> bool {
        self.0 & any.0 != 0
    }

    /// These traits without their tags, as a diagram could state them.
    pub(crate) fn attributes(self) -> Traits {
        Traits(self.0 & ((1 << Traits::FIRST_TAG_BIT) - 1))
    }

    /// Yields each bit that is set as a value of its own.
    pub(crate) fn each(self) -> impl Iterator<Item = Traits> {
        (0..u64::BITS).map(|bit| Traits(1 << bit)).filter(move |&it| self.has(it))
    }
}

/// A small number that one rule attaches to every unit, such as the square from which the unit
/// last moved. It starts at zero, and goes wherever its unit goes.
#[derive(Clone, Copy)]
pub(crate) struct Tag {
    shift: u32,
    bits: u32,
}

impl Tag {
    /// A tag of up to eight bits that follows the bits already `taken`, if a unit has room for it.
    pub(crate) fn after(taken: u32, bits: u32) -> Option<Tag> {
        let shift = Traits::FIRST_TAG_BIT + taken;
        (bits <= u8::BITS && shift + bits <= u64::BITS).then_some(Tag { shift, bits })
    }

    pub(crate) fn read(self, traits: Traits) -> u8 {
        (traits.0 >> self.shift & ((1 << self.bits) - 1)) as u8
    }

    /// # Panics
    ///
    /// If the value is too large for the tag, since it would spill into another rule's bits.
    pub(crate) fn write(self, traits: Traits, value: u8) -> Traits {
        assert!(
            u64::from(value) >> self.bits == 0,
            "{value} overflows a tag of {} bits",
            self.bits
        );
        Traits(traits.0 ^ u64::from(self.read(traits) ^ value) << self.shift)
    }
}

impl BitAnd for Traits {
    type Output = Traits;

    fn bitand(self, other: Traits) -> Traits {
        Traits(self.0 & other.0)
    }
}

impl BitOr for Traits {
    type Output = Traits;

    fn bitor(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }
}

impl BitXor for Traits {
    type Output = Traits;

    fn bitxor(self, other: Traits) -> Traits {
        Traits(self.0 ^ other.0)
    }
}

impl Sub for Traits {
    type Output = Traits;

    fn sub(self, other: Traits) -> Traits {
        Traits(self.0 & !other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_leave_one_another_and_the_attributes_alone() {
        let [first, last] = [0, 24].map(|taken| Tag::after(taken, 8).unwrap());
        let traits = last.write(first.write(Traits::ROYAL, 255), 129);
        assert_eq!((first.read(traits), last.read(traits)), (255, 129));
        assert_eq!(traits.attributes(), Traits::ROYAL);
        assert!(Tag::after(25, 8).is_none());
    }

    #[test]
    #[should_panic = "overflows a tag"]
    fn a_value_that_is_too_large_for_its_tag_is_an_error() {
        Tag::after(0, 2).unwrap().write(Traits::NONE, 4);
    }
}
