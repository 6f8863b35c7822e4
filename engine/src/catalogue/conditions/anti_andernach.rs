use super::andernach::{NEUTRALS, hand_over};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AntiAndernachChess", "AntiAndernachSchach", "EchecsAntiAndernach"],
    glossary: &[("Anti-Andernach", "")],
    rule: "A non-royal unit that moves without capturing passes to the opponent, after any \
           promotion. Castling changes no colour.",
    options: &[NEUTRALS],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let neutrals_change = stated.has("NeutralsChange");
    rules
        .on_move(Stage::HandOver, move |draft| {
            if draft.victim.is_none() {
                hand_over(draft, neutrals_change);
            }
            Ok(())
        })
        .only_for(|unit| !unit.is_royal())
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::EMPTIES_NO_SQUARE
                | Guarantees::AT_MOST_RECOLOURS_UNITS,
        );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "AntiAndernachChess",
            "White Kc3 Sd6 Black Kd5 Rb5 Stipulation hx1",
            &["1.Kd5-c5 Sd6*b5 x", "1.Kd5-c6 Sd6*b5 x", "1.Kd5-e5 Sd6*b5 x", "1.Kd5-e6 Sd6*b5 x"],
        );
    }
}
