//! A unit in Popeye's English words, which is how the engine spells a position out.

use serde::{Deserialize, Serialize};

/// One unit of a diagram.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unit {
    /// `White`, `Black` or `Neutral`.
    pub(crate) colour: String,
    pub(crate) attributes: Vec<String>,
    pub(crate) code: String,
    pub(crate) square: String,
}

impl Unit {
    /// The units of a spelling's lists.
    pub(crate) fn all(lists: &[(&str, Vec<String>)]) -> Vec<Unit> {
        let units =
            lists.iter().flat_map(|(colour, items)| items.iter().map(|it| Unit::parse(colour, it)));
        units.flatten().collect()
    }

    /// Reads an item such as `Royal Gb2`.
    pub(crate) fn parse(colour: &str, item: &str) -> Option<Unit> {
        let parts = pattern!(r"^(.*?)([A-Z0-9/]+)([a-h][1-8][A-H]?)$").captures(item)?;
        let (_, [attributes, code, square]) = parts.extract();
        let attributes = attributes.split_whitespace().map(String::from).collect();
        Some(Unit { colour: colour.into(), attributes, code: code.into(), square: square.into() })
    }

    /// Reads what [`Unit::words`] has written.
    pub(crate) fn of_words(words: &str) -> Option<Unit> {
        words.split_once(' ').and_then(|(colour, item)| Unit::parse(colour, item))
    }

    /// As after Popeye's `Pieces`.
    pub(crate) fn words(&self) -> String {
        format!("{} {}", self.colour, self.item())
    }

    /// As one of a spelling's lists.
    pub(crate) fn as_list(&self) -> (&'static str, Vec<String>) {
        let colour = ["White", "Black"].into_iter().find(|it| *it == self.colour);
        (colour.unwrap_or("Neutral"), vec![self.item()])
    }

    fn item(&self) -> String {
        let attributes: String = self.attributes.iter().flat_map(|it| [it, " "]).collect();
        format!("{attributes}{}{}", self.code, self.square)
    }
}
