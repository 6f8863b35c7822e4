use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SnekChess", "SnekSchach", "EchecsSnek"],
    rule: "When a queen is captured, a rook of its side becomes a queen. Likewise a bishop \
           replaces a rook, a knight replaces a bishop, and the king, which stays royal, \
           replaces a knight. The capturer chooses the unit. When a pawn is captured, its side's \
           royal unit becomes a king again.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let array = rules.array;
    replace_victims(rules, [array.queen, array.rook, array.bishop, array.knight, array.king])?;
    rules
        .on_capture(Stage::Arrive, move |draft| {
            if draft.victim.is_some_and(|it| it.kind == array.pawn) {
                for on in
                    draft.at.royals_of(!draft.side) - draft.at.of_kind(!draft.side, array.king)
                {
                    draft.retype_other(on, array.king);
                }
            }
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(Guarantees::CHANGES_NO_MORE_SQUARES);
    Ok(())
}

/// When a unit is captured, one of its side whose kind is next in `ranking` takes the victim's kind.
pub(super) fn replace_victims(rules: &mut Rules, ranking: [Kind; 5]) -> Result<(), String> {
    rules
        .on_capture(Stage::Arrive, move |draft| {
            let Some(victim) = draft.victim.filter(|it| ranking[..4].contains(&it.kind)) else {
                return Ok(());
            };
            let heirs = draft.at.of_kind(!draft.side, next_in(&ranking, victim.kind));
            // A capture that leaves no choice asks no question, so that it is known again as a threat.
            let heir = match heirs.has_several() {
                true => draft.choose_square(heirs, false)?,
                false => heirs.first(),
            };
            if let Some(on) = heir {
                draft.retype_other(on, victim.kind);
            }
            Ok(())
        })
        .guarantees(Guarantees::LEAVES_CHECK_ALONE | Guarantees::CHANGES_NO_MORE_SQUARES);
    rules.claim("which unit replaces a victim")
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn the_capturer_chooses_who_replaces_the_victim() {
        solves_differently(
            "SnekChess",
            "White Pa2 Black Qb3 Rg8h8 Stipulation x1",
            &["1.a2*b3[g8=Q] x", "1.a2*b3[h8=Q] x"],
        );
    }

    #[test]
    fn the_king_replaces_a_knight_until_a_pawn_is_captured() {
        solves_differently(
            "SnekChess",
            "White Pa2 Black Kh8 Sb3 Pc4 Stipulation ser-zc42",
            &["1.a2*b3[h8=rS] 2.b3*c4[h8=K] z"],
        );
    }
}
