use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["RetroVolage", "RetroVolage", "RetroVolage"],
    glossary: &[("pièces rétro-volages|Retro-volage pieces", "")],
    rule: "Units have been volage since the game array, and the diagram does not show which of \
           them have changed. If the record marks those that have not with the attribute \
           `Volage`, it is an ordinary problem.",
    status: Status::NotVerifiable(REASON),
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

const REASON: &str = "which units are still volage takes retro-analysis";

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.caveats.extend((!rules.task.has(volage::MARK)).then_some(Caveat::Refused(REASON)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::plays;

    /// After V. Liskovets and N. Plaksin, feenschach 1986.
    #[test]
    fn marked_units_are_volage() {
        let position = "White Kg1 Sb1c3 Pd3 White Volage Rb5f3 Black Ke1 Rd2f2 Pc4";
        plays("RetroVolage", position, "vRb5-b2=b");
    }
}
