use crate::catalogue::prelude::*;

pub(crate) const ATTRIBUTE: Attribute = Attribute {
    names: ["Frischauf"; 3],
    rule: "It counts as promoted, for `Circe Frischauf`.",
    ..Attribute::PLAIN
};

pub(crate) const MARK: Traits = ATTRIBUTE.mark();
