//! Rules that apply to single units. Each is installed if the diagram has a unit that it marks.

pub(super) mod alice_boards;
pub(super) mod chameleon;
pub(super) mod frischauf;
mod functionary;
pub(super) mod half_neutral;
pub(super) mod kamikaze;
mod paralysing;
mod patrol;
mod protean;
mod royal;
pub(super) mod volage;

use super::Attribute;

/// Every attribute, in the order in which Popeye writes their initials. An attribute's place in
/// this list is also its bit in a unit's traits.
pub(crate) const ATTRIBUTES: &[Attribute] = &[
    royal::ATTRIBUTE,
    kamikaze::ATTRIBUTE,
    paralysing::ATTRIBUTE,
    chameleon::ATTRIBUTE,
    volage::ATTRIBUTE,
    functionary::ATTRIBUTE,
    half_neutral::ATTRIBUTE,
    protean::ATTRIBUTE,
    patrol::ATTRIBUTE,
    frischauf::ATTRIBUTE,
    alice_boards::FIRST,
    alice_boards::SECOND,
];
