use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["RelayBatonChess", "Stafettenschach", "EchecsRelais"],
    glossary: &[("Relay Baton Chess", "")],
    rule: "The unit that a side moved last holds its baton, and hands it on when another moves. \
           It may then not move again unless no other can, though it still checks. Nobody holds \
           the baton in the diagram. A promoted pawn is the same unit, and castling is the king's \
           move.",
    status: Status::Provisional(
        "The holder may go on moving, also one that got the baton back. A reborn unit is the \
         same unit.",
    ),
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

const HOLDER: u8 = 1;
const RETIRED: u8 = 2;

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let state = rules.tag(2);
    for side in Side::BOTH {
        rules.prefer(side, false, move |view, step, _| {
            (step.motion == Motion::Drop || view.at.tag(state, step.from) != RETIRED).into()
        });
    }
    rules
        .note(move |draft| {
            for on in draft.at.sides[draft.side] {
                if draft.mover == Some(on) {
                    draft.at.set_tag(state, on, HOLDER);
                } else if draft.at.tag(state, on) == HOLDER && draft.step.motion != Motion::Pass {
                    draft.at.set_tag(state, on, RETIRED);
                }
            }
        })
        .except_in_check_tests();
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn a_unit_that_has_handed_on_rests_while_another_can_move() {
        plays(
            "RelayBaton",
            "White Rb1 Pa3 Black Kh8 Pa5",
            "Rb1-g1 Kh8-h7 ?Rg1-g2 a3-a4 !Kh7-g7 Kh7-h6 Rg1-g2",
        );
        plays("RelayBaton", "White Rb1 Pa2 Black Kh8", "Rb1-g1 Kh8-h7 a2-a3 !Kh7-g7 Kh7-h6 !Rg1");
        plays("RelayBaton", "White Sb1 Pa7 Black Kh6", "Sb1-c3 Kh6-h5 a7-a8=R Kh5-h6 !Sc3 Ra8-a1");
        plays("RelayBaton", "White Ke1 Rh1 Pa2 Black Ka8", "0-0 Ka8-a7 a2-a3 Ka7-a6 !Kg1 Rf1-f2");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        let (holder, retired) = ((1, 0), (2, 0));
        agrees("RelayBaton", |board| {
            let mut legal = board.legal();
            if legal.iter().any(|(it, _)| board.men[&it.from].note != retired) {
                legal.retain(|(it, _)| board.men[&it.from].note != retired);
            }
            for (played, next) in &mut legal {
                for (on, man) in next.men.iter_mut().filter(|it| it.1.side == board.to_move) {
                    man.note = if *on == played.to {
                        holder
                    } else if man.note == holder {
                        retired
                    } else {
                        man.note
                    };
                }
            }
            legal.into_iter().map(|it| it.1).collect()
        });
    }
}
