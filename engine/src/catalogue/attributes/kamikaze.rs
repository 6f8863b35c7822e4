use crate::catalogue::prelude::*;

pub(crate) const ATTRIBUTE: Attribute = Attribute {
    names: ["Kamikaze"; 3],
    rule: "When it captures, it leaves the board too. In Circe it is reborn, before its victim.",
    install: |rules| {
        if !rules.task.concerns(topics::REBIRTH_OF_KAMIKAZES) {
            perish_if(rules, |draft| draft.moving.traits.has(MARK));
        }
    },
    ..Attribute::PLAIN
};

pub(crate) const MARK: Traits = ATTRIBUTE.mark();

pub(crate) fn perish_if(rules: &mut Rules, is_kamikaze: fn(&Draft) -> bool) {
    rules
        .on_capture(Stage::Perish, move |draft| {
            if let Some(on) = draft.mover.filter(|_| is_kamikaze(draft)) {
                draft.remove(on);
            }
            Ok(())
        })
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::CONCERNS_TWO_UNITS,
        );
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn it_changes_the_play() {
        solves_differently_with(
            "Kamikaze",
            "White Kf6 White Kamikaze Qa5 Pf3 Black Kb2 Qf2 Qb4 Stipulation +1",
            &["1.kQa5-a1 +", "1.kQa5-a2 +", "1.kQa5-a3 +", "1.kQa5-e5 +"],
        );
    }
}
