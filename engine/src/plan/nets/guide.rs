//! Leads the line search towards the nets.

use std::ops::Range;
use std::sync::Arc;

use super::board::Board;
use super::hopes::Hopes;
use super::listing::Listing;
use super::moves::Moves;
use super::net::{Ending, MOST_UNITS};
use super::tables::Tables;
use super::weaver::Weaver;
use crate::board::{Key, Side, Square, SquareSet, Unit, at_best_speed};
use crate::limits::Held;
use crate::plan::forms::Placement;
use crate::problem::Task;
use crate::rules::{Goal, MoveSummary};
use crate::search::{Arrivals, Guide};
use crate::stipulation::{LineShape, Schedule};

/// What is known of one position on the present line.
#[derive(Clone)]
struct Frame {
    /// The placement of each unit, unless it has left the board.
    units: [Option<Placement>; MOST_UNITS],
    /// The position's part of [`NetGuide::hopes`]. It is `None` if its nets were not listed, so that
    /// any move may help.
    hopes: Option<Range<usize>>,
}

/// Where the nets have proved too many to list, they are likely to be so in the next position too.
/// So each such failure doubles the number of positions at that ply that do without.
#[derive(Clone, Copy, Default)]
struct Wait {
    length: u32,
    left: u32,
}

pub(crate) struct NetGuide<'a> {
    tables: &'a Tables,
    movers: &'a [Side],
    /// The endings of which every solution has one, and the side whose king they catch.
    endings: (&'static [Ending], Side),
    /// The first ply at which nets may be listed.
    first_ply: usize,
    hopes: Option<Hopes<'a>>,
    unit_count: usize,
    /// For each ply, the size of the search that a listing could save.
    breadths: Vec<f64>,
    /// One for each ply. Those after `ply` belong to earlier lines.
    frames: Vec<Frame>,
    waits: Vec<Wait>,
    /// The ply of the position that was surveyed last.
    ply: usize,
    arrivals: Arrivals,
    _tables: Held,
}

const FORCED_MATES: &[Ending] = &[
    Ending::Forced { is_check: true, king_moves: true },
    Ending::Forced { is_check: false, king_moves: true },
];

impl<'a> NetGuide<'a> {
    /// A listing that takes more visits than this is remembered for the next run.
    const SLOW_LISTING: u32 = 20_000;
    /// A listing with fewer visits than this would hardly ever finish.
    const FEWEST_VISITS: u32 = 100;
    /// A listing cannot pause, so it is never given more than a second or two.
    const MOST_VISITS: f64 = 10_000_000.0;

