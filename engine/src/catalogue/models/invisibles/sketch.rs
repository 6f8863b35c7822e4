//! Where each invisible may be, each without regard to the others.
//!
//! No operation here loses a world. Where it matters which invisible did something, a sketch is
//! split into one for each.

use std::sync::Arc;

use super::{Lore, MOST_INVISIBLES};
use crate::board::{Colour, Kind, Piece, Side, Square, SquareSet, Traits, Unit, attacks};
use crate::limits::{self, Held};
use crate::rules::fairy::{Position, View};

/// What an invisible may be: a side, and an orthodox piece or else the diagram's fairy piece.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Guise(pub(super) Side, pub(super) Option<Piece>);

impl Guise {
    const KINDS: usize = Piece::ALL.len() + 1;

    pub(super) fn all() -> impl Iterator<Item = Guise> + Clone {
        Side::BOTH.into_iter().flat_map(Guise::of)
    }

    /// The king comes first.
    fn of(side: Side) -> [Guise; Guise::KINDS] {
        std::array::from_fn(|index| Guise(side, Piece::ALL.get(index).copied()))
    }

    pub(super) fn of_unit(unit: Unit) -> Option<Guise> {
        Some(Guise(unit.colour.side()?, unit.kind.orthodox()))
    }

    pub(super) fn is(self, piece: Piece) -> bool {
        self.1 == Some(piece)
    }

    pub(super) fn unit(self, lore: &Lore) -> Unit {
        let traits = if self.is(Piece::King) { Traits::ROYAL } else { Traits::NONE };
        let kind = self.1.map(Kind::from).or(lore.fairy_kind).unwrap_or(Kind::DUMMY);
        Unit { traits, ..Unit::new(self.0, kind) }
    }

