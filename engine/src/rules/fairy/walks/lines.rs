//! Describes a walk by its straight lines, for conditions that change the shape of the board.

use super::pattern::{FAR, Gait, Leap, Limit, Pattern, Track};
use super::table::WALKS;
use super::tracks::directions;
use crate::board::Kind;

/// A direction in which a unit leaps or rides.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub(crate) leap: Leap,
    pub(crate) rides: bool,
}

impl Kind {
    pub(crate) const UNICORN: Kind = Kind::coded("UN");

    fn patterns(self) -> &'static [Pattern] {
        WALKS[self.walk()].patterns
    }

    /// The straight lines along which it moves quietly, whatever else it does.
    pub(crate) fn lines(self) -> impl Iterator<Item = Line> {
        let lines = |pattern: &Pattern| match *pattern {
            Pattern::Along(Track::Straight(leaps), Gait::Free(most))
            | Pattern::Quiet(&Pattern::Along(Track::Straight(leaps), Gait::Free(most))) => {
                directions(leaps)
                    .into_iter()
                    .map(|leap| Line { leap, rides: most == FAR })
                    .collect()
            }
            _ => vec![],
        };
        self.patterns().iter().flat_map(lines)
    }

    /// Whether [`Kind::lines`] describes all its moves and captures.
    pub(crate) fn is_leaper_or_rider(self) -> bool {
        let is_line =
            |it: &Pattern| matches!(it, Pattern::Along(Track::Straight(_), Gait::Free(1 | FAR)));
        self.halves().is_none() && !self.borrows() && self.patterns().iter().all(is_line)
    }

    /// Whether its walk is still defined where opposite edges are joined, as on a cylinder.
    pub(crate) fn ignores_edges(self) -> bool {
        fn fits(pattern: &Pattern) -> bool {
            use Track::{Directed, Mao, Moa, Rose, Straight};
            match *pattern {
                Pattern::Along(track, _) => {
                    matches!(track, Straight(_) | Directed(_) | Mao | Moa | Rose)
                }
                Pattern::Advance(steps) => steps.iter().all(|step| step.0 == 0),
                Pattern::PawnCapture(_) | Pattern::MarinePawnCapture => true,
                Pattern::Quiet(inner)
                | Pattern::Capture(inner)
                | Pattern::Where(Limit::AsPawn | Limit::AsReversePawn, inner) => fits(inner),
                _ => false,
            }
        }
        self.halves().is_none() && self.patterns().iter().all(fits)
    }
}
