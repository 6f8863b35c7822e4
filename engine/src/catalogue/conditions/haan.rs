use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["HaanerChess", "HaanerSchach", "Haan"],
    glossary: &[("Haaner Chess", "")],
    rule: "Every square that a unit leaves becomes a hole.",
    options: &[Group::readings(
        &[Word::own("VictimLeavesHole"), Word::own("VictimLeavesNone")],
        "Whether the square of a pawn taken en passant becomes one too.",
    )],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let victim_leaves_hole = stated.has("VictimLeavesHole");
    rules
        .on_move(Stage::Depart, move |draft| {
            let Step { from, other, motion, .. } = draft.step;
            let has_second =
                motion == Motion::Castling || motion == Motion::EnPassant && victim_leaves_hole;
            let left = SquareSet::of(from) | if has_second { other } else { from };
            draft.at.holes |= left - draft.at.units();
            Ok(())
        })
        .guarantees(Guarantees::ONLY_LEAVES_BEHIND | Guarantees::CHANGES_NO_MORE_SQUARES);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "HaanerChess",
            "White Kb5 Pc5 Ra5 Black Ke2 Rb6 Bc4 Stipulation ser-x2",
            &[
                "1.Kb5*b6 x",
                "1.Kb5*c4 x",
                "1.Kb5-a4 2.c5*b6 x",
                "1.Kb5-b4 2.Kb4*c4 x",
                "1.Kb5-b4 2.c5*b6 x",
            ],
        );
    }
}
