use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["MagicSquares", "MagischeFelder", "CaseMagique"],
    glossary: &[("Magic Square|Magisches Feld", "")],
    takes: Takes::Squares,
    rule: "A non-royal unit that moves to one of the listed squares changes colour, after any \
           promotion.",
    options: &[Group::first(
        &[Word::TYPE_1, Word::TYPE_2],
        "It changes after a rebirth by Anticirce, or before.",
    )],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let squares = stated.squares()?;
    let stage = if stated.has("Type2") { Stage::Arrive } else { Stage::Recolour };
    rules.on_move(stage, Bearing::Harmless, move |draft| {
        let arrived: SquareSet = draft.mover.into_iter().chain(draft.partner).collect();
        for on in (arrived & squares) - draft.at.royals {
            draft.recolour(on, !draft.at.unit(on).colour);
        }
        Ok(())
    });
    Ok(())
}
