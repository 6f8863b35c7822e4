//! The pairs of conditions that Popeye 4.104 refuses, or plays differently. Galley solves them by
//! its own order of effects, which no other program confirms, and says so in a note.

use crate::board::{Colour, Diagram, Kind};
use crate::catalogue::{Attribute, Conditions};

const REFUSED: &[(&str, &[&str])] = &[
    (
        "AlphabeticChess",
        &["DuellistChess", "ForcedSquare", "LosingChess", "Maximummer", "Minimummer"],
    ),
    ("AnnanChess", &["Masand"]),
    ("AntiCirce", &["HauntedChess", "KoeKo", "NewKoeko", "SingleBox", "Take&MakeChess"]),
    ("AntiMarsCirce", &["Bicolores", "PhantomChess", "TransmutedKings", "VaultingKings"]),
    ("BichromChess", &["MonochromChess"]),
    ("Bicolores", &["MarsCirce", "PhantomChess"]),
    ("CavalierMajeur", &["EinsteinChess", "SingleBox"]),
    ("Circe", &["HauntedChess"]),
    ("DuellistChess", &["ForcedSquare", "LosingChess", "Maximummer", "Minimummer"]),
    ("EiffelChess", &["Isardam", "Madrasi"]),
    ("ExtinctionChess", &["RepublicanChess", "SwappingKings"]),
    ("ForcedSquare", &["LosingChess", "Maximummer", "Minimummer"]),
    ("HaanerChess", &["HauntedChess"]),
    ("Isardam", &["Madrasi", "VogtlaenderChess"]),
    ("Kamikaze", &["AntiCirce", "HaanerChess", "HauntedChess"]),
    ("LosingChess", &["Maximummer", "Minimummer", "RepublicanChess", "SwappingKings"]),
    ("MarsCirce", &["PhantomChess", "TransmutedKings", "VaultingKings"]),
    ("Masand", &["RepublicanChess"]),
    ("Maximummer", &["Minimummer"]),
    ("NoCapture", &["Take&MakeChess"]),
    ("Paralysing", &["EiffelChess", "Isardam", "Madrasi"]),
    ("PhantomChess", &["TransmutedKings", "VaultingKings"]),
    ("RelegationChess", &["TransmutedKings", "VaultingKings"]),
    ("Sentinelles", &["Take&MakeChess"]),
    ("TransmutedKings", &["VaultingKings"]),
    ("fairy pieces", &["EinsteinChess", "SingleBox"]),
    ("neutral units", &["Bicolores", "MagicSquares", "Masand"]),
];

const PLAYED_DIFFERENTLY: &[(&str, &[&str])] = &[
    ("AliceChess", &["HaanerChess", "Isardam"]),
    ("Breton", &["AntiCirce", "FrankfurtChess", "HalfNeutral", "RelegationChess", "RexInclusive"]),
    ("Breton", &["Isardam", "royal units other than kings"]),
    ("FuddledMen", &["UltraSchachZwang"]),
    ("GlasgowChess", &["Diametral", "Mirror", "reverse pawns"]),
    ("MarsCirce", &["Assassin", "Lortap"]),
    ("Masand", &["PhantomChess"]),
    ("Protean", &["Breton", "Kamikaze", "Sentinelles", "units without that attribute"]),
];

impl Conditions {
    pub(crate) fn unconfirmed_pairs(&self, diagram: &Diagram) -> Vec<[&'static str; 2]> {
        let mut present: Vec<_> = self.as_list().iter().map(|it| it.entry.names[0]).collect();
        present.extend(self.as_list().iter().flat_map(|it| &it.options).map(|it| it.0));
        for (_, unit) in diagram.units() {
            present.extend((unit.colour == Colour::Neutral).then_some("neutral units"));
            present.extend(unit.kind.orthodox().is_none().then_some("fairy pieces"));
            let is_royal_piece = unit.is_royal() && !unit.kind.is_king();
            present.extend(is_royal_piece.then_some("royal units other than kings"));
            present.extend((unit.kind == Kind::coded("PP")).then_some("reverse pawns"));
            present.extend(Attribute::among(unit.traits).map(|it| it.names[0]));
            let is_protean = Attribute::among(unit.traits).any(|it| it.names[0] == "Protean");
            present.extend((!is_protean).then_some("units without that attribute"));
        }
        let pairs = REFUSED
            .iter()
            .chain(PLAYED_DIFFERENTLY)
            .flat_map(|&(one, others)| others.iter().map(move |&other| [one, other]));
        pairs.filter(|pair| pair.iter().all(|name| present.contains(name))).collect()
    }
}
