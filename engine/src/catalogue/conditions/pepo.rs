use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Pepo"; 3],
    rule: "A king that an enemy unit observes cannot move. It is in check only if two units \
           attack it, and the enemy king does not count as one.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.immobilise(Layer::Armed, |view, on, side| {
        view.at.royals.contains(on) && view.is_observed(on, !side, Layer::Reach)
    });
    // The capture of one king may ask whether the other is in check, as in Brunner chess.
    let exemptions = BySide([rules.exemption(), rules.exemption()]);
    rules.check_filters.push(Box::new(move |view, step, side| {
        let (king, others) = (step.other, view.at.sides[side] - view.at.royals - step.from);
        let is_another = |draft: &Draft| others.contains(draft.step.from);
        // The observation is tested first because it is much cheaper than playing the captures.
        let has_second = |view: View| {
            view.is_observed_by((others, side), king, Layer::Armed)
                && view.can_capture_so_that(king.into(), side, &is_another)
        };
        !view.at.royals.contains(step.from) && view.without(exemptions[side]).is_none_or(has_second)
    }));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn check_needs_two_units() {
        solves_differently("Pepo", "White Ra1 Ba4 Black Ka8 Stipulation +1", &["1.Ba4-c6 +"]);
    }

    #[test]
    fn an_observed_king_cannot_move() {
        solves_differently(
            "Pepo",
            "White Ka1 Ph2 Black Ra8 Stipulation ~1",
            &["1.h2-h3", "1.h2-h4"],
        );
    }
}
