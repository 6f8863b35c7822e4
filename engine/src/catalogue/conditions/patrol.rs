use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Patrouille", "PatrouilleSchach", "Patrouille"],
    glossary: &[("Patrol Chess|Échecs Patrouille", "")],
    rule: "A unit captures and checks only while a friendly unit observes it.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.disarm(Layer::Armed, lacks_support);
    Ok(())
}

pub(crate) fn lacks_support(view: View, on: Square, side: Side) -> bool {
    !view.is_observed(on, side, Layer::Untied)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Patrouille",
            "White Kd6 Qa5 Pd5 Sa1 Black Kf6 Pa4 Stipulation +1",
            &["1.Kd6-e6 +"],
        );
    }
}
