//! All that the planner knows of the rules, and the guarantees without which it is not used.

use std::sync::OnceLock;

use super::breadth::breadths;
use super::crossings::Crossings;
use super::distances::{Distances, Journeys};
use super::escapes::{Escape, Escapes};
use super::listing::SlowListings;
use crate::board::{Castling, Kind, Side, Square, SquareSet};
use crate::plan::forms::{Forms, Placement, has_usual_moves};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::rules::Game;
use crate::rules::fairy::walks::{Route, Routes};
use crate::rules::fairy::{CaptureRules, Fairy, Guarantees, Position, Rules, Step, TwoUnits};

/// A check must need an open route, and a king's step to an empty square must be legal unless an
/// enemy has an open route to that square.
const PLAIN_FLIGHTS: Guarantees = Guarantees::USUAL_CHECK
    .union(Guarantees::SPARES_OTHER_KINGS)
    .union(Guarantees::KEEPS_LOOKS_IN_QUIET_MOVES)
    .union(Guarantees::ALLOWS_QUIET_MOVES)
    .union(Guarantees::ALLOWS_SAFE_CHECKS)
    .union(Guarantees::KEEPS_FLIGHTS_OF_KINGS);

/// A game whose tables would take more bytes is not planned.
const MOST_BYTES: usize = 4 << 20;

pub(crate) struct Tables {
    game: Fairy,
    start: Position,
    pub(super) forms: Forms,
    pub(super) holes: SquareSet,
    /// A pawn's step to one of these squares may change its form.
    pub(super) promotion_squares: SquareSet,
    /// No rule forbids a step or a check that a walk allows, except for what [`Escape`] and
    /// [`crate::plan::forms::Form::decisive`] tell. Otherwise only the king's quiet steps are certain.
    pub(super) has_sure_steps: bool,
    /// Besides that, every open route to a king is a check.
    pub(super) has_sure_checks: bool,
    /// Whether some walk needs a hurdle.
    pub(super) has_hurdles: bool,
    /// The bytes that the tables take once all are made.
    pub(super) bytes: usize,
    escapes: Option<Escapes>,
    /// By form. They are measured when they are first needed, since most pawns never promote.
    distances: Vec<OnceLock<Distances>>,
    /// By form and side, likewise.
    crossings: Vec<[OnceLock<Crossings>; 2]>,
    pub(super) slow_listings: SlowListings,
}

impl Tables {
    /// Returns `None` unless the task's rules guarantee what the planner needs.
    pub(crate) fn of(task: &Task) -> Option<Tables> {
        let game = task.fairy_game(Prunings::default()).ok()?;
        let (rules, start) = (&game.rules, game.set_up(&task.setup));
        let has_few_kings = Side::BOTH.iter().all(|&side| !start.royals_of(side).has_several());
        let capture_rules =
            rules.capture_rules().filter(|_| has_few_kings && are_plannable(rules))?;
        let forms = Forms::of(game.view(&start), capture_rules)?;
        let has_hurdles = forms.need_hurdles();
        let numbers = 0..forms.list.len() as u8;
        let journeys: usize = numbers.clone().map(|form| forms.later_forms(form).len()).sum();
        let bytes = journeys * size_of::<Journeys>() + forms.list.len() * Crossings::BYTES;
        let adds_steps = !rules.extra_steps.is_empty();
        if !has_steady_kings(rules, &forms) || bytes > MOST_BYTES {
            return None;
        }
        let has_effects = capture_rules == CaptureRules::Fairy;
        let has_sure_steps = rules.guarantee(Guarantees::UNRESTRAINED_CHECKS)
            && rules.step_filters.is_empty()
            && rules.lookaheads.is_empty()
            && (has_effects || rules.effects.iter().all(|it| it.is_promotion));
        let has_escapes = has_sure_steps && has_effects && !adds_steps;
        Some(Tables {
            holes: start.holes,
            promotion_squares: rules.promotions.all_squares(),
            has_sure_steps,
            has_sure_checks: has_sure_steps && rules.guarantee(Guarantees::LEAVES_CHECK_ALONE),
            has_hurdles,
            bytes,
            escapes: has_escapes.then(|| Escapes::of(game.view(&start), &forms)),
            distances: numbers.clone().map(|_| OnceLock::new()).collect(),
            crossings: numbers.map(|_| Default::default()).collect(),
            slow_listings: SlowListings::default(),
            forms,
            start,
            game,
        })
    }

