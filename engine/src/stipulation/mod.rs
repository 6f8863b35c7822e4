//! What a problem asks for.

mod restrictions;
mod schedule;

use std::fmt;

pub(crate) use restrictions::{NonTrivial, Restrictions};
pub(crate) use schedule::Schedule;

use crate::board::Side;
use crate::rules::Goal;

/// What is to be achieved, how, and in how many moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stipulation {
    /// The `N` of `N->`: moves by the other side before the series starts.
    pub(crate) introduction: u16,
    /// Shorter solutions do not count.
    pub(crate) exact: bool,
    pub(crate) series: bool,
    pub(crate) play: Play,
    pub(crate) goal: Goal,
    pub(crate) moves: u16,
    /// The `.5` of `h#2.5`.
    pub(crate) half_move: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Play {
    Direct,
    /// The defender is forced to reach the goal.
    Selfplay,
    /// Either side must reach the goal whenever it can.
    Reflex,
    /// Only the defender must.
    SemiReflex,
    Help,
    HelpSelf,
    HelpReflex,
}

impl Play {
    /// Longer prefixes come first, so that the first match is the right one.
    pub(crate) const PREFIXES: [(&str, Play); 7] = [
        ("semi-r", Play::SemiReflex),
        ("hs", Play::HelpSelf),
        ("hr", Play::HelpReflex),
        ("h", Play::Help),
        ("s", Play::Selfplay),
        ("r", Play::Reflex),
        ("", Play::Direct),
    ];

    pub(crate) fn is_helped(self) -> bool {
        matches!(self, Play::Help | Play::HelpSelf | Play::HelpReflex)
    }
}

impl Stipulation {
    /// The longest stipulation, in moves, introduction included.
    pub(crate) const LONGEST: u16 = 499;

    /// Whether one side resists, so that a solution is a key and not a line.
    pub(crate) fn is_battle(self) -> bool {
        !self.series && !self.play.is_helped() && !self.goal.is_diagram()
    }

    /// The side that makes the first move, introduction included.
    pub(crate) fn starter(self) -> Side {
        let numbered_first = match (self.play, self.goal, self.series) {
            (_, Goal::ProofGame, _) => Side::White,
            (Play::Direct, Goal::AToB, false) | (Play::Help, _, _) => Side::Black,
            (Play::HelpSelf | Play::HelpReflex, _, true) => Side::Black,
            _ => Side::White,
        };
        if self.starts_late() || self.introduction > 0 { !numbered_first } else { numbered_first }
    }

    /// Whether play begins with the second half of move 1. A proof game's odd half move comes
    /// at its end instead.
    pub(crate) fn starts_late(self) -> bool {
        self.half_move && !self.goal.is_diagram()
    }

    /// For help play, the same without its first half move; for a series, its ending alone.
    pub(crate) fn shortened(self) -> Option<Stipulation> {
        if self.is_battle() || self.goal.is_diagram() && !self.series || self.introduction > 0 {
            return None;
        }
        if !self.series {
            let moves = if self.half_move { self.moves } else { self.moves - 1 };
            let shorter = Stipulation { moves, half_move: !self.half_move, ..self };
            return (moves > 0 || shorter.half_move).then_some(shorter);
        }
        let (play, moves) = match self.play {
            Play::Direct => return None,
            Play::Help if self.goal.is_diagram() => (Play::Direct, 0),
            Play::Help => (Play::Help, 0),
            Play::Selfplay => (Play::HelpSelf, 0),
            Play::Reflex | Play::SemiReflex => (Play::HelpReflex, 0),
            Play::HelpSelf | Play::HelpReflex => (self.play, 1),
        };
        Some(Stipulation { series: false, play, moves, half_move: moves == 0, ..self })
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.exact {
            f.write_str("exact-")?;
        }
        if self.introduction > 0 {
            write!(f, "{}->", self.introduction)?;
        }
        if self.series {
            f.write_str("ser-")?;
        }
        for (prefix, _) in Play::PREFIXES.iter().filter(|(_, play)| *play == self.play) {
            f.write_str(prefix)?;
        }
        f.write_str(self.goal.symbol())?;
        if let Goal::Target(square) = self.goal {
            write!(f, "{square}")?;
        }
        write!(f, "{}{}", self.moves, if self.half_move { ".5" } else { "" })
    }
}
