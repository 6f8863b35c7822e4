use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AMU"; 3],
    rule: "A mate counts only if exactly one enemy unit observed the mating unit before its move.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    // Only a check sets the field, so that other moves still lead to equal positions.
    let may_mate = rules.last_move_field(1);
    rules
        .note(move |draft| {
            let (before, from, enemy) = (draft.before, draft.step.from, !draft.side);
            let observes =
                |&on: &Square| before.is_observed_by((on.into(), enemy), from, Layer::Reach);
            let observers = before.possible_observers((before.at.sides[enemy], enemy), from);
            let is_fit = observers.into_iter().filter(observes).count() == 1;
            draft.at.set_state(may_mate, (is_fit && draft.view().in_check(enemy)).into());
        })
        .except_in_check_tests();
    rules.endings.mate_tests.push(Box::new(move |view| view.at.state(may_mate) == 1));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn the_mating_unit_must_have_been_observed_once() {
        solves_differently(
            "AMU",
            "White Ra1 Rb1 Rc1 Black Kh8 Pg7 Ph7 Pb2 Pd2 Stipulation #1",
            &["1.Ra1-a8 #"],
        );
    }
}
