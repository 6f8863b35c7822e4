//! Makes a position of an entry's lists.

use galley_engine::{Refusal, quoted};

use super::letters::{Letters, two_ways};
use super::lists::{Item, List};
use super::rows::{Row, has_square};
use super::words;
use crate::unit::Unit;

pub(super) struct Position {
    pub(super) units: Vec<Unit>,
    pub(super) letters: Letters,
    pub(super) notes: Vec<String>,
}

/// What a square without a letter means after a piece, as `e4` does in `Se3, e4`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BareSquare {
    Pawn,
    SamePiece,
}

impl Position {
    pub(super) fn of(rows: &[Row]) -> Result<Position, Refusal> {
        let lists: Vec<_> = rows.iter().filter_map(|row| Some((row.line, row.list()?))).collect();
        let items = || lists.iter().flat_map(|(_, list)| &list.items);
        let used: Vec<_> = items().map(|it| &*it.name).filter(|it| !it.is_empty()).collect();
        let (legends, sentences): (Vec<_>, Vec<_>) =
            rows.iter().partition(|row| may_be_legend(row));
        let named = used.iter().copied().filter_map(words::piece).map(|(code, _)| code);
        let named: Vec<_> = named.chain(fairy_pieces_in(&legends)).collect();
        let is_nightrider = |code: &String| code == "N";
        if used.contains(&"N")
            && !named.iter().any(is_nightrider)
            && fairy_pieces_in(&sentences).iter().any(is_nightrider)
        {
            return Err(two_ways("N", "a knight or the nightrider that a sentence mentions"));
        }
        // `W:` is English or German, so Black's word tells more.
        let spoken = lists
            .iter()
            .max_by_key(|(_, list)| list.colour == "Black")
            .expect("an entry has a list");
        let letters = Letters::choose(&used, spoken.1.language, &named)?;
        let notes = used.iter().filter_map(|it| letters.note_on(it)).collect();
        let mut position = Position { units: vec![], letters, notes };
        let custom = position.custom(&lists);
        for (line, list) in &lists {
            position.add(list, custom).map_err(|it| it.on_line(*line))?;
        }
        match ["White", "Black"].iter().find(|it| lists.iter().all(|(_, list)| list.colour != **it))
        {
            Some(colour) => Err(Refusal::invalid(format!("there is no list of {colour}'s units"))),
            None => Ok(position),
        }
    }

    fn code(&self, item: &Item) -> String {
        self.letters.code(&item.name).unwrap_or_default()
    }

    /// What the squares after an item are, where that item alone settles it.
    fn evident(&self, group: &[Item], is_last: bool) -> Option<BareSquare> {
        let (code, name) = (self.code(&group[0]), &group[0].name);
        let squares = || group.iter().flat_map(|it| &it.squares);
        let is_doubled = name.chars().count() == 2 && name.chars().all(|it| name.starts_with(it));
        let is_plural = is_doubled || words::piece(name).is_some_and(|(_, is_plural)| is_plural);
        let is_on_end_rank = has_end_rank(&group[1..]);
        let most =
            ["K", "Q", "R", "B", "S"].iter().position(|it| *it == code).map(|it| it.clamp(1, 2));
        // So many pieces of one kind would have to be promoted ones.
        let are_too_many = most.is_some_and(|most| squares().count() > most);
        if code == "K" {
            Some(BareSquare::Pawn)
        } else if code == "P" || is_plural || !is_last || is_on_end_rank && !are_too_many {
            Some(BareSquare::SamePiece)
        } else {
            are_too_many.then_some(BareSquare::Pawn)
        }
    }

    /// Some people leave out the letter of a pawn, and others that of a second rook. This is what
    /// the entry shows of its writer's custom.
    fn custom(&self, lists: &[(u64, &List)]) -> Option<BareSquare> {
        let all = lists.iter().flat_map(|(_, list)| groups(list));
        let shown = all.filter(|(group, _)| group.len() > 1 && self.code(&group[0]) != "P");
        let shown: Vec<_> =
            shown.filter_map(|(group, is_last)| self.evident(group, is_last)).collect();
        shown.first().copied().filter(|first| shown.iter().all(|it| it == first))
    }

    fn add(&mut self, list: &List, custom: Option<BareSquare>) -> Result<(), Refusal> {
        let (colour, before) = (list.colour, self.units.len());
        if list.lacks_squares() {
            return Err(Refusal::invalid(format!("{colour}'s list breaks off before a square")));
        }
        let names_pawns = list.items.iter().any(|it| self.code(it) == "P");
        for (group, is_last) in groups(list) {
            let first = &group[0];
            let meaning = match (self.code(first).as_str(), self.evident(group, is_last)) {
                ("" | "K", _) => Some(BareSquare::Pawn),
                _ if names_pawns => Some(BareSquare::SamePiece),
                // No pawn stands on the first or the last rank, so pieces and pawns are mixed here.
                (_, Some(BareSquare::Pawn)) if has_end_rank(&group[1..]) => None,
                (_, evident) => evident.or(custom),
            };
            for (index, item) in group.iter().enumerate() {
                let is_pawn = match meaning {
                    _ if index == 0 => first.name.is_empty(),
                    Some(meaning) => meaning == BareSquare::Pawn,
                    None => return Err(either(first, item)),
                };
                let (code, attributes) = match is_pawn {
                    true => ("P".into(), &item.attributes),
                    false => (self.code(first), &first.attributes),
                };
                for square in &item.squares {
                    if self.units.iter().any(|it| it.square == *square) {
                        return Err(Refusal::invalid(format!("two units stand on {square}")));
                    }
                    let (attributes, code, square) =
                        (attributes.clone(), code.clone(), square.clone());
                    self.units.push(Unit { colour: colour.into(), attributes, code, square });
                }
            }
        }
        let listed = self.units.len() - before;
        let all = self.units.iter().filter(|it| it.colour == colour).count();
        match list.count.filter(|count| ![listed, all].contains(count)) {
            Some(count) => Err(Refusal::invalid(format!(
                "{colour}'s list has {listed} units, and its count says {count}"
            ))),
            None => Ok(()),
        }
    }
}

/// Such as `N = nightrider` and `Nightrider c3`, as against a sentence that only mentions the piece.
fn may_be_legend(row: &Row) -> bool {
    row.text.contains('=') || has_square(&row.text) || words::all_in(&row.text).count() <= 2
}

fn fairy_pieces_in(rows: &[&Row]) -> Vec<String> {
    let pieces = rows.iter().flat_map(|row| words::all_in(&row.text)).filter_map(words::piece);
    pieces.map(|(code, _)| code).filter(|code| !"KQRBSP".contains(code)).collect()
}

/// Each item that has a name together with the bare squares after it, and whether it ends the list.
fn groups(list: &List) -> impl Iterator<Item = (&[Item], bool)> {
    let groups: Vec<_> = list.items.chunk_by(|_, next| next.name.is_empty()).collect();
    let count = groups.len();
    groups.into_iter().enumerate().map(move |(index, group)| (group, index + 1 == count))
}

fn has_end_rank(items: &[Item]) -> bool {
    items.iter().flat_map(|it| &it.squares).any(|it| it.ends_with(['1', '8']))
}

fn either(piece: &Item, bare: &Item) -> Refusal {
    Refusal::invalid(format!(
        "{} can be read in two ways, as a pawn or as another {}; give it a letter",
        quoted(&bare.squares.concat()),
        quoted(&piece.name)
    ))
}
