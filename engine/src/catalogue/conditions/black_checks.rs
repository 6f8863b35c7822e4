use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["BlackChecks", "SchwarzSchaecher", "NoirEchecs"],
    glossary: &[("Black must check", "")],
    rule: "Black must check if it can, and otherwise passes, though not twice in a row. Mate and \
           stalemate are orthodox, so a check that Black could parry only without checking is no \
           mate.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    check_or_pass(rules, " ...");
    if let Some(pass) = rules.special_moves.last_mut() {
        pass.is_ignored_in_endings = true;
    }
    rules.endings.judges_stalemate_like_mate = true;
    if rules.task.is_series {
        let has_passed = rules.last_move_field(1);
        rules.note(move |draft| {
            draft.at.set_state(has_passed, (draft.step.motion == Motion::Pass).into());
        });
        rules.look_ahead(false, move |Turn { before, ply, .. }| {
            (ply.step.motion != Motion::Pass || before.at.state(has_passed) == 0).into()
        });
    }
    Ok(())
}

/// Has Black check if it can, and pass if it cannot. A pass is written as `sign`.
pub(super) fn check_or_pass(rules: &mut Rules, sign: &'static str) {
    rules
        .add_special_move(
            Motion::Pass,
            |view, steps| {
                let anchor =
                    view.at.sides[Side::Black].first().filter(|_| view.at.to_move == Side::Black);
                steps.extend(anchor.map(|on| Step::new(Motion::Pass, on, on)));
            },
            move |draft| {
                draft.mover = None;
                draft.tell(Event::Said(sign));
                Ok(())
            },
        )
        .guarantees(Guarantees::STEPS_CHANGE_FOUR_SQUARES_AT_MOST);
    rules.look_ahead(false, |Turn { before, ply, after }| match ply.step.motion {
        _ if before.at.to_move == Side::White => Answer::Yes,
        Motion::Pass => {
            !before.find_legal(SquareSet::ALL, |it| it.motion != Motion::Pass, Test::Play)
        }
        _ => after.in_check(Side::White).into(),
    });
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn black_checks_if_it_can() {
        solves_differently(
            "BlackChecks",
            "White Ka2 Ra4 Pa5 Black Kb5 Bd4 Stipulation hx1",
            &["1. ... Ra4*d4 x"],
        );
    }

    #[test]
    fn a_pass_is_no_defence_against_stalemate() {
        plays("BlackChecks", "White Kb6 Qc1 Black Ka8", "Qc1-c7 =");
        plays("BlackChecks", "White Kb6 Qc1 Black Ka8", "Qc1-c2 - !K ...");
    }
}
