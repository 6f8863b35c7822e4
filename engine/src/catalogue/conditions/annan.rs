use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AnnanChess", "Annanschach", "AnnanEchecs"],
    glossary: &[("Annan Chess|Échecs Annan|Éches Annan", "")],
    rule: "A unit with a friendly unit directly behind it moves, captures and checks as that unit \
           does. Only real pawns promote.",
    options: &[TYPES],
    install,
    ..Entry::PLAIN
};

pub(super) const TYPES: Group = Group::first(
    &[
        Word::TYPE_A,
        Word::TYPE_B,
        Word::new(["TypeC", "TypC", "TypeC"]),
        Word::new(["TypeD", "TypD", "TypeD"]),
    ],
    "Kings take part fully, do not lend, do not borrow, or do neither.",
);

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    borrow_from_friend(rules, stated, -1);
    Ok(())
}

/// Has a unit move as the friend that stands this many ranks ahead of it.
pub(super) fn borrow_from_friend(rules: &mut Rules, stated: &Stated, ahead: i8) {
    let kings_lend = stated.has("TypeA") || stated.has("TypeC");
    let kings_borrow = stated.has("TypeA") || stated.has("TypeB");
    let hook = rules.adapt(move |view, from, side, powers| {
        let at = view.at;
        let friends = at.sides[side] - hidden_from(powers);
        let lends = |on: &Square| friends.contains(*on) && (kings_lend || !at.royals.contains(*on));
        if let Some(lender) = from.offset(0, ahead * side.forward()).filter(lends)
            && (kings_borrow || !at.royals.contains(from))
        {
            powers.iter_mut().for_each(|power| *power = power.moving_as(at.kind(lender)));
        }
    });
    hook.guarantees(Guarantees::CAPTURES_BY_KNOWN_WALKS);
    if !kings_borrow {
        hook.guarantees(Guarantees::KEEPS_FLIGHTS);
    }
}

/// The units that a unit with these powers does not see, and so cannot borrow from.
pub(super) fn hidden_from(powers: &Powers) -> SquareSet {
    powers.first().map_or(SquareSet::EMPTY, |power| power.hidden)
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "AnnanChess",
            "White Kc6 Ra6 Black Kf5 Pb4 Rf4 Stipulation ser-x2",
            &[
                "1.Kc6-b5 2.Kb5*b4 x",
                "1.Kc6-c5 2.Kc5*b4 x",
                "1.Ra6-a4 2.Ra4*b4 x",
                "1.Ra6-b6 2.Rb6*b4 x",
            ],
        );
    }
}
