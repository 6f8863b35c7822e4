use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["PromOnly", "UWnur", "PromSeul"],
    takes: Takes::Kinds,
    rule: "Pawns promote to the listed pieces only.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let mut kinds = kinds_in(&stated.arguments);
    kinds.sort_unstable();
    kinds.dedup();
    if kinds.is_empty() {
        return Err("it needs a list of pieces".into());
    }
    rules.promotions.kinds = kinds;
    Ok(())
}
