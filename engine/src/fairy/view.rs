//! A position together with its rules, and who observes whom in it.

use smallvec::{SmallVec, smallvec};

use super::position::Position;
use super::rules::Rules;
use super::step::{Motion, Step};
use super::walks::{Field, Routes};
use crate::board::{Kind, Side, Square, SquareSet};

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) rules: &'a Rules,
    pub(super) at: &'a Position,
    /// One bit for each powers hook that is being evaluated.
    pub(super) suspended: u16,
    /// How many more times a rule may ask about further moves.
    pub(super) patience: u8,
    /// Otherwise a lookahead that needs further moves gets no answer.
    pub(super) may_look_ahead: bool,
    /// Steps are being listed in the course of a check test, so those that need one are left out.
    pub(super) is_imagining: bool,
}

/// How many restraints an observation must pass. Each layer includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    /// The unit's walk leads there.
    Reach,
    /// It is not paralysed.
    Unparalysed,
    /// It is not tied to another unit.
    Untied,
    /// It has whatever support it needs, and so could capture.
    Armed,
}

/// One way in which a unit moves.
#[derive(Clone, Copy)]
pub(super) struct Power {
    /// What it counts as, for rules that ask which kind observes.
    pub(super) kind: Kind,
    pub(super) walk: Kind,
    pub(super) start: Square,
    /// How far it advances as a pawn from its own first rank.
    pub(super) first_stride: u8,
    /// Units that it neither meets nor captures.
    pub(super) hidden: SquareSet,
    pub(super) moves_quietly: bool,
    pub(super) captures: bool,
    pub(super) observes: bool,
}

pub(super) type Powers = SmallVec<[Power; 4]>;

impl Power {
    pub(super) fn moving_as(self, kind: Kind) -> Power {
        Power { kind, walk: kind, ..self }
    }
}

impl<'a> View<'a> {
    /// Rules that refer to themselves are followed this many half moves deep.
    const PATIENCE: u8 = 10;

