use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["FunctionaryChess", "BeamtenSchach", "EchecsFonctionnaire"],
    glossary: &[("Functionary Chess|Fonctionnaires", "")],
    rule: "A unit moves, captures and checks only while an enemy unit observes it.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.immobilise(Layer::Armed, is_idle);
    Ok(())
}

pub(crate) fn is_idle(view: View, on: Square, side: Side) -> bool {
    !view.is_observed(on, !side, Layer::Untied)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "FunctionaryChess",
            "White Ka6 Qf6 Qa1 Black Ke3 Rb1 Stipulation ser-x2",
            &["1.Qa1*b1 x", "1.Qa1-b2 2.Qb2*b1 x"],
        );
    }
}
