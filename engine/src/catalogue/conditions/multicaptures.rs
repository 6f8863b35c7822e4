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
    let (sides, exempts) = (stated.sides(), stated.has("EnPassantExempt"));
    let allows = move |view: View, step: Step, side: Side| {
        let is_bound =
            step.motion == Motion::Capture || step.motion == Motion::EnPassant && !exempts;
        let is_another = |other: Step, _| other.from != step.from;
        let by_two_routes = |power: Power| {
            let routes = view.routes(power.walk, side).against(power.start, step.other).iter();
            power.walk.halves().is_none()
                && routes.filter(|it| it.is_open(view.field(power, side))).count() > 1
        };
        !is_bound
            || !sides.contains(&side)
            || view.any_observation(
                (view.at.sides[side], side),
                step.other,
                Layer::Armed,
                is_another,
            )
            || view.any_power(step.from, side, |power| power.observes && by_two_routes(power))
    };
    rules.filter_steps(allows.clone()).guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    rules.check_filters.push(Box::new(allows));
    Ok(())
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
