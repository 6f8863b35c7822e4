use super::koeko::{NEIGHBOUR, contact_test};
use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["AntiKoeko"; 3],
    rule: "No unit may end its move next to another. That binds the capture of a king too. \
           Castling is judged by the king alone.",
    options: &[NEIGHBOUR],
    suits: &[topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let has_contact = contact_test(rules, stated)?;
    rules.require_of_attacks_too(move |draft| {
        draft.mover.is_none_or(|on| !has_contact(&draft.at, on))
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::solves_differently;

    #[test]
    fn it_changes_the_play() {
        solves_differently(
            "AntiKoeko",
            "White Kd6 Qb3 Re5 Black Kb1 Qe2 Stipulation hx1",
            &["1.Kb1-a1 Re5*e2 x", "1.Kb1-c1 Re5*e2 x"],
        );
    }

    #[test]
    fn contact_may_be_a_leap() {
        solves_differently(
            "AntiKoeko Neighbour S",
            "White Kc6 Rc4 Qb1 Black Kd2 Be2 Stipulation hx1",
            &["1.Be2-d1 Qb1*d1 x", "1.Be2-d3 Qb1*d3 x", "1.Be2-g4 Rc4*g4 x"],
        );
    }
}
