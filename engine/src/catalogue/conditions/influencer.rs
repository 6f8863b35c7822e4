use smallvec::SmallVec;

use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Influencer", "Influencer", "Influenceur"],
    rule: "When a non-royal unit has moved, the non-royal enemy units next to it become pawns. \
           Those on their first rank or a promotion square take its kind instead.",
    install,
    ..Entry::PLAIN
};

/// The directions of a unit's neighbours, in the order in which Popeye writes their changes.
const NEIGHBOURS: [(i8, i8); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)];

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules
        .on_move(Stage::Influence, influence)
        .guarantees(Guarantees::LEAVES_CHECK_ALONE | Guarantees::CHANGES_NO_MORE_SQUARES);
    Ok(())
}

fn influence(draft: &mut Draft) -> Result<(), Illegal> {
    let (enemy, promotions) = (!draft.side, &draft.before.rules.promotions);
    let subjects = draft.at.sides[enemy] - draft.at.royals;
    let last_rank =
        if promotions.is_abolished { SquareSet::EMPTY } else { promotions.squares[enemy] };
    let no_place_for_pawns = last_rank | SquareSet::rank(enemy.rank(0));
    let mut influencers = [draft.non_royal_mover(), draft.partner];
    if draft.step.motion == Motion::Swap {
        influencers.reverse();
    }
    let mut changed = SmallVec::<[Square; 8]>::new();
    for from in influencers.into_iter().flatten() {
        if draft.at.royals.contains(from) || !attacks::king(from).meets(subjects) {
            continue;
        }
        let kind = draft.at.kind(from);
        let around = NEIGHBOURS.into_iter().filter_map(|(files, ranks)| from.offset(files, ranks));
        for on in around.filter(|&on| subjects.contains(on)) {
            draft.retype_other(on, if no_place_for_pawns.contains(on) { kind } else { Kind::PAWN });
            changed.push(on);
        }
    }
    // A unit on its last rank that has taken the kind of a pawn is promoted.
    for on in changed {
        draft.tell(Event::Resumed(on));
        draft.promote(on, enemy)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn a_new_pawn_on_its_last_rank_is_promoted() {
        let script = "?d4*c5[wPc5->c2][b1=P][b1=Q] !d4*c5[wPc5->c2][b1=P]$";
        plays("Influencer AntiCirce", "White Pd4 Black Pc5 Sb1", script);
    }

    #[test]
    fn neighbours_become_pawns_or_take_its_kind() {
        solves_differently(
            "Influencer",
            "White Sb5 Black Rc8 Qd7 Kb7 Stipulation zc71",
            &["1.Sb5-c7[d7=P][c8=S] z"],
        );
    }

    #[test]
    fn a_castling_rook_has_influence() {
        solves_differently(
            "Influencer",
            "White Ke1 Rh1 Black Ge2 Stipulation 001",
            &["1.0-0[e2=P]"],
        );
    }
}
