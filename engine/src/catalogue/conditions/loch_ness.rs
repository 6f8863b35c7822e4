use super::berkeley::remove_in_rounds;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["LochNessChess", "LochNessSchach", "EchecsLochNess"],
    glossary: &[("Loch Ness Chess|Loch Ness-Schach|Échecs Loch Ness|Loch Ness", "")],
    rule: "The squares from b2 to g7 are the loch. After each move, a unit there that nobody \
           observes leaves the board.",
    status: Status::Provisional(
        "The definition has a single source. Units leave in rounds, and no move may leave \
         either king unobserved on the loch.",
    ),
    options: &[Group::any(&[Word::own("Extended")], "The loch reaches from a1 to h8.")],
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let is_extended = stated.has("Extended");
    // No move may remove a king, so that needs no test of its own.
    remove_in_rounds(rules, move |view, on| {
        on.file() == on.rank()
            && (is_extended || !SquareSet::EDGE.contains(on))
            && !Side::BOTH.into_iter().any(|by| view.is_observed(on, by, Layer::Untied))
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn a_unit_on_the_loch_needs_an_observer() {
        let position = "White Kb1 Rd1 Black Kh7 Sd4";
        plays("LochNess", position, "?Rd1-e1[-bSd4] ?Kb1-a1 !Kb1-b2 Rd1-d2 Kh7-h6");
        plays("LochNess Extended", "White Kb1", "!Kb1-a1 Kb1-a2");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees("LochNess", |board| {
            board.with_effect(|_, mut next| {
                for _ in 0..6 {
                    let seen = next.clone();
                    let in_passing =
                        |on| seen.moves(seen.to_move).iter().any(|it| it.victim == Some(on));
                    let is_seen = |on| {
                        seen.is_observed(on, White) || seen.is_observed(on, Black) || in_passing(on)
                    };
                    next.men.retain(|&on, _| on.0 != on.1 || on.0 % 7 == 0 || is_seen(on));
                    next.ep_pawns.retain(|on| next.men.contains_key(on));
                }
                Vec::from_iter((next.has_king(White) && next.has_king(Black)).then_some(next))
            })
        });
    }
}
