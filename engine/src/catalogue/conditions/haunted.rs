use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["HauntedChess", "Spukschach", "EchecsHantes"],
    glossary: &[("Haunted Chess", "")],
    rule: "A victim stays under its square as a ghost, and returns within the move that empties \
           it. A later capture there replaces the ghost.",
    options: &[Group::readings(
        &[Word::own("ReturnsAtOnce"), Word::own("WaitsForCapturer")],
        "When a pawn taken en passant returns. While it waits, its square can be crossed but not occupied.",
    )],
    concerns: &[topics::GHOSTS],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let waits = stated.has("WaitsForCapturer");
    rules.has_underworld = true;
    rules
        .on_capture(Stage::Depart, move |draft| {
            let Step { to, other: on, motion, .. } = draft.step;
            let keeper = if waits && motion == Motion::EnPassant { to } else { on };
            let mut ghosts = draft.at.underworld().to_vec();
            ghosts.retain(|ghost| ghost.on != on);
            ghosts.extend(draft.victim.filter(|it| !it.is_royal()).map(|unit| Buried {
                unit,
                on,
                keeper,
            }));
            ghosts.sort_by_key(|ghost| ghost.on);
            draft.at.set_underworld(ghosts);
            Ok(())
        })
        .guarantees(Guarantees::LEAVES_CHECK_ALONE | Guarantees::CHANGES_NO_MORE_SQUARES);
    rules
        .on_move(Stage::Summon, |draft| {
            draft.raise_buried();
            Ok(())
        })
        .guarantees(Guarantees::LEAVES_CHECK_ALONE);
    if waits {
        rules.filter_steps(|view, step, _| {
            view.at.underworld().iter().all(|ghost| ghost.on == ghost.keeper || ghost.on != step.to)
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "HauntedChess",
            "White Ra1 Black Sa2 Stipulation exact-ser-zh22",
            &["1.Ra1*a2 2.Ra2-h2[+bSa2] z", "1.Ra1-h1 2.Rh1-h2 z"],
        );
    }
}
