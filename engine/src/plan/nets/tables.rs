//! All that the planner knows of the rules.

use std::sync::{LazyLock, OnceLock};

use super::breadth::{Breadth, is_eager};
use super::certainty::{Certainty, Effects};
use super::crossings::Crossings;
use super::distances::{Distances, Journeys};
use super::escapes::{Escape, Escapes};
use super::moves::Moves;
use super::newcomers::ArrivalPrices;
use super::shelf::Shelf;
use crate::board::{BySide, Castling, Kind, Side, Square, SquareSet, Unit};
use crate::plan::forms::{Forms, Placement};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::Game;
use crate::rules::fairy::walks::{Route, Routes, Sight};
use crate::rules::fairy::{CaptureRules, Fairy, Guarantees, Position, Rules, Step, TwoUnits};

/// A game whose tables would take more bytes is not planned.
const MOST_BYTES: usize = 4 << 20;

/// For each square, a route to it that nothing can close.
static OPEN_ROUTES: LazyLock<Vec<Route>> =
    LazyLock::new(|| Square::all().map(|to| Route::to(to, SquareSet::EMPTY)).collect());

pub(crate) struct Tables {
    game: Fairy,
    start: Position,
    pub(super) forms: Forms,
    pub(super) certainty: Certainty,
    pub(super) breadth: Breadth,
    pub(super) holes: SquareSet,
    /// A pawn's step to one of these squares may change its form.
    pub(super) promotion_squares: SquareSet,
    /// The squares on which each side's king may be in check although nobody observes it, because
    /// a capture elsewhere could put a unit there.
    pub(super) exposed: BySide<SquareSet>,
    /// Whether some walk needs a hurdle.
    pub(super) has_hurdles: bool,
    /// Whether the game has to play most last moves to see that they miss the goal.
    pub(super) has_slow_endings: bool,
    pub(super) arrival_prices: ArrivalPrices,
    /// One move for each side that may castle, and so bring two units to new squares at once.
    pub(super) castlings: Moves,
    /// The bytes that the tables take once all are made.
    pub(super) bytes: usize,
    escapes: Option<Escapes>,
    /// By form: where it promotes for each side, and to which forms.
    promotions: Vec<(BySide<SquareSet>, Vec<u8>)>,
    /// By form. They are measured when they are first needed, since most pawns never promote.
    distances: Vec<OnceLock<Distances>>,
    /// By form and side, likewise.
    crossings: Vec<[OnceLock<Crossings>; 2]>,
    pub(super) shelf: Shelf,
}

