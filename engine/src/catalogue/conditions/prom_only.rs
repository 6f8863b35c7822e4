use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["PromOnly", "UWnur", "PromSeul"],
    takes: Takes::Kinds,
    rule: "Pawns promote to the listed pieces only.",
    concerns: &[topics::WHAT_PAWNS_BECOME],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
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

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "PromOnly S",
            "White Kb6 Pg7 Pe6 Black Kd6 Qf6 Stipulation hx1",
            &["1.Qf6-f7 e6*f7 x", "1.Qf6-f8 g7*f8=S x"],
        );
    }
}
