use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["CentralChess", "ZentralSchach", "EchecsCentral"],
    rule: "A unit moves, captures and checks only while its king observes it, or a friendly unit \
           does that can itself move by this rule.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let exemptions = BySide([rules.exemption(), rules.exemption()]);
    rules
        .immobilise(Layer::Armed, move |view, on, side| {
            view.without(exemptions[side]).is_some_and(|view| !is_linked_to_king(view, on, side))
        })
        .guarantees(Guarantees::KEEPS_FLIGHTS);
    Ok(())
}

/// Follows the unit's friendly observers, and theirs, until it meets a king.
fn is_linked_to_king(view: View, on: Square, side: Side) -> bool {
    let (mut found, mut open) = (SquareSet::of(on), SquareSet::of(on));
    while let Some(target) = open.first() {
        if view.at.royals.contains(target) {
            return true;
        }
        open -= target;
        for from in view.possible_observers((view.at.sides[side] - found, side), target) {
            if view.for_observation().is_observed_by((from.into(), side), target, Layer::Playable) {
                (found, open) = (found | from, open | from);
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn only_units_linked_to_the_king_move() {
        solves_differently(
            "CentralChess",
            "White Ka1 Pb2 Pc3 Pg4 Ph5 Stipulation ~1",
            &["1.Ka1-a2", "1.Ka1-b1", "1.b2-b3", "1.b2-b4", "1.c3-c4"],
        );
    }
}
