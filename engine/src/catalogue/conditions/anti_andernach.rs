use super::andernach::{NEUTRALS, hand_over};
use super::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AntiAndernachChess", "AntiAndernachSchach", "EchecsAntiAndernach"],
    glossary: &[("Anti-Andernach", "")],
    rule: "A non-royal unit that moves without capturing passes to the opponent, after any \
           promotion. Castling changes no colour.",
    options: &[NEUTRALS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let neutrals_change = stated.has("NeutralsChange");
    rules.on_move(Stage::Recolour, Bearing::Harmless, move |draft| {
        if draft.victim.is_none() {
            hand_over(draft, neutrals_change);
        }
        Ok(())
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves;

    #[test]
    fn it_changes_the_play() {
        solves(
            "AntiAndernachChess",
            "White Kc3 Sd6 Black Kd5 Rb5 Stipulation hx1",
            &["1.Kd5-c5 Sd6*b5 x", "1.Kd5-c6 Sd6*b5 x", "1.Kd5-e5 Sd6*b5 x", "1.Kd5-e6 Sd6*b5 x"],
        );
    }
}