impl Tables {
    /// Returns `None` unless the task's rules guarantee what the planner needs, and its search would
    /// take longer than making the tables.
    pub(crate) fn of(task: &Task) -> Option<Tables> {
        let game = task.fairy_game(Prunings::default()).ok()?;
        let (rules, start) = (&game.rules, game.set_up(&task.setup));
        let has_few_kings = Side::BOTH.iter().all(|&side| !start.royals_of(side).has_several());
        let mut certainty = Certainty::of(game.view(&start)).filter(|_| has_few_kings)?;
        certainty.may_forbid_checks &= Side::BOTH.iter().all(|&side| start.royals_of(side).any());
        let capture_rules = certainty.effects.capture_rules();

        let movers = task.schedule(*task.stages().end()).movers;
        let breadth = Breadth::sample(&game, &start, &movers, task.stipulation.goal);
        let has_slow_endings = !game.filters_last_move() || certainty.may_forbid_checks;
        let is_compelled = task.shape().as_line().is_some_and(|it| it.is_compelled);
        if breadth.work_by_ply(&movers, is_compelled)[0] < work_of_tables(rules, capture_rules) {
            return None;
        }

        let forms = Forms::with_idle_side(game.view(&start), capture_rules, idle_side(&movers))?;
        let numbers = 0..forms.list.len() as u8;
        let journeys: usize = numbers.clone().map(|form| forms.later_forms(form).len()).sum();
        let bytes = journeys * size_of::<Journeys>() + forms.list.len() * Crossings::BYTES;
        if !has_steady_kings(rules, &forms) || bytes > MOST_BYTES {
            return None;
        }
        let has_escapes = certainty.has_sure_captures
            && capture_rules == CaptureRules::Fairy
            && rules.extra_steps.is_empty();
        let exposed = |side: Side| {
            let removes = certainty.effects == Effects::RemoveBystanders;
            let enemies = forms.list.iter().filter(|it| removes && it.unit.colour.serves(!side));
            enemies.fold(SquareSet::EMPTY, |all, it| all | it.far_effects)
        };
        let may_castle = |side: &Side| start.unmoved.meets(start.royals_of(*side));
        let castlings = Side::BOTH.into_iter().filter(may_castle).map(Moves::one);
        let tables = Tables {
            certainty,
            breadth,
            holes: start.holes,
            promotion_squares: rules.promotions.all_squares(),
            exposed: BySide(Side::BOTH.map(exposed)),
            has_hurdles: forms.need_hurdles(),
            has_slow_endings,
            arrival_prices: ArrivalPrices::of(&forms),
            castlings: castlings.fold(Moves::NONE, |all, one| all + one),
            bytes,
            escapes: has_escapes.then(|| Escapes::of(game.view(&start), &forms)),
            promotions: forms.list.iter().map(|it| promotions(rules, &forms, it.unit)).collect(),
            distances: numbers.clone().map(|_| OnceLock::new()).collect(),
            crossings: numbers.map(|_| Default::default()).collect(),
            shelf: Shelf::default(),
            forms,
            start,
            game,
        };
        // Where the search is slow, even nets that rule out little are worth their while.
        (has_slow_endings || is_compelled || is_eager() || !tables.are_units_too_mobile())
            .then_some(tables)
    }

    /// Whether most units can get nearly anywhere for the price of one move, as under PWC. Too many
    /// nets then stay within reach to rule out much.
    fn are_units_too_mobile(&self) -> bool {
        let units = self.start.units() - self.start.royals;
        let is_mobile = |on: &Square| {
            let unit = self.start.unit(*on);
            let one_move = Moves::one(unit.colour.side().unwrap_or(Side::White));
            let journeys = self.forms.find(unit).and_then(|form| self.distances(form).to(form));
            journeys.is_some_and(|it| it.from[on.index()].within(one_move).len() > 40)
        };
        2 * units.into_iter().filter(is_mobile).count() > units.len() as usize
    }

