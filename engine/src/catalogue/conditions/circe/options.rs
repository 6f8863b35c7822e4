//! The options that Circe and its relatives share. A variant is one choice from each group.

use crate::catalogue::prelude::*;

pub(crate) const KINGS: &[Word] = &[Word::REX_EXCLUSIVE, Word::REX_INCLUSIVE];
pub(crate) const KINGS_EXCLUDED: Group = Group::first(KINGS, "Whether it applies to kings.");
pub(crate) const KINGS_INCLUDED: Group = Group { defaults: Some([1, 1]), ..KINGS_EXCLUDED };

pub(crate) const SQUARES: Group = Group::any(
    &[
        Word::new(["File", "File", "Colonne"]),
        Word::new(["Rank", "Reihe", "Rangee"]),
        Word::new(["Symmetry", "Symmetrie", "Symetrie"]),
        Word::new(["VerticalSymmetry", "VertikaleSymmetrie", "VerticaleSymetrique"]),
        Word::new(["HorizontalSymmetry", "HorizontaleSymmetrie", "HorizontaleSymetrique"]),
        Word::new(["Antipodes", "Antipoden", "Antipodes"]),
        Word::new(["Diagram", "Diagramm", "Diagramme"]),
        Word::new(["CaptureSquare", "Schlagfeld", "CaseDePrise"]),
        Word::new(["PWC", "Platzwechsel", "Echange"]),
        Word::same("Equipollents").concerning(&[topics::VECTORS]),
        Word::same("Parrain").concerning(&[topics::VECTORS]),
        Word::same("ContraParrain").concerning(&[topics::VECTORS]),
        Word::same("Super"),
        Word::new(["Cage", "Kaefig", "Cage"]),
        Word::same("Take&Make"),
    ],
    "Another square than the home square. `File` takes the capture's file and the home rank. \
     `Rank` takes the capture's rank, and the file of White's home square on an odd rank or of \
     Black's on an even one. `Symmetry` reflects the capture square in the board's centre. \
     `VerticalSymmetry` exchanges its left and right. `HorizontalSymmetry` exchanges its top and \
     bottom. `Antipodes` takes the square four files and four ranks away. `Diagram` takes the \
     unit's square in the diagram. `CaptureSquare` takes the square of the capture. `PWC` takes the \
     square that the capturer has left. `Equipollents` repeats the capturing move from the capture \
     square. `Parrain` waits for the next half move, and repeats that from the capture square. \
     `ContraParrain` waits for the next half move, and goes the opposite way. `Super` allows any \
     empty square, or none. `Cage` allows any empty square that the unit could leave only by \
     capturing. `Take&Make` lets the unit make a move of its own from the capture square.",
);

pub(crate) const ADJUSTMENTS: Group = Group::any(
    &[
        Word::same("Diametral"),
        Word::new(["VerticalMirror", "VertikalSpiegel", "MalefiqueVerticale"]),
        Word::same("Frischauf"),
    ],
    "The square is turned or reflected, or a promoted unit counts as a fairy piece.",
);

pub(crate) const MIRROR: Group = Group::any(
    &[Word::new(["Mirror", "Spiegel", "Malefique"])],
    "The other side's squares are used.",
);

pub(crate) const COUSCOUS: Group =
    Group::any(&[Word::same("Couscous")], "The square is that of the capture's other unit.");

pub(crate) const APRIL: Group = Group::any(
    &[Word::new(["April", "April", "Avril"]).taking(Takes::Kinds)],
    "Only these kinds are affected.",
);

pub(crate) const DELAYS: Group = Group::any(
    &[
        Word::new(["LastMove", "LetzterZug", "CoupDernier"]),
        Word::new(["WaitCapture", "NaechsterSchlag", "PriseProchaine"]),
    ],
    "The rebirth waits for the next half move, or for the next capture.",
);

pub(crate) const CHANGES: Group = Group::any(
    &[
        Word::same("Clone"),
        Word::new(["Chameleon", "Chamaeleon", "Chameleon"]).taking(Takes::Kinds),
        Word::same("Einstein"),
        Word::new(["ReversalEinstein", "ReversesEinstein", "ReversEinstein"]),
    ],
    "The unit returns as another kind.",
);

pub(crate) const TURNCOATS: Group = Group::any(
    &[Word::new(["Turncoats", "Turncoat", "Turncoats"])],
    "The reborn unit changes colour.",
);

pub(crate) const RELAXED: Group = Group::first(
    &[
        Word::new(["Relaxed", "Locker", "Relache"]),
        Word::new(["Strict", "Strikt", "Stricte"]),
        Word::same("Assassin"),
        Word::new(["Volcanic", "Vulkan", "Volcanique"]),
        Word::new(["Parachute", "Fallschirm", "Parachute"]),
    ],
    "On an occupied square the unit is lost, the capture is illegal, the occupant is lost, \
     the unit waits below it, or the occupant waits below.",
);
pub(crate) const STRICT: Group = Group { defaults: Some([1, 1]), ..RELAXED };

pub(crate) const EN_PASSANT: Group = Group::readings(
    &[Word::own("FromVictim"), Word::own("FromArrival")],
    "Where `Equipollents` measures from after en passant.",
);

pub(crate) const VECTOR: Group = Group::first(
    &[Word::own("WholeMove"), Word::own("CaptureAlone")],
    "What `Equipollents` measures when the capturer moves on, as in Take & Make.",
);
