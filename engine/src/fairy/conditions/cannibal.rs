use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["Bicaptures"; 3],
    glossary: &[("Cannibal|Cannibal Chess|Kannibalenschach|Cannibale", "")],
    rule: "A unit may also capture the non-royal units of its own side.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.captures_friends = true;
    Ok(())
}
