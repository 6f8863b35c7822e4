use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["FollowMyLeader"; 3],
    aliases: &[
        (
            ["WhiteFollowMyLeader", "WeisserVerfolgungszueger", "BlancPoursuite"],
            "FollowMyLeader White",
        ),
        (
            ["BlackFollowMyLeader", "SchwarzerVerfolgungszueger", "NoirPoursuite"],
            "FollowMyLeader Black",
        ),
    ],
    rule: "If the side can move to the square that the last move vacated, it must.",
    options: &[Group::BLACK_UNLESS_STATED],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    // A unit that sets out from its Circe square has vacated that square last.
    prefer_by_last_move(rules, stated, |last| last.start, |[vacated, _], step| step.to == vacated);
    Ok(())
}

/// Has the stated sides prefer the steps that `fits` accepts, which is given the departure and the
/// arrival of the last move. In a series, that move is the side's own.
pub(super) fn prefer_by_last_move(
    rules: &mut Rules,
    stated: &Stated,
    departure: fn(Step) -> Square,
    fits: fn([Square; 2], Step) -> bool,
) {
    let last_move = rules.last_move_field(14);
    let as_bits = |from, to| square_to_bits(Some(from)) << 7 | square_to_bits(Some(to));
    if let Some(step) = rules.task.setup.double_step {
        rules.prepare(move |at| at.set_state(last_move, as_bits(step.from, step.to)));
    }
    rules
        .note(move |draft| {
            let (from, Step { to, motion, .. }) = (departure(draft.step), draft.step);
            draft.at.set_state(last_move, if motion.is_special() { 0 } else { as_bits(from, to) });
        })
        .except_in_check_tests();
    for side in stated.sides() {
        rules.prefer(side, false, move |view, step, _| {
            let bits = view.at.state(last_move);
            let squares = square_from_bits(bits >> 7).zip(square_from_bits(bits));
            squares.is_some_and(|last| !step.motion.is_special() && fits(last.into(), step)).into()
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "WhiteFollowMyLeader",
            "White Ke2 Qa1 Qd6 Black Ke5 Rd4 Stipulation hx1",
            &["1.Ke5*d6 Qa1*d4 + x"],
        );
    }
}
