//! The rules of play: orthodox chess, and the core from which fairy games are put together.
//!
//! Three traits say what a game can do, each for one job. [`Game`] plays legal moves, [`Describe`]
//! tells what they did, and [`Umpire`] is for play in the dark. No condition is named here: the
//! conditions are in the catalogue, which builds on this layer.

mod describe;
mod event;
pub(crate) mod fairy;
mod game;
mod goal;
pub(crate) mod orthodox;
mod record;
mod setup;
mod umpire;

pub(crate) use describe::Describe;
pub(crate) use event::Event;
pub(crate) use game::{Game, Move, MoveId};
pub(crate) use goal::Goal;
pub(crate) use record::{Manner, MoveRecord, MoveSummary, Route};
pub(crate) use setup::{DoubleStep, Setup};
pub(crate) use umpire::Umpire;
