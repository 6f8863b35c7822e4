use super::andernach::{NEUTRALS, hand_over};
use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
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
