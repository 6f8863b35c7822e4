//! Bounds the moves of a fairy proof game, by assigning the units on the board to those of the
//! diagram.
//!
//! Each unit of the diagram, here called a *target*, has to arise from a different unit on the board.
//! That takes at least the distance between the two, as `links.rs` reads it from the rules. So the
//! cheapest assignment costs no more than any game does, and no solution is lost by giving up a
//! position in which it costs more moves than are left.
//!
//! A rebirth costs the victim's side no move, so that under Circe every unit could get home for
//! nothing. But it takes a capture on the victim's square, and an opponent with no move to spare can
//! capture only along the shortest ways to its own targets. Likewise nobody captures any more once
//! all missing units are gone, unless victims return.
//!
//! The assignment says nothing of the units that are going to be captured. But under many rules each
//! square that the diagram leaves empty takes a move from there, as `shortcuts/fairy/distance.rs`
//! explains. The quiet steps that leave too few moves for that are not even listed.
//!
//! The bound holds for every line from a position. So the search is cut, paused and remembered just
//! as one without a plan is.

mod links;
mod matching;
mod measure;

use std::sync::Arc;

pub(crate) use links::Links;
use links::{Allowed, Place};
use measure::{Measure, Roster};

use crate::board::{BySide, Side, Square, SquareSet, Unit, at_best_speed};
use crate::limits::{self, Held, TableAccess};
use crate::problem::Task;
use crate::search::{Arrivals, PositionGuide};

/// Shorter play is over before the links could be listed.
const FEWEST_HALF_MOVES: usize = 5;
/// Longer play would not leave room in a byte for sums of distances.
const MOST_HALF_MOVES: usize = 100;

/// The links of a task whose play is of a suitable length, if its rules allow them. They are kept
/// beside the task's transposition table, for the next stage or slice.
pub(super) fn links(task: &Task, movers: &[Side], notes: &TableAccess) -> Arc<Option<Links>> {
    if task.destination.is_none() || movers.len() < FEWEST_HALF_MOVES {
        return Arc::new(None);
    }
    super::kept_or_made(notes, || Links::of(task), Links::bytes)
}

pub(crate) struct AssignmentGuide<'a> {
    links: &'a Links,
    movers: &'a [Side],
    /// For each ply, the moves that each side has from there on.
    moves_left: Vec<BySide<u8>>,
    /// How many units of each side the diagram has. Neutral units count as White's.
    wanted: BySide<usize>,
    /// The squares that the diagram leaves empty, and that only a move from there can empty.
    to_be_empty: SquareSet,
    /// The first two count White's moves and Black's. Where the sides are not separate, a third counts
    /// the moves of both.
    measures: Vec<Measure<'a>>,
    /// The unit that was last seen on each square, since looking up its form takes a while.
    seen: [Option<(Unit, Place)>; 64],
    arrivals: Option<Arrivals>,
    _links: Held,
}

impl<'a> AssignmentGuide<'a> {
    /// Returns `None` if the play is too long, or the diagram has too many units.
    pub(crate) fn new(
        links: &'a Links,
        diagram: &[(Square, Unit)],
        movers: &'a [Side],
    ) -> Option<Self> {
        if movers.len() > MOST_HALF_MOVES || diagram.len() > matching::MOST_TARGETS {
            return None;
        }
        let left = |ply: usize, side| movers[ply..].iter().filter(|&&it| it == side).count() as u8;
        let of_side = |side| diagram.iter().filter(move |(_, unit)| links::owner(*unit) == side);
        let measure = |side: Option<Side>| {
            let targets: Vec<_> = match side.filter(|_| links.has_separate_sides) {
                Some(side) => of_side(side).copied().collect(),
                None => diagram.into(),
            };
            Measure::new(links, side, targets)
        };
        let both = (!links.has_separate_sides).then_some(None);
        Some(AssignmentGuide {
            links,
            movers,
            moves_left: (0..movers.len())
                .map(|ply| BySide(Side::BOTH.map(|side| left(ply, side))))
                .collect(),
            wanted: BySide(Side::BOTH.map(|side| of_side(side).count())),
            to_be_empty: links.emptied_by_leaving
                - diagram.iter().map(|(on, _)| *on).collect::<SquareSet>(),
            measures: Side::BOTH.map(Some).into_iter().chain(both).map(measure).collect(),
            seen: [None; 64],
            arrivals: None,
            _links: Held::new(links.bytes()),
        })
    }

