use super::madrasi::is_paralysed;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Isardam"; 3],
    rule: "No move may leave a unit observed by an enemy unit of its own kind. That binds the \
           capture of a king too, so such an attack is no check.",
    options: &[
        Group::first(&[Word::TYPE_A, Word::TYPE_B], "Under `TypeB`, check is orthodox."),
        Group::any(&[Word::REX_INCLUSIVE], "It applies to kings too."),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let includes_kings = stated.has("RexInclusive");
    let has_no_paralysis = move |draft: &Draft| {
        let is_free = |side| {
            draft.at.sides[side]
                .into_iter()
                .all(|on| !is_paralysed(draft.view(), on, side, includes_kings))
        };
        Side::BOTH.into_iter().all(is_free)
    };
    if stated.has("TypeB") {
        rules.require(has_no_paralysis).except_in_check_tests();
    } else {
        rules.require_of_attacks_too(has_no_paralysis);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Isardam",
            "White Kc1 Qf2 Sf5 Black Kc4 Ra6 Sd6 Stipulation ser-x2",
            &["1.Sf5*d6 + x"],
        );
    }
}
