use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["LosingChess", "Schlagschach", "QuiPerdGagne"],
    glossary: &[("Losing Chess|Losing Game|Qui perd gagne", "")],
    rule: "A side that can capture must. There is no check, kings are ordinary units, and pawns \
           may promote to them.",
    options: &[Group::readings(
        &[Word::own("WithCastling"), Word::own("WithoutCastling")],
        "Whether kings castle.",
    )],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    if matches!(rules.task.goal, Goal::Mate | Goal::Check) {
        return Err("there is no check, so the goal cannot be check or mate".into());
    }
    rules.depose_kings()?;
    for side in Side::BOTH {
        rules.prefer(side, false, |_, step, _| step.captures().into());
    }
    if stated.has("WithoutCastling") {
        rules.forbid_castling();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "LosingChess",
            "White Kc5 Sd4 Rd2 Sa1 Black Ka5 Sf3 Pf4 Stipulation ser-x2",
            &["1.Sd4*f3 x"],
        );
    }
}
