use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["NewKoeko", "NeuKoeko", "KoekoNouveaux"],
    glossary: &[("New KöKo|Neu-Köko", "")],
    rule: "A unit that is next to another before its move must be so after it, and an isolated \
           one must stay isolated. That binds the capture of a king too.",
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    let has_contact = |at: &Position, on| attacks::king(on).meets(at.units());
    rules.require_of_attacks_too(move |draft| {
        draft.mover.is_none_or(|on| {
            has_contact(&draft.at, on) == has_contact(draft.before.at, draft.step.from)
        })
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "NewKoeko",
            "White Kf5 Sf6 Sd4 Black Kd3 Rd5 Pf2 Stipulation ser-x2",
            &["1.Kf5-e6 2.Ke6*d5 x", "1.Kf5-e6 2.Sf6*d5 x", "1.Kf5-g6 2.Sf6*d5 x", "1.Sf6*d5 x"],
        );
    }
}
