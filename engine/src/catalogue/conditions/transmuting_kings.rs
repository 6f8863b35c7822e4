use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["TransmutedKings", "TransmutierendeKoenige", "RoisTransmutes"],
    aliases: &[
        (
            ["WhiteTransmutedKing", "WeisserTransmutierenderKoenig", "BlancRoiTransmute"],
            "TransmutedKings White",
        ),
        (
            ["BlackTransmutedKing", "SchwarzerTransmutierenderKoenig", "NoirRoiTransmute"],
            "TransmutedKings Black",
        ),
    ],
    glossary: &[("Transmuting Kings|Transmutierende Könige", "")],
    rule: "An attacked king loses its own step, and moves, captures and checks as each kind that \
           attacks it.",
    options: &[Group::SIDES],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    transmute(rules, stated, false)
}

/// Has an attacked king move as each kind that attacks it.
pub(super) fn transmute(rules: &mut Rules, stated: &Stated, keeps_own: bool) -> Result<(), String> {
    let sides = stated.sides();
    settle_own_step(rules, &sides, keeps_own)?;
    let hook = rules.arm_royals(vec![], move |view, on, side, powers| {
        if view.at.royals.contains(on) && sides.contains(&side) {
            lend(powers, &view.observing_kinds(on, !side, Layer::Playable), keeps_own);
        }
    });
    hook.guarantees(Guarantees::CHANGES_ONLY_ROYAL_POWERS);
    if keeps_own {
        hook.guarantees(Guarantees::KEEPS_FLIGHTS);
    }
    Ok(())
}

/// Fails if another rule says the opposite about the own step of an attacked king of these sides.
pub(super) fn settle_own_step(
    rules: &mut Rules,
    sides: &[Side],
    is_kept: bool,
) -> Result<(), String> {
    sides.iter().try_for_each(|side| {
        rules.answer(&format!("whether the attacked king of {side} keeps its own step"), is_kept)
    })
}

/// Lets a unit move as each of these kinds. If there is none, its powers stay as they are.
pub(super) fn lend(powers: &mut Powers, kinds: &[Kind], keeps_own: bool) {
    if !kinds.is_empty() {
        let own = if keeps_own { powers.clone() } else { std::mem::take(powers) };
        for &kind in kinds {
            powers.extend(own.iter().map(|power| power.moving_as(kind)));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "TransmutedKings",
            "White Ke3 Pd3 Black Ka2 Re6 Stipulation ser-x2",
            &["1.Ke3*e6 x"],
        );
    }
}