    pub(super) fn empty_board(&self) -> TwoUnits<'_> {
        TwoUnits::new(&self.game.rules, &self.start)
    }

    pub(super) fn has_king(&self, side: Side) -> bool {
        self.start.royals_of(side).any()
    }

    /// Whether the nets of `forced.rs` apply. They need to know which moves are legal, and the side
    /// must be free to choose any of those. They also take a king that may castle to be allowed the
    /// step to the square that it crosses.
    pub(super) fn plans_forced_mates(&self, side: Side) -> bool {
        let may_castle =
            self.forms.capture_rules == CaptureRules::Fairy || self.start.unmoved.any();
        let may_cross = |it: &Castling| self.allowed(side, it.king).contains(it.crossed);
        self.certainty.knows_last_moves
            && self.has_king(side)
            && self.game.rules.preferences[side].is_empty()
            && (!may_castle || Castling::on_rank(side.rank(0)).iter().all(may_cross))
    }

    #[inline(always)]
    pub(super) fn has_plain_captures(&self) -> bool {
        self.certainty.has_sure_captures && self.forms.capture_rules == CaptureRules::Plain
    }

    #[inline(always)]
    pub(super) fn has_newcomers(&self) -> bool {
        self.certainty.effects == Effects::LeaveBehind
    }

    /// The square that a unit leaves, if something may be left behind on it.
    #[inline(always)]
    pub(super) fn left_on(&self, from: Square) -> SquareSet {
        if self.has_newcomers() { from.into() } else { SquareSet::EMPTY }
    }

    /// The squares on which a side's king may be in check from what this unit leaves behind.
    #[inline(always)]
    pub(super) fn seen_by_left(&self, side: Side, unit: Placement) -> SquareSet {
        let left = self.forms.get(unit.form).leaves[side].filter(|it| it.squares.contains(unit.on));
        let enemy =
            left.map(|it| self.forms.get(it.form)).filter(|it| it.unit.colour.serves(!side));
        enemy.map_or(SquareSet::EMPTY, |it| it.sight(!side).from(unit.on))
    }

    #[inline(always)]
    pub(super) fn sight(&self, side: Side, form: u8) -> &Sight {
        self.forms.get(form).sight(side)
    }

    /// The routes by which a unit captures on `victim`. One that has a reach needs none.
    #[inline(always)]
    fn captures(&self, side: Side, unit: Placement, victim: Square) -> &'static [Route] {
        let form = self.forms.get(unit.form);
        match &form.reach[side] {
            None => form.routes[side as usize].against(unit.on, victim),
            Some(it) if it.sight.from(unit.on).contains(victim) => {
                &OPEN_ROUTES[victim.index()..][..1]
            }
            Some(_) => &[],
        }
    }

    #[inline(always)]
    pub(super) fn distances(&self, form: u8) -> &Distances {
        self.distances[usize::from(form)].get_or_init(|| Distances::of(&self.forms, form))
    }

    #[inline(always)]
    pub(super) fn routes(&self, side: Side, form: u8) -> &'static Routes {
        self.forms.get(form).routes[side as usize]
    }

    /// The squares on which a side's move or check from this square may end.
    #[inline(always)]
    pub(super) fn allowed(&self, side: Side, from: Square) -> SquareSet {
        self.game.rules.geometry[side][from.index()]
    }

    /// The squares to which a king may step if they are empty and unobserved.
    #[inline(always)]
    pub(super) fn flights(&self, side: Side, king: Placement) -> SquareSet {
        let arrivals = self.routes(side, king.form).ready_arrivals(king.on);
        (arrivals & self.allowed(side, king.on))
            - self.holes
            - self.exposed[side]
            - self.seen_by_left(side, king)
    }

    /// The routes by which a unit could observe `target`, if it only had its hurdles.
    #[inline(always)]
    pub(super) fn clear_routes(
        &self,
        side: Side,
        unit: Placement,
        target: Square,
        occupied: SquareSet,
    ) -> impl Iterator<Item = &'static Route> + use<> {
        let allowed = self.allowed(side, unit.on);
        let is_clear = move |it: &&Route| !it.clear.meets(occupied) && allowed.contains(it.to);
        self.captures(side, unit, target).iter().filter(is_clear)
    }

    /// Whether a unit may have an open route to `target`, given the squares that are sure to be
    /// occupied and those that may hold a hurdle.
    #[inline(always)]
    pub(super) fn observes(
        &self,
        side: Side,
        unit: Placement,
        target: Square,
        [occupied, hurdles]: [SquareSet; 2],
    ) -> bool {
        let allowed = self.allowed(side, unit.on);
        for route in self.captures(side, unit, target) {
            if ((route.clear & occupied) | (route.hurdles - hurdles)).is_empty()
                && allowed.contains(route.to)
            {
                return true;
            }
        }
        false
    }

    /// The squares from which a form could have one of the [`Tables::new_checks`].
    #[inline(always)]
    pub(super) fn new_checkers(
        &self,
        side: Side,
        form: u8,
        king: Square,
        changed: SquareSet,
    ) -> SquareSet {
        if changed == SquareSet::ALL {
            return self.sight(side, form).towards(king);
        }
        let make = || Crossings::of(self.routes(side, form), self.forms.get(form).decisive);
        self.crossings[usize::from(form)][side as usize].get_or_init(make).sources(king, changed)
    }

    /// Those of the [`Tables::clear_routes`] to a king along which a change of one of these squares
    /// could have brought about a check.
    #[inline(always)]
    pub(super) fn new_checks(
        &self,
        side: Side,
        unit: Placement,
        king: Square,
        occupied: SquareSet,
        changed: SquareSet,
    ) -> impl Iterator<Item = &'static Route> + use<> {
        let ends = self.forms.get(unit.form).decisive | unit.on | king;
        let is_new = move |it: &&Route| changed.meets(ends | it.concerns() | it.to);
        self.clear_routes(side, unit, king, occupied).filter(is_new)
    }

    /// What follows if a king captures a unit on one of its flights. The result is `None` if the
    /// capture is not certain to be an escape.
    #[inline(always)]
    pub(super) fn escape(&self, side: Side, king: Placement, victim: Placement) -> Option<Escape> {
        let is_check =
            self.certainty.has_sure_checks && self.forms.get(victim.form).unit.is_royal();
        if is_check || self.has_plain_captures() {
            let routes = self.routes(side, king.form).against(king.on, victim.on);
            let is_plain = |it: &Route| it.to == victim.on && it.concerns().is_empty();
            routes.iter().any(is_plain).then(|| Escape::plain(victim.on))
        } else {
            self.escapes.as_ref()?.get([king.form, victim.form], king.on, victim.on)
        }
    }

    /// The forms in which a unit can arrive by a step that has no effect but a promotion.
    #[inline(always)]
    pub(super) fn forms_on_arrival<'a>(
        &'a self,
        side: Side,
        mover: &'a Placement,
        to: Square,
    ) -> &'a [u8] {
        let (squares, forms) = &self.promotions[usize::from(mover.form)];
        if squares[side].contains(to) { forms } else { std::slice::from_ref(&mover.form) }
    }

    /// The captures en passant that a unit could make for a side from where it stands.
    #[inline(always)]
    pub(super) fn en_passant(&self, side: Side, unit: Placement) -> impl Iterator<Item = Step> {
        let steps = self.forms.get(unit.form).en_passant[side].iter().copied();
        steps.filter(move |it| it.from == unit.on)
    }
}

