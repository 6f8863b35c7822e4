use crate::catalogue::prelude::*;

pub(crate) const ATTRIBUTE: Attribute = Attribute {
    names: ["Royal", "Koeniglich", "Royale"],
    rule: "It is checked and mated in place of a king.",
    ..Attribute::PLAIN
};

// The rules know this attribute by its place in the catalogue.
const _: () = assert!(ATTRIBUTE.mark().0 == Traits::ROYAL.0);
