use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["KoeKo", "KoeKo", "Koeko"],
    glossary: &[("KöKo|Contact Chess", "")],
    rule: "Every unit that moves must end next to another unit. That binds the capture of a king \
           too.",
    options: &[NEIGHBOUR],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

pub(super) const NEIGHBOUR: Group = Group::any(
    &[Word::new(["Neighbour", "Nachbar", "Voisin"]).taking(Takes::Kinds)],
    "Contact is a leap of this piece, and not a king's step.",
);

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let has_contact = contact_test(rules, stated)?;
    rules.require_of_attacks_too(move |draft| draft.moved().all(|on| has_contact(&draft.at, on)));
    Ok(())
}

/// The test of whether a square has a neighbour, in the sense of [`NEIGHBOUR`].
pub(super) fn contact_test(
    rules: &Rules,
    stated: &Stated,
) -> Result<impl Fn(&Position, Square) -> bool + Copy + use<>, String> {
    let leaper = match stated.option("Neighbour").map(kinds_in).as_deref() {
        None => Kind::KING,
        Some(&[kind]) if kind.halves().is_none() => kind,
        Some(_) => return Err("Neighbour needs one piece".into()),
    };
    let leaps = rules.routes_of(leaper, Side::White, 0);
    Ok(move |at: &Position, on| leaps.victims(on).meets(at.units()))
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "KoeKo",
            "White Kd6 Ra4 Pe3 Rd1 Black Kb4 Pa5 Sc3 Stipulation hx1",
            &["1.Kb4-b5 Ra4*a5 x"],
        );
    }

    #[test]
    fn a_king_is_transmuted_only_by_a_capture_that_would_have_contact() {
        solves_differently(
            "KoeKo TransmutedKings",
            "White Kg4 Rd4 Black Kd8 Pb7 Stipulation ~1 Option HalfDuplex",
            &["1.Kd8-c7", "1.Kd8-c8"],
        );
    }
}
