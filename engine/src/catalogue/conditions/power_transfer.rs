use super::circe::options::KINGS_EXCLUDED;
use super::circe::variant::home_square;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["PowerTransfer", "KraftTransfer", "TransfertPouvoir"],
    rule: "While a unit's Circe square is occupied, it moves, captures and checks as the unit \
           there, of whatever colour.",
    options: &[KINGS_EXCLUDED],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let includes_kings = stated.has("RexInclusive");
    let hook = rules.arm_unobserved(move |view, from, side, powers| {
        if includes_kings || !view.at.royals.contains(from) {
            for power in powers {
                let home = home_square(view.rules, power.kind, side, from);
                if (view.at.units() - power.hidden).contains(home) {
                    *power = power.moving_as(view.at.kind(home));
                }
            }
        }
    });
    if !includes_kings {
        hook.guarantees(Guarantees::KEEPS_FLIGHTS);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn a_unit_moves_as_the_one_on_its_circe_square() {
        solves_differently(
            "PowerTransfer",
            "White Qa8 Kh8 Black Sd1 Se1 Stipulation ~1",
            &["1.Kh8-g7", "1.Kh8-g8", "1.Kh8-h7", "1.Qa8-b6", "1.Qa8-c7"],
        );
    }

    #[test]
    fn kings_may_be_included() {
        solves_differently(
            "PowerTransfer RexInclusive",
            "White Kh8 Black Se1 Stipulation ~1",
            &["1.Kh8-f7", "1.Kh8-g6"],
        );
    }
}
