use super::Attribute;
use crate::board::{Kind, Traits};
use crate::rules::fairy::walks::next_in;
use crate::rules::fairy::{Bearing, Rules, Stage};

pub(super) const ATTRIBUTE: Attribute = Attribute {
    marks: Traits::CHAMELEON,
    names: ["Chameleon", "Chamaeleon", "Cameleon"],
    implies: "",
    rule: "With each move it becomes the next of knight, bishop, rook, queen, knight. Pawns may \
           promote to chameleons.",
    install,
};

pub(crate) fn sequence(rules: &Rules) -> [Kind; 5] {
    [rules.knight, Kind::BISHOP, Kind::ROOK, Kind::QUEEN, rules.knight]
}

fn install(rules: &mut Rules) {
    rules.promotions.optional_marks = Traits::CHAMELEON;
    rules.on_move(Stage::Transform, Bearing::Harmless, |draft| {
        if let Some(on) = draft.mover.filter(|_| draft.moving.traits.has(Traits::CHAMELEON)) {
            draft.retype(on, next_in(&sequence(draft.before.rules), draft.at.kind(on)));
        }
        Ok(())
    });
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves;

    #[test]
    fn it_changes_the_play() {
        solves(
            "",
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
