use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["VogtlaenderChess", "VogtlaenderSchach", "EchecsVogtlaender"],
    glossary: &[("Vogtländer|Vogtländer Chess|Vogtländerschach", "")],
    rule: "A side is in check when it attacks the enemy king.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.check.push(Box::new(|view, side, otherwise| otherwise(view, !side)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "VogtlaenderChess",
            "White Kb3 Pa2 Qd3 Sc1 Black Kc6 Pb6 Ba1 Stipulation ser-x2",
            &["1.Qd3-b1 2.Qb1*a1 x", "1.Qd3-d4 2.Qd4*a1 x"],
        );
    }
}
