use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Bicolores"; 3],
    glossary: &[("Échecs bicolores", "")],
    rule: "A king is in check from the units of its own side too.",
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.check.push(Box::new(|view, side, otherwise| {
        otherwise(view, side) || view.can_capture_king(side, side)
    }));
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Bicolores",
            "White Ka4 Rd6 Bc5 Black Kf2 Sf4 Sb3 Stipulation hx1",
            &[
                "1.Kf2-e1 Ka4*b3 x",
                "1.Kf2-f1 Ka4*b3 x",
                "1.Kf2-f3 Ka4*b3 x",
                "1.Kf2-g3 Ka4*b3 x",
                "1.Sb3-d4 Bc5*d4 + x",
            ],
        );
    }
}
