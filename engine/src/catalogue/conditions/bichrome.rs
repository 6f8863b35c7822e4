use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["BichromChess", "BichromesSchach", "Bichromatique"],
    glossary: &[("Bichrome Chess|Échecs bichrome", "")],
    rule: "Every move, and every check, leads to a square of the other shade.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    for side in Side::BOTH {
        rules.confine(side, |from, to| from.is_light() != to.is_light());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "BichromChess",
            "White Kd1 Pa6 Rb1 Black Kf6 Bc2 Se3 Stipulation ~1",
            &["1.Kd1-c1", "1.Kd1-d2", "1.Kd1-e1"],
        );
    }
}
