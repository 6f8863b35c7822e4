use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["FunctionaryChess", "BeamtenSchach", "EchecsFonctionnaire"],
    glossary: &[("Functionary Chess|Fonctionnaires", "")],
    rule: "A unit moves, captures and checks only while an enemy unit observes it.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.immobilise(Layer::Armed, is_idle);
    Ok(())
}

pub(in crate::fairy) fn is_idle(view: View, on: Square, side: Side) -> bool {
    !view.is_observed(on, !side, Layer::Untied)
}
