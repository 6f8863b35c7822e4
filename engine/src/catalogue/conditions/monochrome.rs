use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MonochromChess", "MonochromesSchach", "Monochromatique"],
    glossary: &[("Monochrome|Monochrome Chess", "")],
    rule: "Every move, and every check, leads to a square of the same shade. In castling that \
           holds for both units, so only 0-0 is possible.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    for side in Side::BOTH {
        rules.confine(side, |from, to| from.is_light() == to.is_light());
    }
    rules
        .filter_steps(|_, step, _| {
            step.motion != Motion::Castling || step.other.is_light() == step.crossed().is_light()
        })
        .guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "MonochromChess",
            "White Ke2 Rc1 Black Kf5 Ra3 Stipulation hx1",
            &["1.Ra3-a1 Rc1*a1 x", "1.Ra3-c3 Rc1*c3 x"],
        );
    }
}
