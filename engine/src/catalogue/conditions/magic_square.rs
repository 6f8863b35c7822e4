use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MagicSquares", "MagischeFelder", "CaseMagique"],
    glossary: &[("Magic Square|Magisches Feld", "")],
    takes: Takes::Squares,
    rule: "A non-royal unit that moves to one of the listed squares changes colour, after any \
           promotion.",
    options: &[Group::first(
        &[Word::TYPE_1, Word::TYPE_2],
        "It changes after a rebirth by Anticirce, or before.",
    )],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let squares = stated.squares()?;
    let stage = if stated.has("Type2") { Stage::Arrive } else { Stage::Recolour };
    rules
        .on_move(stage, move |draft| {
            let arrived: SquareSet = draft.moved().collect();
            for on in (arrived & squares) - draft.at.royals {
                draft.recolour(on, !draft.at.unit(on).colour);
            }
            Ok(())
        })
        .scoped(move |_, _, _| squares)
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::EMPTIES_NO_SQUARE
                | Guarantees::AT_MOST_RECOLOURS_UNITS,
        );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "MagicSquares c4d5e4b5c6",
            "White Ke5 Rb4 Black Ke1 Re4 Stipulation ~1",
            &["1.Ke5*e4", "1.Ke5-d5", "1.Ke5-d6", "1.Ke5-f5", "1.Ke5-f6"],
        );
    }
}
