use super::Attribute;
use crate::board::{Side, Square, Traits, Unit};
use crate::rules::fairy::{Bearing, Draft, Rules, Stage};

pub(super) const ATTRIBUTE: Attribute = Attribute {
    marks: Traits::VOLAGE,
    names: ["Volage"; 3],
    implies: "",
    rule: "The first time that it gets to a square of the other shade, by a move or a rebirth, \
           it changes colour.",
    install,
};

fn install(rules: &mut Rules) {
    rules.on_move(Stage::Recolour, Bearing::Harmless, |draft| {
        if let Some(on) = draft.mover.filter(|on| on.is_light() != draft.step.from.is_light()) {
            change_sides(draft, on, !draft.side);
        }
        Ok(())
    });
}

/// Does nothing to a unit that is not volage.
pub(crate) fn change_sides(draft: &mut Draft, on: Square, to: Side) {
    let unit = draft.at.unit(on);
    if unit.traits.has(Traits::VOLAGE) && !unit.colour.serves(to) {
        draft.at.put(on, Unit { traits: unit.traits - Traits::VOLAGE, ..unit });
        draft.recolour(on, to.into());
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves;

    #[test]
    fn it_changes_the_play() {
        solves(
            "",
            "White Kc5 White Volage Qb3 Qd3 Black Ke5 Rd4 Rd6 Stipulation ser-x2",
            &["1.Kc5-b5 2.vQd3*d4=b x", "1.vQd3-e3=b 2.vQb3*e3=b x", "1.vQd3-g3=b 2.vQb3*g3=b x"],
        );
    }
}
