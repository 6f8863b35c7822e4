use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["#C"; 3],
    rule: "If a move would mate, the units that give check change colour, unless that would put \
           their former side in check. Royal and neutral units keep their colour.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let exemption = rules.exemption();
    rules
        .on_move(Stage::Influence, move |draft| {
            // A change of colour never decides whether a defence is legal, so the defences against
            // a mate are tried without it.
            let view = draft.view().without(exemption);
            let Some(view) = view.filter(|it| it.in_check(!draft.side)) else { return Ok(()) };
            if !view.in_check(draft.side) && view.rules.settle(view.is_mate()) {
                hand_over_checkers(draft);
            }
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(Guarantees::EMPTIES_NO_SQUARE | Guarantees::AT_MOST_RECOLOURS_UNITS);
    Ok(())
}

fn hand_over_checkers(draft: &mut Draft) {
    let (side, at) = (draft.side, &draft.at);
    let checks = |&from: &Square| draft.view().attacks_king(from, side);
    let checkers = (at.sides[side] - at.sides[!side] - at.royals).into_iter().filter(checks);
    let turncoats: Vec<_> =
        checkers.map(|on| (on, Unit { colour: (!side).into(), ..at.unit(on) })).collect();
    let mut changed = at.clone();
    turncoats.iter().for_each(|&(on, unit)| changed.put(on, unit));
    if draft.before.of(&changed).in_check(side) {
        return;
    }
    for (on, unit) in turncoats {
        draft.place(on, unit);
        draft.tell(Event::Recoloured { colour: unit.colour, on: Some(on) });
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::plays;

    #[test]
    fn a_unit_that_would_mate_changes_colour() {
        plays("#C", "White Kb6 Rh1 Black Ka8", "?Rh1-a1 Rh1-h8[h8=b] -");
    }

    #[test]
    fn it_keeps_its_colour_rather_than_check_its_own_king() {
        plays("#C", "White Kh1 Rh2 Black Ka8 Pa7b7", "Rh2-h8 #");
    }
}
