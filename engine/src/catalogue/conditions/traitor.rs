use super::dark_side::enemy_half;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["TraitorChess", "TraitorChess", "EchecsTraitor"],
    glossary: &[("Verräterschach", "")],
    rule: "A non-royal black unit that ends its move in White's half of the board turns white. \
           The notation does not show that.",
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules
        .on_move(Stage::HandOver, |draft| {
            if let Some(on) = draft.traveller().filter(|_| !draft.moving.is_royal())
                && draft.side == Side::Black
                && enemy_half(Side::Black).contains(on)
                && draft.at.unit(on).colour == Colour::Black
            {
                draft.place(on, Unit { colour: Colour::White, ..draft.at.unit(on) });
            }
            Ok(())
        })
        .only_for(|unit| !unit.is_royal() && unit.colour != Colour::White)
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::EMPTIES_NO_SQUARE
                | Guarantees::AT_MOST_RECOLOURS_UNITS
                | Guarantees::CAPTURES_GAIN_NOTHING,
        );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn a_black_unit_turns_white() {
        solves_differently("TraitorChess", "Black Pa5 Stipulation h~1", &["1.a5-a4 a4-a5"]);
    }

    #[test]
    fn the_king_stays_black() {
        plays("TraitorChess", "White Ph2 Black Ka5", "h2-h3 Ka5-a4 !Ka4 h3-h4 Ka4-a3");
    }
}
