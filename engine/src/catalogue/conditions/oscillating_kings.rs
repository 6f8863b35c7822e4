use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["OscillatingKings"; 3],
    aliases: &[
        (
            ["WhiteOscillatingKings", "WeisseOszillierendeKoenige", "BlancRoisOscillant"],
            "OscillatingKings White",
        ),
        (
            ["BlackOscillatingKings", "SchwarzeOszillierendeKoenige", "NoirRoisOscillant"],
            "OscillatingKings Black",
        ),
    ],
    glossary: &[("Oszillierende Könige", "")],
    rule: "After each move of the side, the kings change places. Check and mate are judged after \
           that.",
    options: &[
        Group::SIDES,
        Group::first(
            &[Word::TYPE_A, Word::TYPE_B, Word::new(["TypeC", "TypC", "TypeC"])],
            "With `TypeB` the side must be out of check before the change too. With `TypeC` the \
             kings change places only if the move gives check.",
        ),
    ],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exchange {
    Always,
    /// The move is illegal if it leaves its own side in check before the exchange.
    FromSafety,
    AfterCheck,
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let when = stated.pick(&[("TypeB", Exchange::FromSafety), ("TypeC", Exchange::AfterCheck)]);
    exchange_kings(rules, stated.sides(), when.unwrap_or(Exchange::Always))
}

pub(super) fn exchange_kings(
    rules: &mut Rules,
    sides: Vec<Side>,
    when: Exchange,
) -> Result<(), String> {
    for side in &sides {
        rules.claim(format!("when the kings change places after a move of {side:?}"))?;
    }
    rules
        .on_move(Stage::Displace, move |draft| {
            let player = draft.player();
            let kings = Side::BOTH.map(|side| draft.at.royals_of(side).first());
            let ([Some(white), Some(black)], true) = (kings, sides.contains(&player)) else {
                return Ok(());
            };
            match when {
                Exchange::FromSafety if draft.view().in_check(player) => return Err(Illegal),
                Exchange::AfterCheck if !draft.view().in_check(!player) => {}
                _ => draft.exchange(black, white),
            }
            Ok(())
        })
        .after_special_moves_too()
        .except_in_check_tests()
        .guarantees(Guarantees::CHANGES_TWO_MORE_SQUARES_AT_MOST);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn the_types_differ_in_what_they_ask_before_the_change() {
        solves_differently(
            "WhiteOscillatingKings",
            "White Ka1 Pg6 Black Kh8 Rb5 Stipulation ~1",
            &[
                "1.Ka1-a2[Kh8<->Ka2]",
                "1.Ka1-b1[Kh8<->Kb1]",
                "1.Ka1-b2[Kh8<->Kb2]",
                "1.g6-g7[Kh8<->Ka1]",
            ],
        );
        solves_differently(
            "WhiteOscillatingKings TypeB",
            "White Ka1 Pg5 Black Kh8 Rb5 Stipulation ~1",
            &["1.Ka1-a2[Kh8<->Ka2]", "1.g5-g6[Kh8<->Ka1]"],
        );
        solves_differently(
            "WhiteOscillatingKings TypeC",
            "White Ka1 Pg6 Black Kh8 Rb5 Stipulation ~1",
            &["1.Ka1-a2", "1.g6-g7[Kh8<->Ka1]"],
        );
    }

    #[test]
    fn only_the_named_side_is_bound() {
        plays("BlackOscillatingKings", "White Ka1 Black Kh8", "Ka1-a2 Kh8-h7[Kh7<->Ka2]");
    }
}
