use super::hurdles;
use crate::catalogue::prelude::*;

pub(super) const ATTRIBUTE: Attribute = Attribute {
    names: ["Bul"; 3],
    rule: "After this hopper has hopped, its hurdle must make a quiet move of the hopper's kind. \
           If it cannot, the hop is neither a move nor a check.",
    fits: hurdles::must_hop,
    install,
    ..Attribute::PLAIN
};

pub(super) const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    hurdles::on_hop(rules, MARK, |draft, hurdle| {
        let view = draft.view();
        let power = view.own_power(hurdle).moving_as(draft.moving.kind);
        hurdles::push(draft, hurdle, view.quiet_arrivals(power, draft.side))
    })
    .guarantees(hurdles::PUSHES);
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{solves, solves_differently_with};

    #[test]
    fn the_hurdle_moves_as_the_hopper() {
        solves_differently_with(
            "Bul",
            "White Bul Gc2 Black Sc4 Pf4 Pe2 Stipulation ~1",
            &[
                "1.bGc2-c5[bSc4->c6]",
                "1.bGc2-c5[bSc4->f1]",
                "1.bGc2-c5[bSc4->g4]",
                "1.bGc2-f2[bPe2->b5]",
                "1.bGc2-f2[bPe2->g2]",
            ],
        );
    }

    #[test]
    fn there_is_no_check_if_the_hurdle_cannot_move() {
        solves("", "White Bul Gh1 White Sa5 Black Kh8 Ph7 Stipulation +1", &["1.Sa5-b7 +"]);
    }

    #[test]
    fn a_pawn_promotes_to_a_hopper_as_the_diagram_has_it() {
        solves(
            "",
            "White Pb7 Black Bul Gh1 Stipulation ~1",
            &["1.b7-b8=B", "1.b7-b8=G=b", "1.b7-b8=Q", "1.b7-b8=R", "1.b7-b8=S"],
        );
    }
}
