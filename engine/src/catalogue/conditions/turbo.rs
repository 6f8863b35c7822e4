use super::replies::{self, Replies};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["TurboChess", "Turboschach", "EchecsTurbo"],
    glossary: &[("Turbo Chess", "")],
    rule: "White answers a black capture with two moves in a row. The positions before, between \
           and after them must all differ.",
    status: Status::Provisional(
        "The two count as one move. The first must parry any check, and only the second may \
         give one.",
    ),
    options: &[replies::REPLIERS],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let length = |legs: &[Leg]| 1 + u8::from(legs.iter().any(|leg| leg.step().captures()));
    Replies { first: 1, length, in_blocks: false }.install(rules, stated)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn a_capture_earns_a_double_move() {
        let position = "White Ka1 Rb1 Pg6 Black Kh8 Ph7";
        plays(
            "Turbo",
            position,
            "Rb1-b2 h7*g6 !Rb2-b3,Rb3-b2 !Rb2-b8, Ka1-a2,Rb2-b8 + Kh8-h7 Rb8-b7",
        );
        plays("Turbo BlackReplies", position, "g6*h7 Kh8*h7,Kh7-h6 Rb1-b2");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees_within((40, 6), "Turbo BothReply", |board| {
            let earning = |captures: bool, next| Board { count: captures.into(), ..next };
            let turns = |(first, middle): (Move, Board)| match board.count {
                0 => vec![earning(first.victim.is_some(), middle)],
                _ if middle.in_check(middle.to_move) => vec![],
                _ => (middle.again().legal().into_iter())
                    .filter(|(_, end)| end.men != board.men)
                    .map(|(second, end)| earning(first.victim.or(second.victim).is_some(), end))
                    .collect(),
            };
            board.legal().into_iter().flat_map(turns).collect()
        });
    }
}
