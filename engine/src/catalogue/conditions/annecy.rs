use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AnnecyChess", "AnnecySchach", "EchecsAnneciens"],
    glossary: &[("Annecy Chess|Annecy-Schach|Échecs Annéciens", "")],
    rule: "A move is two moves in a row by one unit, which together must change the position. \
           There is no check, and a side is mated when its king is captured.",
    status: Status::Provisional(
        "Either leg may capture, and a second one must follow even the capture of the king. \
         There is no castling.",
    ),
    options: &[
        Group::first(
            &[Word::own("RoutesMerge"), Word::own("RoutesDiffer")],
            "Whether two routes to one position are one move.",
        ),
        Group::first(
            &[Word::own("ReturnsAfterCapture"), Word::own("NeverReturns")],
            "Whether a unit that has captured may go back to its square.",
        ),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let may_return = stated.has("ReturnsAfterCapture");
    rules.end_by_capture()?;
    rules.forbid_castling();
    turns::install(rules, stated.has("RoutesMerge"), move |rules, legs, last| {
        let [first, second] = legs else { return Continuation::onward(last.after.clone()) };
        let is_move = first.mover(rules) == Some(second.step().from)
            && (may_return || second.step().to != first.step().from)
            && !second.after.looks_like(&first.before);
        if is_move { Continuation::end(second.after.clone()) } else { Continuation::ILLEGAL }
    })
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn a_move_is_two_of_one_unit_and_ends_the_game_by_capture() {
        let position = "White Ka1 Sb1 Black Kd5 Pc3";
        plays("Annecy", position, "?Sb1*c3,Sc3-b1 !Sb1-d2,Sd2-b1 !Sb1-d2,Ka1 Sb1*c3,Sc3*d5 #");
        plays("Annecy NeverReturns", position, "!Sb1*c3,Sc3-b1 Ka1-b2,Kb2*c3 - Kd5-c4,Kc4*c3 #");
        plays("Annecy", "White Kh1 Pa6 Black Kh8 Pa8", "!a6-a7");
        plays("Annecy RoutesDiffer", "White Kh1 Sa1 Black Kh8", "?Sa1-b3,Sb3-d4 ?Sa1-c2,Sc2-d4");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees_within((25, 5), "Annecy", |board| {
            let second_legs = |(first, middle): (Move, Board)| {
                let middle = middle.again();
                middle
                    .moves_from(first.to)
                    .into_iter()
                    .map(|it| middle.after(it))
                    .collect::<Vec<_>>()
            };
            let ends = board.tries().into_iter().flat_map(second_legs);
            distinct(
                ends.filter(|it| board.has_king(board.to_move) && it.men != board.men).collect(),
            )
        });
    }
}
