use crate::board::Cell;
use crate::catalogue::models::space::{self, Geometry};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SpaceChess", "Raumschach", "EchecsSpatiaux"],
    glossary: &[("Space Chess", "")],
    rule: "The board has levels from `A` up, and a cell is written as in `Kc1A`. The numbers give \
           its files, ranks and levels, five of each by default. A leap holds in each of the \
           three planes. A unicorn, `UN`, changes all three coordinates, and kings and queens may \
           too. A pawn steps forwards or one level towards the enemy, and captures by such a step \
           and one sideways. It promotes on the far rank of the far level. There is no double \
           step or castling.",
    status: Status::Provisional(
        "Pawns may promote to unicorns, and have the fifth capture only if it is named.",
    ),
    options: &[FIFTH_CAPTURE],
    aliases: &[(["5x5x5Chess", "5x5x5Schach", "Echecs5x5x5"], "SpaceChess")],
    takes: Takes::Numbers(3),
    fixes_board: true,
    install,
    ..Entry::OWN
};

pub(super) const FIFTH_CAPTURE: Group =
    Group::any(&[Word::own("FifthCapture")], "A pawn also captures by both its steps at once.");

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (files, ranks, levels) = match numbers_in(&stated.arguments)[..] {
        [] => (5, 5, 5),
        [files @ 1..=8, ranks @ 1..=8, levels @ 1..=Cell::HIGHEST] => (files, ranks, levels),
        _ => return Err("it needs three numbers from 1 to 8, or none".into()),
    };
    if rules.task.goal == Goal::ProofGame {
        return Err("sources differ on its game array; `a=>b` takes any".into());
    }
    let geometry = Geometry {
        floors: (1..=levels).map(|level| Floor::of(level, files, ranks)).collect(),
        has_triagonals: true,
        black_climbs: -1,
        has_fifth_capture: stated.has("FifthCapture"),
        last_ranks: [vec![(levels, ranks - 1)], vec![(1, 0)]],
    };
    space::install(rules, geometry)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::board::{Cell, Diagram, Kind, Side, Square, Unit};
    use crate::catalogue::testing::{counts, plays, set, standing};

    /// As Jocly counts them, whose pawns have the fifth capture.
    #[test]
    fn the_array_has_the_known_number_of_lines() {
        let white =
            "White Kc1A Ra1Ae1A Sb1Ad1A Qc1B Ba1Bd1B UNb1Be1B Pa2Ab2Ac2Ad2Ae2Aa2Bb2Bc2Bd2Be2B";
        let black =
            "Black Kc5E Ra5Ee5E Sb5Ed5E Qc5D UNa5Dd5D Bb5De5D Pa4Eb4Ec4Ed4Ee4Ea4Db4Dc4Dd4De4D";
        counts("SpaceChess FifthCapture", &format!("{white} {black}"), &[61, 3615]);
    }

    #[test]
    fn units_have_their_directions() {
        for (code, moves) in
            [("R", 12), ("B", 24), ("UN", 16), ("Q", 52), ("K", 26), ("S", 24), ("P", 2)]
        {
            counts("5x5x5Chess", &format!("White {code}c3C"), &[moves]);
        }
        let pawns = "White Pc4E Pb2A Black Sb3B Sa2B Pe1B";
        plays("SpaceChess", pawns, "?b2A*a2B !b2A*b3B !b2A-b4A c4E-c5E=UN e1B-e1A=Q");
        plays("SpaceChess FifthCapture", pawns, "b2A*b3B");
        plays("SpaceChess 8 8 8", "White UNa1A", "UNa1A-h8H");
    }

    fn sees(men: &[(Cell, Unit)], (from, unit): (Cell, Unit), to: Cell) -> bool {
        let place = |it: Cell| [it.square.file(), it.square.rank(), it.level].map(|it| it as i8);
        let way: [i8; 3] = std::array::from_fn(|axis| place(to)[axis] - place(from)[axis]);
        let mut lengths = way.map(i8::abs);
        lengths.sort_unstable();
        let axes = lengths.iter().filter(|&&it| it > 0).count();
        let on_the_way = |by: i8| [0, 1, 2].map(|axis| place(from)[axis] + by * way[axis].signum());
        let is_line = lengths.iter().all(|&it| it == 0 || it == lengths[2])
            && (1..lengths[2]).all(|by| men.iter().all(|it| place(it.0) != on_the_way(by)));
        match unit.kind {
            Kind::KING => lengths[2] == 1,
            Kind::KNIGHT => lengths == [0, 1, 2],
            Kind::QUEEN => is_line && axes > 0,
            kind => {
                is_line
                    && [Kind::ROOK, Kind::BISHOP, Kind::UNICORN].get(axes.wrapping_sub(1))
                        == Some(&kind)
            }
        }
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        let (mut dice, mut path) = (Rng::with_seed(1), vec![]);
        let task = set(
            "SpaceChess",
            "White Ka1A Qc1B Ra2A Bd1B UNb1B Sb1A Black Ke5E Qb5D Re4E Bb4D UNd5D Sd5E",
        );
        let cells: Vec<_> = (0..125)
            .map(|it| Cell { level: 1 + it / 25, square: Square::new(it % 5, it / 5 % 5) })
            .collect();
        let mut men = task.setup.diagram.aloft().to_vec();
        for side in Side::BOTH.repeat(40) {
            let is_own = |it: &(Cell, Unit)| it.1.colour.serves(side);
            let mut expected: Vec<Diagram> = vec![];
            for (&man, &to) in men
                .iter()
                .filter(|it| is_own(it))
                .flat_map(|man| cells.iter().map(move |to| (man, to)))
            {
                let mut next: Vec<_> =
                    men.iter().copied().filter(|it| it.0 != man.0 && it.0 != to).collect();
                next.push((to, man.1));
                let king = next.iter().find(|it| is_own(it) && it.1.kind == Kind::KING);
                let is_safe = king.is_some_and(|king| {
                    next.iter().all(|it| is_own(it) || !sees(&next, *it, king.0))
                });
                let is_free = !men.iter().any(|it| is_own(it) && it.0 == to);
                expected.extend(
                    (sees(&men, man, to) && is_free && is_safe).then(|| next.into_iter().collect()),
                );
            }
            let offers = standing(&task, &path).offers;
            assert!(
                offers.len() == expected.len() && offers.iter().all(|it| expected.contains(&it.1))
            );
            let Some(index) = dice.choice(0..offers.len()) else { break };
            path.push(index);
            men = offers[index].1.aloft().to_vec();
        }
    }
}
