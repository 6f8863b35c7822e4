use super::circe::variant::{home_square, where_promoted};
use crate::catalogue::prelude::*;
use crate::rules::fairy::Ply;

pub(crate) const ENTRY: Entry = Entry {
    names: ["DangerCirce", "GefahrenCirce", "CirceDanger"],
    rule: "A unit that an enemy observes, even a king, may also move to its Circe square. It may \
           capture there, and so checks a king that stands there.",
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules
        .extend_steps(|view, from, side, steps| {
            let is_new =
                |step: &Step| steps.iter().all(|it| (it.to, it.other) != (step.to, step.to));
            let step = retreat(view, from, side).filter(is_new);
            steps.extend(step);
        })
        .guarantees(Guarantees::KEEPS_FLIGHTS | Guarantees::ADDS_ONLY_PLAIN_STEPS);
    if !rules.kings_may_be_captured {
        rules.check.push(Box::new(|view, side, is_in_check| {
            is_in_check(view, side) || can_retreat_onto_king(view, side)
        }));
    }
    Ok(())
}

fn home(view: View, from: Square, side: Side) -> Square {
    let square = home_square(view.rules, view.at.kind(from), side, from);
    where_promoted(view.rules, square, side)
}

/// The unit's step to its Circe square, if it is in danger and may land there.
fn retreat(view: View, from: Square, side: Side) -> Option<Step> {
    let to = home(view, from, side);
    let motion = if !view.at.blocked().contains(to) {
        Motion::Quiet
    } else if (view.capturable(side) - from).contains(to)
        && view.any_power(from, side, |power| !power.hidden.contains(to))
        && !view.is_restrained(from, side, Layer::Armed)
    {
        Motion::Capture
    } else {
        return None;
    };
    view.is_observed(from, !side, Layer::Unparalysed).then(|| Step::new(motion, from, to))
}

fn can_retreat_onto_king(view: View, side: Side) -> bool {
    let (rules, kings, by) = (view.rules, view.at.royals_of(side), !side);
    let wins_king = |step: Step| {
        let mut draft = Draft::new(view, by, Ply { step, choices: 0 }, None);
        draft.play_in_check_test().is_ok()
            && draft.at.royals_besides(side, draft.mover)
                < view.at.royals_besides(side, Some(step.from))
    };
    let at_hand = view.at.sides[by].into_iter().filter(|&on| kings.contains(home(view, on, by)));
    at_hand.filter_map(|from| retreat(view, from, by)).any(|step| {
        rules.geometry[by][step.from.index()].contains(step.to)
            && rules.check_filters.iter().all(|passes| passes(view, step, by))
            && wins_king(step)
    })
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_unit_in_danger_may_go_home() {
        solves_differently(
            "DangerCirce",
            "White Pa5 Ph5 Black Pb6 Sa2 Stipulation ~1",
            &["1.a5*a2", "1.a5*b6", "1.a5-a6", "1.h5-h6"],
        );
    }

    #[test]
    fn it_checks_a_king_on_its_home_square() {
        solves_differently("DangerCirce", "White Pa4 Black Ka2 Pb6 Stipulation +1", &["1.a4-a5 +"]);
    }
}
