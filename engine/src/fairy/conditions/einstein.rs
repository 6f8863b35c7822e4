use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["EinsteinChess", "EinsteinSchach", "EchecsEinstein"],
    glossary: &[("Einstein|Einstein Chess", "")],
    rule: "On the ladder pawn, knight, bishop, rook, queen, a unit climbs a step when it captures \
           and drops one when it does not. Pawns do not promote, and advance up to three squares \
           from their first rank.",
    options: &[Group::readings(
        &[Word::own("LadderEnds"), Word::own("LadderGoesOn")],
        "Whether a quiet pawn or a capturing queen becomes one of the diagram's fairy pieces.",
    )],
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
    (rules.first_stride, rules.promotions.is_abolished) = (3, true);
    let mut beyond = rules.scene.kinds();
    beyond
        .retain(|kind| stated.has("LadderGoesOn") && kind.orthodox().is_none() && !kind.is_king());
    rules.on_move(Stage::Arrive, Bearing::Harmless, move |draft| {
        let ladder = ladder(draft.victim.is_some());
        let moved =
            [draft.mover, draft.partner].map(|on| on.filter(|_| draft.step.motion != Motion::Swap));
        for on in moved.into_iter().flatten() {
            let unit = draft.at.unit(on);
            let goes_on = unit.kind == ladder[4] && !beyond.is_empty();
            let kind = if goes_on { draft.choose(&beyond)? } else { next_in(&ladder, unit.kind) };
            if kind != unit.kind {
                draft.place(on, Unit { kind, ..unit });
                draft.tell(Event::Became(Unit::new(draft.side, kind)));
            }
        }
        Ok(())
    });
    Ok(())
}
