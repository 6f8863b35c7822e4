//! Recognises a position again after it has been mirrored, rotated or shifted.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Halves, Problem, Twin};
use crate::board::{Square, SquareSet};

/// What is left of one twin when its place and its orientation on the board are disregarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fingerprint {
    /// It is the same for twins with the same stipulation and conditions whose units stand alike.
    /// It may differ from one build of Galley to the next.
    pub digest: u64,
    /// The twin's place among those of its problem, from 0.
    pub twin: u16,
    /// Of the eight, the one that gives the smallest digest.
    symmetry: Symmetry,
    /// After that symmetry, the lowest file and rank that have a unit.
    corner: (u8, u8),
}

/// Each of the three bits stands for one reflection of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Symmetry(u8);

impl Symmetry {
    fn image(self, square: Square) -> Square {
        let flipped = |line: u8, bit: u8| if self.0 & bit == 0 { line } else { 7 - line };
        let (file, rank) = (flipped(square.file(), 1), flipped(square.rank(), 2));
        if self.0 & 4 == 0 { Square::new(file, rank) } else { Square::new(rank, file) }
    }
}

impl Fingerprint {
    /// What has been done to one of two twins with the same digest to get the other, such as
    /// `mirrored and shifted`. It is `None` if they are the same.
    pub fn difference_from(&self, other: &Fingerprint) -> Option<&'static str> {
        // An even number of reflections is a rotation.
        match ((self.symmetry.0 ^ other.symmetry.0).count_ones(), self.corner != other.corner) {
            (0, false) => None,
            (0, true) => Some("shifted"),
            (2, false) => Some("rotated"),
            (2, true) => Some("rotated and shifted"),
            (_, false) => Some("mirrored"),
            (_, true) => Some("mirrored and shifted"),
        }
    }
}

impl Problem {
    /// One for each twin that can be made.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        let smallest = |(index, twin): (u16, Result<Twin, _>)| {
            let twin = twin.ok()?;
            let mut rules = twin.conditions.spelt(self.rulebook);
            rules.sort_unstable();
            let stipulation = twin.stipulation;
            let is_shortened = self.options.white_to_play && !stipulation.starts_late();
            let stipulation =
                stipulation.shortened().filter(|_| is_shortened).unwrap_or(stipulation);
            let task = (stipulation.to_string(), self.options.halves == Halves::HalfDuplex);
            let all = (0..8).filter_map(|it| self.fingerprint(&twin, &rules, &task, Symmetry(it)));
            all.min_by_key(|it| it.digest).map(|it| Fingerprint { twin: index, ..it })
        };
        (0..).zip(self.twins()).filter_map(smallest).collect()
    }

    fn fingerprint(
        &self,
        twin: &Twin,
        rules: &[String],
        task: &impl Hash,
        symmetry: Symmetry,
    ) -> Option<Fingerprint> {
        let diagrams = [&twin.diagram].into_iter().chain(&self.origin).enumerate();
        let placed = diagrams.flat_map(|(index, diagram)| {
            diagram.units_from_below().map(move |(on, unit)| {
                (symmetry.image(on.square), (index, on.level, unit.to_words()))
            })
        });
        let placed: Vec<_> = placed.collect();
        let lowest = |line: fn(Square) -> u8| placed.iter().map(|it| line(it.0)).min();
        // The squares that a condition names, such as holes, tie the position to its place.
        let words = rules.iter().flat_map(|rule| rule.split(' '));
        let with_images = |word| match Square::parse_list(word) {
            Some(squares) => {
                ("", squares.into_iter().map(|it| symmetry.image(it)).collect::<SquareSet>().0)
            }
            None => (word, 0),
        };
        let words: Vec<_> = words.map(with_images).collect();
        let names_squares = words.iter().any(|(_, squares)| *squares != 0);
        let corner =
            if names_squares { (0, 0) } else { (lowest(Square::file)?, lowest(Square::rank)?) };
        let shifted =
            |(on, unit): &(Square, _)| (on.file() - corner.0, on.rank() - corner.1, *unit);
        let mut units: Vec<_> = placed.iter().map(shifted).collect();
        units.sort_unstable();

        let mut hasher = DefaultHasher::new();
        (units, words, task).hash(&mut hasher);
        Some(Fingerprint { digest: hasher.finish(), twin: 0, symmetry, corner })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::read;

    const PROBLEM: &str = "Pieces White Kc3 Rd2 Black Kb5 Stipulation h#2";

    fn fingerprints(commands: &str) -> Vec<Fingerprint> {
        read(&format!("Begin {commands} End")).remove(0).problem.unwrap().fingerprints()
    }

    #[test]
    fn a_position_is_recognised_however_it_is_laid_on_the_board() {
        for (twin, difference) in [
            ("Move c3 c3", None),
            ("Shift a1 b2", Some("shifted")),
            ("Rotate 90", Some("rotated")),
            ("Rotate 180", Some("rotated")),
            ("Rotate 270 Shift a1 a2", Some("rotated and shifted")),
            ("Mirror a1<-->h1", Some("mirrored")),
            ("Mirror a1<-->h8 Shift a1 b1", Some("mirrored and shifted")),
        ] {
            let [one, other] = fingerprints(&format!("{PROBLEM} Twin {twin}"))[..] else {
                panic!()
            };
            assert_eq!((other.digest, other.difference_from(&one)), (one.digest, difference));
        }
    }

    #[test]
    fn another_unit_stipulation_or_condition_makes_another_problem() {
        for twin in ["Move d2 e2", "Substitute R Q", "PolishType", "Stip h#3", "Cond Circe"] {
            let [one, other] = fingerprints(&format!("{PROBLEM} Twin {twin}"))[..] else {
                panic!()
            };
            assert_ne!(one.digest, other.digest, "{twin}");
        }
    }

    #[test]
    fn the_squares_of_a_condition_move_with_the_units() {
        let [mirrored, elsewhere] = ["Hole c4 Twin Mirror a1<-->h1", "Hole c4 Twin Cond Hole d4"]
            .map(|rest| fingerprints(&format!("{PROBLEM} Cond {rest}")));
        assert_eq!(mirrored[0].digest, mirrored[1].digest);
        assert_ne!(elsewhere[0].digest, elsewhere[1].digest);
    }
}
