use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AlphabeticChess", "AlphabetischesSchach", "EchecsAlphabetiques"],
    aliases: &[
        (
            ["WhiteAlphabeticChess", "WeissesAlphabetischesSchach", "BlancEchecsAlphabetiques"],
            "AlphabeticChess White",
        ),
        (
            ["BlackAlphabeticChess", "SchwarzesAlphabetischesSchach", "NoirEchecsAlphabetiques"],
            "AlphabeticChess Black",
        ),
    ],
    glossary: &[("Alphabetic Chess|Alphabetschach|Échecs Alphabétique", "")],
    rule: "Of the units with a legal move, the one must move whose square comes first: a1, a2, \
           and so on to h8. Check is orthodox.",
    options: &[Group::SIDES],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    for side in stated.sides() {
        rules.prefer(side, false, |_, step, _| 63 - 8 * step.from.file() - step.from.rank());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "AlphabeticChess",
            "White Ka1 Rb3 Sd1 Black Kf5 Bb1 Stipulation ~1",
            &["1.Ka1*b1", "1.Ka1-b2"],
        );
    }
}