    /// Returns `None` if nets do not apply to the goal, or the king that they would catch is missing.
    pub(crate) fn new(
        tables: &'a Tables,
        task: &Task,
        shape: &LineShape,
        schedule: &'a Schedule,
    ) -> Option<NetGuide<'a>> {
        let (movers, achiever) = (&schedule.movers[..], shape.achiever);
        let is_forced = shape.is_compelled && tables.plans_forced_mates(achiever);
        let endings: (&[_], _) = match shape.goal {
            _ if !tables.has_king(!achiever) => return None,
            Goal::Mate if is_forced => (FORCED_MATES, achiever),
            Goal::Mate => (&[Ending::Mate], !achiever),
            Goal::Stalemate | Goal::DoubleStalemate => (&[Ending::Stalemate], !achiever),
            Goal::MateOrStalemate => (&[Ending::MateOrStalemate], !achiever),
            _ => return None,
        };
        Some(NetGuide {
            tables,
            movers,
            endings,
            // A diagram may allow a capture en passant that no double step could have led to.
            first_ply: task.setup.double_step.is_some().into(),
            hopes: None,
            unit_count: 0,
            breadths: tables.breadths(movers),
            frames: vec![Frame { units: [None; MOST_UNITS], hopes: None }; movers.len()],
            waits: vec![Wait::default(); movers.len()],
            ply: 0,
            arrivals: [SquareSet::ALL; 64],
            _tables: Held::new(tables.bytes),
        })
    }

    /// What the half move at this ply costs. Each move of the attacking side could be a capture.
    #[inline(always)]
    fn price(&self, ply: usize) -> Moves {
        let side = self.movers[ply];
        Moves::one(side) + if side == self.endings.1 { Moves::NONE } else { Moves::CAPTURE }
    }

    /// The moves from the present position up to the one at this ply.
    fn budget(&self, ply: usize) -> Moves {
        (self.ply..ply).fold(Moves::NONE, |all, ply| all + self.price(ply))
    }

    /// Whether the last move is forced, so that the nets describe the position before it.
    #[inline(always)]
    fn is_forced(&self) -> bool {
        matches!(self.endings.0, [Ending::Forced { .. }, ..])
    }

    /// Listing nets pays only if it takes less time than the search that it saves. A position of
    /// that search costs as much as about four visits, and many more if a forced mate is looked for
    /// in it. A listing may take half as long.
    fn most_visits(&self) -> u32 {
        let visits_per_position = if self.is_forced() { 12.0 } else { 2.0 };
        (self.breadths[self.ply] * visits_per_position).min(NetGuide::MOST_VISITS) as u32
    }

    /// A position with more hopes than this is hardly ever given up, and sorting through them for
    /// each of its moves would cost more than searching those moves. A forced mate is slow to test.
    #[inline(always)]
    fn most_hopes(&self) -> usize {
        let half_moves_left = self.movers.len() - self.ply + usize::from(self.is_forced());
        2 * 8_usize.pow(half_moves_left.min(8) as u32)
    }

    /// Works out the position's frame, and tells whether it has any hope.
    #[inline(never)]
    fn survey(&mut self, ply: usize, board: Option<&Board>) -> bool {
        at_best_speed(
            #[inline(always)]
            || {
                (self.ply, self.frames[ply].hopes) = (ply, None);
                let Some(board) = board else { return true };
                match ply.checked_sub(1).and_then(|before| self.frames[before].hopes.clone()) {
                    Some(before) if before.len() > self.most_hopes() => {}
                    Some(before) => self.inherit(board, before),
                    None => self.list(board),
                }
                let Some(hopes) = self.frames[ply].hopes.clone() else { return true };
                !hopes.is_empty() && {
                    self.narrow(hopes);
                    true
                }
            },
        )
    }

    /// Keeps the hopes of the position before that the last half move has left.
    #[inline(always)]
    fn inherit(&mut self, board: &Board, before: Range<usize>) {
        let (price, mut units) = (self.price(self.ply - 1), self.frames[self.ply - 1].units);
        let shifts = board.shifts(self.tables, &units[..self.unit_count], price);
        test_assert!(shifts.is_some(), "the tables of the nets lack a move");
        if let Some((shifts, hopes)) = shifts.zip(self.hopes.as_mut()) {
            shifts.iter().for_each(|shift| units[shift.unit] = shift.to);
            self.frames[self.ply] = Frame { units, hopes: hopes.after(before, price, &shifts) };
        }
    }

    /// Lists the position's nets, unless an earlier position of the line has its own, or it has to
    /// wait.
    fn list(&mut self, board: &Board) {
        let (ply, visits, wait) = (self.ply, self.most_visits(), &mut self.waits[self.ply]);
        let is_waiting = wait.left > 0;
        wait.left = wait.left.saturating_sub(1);
        let is_first = self.frames[..ply].iter().all(|it| it.hopes.is_none());
        if is_waiting || visits < NetGuide::FEWEST_VISITS || ply < self.first_ply || !is_first {
            return;
        }
        self.hopes = None;
        let units: Vec<_> = board.placements().collect();
        let (listing, wait) = (self.listing(&units, visits), &mut self.waits[ply]);
        let Some(listing) = listing else {
            wait.length = (2 * wait.length + 1).min(255);
            wait.left = wait.length;
            return;
        };
        wait.length /= 2;
        let frame = &mut self.frames[ply];
        frame.units.iter_mut().zip(&units).for_each(|(slot, &unit)| *slot = Some(unit));
        (frame.hopes, self.unit_count) = (Some(0..listing.hopes.len()), units.len());
        self.hopes = Some(Hopes::new(self.tables, listing));
    }

    fn listing(&mut self, units: &[Placement], visits: u32) -> Option<Arc<Listing>> {
        let budget = self.budget(self.movers.len() - usize::from(self.is_forced()));
        let word = |it: &Placement| u64::from(it.form) << 6 | it.on.index() as u64;
        let key = units.iter().map(word).fold(Key::START.with(budget.to_bits()), Key::with);
        let may_be_slow = visits > NetGuide::SLOW_LISTING;
        if let Some(outcome) = may_be_slow.then(|| self.tables.slow_listings.recall(key)).flatten()
        {
            return outcome;
        }
        let ((endings, side), whole_budget) = (self.endings, self.budget(self.movers.len()));
        let mut weaver = Weaver::new(self.tables, units, whole_budget, visits);
        let woven = match self.is_forced() {
            true => weaver.exclude_safe_squares(!side, whole_budget),
            false => Ok(()),
        };
        let woven =
            woven.and_then(|()| endings.iter().try_for_each(|&it| weaver.weave(it, side, budget)));
        let outcome = woven.ok().map(|()| Arc::new(weaver.listing));
        if visits - weaver.visits_left > NetGuide::SLOW_LISTING {
            self.tables.slow_listings.remember(key, outcome.clone());
        }
        outcome
    }

    /// Works out the quiet steps that leave some hope.
    #[inline(always)]
    fn narrow(&mut self, range: Range<usize>) {
        let (side, price) = (self.movers[self.ply], self.price(self.ply));
        let Some(hopes) = &self.hopes else { return };
        for (unit, &from) in self.frames[self.ply].units[..self.unit_count].iter().enumerate() {
            let Some(from) = from else { continue };
            let form = self.tables.forms.get(from.form);
            if form.unit.colour.serves(side) {
                let possible = form.routes[side as usize].possible_arrivals(from.on);
                let mut arrivals = hopes.arrivals(range.clone(), (unit, from), price, possible);
                // A promotion changes the form, so it is played, and then judged as a capture is.
                if form.unit.kind.is_pawn() {
                    arrivals |= self.tables.promotion_squares;
                }
                self.arrivals[from.on.index()] = arrivals;
            }
        }
    }
}

impl Guide for NetGuide<'_> {
    type State = ();

    const ALLOWS_EVERY_MOVE: bool = true;

    fn start(&mut self) -> Option<()> {
        Some(())
    }

    fn after(&mut self, (): &(), _: Side, _: &MoveSummary) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn is_hopeless(&mut self, ply: usize, units: impl Iterator<Item = (Square, Unit)>) -> bool {
        let is_unplanned =
            ply > 0 && ply + 2 >= self.movers.len() && self.frames[ply - 1].hopes.is_none();
        let board = if is_unplanned { None } else { Board::of(self.tables, units) };
        test_assert!(is_unplanned || board.is_some(), "the tables of the nets lack a form");
        !self.survey(ply, board.as_ref())
    }

    #[inline(always)]
    fn arrivals(&self) -> Option<&Arrivals> {
        self.frames[self.ply].hopes.is_some().then_some(&self.arrivals)
    }
}
