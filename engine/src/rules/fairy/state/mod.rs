//! Fairy positions and moves as data. Nothing here knows a rule.

pub(super) mod choices;
pub(super) mod fields;
mod marks;
pub(super) mod position;
pub(super) mod step;
