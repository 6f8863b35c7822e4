use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Take&MakeChess", "Take&MakeSchach", "Take&MakeEchecs"],
    glossary: &[("Take & Make|Take and Make", "")],
    rule: "A capturer must go on, in the same move, with a quiet move of its victim's kind and \
           colour. A pawn may not end on its own first rank, and promotes only where the whole \
           move ends.",
    options: &[Group::any(
        &[Word::new(["Absolute", "Absolut", "Absolu"])],
        "A check needs that second step too.",
    )],
    concerns: &[topics::COMPOUND_MOVES],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    rules
        .extend_steps(|view, _, side, steps| {
            let listed = steps.len();
            for index in 0..listed {
                let take = steps[index];
                let mut arrivals = if take.captures() { makes(view, take, side) } else { continue };
                // A locust may have several ways to take one victim.
                for earlier in
                    steps[listed..].iter().filter(|it| Step { to: take.to, ..**it } == take)
                {
                    arrivals -= earlier.to;
                }
                for to in arrivals {
                    steps.push(Step { to, ..take });
                }
            }
            // The takes make way for the whole moves.
            for index in (0..listed).rev() {
                if steps[index].captures() {
                    steps.remove(index);
                }
            }
        })
        .guarantees(
            Guarantees::KEEPS_QUIET_STEPS
                | Guarantees::KEEPS_FLIGHTS
                | Guarantees::ADDS_ONLY_TO_CAPTURES
                | Guarantees::CONCERNS_TWO_UNITS,
        );
    if stated.has("Absolute") {
        rules.check_filters.push(Box::new(|view, take, side| makes(view, take, side).any()));
    }
    Ok(())
}

fn makes(view: View, take: Step, side: Side) -> SquareSet {
    let barred = if view.at.kind(take.from).is_pawn() {
        SquareSet::rank(side.rank(0))
    } else {
        SquareSet::EMPTY
    };
    if take.other == take.to && !view.at.kind(take.to).borrows() {
        let power = Power { hidden: take.from.into(), ..view.own_power(take.to) };
        return view.quiet_arrivals(power, !side) - barred;
    }
    let mut at = view.at.clone();
    at.clear(take.from);
    view.of(&at.with_shifted(take.other, take.to)).bare_arrivals(take.to, !side) - barred
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Take&MakeChess",
            "White Kd6 Bd1 Re4 Rf2 Black Kb6 Pf6 Rc3 Stipulation x1",
            &["1.Rf2*f6-f5 x"],
        );
    }
}
