use super::{bul, hurdles};
use crate::catalogue::prelude::*;

pub(super) const ATTRIBUTE: Attribute = Attribute {
    names: ["Dob"; 3],
    rule: "After this hopper has hopped, its hurdle must make a quiet move of its own. If it \
           cannot, the hop is neither a move nor a check. A neutral hurdle moves for the side that \
           is playing.",
    fits: |unit| match unit.traits.has(bul::MARK) {
        true => Err("a unit cannot be both Bul and Dob"),
        false => hurdles::must_hop(unit),
    },
    install,
    ..Attribute::PLAIN
};

const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    hurdles::on_hop(rules, MARK, |draft, hurdle| {
        let side = draft.at.unit(hurdle).colour.side().unwrap_or(draft.side);
        hurdles::push(draft, hurdle, draft.view().bare_arrivals(hurdle, side))
    })
    .guarantees(hurdles::PUSHES);
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn the_hurdle_moves_by_its_own_walk() {
        solves_differently_with(
            "Dob",
            "White Dob Gc2 Black Pc4 Pd2 Stipulation ~1",
            &[
                "1.dGc2-c5[bPc4->c3]",
                "1.dGc2-e2[bPd2->d1=B]",
                "1.dGc2-e2[bPd2->d1=G=d]",
                "1.dGc2-e2[bPd2->d1=Q]",
                "1.dGc2-e2[bPd2->d1=R]",
                "1.dGc2-e2[bPd2->d1=S]",
            ],
        );
    }

    #[test]
    fn there_is_no_hop_over_a_hurdle_that_cannot_move() {
        solves_differently_with("Dob", "White Dob Ga4 White Pd3 Black Pd4 Stipulation ~1", &[]);
    }
}
