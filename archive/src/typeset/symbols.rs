//! Gives each piece of a problem a symbol of its own.

use std::collections::BTreeMap;

use galley_engine::{PieceSymbol, Spelling, piece_name};

use super::escape::credit;
use super::twins;
use crate::formats::is_name_of;
use crate::unit::Unit;

const ORTHODOX: [(&str, &str); 6] =
    [("K", "K"), ("Q", "D"), ("R", "T"), ("B", "L"), ("S", "S"), ("P", "B")];

/// The symbols that magazines usually give to the common fairy pieces.
const CUSTOMARY: [(&str, &str); 14] = [
    ("G", "DU"),
    ("N", "SU"),
    ("RH", "TU"),
    ("BH", "LU"),
    ("LE", "DL"),
    ("PA", "TL"),
    ("VA", "LL"),
    ("MA", "SL"),
    ("LI", "DR"),
    ("RL", "TR"),
    ("BL", "LR"),
    ("CA", "SR"),
    ("BP", "BU"),
    ("EQ", "E"),
];

/// The symbols for any other piece, in the order in which they are given out.
const SPARE: [&str; 19] = [
    "DL", "DR", "TL", "TR", "LL", "LR", "SL", "SR", "TU", "LU", "DU", "SU", "BL", "BR", "BU", "KL",
    "KR", "KU", "E",
];

/// Once the symbols have run out, the other pieces share this one, and a remark names them by squares.
pub(super) const SHARED: &str = "X";

/// A disc, which the package does not count as a unit.
pub(super) const IMITATOR: &str = "C";

pub(super) fn exists(symbol: &str) -> bool {
    pattern!("^([KDTLSB][LRU]?|[CEX])$").is_match(symbol)
}

pub(super) struct Symbols {
    /// The symbols, by the piece's code.
    own: BTreeMap<String, String>,
    /// The names that the user has chosen, by the piece's code.
    names: BTreeMap<String, String>,
    pub(super) warnings: Vec<String>,
}

impl Symbols {
    pub(super) fn choose(spelling: &Spelling, chosen: &BTreeMap<String, PieceSymbol>) -> Symbols {
        let units = [&spelling.origin, &spelling.pieces].into_iter().flat_map(|it| Unit::all(it));
        let mut codes: Vec<_> = units.chain(twins::pieces(spelling)).map(|it| it.code).collect();
        // The orthodox pieces have the first claim on their symbols.
        codes.sort_by_key(|code| (usual(&ORTHODOX, code).is_none(), code.clone()));
        codes.dedup();
        let has_imitators = spelling.conditions.iter().any(|it| it.starts_with("Imitator"));
        let wishes = || codes.iter().filter_map(|code| chosen.get(code));
        let names = wishes().map(|it| (it.code.clone(), it.name.clone())).collect();
        let mut symbols = Symbols { own: BTreeMap::new(), names, warnings: vec![] };
        for code in codes.iter().filter(|it| !chosen.contains_key(*it)) {
            symbols.give(code, usual(&ORTHODOX, code));
        }
        for PieceSymbol { code, symbol, .. } in wishes() {
            if !symbols
                .give(code, Some(symbol.as_str()).filter(|it| !has_imitators || *it != IMITATOR))
            {
                let warning =
                    format!("the symbol `{symbol}` is taken, so the piece `{code}` gets another");
                symbols.warnings.push(warning);
            }
        }
        for code in &codes {
            symbols.give(code, usual(&ORTHODOX, code).or(usual(&CUSTOMARY, code)));
        }
        for code in &codes {
            symbols.give(code, SPARE);
        }
        symbols
    }

    /// Gives a piece without a symbol the first of these that is free, and tells whether it has one.
    fn give<'a>(&mut self, code: &str, candidates: impl IntoIterator<Item = &'a str>) -> bool {
        let is_free = |symbol: &&str| self.own.values().all(|it| it != symbol);
        if let Some(symbol) = candidates.into_iter().find(is_free) {
            self.own.entry(code.into()).or_insert(symbol.into());
        }
        self.own.contains_key(code)
    }

    pub(super) fn of(&self, code: &str) -> Option<&str> {
        self.own.get(code).map(String::as_str)
    }

    /// What a legend calls a piece. Its code follows a name that Galley would not read as that piece.
    pub(super) fn name(&self, code: &str) -> String {
        let chosen = self.names.get(code).filter(|it| !it.is_empty()).cloned();
        let name = credit(&chosen.or_else(|| piece_name(code)).unwrap_or_default());
        if is_name_of(&name, code) && !name.contains('\\') {
            name
        } else {
            format!("{name} (Popeye: {code})")
        }
    }

    /// The items of `\piecedefs` for these units.
    pub(super) fn legend<'a>(&self, units: impl Iterator<Item = &'a Unit> + Clone) -> Vec<String> {
        let is_unusual =
            |(code, symbol): &(&String, &String)| usual(&ORTHODOX, code) != Some(symbol);
        let item = |(code, symbol): (&String, &String)| {
            let has =
                |colour: &char| units.clone().any(|it| it.code == *code && it.letter() == *colour);
            let colours: String = "wsn".chars().filter(has).collect();
            (!colours.is_empty())
                .then(|| format!("{{{colours}}}{{{symbol}}}{{{}}}", self.name(code)))
        };
        self.own.iter().filter(is_unusual).filter_map(item).collect()
    }
}

fn usual(table: &[(&str, &'static str)], code: &str) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == code).map(|(_, symbol)| *symbol)
}
