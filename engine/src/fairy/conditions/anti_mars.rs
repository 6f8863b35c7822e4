use super::circe::options::{ADJUSTMENTS, KINGS_INCLUDED, MIRROR, SQUARES};
use super::circe::sortie;
use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["AntiMarsCirce"; 3],
    aliases: &[
        (
            ["AntiMarsMirrorCirce", "AntiMarsMalefiqueCirce", "AntiMarsMalefiqueCirce"],
            "AntiMarsCirce Mirror",
        ),
        (["AntiMarsAntipodeanCirce"; 3], "AntiMarsCirce Antipodes"),
    ],
    rule: "For a quiet move, a unit sets out from its Circe square, which must be free. Captures \
           are orthodox.",
    options: &[KINGS_INCLUDED, SQUARES, ADJUSTMENTS, MIRROR],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    sortie::install(rules, stated, |power| {
        [
            Power { moves_quietly: false, ..power },
            Power { captures: false, observes: false, ..power },
        ]
    })
}
