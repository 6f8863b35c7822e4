use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MessignyChess", "MessignySchach", "EchecsMessigny"],
    glossary: &[("Messigny Chess|Échecs Messigny", "")],
    rule: "Instead of moving, a side may swap one of its units with an enemy unit of the same \
           kind. Neither may be swapped again in the next half move.",
    options: &[Group::first(
        &[Word::REX_INCLUSIVE, Word::REX_EXCLUSIVE],
        "Whether kings may be swapped.",
    )],
    concerns: &[topics::COMPOUND_MOVES],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (includes_kings, swapped) = (stated.has("RexInclusive"), rules.last_move_field(14));
    rules
        .extend_steps(move |view, from, side, steps| {
            let bits = view.at.state(swapped);
            let barred: SquareSet =
                [bits, bits >> 7].into_iter().filter_map(square_from_bits).collect();
            if !barred.contains(from) && (includes_kings || !view.at.royals.contains(from)) {
                let partners = view.at.of_kind(!side, view.at.kind(from)) - barred - from;
                steps.extend(partners.into_iter().map(|to| Step::new(Motion::Swap, from, to)));
            }
        })
        .guarantees(Guarantees::KEEPS_FLIGHTS);
    rules.note(move |draft| {
        let Step { from, to, motion, .. } = draft.step;
        let pair = square_to_bits(Some(from.min(to))) << 7 | square_to_bits(Some(from.max(to)));
        draft.at.set_state(swapped, if motion == Motion::Swap { pair } else { 0 });
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "MessignyChess",
            "White Kf4 Rd6 Rc3 Black Kb1 Sa2 Stipulation ser-x2",
            &[
                "1.Kf4<->Kb1 2.Kb1*a2 x",
                "1.Rc3-a3 2.Ra3*a2 x",
                "1.Rc3-c2 2.Rc2*a2 x",
                "1.Rd6-a6 2.Ra6*a2 x",
                "1.Rd6-d2 2.Rd2*a2 x",
            ],
        );
    }
}
