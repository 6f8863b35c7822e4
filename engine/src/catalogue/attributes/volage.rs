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
    rules
        .on_move(Stage::Recolour, |draft| {
            if let Some(on) = draft.mover.filter(|on| on.is_light() != draft.step.from.is_light()) {
                change_sides(draft, on, !draft.side);
            }
            Ok(())
        })
        .guarantees(Guarantees::LEAVES_CHECK_ALONE | Guarantees::CHANGES_NO_MORE_SQUARES);
}

/// Does nothing to a unit that is not volage.
pub(crate) fn change_sides(draft: &mut Draft, on: Square, to: Side) {
    let unit = draft.at.unit(on);
    if unit.traits.has(MARK) && !unit.colour.serves(to) {
        draft.at.put(on, Unit { traits: unit.traits - MARK, ..unit });
        draft.recolour(on, to.into());
    }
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
