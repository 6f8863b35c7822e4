use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["BackHome", "NachHause", "Retour"],
    rule: "If a side can legally move a unit to the square on which that stood in the diagram, it \
           must. That binds the capture of a king too, so such a side gives no check unless the \
           king stands on the attacker's home square.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.keep_origins();
    for side in Side::BOTH {
        rules.prefer(side, false, |view, step, _| goes_home(view, step).into());
        // The way home outweighs every other preference.
        rules.preferences[side].rotate_right(1);
    }
    let may_capture = |view: View, step, side| goes_home(view, step) || !can_go_home(view, side);
    rules.check_filters.push(Box::new(may_capture));
    rules
        .restrain_captures(Layer::Playable, move |view, step, side| !may_capture(view, step, side));
    Ok(())
}

fn goes_home(view: View, step: Step) -> bool {
    !step.motion.is_special() && view.rules.origin(view.at.unit(step.from)) == Some(step.to)
}

fn count_absentees(view: View) -> u8 {
    let is_away = |&on: &Square| view.rules.origin(view.at.unit(on)) != Some(on);
    view.at.units().into_iter().filter(is_away).count() as u8
}

/// Whether the side would have a legal move home if it were to move.
fn can_go_home(view: View, side: Side) -> bool {
    let mut at = view.at.clone();
    at.to_move = side;
    let view = View { is_imagining: true, ..view.of(&at) };
    // The test for check asks this question again. That comes to an end as long as fewer and fewer
    // units are away from home. A rebirth can upset that, and so can a rule of check that imagines
    // the king elsewhere.
    let is_legal = |_, after: &Position| {
        let next = view.nearer(count_absentees(view.of(after)));
        next.map_or(Answer::Undecided, |it| (!it.of(after).in_check(side)).into())
    };
    let home_of = |on| view.rules.origin(at.unit(on)).into_iter().collect();
    let mut answer = Answer::No;
    view.any_step(SquareSet::ALL, home_of, |step| {
        if goes_home(view, step) {
            answer = answer.max(view.best_outcome(step, is_legal));
        }
        answer == Answer::Yes
    });
    view.rules.settle(answer)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "BackHome",
            "White Ka4 Bb2 Sc5 Black Kd5 Pb4 Stipulation ser-x2",
            &["1.Ka4*b4 x"],
        );
    }

    #[test]
    fn a_side_that_can_go_home_gives_no_check() {
        plays("BackHome", "White Rb1 Black Ka8", "Rb1-a1 - Ka8-a7 !Ra1-a Ra1-b1");
    }
}
