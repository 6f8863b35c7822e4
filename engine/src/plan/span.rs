//! Names parts of a planner's tree by ranges of numbers, without knowing the tree's shape.
//!
//! The numbers are called points. The root has them all, and each decision divides its points
//! evenly among its choices: a decision with the points 0..90 and three choices gives them 0..30,
//! 30..60 and 60..90. A target sits at the first point of its leaf. So any span of points names a
//! set of targets, and if the span is cut in two, each of those targets lies in exactly one half.

use serde::{Deserialize, Serialize};

pub(crate) type Point = u128;

/// The points from `from` up to `to`, which is not included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Span {
    pub(crate) from: Point,
    pub(crate) to: Point,
}

#[cfg(test)]
thread_local! {
    /// Lets tests make the points run out early.
    pub(super) static POINT_BITS: std::cell::Cell<u32> = const { std::cell::Cell::new(Point::BITS) };
}

impl Span {
    pub(crate) const ALL: Span = Span { from: 0, to: Point::MAX };

    /// Divides all points among the choices of the first decision, of which there are only a few.
    pub(super) fn first_shares(choices: usize) -> impl Iterator<Item = Span> {
        let whole = Span::ALL;
        #[cfg(test)]
        let whole = Span { to: whole.to >> (Point::BITS - POINT_BITS.get().max(5)), ..whole };
        whole.shares(choices).into_iter().flatten()
    }

    pub(crate) fn width(self) -> Point {
        self.to.saturating_sub(self.from)
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        (self.from..self.to).contains(&point)
    }

    pub(super) fn meets(self, other: Span) -> bool {
        self.from.max(other.from) < self.to.min(other.to)
    }

    /// Divides the span among the choices of a decision, or returns `None` if it has too few
    /// points. The caller then leaves the decision open. That loses no solution, since it only
    /// makes a target that more lines fit.
    pub(super) fn shares(self, choices: usize) -> Option<impl Iterator<Item = Span>> {
        let each = self.width() / choices.max(1) as Point;
        let share = move |index: usize| {
            let from = self.from + each * index as Point;
            Span { from, to: from + each }
        };
        (each > 0).then(|| (0..choices).map(share))
    }
}
