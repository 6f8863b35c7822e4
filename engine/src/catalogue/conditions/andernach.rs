use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AndernachChess", "AndernachSchach", "EchecsAndernach"],
    glossary: &[("Andernach Chess|Échecs d'Andernach", "")],
    rule: "A non-royal unit that captures passes to the opponent, after any promotion.",
    options: &[NEUTRALS],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

pub(super) const NEUTRALS: Group = Group::readings(
    &[Word::own("NeutralsStay"), Word::own("NeutralsChange")],
    "Whether a neutral unit, or a half-neutral one that has just become neutral, passes too.",
);

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let neutrals_change = stated.has("NeutralsChange");
    rules
        .on_capture(Stage::HandOver, move |draft| {
            hand_over(draft, neutrals_change);
            Ok(())
        })
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CAPTURES_GAIN_NOTHING
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::CONCERNS_TWO_UNITS,
        );
    Ok(())
}

/// Gives the mover to the opponent, unless it is royal.
pub(super) fn hand_over(draft: &mut Draft, neutrals_change: bool) {
    let changes = |on: &Square| neutrals_change || draft.at.unit(*on).colour != Colour::Neutral;
    if let Some(on) = draft.non_royal_mover().filter(changes) {
        draft.recolour(on, (!draft.side).into());
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "AndernachChess",
            "White Kc3 Rb3 Black Ke5 Rb6 Pd6 Stipulation x1",
            &["1.Rb3*b6=b x"],
        );
    }
}
