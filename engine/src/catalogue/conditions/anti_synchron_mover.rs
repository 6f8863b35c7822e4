use super::follow_my_leader::prefer_by_last_move;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AntiSynchronMover"; 3],
    aliases: &[
        (
            ["WhiteAntiSynchronMover", "WeisserAntiSynchronZueger", "BlancAntiSynchronCoup"],
            "AntiSynchronMover White",
        ),
        (
            ["BlackAntiSynchronMover", "SchwarzerAntiSynchronZueger", "NoirAntiSynchronCoup"],
            "AntiSynchronMover Black",
        ),
    ],
    glossary: &[("Antisynchronzüger", "")],
    rule: "If the side can make a move of the same length as the last move, and in the opposite \
           direction, it must.",
    options: &[Group::BLACK_UNLESS_STATED],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    prefer_by_last_move(
        rules,
        stated,
        |last| last.from,
        |[from, to], step| step.from.vector_to(step.to) == to.vector_to(from),
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "WhiteAntiSynchronMover",
            "White Kc2 Qe6 Pd5 Black Ke4 Pb2 Stipulation hx1",
            &["1.Ke4-f4 Kc2*b2 x"],
        );
    }
}
