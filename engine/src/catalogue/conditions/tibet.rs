use super::andernach::hand_over;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["Tibet", "TibetSchach", "Tibet"],
    aliases: &[(["DoubleTibet", "DoppeltibetSchach", "DoubleTibet"], "Tibet BothSides")],
    glossary: &[("Tibetan chess|Échecs du Tibet", "")],
    rule: "A non-royal black unit that captures a unit of another kind turns white. After a \
           promotion, the new kind is compared.",
    options: &[Group::any(&[Word::own("BothSides")], "White's units change too.")],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let binds_white = stated.has("BothSides");
    rules
        .on_capture(Stage::HandOver, move |draft| {
            let differs = draft.mover.map(|on| draft.at.kind(on)) != draft.victim.map(|it| it.kind);
            if differs && (binds_white || draft.side == Side::Black) {
                hand_over(draft, false);
            }
            Ok(())
        })
        .guarantees(
            Guarantees::LEAVES_CHECK_ALONE
                | Guarantees::CHANGES_NO_MORE_SQUARES
                | Guarantees::CONCERNS_TWO_UNITS,
        );
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "Tibet",
            "White Sb1 Ra2 Black Ra1 Option HalfDuplex Stipulation x1",
            &["1.Ra1*a2 x", "1.Ra1*b1=w x"],
        );
    }
}
