use super::patrol::lacks_support;
use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["UltraPatrol", "UltraPatrouille", "UltraPatrouille"],
    rule: "A unit moves, captures and checks only while a friendly unit observes it.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.immobilise(Layer::Armed, lacks_support);
    Ok(())
}
