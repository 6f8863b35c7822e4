use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["RoyalDynasty", "KoenigsDynastie", "DynastieRoyale"],
    rule: "A side may have several kings, and pawns may promote to them. A king is royal only \
           while its side has no other, and may castle only if it has always been royal.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.claim("what kings are")?;
    rules.task.has_only_units(|unit| unit.colour != Colour::Neutral)?;
    if rules.task.has(Traits::ROYAL) {
        return Err("it clashes with the attribute Royal".into());
    }
    (rules.kings_are_royal, rules.promotions.includes_kings) = (false, true);
    rules.prepare(crown_sole_kings);
    // The core would take a king that loses its royalty for a captured one, and refuse the move. So
    // its test is switched off, and the effect refuses real captures.
    rules.kings_may_be_captured = true;
    rules
        .on_move(Stage::Judge, |draft| {
            if draft.victim.is_some_and(|it| it.is_royal()) {
                return Err(Illegal);
            }
            crown_sole_kings(&mut draft.at);
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(
            Guarantees::ALLOWS_QUIET_MOVES
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::EMPTIES_NO_SQUARE
                | Guarantees::AT_MOST_REMOVES_UNITS,
        );
    Ok(())
}

/// Makes each side's only king royal, and no other unit. A king that is not royal loses its right to
/// castle for good.
fn crown_sole_kings(at: &mut Position) {
    let [white, black] = Side::BOTH.map(|side| at.of_kind(side, Kind::KING));
    let sole: SquareSet =
        [white, black].into_iter().filter(|it| !it.has_several()).flatten().collect();
    for on in sole ^ at.royals {
        let unit = at.unit(on);
        let royalty = if sole.contains(on) { Traits::ROYAL } else { Traits::NONE };
        at.put(on, Unit { traits: (unit.traits - Traits::ROYAL) | royalty, ..unit });
    }
    at.unmoved -= (white | black) - sole;
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::plays;

    #[test]
    fn only_a_sole_king_is_royal() {
        plays("RoyalDynasty", "White Ka1 Rh1 Black Kb8h8", "Rh1*h8 +");
        plays("RoyalDynasty", "White Ka1 Pc7 Black Ka8h8 Pb2", "+ !c7-c8=Q c7-c8=K b2*a1=Q");
    }

    #[test]
    fn a_king_that_was_not_royal_does_not_castle() {
        plays("RoyalDynasty", "White Ke1f1 Ra1 Pb2 Black Sh2", "b2-b3 Sh2*f1 !0-0-0");
    }
}
