use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["CheckingZigzag", "Schachzickzack", "CheckingZigzag"],
    glossary: &[("Checking Zigzag", "")],
    rule: "Black must check if it can, and otherwise passes. White may neither capture nor check, \
           except to mate.",
    status: Status::Provisional(
        "No published definition is known, so this reading is unconfirmed. A \
         check that Black could parry only without checking is no mate.",
    ),
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules
        .filter_steps(|_, step, side| side == Side::Black || !step.captures())
        .guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    rules
        .add_special_move(
            Motion::Pass,
            |view, steps| {
                let anchor =
                    view.at.sides[Side::Black].first().filter(|_| view.at.to_move == Side::Black);
                steps.extend(anchor.map(|on| Step::new(Motion::Pass, on, on)));
            },
            |draft| {
                draft.mover = None;
                draft.tell(Event::Said("pass"));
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
    rules.look_ahead(true, |Turn { before, after, .. }| {
        if before.at.to_move == Side::Black || !after.in_check(Side::Black) {
            return Answer::Yes;
        }
        after.deeper().map_or(Answer::Undecided, View::is_mate)
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn black_checks_or_passes() {
        let position = "White Kb4 Rh1 Black Ka8 Pa7 Ph5";
        plays(
            "CheckingZigzag",
            position,
            "!Rh1*h5 Rh1-g1 !pass !h5 a7-a5 + !Kb4*a5 Kb4-b5 pass !Rg1-g8 Kb5-b6 pass Rg1-g8 #",
        );
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees("CheckingZigzag", |board| {
            if board.to_move == White {
                return board.legal_where(|it, next| {
                    it.victim.is_none() && (!next.in_check(Black) || next.is_mate())
                });
            }
            let checks = board.legal_where(|_, next| next.in_check(White));
            if checks.is_empty() && !board.in_check(Black) { vec![board.again()] } else { checks }
        });
    }
}
