use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["DuellistChess", "Duellantenschach", "Duelliste"],
    glossary: &[("Single Combat|Échecs duel", "")],
    rule: "A side must move the unit that it moved last, for as long as that has a legal move. \
           Check is orthodox.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let duellist = BySide([rules.state_field(7), rules.state_field(7)]);
    for side in Side::BOTH {
        rules.prefer(side, false, move |view, step, side| {
            (square_from_bits(view.at.state(duellist[side])) == Some(step.from)).into()
        });
    }
    rules.note(move |draft| {
        draft.at.set_state(duellist[draft.side], square_to_bits(draft.mover));
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "DuellistChess",
            "White Kb6 Pa3 Black Kf5 Sc6 Stipulation ser-x2",
            &[
                "1.Kb6*c6 x",
                "1.Kb6-b5 2.Kb5*c6 x",
                "1.Kb6-b7 2.Kb7*c6 x",
                "1.Kb6-c5 2.Kc5*c6 x",
                "1.Kb6-c7 2.Kc7*c6 x",
            ],
        );
    }
}
