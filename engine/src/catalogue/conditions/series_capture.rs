use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SeriesCapture", "SerienSchlag", "SerieCapture"],
    rule: "A unit that has captured may move again within the same move, and so on after each \
           further capture. The series ends as soon as either side is in check. Only a first \
           capture gives check.",
    concerns: &[topics::COMPOUND_MOVES],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    // The choice comes before the rules that act only at the end of a move.
    rules
        .on_capture(Stage::Surface, |draft| {
            draft.is_unfinished = draft.choose(&[false, true])?;
            Ok(())
        })
        .except_in_check_tests();
    rules.on_capture(Stage::GoOn, go_on).except_in_check_tests();
    Ok(())
}

fn go_on(draft: &mut Draft) -> Result<(), Illegal> {
    if !draft.is_unfinished {
        return Ok(());
    }
    let side = draft.side;
    let on = draft.mover.filter(|&on| draft.at.sides[side].contains(on)).ok_or(Illegal)?;
    if Side::BOTH.into_iter().any(|side| draft.view().in_check(side)) {
        return Err(Illegal);
    }
    draft.at.to_move = draft.player();
    let mut steps = Steps::new();
    draft.view().steps_of(on, side, &mut steps);
    let to = draft.choose_square(steps.iter().map(|step| step.to).collect(), false)?;
    steps.retain(|step| Some(step.to) == to);
    let step = draft.choose(&steps)?;
    draft.go_on(step)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{solves, solves_differently};

    #[test]
    fn a_capturer_may_go_on() {
        solves_differently(
            "SeriesCapture",
            "White Pg4 Black Ph5 Sg6 Stipulation ~1",
            &["1.g4*h5", "1.g4*h5*g6", "1.g4*h5*g6-g7", "1.g4*h5-h6", "1.g4-g5"],
        );
    }

    #[test]
    fn a_check_ends_the_series() {
        solves_differently(
            "SeriesCapture",
            "White Pg4 Black Ph5 Sg6 Kh7 Stipulation ~1",
            &["1.g4*h5", "1.g4*h5*g6 +", "1.g4*h5-h6", "1.g4-g5"],
        );
    }

    #[test]
    fn each_step_has_its_effects() {
        solves(
            "SeriesCapture Circe",
            "White Pg4 Black Ph5 Sg6 Stipulation zh71",
            &[
                "1.g4*h5[+bPh7]*g6[+bSg8]*h7 z",
                "1.g4*h5[+bPh7]*g6[+bSg8]*h7*g8=B-h7 z",
                "1.g4*h5[+bPh7]*g6[+bSg8]*h7*g8=Q-h7 z",
            ],
        );
    }

    #[test]
    fn a_long_series_is_numbered_without_overflow() {
        solves_differently(
            "SeriesCapture",
            "White Sa1 Black DUb3a5b7d8f7h8g6h4g2e1d3b2 Stipulation za41",
            &["1.Sa1*b3*a5*b7*d8*f7*h8*g6*h4*g2*e1*d3*b2-a4 z"],
        );
    }
}