    #[inline(always)]
    pub(super) fn new(rules: &'a Rules, at: &'a Position) -> View<'a> {
        View {
            rules,
            at,
            suspended: 0,
            patience: View::PATIENCE,
            may_look_ahead: true,
            is_imagining: false,
        }
    }

    #[inline(always)]
    pub(super) fn of<'b>(self, at: &'b Position) -> View<'b>
    where
        'a: 'b,
    {
        View { at, ..self }
    }

    /// The view for a question about further moves, unless too many are open already.
    pub(super) fn deeper(self) -> Option<View<'a>> {
        Some(View { patience: self.patience.checked_sub(1)?, may_look_ahead: true, ..self })
    }

    #[inline(always)]
    pub(super) fn own_power(self, from: Square) -> Power {
        let (kind, hidden) = (self.at.kind(from), SquareSet::EMPTY);
        Power {
            kind,
            walk: kind,
            start: from,
            first_stride: self.rules.first_stride,
            hidden,
            moves_quietly: true,
            captures: true,
            observes: true,
        }
    }

    /// Offers the powers of a unit until `wanted` accepts one.
    #[inline(always)]
    pub(super) fn any_power(
        self,
        from: Square,
        side: Side,
        mut wanted: impl FnMut(Power) -> bool,
    ) -> bool {
        if self.rules.powers.is_empty() {
            return wanted(self.own_power(from));
        }
        let mut powers = smallvec![self.own_power(from)];
        self.adapt_powers(from, side, &mut powers);
        powers.iter().any(|power| wanted(*power))
    }

    #[inline(always)]
    fn adapt_powers(self, from: Square, side: Side, powers: &mut Powers) {
        for (index, hook) in self.rules.powers.iter().enumerate() {
            if self.suspended & 1 << index == 0 {
                hook(View { suspended: self.suspended | 1 << index, ..self }, from, side, powers);
            }
        }
    }

    #[inline(always)]
    pub(super) fn field(self, power: Power, side: Side) -> Field {
        let units = self.at.units() - power.hidden;
        Field { units, enemies: self.at.sides[!side] & units, blocked: units | self.at.holes }
    }

    #[inline(always)]
    pub(super) fn routes(self, walk: Kind, side: Side) -> &'static Routes {
        let known = self.rules.routes[walk.walk()][side as usize];
        known.unwrap_or_else(|| Routes::of(walk, side, self.rules.first_stride))
    }

    /// The squares that `part` gives for a power's walk; for a hunter, each half's in its direction.
    #[inline(always)]
    pub(super) fn by_walk(
        self,
        power: Power,
        side: Side,
        part: impl Fn(&Routes) -> SquareSet,
    ) -> SquareSet {
        match power.walk.halves() {
            None if power.first_stride == self.rules.first_stride => {
                part(self.routes(power.walk, side))
            }
            None => part(Routes::of(power.walk, side, power.first_stride)),
            Some(halves) => self.by_hunter(halves, power.start, side, &part),
        }
    }

    #[cold]
    fn by_hunter(
        self,
        [away, homeward]: [Kind; 2],
        from: Square,
        side: Side,
        part: &dyn Fn(&Routes) -> SquareSet,
    ) -> SquareSet {
        // As a pawn, it is not stuck on the first rank to which it retreats.
        let routes = |walk| Routes::of(walk, side, self.rules.first_stride.max(1));
        let advance = |to: &Square| from.vector_to(*to).1 * side.forward();
        let ahead = part(routes(away)).into_iter().filter(|to| advance(to) > 0);
        let behind = part(routes(homeward)).into_iter().filter(|to| advance(to) < 0);
        ahead.chain(behind).collect()
    }

    /// The squares on which a power might capture, on some board and without en passant.
    #[inline(always)]
    pub(super) fn possible_victims(self, power: Power, side: Side) -> SquareSet {
        self.by_walk(power, side, |routes| routes.victims(power.start))
    }

    /// The pawn that `side` might take en passant.
    #[inline(always)]
    pub(super) fn runner_for(self, side: Side) -> SquareSet {
        let is_exposed = self.at.passed.any() && side == self.at.chaser;
        if is_exposed { self.at.runner.into() } else { SquareSet::EMPTY }
    }

    /// Offers the steps by which a power would capture on `victim`, whoever stands there.
    #[inline(always)]
    pub(super) fn any_strike(
        self,
        (from, side): (Square, Side),
        power: Power,
        victim: Square,
        mut wanted: impl FnMut(Step) -> bool,
    ) -> bool {
        let in_passing = self.runner_for(side).contains(victim);
        if !in_passing && !self.possible_victims(power, side).contains(victim) {
            return false;
        }
        let (field, start) = (self.field(power, side), power.start);
        if !field.units.contains(victim) {
            return false;
        }
        // A hidden unit is no obstacle on the way, but nothing can land on it.
        let free = !(self.at.blocked() - from - victim);
        let step = |motion, to| Step { start, other: victim, ..Step::new(motion, from, to) };
        for to in self.by_walk(power, side, |routes| routes.landings(start, victim, field)) & free {
            if wanted(step(Motion::Capture, to)) {
                return true;
            }
        }
        in_passing && self.at.kind(from) != Kind::ORPHAN && {
            let landings =
                |routes: &Routes| routes.landings_in_passing(start, self.at.passed, field);
            let mut landings = (self.by_walk(power, side, landings) & free).into_iter();
            landings.any(|to| wanted(step(Motion::EnPassant, to)))
        }
    }

    /// Whether some restraint up to `layer` binds the unit.
    #[inline(always)]
    pub(super) fn is_restrained(self, from: Square, side: Side, layer: Layer) -> bool {
        self.rules.restraints.iter().any(|it| it.layer <= layer && (it.binds)(self, from, side))
    }

    /// Offers the steps by which these units, moving for `side`, observe the unit on `target`.
    #[inline(always)]
    pub(super) fn any_observation(
        self,
        (observers, side): (SquareSet, Side),
        target: Square,
        layer: Layer,
        mut wanted: impl FnMut(Step, Kind) -> bool,
    ) -> bool {
        let suspects = self.suspects((observers - target, side), target);
        suspects.any() && self.any_observation_by((suspects, side), target, layer, &mut wanted)
    }

    /// Those of the units that have an open route to the target, and those for which that takes
    /// longer to tell. Nearly every check test ends here.
    #[inline(always)]
    pub(super) fn suspects(self, (units, side): (SquareSet, Side), target: Square) -> SquareSet {
        let rules = self.rules;
        if rules.powers.len() > rules.hiding_powers || self.runner_for(side).contains(target) {
            return units;
        } else if rules.hiding_powers > 0 {
            let might =
                |from: &Square| self.possible_victims(self.own_power(*from), side).contains(target);
            return units.into_iter().filter(might).collect();
        }
        let at = self.at;
        let field = Field { units: at.units(), enemies: at.sides[!side], blocked: at.blocked() };
        self.with_open_route((units, side), target, field)
    }

    /// Hunters and roaming units are always among them.
    #[inline(always)]
    pub(super) fn with_open_route(
        self,
        (units, side): (SquareSet, Side),
        target: Square,
        field: Field,
    ) -> SquareSet {
        let mut suspects = SquareSet::EMPTY;
        for from in units {
            let kind = self.at.kind(from);
            if kind.halves().is_some() || self.routes(kind, side).may_capture(from, target, field) {
                suspects |= from;
            }
        }
        suspects
    }

    #[inline(never)]
    fn any_observation_by(
        self,
        (observers, side): (SquareSet, Side),
        target: Square,
        layer: Layer,
        wanted: &mut dyn FnMut(Step, Kind) -> bool,
    ) -> bool {
        let mut powers = Powers::new();
        let unseen = if layer < Layer::Armed { self.rules.armed_powers } else { 0 };
        for from in observers {
            powers.clear();
            powers.push(self.own_power(from));
            View { suspended: self.suspended | unseen, ..self }.adapt_powers(
                from,
                side,
                &mut powers,
            );
            let mut passes = |step: Step, kind| {
                self.rules.geometry[side][from.index()].contains(step.to)
                    && !self.is_restrained(from, side, layer)
                    && wanted(step, kind)
            };
            for &power in powers.iter().filter(|power| power.observes) {
                if self.any_strike((from, side), power, target, |step| passes(step, power.kind)) {
                    return true;
                }
            }
        }
        false
    }

    pub(super) fn is_observed_by(
        self,
        observers: (SquareSet, Side),
        target: Square,
        layer: Layer,
    ) -> bool {
        self.any_observation(observers, target, layer, |_, _| true)
    }

    pub(super) fn is_observed(self, target: Square, by: Side, layer: Layer) -> bool {
        self.is_observed_by((self.at.sides[by], by), target, layer)
    }

    /// Whether a unit of `by` that moves as `kind` reaches the target.
    pub(super) fn is_reached_as(self, target: Square, by: Side, kind: Kind) -> bool {
        let observers = if self.rules.powers.is_empty() {
            self.at.of_kind(by, kind)
        } else {
            self.at.sides[by]
        };
        self.any_observation((observers, by), target, Layer::Reach, |_, used| used == kind)
    }

    /// Whether the last double step makes a difference to what follows.
    pub(super) fn may_capture_in_passing(self) -> bool {
        let side = self.at.chaser;
        let is_in_passing = |step: Step, _| step.motion == Motion::EnPassant;
        // Any further rule might bring a pawn into place before the capture.
        self.at.passed.any()
            && (side == self.at.to_move
                || !self.rules.restraints.is_empty()
                || !self.rules.powers.is_empty())
            && (!self.rules.preludes.is_empty()
                || !self.rules.extra_steps.is_empty()
                || self.any_observation(
                    (self.at.sides[side], side),
                    self.at.runner,
                    Layer::Reach,
                    is_in_passing,
                ))
    }
}
