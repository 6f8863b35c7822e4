//! The games whose moves or positions are of another kind: turns of several moves, stacks, space,
//! and play in the dark. Each is a [`crate::rules::fairy::Model`], which a condition installs.

pub(super) mod invisibles;
pub(super) mod kriegspiel;
pub(super) mod orders;
pub(super) mod space;
pub(super) mod stacks;
pub(super) mod turns;
mod worlds;
