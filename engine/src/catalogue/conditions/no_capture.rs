use super::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["NoCapture", "Ohneschlag", "SansPrises"],
    aliases: &[
        (["NoWhiteCapture", "WeisserOhneSchlag", "BlancSansPrises"], "NoCapture White"),
        (["NoBlackCapture", "SchwarzerOhneSchlag", "NoirSansPrises"], "NoCapture Black"),
    ],
    glossary: &[("No-capture chess|Échecs sans prises", "")],
    rule: "No move captures, but units check as usual.",
    options: &[Group::SIDES],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let sides = stated.sides();
    rules.filter_steps(Concerned::CapturesAndCastling, move |_, step, side| {
        !step.captures() || !sides.contains(&side)
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves;

    #[test]
    fn it_changes_the_play() {
        solves("NoCapture", "White Kf4 Rb4 Pf5 Qf2 Black Kc1 Pb3 Stipulation #1", &["1.Qf2-c2 #"]);
    }
}
