use super::ep_pawns::EnPassantPawns;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["DoubleMoveChess", "Doppelzugschach", "EchecsDoubleCoup"],
    glossary: &[("Double-move Chess", "")],
    rule: "A turn is two moves, which together must change the position. A pawn that made a \
           double step in the last turn may be captured en passant by the first, or by the second \
           after another such capture.",
    status: Status::Provisional(
        "Two games have this name, and the glossary does not say which it means. A side that \
         has no second move is stalemated.",
    ),
    options: &[
        Group::any(
            &[Word::own("Marseillais"), Word::own("Galvin")],
            "In the first, neither move may leave its king in check, and a check ends the turn. The \
             second has no check, and mates by capturing the king. Without either the first is \
             played, and a fault is `unclear`.",
        ),
        Group::any(&[Word::own("Balanced")], "The first turn is a single move."),
    ],
    aliases: &[(
        ["MarseillaisChess", "Marseillaisschach", "EchecsMarseillais"],
        "DoubleMoveChess Marseillais",
    )],
    concerns: &[topics::COMPOUND_MOVES],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    if stated.has("Galvin") {
        rules.end_by_capture()?;
    } else if !stated.has("Marseillais") {
        rules.caveats.push(Caveat::Doubtful("the record may mean Galvin's double-move chess"));
    }
    let (ep_pawns, is_single, is_balanced) =
        (EnPassantPawns::install(rules), rules.state_field(1), stated.has("Balanced"));
    rules.prepare(move |at| at.set_state(is_single, is_balanced.into()));
    rules
        .note(move |draft| {
            if draft.step.motion != Motion::EnPassant {
                ep_pawns.set_state(&mut draft.at, SquareSet::EMPTY);
            }
        })
        .except_in_check_tests();
    turns::install(rules, false, move |rules, legs, last| {
        let start = &legs[0].before;
        if legs.len() == 1 && start.state(is_single) == 0 && !last.checks(rules) {
            return Continuation { may_stall: true, ..Continuation::onward(last.after.clone()) };
        } else if last.after.looks_like(start) {
            return Continuation::ILLEGAL;
        }
        let double_steps =
            legs.iter().map(Leg::step).filter(|step| step.motion == Motion::DoubleStep);
        let mut end = last.after.clone();
        ep_pawns.set_state(
            &mut end,
            double_steps.map(|step| step.to).collect::<SquareSet>() - last.step().from,
        );
        end.set_state(is_single, 0);
        Continuation::end(end)
    })
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn a_check_ends_the_turn_and_must_be_parried_at_once() {
        let position = "White Ka1 Rb2 Black Kh8 Pa7";
        plays("Marseillais", position, "!Rb2-b8, !Rb2-b3,Rb3-b2 Rb2-b8 + !a7 Kh8-h7,a7-a5");
        plays("DoubleMove Galvin", position, "Rb2-b8,Rb8*h8 #");
        plays("Marseillais Balanced", position, "Rb2-b3 a7-a6,a6-a5");
    }

    #[test]
    fn both_pawns_may_be_captured_en_passant() {
        let position = "White Kh1 Pa2d2 Black Kh8 Pb4e4";
        plays(
            "Marseillais",
            position,
            "a2-a4,d2-d4 !Kh8-h7,b4*a3 ?b4*a3ep.,Kh8-h7 b4*a3ep.,e4*d3ep.",
        );
    }

    #[test]
    fn without_a_second_move_there_is_stalemate() {
        plays("Marseillais", "White Kh1 Pa3 Black Kf2 Bg1 Pa5", "=");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees_within((6, 4), "Marseillais", |board| {
            let turns = |(first, middle): (Move, Board)| {
                let is_in_passing = first.victim.is_some_and(|on| on != first.to);
                let ep_pawns = board
                    .ep_pawns
                    .iter()
                    .copied()
                    .filter(|&on| is_in_passing && Some(on) != first.victim);
                let seconds = Board { ep_pawns: ep_pawns.collect(), ..middle.again() }.legal();
                let mut ends: Vec<_> =
                    seconds.into_iter().filter(|it| it.1.men != board.men).collect();
                if middle.in_check(middle.to_move) || ends.is_empty() {
                    return vec![middle];
                }
                for (second, end) in &mut ends {
                    end.ep_pawns.extend(middle.ep_pawns.iter().filter(|&&on| on != second.from));
                }
                ends.into_iter().map(|it| it.1).collect()
            };
            board.legal().into_iter().flat_map(turns).collect()
        });
    }
}
