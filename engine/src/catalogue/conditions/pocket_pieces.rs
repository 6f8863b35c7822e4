use super::hands::{self, Hands};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["PocketPieces", "Taschensteine", "PiecesEnPoche"],
    glossary: &[("Pocket Pieces", "")],
    rule: "Each side starts with some units in hand. Instead of moving it may drop one on an \
           empty square, but no pawn on an end rank. Nothing goes back into a hand, and a dropped \
           rook cannot castle.",
    options: &[hands::WHITES, hands::BLACKS],
    concerns: &[topics::COMPOUND_MOVES],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    if stated.options.iter().all(|(_, kinds)| kinds.is_empty()) {
        return Err(
            "it needs the units in hand, as in `PocketPieces WhiteHand S BlackHand S`".into()
        );
    }
    Hands::install(rules, stated, &[]).map(drop)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{ARRAY, counts, plays};

    #[test]
    fn a_pocketed_unit_is_dropped_once() {
        let pockets = "PocketPieces WhiteHand R BlackHand S";
        plays(pockets, "White Ke1 Black Kh8 Pg7h7", "?R@h1 R@a8 + S@c8 Ra8*c8 #");
        plays(pockets, "White Ke1 Black Kh8", "R@h1 S@h2 !0-0 Rh1*h2 !S@ Kh8-g8 !S@ !R@");
    }

    /// As Fairy-Stockfish counts them.
    #[test]
    fn the_known_numbers_of_lines_are_found() {
        counts("PocketPieces WhiteHand S BlackHand S", ARRAY, &[52, 2565, 88617]);
    }
}
