use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["LostPieces", "VerloreneSteine", "PiecesPerdues"],
    rule: "After every move, each non-royal unit of the opponent is removed that would be mated \
           if it were the only royal unit on the board. In the moves that are imagined for this \
           test, nothing is lost. A threat begins with the removals that a move of the defender \
           would make.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let (is_imagined, has_begun) = (rules.state_field(1), rules.state_field(1));
    rules
        .on_move(Stage::Influence, move |draft| {
            if draft.is_unfinished {
                return Ok(());
            }
            draft.at.set_state(has_begun, 1);
            draft.at.to_move = !draft.player();
            for on in lost_units(draft.view(), is_imagined) {
                draft.remove(on);
            }
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(Guarantees::AT_MOST_REMOVES_UNITS);
    rules.on_null_move.push(Box::new(move |rules, at| {
        // Set play starts from the diagram as it is.
        if at.state(has_begun) == 0 {
            return;
        }
        for on in lost_units(View::new(rules, at), is_imagined) {
            at.clear(on);
            at.unmoved -= on;
        }
    }));
    Ok(())
}

/// The lost units of the side to move. `is_imagined` is set in the positions that the test makes up.
fn lost_units(view: View, is_imagined: StateField) -> SquareSet {
    let (at, side) = (view.at, view.at.to_move);
    if at.state(is_imagined) != 0 {
        return SquareSet::EMPTY;
    }
    let needs_attacker =
        view.rules.guarantee(Guarantees::USUAL_CHECK | Guarantees::SPARES_OTHER_KINGS);
    let is_safe = |on| {
        needs_attacker && view.possible_observers((at.sides[!side] - on, !side), on).is_empty()
    };
    let is_mated = |on: Square| {
        let mut imagined = at.clone();
        imagined.royals = on.into();
        imagined.set_state(is_imagined, 1);
        view.rules.settle(view.of(&imagined).is_mate())
    };
    (at.sides[side] - at.royals).into_iter().filter(|&on| !is_safe(on) && is_mated(on)).collect()
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn a_unit_that_cannot_escape_is_removed() {
        solves_differently(
            "LostPieces",
            "White Sa1 Black Pa5 White Pa4 Stipulation ~1",
            &["1.Sa1-b3[-bPa5]", "1.Sa1-c2"],
        );
    }

    #[test]
    fn one_that_can_be_defended_stays() {
        plays("LostPieces", "White Sa1 Pa4 Black Pa5 Rb8", "Sa1-b3");
    }
}
