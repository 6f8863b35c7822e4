//! Positions as the pages read them: a word for each square that is filled or changes.
//!
//! `e4=` says that e4 is left empty, `e4=wG` that a white grasshopper stands there, and
//! `e4=wG:Royal,Magic+bS` that it has two attributes and shares the square with a black knight.

use std::collections::BTreeMap;

use galley_engine::Figure;

use crate::unit::Unit;

/// What stands on each square that is not empty.
#[derive(Default)]
pub(super) struct Squares(BTreeMap<String, String>);

fn unit_word(colour: char, code: &str, attributes: &[impl AsRef<str>]) -> String {
    let mut word = format!("{colour}{code}");
    for (index, attribute) in attributes.iter().enumerate() {
        word.extend([if index == 0 { ":" } else { "," }, attribute.as_ref()]);
    }
    word
}

impl Squares {
    pub(super) fn of(figures: &[Figure]) -> Squares {
        let word = |it: &Figure| unit_word(it.colour, &it.code, &it.attributes);
        Squares::stacked(figures.iter().map(|it| (it.square.clone(), word(it))))
    }

    pub(super) fn of_units(units: &[Unit]) -> Squares {
        let word = |it: &Unit| {
            let colour = it.colour.to_lowercase().chars().next().unwrap_or('n');
            unit_word(colour, &it.code, &it.attributes)
        };
        Squares::stacked(units.iter().map(|it| (it.square.clone(), word(it))))
    }

    fn stacked(units: impl Iterator<Item = (String, String)>) -> Squares {
        let mut squares = BTreeMap::<_, String>::new();
        for (square, word) in units {
            squares.entry(square).and_modify(|it| it.extend(["+", &word])).or_insert(word);
        }
        Squares(squares)
    }

    /// The words that fill an empty board with these units.
    pub(super) fn words(&self) -> String {
        self.words_since(&Squares::default())
    }

    /// The words that turn an earlier position into this one.
    pub(super) fn words_since(&self, before: &Squares) -> String {
        let emptied = before.0.keys().filter(|square| !self.0.contains_key(*square));
        let filled = self.0.iter().filter(|(square, units)| before.0.get(*square) != Some(units));
        let words = (emptied.map(|square| format!("{square}=")))
            .chain(filled.map(|(square, units)| format!("{square}={units}")));
        words.collect::<Vec<_>>().join(" ")
    }
}

/// The words for some squares, each with what stands there now.
pub(super) fn words(changes: &[(String, Vec<Figure>)]) -> String {
    let word = |(square, figures): &(String, Vec<Figure>)| {
        format!("{square}={}", Squares::of(figures).0.remove(square).unwrap_or_default())
    };
    changes.iter().map(word).collect::<Vec<_>>().join(" ")
}
