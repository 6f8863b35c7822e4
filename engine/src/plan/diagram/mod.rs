//! Plans proof games and `a=>b` by listing the strategies by which the diagram could arise.
//!
//! A strategy says of each unit of the diagram which unit it was at the start, and of each missing
//! unit where it was captured and by whom. For example: the knight on f3 came from b1, and it
//! captured the d-pawn on d4.
//!
//! Every game follows exactly one strategy, and takes at least the moves that are counted for that
//! strategy. So no solution is lost by dropping the strategies that need more moves than there are,
//! or whose moves cannot be played in any order, which `rehearsal/` finds out.
//!
//! A game that has no strategies is pruned by `tally.rs` if its moves are orthodox, and otherwise by
//! `plan/assignment/`.

mod distances;
mod guide;
mod rehearsal;
pub(super) mod room;
mod route;
mod route_cache;
mod strategy;
mod tally;
#[cfg(test)]
mod tests;

use distances::{Distances, Mobility};
use rehearsal::Rehearsals;
use route_cache::RouteCache;
use strategy::StrategyTree;
pub(super) use tally::Tally;

use super::material::Material;
use super::{MoveCounts, Span, TargetSearch};
use crate::board::{BySide, Diagram, Piece, Side, Square, SquareSet};
use crate::problem::Task;
use crate::pruning::{Pruning, Prunings};
use crate::rules::fairy::Fairy;
use crate::search::Paused;
use crate::shortcuts::Orthodoxy;

/// A unit of the diagram that is to be reached.
#[derive(Clone, Copy, Debug)]
struct Survivor {
    side: Side,
    piece: Piece,
    on: Square,
}

/// What the strategies of one search share.
struct Caches {
    distances: Distances,
    routes: RouteCache,
    /// This is `None` if rehearsals are switched off.
    rehearsals: Option<Rehearsals>,
    /// Listing a move takes so long under the rules that it pays to say first which are wanted.
    has_slow_moves: bool,
}

fn survivors(task: &Task) -> Vec<Survivor> {
    let units = task.destination.iter().flat_map(Diagram::units);
    let survivor = |(on, unit): (Square, crate::board::Unit)| {
        unit.orthodox().map(|(side, piece)| Survivor { side, piece, on })
    };
    units.filter_map(survivor).collect()
}

/// How many units each side loses. Returns `None` if a side would have to gain some.
fn losses(task: &Task) -> Option<BySide<u8>> {
    let count = |diagram: &Diagram, side| {
        diagram.units().filter(|(_, unit)| unit.colour.serves(side)).count() as u8
    };
    let end = task.destination.as_ref()?;
    let lost = |side| count(&task.setup.diagram, side).checked_sub(count(end, side));
    Some(BySide([lost(Side::White)?, lost(Side::Black)?]))
}

/// Whether listing strategies is worthwhile. It is not if most moves capture, because there are
/// then about as many strategies as games, unless the rules leave each unit few squares.
pub(super) fn suits(task: &Task, move_counts: MoveCounts) -> bool {
    losses(task).is_some_and(|BySide([white, black])| {
        let moves = move_counts.moves[Side::White] + move_counts.moves[Side::Black];
        let is_massacre = white + black > 5 && 2 * (white + black) > moves;
        let is_confined = |game: Fairy| game.rules.geometry != BySide([[SquareSet::ALL; 64]; 2]);
        (!is_massacre || task.fairy().is_some_and(is_confined))
            && white.max(black) <= route::Captures::MOST
    })
}

pub(super) fn run(
    task: &Task,
    (move_counts, orthodoxy, prunings): (MoveCounts, Orthodoxy, Prunings),
    span: Span,
    target_search: &mut impl TargetSearch,
) -> Result<(), Paused> {
    let (casts, survivors) = (Material::all(&task.setup, move_counts), survivors(task));
    let mut caches = Caches {
        distances: Distances::new(&casts[0], &survivors, orthodoxy, Mobility::of(task, orthodoxy)),
        routes: RouteCache::default(),
        rehearsals: prunings
            .has(Pruning::Rehearsal)
            .then(|| Rehearsals::resume(target_search.notes())),
        has_slow_moves: !task.is_orthodox(),
    };
    let shares = Span::first_shares(casts.len());
    let mut wanted = casts.iter().zip(shares).filter(|(_, whole)| whole.meets(span));
    let outcome = wanted.try_for_each(|(material, whole)| {
        StrategyTree::new(material, &survivors, &mut caches)
            .map_or(Ok(()), |mut tree| tree.visit(whole, span, target_search))
    });
    if let Some(rehearsals) = caches.rehearsals {
        rehearsals.shelve(target_search.notes());
    }
    outcome
}
