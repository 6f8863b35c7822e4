//! Leads the line search towards the nets.

use std::ops::Range;
use std::sync::Arc;

use super::board::{Board, Change};
use super::hopes::Hopes;
use super::listing::Listing;
use super::moves::Moves;
use super::net::{Ending, MOST_UNITS};
use super::newcomers::Newcomers;
use super::tables::Tables;
use super::weaver::Weaver;
use crate::board::{Key, Side, Square, SquareSet, Unit, at_best_speed};
use crate::limits::Held;
use crate::plan::forms::Placement;
use crate::problem::Task;
use crate::rules::Goal;
use crate::search::{Arrivals, PositionGuide};
use crate::stipulation::{LineShape, Schedule};

/// What is known of one position on the present line.
#[derive(Clone)]
struct Frame {
    /// The placement of each unit, unless it has left the board. The units that the nets were listed
    /// for come first, and then the newcomers.
    units: [Option<Placement>; MOST_UNITS],
    unit_count: usize,
    /// The squares that have been occupied on the line so far, and so may have become holes.
    visited: SquareSet,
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
    /// Whether the nets are quicker than the game at finding that no last move reaches the goal.
    judges_last_move: bool,
    /// Whether the tables are kept beside the task's transposition table. Their memory is then
    /// counted there, once for all threads, and so is that of the diagram's nets.
    is_kept: bool,
    hopes: Option<Hopes<'a>>,
    /// How many units the nets were listed for.
    listed_units: usize,
    /// For each ply, the work of the search that a listing could save.
    work_by_ply: Vec<f64>,
    /// One for each ply. Those after `ply` belong to earlier lines.
    frames: Vec<Frame>,
    waits: Vec<Wait>,
    /// The ply of the position that was surveyed last.
    ply: usize,
    arrivals: Arrivals,
    held_listing: Held,
    _tables: Held,
}

const FORCED_MATES: &[Ending] = &[
    Ending::Forced { is_check: true, king_moves: true },
    Ending::Forced { is_check: false, king_moves: true },
];

impl<'a> NetGuide<'a> {
    /// A listing with fewer visits than this would hardly ever finish.
    const FEWEST_VISITS: u32 = 100;
    /// Every worker has to make a listing again, so it is never given more than a second or two.
    const MOST_VISITS: f64 = 10_000_000.0;

