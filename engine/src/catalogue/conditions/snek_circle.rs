use super::snek::replace_victims;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SnekCircleChess", "SnekZirkulaerSchach", "EchecsSnekCirculaires"],
    glossary: &[("Snek Circle", "")],
    rule: "When a queen is captured, a rook of its side becomes a queen. Likewise a bishop \
           replaces a rook, a knight replaces a bishop, and a queen replaces a knight. The \
           capturer chooses the unit.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    replace_victims(rules, [Kind::QUEEN, Kind::ROOK, Kind::BISHOP, Kind::KNIGHT, Kind::QUEEN])
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_queen_replaces_a_knight() {
        solves_differently(
            "SnekCircleChess",
            "White Pa2 Black Kh8 Sb3 Qh5 Stipulation x1",
            &["1.a2*b3[h5=S] x"],
        );
    }
}
