use super::transmuting_kings::lend;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["TransmissionMenace"; 3],
    rule: "A unit also moves, captures and checks as each enemy unit that observes it. A borrowed \
           way of moving is not passed on.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules
        .arm_unobserved(|view, from, side, powers| {
            lend(powers, &view.observing_kinds(from, !side, Layer::Reach), true);
        })
        .guarantees(Guarantees::KEEPS_FLIGHTS | Guarantees::CAPTURES_BY_KNOWN_WALKS);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_unit_also_moves_as_its_observers() {
        solves_differently(
            "TransmissionMenace",
            "White Pa3 Black Sb5 Stipulation ~1",
            &["1.a3*b5", "1.a3-a4", "1.a3-b1", "1.a3-c2", "1.a3-c4"],
        );
    }
}
