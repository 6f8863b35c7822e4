use super::circe::Subject;
use super::circe::options::{ADJUSTMENTS, KINGS_EXCLUDED, MIRROR, SQUARES};
use super::circe::variant::{Occupied, Target, Variant};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ImmunChess", "Immunschach", "Immun"],
    aliases: ALIASES,
    glossary: &[("Immune Chess", "")],
    rule: "A unit can be captured only if its Circe square is empty once the capturer has \
           arrived. Nothing is reborn.",
    options: &[KINGS_EXCLUDED, SQUARES, ADJUSTMENTS, MIRROR],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

#[rustfmt::skip]
const ALIASES: &[(Names, &str)] = &[
    (["MirrorImmunChess", "SpiegelImmunschach", "ImmunMalefique"], "ImmunChess Mirror"),
    (["FileImmunChess", "FileImmunSchach", "ImmunFile"], "ImmunChess File"),
    (["MirrorFileImmunChess", "SpiegelFileImmunSchach", "ImmunFileMalefique"],
        "ImmunChess File Mirror"),
    (["DiagramImmunChess", "DiagrammImmunSchach", "ImmunDiagramme"], "ImmunChess Diagram"),
    (["SymmetryImmunChess", "SymmetrieImmunSchach", "ImmunSymmetrique"], "ImmunChess Symmetry"),
    (["ImmuneVerticalSymmetry", "ImmuneVertikaleSymmetrie", "ImmuneSymetriqueVerticale"],
        "ImmunChess VerticalSymmetry"),
    (["ImmuneHorizontalSymmetry", "ImmuneHorizontaleSymmetrie", "ImmuneSymetriqueHorizontale"],
        "ImmunChess HorizontalSymmetry"),
    (["AntipodeanImmunChess", "AntipodenImmunSchach", "ImmunAntipoden"], "ImmunChess Antipodes"),
    (["EquipollentsImmunChess", "EquipollentsImmunSchach", "ImmunEquipollents"],
        "ImmunChess Equipollents"),
];

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let variant = Variant::of_squares(rules, stated);
    let waits = stated.has("Parrain") || stated.has("ContraParrain");
    if waits || matches!(variant.target, Target::Anywhere | Target::Cage | Target::OwnMove) {
        return Err("it needs one square that the capture itself determines".into());
    }
    Variant { occupied: Occupied::Illegal, only_tests: true, ..variant }
        .install(rules, Subject::Victim);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "ImmunChess",
            "White Kb2 Qf6 Sa2 Rd1 Black Ka5 Ra4 Qd5 Stipulation #1",
            &["1.Qf6-a6 #", "1.Qf6-b6 #", "1.Rd1*d5 #"],
        );
    }
}
