use super::circe::options::KINGS_EXCLUDED;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Madrasi"; 3],
    glossary: &[("Madrasi RI|Madrasi Rex Inclusive|Madrasi Rex Inclusiv", "Madrasi RexInclusive")],
    rule: "A unit that is observed by an enemy unit of its own kind is paralysed: it neither \
           moves nor checks, but still paralyses.",
    options: &[KINGS_EXCLUDED],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let includes_kings = stated.has("RexInclusive");
    let paralysis = rules.immobilise(Layer::Unparalysed, move |view, on, side| {
        is_paralysed(view, on, side, includes_kings)
    });
    if !includes_kings {
        paralysis.guarantees(Guarantees::KEEPS_FLIGHTS_OF_KINGS);
    }
    Ok(())
}

pub(super) fn is_paralysed(view: View, on: Square, side: Side, includes_kings: bool) -> bool {
    (includes_kings || !view.at.royals.contains(on))
        && view.is_reached_as(on, !side, view.at.kind(on))
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Madrasi",
            "White Kf3 Rf1 Pf4 Black Ka5 Bd3 Rc1 Stipulation ser-x2",
            &["1.Kf3-e3 2.Ke3*d3 x"],
        );
    }
}
