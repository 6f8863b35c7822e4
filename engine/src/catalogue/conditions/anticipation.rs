use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AnticipationChess", "AnticipationSchach", "EchecsAnticipes"],
    glossary: &[("Échecs anticipé", "")],
    rule: "A side is in check if the opponent could capture its king in one move, or in two moves \
           in a row.",
    status: Status::Provisional(
        "The two moves may be by different units, and are not tested for self-check.",
    ),
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.check.push(Box::new(|view, side, otherwise| {
        // An effect of the first imagined move may ask about check, and gets the usual answer.
        otherwise(view, side)
            || !view.is_imagining && {
                let mut at = view.at.clone();
                at.to_move = !side;
                let imagined = View { is_imagining: true, ..view.of(&at) };
                let prepares = |step| {
                    imagined.any_outcome(step, &mut |_, after| otherwise(imagined.of(after), side))
                };
                imagined.any_step(SquareSet::ALL, |_| SquareSet::ALL, prepares)
            }
    }));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn a_king_is_checked_from_two_moves_away() {
        plays("Anticipation", "White Ka1 Sb2 Black Ke8", "Sb2-c4 + !Ke8-f7 Ke8-f8");
        plays("Anticipation", "White Ke1 Black Ke4", "!Ke1-e2 Ke1-d1");
        plays("Anticipation", "White Ke1 Rh1 Black Pe3", "- !0-0");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees_within((40, 5), "Anticipation", |board| {
            let side = board.to_move;
            board.legal_where(|_, next| next.tries().iter().all(|(_, later)| !later.in_check(side)))
        });
    }
}
