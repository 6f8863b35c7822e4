use super::last_move;
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["ShrinkingMen"; 3],
    glossary: &[("Shrinking Men", "")],
    rule: "No unit may make a longer move than its last, from centre to centre.",
    status: Status::Provisional(
        "It has no known definition, and is read as the converse of Growing men. The limit \
         binds checks too, and a reborn unit has none.",
    ),
    options: &[last_move::LAST_MOVES],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    last_move::bind(rules, stated, |was, on, to| {
        on.distance_squared(to) <= on.distance_squared(was)
    })
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn moves_and_checks_only_get_shorter() {
        plays(
            "ShrinkingMen",
            "White Ra1 Black Kh3",
            "Ra1-a3 - Kh3-g3 !Ra3-d3 Ra3-c3 !Kg3-f4 Kg3-f3 Rc3-e3 +",
        );
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        let length = |(x, y): Spot| x * x + y * y;
        let allows = |last, it: Move| last == (0, 0) || length(it.vector()) <= length(last);
        agrees("ShrinkingMen", |board| board.noting(Move::vector, allows));
    }
}
