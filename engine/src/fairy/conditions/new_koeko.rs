use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["NewKoeko", "NeuKoeko", "KoekoNouveaux"],
    glossary: &[("New KöKo|Neu-Köko", "")],
    rule: "A unit that is next to another before its move must be so after it, and an isolated \
           one must stay isolated. That binds the capture of a king too.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let has_contact = |at: &Position, on| attacks::king(on).meets(at.units());
    rules.require(Bearing::MaySave, move |draft| {
        draft.mover.is_none_or(|on| {
            has_contact(&draft.at, on) == has_contact(draft.before.at, draft.step.from)
        })
    });
    Ok(())
}
