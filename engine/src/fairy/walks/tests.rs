use std::collections::BTreeSet;

use crate::board::Kind;
use crate::fairy::Rulebook;
use crate::fairy::testing::solve;
use crate::popeye::Language;

const CROWD: &str = "White Sb3 Pd4 Bc6 Pe6 Black Pb5 Pc3 Sd5 Re4 Pe2 Sa4 Pf7 Pd6 Pg4 Pc7";

/// The moves of a white unit on c4, less its name and square.
fn reach(code: &str) -> BTreeSet<String> {
    let moves = solve(Rulebook::Popeye, &format!("Stipulation ~1 Pieces {CROWD} White {code}c4"));
    let onward = |it: &String| it.split_once("c4").map(|(_, rest)| rest.to_owned());
    moves.iter().filter_map(onward).filter(|it| it.starts_with(['-', '*'])).collect()
}

#[test]
fn every_kind_has_its_known_moves() {
    let lines: Vec<_> = include_str!("reach.txt").lines().skip(1).collect();
    assert_eq!(lines.len(), Kind::all().count());
    for (line, (kind, name)) in lines.iter().zip(Kind::all()) {
        let expected = line.split(' ').skip(1).map(String::from).collect();
        assert_eq!(reach(&kind.code(Language::English)), expected, "{name}");
    }
}

#[test]
fn a_hunter_advances_as_one_kind_and_retreats_as_the_other() {
    assert_eq!(reach("R/S"), ["-a3", "-b2", "-c5", "-d2", "-e3"].map(String::from).into());
}
