use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["BrunnerChess", "BrunnerSchach", "EchecsBrunner"],
    rule: "An attack on a king is a check only if the capture of the king would not leave the \
           capturer's side in check. So a pinned unit gives no check off its line.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules
        .on_capture(Stage::Judge, |draft| {
            if takes_king(draft) && draft.view().in_check(draft.side) {
                Err(Illegal)
            } else {
                Ok(())
            }
        })
        .guarantees(Guarantees::KEEPS_THE_BOARD);
    Ok(())
}

/// Where kings are ordinary units, the last unit of each kind counts as one. Each nested test for
/// check has one king or one unit fewer on the board, so the questions come to an end.
fn takes_king(draft: &Draft) -> bool {
    let (before, after) = (draft.before.at, &draft.at);
    let was_last = |victim: Unit| after.of_kind(!draft.side, victim.kind).is_empty();
    if before.royals.any() || draft.before.rules.kings_are_royal {
        after.count_royals(Colour::Neutral) < before.count_royals(Colour::Neutral)
    } else {
        after.units().len() < before.units().len() && draft.victim.is_some_and(was_last)
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "BrunnerChess",
            "White Ke1 Bb4 Qd3 Black Ke3 Qe4 Stipulation hx1",
            &["1.Ke3-d4 Qd3*e4 + x", "1.Ke3-f3 Qd3*e4 + x", "1.Ke3-f4 + Qd3*e4 + x"],
        );
    }

    #[test]
    fn a_pinned_unit_gives_no_check() {
        plays("BrunnerChess", "White Ka1 Ra4 Black Kh5 Ra8", "Ra4-a5 - ?Kh5-g5");
    }
}
