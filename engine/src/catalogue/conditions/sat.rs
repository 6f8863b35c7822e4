use crate::catalogue::prelude::*;

pub(crate) const ENTRY: Entry = Entry {
    names: ["SAT"; 3],
    aliases: &[(["StrictSAT"; 3], "SAT Sharp")],
    glossary: &[("Sharp SAT", "StrictSAT")],
    takes: Takes::Numbers(2),
    rule: "A side is in check when its king has a flight, and not when it is attacked. Numbers allow \
           White's king and Black's that many flights, of which the king's own square is one while \
           it is not attacked.",
    options: &[Group::any(
        &[Word::own("Sharp")],
        "The king's own square counts as a flight once, and only once, the king has been attacked.",
    )],
    suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    rules.claim("what check is")?;
    let mut numbers = stated.arguments.iter().filter_map(|word| word.parse().ok());
    let white = numbers.next().unwrap_or(0);
    let allowed = BySide([white, numbers.next().unwrap_or(white)]);
    let was_attacked = stated.has("Sharp").then(|| remember_attacks(rules));
    let is_attack_usual = rules.check.is_empty();
    rules.check.push(Box::new(move |view, side, is_attacked| {
        let Some(king) = view.at.royals_of(side).first() else { return false };
        let own_square_counts = match was_attacked {
            Some(field) => view.at.state(field[side]) == 1,
            None => allowed.0 != [0, 0],
        };
        let mut squares = view.bare_ends(king, side) - view.at.royals;
        if own_square_counts {
            squares |= king;
        }
        let mut doubtful = squares;
        if is_attack_usual {
            let dangers = view.dangers_to_king(king, side, squares);
            squares -= dangers.certain;
            doubtful = dangers.possible;
        }
        let is_safe = |&on: &Square| {
            !doubtful.contains(on) || !is_attacked(view.of(&view.at.with_shifted(king, on)), side)
        };
        squares.into_iter().filter(is_safe).nth(allowed[side]).is_some()
    }));
    Ok(())
}

fn remember_attacks(rules: &mut Rules) -> BySide<StateField> {
    let was_attacked = BySide([rules.state_field(1), rules.state_field(1)]);
    let note_attacks = move |view: View, at: &mut Position| {
        for side in Side::BOTH {
            if view.of(at).can_capture_king(side, !side) {
                at.set_state(was_attacked[side], 1);
            }
        }
    };
    rules
        .preparations
        .push(Box::new(move |rules, at| note_attacks(View::new(rules, &at.clone()), at)));
    // The move's own view knows how deeply rules have asked about one another, and a new one would
    // let Circe Cage and this rule do so for ever.
    rules.note(move |draft| note_attacks(draft.before, &mut draft.at)).except_in_check_tests();
    was_attacked
}

#[cfg(test)]
mod tests {
    use crate::catalogue::testing::{solves, solves_differently};

    #[test]
    fn it_changes_the_play() {
        solves_differently("SAT", "White Kc1 Qe6 Black Ka1 Qd1 Stipulation ~1", &["1.Kc1-b1"]);
    }

    #[test]
    fn numbers_that_are_stated_again_replace_the_first() {
        solves("SAT 3 3 SAT 0 0", "White Kc1 Qe6 Black Ka1 Qd1 Stipulation ~1", &["1.Kc1-b1"]);
    }
}
