//! Who moves when, in help and series play.
//!
//! Each length that a solution may have is a stage of its own, searched from the shortest up.

use super::{Play, Stipulation};
use crate::board::Side;

/// The half moves of one stage.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub(crate) movers: Vec<Side>,
    /// How many of them are an introduction.
    pub(crate) introduction: usize,
}

impl Stipulation {
    /// Stages count from 1, and the last is the full length. In battle play, stage n is n moves.
    pub(crate) fn stages(self) -> std::ops::RangeInclusive<u16> {
        let stipulation = self;
        let last = lengths(stipulation) * stipulation.introduction.max(1);
        let first = if stipulation.exact { last + 1 - stipulation.introduction.max(1) } else { 1 };
        first..=last
    }
}

fn lengths(stipulation: Stipulation) -> u16 {
    stipulation.moves + u16::from(stipulation.half_move)
}

impl Schedule {
    pub(crate) fn of(stipulation: Stipulation, starter: Side, stage: u16) -> Schedule {
        let introductions = stipulation.introduction.max(1);
        let length = usize::from((stage - 1) / introductions + 1);
        let introduction =
            usize::from(((stage - 1) % introductions + 1).min(stipulation.introduction));

        let mut movers = vec![starter; introduction];
        let mut side = if introduction > 0 { !starter } else { starter };
        let alternating = if stipulation.series {
            movers.extend(std::iter::repeat_n(side, length));
            side = !side;
            match stipulation.play {
                Play::Direct => 0,
                Play::HelpSelf | Play::HelpReflex => 2,
                _ => 1,
            }
        } else {
            2 * length - usize::from(stipulation.half_move)
        };
        movers.extend([side, !side].into_iter().cycle().take(alternating));
        Schedule { movers, introduction }
    }

    /// The first half move that [`super::Promises`] no longer bind. The last two half moves are
    /// most of the work, and so are never shared between slices.
    pub(crate) fn frontier(&self) -> usize {
        self.movers.len().saturating_sub(2)
    }
}
