use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["CastlingChess", "RochadeSchach", "EchecsRoque"],
    rule: "A king may castle with any unit of either side on its rank, file or diagonals, whatever \
           has moved, across two or more empty squares. It goes two squares towards that unit, \
           which lands on the square between, and it must be safe on all three.",
    concerns: &[topics::CASTLING],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    castle_with(rules, Guarantees::empty(), |at, king| {
        (attacks::rook(king, at.blocked()) | attacks::bishop(king, at.blocked())) & at.units()
    });
    Ok(())
}

/// Lets a king castle with those of its `partners` that are far enough away, and with no other.
/// `further` are the guarantees that follow from the choice of partners.
pub(super) fn castle_with(
    rules: &mut Rules,
    further: Guarantees,
    partners: fn(&Position, Square) -> SquareSet,
) {
    rules.spells_out_castling = true;
    rules
        .extend_steps(move |view, from, side, steps| {
            if view.at.kind(from) != Kind::KING {
                return;
            }
            steps.retain(|step| step.motion != Motion::Castling);
            for other in partners(view.at, from) {
                let (files, ranks) = from.vector_to(other);
                let has_room = attacks::between(from, other).has_several();
                let to = from.offset(2 * files.signum(), 2 * ranks.signum()).filter(|_| has_room);
                let step = to.map(|to| Step { other, ..Step::new(Motion::Castling, from, to) });
                steps.extend(step.filter(|step| view.may_castle(*step, side)));
            }
        })
        .guarantees(Guarantees::KEEPS_FLIGHTS | Guarantees::KEEPS_QUIET_STEPS | further);
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_king_castles_with_any_unit_on_its_lines() {
        solves_differently(
            "CastlingChess",
            "White Ka2 Pa5 Black Sf7 Pc2 Stipulation ~1",
            &[
                "1.Ka2-a1",
                "1.Ka2-a3",
                "1.Ka2-a4/wPa5-a3",
                "1.Ka2-b2",
                "1.Ka2-b3",
                "1.Ka2-c4/bSf7-b3",
                "1.a5-a6",
            ],
        );
    }

    #[test]
    fn it_does_not_cross_an_attacked_square() {
        solves_differently(
            "CastlingChess",
            "White Ka2 Pa5 Black Sf7 Pb4 Stipulation ~1",
            &["1.Ka2-a1", "1.Ka2-b1", "1.Ka2-b2", "1.Ka2-b3", "1.Ka2-c4/bSf7-b3", "1.a5-a6"],
        );
    }
}
