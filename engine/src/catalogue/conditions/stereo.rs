use crate::catalogue::models::space::{self, Geometry};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["StereoChess", "Stereoschach", "EchecsStereo"],
    glossary: &[("Stereo Chess", "")],
    rule: "Four levels `A` to `D` of four by four cells lie above c3 to f6 of the usual board, as \
           in `Kc3A`. A leap holds in each of the three planes. The pawns of both sides may step \
           up, and never down. They promote on their last rank of the board, and on their far \
           rank of level `D`.",
    status: Status::Provisional(
        "No source confirms the king, knight and pawn. The king takes \
         one step of the queen, who is rook and bishop; knights and pawn captures are as in \
         `SpaceChess`; the double step and castling exist on the board only. No rider crosses a cell \
         that the board lacks.",
    ),
    options: &[super::space::FIFTH_CAPTURE],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let above =
        (1..=4).map(|level| Floor { level, corners: [Square::new(2, 2), Square::new(5, 5)] });
    let geometry = Geometry {
        floors: [Floor::BOARD].into_iter().chain(above).collect(),
        has_triagonals: false,
        black_climbs: 1,
        has_fifth_capture: stated.has("FifthCapture"),
        last_ranks: [vec![(0, 7), (4, 5)], vec![(0, 0), (4, 2)]],
    };
    space::install(rules, geometry)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::{plays, standing};

    #[test]
    fn the_levels_stand_over_the_centre() {
        plays(
            "Stereo",
            "White Rc3 Bc1c2 Ke4 Black Kf6D",
            "?Rc3-c3D ?Bc2-c4B !Bc1-c3B ?Ke4-e5A !Ke4-f5A Rc3-b3",
        );
        let pawns = "White Pc6C Pe2 Pa7 Black Pf3C Pd4 Pe5A";
        plays("Stereo", pawns, "?c6C-c6D=Q ?a7-a8=R e2-e4 ?f3C-f3D=S ?e5A-e5B d4*e3ep.");
        plays("Stereo", "White Ke1 Ra1h1 Black Ke8 Sf3A", "!0-0$ 0-0-0");
        plays("Stereo", "White Ke1 Rh1 Black Ke8", "0-0");
    }

    /// With no unit above it, the moves that stay on the board are the orthodox ones.
    #[test]
    fn on_the_board_it_agrees_with_a_naive_reading() {
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let task = random_task(&mut dice, 10, "Condition Stereo");
            let flat = standing(&task, &[]).offers.into_iter().filter(|it| it.1.aloft().is_empty());
            let mut offered: Vec<_> = flat.map(|it| Board::of(&it.1, White).picture()).collect();
            let mut expected: Vec<_> = Board::of(&task.setup.diagram, Black)
                .legal()
                .iter()
                .map(|it| it.1.picture())
                .collect();
            offered.sort();
            expected.sort();
            assert_eq!(offered, expected, "{task}");
        }
    }
}
