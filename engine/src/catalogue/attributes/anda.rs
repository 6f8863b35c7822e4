use crate::catalogue::conditions::masand::gives_check;
use crate::catalogue::prelude::*;

pub(super) const ATTRIBUTE: Attribute = Attribute {
    names: ["Anda"; 3],
    rule: "When it moves and gives check itself, it becomes neutral. If it is neutral already, it \
           takes the colour of the side that has moved it.",
    install: |rules| realign_if(rules, true, |unit| unit.traits.has(MARK)),
    ..Attribute::PLAIN
};

pub(crate) const MARK: Traits = ATTRIBUTE.mark();

/// Has the units that `is_bound` accepts change after their checks, or else after their other moves.
pub(crate) fn realign_if(rules: &mut Rules, after_checks: bool, is_bound: fn(Unit) -> bool) {
    rules
        .on_move(Stage::Influence, move |draft| {
            if is_bound(draft.moving)
                && let Some(on) = draft.traveller().filter(|&on| is_bound(draft.at.unit(on)))
                && gives_check(draft, on) == after_checks
            {
                let mut unit = draft.at.unit(on);
                unit.colour = unit.colour.side().map_or(draft.side.into(), |_| Colour::Neutral);
                draft.at.put(on, unit);
                draft.tell(Event::Realigned(unit));
            }
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(Guarantees::CHANGES_NO_MORE_SQUARES);
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn it_changes_with_a_check() {
        solves_differently_with(
            "Anda",
            "White Se5 White Anda Pg6 Black Kh8 Stipulation +1",
            &["1.Se5-f7 +", "1.aPg6-g7[=na] +"],
        );
    }
}
