//! The steps that units may try, before any effect is applied.

use super::position::Position;
use super::rules::Restraint;
use super::step::{Motion, Prelude, Step, Steps};
use super::view::{Power, View};
use crate::board::{Kind, Side, Square, SquareSet, Unit, attacks};

impl View<'_> {
    /// Offers the steps of these units of the side to move until `wanted` accepts one. Royal
    /// units come first, since they most often have the move that a mate test looks for.
    #[inline(always)]
    pub(super) fn any_step(self, among: SquareSet, mut wanted: impl FnMut(Step) -> bool) -> bool {
        let (side, mut steps) = (self.at.to_move, Steps::new());
        let units = self.at.sides[side] & among;
        let preludes = self.preludes();
        for from in (units & self.at.royals).into_iter().chain(units - self.at.royals) {
            steps.clear();
            if preludes.is_empty() {
                self.steps_of(from, side, &mut steps);
            } else {
                self.steps_after(&preludes, from, &mut steps);
            }
            if steps.iter().any(|step| wanted(*step)) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    pub(super) fn preludes(self) -> Vec<Prelude> {
        let mut offers = self.rules.preludes.iter().map(|hook| hook(self));
        offers.find(|preludes| !preludes.is_empty()).unwrap_or_default()
    }

    pub(super) fn after(self, prelude: Prelude) -> Position {
        let (mut at, kind) =
            (self.at.clone(), self.rules.promotions.kinds[usize::from(prelude.choice)]);
        at.put(prelude.on, Unit { kind, ..at.unit(prelude.on) });
        at
    }

    fn steps_after(self, preludes: &[Prelude], from: Square, out: &mut Steps) {
        for &prelude in preludes {
            let mut steps = Steps::new();
            self.of(&self.after(prelude)).steps_of(from, self.at.to_move, &mut steps);
            out.extend(steps.into_iter().map(|step| Step { prelude: Some(prelude), ..step }));
        }
    }

    /// Fills an empty list with the steps of one unit.
    #[inline]
    pub(super) fn steps_of(self, from: Square, side: Side, out: &mut Steps) {
        let rules = self.rules;
        if rules.restraints.iter().any(|it| it.immobilises && (it.binds)(self, from, side)) {
            return;
        }
        self.any_power(from, side, |power| {
            let earlier = out.len();
            self.push_steps(from, side, power, out);
            if power.moves_quietly && power.walk.is_king() {
                self.push_castlings(from, side, power, out);
            }
            if earlier > 0 {
                let later: Steps = out.drain(earlier..).collect();
                later.into_iter().for_each(|step| push_if_new(step, out));
            }
            false
        });
        let disarms = |it: &Restraint| !it.immobilises && (it.binds)(self, from, side);
        if !rules.restraints.is_empty()
            && out.iter().any(|it| it.captures())
            && rules.restraints.iter().any(disarms)
        {
            out.retain(|step| !step.captures());
        }
        rules.extra_steps.iter().for_each(|hook| hook(self, from, side, out));
        let allowed = rules.geometry[side][from.index()];
        if allowed != SquareSet::ALL || !rules.step_filters.is_empty() {
            let passes = |step: Step| rules.step_filters.iter().all(|test| test(self, step, side));
            out.retain(|step| allowed.contains(step.to) && passes(*step));
        }
    }

    /// The steps of one power, bound by nothing but its walk.
    #[inline(always)]
    pub(super) fn push_steps(self, from: Square, side: Side, power: Power, out: &mut Steps) {
        if power.moves_quietly {
            let (start, kind) = (power.start, self.at.kind(from));
            let may_stride = kind.strides() && power.walk == kind;
            for to in self.quiet_arrivals(power, side) - (self.at.units() - from) {
                let is_stride = may_stride && is_stride(kind, side, start, to);
                let motion = if is_stride { Motion::Stride } else { Motion::Quiet };
                out.push(Step { start, ..Step::new(motion, from, to) });
            }
        }
        if power.captures {
            let prey =
                if self.rules.captures_friends { self.at.units() } else { self.at.sides[!side] };
            let in_reach = self.possible_victims(power, side) & prey | self.runner_for(side);
            for victim in in_reach - from {
                self.any_strike((from, side), power, victim, |step| {
                    if prey.contains(victim) || step.motion == Motion::EnPassant {
                        out.push(step);
                    }
                    false
                });
            }
        }
    }

    #[inline(always)]
    pub(super) fn quiet_arrivals(self, power: Power, side: Side) -> SquareSet {
        let field = self.field(power, side);
        self.by_walk(
            power,
            side,
            #[inline(always)]
            |routes| routes.quiet_arrivals(power.start, field),
        )
    }

    /// A king that sets out from its home square by rebirth has not moved.
    fn push_castlings(self, from: Square, side: Side, power: Power, out: &mut Steps) {
        let (at, home) = (self.at, Square::new(4, side.rank(0)));
        if power.start != home || from == home && !at.unmoved.contains(home) {
            return;
        }
        for (corner, file) in
            [(7, 6), (0, 2)].map(|(rook, to)| (Square::new(rook, home.rank()), to))
        {
            let partners = (at.unmoved & at.sides[side]) - power.hidden;
            let to = Square::new(file, home.rank());
            let step = Step { start: home, other: corner, ..Step::new(Motion::Castling, from, to) };
            if partners.contains(corner)
                && at.kind(corner) == Kind::ROOK
                && !attacks::between(home, corner).meets(self.field(power, side).blocked)
                && self.may_castle(step, side)
            {
                out.push(step);
            }
        }
    }

    /// Whether both units have room to land, and the king neither starts in check nor crosses one.
    pub(super) fn may_castle(self, step: Step, side: Side) -> bool {
        let is_safe = |on| !self.of(&self.at.with_shifted(step.from, on)).in_check(side);
        !self.is_imagining
            && !(self.at.blocked() - step.from).meets(SquareSet::of(step.to) | step.crossed())
            && [step.start, step.crossed()].into_iter().all(is_safe)
    }
}

/// A hunter strides only when it advances.
fn is_stride(kind: Kind, side: Side, from: Square, to: Square) -> bool {
    let advance = from.vector_to(to).1 * side.forward();
    advance >= 2 || advance <= -2 && kind.halves().is_none()
}

/// Two powers that lead the same way give one move.
fn push_if_new(step: Step, steps: &mut Steps) {
    let route = |it: &Step| (it.start, it.to, it.other);
    if steps.iter().all(|earlier| route(earlier) != route(&step)) {
        steps.push(step);
    }
}
