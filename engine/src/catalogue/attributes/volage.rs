use crate::catalogue::prelude::*;

pub(crate) const ATTRIBUTE: Attribute = Attribute {
    names: ["Volage"; 3],
    rule: "The first time that it gets to a square of the other shade, by a move or a rebirth, \
           it changes colour.",
    install,
    ..Attribute::PLAIN
};

pub(crate) const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    change_with_shade(rules, |unit| unit.traits.has(MARK), |traits| traits - MARK);
}

/// Has volage units change colour when they change shade. `spent` gives a unit's traits after that.
pub(crate) fn change_with_shade(
    rules: &mut Rules,
    is_volage: impl Fn(Unit) -> bool + Copy + Send + Sync + 'static,
    spent: impl Fn(Traits) -> Traits + Copy + Send + Sync + 'static,
) {
    let change = move |draft: &mut Draft, from: Square, on: Square, owner: Side| {
        let unit = draft.at.unit(on);
        if from.is_light() != on.is_light() && is_volage(unit) && !unit.colour.serves(!owner) {
            draft.at.put(on, Unit { traits: spent(unit.traits), ..unit });
            draft.recolour(on, (!owner).into());
        }
    };
    rules.on_rebirth.push(Box::new(change));
    rules
        .on_move(Stage::Recolour, move |draft| {
            if let Some(on) = draft.traveller().filter(|_| is_volage(draft.moving)) {
                change(draft, draft.step.from, on, draft.side);
            }
            Ok(())
        })
        .only_for(is_volage)
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::EMPTIES_NO_SQUARE,
        );
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn it_changes_the_play() {
        solves_differently_with(
            "Volage",
            "White Kc5 White Volage Qb3 Qd3 Black Ke5 Rd4 Rd6 Stipulation ser-x2",
            &["1.Kc5-b5 2.vQd3*d4=b x", "1.vQd3-e3=b 2.vQb3*e3=b x", "1.vQd3-g3=b 2.vQb3*g3=b x"],
        );
    }
}
