use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["HaanerChess", "HaanerSchach", "Haan"],
    glossary: &[("Haaner Chess", "")],
    rule: "Every square that a unit leaves becomes a hole.",
    options: &[Group::readings(
        &[Word::own("VictimLeavesHole"), Word::own("VictimLeavesNone")],
        "Whether the square of a pawn taken en passant becomes one too.",
    )],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let victim_leaves_hole = stated.has("VictimLeavesHole");
    rules.on_move(Stage::Depart, Bearing::Harmless, move |draft| {
        let Step { from, other, motion, .. } = draft.step;
        let has_second =
            motion == Motion::Castling || motion == Motion::EnPassant && victim_leaves_hole;
        let left = SquareSet::of(from) | if has_second { other } else { from };
        draft.at.holes |= left - draft.at.units();
        Ok(())
    });
    Ok(())
}
