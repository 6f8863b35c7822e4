use crate::catalogue::attributes::half_neutral;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Breton"; 3],
    rule: "After a capture, and before any promotion, the capturing side removes one of its own \
           non-royal units of the victim's kind, if it has one. That may be the capturer, but no \
           neutral unit. The removal has no say in check.",
    options: &[
        Group::any(
            &[Word::new(["Adverse", "Advers", "Adverse"])],
            "The unit is one of the opponent's.",
        ),
        Group::any(
            &[Word::new(["Chromatic", "Chromatisch", "Chromatique"])],
            "The unit changes colour, and stays on the board.",
        ),
        Group::any(
            &[Word::same("PY")],
            "The unit is chosen after the capturer's promotion and rebirth, and may be neutral. \
             Together with `Chromatic`, a diagram with neutral units is refused.",
        ),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let [is_adverse, is_chromatic, is_late] =
        ["Adverse", "Chromatic", "PY"].map(|it| stated.has(it));
    if is_chromatic && is_late {
        // A neutral unit could be chosen then, and it has no other colour to take.
        rules.task.has_only_units(|unit| {
            unit.colour != Colour::Neutral && !unit.traits.has(half_neutral::MARK)
        })?;
    }
    // The promotion itself is the last effect of its stage, so the early choice precedes it.
    let stage = if is_late { Stage::Return } else { Stage::Promote };
    rules
        .on_capture(stage, move |draft| {
            let Some(victim) = draft.victim else { return Ok(()) };
            let side = if is_adverse { !draft.side } else { draft.side };
            let mut alike = draft.at.of_kind(side, victim.kind) - draft.at.royals;
            if !is_late {
                alike -= draft.at.sides[!side];
            }
            if let Some(on) = draft.choose_square(alike, alike.is_empty())? {
                strike(draft, on, is_chromatic);
            }
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(Guarantees::LEAVES_CHECK_ALONE | Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST);
    Ok(())
}

fn strike(draft: &mut Draft, on: Square, is_chromatic: bool) {
    if is_chromatic {
        draft.recolour_other(on);
    } else {
        draft.remove(on);
    }
    // Popeye names the capturer again if it goes on to promote, as in `a7*b8[-wSg1][b8=Q]`. It
    // does not for the changes of kind that take the place of promotion.
    if let Some(mover) = draft.mover.filter(|&it| it != on)
        && !draft.before.rules.promotions.is_abolished
    {
        draft.tell(Event::Resumed(mover));
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves, solves_differently};

    #[test]
    fn it_changes_the_play() {
        let problem = "White Ra7 Rg2 Black Rb7 Rh5 Stipulation x1";
        solves_differently("Breton", problem, &["1.Ra7*b7[-wRb7] x", "1.Ra7*b7[-wRg2] x"]);
        solves_differently("Breton Adverse", problem, &["1.Ra7*b7[-bRh5] x"]);
        solves_differently("Breton Chromatic", problem, &["1.Ra7*b7[b7=b] x", "1.Ra7*b7[g2=b] x"]);
        solves_differently("Breton Adverse Chromatic", problem, &["1.Ra7*b7[h5=w] x"]);
    }

    #[test]
    fn the_unit_is_chosen_before_promotion_unless_py_is_given() {
        let position = "White Pa7 Sg1 Black Sb8";
        plays("Breton", position, "?a7*b8[-wSg1][b8=Q] !a7*b8[-wSb8 !a7*b8=");
        plays("Breton PY", position, "?a7*b8=Q[-wSg1] ?a7*b8=S[-wSb8] !a7*b8=Q[-wSb8");
        plays("Breton", "White Pa7 Sg1 Black Sb8 Black Chameleon Bh8", "a7*b8[-wSg1][b8=cQ=c]");
    }

    #[test]
    fn only_py_removes_a_neutral_unit() {
        let problem = "White Ra1 Neutral Ph3 Black Pa5 Stipulation x1";
        solves("Breton", problem, &["1.Ra1*a5 x"]);
        solves("Breton PY", problem, &["1.Ra1*a5[-nPh3] x"]);
    }

    #[test]
    fn a_capture_is_illegal_if_the_removal_exposes_the_king() {
        plays("Breton", "White Ke1 Se2 Ra1 Black Re8 Sa5", "!Ra1*a5");
    }

    #[test]
    fn a_royal_unit_is_spared() {
        solves("Breton", "White Ra7 White Royal Sh1 Black Sb7 Stipulation x1", &["1.Ra7*b7 x"]);
    }

    #[test]
    fn a_rook_that_changes_colour_at_home_may_castle() {
        let position = "White Ke1 Pa6 Black Rb7 Rh1 Pc5";
        plays("Breton Adverse Chromatic", position, "a6*b7[h1=w] c5-c4 0-0");
    }
}
