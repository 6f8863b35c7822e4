use super::circe::options::KINGS_EXCLUDED;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Bolero"; 3],
    aliases: &[(["BoleroInverse", "BoleroInvers", "BoleroInverse"], "Bolero Inverse")],
    glossary: &[("Inverse Bolero", "BoleroInverse")],
    rule: "A piece captures and checks as usual, but makes its quiet moves as the piece that \
           starts the game on its file. Pawns are not affected.",
    options: &[
        Group {
            distinguishes: true,
            ..Group::any(
                &[Word::own("Inverse")],
                "Quiet moves are as usual, and the file decides captures and checks.",
            )
        },
        KINGS_EXCLUDED,
    ],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (is_inverse, includes_kings) = (stated.has("Inverse"), stated.has("RexInclusive"));
    let hook = rules.adapt(move |view, from, _, powers| {
        if view.at.kind(from).is_pawn() || !includes_kings && view.at.royals.contains(from) {
            return;
        }
        let kind = GameArray::ORTHODOX.on_file(from.file());
        for index in 0..powers.len() {
            let (own, lent) = (powers[index], powers[index].moving_as(kind));
            let (quiet, capturing) = if is_inverse { (own, lent) } else { (lent, own) };
            powers[index] = Power { moves_quietly: false, ..capturing };
            powers.push(Power { captures: false, observes: false, ..quiet });
        }
    });
    hook.guarantees(Guarantees::CAPTURES_BY_KNOWN_WALKS);
    hook.guarantees(match (is_inverse, includes_kings) {
        (true, _) => Guarantees::MOVES_QUIETLY_BY_OWN_WALK | Guarantees::KEEPS_FLIGHTS,
        (false, false) => Guarantees::OBSERVES_BY_OWN_WALK | Guarantees::KEEPS_FLIGHTS,
        (false, true) => Guarantees::OBSERVES_BY_OWN_WALK,
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn the_file_decides_quiet_moves() {
        solves_differently(
            "Bolero",
            "White Rb1 Black Pb5 Stipulation ~1",
            &["1.Rb1*b5", "1.Rb1-a3", "1.Rb1-c3", "1.Rb1-d2"],
        );
    }

    #[test]
    fn in_the_inverse_it_decides_captures() {
        solves_differently(
            "BoleroInverse",
            "White Rb1 Black Pb5 Pc3 Stipulation x1",
            &["1.Rb1*c3 x"],
        );
    }

    #[test]
    fn kings_may_be_included() {
        solves_differently(
            "Bolero RexInclusive",
            "White Kb1 Stipulation ~1",
            &["1.Kb1-a3", "1.Kb1-c3", "1.Kb1-d2"],
        );
    }
}
