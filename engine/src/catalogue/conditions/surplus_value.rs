use super::maximummer::SERIES;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SurplusValueChess", "Mehrwertschach", "EchecsPlusValue"],
    glossary: &[("Surplus Value Chess|Échecs Plus-value", "")],
    rule: "The side must play one of its legal moves of the highest value. A double step, a \
           promotion, castling, a check and a capture each add one, and en passant is worth two. \
           Without a side it binds the defender, and in help play Black.",
    status: Status::Provisional(
        "The two points for en passant include the capture, and a mate is worth a check.",
    ),
    options: &[
        Group::SIDES,
        SERIES,
        Group::first(
            &[Word::own("DoubleCheckOne"), Word::own("DoubleCheckTwo")],
            "What a double check is worth, by the glossary's German and its French.",
        ),
    ],
    binds_defender: true,
    suits: &[topics::CYLINDERS],
    install,
    ..Entry::OWN
};

/// No move is worth more.
pub(super) const HIGHEST: u8 = 5;

fn value(before: View, step: Step, after: &Position, most_for_check: u8) -> u8 {
    let (side, view) = (before.at.to_move, before.of(after));
    let checks = |from: Square| {
        after
            .royals_of(!side)
            .into_iter()
            .any(|king| view.is_observed_by((from.into(), side), king, Layer::Armed))
    };
    let checkers = || after.sides[side].into_iter().filter(|&from| checks(from)).count() as u8;
    let promotes = !step.motion.is_special()
        && before.rules.promotions.is_due(before.at.unit(step.from), step.to, side);
    let own = match step.motion {
        Motion::EnPassant => 2,
        Motion::DoubleStep | Motion::Castling | Motion::Capture => 1,
        _ => 0,
    };
    own + u8::from(promotes)
        + if view.in_check(!side) { checkers().clamp(1, most_for_check) } else { 0 }
}

/// A step has the rank of its best outcome, and its other outcomes are forbidden.
pub(super) fn prefer_by_value(
    rules: &mut Rules,
    side: Side,
    most_for_check: u8,
    rank: fn(u8) -> u8,
) -> Result<(), String> {
    rules.claim(format!("the value of {side}'s moves"))?;
    let best = move |view: View, step| {
        let mut best = 0;
        view.any_outcome(step, &mut |_, after| {
            if !view.of(after).in_check(side) {
                best = best.max(rank(value(view, step, after, most_for_check)));
            }
            false
        });
        best
    };
    rules.prefer(side, false, move |view, step, _| best(view, step));
    rules.look_ahead(false, move |Turn { before, ply, after }| {
        let own = || rank(value(before, ply.step, after.at, most_for_check));
        (before.at.to_move != side || own() == best(before, ply.step)).into()
    });
    Ok(())
}

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let most_for_check = if stated.has("DoubleCheckTwo") { 2 } else { 1 };
    stated
        .sides()
        .into_iter()
        .try_for_each(|side| prefer_by_value(rules, side, most_for_check, |it| it))
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn values_add_up() {
        let white = "SurplusValue White";
        plays(white, "White Ke1 Rh1 Pa2 Black Kb8 Ph5", "?a2-a4 ?0-0 ?Rh1*h5 !a2-a3 !Ke1");
        plays(white, "White Ka1 Pb7 Black Kh8 Sc8", "!b7-b8 !b7*c8=S ?b7*c8=R b7*c8=Q");
        plays(white, "White Ka1 Pb5 Black Kh8 Pa5 Sc6 Option EnPassant a6", "!b5*c6 b5*a6ep.");
        let battery = "White Ka1 Rh1 Sh4 Black Kh8";
        plays(white, battery, "?Sh4-f3");
        plays("SurplusValue White DoubleCheckTwo", battery, "!Sh4-f3 Sh4-g6");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        let worth = |(it, next): &(Move, Board)| {
            let features = [
                !next.ep_pawns.is_empty(),
                it.promotion.is_some(),
                next.in_check(next.to_move),
                it.victim.is_some(),
                it.victim.is_some_and(|on| on != it.to),
            ];
            features.into_iter().filter(|&it| it).count()
        };
        for (condition, is_highest) in [("SurplusValue", true), ("MinimalSurplusValue", false)] {
            agrees(condition, |board| {
                let legal = board.legal();
                let wanted = if is_highest {
                    legal.iter().map(worth).max()
                } else {
                    legal.iter().map(worth).min()
                };
                let is_free = is_highest && board.to_move == White;
                legal
                    .into_iter()
                    .filter(|it| is_free || Some(worth(it)) == wanted)
                    .map(|it| it.1)
                    .collect()
            });
        }
    }
}
