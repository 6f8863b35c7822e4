use super::follow_my_leader::prefer_by_last_move;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SynchronMover"; 3],
    aliases: &[
        (
            ["WhiteSynchronMover", "WeisserSynchronZueger", "BlancSynchronCoup"],
            "SynchronMover White",
        ),
        (
            ["BlackSynchronMover", "SchwarzerSynchronZueger", "NoirSynchronCoup"],
            "SynchronMover Black",
        ),
    ],
    glossary: &[("Synchronzüger", "")],
    rule: "If the side can make a move of the same length and direction as the last move, it \
           must.",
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
        |[from, to], step| step.from.vector_to(step.to) == from.vector_to(to),
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "WhiteSynchronMover",
            "White Ke5 Rc2 Rd1 Black Kc3 Sc1 Stipulation hx1",
            &["1.Kc3-b3 Rd1*c1 x"],
        );
    }

    #[test]
    fn a_stated_double_step_is_the_last_move() {
        plays(
            "WhiteSynchronMover",
            "White Rc5 Black Pg5 Option EnPassant g7g6g5",
            "!Rc5-c4 Rc5-c3",
        );
    }
}
