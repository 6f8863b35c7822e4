use super::transmuting_kings::transmute;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SuperTransmutingKing"; 3],
    aliases: &[
        (
            [
                "WhiteSuperTransmutingKing",
                "WeisserSuperTransmutierenderKoenig",
                "BlancSuperRoiTransmute",
            ],
            "SuperTransmutingKing White",
        ),
        (
            [
                "BlackSuperTransmutingKing",
                "SchwarzerSuperTransmutierenderKoenig",
                "NoirSuperRoiTransmute",
            ],
            "SuperTransmutingKing Black",
        ),
    ],
    glossary: &[("Supertransmuting Kings|Supertransmutierende Könige", "")],
    rule: "An attacked king must move at once, as a kind that attacks it, and then becomes an \
           ordinary unit of that kind for good. Its side plays on without a king. It is mated if \
           it has no such move.",
    options: &[Group::SIDES],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    transmute(rules, stated, false)?;
    rules.may_lack_kings = true;
    let bound = BySide(Side::BOTH.map(|side| stated.sides().contains(&side)));
    // Whether a king is attacked may depend on the enemy's other steps, as in Back Home, and those
    // depend on whether the enemy king is attacked.
    let exemptions = BySide([rules.exemption(), rules.exemption()]);
    let must_transmute = move |view: View, side: Side| {
        let is_attacked = |view: View| {
            let mut kings = view.at.royals_of(side).into_iter();
            kings.any(|king| view.is_observed(king, !side, Layer::Playable))
        };
        bound[side] && view.without(exemptions[side]).is_some_and(is_attacked)
    };
    rules
        .extend_steps(move |view, from, side, steps| {
            if !view.at.royals.contains(from) && must_transmute(view, side) {
                steps.clear();
            }
        })
        .guarantees(Guarantees::ADDS_NO_STEPS | Guarantees::KEEPS_FLIGHTS);
    // A later rule may add swaps, which are no moves of the attacker's kind.
    rules
        .filter_steps(move |view, step, side| {
            step.motion != Motion::Swap || !must_transmute(view, side)
        })
        .guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    rules
        .on_move(Stage::Depart, move |draft| match draft.mover {
            Some(on) if draft.moving.is_royal() && bound[draft.side] => abdicate(draft, on),
            _ => Ok(()),
        })
        .except_in_check_tests()
        .guarantees(Guarantees::CHANGES_NO_MORE_SQUARES | Guarantees::ALLOWS_QUIET_MOVES);
    // The core would forbid every move that leaves one king fewer, so this rule takes that over.
    // Unlike a test of `require`, it must see each step of a move that has several.
    if !std::mem::replace(&mut rules.kings_may_be_captured, true) {
        rules
            .on_move(Stage::Judge, |draft| keeps_other_kings(draft).then_some(()).ok_or(Illegal))
            .except_in_check_tests()
            .guarantees(Guarantees::KEEPS_THE_BOARD);
    }
    Ok(())
}

/// Whether no king is lost, except a mover that stays on the board as an ordinary unit.
fn keeps_other_kings(draft: &Draft) -> bool {
    let is_ordinary = |on| !draft.at.royals.contains(on);
    let has_abdicated = draft.moving.is_royal() && draft.mover.is_some_and(is_ordinary);
    let count = |at: &Position| at.count_royals(Colour::Neutral);
    count(&draft.at) + usize::from(has_abdicated) >= count(draft.before.at)
}

/// If the king that has moved to `on` was attacked, it becomes the kind as which it moved.
fn abdicate(draft: &mut Draft, on: Square) -> Result<(), Illegal> {
    let Draft { before, step, side, .. } = *draft;
    let mut kinds = before.observing_kinds(step.from, !side, Layer::Playable);
    let makes_step = |kind: &Kind| {
        let mut steps = Steps::new();
        before.push_steps(
            step.from,
            side,
            before.own_power(step.from).moving_as(*kind),
            &mut steps,
        );
        steps.iter().any(|it| (it.to, it.other) == (step.to, step.other))
    };
    // Another rule may have altered the step, so that no walk explains it.
    if kinds.iter().any(makes_step) {
        kinds.retain(|kind| makes_step(kind));
    }
    if !kinds.is_empty() {
        let (kind, king) = (draft.choose(&kinds)?, draft.at.unit(on));
        let unit = Unit { kind, traits: king.traits - Traits::ROYAL, ..king };
        draft.place(on, unit);
        draft.tell(Event::Became(unit));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn only_the_attacked_king_moves_and_it_stays_what_it_moved_as() {
        solves_differently(
            "WhiteSuperTransmutingKing",
            "White Ka1 Pa2 Black Sb3 Stipulation ~1",
            &["1.Ka1*b3=S", "1.Ka1-c2=S"],
        );
    }

    #[test]
    fn a_move_that_two_attackers_have_may_be_made_as_either() {
        solves_differently(
            "WhiteSuperTransmutingKing",
            "White Ka1 Black Ra2 Qb1 Stipulation x1",
            &["1.Ka1*a2=Q x", "1.Ka1*a2=R x", "1.Ka1*b1=Q x", "1.Ka1*b1=R x"],
        );
    }
}
