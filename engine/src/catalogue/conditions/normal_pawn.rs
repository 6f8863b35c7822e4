use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["NormalPawn", "NormalBauern", "PionNormale"],
    rule: "A pawn on its own first rank advances one square, captures and checks. Otherwise it \
           does none of these.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.first_rank_advance = rules.first_rank_advance.max(1);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "NormalPawn",
            "White Ke1 Pg1 Rb2 Be4 Black Kc5 Pf2 Stipulation x1",
            &["1.Ke1*f2 x", "1.Rb2*f2 x", "1.g1*f2 x"],
        );
    }
}
