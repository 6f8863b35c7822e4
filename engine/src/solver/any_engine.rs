//! Lets the layers above do work that is generic over the game, though they hold only a solver.

use super::Engine;
use crate::rules::fairy::{Fairy, Modelled};
use crate::rules::orthodox::Orthodox;

pub(crate) enum AnyEngine<'a> {
    Orthodox(&'a Engine<Orthodox>),
    Fairy(&'a Engine<Fairy>),
    Modelled(&'a Engine<Modelled>),
}

/// Evaluates an expression with a solver's engine, whichever game that has. It is written like a
/// closure, which cannot be generic: `with_engine!(solver, |engine| progress(engine, slice))`.
macro_rules! with_engine {
    ($solver:expr, |$engine:ident| $work:expr) => {
        match $solver.engine() {
            $crate::solver::AnyEngine::Orthodox($engine) => $work,
            $crate::solver::AnyEngine::Fairy($engine) => $work,
            $crate::solver::AnyEngine::Modelled($engine) => $work,
        }
    };
}
pub(crate) use with_engine;

impl<'a> From<&'a Engine<Orthodox>> for AnyEngine<'a> {
    fn from(engine: &'a Engine<Orthodox>) -> AnyEngine<'a> {
        AnyEngine::Orthodox(engine)
    }
}

impl<'a> From<&'a Engine<Fairy>> for AnyEngine<'a> {
    fn from(engine: &'a Engine<Fairy>) -> AnyEngine<'a> {
        AnyEngine::Fairy(engine)
    }
}

impl<'a> From<&'a Engine<Modelled>> for AnyEngine<'a> {
    fn from(engine: &'a Engine<Modelled>) -> AnyEngine<'a> {
        AnyEngine::Modelled(engine)
    }
}
