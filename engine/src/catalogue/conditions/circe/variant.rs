//! Who is reborn, as what, where, when, and what happens on an occupied square.

use crate::catalogue::attributes::frischauf;
use crate::catalogue::conditions::einstein;
use crate::catalogue::prelude::*;

#[derive(Clone, Default)]
pub(crate) struct Variant {
    pub(crate) includes_kings: bool,
    pub(crate) only: Vec<Kind>,
    pub(crate) target: Target,
    pub(crate) adjustment: Option<Adjustment>,
    pub(crate) is_mirror: bool,
    pub(crate) is_couscous: bool,
    pub(crate) delay: Option<Delay>,
    pub(crate) change: Option<Change>,
    pub(crate) is_turncoat: bool,
    pub(crate) occupied: Occupied,
    pub(crate) is_cheylan: bool,
    pub(crate) measures_from_arrival: bool,
    pub(crate) measures_capture_alone: bool,
    /// A pawn that captures and promotes counts as a pawn.
    pub(crate) ignores_promotion: bool,
    /// A reborn pawn waits for its owner to promote it.
    pub(crate) owner_promotes: bool,
    /// Nothing is reborn; the square only decides whether the capture is legal.
    pub(crate) only_tests: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Target {
    #[default]
    Home,
    File,
    Rank,
    Symmetry,
    VerticalSymmetry,
    HorizontalSymmetry,
    Antipodes,
    Diagram,
    CaptureSquare,
    Departure,
    Equipollent,
    Anywhere,
    Cage,
    OwnMove,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Adjustment {
    Diametral,
    VerticalMirror,
    Frischauf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delay {
    HalfMove,
    /// The rebirth waits until the victim's side has moved.
    Reply,
    Capture,
}

#[derive(Clone)]
pub(crate) enum Change {
    /// The unit takes the kind of the capture's other unit or, after a delay, of the unit that then
    /// moves.
    Clone,
    /// Each kind of the list turns into the next.
    Sequence(Vec<Kind>),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Occupied {
    #[default]
    Lost,
    Illegal,
    Assassin,
    Volcanic,
    Parachute,
}

impl Variant {
    /// Reads the options that every relative of Circe has, and prepares what they need.
    pub(crate) fn of_squares(rules: &mut Rules, stated: &Stated) -> Variant {
        use Target::*;
        #[rustfmt::skip]
        let target = stated.pick(&[
            ("File", File), ("Rank", Rank), ("Symmetry", Symmetry), ("Antipodes", Antipodes),
            ("VerticalSymmetry", VerticalSymmetry), ("HorizontalSymmetry", HorizontalSymmetry),
            ("Diagram", Diagram), ("CaptureSquare", CaptureSquare), ("PWC", Departure),
            ("Equipollents", Equipollent), ("Parrain", Equipollent), ("ContraParrain", Equipollent),
            ("Super", Anywhere), ("Cage", Cage), ("Take&Make", OwnMove),
        ]);
        let adjustment = stated.pick(&[
            ("Diametral", Adjustment::Diametral),
            ("VerticalMirror", Adjustment::VerticalMirror),
            ("Frischauf", Adjustment::Frischauf),
        ]);
        if target == Some(Diagram) {
            rules.keep_origins();
        }
        if adjustment == Some(Adjustment::Frischauf) {
            rules.promotions.marks = rules.promotions.marks | frischauf::MARK;
        }
        Variant {
            includes_kings: stated.has("RexInclusive"),
            target: target.unwrap_or_default(),
            adjustment,
            is_mirror: stated.has("Mirror") || stated.has("ContraParrain"),
            ..Variant::default()
        }
    }

    /// Like [`Variant::of_squares`], but also reads the options that concern a capture. With
    /// `rises`, `Einstein` moves a unit up its sequence.
    pub(crate) fn of_captures(
        rules: &mut Rules,
        stated: &Stated,
        rises: bool,
    ) -> Result<Variant, String> {
        let ladder = |rises| Some(Change::Sequence(einstein::ladder(rises).into()));
        let change = match stated.option("Chameleon").map(kinds_in) {
            Some(kinds) if kinds.is_empty() => Some(Change::Sequence(rules.usual_cycle().into())),
            Some(kinds) => Some(Change::Sequence(kinds)),
            None if stated.has("Einstein") => ladder(rises),
            None if stated.has("ReversalEinstein") => ladder(!rises),
            None => stated.has("Clone").then_some(Change::Clone),
        };
        let only = stated.option("April").map(kinds_in);
        if only.as_ref().is_some_and(Vec::is_empty) {
            return Err("April needs a list of pieces".into());
        }
        let delay = stated.pick(&[
            ("WaitCapture", Delay::Capture),
            ("LastMove", Delay::HalfMove),
            ("Parrain", Delay::HalfMove),
            ("ContraParrain", Delay::HalfMove),
        ]);
        let occupied = stated.pick(&[
            ("Strict", Occupied::Illegal),
            ("Assassin", Occupied::Assassin),
            ("Volcanic", Occupied::Volcanic),
            ("Parachute", Occupied::Parachute),
        ]);
        Ok(Variant {
            only: only.unwrap_or_default(),
            is_couscous: stated.has("Couscous"),
            delay,
            change,
            is_turncoat: stated.has("Turncoats"),
            occupied: occupied.unwrap_or_default(),
            measures_from_arrival: stated.has("FromArrival"),
            measures_capture_alone: stated.has("CaptureAlone"),
            ..Variant::of_squares(rules, stated)
        })
    }

    /// Whether [`Variant::fixed_square`] has an answer.
    pub(crate) fn has_fixed_square(&self) -> bool {
        use Target::*;
        !matches!(self.target, Departure | Equipollent | Anywhere | Cage | OwnMove)
    }

    /// The square for a unit, if that depends only on the unit and on the square `on`.
    pub(crate) fn fixed_square(
        &self,
        rules: &Rules,
        unit: Unit,
        side: Side,
        on: Square,
    ) -> Option<Square> {
        let (file, rank) = (on.file(), on.rank());
        let side = if self.is_mirror { !side } else { side };
        let home = |side| home_square(rules, unit.kind, side, on);
        let square = match self.target {
            Target::Home => home(side),
            Target::File => Square::new(file, home(side).rank()),
            Target::Rank => Square::new(home(Side::BOTH[usize::from(rank % 2)]).file(), rank),
            Target::Symmetry => Square::new(7 - file, 7 - rank),
            Target::VerticalSymmetry => Square::new(7 - file, rank),
            Target::HorizontalSymmetry => Square::new(file, 7 - rank),
            Target::Antipodes => Square::new(file ^ 4, rank ^ 4),
            Target::Diagram => rules.origin(unit)?,
            Target::CaptureSquare => on,
            _ => return None,
        };
        let square = self.adjusted(square, unit, side, on);
        let is_home = self.target == Target::Home && self.adjustment != Some(Adjustment::Diametral);
        Some(if is_home { where_promoted(rules, square, side) } else { square })
    }

    pub(super) fn adjusted(&self, square: Square, unit: Unit, side: Side, on: Square) -> Square {
        match self.adjustment {
            Some(Adjustment::Diametral) => Square::new(7 - square.file(), 7 - square.rank()),
            Some(Adjustment::VerticalMirror) => Square::new(7 - square.file(), square.rank()),
            Some(Adjustment::Frischauf) if unit.traits.has(frischauf::MARK) => {
                Square::new(on.file(), side.rank(7))
            }
            _ => square,
        }
    }
}

/// A unit is at home on its last rank only because it counts as promoted. So if pawns promote
/// on an earlier rank, its home is there.
pub(crate) fn where_promoted(rules: &Rules, home: Square, side: Side) -> Square {
    if home.rank() != side.rank(7) || rules.promotions.is_abolished {
        return home;
    }
    let squares = rules.promotions.squares[side];
    let on_file = (squares & SquareSet::file(home.file())).first();
    on_file.filter(|on| squares == SquareSet::rank(on.rank())).unwrap_or(home)
}

/// The unit's square in the game array. A fairy piece counts as promoted on the file of `on`.
pub(crate) fn home_square(rules: &Rules, kind: Kind, side: Side, on: Square) -> Square {
    let of_same_shade = |file: u8| {
        let is_same = Square::new(file, side.rank(0)).is_light() == on.is_light();
        if is_same { file } else { 7 - file }
    };
    let array = &rules.array;
    let (file, rank) = match kind {
        _ if kind == array.king => (4, 0),
        _ if kind == array.queen => (3, 0),
        _ if kind == array.rook => (of_same_shade(0), 0),
        _ if kind == array.bishop => (of_same_shade(2), 0),
        _ if kind == array.knight => (of_same_shade(1), 0),
        _ if kind.is_pawn() => (on.file(), 1),
        _ => (on.file(), 7),
    };
    Square::new(file, side.rank(rank))
}
