use super::circe::options::{ADJUSTMENTS, KINGS_INCLUDED, MIRROR, SQUARES};
use super::circe::relocation;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["MarsCirce"; 3],
    aliases: &[(["MarsMirrorCirce", "MarsSpiegelCirce", "MarsCirceMalefique"], "MarsCirce Mirror")],
    glossary: &[("Mars Circe|Circé martien", "")],
    rule: "To capture or check, a unit sets out from its Circe square, which must be free. Quiet \
           moves are orthodox.",
    options: &[KINGS_INCLUDED, SQUARES, ADJUSTMENTS, MIRROR],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    relocation::install(rules, stated, |power| {
        [
            Power { captures: false, observes: false, ..power },
            Power { moves_quietly: false, ..power },
        ]
    })
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "MarsCirce",
            "White Kb5 Rb1 Sa1 Black Ke6 Sf1 Pe2 Stipulation x1",
            &["1.Kb5-e1*e2 x", "1.Kb5-e1*f1 x", "1.Rb1-h1*f1 x", "1.Sa1-g1*e2 x"],
        );
    }
}
