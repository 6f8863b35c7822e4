use super::annan::hidden_from;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["FaceToFace", "AngesichtZuAngesicht", "FaceAFace"],
    rule: "A unit with an enemy unit directly in front of it moves, captures and checks as that \
           unit does. Only real pawns promote.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    borrow_from_enemies(rules, [(0, 1)]);
    Ok(())
}

/// Has a unit move as each enemy that stands at one of these offsets, which are files and ranks as
/// White sees them.
pub(super) fn borrow_from_enemies<const N: usize>(rules: &mut Rules, offsets: [(i8, i8); N]) {
    rules
        .arm(move |view, from, side, powers| {
            let enemies = view.at.sides[!side] - hidden_from(powers);
            let neighbours =
                offsets.iter().filter_map(|&(x, y)| from.offset(x, y * side.forward()));
            let lenders = neighbours.collect::<SquareSet>() & enemies;
            if lenders.any() {
                let own = std::mem::take(powers);
                for lender in lenders {
                    powers.extend(own.iter().map(|power| power.moving_as(view.at.kind(lender))));
                }
            }
        })
        .guarantees(Guarantees::CAPTURES_BY_KNOWN_WALKS);
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_unit_moves_as_the_enemy_in_front() {
        solves_differently(
            "FaceToFace",
            "White Pa3 Black Sa4 Stipulation ~1",
            &["1.a3-b1", "1.a3-b5", "1.a3-c2", "1.a3-c4"],
        );
    }
}
