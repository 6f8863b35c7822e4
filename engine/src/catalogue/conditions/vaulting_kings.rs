use super::transmuting_kings::{lend, settle_own_step};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["VaultingKings"; 3],
    aliases: &[
        (["WhiteVaultingKing", "WeisserVaultingKing", "BlancVaultingKing"], "VaultingKings White"),
        (["BlackVaultingKing", "SchwarzerVaultingKing", "NoirVaultingKing"], "VaultingKings Black"),
    ],
    glossary: &[("Vaulting Kings", "")],
    takes: Takes::Kinds,
    rule: "An attacked king also moves, captures and checks as each of the listed pieces, or with \
           no list as an equihopper.",
    options: &[
        Group::SIDES,
        Group::any(
            &[Word::new(["Transmuting", "Transmutierende", "Transmute"])],
            "Meanwhile it loses its own step.",
        ),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (sides, transmutes, mut kinds) =
        (stated.sides(), stated.has("Transmuting"), kinds_in(&stated.arguments));
    if kinds.is_empty() {
        kinds.push(const { Kind::coded("EQ") });
    }
    if transmutes {
        settle_own_step(rules, &sides, false)?;
    }
    let hook = rules.arm_royals(kinds.clone(), move |view, on, side, powers| {
        if view.at.royals.contains(on)
            && sides.contains(&side)
            && view.is_observed(on, !side, Layer::Playable)
        {
            lend(powers, &kinds, !transmutes);
        }
    });
    hook.guarantees(Guarantees::LENDS_ONLY_ROYAL_WALKS);
    if !transmutes {
        hook.guarantees(Guarantees::KEEPS_FLIGHTS);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "VaultingKings S",
            "White Ka5 Rb4 Qd4 Pc4 Black Ke4 Sd1 Stipulation hx1",
            &["1.Ke4-f3 Qd4*d1 + x", "1.Ke4-f5 Qd4*d1 x", "1.Ke4-g3 Qd4*d1 x", "1.Ke4-g5 Qd4*d1 x"],
        );
    }
}
