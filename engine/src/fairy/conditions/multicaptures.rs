use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["MultiCaptures"; 3],
    glossary: &[("Multicapture Chess", "")],
    rule: "A side captures or checks a unit only while it attacks that unit at least twice.",
    options: &[
        Group::SIDES,
        Group::readings(
            &[Word::own("EnPassantExempt"), Word::own("EnPassantBound")],
            "Whether one attacker is enough for en passant.",
        ),
    ],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (sides, exempts) = (stated.sides(), stated.has("EnPassantExempt"));
    let allows = move |view: View, step: Step, side: Side| {
        let is_bound =
            step.motion == Motion::Capture || step.motion == Motion::EnPassant && !exempts;
        let is_another = |other: Step, _| other.from != step.from;
        !is_bound
            || !sides.contains(&side)
            || view.any_observation(
                (view.at.sides[side], side),
                step.other,
                Layer::Armed,
                is_another,
            )
    };
    rules.step_filters.push(Box::new(allows.clone()));
    rules.check_filters.push(Box::new(allows));
    Ok(())
}
