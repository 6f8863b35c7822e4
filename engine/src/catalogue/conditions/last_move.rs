//! Has every unit remember where its last move began, for One-way chess and Shrinking men.

use crate::catalogue::prelude::*;

pub(super) const LAST_MOVES: Group = Group::any(
    &[Word::own("LastMoves").taking(Takes::Words("moves", |word| pair(word).is_some()))],
    "The last moves of units in the diagram, such as `a1a4`.",
);

fn pair(word: &str) -> Option<[Square; 2]> {
    Square::parse_list(word)?.try_into().ok()
}

/// The bits in which two squares differ. A tag that stores this is zero for a unit that has not
/// moved.
fn difference(one: Square, other: Square) -> u8 {
    (one.index() ^ other.index()) as u8
}

/// Moves and checks must pass `allows`, which gets where the unit was, is and would go.
pub(super) fn bind(
    rules: &mut Rules,
    stated: &Stated,
    allows: fn(Square, Square, Square) -> bool,
) -> Result<(), String> {
    let tag = rules.tag(6);
    for [from, to] in
        stated.option("LastMoves").unwrap_or_default().iter().filter_map(|it| pair(it))
    {
        if !rules.task.occupied.contains(to) {
            return Err(format!("there is no unit on {to}"));
        }
        rules.prepare(move |at| at.set_tag(tag, to, difference(from, to)));
    }
    rules
        .note(move |draft| {
            let (before, Step { from, to, other, .. }) = (draft.before.at, draft.step);
            for on in draft.at.units() {
                if draft.mover == Some(on) && on == to {
                    draft.at.set_tag(tag, on, difference(from, on));
                } else if draft.partner == Some(on) {
                    draft.at.set_tag(tag, on, difference(other, on));
                } else if !before.units().contains(on) || before.unit(on) != draft.at.unit(on) {
                    draft.at.set_tag(tag, on, 0);
                }
            }
        })
        .except_in_check_tests();
    let passes = move |view: View, step: Step, _| match view.at.tag(tag, step.from) {
        0 => true,
        bits => allows(Square::from_index(step.from.index() as u8 ^ bits), step.from, step.to),
    };
    rules.filter_steps(passes);
    rules.check_filters.push(Box::new(passes));
    Ok(())
}
