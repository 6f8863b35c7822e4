use super::masand::convert;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MasandGeneralised", "MasandVerallgemeinert", "MasandGeneralise"],
    glossary: &[("Generalised Masand|Generalized Masand|Masand Generalized", "")],
    rule: "As Masand, but for every unit that gives check, even if it has not moved. No unit \
           changes colour twice in one move.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules
        .on_move(Stage::Influence, |draft| {
            if draft.view().in_check(!draft.side) {
                let white = draft.at.sides[Side::White];
                for from in draft.at.units() {
                    if draft.view().attacks_king(from, draft.side) {
                        convert(draft, from, !(white ^ draft.at.sides[Side::White]));
                    }
                }
            }
            Ok(())
        })
        .except_in_check_tests()
        .guarantees(Guarantees::EMPTIES_NO_SQUARE | Guarantees::AT_MOST_RECOLOURS_UNITS);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_discovered_check_counts() {
        solves_differently(
            "MasandGeneralised",
            "White Ra1 Sa4 Black Ka8 Ph1 Stipulation zb21",
            &["1.Sa4-b2[h1=w] + z"],
        );
    }
}
