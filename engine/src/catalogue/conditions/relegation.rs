use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["RelegationChess", "Degradierung", "Degradierung"],
    glossary: &[("Relegation Chess|Échecs Dégradation", "")],
    rule: "A non-royal officer that moves to its own second rank becomes a pawn.",
    options: &[Group::readings(
        &[Word::own("AlongRankToo"), Word::own("OnEntering")],
        "Whether a move along that rank counts.",
    )],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let along_too = stated.has("AlongRankToo");
    rules
        .on_move(Stage::Transfer, move |draft| {
            let second = draft.side.rank(1);
            if let Some(on) = draft.non_royal_mover()
                && on.rank() == second
                && (along_too || draft.step.from.rank() != second)
                && !draft.moving.kind.is_pawn()
            {
                draft.retype(on, Kind::PAWN);
            }
            Ok(())
        })
        .scoped(|_, side, _| SquareSet::rank(side.rank(1)))
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::EMPTIES_NO_SQUARE
                | Guarantees::CHANGES_ONLY_THE_MOVER,
        );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "RelegationChess",
            "White Kc1 Bd1 Se4 Black Ke1 Sc4 Stipulation ser-x2",
            &["1.Bd1-b3 2.Bb3*c4 x", "1.Se4-d6 2.Sd6*c4 x"],
        );
    }
}
