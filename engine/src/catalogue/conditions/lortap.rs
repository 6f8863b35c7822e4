use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Lortap", "Elliuortap", "Elliuortap"],
    glossary: &[("Elliuortap", "")],
    rule: "A unit that a friendly unit observes neither captures nor checks.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.disarm(Layer::Armed, |view, on, side| view.is_observed(on, side, Layer::Untied));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Lortap",
            "White Ke2 Rf4 Black Ka3 Rb1 Ra2 Stipulation +1",
            &["1.Rf4-a4 +"],
        );
    }
}
