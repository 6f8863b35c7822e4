//! Sets out help play and series play, line by line.

use galley_engine::{Frame, Playback};

use super::Page;
use super::notation::{FURTHER, ORDERS};

/// Of the lines that are not intended, so many are printed, and so many are played over to find those
/// that differ only in the order of their moves.
const MOST_UNINTENDED: usize = 12;
const MOST_PLAYED: usize = 1000;

/// Lines with the same moves.
struct Group<'a> {
    label: &'a str,
    frames: Vec<Frame>,
    moves: Vec<String>,
    orders: usize,
}

/// `lines` are as a report writes them, each with its label. Those that have one are not intended.
/// All of a sound problem's lines are printed, each by itself.
pub(super) fn set_out(
    page: &mut Page,
    playback: &Playback,
    lines: &[(&str, &str)],
    is_sound: bool,
) {
    let mut groups: Vec<Group> = vec![];
    let mut left_out = lines.len().saturating_sub(MOST_PLAYED);
    for &(label, line) in lines.iter().take(MOST_PLAYED) {
        let Some(frames) = playback.play(line) else {
            page.start_row(0, label);
            page.add(line);
            continue;
        };
        let moves = moves_of(&frames);
        let is_alike = |it: &&mut Group| {
            it.label.is_empty() == label.is_empty()
                && it.moves == moves
                && it.frames.last().map(|it| &it.figures) == frames.last().map(|it| &it.figures)
        };
        let has_room = is_sound || groups.len() < MOST_UNINTENDED;
        match groups.iter_mut().find(is_alike).filter(|_| !is_sound) {
            Some(group) => group.orders += 1,
            None if has_room => groups.push(Group { label, frames, moves, orders: 1 }),
            None => left_out += 1,
        }
    }
    for Group { label, frames, orders, .. } in groups {
        page.start_row(0, label);
        for frame in frames {
            page.add_move(&frame.short_text);
            frame.mate.into_iter().for_each(|mate| page.add_mate(mate));
        }
        if orders > 1 {
            page.add(&format!("({orders} {})", page.notation.say(ORDERS)));
        }
    }
    if left_out > 0 {
        page.start_row(0, &format!("{} {left_out}", page.notation.say(FURTHER)));
    }
}

/// A line's moves without their order. Whether a move captures or checks may depend on that order.
fn moves_of(frames: &[Frame]) -> Vec<String> {
    let bare = |frame: &Frame| {
        pattern!(r"^\d+\.+ ?| [^a-h]*$").replace_all(&frame.text, "").replace('*', "-")
    };
    let mut moves: Vec<_> = frames.iter().map(bare).collect();
    moves.sort();
    moves
}
