use super::patrol::lacks_support;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["UltraPatrol", "UltraPatrouille", "UltraPatrouille"],
    rule: "A unit moves, captures and checks only while a friendly unit observes it.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.immobilise(Layer::Armed, lacks_support);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "UltraPatrol",
            "White Ke6 Pd6 Black Kf1 Be2 Bf5 Stipulation ~1",
            &["1.d6-d7"],
        );
    }
}
