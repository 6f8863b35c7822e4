use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["Bicolores"; 3],
    glossary: &[("Échecs bicolores", "")],
    rule: "A king is in check from the units of its own side too.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.check.push(Box::new(|view, side, otherwise| {
        otherwise(view, side) || view.can_fell_king(side, side)
    }));
    Ok(())
}
