//! Where a unit could get in so many moves if the other units stood suitably, and what it would then
//! have in sight.
//!
//! The tables hold for rules under which a unit has only the steps of its own walk, and changes only
//! by a usual promotion.

use std::array;
use std::sync::OnceLock;

use super::walks::Sight;
use super::{Fairy, Position, View};
use crate::board::{Kind, Side, Square, SquareSet};

/// For each departure square and each number of moves, a set of squares.
type ByMoves = [[SquareSet; Journeys::MOST_MOVES + 1]; 64];

/// What a unit can become: the kind that it is, or one to which it promotes.
pub(crate) struct Form {
    pub(crate) sight: Sight,
    /// Whether another unit's step could open a route of it, and so give check.
    pub(crate) may_form_battery: bool,
    /// Where it could stand in this form.
    within: ByMoves,
}

impl Form {
    /// Where the unit on `from` could stand in this form after at most so many moves.
    #[inline(always)]
    pub(crate) fn within(&self, from: Square, moves: usize) -> SquareSet {
        self.within[from.index()][moves]
    }
}

/// The journeys of one kind of unit.
pub(crate) struct Journeys {
    /// The unit's own kind comes first.
    pub(crate) forms: Vec<Form>,
    within: ByMoves,
    seen: ByMoves,
}

impl Journeys {
    pub(crate) const MOST_MOVES: usize = 7;

    /// Where the unit on `from` could stand, in any form, after at most so many moves.
    #[inline(always)]
    pub(crate) fn within(&self, from: Square, moves: usize) -> SquareSet {
        self.within[from.index()][moves]
    }

    /// The squares that it has in sight from any of those.
    #[inline(always)]
    pub(crate) fn seen(&self, from: Square, moves: usize) -> SquareSet {
        self.seen[from.index()][moves]
    }

    /// The journeys of the unit on this square, if it were of this kind. The result is `None` if its
    /// tables do not tell where a step may end.
    fn of(view: View, kind: Kind, on: Square, side: Side) -> Option<Journeys> {
        let (routes, sight) = (view.routes(kind, side), view.sight_as(kind, on, side));
        let is_relocated = view.rules.fast_paths.has_relocation;
        if kind.halves().is_some() || is_relocated && !routes.lands_on_victims() {
            return None;
        }
        // A unit that sets out from another square captures wherever it has a victim in sight.
        let arrivals = |from| {
            routes.possible_arrivals(from)
                | if is_relocated { sight.from(from) } else { SquareSet::EMPTY }
        };
        let may_form_battery = Square::all().any(|king| view.screens_as(kind, side, king).any());
        let within = spread(arrivals, |from, _| from.into());
        let mut forms = vec![Form { sight: sight.clone(), may_form_battery, within }];
        let promotions = &view.rules.promotions;
        for &officer in promotions.open_to(kind).iter().filter(|_| kind.is_pawn()) {
            let promoted =
                (!officer.is_pawn()).then(|| Journeys::of(view, officer, on, side))??;
            let form = promoted.forms.into_iter().next()?;
            let after_promotion = |from, moves: usize| {
                let squares =
                    (arrivals(from) & promotions.all_squares()).into_iter().filter(|_| moves > 0);
                squares.fold(SquareSet::EMPTY, |all, to| all | form.within(to, moves - 1))
            };
            let within = spread(arrivals, after_promotion);
            forms.push(Form { within, ..form });
        }
        let union = |part: &dyn Fn(&Form, SquareSet) -> SquareSet| {
            array::from_fn(|from| {
                array::from_fn(|moves| {
                    let parts = forms.iter().map(|form| part(form, form.within[from][moves]));
                    parts.fold(SquareSet::EMPTY, |all, squares| all | squares)
                })
            })
        };
        let within = union(&|_, squares| squares);
        let seen = union(&|form, squares| {
            squares.into_iter().fold(SquareSet::EMPTY, |seen, from| seen | form.sight.from(from))
        });
        Some(Journeys { forms, within, seen })
    }
}

/// Tabulates the squares that `ends` gives for a square and the moves left, from all the squares to
/// which `arrivals` leads in the moves before.
fn spread(
    arrivals: impl Fn(Square) -> SquareSet,
    ends: impl Fn(Square, usize) -> SquareSet,
) -> ByMoves {
    let mut table = [[SquareSet::EMPTY; _]; 64];
    for moves in 0..=Journeys::MOST_MOVES {
        for from in Square::all() {
            let onward = arrivals(from).into_iter().filter(|_| moves > 0);
            let squares =
                onward.fold(ends(from, moves), |all, to| all | table[to.index()][moves - 1]);
            table[from.index()][moves] = squares;
        }
    }
    table
}

/// The journeys by walk, side and royalty, each made when it is first needed.
#[derive(Default)]
pub(super) struct Cache(OnceLock<Box<[[Slot; 4]; 256]>>);

type Slot = OnceLock<Option<Box<Journeys>>>;

impl Fairy {
    /// The journeys of the unit on a square, or `None` if they are not known.
    #[inline(always)]
    pub(crate) fn journeys(&self, at: &Position, on: Square, side: Side) -> Option<&Journeys> {
        let kind = Some(at.kind(on)).filter(|kind| kind.halves().is_none())?;
        let slots =
            self.journeys.0.get_or_init(|| Box::new([const { [const { Slot::new() }; 4] }; 256]));
        let slot = &slots[kind.walk()][2 * side as usize + usize::from(at.royals.contains(on))];
        slot.get_or_init(|| Journeys::of(self.view(at), kind, on, side).map(Box::new)).as_deref()
    }
}
