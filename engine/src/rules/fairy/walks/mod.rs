//! How each kind of unit moves, which is called its walk. [`table`] describes every walk as data.

mod array;
mod borrowing;
mod compile;
mod description;
mod lines;
mod pattern;
mod route;
mod routes;
mod sight;
mod table;
#[cfg(test)]
mod tests;
mod tracks;

pub(crate) use array::GameArray;
pub(crate) use borrowing::install as install_borrowing;
pub(crate) use lines::Line;
pub(crate) use route::{Field, Route};
pub(crate) use routes::Routes;
pub(crate) use sight::Sight;
use table::{Class, WALKS};
pub(crate) use tracks::Surface;

use crate::board::{Kind, Language};

/// The class of each walk. Every step asks for one, so they are kept close together.
static CLASSES: [Class; 256] = {
    let (mut classes, mut walk) = ([Class::Other; 256], 0);
    while walk < WALKS.len() {
        classes[walk] = WALKS[walk].class;
        walk += 1;
    }
    classes
};

impl Kind {
    /// The kind with this English code. In a constant, a wrong code fails to compile.
    pub(crate) const fn coded(code: &str) -> Kind {
        let mut walk = 0;
        while !WALKS[walk].codes[0].eq_ignore_ascii_case(code) {
            walk += 1;
        }
        Kind::of_walk(walk as u8)
    }

    /// Every kind but the hunters, with its name.
    pub(crate) fn all() -> impl Iterator<Item = (Kind, &'static str)> {
        (0..).zip(WALKS).map(|(index, walk)| (Kind::of_walk(index), walk.name))
    }

    /// Reads a code such as `S`, `NH` or `R/B`, in either case.
    pub(crate) fn parse(code: &str, language: Language) -> Option<Kind> {
        let plain = |code: &str| {
            let is_named = |walk: &table::Walk| language.say(walk.codes).eq_ignore_ascii_case(code);
            WALKS.iter().position(is_named).map(|walk| Kind::of_walk(walk as u8))
        };
        match code.split_once('/') {
            Some((away, homeward)) => Some(Kind::hunter(plain(away)?, plain(homeward)?)),
            None => plain(code),
        }
    }

    /// The English name, such as `grasshopper`.
    pub(crate) fn name(self) -> String {
        match self.halves() {
            Some([away, homeward]) => format!("{}/{} hunter", away.name(), homeward.name()),
            None => WALKS[self.walk()].name.into(),
        }
    }

    pub(crate) fn code(self, language: Language) -> String {
        match self.halves() {
            Some(halves) => halves.map(|half| half.code(language)).join("/"),
            None => language.say(WALKS[self.walk()].codes).into(),
        }
    }

    #[inline(always)]
    fn class(self) -> Class {
        if self.halves().is_some() { Class::Other } else { CLASSES[self.walk()] }
    }

    /// Whether this kind is royal without being declared so, and can castle.
    #[inline]
    pub(crate) fn is_king(self) -> bool {
        self.class() == Class::King
    }

    /// Whether it promotes, and is at home on the second rank.
    #[inline]
    pub(crate) fn is_pawn(self) -> bool {
        matches!(self.class(), Class::Pawn | Class::SuperPawn | Class::ReversePawn)
    }

    pub(crate) fn promotes_backwards(self) -> bool {
        self.class() == Class::ReversePawn
    }

    /// Whether an advance of several squares lets it be captured en passant.
    #[inline]
    pub(crate) fn has_double_step(self) -> bool {
        matches!(CLASSES[self.walk()], Class::Pawn | Class::ReversePawn)
    }
}

/// The kind that follows `kind` in a sequence, or `kind` itself if none does.
pub(crate) fn next_in(sequence: &[Kind], kind: Kind) -> Kind {
    sequence.windows(2).find(|pair| pair[0] == kind).map_or(kind, |pair| pair[1])
}

/// Popeye's English code for a piece, by its English name or the German name of a common one.
pub fn piece_code(name: &str) -> Option<String> {
    const GERMAN: [(&str, &str); 10] = [
        ("grashupfer", "grasshopper"),
        ("grashuepfer", "grasshopper"),
        ("nachtreiter", "nightrider"),
        ("turmhupfer", "rookhopper"),
        ("lauferhupfer", "bishophopper"),
        ("turmlion", "rooklion"),
        ("lauferlion", "bishoplion"),
        ("heuschrecke", "locust"),
        ("kamel", "camel"),
        ("kaiserin", "empress"),
    ];
    let plain = |name: &str| deunicode::deunicode(name).to_lowercase().replace([' ', '-'], "");
    let name = plain(name);
    let english = GERMAN.iter().find(|(german, _)| *german == name).map_or(&*name, |it| it.1);
    let (kind, _) = Kind::all().find(|(_, name)| plain(name) == english)?;
    Some(kind.code(Language::English))
}
