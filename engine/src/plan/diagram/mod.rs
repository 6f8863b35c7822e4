//! Plans proof games and `a=>b`: lists the strategies by which the diagram could arise.
//!
//! A strategy says of each unit of the diagram which unit it was at the start, and of each
//! missing unit where it was captured and by whom. Every game has exactly one strategy, and needs
//! at least the moves that are counted for it, so dropping the overdrawn ones loses no solution.

mod atlas;
mod legs;
mod play;
mod rehearsal;
mod route;
mod strategy;
mod tally;

use atlas::Atlas;
use strategy::Strategist;
pub(super) use tally::Tally;

use super::cast::Cast;
use super::{Clock, Director, Span};
use crate::board::{BySide, Diagram, Piece, Side, Square};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::search::Paused;
use crate::shortcuts::Orthodoxy;

/// A unit of the diagram that is to be reached.
#[derive(Clone, Copy, Debug)]
struct Survivor {
    side: Side,
    piece: Piece,
    on: Square,
}

fn survivors(task: &Task) -> Vec<Survivor> {
    let units = task.destination.iter().flat_map(Diagram::units);
    let survivor = |(on, unit): (Square, crate::board::Unit)| {
        unit.orthodox().map(|(side, piece)| Survivor { side, piece, on })
    };
    units.filter_map(survivor).collect()
}

/// How many units each side loses, unless one would have to gain some.
fn losses(task: &Task) -> Option<BySide<u8>> {
    let count = |diagram: &Diagram, side| {
        diagram.units().filter(|(_, unit)| unit.colour.serves(side)).count() as u8
    };
    let end = task.destination.as_ref()?;
    let lost = |side| count(&task.setup.diagram, side).checked_sub(count(end, side));
    Some(BySide([lost(Side::White)?, lost(Side::Black)?]))
}

/// Where most moves capture, there are about as many strategies as games.
pub(super) fn suits(task: &Task, clock: Clock) -> bool {
    losses(task).is_some_and(|BySide([white, black])| {
        let moves = clock.moves[Side::White] + clock.moves[Side::Black];
        let is_massacre = white + black > 5 && 2 * (white + black) > moves;
        !is_massacre && white.max(black) <= route::Errands::MOST
    })
}

pub(super) fn run(
    task: &Task,
    (clock, orthodoxy, prunings): (Clock, Orthodoxy, Prunings),
    span: Span,
    director: &mut impl Director,
) -> Result<(), Paused> {
    let (casts, survivors) = (Cast::all(&task.setup, clock), survivors(task));
    let mut atlas = Atlas::new(&casts[0], &survivors, orthodoxy);
    let mut legs = legs::Legs::default();
    let shares = Span::first_shares(casts.len());
    for (cast, whole) in casts.iter().zip(shares).filter(|(_, whole)| whole.meets(span)) {
        let Some(mut strategist) = Strategist::new(cast, &survivors, &mut atlas) else { continue };
        strategist.visit(whole, span, director, &mut |atlas, strategy, director, batch| {
            director.play(&mut play::Play::new(cast, strategy, atlas, &mut legs, prunings), batch)
        })?;
    }
    Ok(())
}
