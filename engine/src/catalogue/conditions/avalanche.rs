use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AvalancheChess", "AvalancheSchach", "EchecsAvalanche"],
    glossary: &[("Avalanche Chess|Avalanche Schach|Échecs avalanche", "")],
    rule: "After a legal move the side must push an enemy pawn one square forwards, if any can \
           go. Its owner chooses its promotion. There is no en passant.",
    status: Status::Provisional(
        "A push that checks the pusher is illegal. Against resistance that holds if any \
         promotion would, and the owner promotes at the start of its next move.",
    ),
    options: &[Group::any(&[Word::own("Balanced")], "White's first move has no push.")],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let is_resisted = rules.task.has_defender && rules.promotions.chooser.is_none();
    let (is_balanced, is_excused) = (stated.has("Balanced"), rules.state_field(1));
    rules.prepare(move |at| at.set_state(is_excused, is_balanced.into()));
    rules.has_joint_moves = true;
    if is_resisted {
        rules
            .pending_promotions
            .push(Box::new(|view| view.due_promotions(view.at.to_move, |_| true)));
    }
    rules
        .on_move(Stage::Influence, move |draft| {
            let (side, at) = (draft.side, &mut draft.at);
            at.passed = SquareSet::EMPTY;
            if side == Side::White && at.state(is_excused) == 1 {
                at.set_state(is_excused, 0);
                return Ok(());
            }
            let pawns = at.of_kind(!side, Kind::PAWN) - SquareSet::END_RANKS;
            let arrivals = pawns.advanced(!side) - at.blocked();
            if draft.view().in_check(side) {
                return Err(Illegal);
            } else if arrivals.is_empty() {
                return Ok(());
            }
            let on = draft.choose_square(arrivals, false)?.ok_or(Illegal)?;
            draft.displace(on.offset(0, side.forward()).ok_or(Illegal)?, on);
            match is_resisted {
                true if draft.view().may_promote_with_check(!side) => Err(Illegal),
                true => Ok(()),
                false => draft.promote(on, !side).map(drop),
            }
        })
        .except_in_check_tests();
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{ARRAY, counts, plays};

    #[test]
    fn the_array_has_the_known_number_of_turns() {
        counts("Avalanche", ARRAY, &[160, 27488]);
        counts("Avalanche Balanced", ARRAY, &[20]);
    }

    #[test]
    fn the_owner_promotes_and_no_push_may_check_the_pusher() {
        plays(
            "Avalanche",
            "White Kg1 Black Kh8 Pa2",
            "!Kg1-f1 !Kg1-h1 Kg1-g2[bPa2->a1] !Kh8 [a1=S]Sa1-b3",
        );
        let helped = "White Kg1 Black Kh8 Pa2 Stipulation h#0.5";
        plays("Avalanche", helped, "!Kg1-f1[bPa2->a1=Q] Kg1-f1[bPa2->a1=S]");
        plays("Avalanche", "White Ka1 Sh1 Black Kh8 Ra8 Pb2", "+ !Sh1");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees("Avalanche", |board| {
            let enemy = !board.to_move;
            board.with_effect(|_, next| {
                let (next, way) = (Board { ep_pawns: vec![], ..next }, (0, ahead(enemy)));
                let can_go =
                    |on: &Spot| next.men[on].piece == Pawn && next.is_empty(plus(*on, way, 1));
                let push = |from| {
                    let pushed = next.after(Move {
                        from,
                        to: plus(from, way, 1),
                        victim: None,
                        promotion: None,
                    });
                    pushed.again().promoted()
                };
                let pushes: Vec<_> =
                    next.spots(enemy).into_iter().filter(can_go).flat_map(push).collect();
                if pushes.is_empty() || !next.is_legal() { vec![next] } else { pushes }
            })
        });
    }
}
