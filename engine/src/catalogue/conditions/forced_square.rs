use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ForcedSquare"; 3],
    aliases: &[
        (["WhiteForcedSquare", "WeissesZwangsfeld", "BlancCaseForce"], "ForcedSquare White"),
        (["BlackForcedSquare", "SchwarzesZwangsfeld", "NoirCaseForce"], "ForcedSquare Black"),
        (
            [
                "WhiteConsequentForcedSquare",
                "WeissesKonsequentesZwangsfeld",
                "BlancCaseForceConsequent",
            ],
            "ForcedSquare White Consequent",
        ),
        (
            [
                "BlackConsequentForcedSquare",
                "SchwarzesKonsequentesZwangsfeld",
                "NoirCaseForceConsequent",
            ],
            "ForcedSquare Black Consequent",
        ),
    ],
    glossary: &[("Forced Square|Zwangsfeld", "BlackForcedSquare")],
    takes: Takes::Squares,
    rule: "If the side can move to one of the listed squares, it must.",
    options: &[
        Group::BLACK_UNLESS_STATED,
        Group::any(
            &[Word::own("Consequent")],
            "The duty holds for illegal moves too, and binds the capture of a king.",
        ),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let squares = stated.squares()?;
    for side in stated.sides() {
        rules.prefer(side, stated.has("Consequent"), move |_, step, _| {
            squares.contains(step.to).into()
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "BlackForcedSquare a3c3e3d5",
            "White Ka4 Qe6 Black Kf1 Sb5 Pb2 Stipulation hx1",
            &["1.Sb5-a3 Ka4*a3 x"],
        );
    }
}
