use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["Woozles"; 3],
    aliases: &[(["BiWoozles"; 3], "Woozles OfOtherColour")],
    glossary: &[("Mono-Woozles", "Woozles OfOneColour"), ("Bi-Woozles", "BiWoozles")],
    rule: "Two units that observe each other neither capture nor check.",
    options: &[
        Group {
            distinguishes: true,
            ..Group::readings(
                &[Word::own("OfOneColour"), Word::own("OfAnyColour"), Word::own("OfOtherColour")],
                "Which pairs count.",
            )
        },
        Group::first(&[Word::REX_INCLUSIVE, Word::REX_EXCLUSIVE], "Whether kings take part."),
    ],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let (friends, enemies) = (!stated.has("OfOtherColour"), !stated.has("OfOneColour"));
    let includes_kings = stated.has("RexInclusive");
    rules.disarm(Layer::Untied, move |view, on, side| {
        let exempt = if includes_kings { SquareSet::EMPTY } else { view.at.royals };
        let is_tied_to = |other: Side| {
            view.any_observation(
                (view.at.sides[other] - exempt, other),
                on,
                Layer::Unparalysed,
                |step, _| view.is_observed_by((on.into(), side), step.from, Layer::Unparalysed),
            )
        };
        !exempt.contains(on) && (friends && is_tied_to(side) || enemies && is_tied_to(!side))
    });
    Ok(())
}
