//! Shares out the rows of a text among its entries.

use std::ops::Range;

use super::rows::{Kind, Row};
use super::words;
use crate::fields::Field;

/// The rows of each entry. The only entry of a text has them all. Otherwise the rows before the
/// first entry are about all.
pub(super) fn entries(rows: &[Row]) -> Vec<Range<usize>> {
    let positions = positions(rows);
    let (Some(first), Some(last)) = (positions.first(), positions.last()) else { return vec![] };
    let has_caption = |rows: &[Row]| rows.iter().any(is_caption);
    let captions_come_first = has_caption(&rows[..first.start]) && !has_caption(&rows[last.end..]);
    let gaps = [0].into_iter().chain(positions.iter().map(|it| it.end)).zip(&positions);
    let mut starts: Vec<_> = gaps
        .map(|(end, next)| {
            end + start_of_next(&rows[end..next.start], captions_come_first, end > 0)
        })
        .collect();
    if let [only] = &mut starts[..] {
        *only = 0;
    }
    starts.push(rows.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The condition that stands alone between two entries, where it may as well head the second.
pub(super) fn rule_between<'a>(entry: &'a [Row], next: &[Row]) -> Option<&'a Row> {
    let is_ruled_off = matches!(next.iter().find(|it| !it.is_blank())?.kind, Kind::Divider);
    match entry.split(Row::is_blank).rfind(|paragraph| !paragraph.is_empty())? {
        [row @ Row { kind: Kind::Rules, .. }] if !is_ruled_off => Some(row),
        _ => None,
    }
}

/// The only list of an entry. Since it makes no position, it may be an afterthought to the entry above.
pub(super) fn lone_list(entry: &[Row]) -> Option<&Row> {
    let mut lists = entry.iter().filter(|row| row.list().is_some());
    lists.next().filter(|_| lists.next().is_none() && !entry.iter().any(is_caption))
}

/// The rows under an entry that stand in paragraphs of their own, and so may be about other entries.
pub(super) fn loose_prose(entry: &[Row]) -> impl Iterator<Item = &Row> {
    let is_prose = |row: &Row| matches!(row.kind, Kind::Prose | Kind::Closing);
    let below = &entry[entry.iter().position(|row| row.list().is_some()).unwrap_or(0)..];
    below.split(Row::is_blank).filter(move |rows| rows.iter().all(is_prose)).flatten()
}

fn is_caption(row: &Row) -> bool {
    matches!(row.kind, Kind::Caption)
}

/// For each position, the rows from its first list to its last. A position ends where a colour comes
/// again, unless that only adds to it, as `White pawns: a2 b3` does.
fn positions(rows: &[Row]) -> Vec<Range<usize>> {
    let (mut positions, mut colours) = (Vec::<Range<usize>>::new(), vec![]);
    for (index, list) in
        rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.list()?)))
    {
        let piece = list.items.first().and_then(|it| words::piece(&it.name));
        let adds = |last: &Range<usize>| {
            piece.is_some_and(|(code, _)| code != "K")
                && rows[last.end..index].iter().all(Row::is_blank)
        };
        match positions.last_mut() {
            Some(last) if !colours.contains(&list.colour) || adds(last) => last.end = index + 1,
            _ => {
                positions.push(index..index + 1);
                colours.clear();
            }
        }
        colours.push(list.colour);
    }
    positions
}

/// Where the next entry starts among the rows that lead up to its position.
fn start_of_next(gap: &[Row], captions_come_first: bool, follows_entry: bool) -> usize {
    let after = |found: Option<usize>| found.map_or(0, |index| index + 1);
    let own_caption = gap.iter().rposition(is_caption).filter(|_| captions_come_first);
    let gap = &gap[..own_caption.unwrap_or(gap.len())];
    let last_play = gap.iter().rposition(|row| matches!(row.kind, Kind::Play));
    let earlier_caption = gap.iter().position(is_caption);
    let taken = if follows_entry { after(last_play.max(earlier_caption)) } else { 0 };
    let free = &gap[taken..];
    // What stands directly under an entry belongs to it, if a blank line comes before the next.
    let attached = after(free.iter().position(Row::is_blank).filter(|_| follows_entry));
    let is_heading = |row: &Row| match row.kind {
        Kind::Divider | Kind::Labelled(Field::Author | Field::Id, _) => true,
        Kind::Prose => {
            words::name_in(&row.text).is_some()
                || pattern!(r"^(No|Nr|N°|№|Problem|Entry|Aufgabe)\.? ?\d+ ?[(:][^.]*$")
                    .is_match(&row.text)
        }
        _ => false,
    };
    let heading = free[attached..].iter().position(is_heading).map(|index| attached + index);
    let without_blank = if follows_entry { free.len() } else { 0 };
    let paragraph = free.iter().rposition(Row::is_blank).map_or(without_blank, |index| index + 1);
    taken + heading.map_or(paragraph, |heading| heading.min(paragraph))
}
