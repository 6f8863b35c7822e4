use super::last_move;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["OneWayChess", "Einbahnschach", "EchecsASensUnique"],
    glossary: &[("One-way chess", "")],
    rule: "No unit may move in the direction from which it last came, by any distance.",
    status: Status::Provisional(
        "It gives no check in that direction either. Castling counts for both units, a promoted \
         pawn keeps its direction, and a reborn unit has none.",
    ),
    options: &[last_move::LAST_MOVES],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    last_move::bind(rules, stated, |was, on, to| {
        let ((x, y), (files, ranks)) = (on.vector_to(was), on.vector_to(to));
        x * ranks != y * files || x * files + y * ranks <= 0
    })
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn a_unit_cannot_turn_back() {
        plays(
            "OneWay",
            "White Ra2 Sh1 Black Kh8",
            "Ra2-a4 Kh8-g8 Sh1-g3 !Kg8-h8 Kg8-g7 !Ra4-a3 !Ra4-a1 !Sg3-h1 ?Ra4-a8 Ra4-b4",
        );
        plays("OneWay LastMoves a3a6", "White Ra6 Black Kb1 Option HalfDuplex", "Kb1-a1");
        plays("OneWay", "White Ke1 Rh1 Black Ka8", "0-0 Ka8-a7 Kg1-g2 Ka7-a6 !Rf1-g1 Rf1-e1");
    }

    #[test]
    fn it_combines_with_diagram_circe() {
        // The rook returns to its diagram square, where it has no direction and may go back to a4.
        let script = "Ra2-a4 Bd7*a4[+wRa2] ?Ra2*a4[+bBd7] Ra2-a3 !Ba4-d7 !Ba4-b5 Ba4-b3 !Ra3-a2 Ra3*b3[+bBd7] Bd7-a4";
        plays("OneWay DiagramCirce", "White Ra2 Black Bd7", script);
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        let direction = |it: Move| match it.vector() {
            (x, y) if x.abs() * y.abs() == 2 => (x, y),
            (x, y) => (x.signum(), y.signum()),
        };
        agrees("OneWay", |board| {
            board.noting(direction, |last, it| plus(direction(it), last, 1) != (0, 0))
        });
    }
}
