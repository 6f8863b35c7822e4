use crate::catalogue::prelude::*;

pub(crate) const ATTRIBUTE: Attribute = Attribute {
    names: ["Paralysing", "Paralysierend", "Paralysante"],
    rule: "It neither captures nor checks, but the enemy units that it observes cannot move. \
           A side whose only mobile units are paralysed is stalemated, even in check.",
    install,
    ..Attribute::PLAIN
};

const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    rules.immobilise(Layer::Unparalysed, is_paralysed);
    rules.disarm(Layer::Unparalysed, |view, on, _| view.at.traits(on).has(MARK));
    rules.endings.all_paralysed = Some(are_all_paralysed);
}

fn is_paralysed(view: View, on: Square, side: Side) -> bool {
    let paralysers = view.at.with_trait(MARK) & view.at.sides[!side];
    view.is_observed_by((paralysers, !side), on, Layer::Reach)
}

fn are_all_paralysed(view: View) -> bool {
    let side = view.at.to_move;
    let (paralysed, free): (Vec<_>, Vec<_>) =
        view.at.sides[side].into_iter().partition(|&on| is_paralysed(view, on, side));
    let has_steps = |on: &Square| {
        let mut steps = Steps::new();
        view.steps_of(*on, side, &mut steps);
        !steps.is_empty()
    };
    let would_have_steps = |on: &Square| {
        let captures = !view.at.traits(*on).has(MARK);
        view.bare_steps(*on, side).iter().any(|step| captures || !step.captures())
    };
    // A unit in hand is not paralysed either.
    let has_special_moves = || view.any_step(!view.at.units(), |_| SquareSet::EMPTY, |_| true);
    paralysed.iter().any(would_have_steps) && !free.iter().any(has_steps) && !has_special_moves()
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn it_changes_the_play() {
        solves_differently_with(
            "Paralysing",
            "White Kd1 White Paralysing Rf5 Pc2 Black Ke3 Sf1 Stipulation ser-x2",
            &["1.Kd1-e1 2.Ke1*f1 x"],
        );
    }

    #[test]
    fn a_side_that_can_drop_a_unit_is_not_stalemated() {
        let problem = "White Kc1 White Paralysing Ra3 Black Kh2 Stipulation =1";
        let stalemates = |hand| {
            let commands = format!("Pieces {problem} Condition Crazyhouse {hand}");
            crate::testing::solutions(&commands)
        };
        assert_eq!(stalemates(""), ["1.pRa3-a2 =", "1.pRa3-h3 ="]);
        assert!(stalemates("BlackHand S").is_empty());
    }
}
