//! What the attributes share that make a hopper act on its hurdle.

use smallvec::SmallVec;

use crate::catalogue::prelude::*;
use crate::rules::fairy::Effect;
use crate::rules::fairy::walks::Routes;

/// Calls `act` with the hurdle whenever a unit with the mark has hopped. A pawn that promotes to a
/// kind of hopper gets the mark as the diagram's hoppers of that kind have it.
pub(super) fn on_hop(
    rules: &mut Rules,
    mark: Traits,
    act: fn(&mut Draft, Square) -> Result<(), Illegal>,
) -> &mut Effect {
    let earlier = rules.promotions.copied_marks;
    for unit in rules.task.units.iter().filter(|unit| unit.traits.has(mark)) {
        if !has_single_hurdles(unit.kind) {
            rules.caveats.push(Caveat::Refused(
                "Bul, Dob and HurdleColourChanging are only for units that hop over one hurdle",
            ));
        } else if unit.traits.has(earlier) && has_choice_of_hurdles(unit.kind) {
            rules.caveats.push(Caveat::Refused(
                "a hopper that turns at its hurdle may act on it in one way only",
            ));
        }
    }
    rules.promotions.copied_marks = earlier | mark;
    rules
        .on_move(Stage::Displace, move |draft| {
            if !draft.moving.traits.has(mark) {
                return Ok(());
            }
            let mut hurdles = SmallVec::<[Square; 2]>::new();
            draft.before.any_route(draft.step, draft.side, |route| {
                hurdles.extend(route.hurdles.first().filter(|it| !hurdles.contains(it)));
                false
            });
            if hurdles.is_empty() {
                return Ok(());
            }
            // A moose, for example, may get to one square over either of two hurdles.
            let hurdle = draft.choose(&hurdles)?;
            let is_there = draft.at.units().contains(hurdle) && draft.mover != Some(hurdle);
            if is_there { act(draft, hurdle) } else { Ok(()) }
        })
        .only_for(move |unit| unit.traits.has(mark))
}

pub(super) fn must_hop(unit: Unit) -> Result<(), &'static str> {
    let walks = unit.kind.halves().unwrap_or([unit.kind; 2]);
    walks.into_iter().any(|it| most_hurdles(it) > 0).then_some(()).ok_or("it is only for hoppers")
}

fn has_single_hurdles(kind: Kind) -> bool {
    kind.halves().is_none() && most_hurdles(kind) == 1
}

fn most_hurdles(walk: Kind) -> u32 {
    let routes = Square::all().flat_map(|from| Routes::list(walk, Side::White, from));
    routes.map(|route| route.hurdles.len()).max().unwrap_or(0)
}

fn has_choice_of_hurdles(kind: Kind) -> bool {
    let routes = Routes::list(kind, Side::White, Square::new(3, 3));
    routes.iter().any(|one| {
        routes.iter().any(|other| {
            one.to == other.to
                && one.hurdles != other.hurdles
                && !(one.hurdles | other.hurdles).meets(one.clear | other.clear)
        })
    })
}

/// Has the player move the hurdle to one of these squares, where a pawn promotes for its own side.
pub(super) fn push(draft: &mut Draft, hurdle: Square, arrivals: SquareSet) -> Result<(), Illegal> {
    let to = draft.choose_square(arrivals, false)?.ok_or(Illegal)?;
    draft.displace(hurdle, to);
    draft.promote(to, draft.at.unit(to).colour.side().unwrap_or(draft.side)).map(drop)
}

/// What an effect guarantees if it does no more than [`push`] a hurdle.
pub(super) const PUSHES: Guarantees = Guarantees::SPARES_OTHER_KINGS
    .union(Guarantees::NEVER_REVIVES_A_KING)
    .union(Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST);
