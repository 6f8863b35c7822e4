//! Ways to leave out moves that cannot matter to a search.
//!
//! Each provided method of [`Shortcuts`] leaves out nothing, and so is right for any game. A game
//! overrides one only with an argument that no solution is lost, which opens the file that holds
//! the shortcut. A fairy shortcut also names the guarantees that its argument needs, and is off
//! unless all the rules in use give them.

mod fairy;
mod model;
mod orthodox;

use crate::board::{BySide, Side, SquareSet};
use crate::rules::{Describe, Game, Umpire};

/// For each departure square, the squares on which a quiet step may arrive.
pub(crate) type Arrivals = [SquareSet; 64];

/// What a planner may assume: that every move is an orthodox one, played by an orthodox unit with
/// no further effect, and that no king is captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orthodoxy {
    pub(crate) holes: SquareSet,
    /// Check, mate and stalemate are orthodox too.
    pub(crate) keeps_mates: bool,
    /// Kings are an exception, and may get anywhere in one move.
    pub(crate) kings_have_fairy_moves: bool,
    /// There may be dummies, which do nothing but stand in the way, and pawns may promote to them.
    pub(crate) has_dummies: bool,
}

/// Everything that a search asks of a game.
pub(crate) trait Searchable: Shortcuts + Describe + Umpire {}

impl<G: Shortcuts + Describe + Umpire> Searchable for G {}

pub(crate) trait Shortcuts: Game {
    /// How far the rules are orthodox, for play that starts here.
    fn orthodoxy(&self, start: &Self::Position) -> Option<Orthodoxy>;

    /// A lower bound on the number of half moves that lead from one diagram to the other.
    fn fewest_half_moves(&self, _from: &Self::Position, _to: &Self::Position) -> usize {
        0
    }

    /// A lower bound on the moves that one side needs to lead from one diagram to the other.
    fn fewest_moves(&self, _from: &Self::Position, _to: &Self::Position, _side: Side) -> usize {
        0
    }

    /// This is true only if `side` cannot mate or, without `must_check`, stalemate, in any play from
    /// here in which each side makes at most so many moves, in whatever order.
    fn lacks_moves_to_end(
        &self,
        _at: &Self::Position,
        _side: Side,
        _must_check: bool,
        _moves: BySide<usize>,
    ) -> bool {
        false
    }

    /// Ranks a defence higher the likelier it is to refute an attack. Only the order of the search
    /// depends on this.
    fn defence_rank(&self, at: &Self::Position, defence: Self::Move) -> i32;

    /// Like [`Shortcuts::defence_rank`], where the attacker has `length` moves, four or more, and so
    /// a good guess is worth more time. Above all, a good defence leaves the attacker few moves.
    fn deep_defence_rank(&self, at: &Self::Position, defence: Self::Move, _length: u16) -> i32 {
        let Some(next) = self.play(at, defence) else { return 0 };
        self.defence_rank(at, defence) / 3 - 3 * sixteenths_of_log(self.count_moves(&next))
    }

    /// A digest of where the units stand of the side that has just moved, if that is quickly made.
    /// Only the order of the search depends on it.
    fn placement_of_mover(&self, _at: &Self::Position) -> Option<u64> {
        None
    }

    /// How many legal moves there are.
    fn count_moves(&self, at: &Self::Position) -> u32 {
        let mut count = 0;
        self.any_successor(at, |_, _| {
            count += 1;
            false
        });
        count
    }

    /// Plays a move remembered from another position, if it is legal in this one. A game may
    /// decline where that takes as long as listing the moves.
    fn replay(&self, at: &Self::Position, remembered: Self::Move) -> Option<Self::Position> {
        self.legal_moves(at).find(|(each, _)| *each == remembered).map(|(_, next)| next)
    }

    /// Like [`Game::any_successor`], but may leave out a quiet step unless it ends on one of the
    /// squares that `arrivals` has for its departure square.
    fn any_successor_within(
        &self,
        at: &Self::Position,
        _arrivals: &Arrivals,
        wanted: impl FnMut(Self::Move, &Self::Position) -> bool,
    ) -> bool {
        self.any_successor(at, wanted)
    }

    /// Offers `wanted` some of the legal moves, all mating moves among them, until it accepts one.
    fn any_mating_try(
        &self,
        at: &Self::Position,
        wanted: impl FnMut(Self::Move, &Self::Position) -> bool,
    ) -> bool {
        self.any_successor(at, wanted)
    }

    /// Like [`Game::any_successor_where`], but may leave out moves after which the opponent can
    /// move.
    fn any_stalemating_try(
        &self,
        at: &Self::Position,
        filter: impl Fn(Self::Move, &Self::Position) -> bool,
        wanted: impl FnMut(Self::Move, &Self::Position) -> bool,
    ) -> bool {
        self.any_successor_where(at, filter, wanted)
    }

    /// Like [`Game::candidates`], but may leave out moves that neither check nor begin a series
    /// helpmate in two.
    fn series_helpmate_candidates(&self, at: &Self::Position, out: &mut Vec<Self::Move>) {
        self.candidates(at, out);
    }

    /// Like [`Shortcuts::any_successor_within`], for the last half move but one of help play. It
    /// may also leave out a move after which the opponent cannot mate or, without `must_check`,
    /// cannot stalemate.
    fn any_penultimate_try_within(
        &self,
        at: &Self::Position,
        _must_check: bool,
        arrivals: &Arrivals,
        wanted: impl FnMut(Self::Move, &Self::Position) -> bool,
    ) -> bool {
        self.any_successor_within(at, arrivals, wanted)
    }

    /// Like [`Game::candidates`], but may leave out moves that do not mate in two at most.
    fn twomover_candidates(&self, at: &Self::Position, out: &mut Vec<Self::Move>) {
        self.candidates(at, out);
    }

    /// Like [`Game::candidates`], but may leave out moves that do not force a selfmate in two.
    fn selfmate_candidates(&self, at: &Self::Position, out: &mut Vec<Self::Move>) {
        self.candidates(at, out);
    }

    /// Offers some legal moves that check, if those are cheap to find, until `wanted` accepts one.
    fn any_ready_check(
        &self,
        _at: &Self::Position,
        _wanted: impl FnMut(Self::Move, &Self::Position) -> bool,
    ) -> bool {
        false
    }

    /// Like [`Shortcuts::any_mating_try`], for the moves that leave the opponent nothing but mates.
    fn any_compelling_try(
        &self,
        at: &Self::Position,
        wanted: impl FnMut(Self::Move, &Self::Position) -> bool,
    ) -> bool {
        self.any_successor(at, wanted)
    }

    /// Whether the side to move has a move, and mates with every one.
    fn must_mate(&self, at: &Self::Position) -> bool {
        let mut moves = self.legal_moves(at).peekable();
        moves.peek().is_some() && moves.all(|(_, next)| self.is_mate(&next))
    }
}

/// Roughly the binary logarithm of `count + 1`, in sixteenths. The work of a search is a product of
/// numbers of moves, so ranks add their logarithms.
#[inline(always)]
fn sixteenths_of_log(count: u32) -> i32 {
    let whole = (count + 1).ilog2();
    (16 * whole + ((count + 1) << 4 >> whole) - 16) as i32
}
