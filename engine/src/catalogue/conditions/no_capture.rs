use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["NoCapture", "Ohneschlag", "SansPrises"],
    aliases: &[
        (["NoWhiteCapture", "WeisserOhneSchlag", "BlancSansPrises"], "NoCapture White"),
        (["NoBlackCapture", "SchwarzerOhneSchlag", "NoirSansPrises"], "NoCapture Black"),
    ],
    glossary: &[("No-capture chess|Échecs sans prises", "")],
    rule: "No move captures, but units check as usual.",
    options: &[Group::SIDES],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let sides = stated.sides();
    rules
        .filter_steps(move |view, step, owner| {
            !step.captures() || !sides.contains(&view.player_of(owner))
        })
        .guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "NoCapture",
            "White Kf4 Rb4 Pf5 Qf2 Black Kc1 Pb3 Stipulation #1",
            &["1.Qf2-c2 #"],
        );
    }
}