    /// The units of each side, or all of them twice if the sides are not separate. Returns `None` if
    /// the links do not know some unit.
    #[inline(always)]
    fn rosters(&mut self, units: impl Iterator<Item = (Square, Unit)>) -> Option<BySide<Roster>> {
        let mut rosters = BySide::<Roster>::default();
        for (on, unit) in units {
            let place = match self.seen[on.index()] {
                Some((known, place)) if known == unit => place,
                _ => self.seen[on.index()].insert((unit, self.links.place(unit, on)?)).1,
            };
            let side = if self.links.has_separate_sides { links::owner(unit) } else { Side::White };
            rosters[side].add(place, self.links.key(place));
        }
        if !self.links.has_separate_sides {
            rosters[Side::Black] = rosters[Side::White].clone();
        }
        Some(rosters)
    }

    /// What may still happen to each side's units, as far as their number shows it. Returns `None` if
    /// there are too few of them, or too many to be captured in time.
    #[inline(always)]
    fn allowed(&self, rosters: &BySide<Roster>, left: BySide<u8>) -> Option<BySide<Allowed>> {
        let (links, mut allowed) = (self.links, BySide([Allowed::ALL; 2]));
        for side in Side::BOTH {
            let (wanted, moves) = match links.has_separate_sides {
                true => (self.wanted[!side], left[side]),
                false => (self.wanted.0.iter().sum(), left[side] + left[!side]),
            };
            let surplus = rosters[!side].places.len().checked_sub(wanted)?;
            if links.loses_only_victims && surplus > moves.into() {
                return None;
            }
            allowed[side].captures = surplus > 0 || links.has_rebirths;
        }
        Some(allowed)
    }

    /// Returns `None` if the moves do not suffice, and otherwise lists the arrivals.
    #[inline(always)]
    fn survey(&mut self, ply: usize, rosters: &BySide<Roster>) -> Option<()> {
        let (left, mover) = (self.moves_left[ply], self.movers[ply]);
        let mut allowed = self.allowed(rosters, left)?;
        // Each side may confine the rebirths of the other, which may leave that with no spare move.
        let mut is_stale = BySide([true; 2]);
        for side in [!mover, mover, !mover, mover] {
            let (measure, roster) = (&mut self.measures[side as usize], &rosters[side]);
            if std::mem::take(&mut is_stale[side])
                && measure.spare_moves(roster, allowed[side], left[side])? == 0
                && self.links.confines_rebirths
            {
                let victims = measure.victims(roster, allowed[side]) & allowed[!side].rebirths;
                is_stale[!side] |= victims != allowed[!side].rebirths;
                allowed[!side].rebirths = victims;
            }
        }
        let (index, moves) = match self.links.has_separate_sides {
            true => (mover as usize, left[mover]),
            false => (2, left[mover] + left[!mover]),
        };
        let mut arrivals =
            self.measures[index].arrivals(&rosters[mover], allowed[mover], mover, moves)?;
        self.keep_moves_to_leave(&mut arrivals, rosters, ply);
        self.arrivals = Some(arrivals);
        Some(())
    }

    /// Drops the arrivals after which there are more squares to leave than half moves.
    #[inline(always)]
    fn keep_moves_to_leave(&self, arrivals: &mut Arrivals, rosters: &BySide<Roster>, ply: usize) {
        let to_leave =
            (rosters[Side::White].squares | rosters[Side::Black].squares) & self.to_be_empty;
        let later_moves = self.movers.len() - ply - 1;
        if (to_leave.len() as usize) < later_moves {
            return;
        }
        for &place in &rosters[self.movers[ply]].places {
            let from = links::square_of(place);
            // A pawn may be captured en passant, and then no move has to leave its new square.
            let is_pawn = self.links.unit(place).kind.has_double_step();
            let free = if is_pawn { SquareSet::ALL } else { !self.to_be_empty };
            arrivals[from.index()] &=
                match later_moves.checked_sub((to_leave - from).len() as usize) {
                    None => SquareSet::EMPTY,
                    Some(0) => free,
                    Some(_) => SquareSet::ALL,
                };
        }
    }
}

impl PositionGuide for AssignmentGuide<'_> {
    fn is_hopeless(&mut self, ply: usize, units: impl Iterator<Item = (Square, Unit)>) -> bool {
        limits::work(4);
        self.arrivals = None;
        at_best_speed(
            #[inline(always)]
            || self.rosters(units).is_some_and(|rosters| self.survey(ply, &rosters).is_none()),
        )
    }

    fn arrivals(&self) -> Option<&Arrivals> {
        self.arrivals.as_ref()
    }
}
