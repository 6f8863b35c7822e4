use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["NullMoves", "NullZuege", "CoupsVides"],
    rule: "A side may pass, unless the half move before was a pass. Mate and stalemate are judged \
           without passes. It serves to find tries that fail only for want of a tempo. Popeye has \
           it as an option.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    if rules.special_moves.iter().any(|it| it.motion == Motion::Pass) {
        return Err("another condition says when a side passes".into());
    }
    let has_passed = rules.last_move_field(1);
    rules
        .add_move_without_unit(
            Motion::Pass,
            move |view| view.at.state(has_passed) == 0,
            |draft| draft.tell(Event::Said(" ...")),
        )
        .guarantees(Guarantees::MOVES_NOTHING);
    rules.note(move |draft| {
        draft.at.set_state(has_passed, (draft.step.motion == Motion::Pass).into());
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_side_may_pass_but_not_after_a_pass() {
        solves_differently(
            "NullMoves",
            "White Pg4 Black Pb6 Stipulation h~1",
            &["1. ... g4-g5", "1.b6-b5 ...", "1.b6-b5 g4-g5"],
        );
    }

    #[test]
    fn a_side_that_can_only_pass_is_stalemated() {
        solves_differently(
            "NullMoves",
            "White Kf7 Pg6 Black Kh8 Stipulation ser-=1",
            &["1. ... =", "1.Kf7-f8 ="],
        );
    }
}
