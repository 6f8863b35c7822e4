use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["CASTChess", "CASTSchach", "CASTEchecs"],
    rule: "A unit captures or checks only while it attacks no second enemy unit. Kings are bound \
           too, and count as attacked units.",
    options: &[
        Group::any(
            &[Word::new(["Inverse", "Invers", "Invverse"])],
            "A unit captures or checks only while it does attack a second one.",
        ),
        Group::first(
            &[Word::own("EnPassantUncounted"), Word::own("EnPassantCounts")],
            "Whether a pawn attacks the pawn that it could take en passant.",
        ),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (is_inverse, counts_en_passant) = (stated.has("Inverse"), stated.has("EnPassantCounts"));
    let allows = move |view: View, step: Step, side: Side| {
        !step.captures()
            || match count_captures(view, step.from, side, counts_en_passant) {
                0 => true,
                1 => !is_inverse,
                _ => is_inverse,
            }
    };
    rules.filter_steps(allows).guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    rules.check_filters.push(Box::new(allows));
    Ok(())
}

/// How many captures the unit's powers give it, legal or not. Those that paralysis takes away do
/// not count, and two ways to one capture count once.
fn count_captures(view: View, from: Square, side: Side, counts_en_passant: bool) -> usize {
    let mut captures = Steps::new();
    view.any_power(from, side, |power| {
        view.push_steps(from, side, Power { moves_quietly: false, ..power }, &mut captures);
        false
    });
    let counts = |&(place, step): &(usize, &Step)| {
        (counts_en_passant || step.motion == Motion::Capture)
            && captures[..place].iter().all(|it| (it.to, it.other) != (step.to, step.other))
            && !view.is_barred(*step, side, Layer::Unparalysed)
    };
    captures.iter().enumerate().filter(counts).count()
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "CASTChess",
            "White Kb4 Ra5 Se6 Black Kd2 Pc5 Ra1 Stipulation x1",
            &["1.Kb4*c5 x", "1.Se6*c5 x"],
        );
    }

    #[test]
    fn the_inverse_needs_a_second_victim() {
        solves_differently(
            "CASTChess Inverse",
            "White Kb4 Sa4 Pe6 Black Kb1 Sa5 Qc5 Stipulation x1",
            &["1.Kb4*a5 x", "1.Kb4*c5 x"],
        );
    }

    #[test]
    fn a_unit_that_attacks_a_second_one_gives_no_check() {
        plays("CASTChess", "White Rb1 Black Ka8 Sh1", "Rb1-a1 -");
        plays("CASTChess Inverse", "White Rb1 Black Ka8 Sh1", "Rb1-a1 +");
    }

    #[test]
    fn en_passant_counts_only_if_that_is_stated() {
        let position = "White Pf5 Black Pg5e6 Option EnPassant g7g6g5";
        plays("CASTChess", position, "?f5*e6 ?f5*g6ep.");
        plays("CASTChess EnPassantCounts", position, "!f5*");
    }
}
