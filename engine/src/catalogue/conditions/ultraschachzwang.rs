use super::maximummer::SERIES;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["UltraSchachZwang"; 3],
    aliases: &[
        (
            ["WhiteUltraSchachZwang", "WeisserUltraSchachZwang", "BlancUltraSchachZwang"],
            "UltraSchachZwang White",
        ),
        (
            ["BlackUltraSchachZwang", "SchwarzerUltraSchachZwang", "NoirUltraSchachZwang"],
            "UltraSchachZwang Black",
        ),
    ],
    rule: "Every move of the side must give check. A check that it could parry only without \
           checking is no mate. Without a side it binds the defender, and in help play Black.",
    options: &[Group::SIDES, SERIES],
    binds_defender: true,
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let sides = stated.sides();
    rules.look_ahead(false, move |turn| {
        let side = turn.before.at.to_move;
        (!sides.contains(&side) || turn.after.in_check(!side)).into()
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "UltraSchachZwang",
            "White Kc4 Re3 Black Ka4 Sb4 Sc6 Stipulation hx1",
            &["1.Sc6-e5 + Re3*e5 x"],
        );
    }
}
