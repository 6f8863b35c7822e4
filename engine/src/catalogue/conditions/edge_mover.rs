use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["EdgeMover"; 3],
    aliases: &[
        (["WhiteEdgeMover", "WeisserRandzueger", "BlancBordCoup"], "EdgeMover White"),
        (["BlackEdgeMover", "SchwarzerRandzueger", "NoirBordCoup"], "EdgeMover Black"),
    ],
    glossary: &[("Randzüger", "BlackEdgeMover")],
    rule: "Every move of the side, and every check, ends on the edge of the board.",
    options: &[Group::BLACK_UNLESS_STATED],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    for side in stated.sides() {
        rules.confine(side, |_, to| SquareSet::EDGE.contains(to));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "BlackEdgeMover",
            "White Kf6 Rc1 Pf3 Black Kd3 Sd6 Stipulation hx1",
            &["1.Sd6-c8 Rc1*c8 x"],
        );
    }
}
