use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["GobbleChess", "GobbleSchach", "EchecsGobble"],
    glossary: &[("Gobble Chess|Gobble Schach", "")],
    rule: "A unit that has a legal capture may make no other move, though its side may move \
           another unit. Castling needs both king and rook to have none.",
    status: Status::Provisional(
        "A capture that would be self-check binds no unit, in castling either.",
    ),
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.look_ahead(true, |Turn { before, ply, .. }| {
        let step = ply.step;
        let partner = if step.motion == Motion::Castling { step.other } else { step.from };
        if step.captures() {
            return Answer::Yes;
        }
        !before.find_legal(SquareSet::of(step.from) | partner, Step::captures, Test::Play)
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn a_unit_that_can_capture_must() {
        plays("Gobble", "White Ke1 Rh1 Black Ka8 Ph5", "!Rh1- !0-0 ?Ke1-d1 Rh1*h5");
        plays("Gobble", "White Ke1 Re2 Black Ka8 Re8 Ph2 Pe7 Qe6", "!Re2- Re2*e6");
        plays("Gobble", "White Ke1 Rh1 Sa1 Black Ka8 Pf2 Pg3 Option NoCastling a1", "+ Ke1-f1");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees("Gobble", |board| {
            let can_capture =
                |from| board.legal().iter().any(|(it, _)| it.from == from && it.victim.is_some());
            board.legal_where(|it, _| it.victim.is_some() || !can_capture(it.from))
        });
    }
}
