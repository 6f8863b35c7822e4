use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["GlasgowChess", "GlasgowSchach", "EchecsGlasgow"],
    rule: "Pawns promote on their seventh rank, and not on their eighth. In Circe and its kin, \
           the home square of a fairy piece is on that rank too, except with `File`.",
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.promotions.squares = BySide(Side::BOTH.map(|side| SquareSet::rank(side.rank(6))));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "GlasgowChess",
            "White Pa7 Pb6 Stipulation ~1",
            &["1.a7-a8", "1.b6-b7=B", "1.b6-b7=Q", "1.b6-b7=R", "1.b6-b7=S"],
        );
        plays("GlasgowChess", "White PPc3 Black Ph3", "PPc3-c2=R !h3-h2$ h3-h2=S");
    }

    #[test]
    fn a_fairy_piece_is_reborn_on_the_rank_of_promotion() {
        let position = "White Qd4 Black Gc4 Rd5 Pe4";
        plays("GlasgowChess Circe", position, "?Qd4*c4[+bGc2] ?Qd4*d5[+bRa8] ?Qd4*e4[+bPe7]");
        plays("GlasgowChess MirrorCirce", position, "?Qd4*c4[+bGc7] ?Qd4*e4[+bPe2=Q]");
        plays("GlasgowChess FileCirce", position, "?Qd4*c4[+bGc1]");
        plays("GlasgowChess AntiCirce", "White Gd4 Black Rd5 Pd6", "Gd4*d6[wGd6->d7]");
    }
}
