use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ExtinctionChess", "AusrottungsSchach", "EchecsExtinction"],
    glossary: &[("Extinction Chess", "")],
    rule: "Kings are ordinary units, and pawns may promote to them. A side is in check if the \
           opponent could capture its last unit of some kind.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.depose_kings()?;
    // Without these, an effect of the capture might take the victim's fellows away too.
    const SPARES_OTHERS: Guarantees =
        Guarantees::SPARES_OTHER_KINGS.union(Guarantees::AT_MOST_THE_VICTIM_RETURNS);
    rules.check.push(Box::new(|view, side, _| {
        view.at.sides[side].into_iter().any(|on| {
            let kind = view.at.kind(on);
            let dies_out = |after: &Draft| after.at.of_kind(side, kind).is_empty();
            let may_be_last =
                !view.rules.guarantee(SPARES_OTHERS) || !view.at.of_kind(side, kind).has_several();
            may_be_last && view.can_capture_so_that(on.into(), !side, &dies_out)
        })
    }));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "ExtinctionChess",
            "White Kc2 Rc1 Pd2 Black Ka5 Sb5 Stipulation +1",
            &["1.Rc1-a1 +", "1.Rc1-b1 +"],
        );
    }
}
