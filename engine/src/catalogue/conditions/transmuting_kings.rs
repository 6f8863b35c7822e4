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
    let sides = stated.sides();
    rules
        .arm_royals(vec![], move |view, on, side, powers| {
            if !view.at.royals.contains(on) || !sides.contains(&side) {
                return;
            }
            let own = std::mem::take(powers);
            view.any_observation((view.at.sides[!side], !side), on, Layer::Armed, |_, kind| {
                powers.extend(own.iter().map(|power| power.moving_as(kind)));
                false
            });
            if powers.is_empty() {
                *powers = own;
            }
        })
        .guarantees(Guarantees::CHANGES_ONLY_ROYAL_POWERS);
    Ok(())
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
