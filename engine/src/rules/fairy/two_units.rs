//! Finds out what captures do, by playing them on a board that holds only the two units.
//!
//! A planner has to know where a capture can bring a unit, such as a rook to a8 under Circe. No rule
//! lists that. But if every hook declares [`Guarantees::CONCERNS_TWO_UNITS`], a capture has no
//! outcome on a full board that it lacks on an empty one, except that a unit may be lost. So the
//! rules themselves can be asked. They are asked in the same way what a move leaves behind.

use smallvec::smallvec;

use super::{Draft, Guarantees, Motion, Ply, Position, Rules, Step, Steps, View};
use crate::board::{Colour, Kind, Side, Square, SquareSet, Unit, attacks};

/// What the rules make of a capture, as far as a planner can follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CaptureRules {
    /// The victim leaves the board, and the capturer stays where its walk has brought it.
    Plain,
    /// More happens to these two units, and [`TwoUnits`] shows what.
    Fairy,
}

impl Rules {
    /// Returns `None` if a move may do what neither the tables of routes nor [`TwoUnits`] show.
    pub(crate) fn capture_rules(&self) -> Option<CaptureRules> {
        if self.guarantee(Guarantees::KEEPS_THE_BOARD | Guarantees::ADDS_NO_STEPS) {
            return Some(CaptureRules::Plain);
        }
        self.has_local_captures(Guarantees::CONCERNS_TWO_UNITS).then_some(CaptureRules::Fairy)
    }

    /// Whether only captures have effects or further steps, and all their hooks give a guarantee.
    pub(crate) fn has_local_captures(&self, needed: Guarantees) -> bool {
        let mut effects = self.effects.iter().filter(|it| !it.is_promotion);
        effects.all(|it| it.captures_only && it.applies_in_check_tests && it.gives(needed))
            && self.extra_steps.iter().all(|it| it.declared.guarantees.contains(needed))
            && self.special_moves.is_empty()
            && self.on_rebirth.is_empty()
            && self.rebirth_test.is_none()
    }
}

/// A board on which captures are tried out. Hurdles are taken to be wherever a capturer needs them,
/// and no restraint or filter applies.
pub(crate) struct TwoUnits<'a> {
    rules: &'a Rules,
    at: Position,
}

impl<'a> TwoUnits<'a> {
    /// The board has the holes of `start`, and none of its units.
    pub(crate) fn new(rules: &'a Rules, start: &Position) -> TwoUnits<'a> {
        let mut at = start.clone();
        start.units().into_iter().for_each(|on| at.clear(on));
        (at.unmoved, at.passed) = (SquareSet::EMPTY, SquareSet::EMPTY);
        TwoUnits { rules, at }
    }

    /// Lists the captures that the unit could make for `side` from any square, except en passant.
    pub(crate) fn captures(&self, side: Side, capturer: Unit) -> Vec<Step> {
        let routes = View::new(self.rules, &self.at).routes(capturer.kind, side);
        let mut steps = vec![];
        for from in Square::all() {
            for other in routes.victims(from) {
                let capture = |to| Step { other, ..Step::new(Motion::Capture, from, to) };
                steps.extend(routes.against(from, other).iter().map(|it| capture(it.to)));
            }
        }
        self.without_holes(steps)
    }

    /// Lists the captures en passant after any double step of the victim, and perhaps some more.
    pub(crate) fn captures_en_passant(
        &self,
        side: Side,
        capturer: Unit,
        victim: Unit,
    ) -> Vec<Step> {
        let view = View::new(self.rules, &self.at);
        let (routes, mut steps) = (view.routes(capturer.kind, side), vec![]);
        if !victim.kind.has_double_step() || routes.captures_where_it_lands() {
            return steps;
        }
        for start in Square::all() {
            for other in view.routes(victim.kind, !side).possible_arrivals(start) {
                for over in attacks::between(start, other) {
                    for from in routes.sight.towards(over) - other {
                        let capture = |to| Step { other, ..Step::new(Motion::EnPassant, from, to) };
                        steps.extend(routes.against(from, over).iter().map(|it| capture(it.to)));
                    }
                }
            }
        }
        self.without_holes(steps)
    }

    fn without_holes(&self, mut steps: Vec<Step>) -> Vec<Step> {
        steps.retain(|it| !self.at.holes.meets(SquareSet::of(it.from) | it.to | it.other));
        steps
    }

    /// Plays a capture once for each choice that it offers, and shows `visit` every legal result.
    /// A `bystander` is a third unit, which is put on the board to see whether it is in the way.
    pub(crate) fn play(
        &mut self,
        (side, step): (Side, Step),
        [capturer, victim]: [Unit; 2],
        bystander: Option<(Square, Unit)>,
        mut visit: impl FnMut(&Draft),
    ) {
        self.at.units().into_iter().for_each(|on| self.at.clear(on));
        for (on, unit) in bystander.into_iter().chain([(step.from, capturer), (step.other, victim)])
        {
            self.at.put(on, unit);
        }
        self.at.to_move = side;
        let view = View::new(self.rules, &self.at);
        for step in self.steps_from(side, step, victim) {
            let mut choices = Some(0);
            while let Some(code) = choices {
                let mut draft = Draft::new(view, side, Ply { step, choices: code }, None);
                if draft.play().is_ok() {
                    visit(&draft);
                }
                choices = view.next_choices(&draft);
            }
        }
    }

    /// The steps that the rules make of a capture, with and without hurdles for the victim's walk.
    fn steps_from(&self, side: Side, capture: Step, victim: Unit) -> Steps {
        let steps_on = |at: &Position| {
            let (view, mut steps): (_, Steps) = (View::new(self.rules, at), smallvec![capture]);
            for hook in &self.rules.extra_steps {
                (hook.apply)(view, capture.from, side, &mut steps);
            }
            steps
        };
        let mut steps = steps_on(&self.at);
        if self.rules.extra_steps.is_empty() {
            return steps;
        }
        let routes = View::new(self.rules, &self.at).routes(victim.kind, !side);
        let mut unreached = routes.possible_arrivals(capture.to);
        steps.iter().for_each(|it| unreached -= it.to);
        let hops = unreached.into_iter().flat_map(|to| routes.quietly_to(capture.to, to));
        for hurdles in hops.map(|it| it.hurdles - self.at.blocked()).filter(|it| it.any()) {
            let mut at = self.at.clone();
            hurdles.into_iter().for_each(|on| at.put(on, Unit::new(Colour::Neutral, Kind::DUMMY)));
            for step in steps_on(&at) {
                steps.extend((!steps.contains(&step)).then_some(step));
            }
        }
        steps
    }

    /// What a unit leaves on its square when a side moves it, under a rule that declares
    /// [`Guarantees::ONLY_LEAVES_BEHIND`]. A hole is `Some(None)`.
    pub(crate) fn left_behind(
        &mut self,
        side: Side,
        unit: Unit,
        from: Square,
    ) -> Option<Option<Unit>> {
        let to = (!self.at.holes - from).first().filter(|_| !self.at.holes.contains(from))?;
        self.at.units().into_iter().for_each(|on| self.at.clear(on));
        self.at.put(from, unit);
        self.at.to_move = side;
        let ply = Ply { step: Step::new(Motion::Quiet, from, to), choices: 0 };
        let mut draft = Draft::new(View::new(self.rules, &self.at), side, ply, None);
        draft.play().ok()?;
        let left = draft.at.units().contains(from).then(|| draft.at.unit(from));
        draft.at.blocked().contains(from).then_some(left)
    }
}
