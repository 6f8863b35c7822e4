use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MultiCaptures"; 3],
    glossary: &[("Multicapture Chess", "")],
    rule: "A side captures or checks a unit only while it attacks that unit at least twice. Two routes of \
           one unit, such as a rose, are two attacks.",
    options: &[
        Group::SIDES,
        Group::readings(
            &[Word::own("EnPassantExempt"), Word::own("EnPassantBound")],
            "Whether one attacker is enough for en passant.",
        ),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let sides = BySide(Side::BOTH.map(|side| stated.sides().contains(&side)));
    let exempts = stated.has("EnPassantExempt");
    let is_bound = move |step: Step, side: Side| {
        sides[side]
            && (step.motion == Motion::Capture || step.motion == Motion::EnPassant && !exempts)
    };
    let exemption = rules.exemption();
    rules
        .filter_steps(move |view, step, side| {
            !is_bound(step, side)
                || view.without(exemption).is_none_or(|view| {
                    let filters = &view.rules.step_filters;
                    has_second_attack(view, step, side, |other| {
                        filters.iter().all(|it| (it.apply)(view, other, side))
                    })
                })
        })
        .guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    // The later filters choose among a side's moves, and the second attack need not be the chosen one.
    let earlier = rules.check_filters.len();
    rules.check_filters.push(Box::new(move |view, step, side| {
        let filters = &view.rules.check_filters[..earlier];
        let passes = |other| filters.iter().all(|test| test(view, other, side));
        !is_bound(step, side) || has_second_attack(view, step, side, passes)
    }));
    Ok(())
}

/// Whether the capturer has a second route to its victim, or another unit has a capture of it that
/// `counts`.
fn has_second_attack(view: View, step: Step, side: Side, counts: impl Fn(Step) -> bool) -> bool {
    let others = (view.at.sides[side] - step.from, side);
    let has_two_routes = |power: Power| {
        let routes = view.routes(power.walk, side).against(power.start, step.other).iter();
        power.walk.halves().is_none()
            && routes.filter(|it| it.is_open(view.field(power, side))).count() > 1
    };
    view.any_observation(others, step.other, Layer::Armed, |other, _| counts(other))
        || view.any_power(step.from, side, |power| power.observes && has_two_routes(power))
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "MultiCaptures",
            "White Kc3 Sf5 Black Ke5 Bc5 Rf1 Stipulation hx1",
            &["1.Bc5-d4 Kc3*d4 x", "1.Bc5-d4 Sf5*d4 x"],
        );
    }
}
