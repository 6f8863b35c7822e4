use super::hurdles;
use crate::catalogue::prelude::*;

pub(super) const ATTRIBUTE: Attribute = Attribute {
    names: ["HurdleColourChanging", "SprungbockFarbeWechselnd", "CouleurEchangeantSautoir"],
    rule: "The hurdle that this hopper hops over changes colour, unless it is royal or neutral. \
           An Andernach grasshopper is such a grasshopper.",
    fits: hurdles::must_hop,
    install,
    ..Attribute::PLAIN
};

const MARK: Traits = ATTRIBUTE.mark();

fn install(rules: &mut Rules) {
    hurdles::on_hop(rules, MARK, |draft, on| {
        let hurdle = draft.at.unit(on);
        if !hurdle.is_royal() && hurdle.kind != Kind::KING && hurdle.colour != Colour::Neutral {
            draft.recolour_other(on);
        }
        Ok(())
    })
    .guarantees(
        Guarantees::LEAVES_CHECK_ALONE
            | Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST
            | Guarantees::ALLOWS_QUIET_MOVES,
    );
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently_with;

    #[test]
    fn the_hurdle_changes_colour_unless_royal_or_neutral() {
        solves_differently_with(
            "HurdleColourChanging",
            "White HurdleColourChanging Gb2 Black Kb5 Pe2 Neutral DUd4 Stipulation ~1",
            &["1.hccGb2-b6", "1.hccGb2-e5", "1.hccGb2-f2[e2=w]"],
        );
    }

    #[test]
    fn a_moose_chooses_between_two_hurdles() {
        solves_differently_with(
            "HurdleColourChanging",
            "White HurdleColourChanging Mb2 Black Pb3c3 Stipulation zc41",
            &["1.hccMb2-c4[b3=w] z", "1.hccMb2-c4[c3=w] z"],
        );
    }
}
