use super::circe::Subject;
use super::circe::options::*;
use super::circe::variant::Variant;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AntiCirce"; 3],
    aliases: ALIASES,
    glossary: &[
        ("Anti-Circe", ""),
        ("Rifle Chess|Flintenschach|Échecs de Fusils", "AntiCirce PWC"),
    ],
    rule: "The victim is lost, and the capturer is reborn as in Circe, after any promotion. If \
           its square is occupied, the capture is illegal and gives no check. With `PWC` this is \
           Rifle chess.",
    options: &[
        KINGS_INCLUDED,
        SQUARES,
        ADJUSTMENTS,
        MIRROR,
        COUSCOUS,
        APRIL,
        DELAYS,
        CHANGES,
        TURNCOATS,
        STRICT,
        EN_PASSANT,
        VECTOR,
        Group::readings(
            &[Word::same("Calvet"), Word::same("Cheylan")],
            "A unit may capture on its own rebirth square, or not.",
        ),
    ],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

#[rustfmt::skip]
const ALIASES: &[(Names, &str)] = &[
    (["MirrorAntiCirce", "AntiSpiegelCirce", "AntiCirceMalefique"], "AntiCirce Mirror"),
    (["DiagramAntiCirce", "AntiDiagrammCirce", "AntiCirceDiagramme"], "AntiCirce Diagram"),
    (["FileAntiCirce", "AntiFileCirce", "AntiFileCirce"], "AntiCirce File"),
    (["MirrorFileAntiCirce", "AntiSpiegelFileCirce", "AntiFileCirceMalefique"],
        "AntiCirce File Mirror"),
    (["SymmetryAntiCirce", "AntiSymmetrieCirce", "AntiCirceSymetrique"], "AntiCirce Symmetry"),
    (["VerticalSymmetryAntiCirce", "VertikaleAntiSymmetrieCirce", "AntiCirceSymetriqueVerticale"],
        "AntiCirce VerticalSymmetry"),
    (["HorizontalSymmetryAntiCirce", "HorizontaleAntiSymmetrieCirce", "AntiCirceSymetriqueHorizontale"],
        "AntiCirce HorizontalSymmetry"),
    (["AntipodeanAntiCirce", "AntiAntipodenCirce", "AntiCirceAntipoden"], "AntiCirce Antipodes"),
    (["EquipollentsAntiCirce", "AntiEquipollentsCirce", "AntiCirceEquipollents"],
        "AntiCirce Equipollents"),
    (["AntiCloneCirce"; 3], "AntiCirce Clone"),
    (["AntiSuperCirce"; 3], "AntiCirce Super"),
];

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let variant = Variant::of_captures(rules, stated, true)?;
    Variant { is_cheylan: stated.has("Cheylan"), ..variant }.install(rules, Subject::Capturer);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "AntiCirce",
            "White Kb1 Bb4 Pc6 Black Ka4 Rb6 Sb5 Stipulation ser-x2",
            &["1.Bb4-a5 2.Ba5*b6[wBb6->c1] x", "1.Bb4-c5 2.Bc5*b6[wBb6->c1] x"],
        );
        solves_differently(
            "AntiCirce PWC",
            "White Kc4 Pd2 Re1 Rd1 Black Kc6 Qd5 Stipulation ~1",
            &["1.Kc4*d5[wKd5->c4]", "1.Kc4-b4", "1.Kc4-c3"],
        );
    }
}
