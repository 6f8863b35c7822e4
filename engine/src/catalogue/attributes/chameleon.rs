use crate::catalogue::prelude::*;

pub(crate) const ATTRIBUTE: Attribute = Attribute {
    names: ["Chameleon", "Chamaeleon", "Cameleon"],
    rule: "With each move it becomes the next of knight, bishop, rook, queen, knight. Pawns may \
           promote to chameleons.",
    install,
    ..Attribute::PLAIN
};

pub(crate) const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    rules.promotions.optional_marks = MARK;
    change_if(rules, |unit| unit.traits.has(MARK));
}

pub(crate) fn change_if(
    rules: &mut Rules,
    is_chameleon: impl Fn(Unit) -> bool + Copy + Send + Sync + 'static,
) {
    rules
        .on_move(Stage::Transform, move |draft| {
            if let Some(on) = draft.traveller().filter(|_| is_chameleon(draft.moving)) {
                draft.retype(on, draft.before.rules.next_in_cycle(draft.at.kind(on)));
            }
            Ok(())
        })
        .only_for(is_chameleon)
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::CHANGES_ONLY_THE_MOVER,
        );
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn it_changes_the_play() {
        solves_differently_with(
            "Chameleon",
            "White Kc2 White Chameleon Ra6 Black Ke3 Pd2 Sc4 Stipulation +1",
            &[
                "1.cRa6-a3=cQ +",
                "1.cRa6-a7=cQ +",
                "1.cRa6-b6=cQ +",
                "1.cRa6-e6=cQ +",
                "1.cRa6-h6=cQ +",
            ],
        );
    }
}