/// Whether each king stays the one king of its side, and keeps its flights whatever it becomes.
fn has_steady_kings(rules: &Rules, forms: &Forms) -> bool {
    (0..).zip(&forms.list).all(|(number, form)| {
        let is_same = |later: &u8| {
            let (was, is) = (form.unit, forms.get(*later).unit);
            was.is_royal() == is.is_royal() && (!was.is_royal() || was.colour == is.colour)
        };
        let keeps_flights =
            form.unit.kind == Kind::KING || rules.guarantee(Guarantees::KEEPS_FLIGHTS);
        forms.later_forms(number).iter().all(is_same) && (keeps_flights || !form.unit.is_royal())
    })
}

/// About how much work it takes to make the tables. Most of it goes into trying out captures.
fn work_of_tables(rules: &Rules, capture_rules: CaptureRules) -> f64 {
    match capture_rules {
        CaptureRules::Plain => 10_000.0,
        CaptureRules::Fairy if rules.extra_steps.is_empty() => 40_000.0,
        CaptureRules::Fairy => 400_000.0,
    }
}

fn promotions(rules: &Rules, forms: &Forms, unit: Unit) -> (BySide<SquareSet>, Vec<u8>) {
    let squares =
        |side| Square::all().filter(|&on| rules.promotions.is_due(unit, on, side)).collect();
    let kinds = rules.promotions.open_to(unit.kind).iter().filter(|_| unit.kind.is_pawn());
    let promoted = kinds.filter_map(|&kind| forms.find(Unit { kind, ..unit }));
    (BySide(Side::BOTH.map(squares)), promoted.collect())
}

/// The side that makes no move in a series, or only the last.
fn idle_side(movers: &[Side]) -> Option<Side> {
    let (_, series) = movers.split_last().filter(|(_, series)| series.len() > 1)?;
    Side::BOTH.into_iter().find(|side| !series.contains(side))
}
