//! The units and holes that moves leave behind, as in Sentinels and Haan chess.
//!
//! A net may place a *newcomer* wherever one could be by the end of the play. That is found by
//! letting all units make all their moves at once, one half move after another. It costs the net
//! only the moves that the newcomer makes itself, since the move that leaves it behind may be part
//! of another unit's journey.
//!
//! A second count keeps a net from having too many newcomers. Each of its squares needs a move that
//! arrives there, unless the right unit stands there now, or one that could leave it behind. These
//! are different moves for different squares, except in castling.

use super::distances::Layers;
use super::moves::Moves;
use super::net::Target;
use super::tables::Tables;
use crate::board::{Side, Square, SquareSet};
use crate::limits;
use crate::plan::forms::{Forms, MOST_FORMS, Placement};

/// A hole is treated as a form that belongs to no side.
pub(super) const HOLE: u8 = MOST_FORMS as u8;

/// A newcomer's own moves are counted up to one less than this.
const COUNTS: usize = 4;

type ByForm<T> = [T; MOST_FORMS + 1];

/// What each form adds to the second count.
pub(super) struct ArrivalPrices(ByForm<Moves>);

impl ArrivalPrices {
    /// An arrival counts against one side only if all units that could make it are that side's.
    pub(super) fn of(forms: &Forms) -> ArrivalPrices {
        let mut prices = [Moves::one_of(None); _];
        for (number, form) in (0..).zip(&forms.list) {
            let mut parents = forms
                .list
                .iter()
                .filter(|parent| parent.leaves.0.iter().flatten().any(|left| left.form == number));
            if parents.all(|it| it.unit.colour == form.unit.colour) {
                prices[usize::from(number)] = Moves::one_of(form.unit.colour.side());
            }
        }
        ArrivalPrices(prices)
    }

    #[inline(always)]
    pub(super) fn get(&self, form: u8) -> Moves {
        self.0[usize::from(form)]
    }
}

/// Where the newcomers of one form can end, in the terms of a unit's journeys.
pub(super) struct NewcomerJourneys {
    pub(super) form: u8,
    pub(super) reach: Layers,
    pub(super) costs: [Moves; 64],
    /// The squares that need no arrival.
    pub(super) at_hand: SquareSet,
}

/// Where newcomers can be at the end of the play.
pub(super) struct Newcomers<'a> {
    tables: &'a Tables,
    /// By the number of moves that they have made themselves, or more.
    squares: ByForm<[SquareSet; COUNTS]>,
    /// The squares that need no arrival.
    at_hand: ByForm<SquareSet>,
}

impl<'a> Newcomers<'a> {
    /// `units` are those that have targets of their own, and `earlier` are the newcomers that stand
    /// on the board already. Any of the `vacated` squares may be a hole.
    pub(super) fn of(
        tables: &'a Tables,
        (units, earlier): (&[Option<Placement>], &[Option<Placement>]),
        vacated: SquareSet,
        movers: &[Side],
    ) -> Newcomers<'a> {
        let (forms, none) = (&tables.forms, SquareSet::EMPTY);
        let mut newcomers = Newcomers { tables, squares: [[none; _]; _], at_hand: [none; _] };
        let mut others = [none; MOST_FORMS];
        units.iter().flatten().for_each(|it| others[usize::from(it.form)] |= it.on);
        for it in earlier.iter().flatten() {
            newcomers.squares[usize::from(it.form)][0] |= it.on;
            newcomers.at_hand[usize::from(it.form)] |= it.on;
        }
        if forms.leave_holes {
            newcomers.squares[usize::from(HOLE)][0] = vacated;
            newcomers.at_hand[usize::from(HOLE)] = vacated;
        }
        for it in units.iter().chain(earlier).flatten() {
            newcomers.at_hand[usize::from(HOLE)] |= it.on;
            for left in forms.get(it.form).leaves.0.iter().flatten() {
                newcomers.at_hand[usize::from(left.form)] |= left.squares & it.on;
            }
        }
        for (ply, &side) in movers.iter().enumerate() {
            newcomers.advance(&mut others, side, ply + 1 < movers.len());
        }
        newcomers
    }

    /// Adds all that one half move can lead to. `others` are the squares on which the units that
    /// are no newcomers may be, which matter only if further moves follow.
    fn advance(&mut self, others: &mut [SquareSet; MOST_FORMS], side: Side, goes_on: bool) {
        limits::work(2);
        let (forms, before, others_before) = (&self.tables.forms, self.squares, *others);
        for ((form, own), &other) in forms.list.iter().zip(&before).zip(&others_before) {
            let standing = own.iter().fold(other, |all, &squares| all | squares);
            if standing.is_empty() {
                continue;
            }
            // A pawn that is taken en passant vacates its square in the opponent's move.
            if forms.leave_holes
                && (form.unit.colour.serves(side) || form.unit.kind.has_double_step())
            {
                self.squares[usize::from(HOLE)][0] |= standing;
            }
            if let Some(left) = form.leaves[side] {
                self.squares[usize::from(left.form)][0] |= standing & left.squares;
            }
            for link in form.links.iter().filter(|it| it.payer != Some(!side)) {
                let to = usize::from(link.form);
                if goes_on {
                    others[to] |= link.arrivals_from(other);
                }
                for (moves, &squares) in own.iter().enumerate() {
                    let moves = (moves + usize::from(link.payer.is_some())).min(COUNTS - 1);
                    self.squares[to][moves] |= link.arrivals_from(squares);
                }
            }
        }
    }

    /// The moves that a newcomer has to make itself, or `None` if none can end there.
    #[inline(always)]
    fn cost(&self, Placement { form, on }: Placement) -> Option<Moves> {
        let moves = self.squares[usize::from(form)].iter().position(|it| it.contains(on))?;
        let one = || Moves::one_of(self.tables.forms.get(form).unit.colour.side());
        Some((0..moves).fold(Moves::NONE, |all, _| all + one()))
    }

    /// One item for each form that a newcomer can have.
    pub(super) fn journeys(&self) -> Vec<NewcomerJourneys> {
        let of_form = |form: u8| {
            let cost = |on| self.cost(Placement { form, on }).unwrap_or(Moves::NEVER);
            let costs = std::array::from_fn(|on| cost(Square::from_index(on as u8)));
            let at_hand = self.at_hand[usize::from(form)];
            NewcomerJourneys { form, reach: Layers::of(&costs), costs, at_hand }
        };
        let is_possible = |form: &u8| self.squares[usize::from(*form)].iter().any(|it| it.any());
        (0..=HOLE).filter(is_possible).map(of_form).collect()
    }

    /// Whether a net can have its newcomers. Its `targets` are those of the `units`, and then those
    /// of the newcomers. It has these moves to spare, and the play this many arrivals.
    #[inline(always)]
    pub(super) fn allow(
        &self,
        targets: &[Target],
        units: &[Option<Placement>],
        (mut spare, mut arrivals): (Moves, Moves),
    ) -> Option<()> {
        let (of_units, of_newcomers) = targets.split_at(units.len());
        let prices = &self.tables.arrival_prices;
        for to in of_newcomers.iter().map_while(|it| it.placement()) {
            spare = spare.pay(self.cost(to)?)?;
            if !self.at_hand[usize::from(to.form)].contains(to.on) {
                arrivals = arrivals.pay(prices.get(to.form))?;
            }
        }
        for (target, &now) in of_units.iter().zip(units) {
            if let Some(to) = target.placement().filter(|&to| Some(to) != now) {
                arrivals = arrivals.pay(prices.get(to.form))?;
            }
        }
        Some(())
    }
}
