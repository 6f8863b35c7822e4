//! The names that nearly every condition and attribute imports.

pub(super) use crate::board::{
    BySide, Colour, Floor, Kind, Names, Side, Square, SquareSet, Tag, Traits, Unit, attacks,
};
pub(super) use crate::catalogue::attributes::volage;
pub(super) use crate::catalogue::entry::{Entry, Group, Status, Takes, Word};
pub(super) use crate::catalogue::models::turns::{self, Continuation, Leg};
pub(super) use crate::catalogue::stated::{
    Stated, kinds_in, listed_squares, numbers_in, squares_in,
};
pub(super) use crate::catalogue::{Attribute, Sign, topics};
pub(super) use crate::rules::fairy::walks::next_in;
pub(super) use crate::rules::fairy::{
    Answer, Buried, Caveat, Draft, GameArray, Guarantees, Illegal, Layer, Motion, PendingPromotion,
    Position, Power, Powers, Rules, Stage, StateField, Step, Steps, Test, Turn, View,
    square_from_bits, square_to_bits,
};
pub(super) use crate::rules::{Event, Goal};
