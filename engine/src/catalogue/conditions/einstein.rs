use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["EinsteinChess", "EinsteinSchach", "EchecsEinstein"],
    glossary: &[("Einstein|Einstein Chess", "")],
    rule: "On the ladder pawn, knight, bishop, rook, queen, a unit climbs a step when it captures \
           and drops one when it does not. Pawns do not promote, and advance up to three squares \
           from their first rank.",
    options: &[Group::readings(
        &[Word::own("LadderEnds"), Word::own("LadderGoesOn")],
        "Whether a quiet pawn or a capturing queen becomes one of the diagram's fairy pieces.",
    )],
    concerns: &[topics::KNIGHTS, topics::WHAT_PAWNS_BECOME],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

pub(super) fn ladder(rising: bool) -> [Kind; 5] {
    let mut ladder = [Kind::PAWN, Kind::KNIGHT, Kind::BISHOP, Kind::ROOK, Kind::QUEEN];
    if !rising {
        ladder.reverse();
    }
    ladder
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let mut beyond = rules.task.kinds();
    beyond
        .retain(|kind| stated.has("LadderGoesOn") && kind.orthodox().is_none() && !kind.is_king());
    use_ladder(rules, beyond, Some);
    Ok(())
}

/// Has the units that move take a step on the ladder, in place of promotion. `rises` is told whether
/// the move captures, and gives `None` for no step. `beyond` are the kinds past either end.
pub(super) fn use_ladder(rules: &mut Rules, beyond: Vec<Kind>, rises: fn(bool) -> Option<bool>) {
    (rules.first_rank_advance, rules.promotions.is_abolished) = (3, true);
    rules
        .on_move(Stage::Transfer, move |draft| {
            let Some(ladder) = rises(draft.victim.is_some()).map(ladder) else { return Ok(()) };
            let is_swap = draft.step.motion == Motion::Swap;
            for on in draft.moved().filter(|_| !is_swap) {
                let unit = draft.at.unit(on);
                let goes_on = unit.kind == ladder[4] && !beyond.is_empty();
                let kind =
                    if goes_on { draft.choose(&beyond)? } else { next_in(&ladder, unit.kind) };
                if kind != unit.kind {
                    draft.place(on, Unit { kind, ..unit });
                    draft.tell(Event::Became(Unit::new(draft.side, kind)));
                }
            }
            Ok(())
        })
        .only_for(|unit| !unit.kind.is_king())
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::EMPTIES_NO_SQUARE
                | Guarantees::CHANGES_ONLY_THE_MOVER,
        );
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "EinsteinChess",
            "White Kc6 Qf5 Sd6 Black Kf3 Se2 Rf1 Stipulation hx1",
            &[
                "1.Kf3-e3 Qf5*f1 x",
                "1.Kf3-g2 Qf5*f1 + x",
                "1.Kf3-g3 Qf5*f1 x",
                "1.Se2-f4=P Qf5*f4 + x",
            ],
        );
    }
}