    fn index(self) -> usize {
        self.1.map_or(Piece::ALL.len(), |piece| piece as usize)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Ghost {
    places: [[SquareSet; Guise::KINDS]; 2],
    /// Nothing has happened yet that tells it from the others of its colour.
    is_anonymous: bool,
    has_moved: bool,
    /// It was captured, or has become visible.
    pub(super) is_gone: bool,
}

impl Ghost {
    pub(super) fn king(side: Side, among: SquareSet) -> Ghost {
        let mut ghost = Ghost::default();
        *ghost.places_mut(Guise(side, Some(Piece::King))) = among;
        ghost
    }

    pub(super) fn commoner(lore: &Lore, colour: Colour, among: SquareSet) -> Ghost {
        let mut ghost = Ghost { is_anonymous: true, ..Ghost::default() };
        for guise in Guise::all()
            .filter(|it| colour.serves(it.0) && (it.is(Piece::Pawn) || lore.is_officer(*it)))
        {
            *ghost.places_mut(guise) =
                if guise.is(Piece::Pawn) { among - SquareSet::END_RANKS } else { among };
        }
        ghost
    }

    pub(super) fn places(&self, guise: Guise) -> SquareSet {
        self.places[guise.0 as usize][guise.index()]
    }

    pub(super) fn places_mut(&mut self, guise: Guise) -> &mut SquareSet {
        &mut self.places[guise.0 as usize][guise.index()]
    }

    fn squares(&self) -> SquareSet {
        self.places.as_flattened().iter().fold(SquareSet::EMPTY, |all, &it| all | it)
    }

    /// Where a unit of `by` could capture it.
    fn exposed_to(&self, by: Side) -> SquareSet {
        Guise::of(!by)[1..].iter().fold(SquareSet::EMPTY, |all, &it| all | self.places(it))
    }

    fn confine(&mut self, to: SquareSet) {
        self.places.as_flattened_mut().iter_mut().for_each(|places| *places &= to);
    }

    /// The ghost after a move that ends among `targets`. Another might be a fairy piece's hurdle.
    fn moved(&self, lore: &Lore, seen: &Position, targets: SquareSet, captures: bool) -> Ghost {
        let (side, blocked, mut moved) =
            (seen.to_move, seen.blocked(), Ghost { has_moved: true, ..Ghost::default() });
        for guise in Guise::of(side).into_iter().filter(|&it| self.places(it).any()) {
            let from = self.places(guise);
            let arrivals = targets
                & match (guise.1, targets.first().filter(|_| !targets.has_several())) {
                    (Some(Piece::Pawn), _) if !captures => {
                        let single = from.advanced(side) - blocked;
                        single | single.advanced(side) & SquareSet::rank(side.rank(3))
                    }
                    (Some(piece), Some(only))
                        if attacks::of(!side, piece, only, blocked).meets(from) =>
                    {
                        targets
                    }
                    (Some(_), Some(_)) => SquareSet::EMPTY,
                    (Some(piece), None) => from.into_iter().fold(SquareSet::EMPTY, |all, on| {
                        all | attacks::of(side, piece, on, blocked)
                    }),
                    (None, _) => {
                        let routes = from
                            .into_iter()
                            .flat_map(|on| lore.ways(guise.unit(lore).kind, side, on, captures));
                        routes.filter(|it| !it.clear.meets(blocked)).map(|it| it.to).collect()
                    }
                };
            let promoting = if guise.is(Piece::Pawn) {
                arrivals & SquareSet::END_RANKS
            } else {
                SquareSet::EMPTY
            };
            for officer in
                Guise::of(side).into_iter().filter(|&it| promoting.any() && lore.is_officer(it))
            {
                *moved.places_mut(officer) |= promoting;
            }
            *moved.places_mut(guise) |= arrivals - promoting;
        }
        moved
    }
}

#[derive(Clone)]
pub(super) struct Sketch {
    pub(super) ghosts: Box<[Ghost]>,
    /// Of the moment before.
    pub(super) earlier: Option<Arc<Sketch>>,
    /// The ghost that has moved since then, and the one that has gone.
    pub(super) mover: Option<usize>,
    pub(super) leaver: Option<usize>,
    /// The squares of units that had moved before they became visible.
    pub(super) arrived: SquareSet,
    _held: Held,
}

impl Sketch {
    pub(super) fn first(ghosts: Vec<Ghost>) -> Sketch {
        Sketch {
            // Sketches are collected in lists, which may be half empty.
            _held: Held::new(2 * size_of::<Sketch>() + size_of_val(&ghosts[..])),
            ghosts: ghosts.into(),
            earlier: None,
            mover: None,
            leaver: None,
            arrived: SquareSet::EMPTY,
        }
    }

    pub(super) fn after(earlier: &Arc<Sketch>) -> Sketch {
        limits::work(1);
        Sketch {
            earlier: Some(earlier.clone()),
            mover: None,
            leaver: None,
            ..Sketch::clone(earlier)
        }
    }

    fn is_possible(&self) -> bool {
        limits::work(2);
        self.ghosts.iter().all(|it| it.is_gone || it.squares().any())
    }

    /// One of each set of ghosts that cannot be told apart.
    fn distinct(&self) -> impl Iterator<Item = (usize, &Ghost)> {
        let is_first = |&(index, it): &(usize, &Ghost)| {
            !(it.is_gone || it.is_anonymous && self.ghosts[..index].contains(it))
        };
        self.ghosts.iter().enumerate().filter(is_first)
    }

    /// No invisible stands on these squares.
    pub(super) fn clear(mut self, squares: SquareSet) -> Option<Sketch> {
        self.ghosts.iter_mut().for_each(|it| it.confine(!squares));
        self.is_possible().then_some(self)
    }

    /// Some invisible stands on one of these squares.
    pub(super) fn fill(self, squares: SquareSet, out: &mut Vec<Sketch>) {
        limits::work(1);
        if self.ghosts.iter().any(|it| !it.is_gone && (it.squares() - squares).is_empty()) {
            return out.push(self);
        }
        for (index, _) in self.distinct().filter(|it| it.1.squares().meets(squares)) {
            let mut filled = self.clone();
            filled.ghosts[index].confine(squares);
            filled.ghosts[index].is_anonymous = false;
            out.push(filled);
        }
    }

    fn without(&self, index: usize) -> Sketch {
        let mut rest = Sketch { leaver: Some(index), ..self.clone() };
        rest.ghosts[index] = Ghost { is_gone: true, ..Ghost::default() };
        rest
    }

    /// A visible unit of `by` captures an invisible.
    pub(super) fn capture(&self, on: Square, by: Side, out: &mut Vec<Sketch>) {
        let victims = self.distinct().filter(|it| it.1.exposed_to(by).contains(on));
        out.extend(victims.filter_map(|(index, _)| self.without(index).clear(on.into())));
    }

    pub(super) fn reveal(&self, on: Square, unit: Unit, out: &mut Vec<Sketch>) {
        let fits =
            |ghost: &Ghost| Guise::of_unit(unit).is_some_and(|it| ghost.places(it).contains(on));
        for (index, ghost) in self.distinct().filter(|it| fits(it.1)) {
            let arrived = if ghost.has_moved { self.arrived | on } else { self.arrived };
            out.extend(Sketch { arrived, ..self.without(index) }.clear(on.into()));
        }
    }

    /// An invisible moves. It captures the visible `victim`, or else nothing or another
    /// invisible.
    pub(super) fn stir(
        &self,
        lore: &Lore,
        seen: &Position,
        victim: Option<Square>,
        out: &mut Vec<Sketch>,
    ) {
        for (index, ghost) in self.distinct() {
            let targets = victim.map_or(!seen.blocked(), SquareSet::of);
            let moved = ghost.moved(lore, seen, targets, victim.is_some());
            if victim.is_some() && moved.squares().is_empty() {
                continue;
            }
            let mut stirred = Sketch { mover: Some(index), ..self.clone() };
            stirred.ghosts[index] = moved;
            for (other, prey) in stirred.distinct().filter(|it| victim.is_none() && it.0 != index) {
                let mut taken = stirred.without(other);
                taken.ghosts[index] = ghost.moved(lore, seen, prey.exposed_to(seen.to_move), true);
                out.extend(taken.is_possible().then_some(taken));
            }
            out.extend(stirred.is_possible().then_some(stirred));
        }
    }

    /// The king of `side` is not attacked, on its own square or on the one that it is `crossing`.
    pub(super) fn keep_safe(
        self,
        view: View,
        side: Side,
        crossing: Option<Square>,
        out: &mut Vec<Sketch>,
    ) {
        if let Some(king) = crossing.or(view.at.royals_of(side).first()) {
            return self.shield(view, side, king, out);
        }
        let guise = Guise(side, Some(Piece::King));
        let Some(index) = self.ghosts.iter().position(|it| it.places(guise).any()) else {
            return out.push(self);
        };
        for king in self.ghosts[index].places(guise) {
            let mut placed = self.clone();
            placed.ghosts[index].confine(king.into());
            placed.shield(view, side, king, out);
        }
    }

    fn shield(self, view: View, side: Side, king: Square, out: &mut Vec<Sketch>) {
        limits::work(4);
        let (at, mut unshielded, mut sketches) = (view.at, Some(self), vec![]);
        for from in at.sides[!side] - king {
            let routes = view.routes(at.kind(from), !side).against(from, king).iter();
            for route in routes
                .filter(|it| !it.clear.meets(at.blocked()) && (it.hurdles - at.units()).is_empty())
            {
                let earlier = unshielded.take().into_iter().chain(std::mem::take(&mut sketches));
                earlier.for_each(|it| it.fill(route.clear, &mut sketches));
            }
        }
        out.extend(
            unshielded
                .into_iter()
                .chain(sketches)
                .filter_map(|it| it.disarmed(at.blocked(), side, king)),
        );
    }

    /// No invisible attacks the king along a line on which no other could stand.
    fn disarmed(mut self, blocked: SquareSet, side: Side, king: Square) -> Option<Sketch> {
        let mut squares = [SquareSet::EMPTY; MOST_INVISIBLES];
        squares
            .iter_mut()
            .zip(&self.ghosts)
            .for_each(|(squares, ghost)| *squares = ghost.squares());
        // What one ghost loses may confine those before it, so they have a second turn.
        for _ in 0..2 {
            let before = squares;
            for (index, ghost) in self.ghosts.iter_mut().enumerate().filter(|it| !it.1.is_gone) {
                let (mut possible, mut certain) = (blocked, SquareSet::EMPTY);
                for (_, &other) in squares.iter().enumerate().filter(|it| it.0 != index) {
                    possible |= other;
                    certain |= if other.has_several() { SquareSet::EMPTY } else { other };
                }
                ghost.confine(!certain);
                for piece in Piece::ALL {
                    *ghost.places_mut(Guise(!side, Some(piece))) -=
                        attacks::of(side, piece, king, possible);
                }
                squares[index] = Some(ghost.squares()).filter(|it| it.any())?;
            }
            if squares == before {
                break;
            }
        }
        Some(self)
    }
}
