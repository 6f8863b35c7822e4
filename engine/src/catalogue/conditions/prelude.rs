//! What conditions are written with.

pub(super) use crate::board::{
    BySide, Colour, Floor, Kind, Names, Side, Square, SquareSet, Tag, Traits, Unit, attacks,
};
pub(super) use crate::catalogue::attributes::chameleon::sequence as chameleon_sequence;
pub(super) use crate::catalogue::attributes::volage;
pub(super) use crate::catalogue::entry::{Entry, Group, Status, Takes, Word};
pub(super) use crate::catalogue::models::turns::{self, Continuation, Leg};
pub(super) use crate::catalogue::stated::{Stated, kinds_in, numbers_in, squares_in};
pub(super) use crate::rules::fairy::walks::next_in;
pub(super) use crate::rules::fairy::{
    Aftermath, Answer, Bearing, Buried, Caveat, Concerned, Draft, Forbids, Illegal, Layer,
    Lookahead, Motion, PendingPromotion, Position, Power, Powers, Rules, Scope, Stage, StateField,
    Step, Steps, Test, Touch, Turn, View, promotion, square_from_bits, square_to_bits,
};
pub(super) use crate::rules::{Event, Goal};
