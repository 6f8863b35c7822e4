use smallvec::SmallVec;

use crate::catalogue::prelude::*;

pub(super) const ATTRIBUTE: Attribute = Attribute {
    names: ["Magic", "Magisch", "Magique"],
    rule: "A unit changes colour whenever a move brings it under the observation of a magic unit \
           anew, and not if that observation only goes on along the same line. Two new \
           observations cancel out. Royal, neutral and magic units never change.",
    install,
    ..Attribute::PLAIN
};

const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    rules
        .on_move(Stage::LeaveBehind, |draft| {
            for on in newly_observed(draft) {
                draft.recolour_other(on);
            }
            Ok(())
        })
        .guarantees(Guarantees::LEAVES_CHECK_ALONE | Guarantees::ALLOWS_QUIET_MOVES);
}

/// The units that may change colour.
fn susceptible(at: &Position) -> SquareSet {
    (at.sides[Side::White] ^ at.sides[Side::Black]) - at.royals - at.with_trait(MARK)
}

/// The units that the move has brought under an odd number of new observations.
fn newly_observed(draft: &Draft) -> SquareSet {
    let (view, before) = (draft.view().for_observation(), draft.before.for_observation());
    let mut odd = SquareSet::EMPTY;
    for magic in view.at.with_trait(MARK) {
        for target in in_sight(view, magic) & susceptible(view.at) {
            if is_undisturbed(draft, magic, target) {
                continue;
            }
            let mut lines = lines_between(view, magic, target);
            // If both have moved, as in a swap, the line may be the same but its direction is not.
            if !lines.is_empty()
                && let Some((was_on, saw)) = origin(draft, magic).zip(origin(draft, target))
                && (was_on == magic || saw == target)
                && susceptible(before.at).contains(saw)
            {
                for earlier in lines_between(before, was_on, saw) {
                    let is_same =
                        |&it: &SquareSet| (it - earlier).is_empty() || (earlier - it).is_empty();
                    if let Some(index) = lines.iter().position(is_same) {
                        lines.swap_remove(index);
                    }
                }
            }
            if lines.len() % 2 == 1 {
                odd = odd ^ target;
            }
        }
    }
    odd
}

/// Whether the move has surely changed nothing between two units, since it has touched none of
/// the routes from one to the other. That needs observation to depend on those routes alone.
fn is_undisturbed(draft: &Draft, magic: Square, target: Square) -> bool {
    let (view, was) = (draft.view(), draft.before.at);
    let kind = view.at.kind(magic);
    let touched =
        was.changes(view.at) | (was.holes ^ view.at.holes) | draft.step.from | draft.step.to;
    view.rules.guarantee(Guarantees::KEEPS_POWERS | Guarantees::UNRESTRAINED_CHECKS)
        && !touched.meets(SquareSet::of(magic) | target)
        && (was.kind(magic), was.traits(target)) == (kind, view.at.traits(target))
        && sides_of(view.at, magic).all(|side| {
            let routes = view.routes(kind, side);
            kind.halves().is_none()
                && !routes.roams()
                && routes.against(magic, target).iter().all(|it| !it.concerns().meets(touched))
        })
}

fn sides_of(at: &Position, on: Square) -> impl Iterator<Item = Side> {
    Side::BOTH.into_iter().filter(move |&side| at.sides[side].contains(on))
}

/// Includes every square that the unit observes.
fn in_sight(view: View, magic: Square) -> SquareSet {
    let mut seen = SquareSet::EMPTY;
    for side in sides_of(view.at, magic) {
        view.any_power(magic, side, |power| {
            seen |= view.possible_victims(power, side);
            false
        });
    }
    seen
}

/// The squares of each way by which one unit observes another, with both its ends. When either
/// unit moves along the line, the new squares include the old ones, or are among them.
fn lines_between(view: View, magic: Square, target: Square) -> SmallVec<[SquareSet; 2]> {
    let (mut lines, ends) = (SmallVec::new(), SquareSet::of(magic) | target);
    for side in sides_of(view.at, magic) {
        view.any_observation((magic.into(), side), target, Layer::Playable, |step, _| {
            if step.motion == Motion::EnPassant {
                return false;
            }
            view.any_route(step, side, |route| {
                let line = (route.concerns() - route.to) | ends;
                let copies = if lines.contains(&line) { 0 } else { route.tracks.into() };
                lines.extend(std::iter::repeat_n(line, copies));
                false
            });
            lines.extend(lines.is_empty().then_some(ends));
            false
        });
    }
    lines
}

/// Where a unit stood before the move, unless it is new to the board.
fn origin(draft: &Draft, on: Square) -> Option<Square> {
    let (was, is, Step { from, other, .. }) = (draft.before.at, &draft.at, draft.step);
    if draft.mover == Some(on) {
        return Some(from);
    } else if draft.partner == Some(on) {
        return Some(other);
    }
    let others = was.units() - from - draft.partner.map_or(from, |_| other);
    let has_stayed = |on: Square| {
        let is_victim = draft.victim.is_some() && on == other;
        (others & is.units()).contains(on) && !is_victim && draft.mover != Some(on)
    };
    // A unit that has neither moved nor stayed has been reborn or displaced.
    let is_source = |&it: &Square| !has_stayed(it) && was.kind(it) == is.kind(on);
    if has_stayed(on) { Some(on) } else { others.into_iter().find(is_source) }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves, solves_differently_with};

    #[test]
    fn only_a_new_line_changes_the_colour() {
        solves_differently_with(
            "Magic",
            "White Magic Rb1 Black Pb3 Pa2 Pe1 White DUc1 Stipulation ~1",
            &["1.mRb1*b3", "1.mRb1-a1[a2=w]", "1.mRb1-b2[a2=w]"],
        );
    }

    #[test]
    fn a_unit_changes_when_it_comes_under_observation() {
        solves_differently_with(
            "Magic",
            "White Magic Sa1 White Pb2 Stipulation ~1",
            &["1.b2-b3[b3=b]", "1.b2-b4", "1.mSa1-b3", "1.mSa1-c2"],
        );
    }

    #[test]
    fn two_new_observations_cancel_out() {
        solves(
            "",
            "White Magic Sa1d4 White Pb2 Stipulation zb31",
            &["1.b2-b3 z", "1.mSa1-b3 z", "1.mSd4-b3 z"],
        );
    }

    #[test]
    fn a_neutral_magic_unit_observes_once() {
        plays("", "White Pb2 Neutral Magic Sa1", "b2-b3[b3=b]");
    }
}
