//! The steps that units may try, before any effect is applied.

use super::view::{Layer, Power, View};
use crate::board::{Castling, Kind, Side, Square, SquareSet, Unit, attacks};
use crate::limits;
use crate::rules::fairy::{Motion, PendingPromotion, Position, Restraint, Step, Steps};

/// Which steps of a unit are asked for. Others may be left out.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    /// The squares on which a quiet step is to end.
    pub(crate) arrivals: SquareSet,
    /// The units that a capture is to take.
    pub(crate) victims: SquareSet,
}

impl Limit {
    pub(crate) const NONE: Limit = Limit::of_quiet_steps(SquareSet::ALL);

    #[inline(always)]
    pub(crate) const fn of_quiet_steps(arrivals: SquareSet) -> Limit {
        Limit { arrivals, victims: SquareSet::ALL }
    }

    #[inline(always)]
    pub(crate) fn excludes(self, step: Step) -> bool {
        step.motion == Motion::Quiet && !self.arrivals.contains(step.to)
    }
}

impl View<'_> {
    /// Offers the steps of these units of the side to move until `wanted` accepts one. Quiet steps
    /// that end outside a unit's `limit` may be left out.
    #[inline]
    pub(crate) fn any_step(
        self,
        among: SquareSet,
        limit: impl Fn(Square) -> SquareSet,
        wanted: impl FnMut(Step) -> bool,
    ) -> bool {
        self.any_step_within(among, |from| Limit::of_quiet_steps(limit(from)), wanted)
    }

    /// Like [`View::any_step`], with a limit on captures too. It asks for a unit's limit just before
    /// it offers that unit's steps. Royal units come first, since they most often have the move that
    /// a mate test looks for.
    #[inline(always)]
    pub(crate) fn any_step_within(
        self,
        among: SquareSet,
        limit: impl Fn(Square) -> Limit,
        mut wanted: impl FnMut(Step) -> bool,
    ) -> bool {
        limits::work(4);
        let (side, mut steps) = (self.at.to_move, Steps::new());
        let mut units =
            if self.rules.moves_own_units { self.at.sides[side] & among } else { SquareSet::EMPTY };
        let pending_promotions = if self.rules.pending_promotions.is_empty() {
            vec![]
        } else {
            self.pending_promotions()
        };
        let royals_first = |units: SquareSet| {
            if units.meets(self.at.royals) { units & self.at.royals } else { units }
        };
        while let Some(from) = royals_first(units).first() {
            units -= from;
            let (limit, mut arrivals) = (limit(from), SquareSet::EMPTY);
            if self.has_no_step_within(from, limit) {
                continue;
            } else if self.rules.fast_paths.has_plain_quiet_steps {
                arrivals = self.plain_steps_of(from, side, limit, &mut steps);
            } else {
                self.list_steps_within(&pending_promotions, from, limit, &mut steps);
            }
            if arrivals.is_empty() && steps.is_empty() {
                continue;
            }
            let kind = self.at.kind(from);
            let (mut arrivals, mut listed) = (arrivals.into_iter(), steps.iter().copied());
            let quiet = |to| quiet_step(kind, side, from, to);
            while let Some(step) = arrivals.next().map(quiet).or_else(|| listed.next()) {
                if wanted(step) {
                    return true;
                }
            }
            steps.clear();
        }
        (!self.rules.special_moves.is_empty() || self.rules.moves_enemy_units)
            && self.further_steps(among).into_iter().any(wanted)
    }

    /// Fills an empty list with the steps of a unit of the side to move, under any rules.
    #[inline(never)]
    fn list_steps_within(
        self,
        pending_promotions: &[PendingPromotion],
        from: Square,
        limit: Limit,
        out: &mut Steps,
    ) {
        let side = self.at.to_move;
        if pending_promotions.is_empty() {
            self.steps_of(from, side, out);
        } else {
            self.steps_after(pending_promotions, from, out);
        }
        if limit.arrivals != SquareSet::ALL {
            out.retain(|step| !limit.excludes(*step));
        }
    }

    /// Whether the tables alone show that a unit of the side to move has no step within the limit.
    #[inline(always)]
    fn has_no_step_within(self, from: Square, limit: Limit) -> bool {
        let (side, kind) = (self.at.to_move, self.at.kind(from));
        let arrivals = self.routes(kind, side).possible_arrivals(from) & limit.arrivals;
        arrivals.is_empty()
            && self.rules.fast_paths.has_steps_in_sight
            && self.victims_in_sight(from, side, limit).is_empty()
            && !self.may_have_rare_steps(from, side)
            && kind.halves().is_none()
    }

    /// This is false only if the unit can neither castle nor capture en passant.
    #[inline(always)]
    fn may_have_rare_steps(self, from: Square, side: Side) -> bool {
        self.ep_pawn_for(side).any() || self.at.unmoved.contains(from)
    }

    /// The units in this unit's sight whose captures have to be listed.
    #[inline(always)]
    fn victims_in_sight(self, from: Square, side: Side, limit: Limit) -> SquareSet {
        let victims = self.sight_of(from, side).from(from) & self.capturable(side);
        if self.rules.fast_paths.lists_captures_by_victim {
            victims & limit.victims
        } else {
            victims
        }
    }

    /// The special moves, and the steps that the side to move may make with enemy units.
    #[cold]
    fn further_steps(self, among: SquareSet) -> Steps {
        let mut steps = Steps::new();
        self.rules
            .special_moves
            .iter()
            .for_each(|special_move| (special_move.offer)(self, &mut steps));
        steps.retain(|step| among.contains(step.from));
        let enemy = !self.at.to_move;
        for from in
            (self.at.sides[enemy] & among).into_iter().filter(|_| self.rules.moves_enemy_units)
        {
            let mut lent = Steps::new();
            self.steps_of(from, enemy, &mut lent);
            steps.extend(lent.into_iter().filter(|&step| self.side_of(step) == enemy));
        }
        steps
    }

    /// The side as whose move a step is played. Where a side may move the units of both, a step
    /// that a neutral unit could make for either counts as that of the side to move.
    #[inline(always)]
    pub(crate) fn side_of(self, step: Step) -> Side {
        let side = self.at.to_move;
        let is_own = || {
            let is_listed = || {
                let mut own = Steps::new();
                self.steps_of(step.from, side, &mut own);
                own.contains(&step)
            };
            self.rules.moves_own_units
                && self.at.sides[side].contains(step.from)
                && (!self.at.sides[!side].contains(step.from) || is_listed())
        };
        if !self.rules.moves_enemy_units || step.motion.is_special() || is_own() {
            side
        } else {
            !side
        }
    }

    /// The side that makes a real move with a unit of `owner`. The two differ only where a side may
    /// move enemy units. A rule about a side's moves then binds the player, and a rule about a
    /// unit goes by its owner.
    #[inline(always)]
    pub(crate) fn player_of(self, owner: Side) -> Side {
        if self.rules.moves_enemy_units && !self.is_imagining { self.at.to_move } else { owner }
    }

    /// Returns the arrival squares of a unit's quiet steps within `limit`, and fills an empty list
    /// with its other steps. It needs `FastPaths::has_plain_quiet_steps`.
    #[inline(always)]
    pub(crate) fn plain_steps_of(
        self,
        from: Square,
        side: Side,
        limit: Limit,
        out: &mut Steps,
    ) -> SquareSet {
        let power = self.own_power(from);
        let (routes, field) = (self.routes(power.walk, side), self.field(power, side));
        let is_hunter = power.walk.halves().is_some();
        let (mut arrivals, mut victims) =
            (limit.arrivals, self.victims_in_sight(from, side, limit));
        if is_hunter {
            arrivals &= self.hunters_arrivals(from, side);
        } else if arrivals.any() && routes.captures_as_it_moves() {
            let reach = routes.reach(from, field);
            (arrivals, victims) = (arrivals & reach, victims & reach);
        } else {
            if arrivals.any() {
                arrivals &= routes.reach(from, field);
            }
            for victim in victims {
                if !routes.may_capture(from, victim, field) {
                    victims -= victim;
                }
            }
        }
        let arrivals = (arrivals - field.blocked) & self.rules.geometry[side][from.index()];
        let is_rare = is_hunter || self.may_have_rare_steps(from, side);
        if (arrivals | victims).is_empty() && !is_rare || self.is_immobilised(from, side) {
            return SquareSet::EMPTY;
        } else if is_rare || victims.any() && !routes.lands_on_victims() {
            self.other_steps_of(from, side, out);
        } else if victims.any() {
            self.push_plain_captures(from, side, victims, out);
        }
        arrivals
    }

    #[cold]
    fn hunters_arrivals(self, from: Square, side: Side) -> SquareSet {
        self.quiet_arrivals(self.own_power(from), side)
    }

    /// Fills an empty list with the captures of a unit whose routes to these victims are open, and
    /// end on their squares.
    #[inline(never)]
    fn push_plain_captures(self, from: Square, side: Side, victims: SquareSet, out: &mut Steps) {
        for victim in victims {
            out.push(Step::new(Motion::Capture, from, victim));
        }
        self.apply_step_rules(from, side, out);
    }

    #[inline(never)]
    fn other_steps_of(self, from: Square, side: Side, out: &mut Steps) {
        let power = self.own_power(from);
        self.push_captures(from, side, power, out);
        if self.at.unmoved.contains(from) && power.walk.is_king() {
            self.push_castlings(from, side, power, out);
        }
        if !out.is_empty() {
            self.apply_step_rules(from, side, out);
        }
    }

    /// The units that `side` is allowed to capture.
    #[inline(always)]
    pub(crate) fn capturable(self, side: Side) -> SquareSet {
        if self.rules.captures_friends { self.at.units() } else { self.at.sides[!side] }
    }

    #[inline(always)]
    pub(crate) fn is_immobilised(self, from: Square, side: Side) -> bool {
        self.rules.restraints.iter().any(|it| it.immobilises && (it.binds)(self, from, side))
    }

    #[inline(always)]
    pub(crate) fn pending_promotions(self) -> Vec<PendingPromotion> {
        let mut offers = self.rules.pending_promotions.iter().map(|hook| hook(self));
        offers.find(|pending_promotions| !pending_promotions.is_empty()).unwrap_or_default()
    }

    /// The position once a waiting pawn has been promoted.
    pub(crate) fn after(self, promotion: PendingPromotion) -> Position {
        let (mut at, kind) =
            (self.at.clone(), self.rules.promotions.kinds[usize::from(promotion.choice)]);
        at.put(promotion.on, Unit { kind, ..at.unit(promotion.on) });
        at
    }

    fn steps_after(self, pending_promotions: &[PendingPromotion], from: Square, out: &mut Steps) {
        for &promotion in pending_promotions {
            let mut steps = Steps::new();
            self.of(&self.after(promotion)).steps_of(from, self.at.to_move, &mut steps);
            out.extend(
                steps.into_iter().map(|step| Step { pending_promotion: Some(promotion), ..step }),
            );
        }
    }

    /// Fills an empty list with the steps of one unit.
    #[inline]
    pub(crate) fn steps_of(self, from: Square, side: Side, out: &mut Steps) {
        if self.is_immobilised(from, side) {
            return;
        }
        self.any_power(from, side, |power| {
            let earlier = out.len();
            self.push_steps(from, side, power, out);
            if power.moves_quietly && power.walk.is_king() {
                self.push_castlings(from, side, power, out);
            }
            if earlier > 0 {
                drop_repeats(out, earlier);
            }
            false
        });
        self.apply_step_rules(from, side, out);
    }

    /// The other squares to which a unit has a quiet step under all the rules, legal or not.
    pub(crate) fn free_arrivals(self, from: Square, side: Side) -> SquareSet {
        let mut steps = Steps::new();
        View { is_imagining: true, ..self }.steps_of(from, side, &mut steps);
        steps.retain(|step| matches!(step.motion, Motion::Quiet | Motion::DoubleStep));
        steps.iter().map(|step| step.to).collect::<SquareSet>() - from
    }

    #[inline(always)]
    fn apply_step_rules(self, from: Square, side: Side, out: &mut Steps) {
        let rules = self.rules;
        let disarms = |it: &Restraint| !it.immobilises && (it.binds)(self, from, side);
        if !rules.restraints.is_empty()
            && out.iter().any(|it| it.captures())
            && rules.restraints.iter().any(disarms)
        {
            out.retain(|step| !step.captures());
        }
        if !rules.capture_restraints.is_empty() {
            out.retain(|step| {
                !step.captures() || !self.is_capture_restrained(*step, side, Layer::Armed)
            });
        }
        rules.extra_steps.iter().for_each(|it| (it.apply)(self, from, side, out));
        let allowed = rules.geometry[self.player_of(side)][from.index()];
        if allowed != SquareSet::ALL || !rules.step_filters.is_empty() {
            let passes =
                |step: Step| rules.step_filters.iter().all(|it| (it.apply)(self, step, side));
            out.retain(|step| allowed.contains(step.to) && passes(*step));
        }
    }

    /// Appends the steps that a power's walk allows, before any restraint or filter.
    #[inline(always)]
    pub(crate) fn push_steps(self, from: Square, side: Side, power: Power, out: &mut Steps) {
        if power.moves_quietly {
            let (start, kind) = (power.start, self.at.kind(from));
            let may_double_step = kind.has_double_step() && power.walk == kind;
            for to in self.quiet_arrivals(power, side) - (self.at.units() - from) {
                let is_double_step = may_double_step && is_double_step(kind, side, start, to);
                let motion = if is_double_step { Motion::DoubleStep } else { Motion::Quiet };
                out.push(Step { start, ..Step::new(motion, from, to) });
            }
        }
        if power.captures {
            self.push_captures(from, side, power, out);
        }
    }

    #[inline(always)]
    fn push_captures(self, from: Square, side: Side, power: Power, out: &mut Steps) {
        let capturable = self.capturable(side);
        let in_sight = match self.rules.approach {
            None => self.possible_victims(power, side),
            Some(_) => SquareSet::ALL,
        };
        let in_reach = in_sight & capturable | self.ep_pawn_for(side);
        for victim in in_reach - from {
            self.any_capture_on((from, side), power, victim, |step| {
                if capturable.contains(victim) || step.motion == Motion::EnPassant {
                    out.push(step);
                }
                false
            });
        }
    }

    #[inline(always)]
    pub(crate) fn quiet_arrivals(self, power: Power, side: Side) -> SquareSet {
        let field = self.field(power, side);
        self.by_walk(
            power,
            side,
            #[inline(always)]
            |routes| routes.quiet_arrivals(power.start, field),
        )
    }

    /// A king that sets out from its home square by rebirth, as in Phantom chess, counts as
    /// unmoved.
    fn push_castlings(self, from: Square, side: Side, power: Power, out: &mut Steps) {
        if let Some(castlings) = &self.rules.castlings {
            // The shortcuts assume that a king which has moved does not castle.
            if self.at.unmoved.contains(from) {
                castlings(self, from, side, out);
            }
            return;
        }
        let (at, home) = (self.at, Square::new(4, side.rank(0)));
        if power.start != home || from == home && !at.unmoved.contains(home) {
            return;
        }
        for Castling { corner, to, .. } in Castling::on_rank(home.rank()) {
            let partners = (at.unmoved & at.sides[side]) - power.hidden;
            let step = Step { start: home, other: corner, ..Step::new(Motion::Castling, from, to) };
            if partners.contains(corner)
                && at.kind(corner) == self.rules.array.rook
                && !attacks::between(home, corner).meets(self.field(power, side).blocked)
                && self.may_castle(step, side)
            {
                out.push(step);
            }
        }
    }

    /// Whether the side would be out of check with its king on another square.
    pub(crate) fn is_safe_on(self, king: Square, on: Square, side: Side) -> bool {
        !self.of(&self.at.with_shifted(king, on)).in_check(side)
    }

    /// Whether both units have room to land, and the king neither starts in check nor crosses one.
    pub(crate) fn may_castle(self, step: Step, side: Side) -> bool {
        let is_safe = |on| self.is_safe_on(step.from, on, side);
        !self.is_imagining
            && !(self.at.blocked() - step.from).meets(SquareSet::of(step.to) | step.crossed())
            && [step.start, step.crossed()].into_iter().all(is_safe)
    }
}

/// A hunter makes a double step only when it advances.
fn is_double_step(kind: Kind, side: Side, from: Square, to: Square) -> bool {
    let advance = from.vector_to(to).1 * side.forward();
    advance >= 2 || advance <= -2 && kind.halves().is_none()
}

#[inline(always)]
pub(crate) fn quiet_step(kind: Kind, side: Side, from: Square, to: Square) -> Step {
    let double_steps = kind.has_double_step() && is_double_step(kind, side, from, to);
    Step::new(if double_steps { Motion::DoubleStep } else { Motion::Quiet }, from, to)
}

/// Removes the steps that an earlier power has given already, since they make the same move. The
/// steps before `first_new` must all be different.
fn drop_repeats(steps: &mut Steps, first_new: usize) {
    let mut known = first_new;
    let route = |it: &Step| (it.start, it.to, it.other);
    for index in first_new..steps.len() {
        let step = steps[index];
        if steps[..known].iter().all(|earlier| route(earlier) != route(&step)) {
            steps[known] = step;
            known += 1;
        }
    }
    steps.truncate(known);
}
