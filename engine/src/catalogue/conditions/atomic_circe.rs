use super::circe::variant::{home_square, where_promoted};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AtomicCirce", "AtomCirce", "CirceAtomique"],
    glossary: &[("Atomic Circe|Atom-Circe", "")],
    rule: "As Circe, and the units on the squares next to the capture are reborn too.",
    status: Status::Provisional(
        "Kings and the capturer stay. All others are lifted first, and one whose square is then \
         occupied is lost. The victim goes first, and among the others the capturer chooses.",
    ),
    concerns: &[topics::REBIRTH_OF_VICTIMS],
    install,
    ..Entry::OWN
};

fn install(rules: &mut Rules, _: &Stated) -> Result<(), String> {
    rules.exclude(topics::REBIRTH_OF_VICTIMS, "both say where a victim is reborn")?;
    rules
        .on_capture(Stage::Displace, |draft| {
            let (rules, side, Step { to, other, motion, .. }) =
                (draft.before.rules, draft.side, draft.step);
            let home = |unit: Unit, on| {
                let owner = unit.colour.side().unwrap_or(!side);
                where_promoted(rules, home_square(rules, unit.kind, owner, on), owner)
            };
            let centre = if motion == Motion::EnPassant { to } else { other };
            let around = attacks::king(centre) & (draft.at.units() - draft.at.royals);
            let around = around - draft.mover.into_iter().collect::<SquareSet>();
            let mut lifted: Vec<_> = around.into_iter().map(|on| (draft.lift(on), on)).collect();
            if let Some(victim) = draft
                .victim
                .filter(|&it| !it.is_royal() && !draft.at.blocked().contains(home(it, other)))
            {
                draft.add(home(victim, other), victim);
            }
            while let Some(&(first, from)) = lifted.first() {
                let on = home(first, from);
                let mut rivals: Vec<_> =
                    lifted.iter().copied().filter(|&(it, from)| home(it, from) == on).collect();
                rivals.sort_by_key(|(unit, _)| unit.to_words());
                rivals.dedup_by_key(|(unit, _)| *unit);
                let is_taken = draft.at.blocked().contains(on);
                let (unit, from) = if is_taken { (first, from) } else { draft.choose(&rivals)? };
                lifted.retain(|it| it.1 != from);
                if is_taken {
                    draft.tell(Event::Removed { unit, on: from });
                } else {
                    draft.place(on, unit);
                    draft.tell(Event::Returned { was: unit, from, unit, on });
                }
            }
            Ok(())
        })
        .except_in_check_tests();
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::naive::*;
    use crate::catalogue::testing::plays;

    #[test]
    fn neighbours_of_both_colours_go_home() {
        let position = "White Kc4 Rd1 Se4 Black Kh6 Pd5 Pd6 Qe6";
        plays("AtomicCirce", position, "Rd1*d5[+bPd7][wSe4->b1][-bPd6][bQe6->d8]");
    }

    #[test]
    fn it_agrees_with_a_naive_reading() {
        agrees("AtomicCirce", |board| {
            board.with_effect(|played, mut next| {
                let Some(victim) = played.victim else { return vec![next] };
                let is_near =
                    |on: Spot| (on.0 - played.to.0).abs().max((on.1 - played.to.1).abs()) == 1;
                let around = next.men.extract_if(.., |on, man| is_near(*on) && man.piece != King);
                for (on, man) in
                    [(victim, board.men[&victim])].into_iter().chain(around.collect::<Vec<_>>())
                {
                    next.men.entry(home(man, on)).or_insert(man);
                }
                vec![next]
            })
        });
    }
}
