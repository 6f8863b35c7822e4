use crate::catalogue::models::stacks::{self, Readings};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AugsburgChess", "AugsburgerSchach", "EchecsAugsburg"],
    glossary: &[("Augsburg Chess|Augsburger Schach|Échecs Augsburg", "")],
    rule: "A unit may move onto its own side's and form a stack, except with a king; a pawn joins \
           by its straight move. Any part of a stack may move, as one of the units in that part \
           does. A queen is a rook and a bishop. Each pawn of a part promotes. A stack is written \
           as several units on one square.",
    status: Status::Provisional(
        "A capture takes the whole stack. The whole stack, its rook alone, or its rook and \
         bishop may castle. A part that holds a rook cannot be captured en passant.",
    ),
    options: &[
        Group::first(&[Word::own("PawnAlone"), Word::own("WholePart")], "What en passant removes."),
        Group::any(
            &[Word::own("PromotionToStacks")],
            "A pawn may also become any stack of officers that is on the board.",
        ),
    ],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let readings = Readings {
        takes_all_en_passant: stated.has("WholePart"),
        promotes_to_stacks: stated.has("PromotionToStacks"),
    };
    stacks::install(rules, readings)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::board::Diagram;
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{ARRAY, plays, set, solves, standing};

    #[test]
    fn a_tall_stack_of_pawns_promotes_and_a_pawn_below_a_knight_is_taken_in_passing() {
        solves(
            "Augsburg",
            &format!("White Ka1 P{} Black Kh6 Stipulation #1", "b7".repeat(14)),
            &[],
        );
        let position = "White Ka1 Pd5 Black Kh8 Pe5 Se5 Option EnPassant e7e6e5 Stipulation ep1";
        solves("Augsburg", position, &["1.d5*e6 ep."]);
    }

    #[test]
    fn queens_split_and_units_join() {
        plays(
            "Augsburg",
            ARRAY,
            "e2-e4 d7-d5 Bd1-h5 Rd8-d6 !Ke1-d1 !Rd1-e1 Rd1-c1 Bd8-c7 Qc1-d2 BPc7-b6 QPd2-d4",
        );
        plays(
            "Augsburg",
            "White Pa2 Sa3 Sb3 Black Rh3",
            "!a2-b3 !a2*b3 a2-a3 Rh3*b3 SPa3-b1 Rb3*b1",
        );
    }

    #[test]
    fn pawns_in_stacks_promote_castle_and_are_captured_en_passant() {
        plays("Augsburg", "White Pb6 White Pb6 White Sb6", "?SPPb6-a8=QR SPb6-c8=S");
        plays("Augsburg PromotionToStacks", "White Pb7 Rh1 Sh1", "b7-b8=RS");
        plays("Augsburg", "White Ke1 Qh1 Sh1", "?0-0 ?0-0/Q 0-0/QS");
        let ep_pawn = "White Pa2 Sa2 Black Pb4 Rb4";
        assert_eq!(plays("Augsburg", ep_pawn, "SPa2-a4 RPb4*a3ep.").units().count(), 2);
        assert_eq!(plays("Augsburg WholePart", ep_pawn, "SPa2-a4 RPb4*a3ep.").units().count(), 1);
    }

    type Men = Vec<(Spot, Side, Piece)>;

    fn men_of(diagram: &Diagram) -> Men {
        let mut men = Men::new();
        for (on, unit) in diagram.units_from_below() {
            let (spot, (side, piece)) =
                ((on.square.file() as i8, on.square.rank() as i8), unit.orthodox().unwrap());
            men.extend(
                if piece == Queen { vec![Rook, Bishop] } else { vec![piece] }
                    .into_iter()
                    .map(|it| (spot, side, it)),
            );
        }
        men
    }

    fn picture(men: &Men) -> Vec<String> {
        let mut words: Vec<_> = men.iter().map(|it| format!("{it:?}")).collect();
        words.sort();
        words
    }

    fn seen_by(men: &Men, (from, side, piece): (Spot, Side, Piece)) -> Vec<Spot> {
        let mut board = Board::of(&Diagram::EMPTY, side);
        board.men.extend(
            men.iter()
                .map(|it| it.0)
                .chain([from])
                .map(|on| (on, Man { side, piece, note: (0, 0) })),
        );
        board.seen_from(from)
    }

    #[test]
    fn officers_agree_with_a_naive_reading() {
        let (mut dice, mut path) = (fastrand::Rng::with_seed(1), vec![]);
        let task = set("Augsburg", "White Kb1 Qd1 Sd1 Rc2 Bc2 Sc3 Black Kg8 Qe8 Re8 Sf6 Bf7");
        let mut men = men_of(&task.setup.diagram);
        for side in [White, Black].repeat(30) {
            let mut expected = BTreeSet::new();
            for (leader, &man) in men.iter().enumerate().filter(|it| it.1.1 == side) {
                let stack: Vec<_> = (0..men.len()).filter(|&it| men[it].0 == man.0).collect();
                let is_barred = |to: &Spot| {
                    men.iter()
                        .any(|it| it.0 == *to && (it.2 == King || man.2 == King && it.1 == side))
                };
                for to in seen_by(&men, man).into_iter().filter(|to| !is_barred(to)) {
                    for mask in 0..1 << stack.len() {
                        let mut next = men.clone();
                        stack
                            .iter()
                            .enumerate()
                            .filter(|it| mask >> it.0 & 1 == 1 || *it.1 == leader)
                            .for_each(|it| next[*it.1].0 = to);
                        next.retain(|it| it.0 != to || it.1 == side);
                        let king = next.iter().find(|it| (it.1, it.2) == (side, King)).unwrap().0;
                        let is_safe = next
                            .iter()
                            .all(|&it| it.1 == side || !seen_by(&next, it).contains(&king));
                        expected.extend(is_safe.then(|| picture(&next)));
                    }
                }
            }
            let offers = standing(&task, &path).offers;
            assert!(
                offers.len() == expected.len()
                    && offers.iter().all(|it| expected.contains(&picture(&men_of(&it.1))))
            );
            let Some(index) = dice.choice(0..offers.len()) else { break };
            path.push(index);
            men = men_of(&offers[index].1);
        }
    }
}
