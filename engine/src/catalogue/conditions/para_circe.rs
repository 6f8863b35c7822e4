use super::circe::Subject;
use super::circe::options::KINGS_EXCLUDED;
use super::circe::variant::Variant;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ParaCirce"; 3],
    glossary: &[("Para-Circé", "")],
    rule: "The victim is lost, and the capturer is reborn on its home square. If that is \
           occupied, the capturer is lost too. Popeye's nearest is `AntiCirce Relaxed \
           RexExclusive`.",
    options: &[
        KINGS_EXCLUDED,
        Group::readings(
            &[Word::own("KingsCapture"), Word::own("KingsNeverCapture")],
            "For kings that are not reborn.",
        ),
        Group::readings(
            &[Word::own("AsPromoted"), Word::own("AsPawn")],
            "How a pawn returns from its last rank.",
        ),
    ],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (includes_kings, ignores_promotion) = (stated.has("RexInclusive"), stated.has("AsPawn"));
    if !includes_kings && stated.has("KingsNeverCapture") {
        rules.disarm(Layer::Armed, |view, from, _| view.at.royals.contains(from));
    }
    Variant { includes_kings, ignores_promotion, ..Variant::default() }
        .install(rules, Subject::Capturer);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{plays, solves_differently};

    #[test]
    fn the_glossarys_reading_holds() {
        let glossarys = "ParaCirce KingsNeverCapture AsPawn";
        plays(
            glossarys,
            "White Ke1 Rc5 Pb7 Black Sd5 Sa8 Sd2",
            "!Ke1*d2 ?b7*a8=Q[wQa8->Pa2] Rc5*d5[wRd5->h1] Sd2-b3 0-0",
        );
        assert_eq!(plays(glossarys, "White Rc5 Sh1 Black Sd5", "Rc5*d5").units().count(), 1);
        plays("ParaCirce RexInclusive", "White Kc4 Black Sd5", "Kc4*d5[wKd5->e1]");
    }

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "ParaCirce",
            "White Kf4 Se3 Black Ka2 Sf2 Stipulation hx1",
            &[
                "1.Sf2-d1 Se3*d1[wSd1->b1] x",
                "1.Sf2-e4 Kf4*e4 x",
                "1.Sf2-g4 Kf4*g4 x",
                "1.Sf2-g4 Se3*g4[wSg4->b1] x",
            ],
        );
    }
}
