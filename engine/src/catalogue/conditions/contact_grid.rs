use super::grid::OTHER_GRIDS;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ContactGridChess", "KontaktGitter", "ContactGrille"],
    glossary: &[("Kontaktgitterschach", "")],
    rule: "The board is cut into cells of two by two squares. Every move, and every check, leaves \
           its cell and ends next to a unit in another cell. In Circe, a victim is reborn only on \
           a square that has such a neighbour.",
    suits: &[topics::SMALL_BOARDS],
    grid: Some(|_| Box::new(|from, to| cell(from) != cell(to))),
    install,
    ..Entry::PLAIN
};

fn cell(on: Square) -> (u8, u8) {
    (on.file() / 2, on.rank() / 2)
}

fn has_contact(at: &Position, on: Square) -> bool {
    (attacks::king(on) & at.units()).into_iter().any(|neighbour| cell(neighbour) != cell(on))
}

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.exclude(OTHER_GRIDS, "contact is defined for the usual grid only")?;
    for side in Side::BOTH {
        rules.confine(side, |from, to| cell(from) != cell(to));
    }
    rules.rebirth_test = Some(has_contact);
    rules.require_of_attacks_too(|draft| draft.mover.is_none_or(|on| has_contact(&draft.at, on)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "ContactGridChess",
            "White Kc6 Re5 Qb5 Black Ka5 Bd4 Stipulation hx1",
            &["1.Bd4-c5 Re5*c5 x"],
        );
    }

    #[test]
    fn a_rebirth_needs_contact_too() {
        plays("ContactGridChess Circe", "White Rd1 Black Sd4 Pe4c7", "Rd1*d4[+bSb8]");
        plays("ContactGridChess Circe", "White Rd1 Black Sd4 Pe4a7", "Rd1*d4");
    }
}
