use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["OWU"; 3],
    rule: "One white unit: a side is mated or stalemated only if, besides, its king attacks \
           exactly one enemy unit. That holds for both colours.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.endings.tests.push(king_attacks_one_unit);
    Ok(())
}

fn king_attacks_one_unit(view: View) -> bool {
    let mut captures = 0;
    view.any_step(
        view.at.royals,
        |_| SquareSet::EMPTY,
        |step| {
            captures += usize::from(step.captures() && view.any_outcome(step, &mut |_, _| true));
            captures > 1
        },
    );
    captures == 1
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn the_mated_king_attacks_one_unit() {
        solves_differently(
            "OWU",
            "White Kb6 Qh7 Black Ka8 Stipulation #1",
            &["1.Qh7-a7 #", "1.Qh7-b7 #"],
        );
    }
}
