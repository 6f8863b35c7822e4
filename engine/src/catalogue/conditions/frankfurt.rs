use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["FrankfurtChess", "FrankfurtSchach", "Francfort"],
    glossary: &[("Frankfurt Chess|Frankfurter Schach|Échecs Francfort", "")],
    rule: "A capturer takes its victim's kind, before it could promote. A king stays royal.",
    options: &[
        Group::first(&[Word::REX_INCLUSIVE, Word::REX_EXCLUSIVE], "Whether kings change."),
        Group::readings(
            &[Word::own("MayCrossCheck"), Word::own("MayNotCrossCheck")],
            "Whether a royal unit may slide over an attacked square.",
        ),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let includes_kings = stated.has("RexInclusive");
    rules
        .on_capture(Stage::Transform, move |draft| {
            let mover = if includes_kings { draft.mover } else { draft.non_royal_mover() };
            if let Some((on, victim)) = mover.zip(draft.victim) {
                draft.retype(on, victim.kind);
            }
            Ok(())
        })
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::CONCERNS_TWO_UNITS,
        );
    if stated.has("MayNotCrossCheck") {
        rules.filter_steps(|view, step, side| {
            let is_attacked = |on| !view.is_safe_on(step.from, on, side);
            let crossed = attacks::between(step.start, step.to) - view.at.blocked();
            view.is_imagining
                || !view.at.royals.contains(step.from)
                || !crossed.into_iter().any(is_attacked)
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "FrankfurtChess",
            "White Kd1 Pa3 Bc6 Black Kd4 Rb3 Pf4 Stipulation hx1",
            &[
                "1.Rb3-b4 a3*b4=R + x",
                "1.Rb3-b5 Bc6*b5=R x",
                "1.Rb3-b7 Bc6*b7=R x",
                "1.Rb3-f3 Bc6*f3=R x",
                "1.f4-f3 Bc6*f3=P x",
            ],
        );
    }
}
