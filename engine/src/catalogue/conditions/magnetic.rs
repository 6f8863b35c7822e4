use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MagneticChess", "Magnetschach", "EchecsMagnetiques"],
    glossary: &[("Magnetic Chess|Échecs magnetique", "")],
    rule: "A unit that has moved acts on the nearest unit in each of the four rook directions. It \
           draws an enemy next to itself, and drives a friend as far as that can go. Kings \
           neither act nor react, and in castling the rook acts. There is no en passant. A pawn \
           has the double step from its first rank too, and promotes if it is shifted to its \
           last.",
    status: Status::Provisional(
        "The glossary's \"protected\" units are those behind a king. The mover chooses a \
         promotion, and a shifted rook cannot castle.",
    ),
    options: &[Group::first(
        &[Word::own("WithCheck"), Word::own("ByCapture")],
        "Whether check is orthodox, or a king is mated by its capture as the inventors have it.",
    )],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    if stated.has("ByCapture") {
        rules.end_by_capture()?;
    }
    rules.first_rank_advance = rules.first_rank_advance.max(2);
    rules
        .on_move(Stage::Displace, |draft| {
            draft.at.passed = SquareSet::EMPTY;
            let magnet =
                if draft.step.motion == Motion::Castling { draft.partner } else { draft.mover };
            let Some(magnet) = magnet.filter(|&on| !draft.at.royals.contains(on)) else {
                return Ok(());
            };
            for from in
                attacks::rook(magnet, draft.at.blocked()) & (draft.at.units() - draft.at.royals)
            {
                let (files, ranks) = magnet.vector_to(from);
                let onward = |on: &Square| on.offset(files.signum(), ranks.signum());
                let is_free = |on: &Square| !draft.at.blocked().contains(*on);
                let colour = draft.at.unit(from).colour;
                let to = match colour == draft.at.unit(magnet).colour {
                    true => std::iter::successors(onward(&from), onward).take_while(is_free).last(),
                    false => onward(&magnet).filter(is_free),
                };
                if let Some(to) = to {
                    draft.displace(from, to);
                    draft.promote(to, colour.side().unwrap_or(draft.side))?;
                }
            }
            Ok(())
        })
        .except_in_check_tests();
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn it_leaves_einsteins_triple_step() {
        plays("Einstein Magnetic", "White Ka3 Pg1 Black Kc8", "g1-g4");
    }

    #[test]
    fn the_inventors_example_holds() {
        plays("Magnetic", "3b4/8/3K4/q1R2rP1/3Q4/8/3b4/8", "Qd4-d5[bBd2->d4][wRc5->b5][bRf5->e5]");
    }

    #[test]
    fn kings_rooks_and_pawns_have_rules_of_their_own() {
        plays("Magnetic", "White Ke1 Rh1 Black Ka8 Sf6 Sg6", "?Ke1-f2 0-0[bSf6->f2]");
        plays("Magnetic", "White Sa1 Pb5 Pg1", "?g1-g3 Sa1-b3[wPb5->b8=R]");
        plays("Magnetic", "White Pa2 Black Pb4", "a2-a4 !b4*");
        plays("Magnetic ByCapture", "White Ka1 Black Ka3", "Ka1-a2 Ka3*a2 #");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees("Magnetic", |board| {
            let side = board.to_move;
            let mut moves = Board { ep_pawns: vec![], ..board.clone() }.moves(side);
            for from in board
                .spots(side)
                .into_iter()
                .filter(|on| board.men[on].piece == Pawn && on.1 % 7 == 0)
            {
                let advances = (1..=2)
                    .map(|times| plus(from, (0, ahead(side)), times))
                    .take_while(|&to| board.is_empty(to));
                let is_enemy = |to: &Spot| board.men.get(to).is_some_and(|it| it.side != side);
                let captures = [-1, 1]
                    .map(|file| plus(from, (file, ahead(side)), 1))
                    .into_iter()
                    .filter(is_enemy);
                moves.extend(advances.chain(captures).map(|to| Move {
                    from,
                    to,
                    victim: None,
                    promotion: None,
                }));
            }
            let shifted = |played: Move| {
                let (mut next, magnet) = (board.after(played), played.to);
                for way in [(0, 1), (0, -1), (1, 0), (-1, 0)]
                    .into_iter()
                    .filter(|_| board.men[&played.from].piece != King)
                {
                    let last_free = |next: &Board, from| {
                        (1..9).take_while(|&it| next.is_empty(plus(from, way, it))).count() as i8
                    };
                    let on = plus(magnet, way, last_free(&next, magnet) + 1);
                    if let Some(man) = next.men.get(&on).copied().filter(|it| it.piece != King) {
                        let to = if man.side == side {
                            plus(on, way, last_free(&next, on))
                        } else {
                            plus(magnet, way, 1)
                        };
                        next.men.remove(&on);
                        next.men.insert(to, man);
                    }
                }
                next.promoted()
            };
            let checks_from_behind = |next: &Board| {
                let pawns = next.spots(!side).into_iter().filter(|on| next.men[on].piece == Pawn);
                let mut seen =
                    pawns.flat_map(|on| [-1, 1].map(|file| plus(on, (file, ahead(!side)), 1)));
                seen.any(|on| {
                    next.men.get(&on).is_some_and(|it| (it.side, it.piece) == (side, King))
                })
            };
            moves
                .into_iter()
                .flat_map(shifted)
                .filter(|it| it.is_legal() && !checks_from_behind(it))
                .collect()
        });
    }
}