    /// Returns `None` if nets do not apply to the goal, or the king that they would catch is missing.
    pub(crate) fn new(
        (tables, is_kept): (&'a Tables, bool),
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
        let blank = Frame { units: [None; _], unit_count: 0, visited: SquareSet::ALL, hopes: None };
        Some(NetGuide {
            tables,
            movers,
            endings,
            // A diagram may allow a capture en passant that no double step could have led to.
            first_ply: task.setup.double_step.is_some().into(),
            judges_last_move: tables.has_slow_endings && !shape.is_compelled,
            is_kept,
            hopes: None,
            listed_units: 0,
            work_by_ply: tables.breadth.work_by_ply(movers, shape.is_compelled),
            frames: vec![blank; movers.len()],
            waits: vec![Wait::default(); movers.len()],
            ply: 0,
            arrivals: [SquareSet::ALL; 64],
            held_listing: Held::default(),
            _tables: Held::new(if is_kept { 0 } else { tables.bytes }),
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

    /// How often a unit can still arrive somewhere. See `newcomers.rs`.
    fn arrivals_left(&self) -> Moves {
        self.budget(self.movers.len()) + self.tables.castlings
    }

    /// Whether the last move is forced, so that the nets describe the position before it.
    #[inline(always)]
    fn is_forced(&self) -> bool {
        matches!(self.endings.0, [Ending::Forced { .. }, ..])
    }

    /// Listing nets pays only if it takes less time than the search that it saves. Below the diagram
    /// there are many listings, of which some save little.
    fn most_visits(&self) -> u32 {
        let share = if self.ply == 0 { 1.0 } else { 0.5 };
        (self.work_by_ply[self.ply] * share).min(NetGuide::MOST_VISITS) as u32
    }

    /// A position with more hopes than this is hardly ever given up, and sorting through them for
    /// each of its moves would cost more than searching those moves.
    #[inline(always)]
    fn most_hopes(&self) -> usize {
        let is_slow = self.is_forced() || self.tables.has_slow_endings;
        let half_moves_left = self.movers.len() - self.ply + usize::from(is_slow);
        2 * 8_usize.pow(half_moves_left.min(8) as u32)
    }

    /// Works out the position's frame, and tells whether it has any hope.
    #[inline(never)]
    fn survey(&mut self, ply: usize, board: Option<&Board>) -> bool {
        at_best_speed(
            #[inline(always)]
            || {
                let before = ply.checked_sub(1).map(|before| &self.frames[before]);
                let hopes_before = before.and_then(|it| it.hopes.clone());
                let visited = before.map_or(SquareSet::EMPTY, |it| it.visited)
                    | board.map_or(SquareSet::ALL, |it| it.occupied);
                (self.ply, self.frames[ply].hopes, self.frames[ply].visited) = (ply, None, visited);
                let Some(board) = board else { return true };
                match hopes_before {
                    Some(before) if before.len() > self.most_hopes() => {}
                    Some(before) => self.frames[ply].hopes = self.inherit(board, before),
                    None => self.list(board),
                }
                let Some(hopes) = self.frames[ply].hopes.clone() else { return true };
                !hopes.is_empty() && {
                    self.narrow(hopes, board);
                    true
                }
            },
        )
    }

    /// Follows the units through the last half move, and returns the hopes that it has left.
    #[inline(always)]
    fn inherit(&mut self, board: &Board, before: Range<usize>) -> Option<Range<usize>> {
        let (price, side) = (self.price(self.ply - 1), self.movers[self.ply - 1]);
        let Frame { mut units, mut unit_count, .. } = self.frames[self.ply - 1];
        let change = board.change(self.tables, &units[..unit_count], side);
        test_assert!(change.is_some(), "the tables of the nets lack a move");
        let Change { mut shifts, newcomer } = change?;
        shifts.iter().for_each(|shift| units[shift.unit] = shift.to);
        if newcomer.is_some() {
            *units.get_mut(unit_count)? = newcomer;
            unit_count += 1;
        }
        let frame = &mut self.frames[self.ply];
        (frame.units, frame.unit_count) = (units, unit_count);
        shifts.retain(|shift| shift.unit < self.listed_units);
        let kept = self.hopes.as_mut()?.after(before, price, &shifts)?;
        if kept.is_empty() || !self.tables.has_newcomers() {
            return Some(kept);
        }
        let (newcomers, arrivals) = (self.newcomers(board), self.arrivals_left());
        let units = &units[..self.listed_units];
        let allows =
            |targets: &_, spare| newcomers.allow(targets, units, (spare, arrivals)).is_some();
        Some(self.hopes.as_mut()?.retain(kept, allows))
    }

    #[inline(never)]
    fn newcomers(&self, board: &Board) -> Newcomers<'a> {
        let Frame { units, unit_count, visited, .. } = &self.frames[self.ply];
        let units = units[..*unit_count].split_at(self.listed_units);
        Newcomers::of(self.tables, units, *visited - board.occupied, &self.movers[self.ply..])
    }

    /// Lists the position's nets, unless an earlier position of the line has its own, or it has to
    /// wait.
    fn list(&mut self, board: &Board) {
        let (ply, visits, wait) = (self.ply, self.most_visits(), &mut self.waits[self.ply]);
        let is_waiting = wait.left > 0;
        wait.left = wait.left.saturating_sub(1);
        let is_first = self.frames[..ply].iter().all(|it| it.hopes.is_none());
        let is_possible = ply >= self.first_ply && board.occupied.len() as usize <= MOST_UNITS;
        if is_waiting || visits < NetGuide::FEWEST_VISITS || !is_possible || !is_first {
            return;
        }
        let units: Vec<_> = board.placements().collect();
        (self.hopes, self.listed_units) = (None, units.len());
        let frame = &mut self.frames[ply];
        frame.units.iter_mut().zip(&units).for_each(|(slot, &unit)| *slot = Some(unit));
        frame.unit_count = units.len();
        let listing = self.listing(board, &units, visits);
        self.frames[ply].hopes = listing.as_ref().map(|it| 0..it.hopes.len());
        self.hopes = listing.and_then(|listing| Hopes::new(self.tables, listing));
        let wait = &mut self.waits[ply];
        if self.hopes.is_some() {
            wait.length /= 2;
        } else {
            wait.length = (2 * wait.length + 1).min(255);
            (wait.left, self.frames[ply].hopes) = (wait.length, None);
        }
    }

    fn listing(&mut self, board: &Board, units: &[Placement], visits: u32) -> Option<Arc<Listing>> {
        let (tables, (endings, side), is_forced) = (self.tables, self.endings, self.is_forced());
        let whole_budget = self.budget(self.movers.len());
        let budget = self.budget(self.movers.len() - usize::from(is_forced));
        let newcomers = tables.has_newcomers().then(|| self.newcomers(board).journeys());
        let newcomers = newcomers.as_deref().map(|it| (it, self.arrivals_left()));
        let mut weaver = Weaver::new(tables, units, newcomers, whole_budget);
        let parts = weaver.parts(endings, side, budget);
        let (key, is_counted) = (self.key(units), self.is_kept && self.ply == 0);
        let mut has_room = |bytes| is_counted || self.held_listing.try_set(bytes);
        let mut lacks_safe_squares = is_forced;
        let listing = tables.shelf.listing(key, (parts.len(), visits), |part| {
            has_room(part.bytes_so_far).then_some(())?;
            weaver.visits_left = part.most_visits;
            if std::mem::take(&mut lacks_safe_squares) {
                weaver.exclude_safe_squares(!side, whole_budget).ok()?;
            }
            weaver.weave(&parts[part.number]).ok()?;
            Some((std::mem::take(&mut weaver.listing), part.most_visits - weaver.visits_left))
        });
        let listing = listing.filter(|it| has_room(it.bytes()));
        has_room(listing.as_ref().map_or(0, |it| it.bytes()));
        listing
    }

    /// A digest of all that the nets of the present position depend on.
    fn key(&self, units: &[Placement]) -> Key {
        let placements =
            units.iter().map(|it| 2 + (u64::from(it.form) << 6 | it.on.index() as u64));
        let movers = self.movers[self.ply..].iter().map(|&side| side as u64);
        let holes = self.tables.forms.leave_holes.then_some(self.frames[self.ply].visited.0);
        movers.chain(placements).chain(holes).fold(Key::START, Key::with)
    }

    /// Works out the quiet steps that leave some hope.
    #[inline(always)]
    fn narrow(&mut self, range: Range<usize>, board: &Board) {
        let (side, price) = (self.movers[self.ply], self.price(self.ply));
        let Some(hopes) = &self.hopes else { return };
        if self.tables.has_newcomers() {
            board.occupied.into_iter().for_each(|on| self.arrivals[on.index()] = SquareSet::ALL);
        }
        for (unit, &from) in self.frames[self.ply].units[..self.listed_units].iter().enumerate() {
            let Some(from) = from else { continue };
            let form = self.tables.forms.get(from.form);
            if form.unit.colour.serves(side) {
                let possible = form.possible_arrivals(side, from.on);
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

impl PositionGuide for NetGuide<'_> {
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

    #[inline(always)]
    fn judges_last_move(&self) -> bool {
        self.judges_last_move
    }
}
