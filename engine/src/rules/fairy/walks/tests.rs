//! Compares the moves of every kind of unit with the lists in `reach.txt`.

use std::collections::BTreeSet;

use crate::board::{Kind, Language};
use crate::catalogue::Rulebook;
use crate::catalogue::testing::solve;

/// Each position gives a square for the unit, and the other units on the board. The second has room
/// for long leaps.
const POSITIONS: [(&str, &str); 2] = [
    ("c4", "White Sb3 Pd4 Bc6 Pe6 Black Pb5 Pc3 Sd5 Re4 Pe2 Sa4 Pf7 Pd6 Pg4 Pc7"),
    ("a2", "White Sb4 Pc2 Pd3 Pe2 Bf7 Black Pa3 Pb2 Pd2 Sd4 Rg4 Pg5 Pc4"),
];

/// The moves of a white unit, written without its name and departure square, such as `-c5`.
fn reach(code: &str, (on, crowd): (&str, &str)) -> BTreeSet<String> {
    let moves = solve(Rulebook::Popeye, &format!("Stipulation ~1 Pieces {crowd} White {code}{on}"));
    let onward = |it: &String| it.split_once(on).map(|(_, rest)| rest.to_owned());
    moves.iter().filter_map(onward).filter(|it| it.starts_with(['-', '*'])).collect()
}

#[test]
fn every_kind_has_its_known_moves() {
    let lines: Vec<_> = include_str!("reach.txt").lines().skip(1).collect();
    assert_eq!(lines.len(), Kind::all().count());
    for (line, (kind, name)) in lines.iter().zip(Kind::all()) {
        let code = kind.code(Language::English);
        let lists = line.strip_prefix(&*code).and_then(|it| it.split_once('|')).expect(name);
        for (list, position) in <[_; 2]>::from(lists).into_iter().zip(POSITIONS) {
            let expected = list.split_whitespace().map(String::from).collect();
            assert_eq!(reach(&code, position), expected, "{name}");
        }
    }
}

#[test]
fn a_hunter_advances_as_one_kind_and_retreats_as_the_other() {
    assert_eq!(
        reach("R/S", POSITIONS[0]),
        ["-a3", "-b2", "-c5", "-d2", "-e3"].map(String::from).into()
    );
}
