use super::prelude::*;

pub(in crate::fairy) const ENTRY: Entry = Entry {
    names: ["SAT"; 3],
    takes: Takes::Numbers(2),
    rule: "A side is in check when its king has a flight, and no longer when it is attacked. With \
           numbers, White's king and Black's need that many, of which the king's own square \
           counts as one if it is not attacked.",
    install,
    ..Entry::PLAIN
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    let needed = flights_needed(rules, stated)?;
    let own_square_counts = needed.0.iter().any(|&count| count > 1);
    rules.check.push(Box::new(move |view, side, is_attacked| {
        has_flights(view, side, needed[side], own_square_counts, is_attacked)
    }));
    Ok(())
}

pub(super) fn flights_needed(rules: &mut Rules, stated: &Stated) -> Result<BySide<usize>, String> {
    rules.claim("what check is".into(), stated.entry.names[0])?;
    let mut numbers = stated.arguments.iter().filter_map(|word| word.parse().ok());
    let white = numbers.next().unwrap_or(1);
    Ok(BySide([white, numbers.next().unwrap_or(white)]))
}

pub(super) fn has_flights(
    view: View,
    side: Side,
    needed: usize,
    own_square_counts: bool,
    is_attacked: CheckTest,
) -> bool {
    let Some(king) = view.at.royals_of(side).first() else { return false };
    let steps = view.bare_steps(king, side);
    let squares = steps.iter().map(|step| step.to).collect::<SquareSet>() - view.at.royals;
    let candidates = squares.into_iter().chain(own_square_counts.then_some(king));
    let is_safe = |on: &Square| !is_attacked(view.of(&view.at.with_shifted(king, *on)), side);
    candidates.filter(is_safe).take(needed).count() == needed
}
