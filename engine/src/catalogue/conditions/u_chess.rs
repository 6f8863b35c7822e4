use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["UChess", "USchach", "EchecsU"],
    glossary: &[("U-Chess|U-Schach", "")],
    rule: "A move is legal only if no other has the same three symbols. A quiet move has its \
           piece, the officer that starts on its file, and its rank; a capture has its piece and \
           its victim's; a promotion has the new piece, and cannot capture. Check is not written.",
    status: Status::Provisional(
        "A rival that would be self-check still spoils a move. Castling is legal, and check is \
         orthodox.",
    ),
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

#[derive(PartialEq, Eq)]
enum Label {
    Quiet { officer: u8, rank: u8 },
    Capture(Kind),
    Promotion,
    TooLong,
}

/// What follows the mover's own symbol.
fn label(view: View, step: Step, side: Side) -> Label {
    let (file, rank) = (step.to.file(), step.to.rank());
    match (view.rules.promotions.is_due(view.at.unit(step.from), step.to, side), step.captures()) {
        (true, true) => Label::TooLong,
        (true, false) => Label::Promotion,
        (false, true) => Label::Capture(view.at.kind(step.other)),
        (false, false) => Label::Quiet { officer: if file > 4 { 7 - file } else { file }, rank },
    }
}

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.filter_steps(|view, step, side| {
        // The rivals are listed without this rule.
        if view.is_imagining || step.motion == Motion::Castling {
            return true;
        }
        let own = label(view, step, side);
        let has_rival = |from| {
            let mut steps = Steps::new();
            View { is_imagining: true, ..view }.steps_of(from, side, &mut steps);
            steps
                .iter()
                .any(|it| (it.from, it.to) != (step.from, step.to) && label(view, *it, side) == own)
        };
        own != Label::TooLong
            && !view.at.of_kind(side, view.at.kind(step.from)).into_iter().any(has_rival)
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{ARRAY, counts, plays};

    #[test]
    fn the_published_game_ends_in_stalemate() {
        counts("UChess", ARRAY, &[4]);
        plays("UChess", ARRAY, "e2-e4 e7-e5 d2-d4 d7-d5 Sg1-e2 Sg8-e7 Sb1-d2 Sb8-d7 =");
    }

    #[test]
    fn captures_and_promotions_have_labels_of_their_own() {
        plays("UChess", "White Sd5 Sh6", "!Sd5-b4 !Sh6-g4 Sd5-e3");
        plays("UChess", "White Rd4 Pb7 Black Sd6 Sg4 Bd2 Qa8", "!Rd4*d6 ?Rd4*d2 !b7*a8 b7-b8=Q");
        plays("UChess", "White Pb7d7", "!b7 !d7");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees("UChess", |board| {
            let written = |it: Move| match (board.men[&it.from].piece, it.victim, it.promotion) {
                (piece, None, None) => format!("{piece:?}{:?}{}", array_piece(it.to.0), it.to.1),
                (piece, Some(on), None) => format!("{piece:?}x{:?}", board.men[&on].piece),
                (_, None, Some(piece)) => format!("P={piece:?}"),
                _ => String::new(),
            };
            let all: Vec<_> = board.moves(board.to_move).into_iter().map(written).collect();
            board.legal_where(|it, _| {
                all.iter().filter(|other| **other == written(it) && !other.is_empty()).count() == 1
            })
        });
    }
}
