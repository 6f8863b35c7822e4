use super::Attribute;
use crate::board::{Colour, Traits, Unit};
use crate::rules::Event;
use crate::rules::fairy::{Bearing, Rules, Stage};

pub(super) const ATTRIBUTE: Attribute = Attribute {
    marks: Traits::HALF_NEUTRAL,
    names: ["HalfNeutral", "HalbNeutral", "DemiNeutre"],
    implies: "",
    rule: "When neutral, it takes the colour of the side that moves it. When it has a colour, \
           its next move makes it neutral.",
    install,
};

fn install(rules: &mut Rules) {
    rules.on_move(Stage::Arrive, Bearing::Harmless, |draft| {
        if let Some(on) = draft.mover.filter(|_| draft.moving.traits.has(Traits::HALF_NEUTRAL)) {
            let unit = draft.at.unit(on);
            let colour =
                if unit.colour == Colour::Neutral { draft.side.into() } else { Colour::Neutral };
            draft.at.put(on, Unit { colour, ..unit });
            draft.tell(Event::Phase(colour));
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
            "White Ka6 White HalfNeutral Se1 Bf4 Black Ke6 Pb3 Qd3 Stipulation ~1",
            &["1.Ka6-a5", "1.Ka6-a7", "1.Ka6-b6", "1.Ka6-b7", "1.hnSe1*d3=nh"],
        );
    }
}
