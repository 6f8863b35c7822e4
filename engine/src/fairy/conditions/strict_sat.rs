use super::prelude::*;
use super::sat::{flights_needed, has_flights};

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["StrictSAT"; 3],
    glossary: &[("Sharp SAT", "")],
    takes: Takes::Numbers(2),
    rule: "As SAT. Once a king has been attacked, its own square counts as a flight whenever it \
           is not attacked.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let needed = flights_needed(rules, stated)?;
    let was_attacked = BySide([rules.memory(1), rules.memory(1)]);
    rules.check.push(Box::new(move |view, side, is_attacked| {
        has_flights(view, side, needed[side], view.at.recall(was_attacked[side]) == 1, is_attacked)
    }));
    let note_attacks = move |rules: &Rules, at: &mut Position| {
        for side in Side::BOTH {
            if View::new(rules, at).can_fell_king(side, !side) {
                at.remember(was_attacked[side], 1);
            }
        }
    };
    rules.preparations.push(Box::new(note_attacks));
    rules.on_move(Stage::Judge, Bearing::Exempt, move |draft| {
        note_attacks(draft.before.rules, &mut draft.at);
        Ok(())
    });
    Ok(())
}