    pub(super) fn empty_board(&self) -> TwoUnits<'_> {
        TwoUnits::new(&self.game.rules, &self.start)
    }

    pub(super) fn breadths(&self, movers: &[Side]) -> Vec<f64> {
        breadths(&self.game, &self.start, movers)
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
        self.has_sure_steps
            && self.has_king(side)
            && self.game.rules.preferences[side].is_empty()
            && (!may_castle || Castling::on_rank(side.rank(0)).iter().all(may_cross))
    }

    #[inline(always)]
    pub(super) fn has_plain_captures(&self) -> bool {
        self.has_sure_steps && self.forms.capture_rules == CaptureRules::Plain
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
        (arrivals & self.allowed(side, king.on)) - self.holes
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
        self.routes(side, unit.form).against(unit.on, target).iter().filter(is_clear)
    }

    /// Whether a unit has a route to `target` that is open, if anything counts as a hurdle.
    #[inline(always)]
    pub(super) fn observes(
        &self,
        side: Side,
        unit: Placement,
        target: Square,
        occupied: SquareSet,
    ) -> bool {
        let allowed = self.allowed(side, unit.on);
        for route in self.routes(side, unit.form).against(unit.on, target) {
            if ((route.clear & occupied) | (route.hurdles - occupied)).is_empty()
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
        let routes = self.routes(side, form);
        if changed == SquareSet::ALL {
            return routes.sight.towards(king);
        }
        let make = || Crossings::of(routes, self.forms.get(form).decisive);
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
        let is_check = self.has_sure_checks && self.forms.get(victim.form).unit.is_royal();
        if is_check || self.has_plain_captures() {
            let routes = self.routes(side, king.form).against(king.on, victim.on);
            let is_plain = |it: &Route| it.to == victim.on && it.concerns().is_empty();
            routes.iter().any(is_plain).then(|| Escape::plain(victim.on))
        } else {
            self.escapes.as_ref()?.get([king.form, victim.form], king.on, victim.on)
        }
    }

    /// The forms in which a unit may arrive by a quiet step, and perhaps some more.
    #[inline(always)]
    pub(super) fn forms_after_step(
        &self,
        side: Side,
        unit: Placement,
        to: Square,
    ) -> impl Iterator<Item = u8> {
        let form = self.forms.get(unit.form);
        let may_change = form.unit.kind.is_pawn() && self.promotion_squares.contains(to);
        let links = form.links.iter().filter(move |it| {
            it.payer == Some(side)
                && it.arrivals[unit.on.index()].contains(to)
                && (may_change || it.form == unit.form)
        });
        links.map(|it| it.form)
    }

    /// The captures en passant that a unit could make for a side from where it stands.
    #[inline(always)]
    pub(super) fn en_passant(&self, side: Side, unit: Placement) -> impl Iterator<Item = Step> {
        let steps = self.forms.get(unit.form).en_passant[side].iter().copied();
        steps.filter(move |it| it.from == unit.on)
    }
}

/// Whether the tables list every move, and a mated or stalemated king has no flight that is empty
/// and unobserved.
pub(super) fn are_plannable(rules: &Rules) -> bool {
    has_usual_moves(rules)
        && rules.guarantee(PLAIN_FLIGHTS | Guarantees::KEEPS_POWERS | Guarantees::USUAL_KINGS)
        && rules.pending_effects.is_empty()
        && rules.endings.flights == 0
        && rules.endings.all_paralysed.is_none()
        && rules.preferences.0.iter().flatten().all(|it| !it.is_strict)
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
