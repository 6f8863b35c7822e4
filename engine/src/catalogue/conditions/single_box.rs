use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SingleBox", "NurPartiesatzSteine", "SingleBox"],
    glossary: &[("Single Box", "")],
    rule: "No side may have more units of a kind than the game array holds.",
    options: &[Group::readings(
        &[Word::TYPE_1, Word::TYPE_2, Word::new(["Type3", "Typ3", "Type3"])],
        "A pawn with nothing to promote to may not reach its last rank; or it waits there, and promotes \
         within the move that captures an officer; or it waits, and promotes at the start of its side's next move.",
    )],
    concerns: &[topics::WHAT_PAWNS_BECOME],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (is_prompt, is_late) = (stated.has("Type2"), stated.has("Type3"));
    rules.promotions.is_optional = is_prompt || is_late;
    if is_prompt {
        rules
            .on_move(Stage::Arrive, |draft| {
                let offers = overdue(draft.view(), !draft.side);
                if !offers.is_empty() {
                    let promotion = draft.choose(&offers)?;
                    let unit = draft.view().after(promotion).unit(promotion.on);
                    draft.place(promotion.on, unit);
                    draft.tell(Event::Promoted {
                        on: promotion.on,
                        kind: unit.kind,
                        is_before_step: false,
                    });
                }
                Ok(())
            })
            .except_in_check_tests()
            .guarantees(Guarantees::CHANGES_NO_MORE_SQUARES);
    }
    if is_late {
        rules.pending_promotions.push(Box::new(|view| overdue(view, view.at.to_move)));
        rules.adapt(lend_missing_kinds);
    }
    let test = rules.require(move |draft| {
        let view = draft.view();
        let must_be_done = |side| is_prompt || is_late && side == draft.side;
        let fits = |side| boxed(view).all(|(kind, most)| view.at.of_kind(side, kind).len() <= most);
        Side::BOTH
            .into_iter()
            .all(|side| fits(side) && (!must_be_done(side) || overdue(view, side).is_empty()))
    });
    if is_prompt || is_late {
        test.except_in_check_tests();
    }
    Ok(())
}

/// The kinds of the game array, each with its number.
fn boxed(view: View) -> impl Iterator<Item = (Kind, u32)> + use<> {
    let officers = view.rules.officers().into_iter().zip([1, 2, 2, 2]);
    officers.chain([(Kind::KING, 1), (Kind::PAWN, 8)])
}

fn is_missing(view: View, side: Side, kind: Kind) -> bool {
    kind != Kind::PAWN
        && boxed(view).any(|(it, most)| it == kind && view.at.of_kind(side, kind).len() < most)
}

/// The promotions that waiting pawns could make now.
fn overdue(view: View, side: Side) -> Vec<PendingPromotion> {
    view.due_promotions(side, |kind| is_missing(view, side, kind))
}

/// A waiting pawn checks as whatever it could become.
fn lend_missing_kinds(view: View, on: Square, side: Side, powers: &mut Powers) {
    if view.rules.promotions.is_due(view.at.unit(on), on, side) {
        let latent = Power { moves_quietly: false, captures: false, ..view.own_power(on) };
        let missing =
            view.rules.promotions.kinds.iter().filter(|kind| is_missing(view, side, **kind));
        powers.extend(missing.map(|kind| latent.moving_as(*kind)));
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "SingleBox",
            "White Ke3 Pb6 Qg6 Pg7 Black Ka2 Rb1 Pb2 Stipulation +1",
            &["1.Qg6*b1 +", "1.Qg6-e6 +", "1.Qg6-f7 +", "1.g7-g8=B +"],
        );
    }
}
