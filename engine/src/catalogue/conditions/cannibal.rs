use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Bicaptures"; 3],
    glossary: &[("Cannibal|Cannibal Chess|Kannibalenschach|Cannibale", "")],
    rule: "A unit may also capture the non-royal units of its own side.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.captures_friends = true;
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Bicaptures",
            "White Kf4 Bf2 Sf6 Bd5 Black Ka3 Rf1 Pe3 Stipulation x1",
            &["1.Kf4*e3 x", "1.Sf6*d5 x"],
        );
    }
}
