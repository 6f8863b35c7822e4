use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["BichromChess", "BichromesSchach", "Bichromatique"],
    glossary: &[("Bichrome Chess|Échecs bichrome", "")],
    rule: "Every move, and every check, leads to a square of the other shade.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    for side in Side::BOTH {
        rules.confine(side, |from, to| from.is_light() != to.is_light());
    }
    Ok(())
}
