use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["VogtlaenderChess", "VogtlaenderSchach", "EchecsVogtlaender"],
    glossary: &[("Vogtländer|Vogtländer Chess|Vogtländerschach", "")],
    rule: "A side is in check when it attacks the enemy king.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.check.push(Box::new(|view, side, otherwise| otherwise(view, !side)));
    Ok(())
}
