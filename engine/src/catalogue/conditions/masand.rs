use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Masand"; 3],
    rule: "If the unit that has just moved gives check, every non-royal unit that it observes \
           changes colour. Neutral units stay neutral.",
    options: &[Group::readings(
        &[Word::own("KingCastles"), Word::own("BothCastle")],
        "Whether the castling rook counts as having moved.",
    )],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let counts_rook = stated.has("BothCastle");
    rules
        .on_move(Stage::Influence, move |draft| {
            let rook =
                draft.partner.filter(|_| counts_rook && draft.step.motion == Motion::Castling);
            for from in draft.mover.into_iter().chain(rook) {
                if gives_check(draft, from) {
                    convert(draft, from, SquareSet::ALL);
                }
            }
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(Guarantees::EMPTIES_NO_SQUARE | Guarantees::AT_MOST_RECOLOURS_UNITS);
    Ok(())
}

fn observes(draft: &Draft, from: Square, on: Square) -> bool {
    let (view, side) = (draft.view().for_observation(), draft.side);
    view.is_observed_by((draft.at.sides[side] & from, side), on, Layer::Playable)
}

/// Whether the opponent is in check, and the unit on this square has a part in that.
pub(crate) fn gives_check(draft: &Draft, from: Square) -> bool {
    draft.view().attacks_king(from, draft.side) && draft.view().in_check(!draft.side)
}

/// Changes the colour of those of the units that the one on `from` observes.
pub(super) fn convert(draft: &mut Draft, from: Square, among: SquareSet) {
    for on in (draft.at.units() - draft.at.royals) & among {
        if draft.at.unit(on).colour != Colour::Neutral && observes(draft, from, on) {
            draft.recolour_other(on);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Masand",
            "White Kd2 Qb1 Rd1 Bd5 Black Kb2 Rb3 Stipulation hx1",
            &["1.Kb2-a3 Bd5*b3 x"],
        );
    }
}
