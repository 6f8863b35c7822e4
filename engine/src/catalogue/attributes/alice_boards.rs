use crate::catalogue::conditions::alice;
use crate::catalogue::prelude::*;

pub(crate) const FIRST: Attribute = Attribute {
    names: ["AliceA"; 3],
    rule: "It stands on the first board of `AliceChess`, as units do anyway.",
    implies: Some(&alice::ENTRY),
    sign: Sign::Default,
    ..Attribute::PLAIN
};

pub(crate) const SECOND: Attribute = Attribute {
    names: ["AliceB"; 3],
    rule: "It stands on the second. Either attribute implies the condition.",
    implies: Some(&alice::ENTRY),
    sign: Sign::Board("B"),
    ..Attribute::PLAIN
};

pub(crate) const SECOND_BOARD: Traits = SECOND.mark();
