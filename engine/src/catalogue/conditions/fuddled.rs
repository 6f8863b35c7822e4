use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["FuddledMen"; 3],
    glossary: &[("Fuddled Men", "")],
    rule: "The units that a side moved last rest during its next move, and meanwhile give no \
           check.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let resting = BySide([rules.state_field(14), rules.state_field(14)]);
    rules.note(move |draft| {
        let own = |on: &Square| {
            draft.step.motion != Motion::Swap || draft.at.sides[draft.side].contains(*on)
        };
        let [mover, partner] =
            [draft.mover, draft.partner].map(|on| square_to_bits(on.filter(own)));
        draft.at.set_state(resting[draft.player()], partner << 7 | mover);
    });
    rules.bar_from_moving(move |view, on, side| {
        let bits = view.at.state(resting[side]);
        [bits, bits >> 7].map(square_from_bits).contains(&Some(on))
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "FuddledMen",
            "White Ke6 Sd2 Black Kd4 Qa5 Stipulation hx1",
            &["1.Qa5-f5 Ke6*f5 x"],
        );
    }
}
