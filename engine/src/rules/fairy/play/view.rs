//! A position together with its rules, and who observes whom in it.
//!
//! A unit *observes* another if it could capture on that unit's square, whatever the colour of the
//! unit there, and whether or not the capture would be legal. In the game array, the rook on a1
//! observes the pawn on a2 and the knight on b1. Many conditions are defined in these terms: in
//! Patrol chess, a unit may capture only while a friend observes it.

use smallvec::SmallVec;

use super::questions::may_ask_further;
use crate::board::{Kind, Side, Square, SquareSet};
use crate::limits;
use crate::rules::fairy::walks::{Field, Routes};
use crate::rules::fairy::{Exemption, Guarantees, Motion, Position, Rules, Step};

/// A position together with its rules. Every question about a position is put to a view, as in
/// `view.in_check(side)`. It also tracks which questions are still open, since hooks ask questions
/// of their own.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) at: &'a Position,
    /// One bit for each hook in [`Rules::powers`] that must not be called, mostly because it is running.
    pub(crate) suspended: u16,
    /// One bit for each [`Exemption`] that is in force.
    pub(crate) exemptions: u16,
    /// How many more times a rule may ask about further moves.
    pub(crate) depth_left: u8,
    /// The least distance that an open question has given to [`View::nearer`].
    pub(crate) least_distance: u8,
    /// If this is false, a lookahead that needs further moves answers "undecided".
    pub(crate) may_look_ahead: bool,
    /// The steps are being listed for a check test. Those that need a check test of their own, such
    /// as castling, are left out.
    pub(crate) is_imagining: bool,
}

/// How many restraints an observation must pass. Each layer includes those before it, except that
/// [`Rules::bar_from_moving`] holds only in `Armed`.
///
/// Layers keep rules from depending on one another in a circle. In Madrasi, two enemy rooks
/// paralyse each other although both are paralysed, because that rule asks only about `Reach`. A
/// check test asks about `Armed`, and so finds that neither rook gives check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    /// The unit's walk leads there.
    Reach,
    /// The unit is not paralysed either.
    Unparalysed,
    /// Nor is it tied to another unit.
    Untied,
    /// It also has whatever support it needs, and so could capture.
    Armed,
    /// Nor would the capture be forbidden as a move, as one without contact is in KöKo. Real moves
    /// and check tests do not ask this, since they apply such rules in full. It is for rules that
    /// ask whom a unit attacks, such as Masand and transmuted kings.
    Playable,
}

/// One way in which a unit may move: a walk, and the square from which it sets out.
///
/// A unit usually has one power, which is its own walk from its own square. A transmuted king that
/// a rook and a bishop observe has two, one with each of their walks. In Mars Circe, a unit has one
/// power for its quiet moves, and another that captures from its Circe square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Power {
    /// The kind that the unit counts as, for rules that ask which kind observes.
    pub(crate) kind: Kind,
    pub(crate) walk: Kind,
    pub(crate) start: Square,
    /// How far the unit advances as a pawn from its own first rank.
    pub(crate) first_rank_advance: u8,
    /// The units that this power passes through and cannot capture, such as those on the other
    /// board in Alice chess.
    pub(crate) hidden: SquareSet,
    pub(crate) moves_quietly: bool,
    pub(crate) captures: bool,
    pub(crate) observes: bool,
}

pub(crate) type Powers = SmallVec<[Power; 4]>;
pub(crate) type Kinds = SmallVec<[Kind; 8]>;

impl Power {
    #[inline(always)]
    pub(crate) fn plain(kind: Kind, start: Square, first_rank_advance: u8) -> Power {
        Power {
            kind,
            walk: kind,
            start,
            first_rank_advance,
            hidden: SquareSet::EMPTY,
            moves_quietly: true,
            captures: true,
            observes: true,
        }
    }

    /// A list of just this power. Unlike `smallvec!`, this compiles to plain stores.
    #[inline(always)]
    fn alone(self) -> Powers {
        Powers::from_buf_and_len([self; _], 1)
    }

    #[inline(always)]
    pub(crate) fn moving_as(self, kind: Kind) -> Power {
        Power { kind, walk: kind, ..self }
    }
}

impl<'a> View<'a> {
    /// Rules that refer to themselves are followed this many half moves deep.
    const MOST_DEPTH: u8 = 10;

    #[inline(always)]
    pub(crate) fn new(rules: &'a Rules, at: &'a Position) -> View<'a> {
        View {
            rules,
            at,
            suspended: 0,
            exemptions: 0,
            depth_left: View::MOST_DEPTH,
            least_distance: u8::MAX,
            may_look_ahead: true,
            is_imagining: false,
        }
    }

    /// The same view of another position.
    #[inline(always)]
    pub(crate) fn of<'b>(self, at: &'b Position) -> View<'b>
    where
        'a: 'b,
    {
        View { at, ..self }
    }

    /// The view for a rule that asks which units one observes, as Masand does to recolour them. A
    /// unit then makes no approach, and lacks the powers that [`Rules::arm_unobserved`] gives it.
    pub(crate) fn for_observation(self) -> View<'a> {
        let hooks = (0..).zip(&self.rules.powers);
        let unobserved: u16 = hooks.map(|(bit, it)| u16::from(it.is_unobserved) << bit).sum();
        View { suspended: self.suspended | unobserved, ..self.without_approach() }
    }

    /// The view for a question about further moves, unless too many are open already.
    pub(crate) fn deeper(self) -> Option<View<'a>> {
        let depth_left = self.depth_left.checked_sub(1).filter(|_| may_ask_further())?;
        Some(View { depth_left, may_look_ahead: true, ..self })
    }

    /// Like [`View::deeper`], for a rule whose questions come ever nearer to an end, by some measure
    /// of `distance`. A question that is nearer than all the open ones is never one too many.
    pub(crate) fn nearer(self, distance: u8) -> Option<View<'a>> {
        match distance < self.least_distance {
            true => Some(View { least_distance: distance, ..self }),
            false => self.deeper(),
        }
    }

    /// The view for a hook's own questions, which that hook does not bind. It is `None` while such
    /// a question is open, and the hook must then allow everything.
    #[inline(always)]
    pub(crate) fn without(self, Exemption(bit): Exemption) -> Option<View<'a>> {
        (self.exemptions & bit == 0).then_some(View { exemptions: self.exemptions | bit, ..self })
    }

    #[inline(always)]
    pub(crate) fn own_power(self, from: Square) -> Power {
        Power::plain(self.at.kind(from), from, self.rules.first_rank_advance)
    }

    /// Offers the powers of a unit until `wanted` accepts one.
    #[inline(always)]
    pub(crate) fn any_power(
        self,
        from: Square,
        side: Side,
        mut wanted: impl FnMut(Power) -> bool,
    ) -> bool {
        if self.rules.powers.is_empty() {
            return wanted(self.own_power(from));
        }
        let mut powers = self.own_power(from).alone();
        self.adapt_powers(from, side, Layer::Armed, &mut powers);
        powers.iter().any(|power| wanted(*power))
    }

    #[inline(always)]
    fn adapt_powers(self, from: Square, side: Side, layer: Layer, powers: &mut Powers) {
        let unseen = if layer < Layer::Armed { self.rules.fast_paths.armed_powers } else { 0 };
        let suspended = self.suspended | unseen;
        for (index, it) in self.rules.powers.iter().enumerate() {
            if suspended & 1 << index == 0 {
                (it.apply)(View { suspended: suspended | 1 << index, ..self }, from, side, powers);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn field(self, power: Power, side: Side) -> Field {
        let units = self.at.units() - power.hidden;
        Field { units, enemies: self.at.sides[!side] & units, blocked: units | self.at.holes }
    }

    #[inline(always)]
    pub(crate) fn routes(self, walk: Kind, side: Side) -> &'static Routes {
        let known = self.rules.routes[walk.walk()][side as usize];
        known.unwrap_or_else(|| self.rules.routes_of(walk, side, self.rules.first_rank_advance))
    }

    /// The squares that `part` picks from the routes of a power's walk. For a hunter, each of its
    /// two walks counts only in its own direction.
    #[inline(always)]
    pub(crate) fn by_walk(
        self,
        power: Power,
        side: Side,
        part: impl Fn(&Routes) -> SquareSet,
    ) -> SquareSet {
        match power.walk.halves() {
            None if power.first_rank_advance == self.rules.first_rank_advance => {
                part(self.routes(power.walk, side))
            }
            None => part(self.rules.routes_of(power.walk, side, power.first_rank_advance)),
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
        // A hunter that advances as a pawn is not stuck after it has retreated to its first rank.
        let routes = |walk| self.rules.routes_of(walk, side, self.rules.first_rank_advance.max(1));
        let advance = |to: &Square| from.vector_to(*to).1 * side.forward();
        let ahead = part(routes(away)).into_iter().filter(|to| advance(to) > 0);
        let behind = part(routes(homeward)).into_iter().filter(|to| advance(to) < 0);
        ahead.chain(behind).collect()
    }

    /// The squares on which a power could capture if the other units stood suitably. Captures en
    /// passant are left out.
    #[inline(always)]
    pub(crate) fn possible_victims(self, power: Power, side: Side) -> SquareSet {
        self.by_walk(power, side, |routes| routes.victims(power.start))
    }

    /// The pawn that `side` might take en passant.
    #[inline(always)]
    pub(crate) fn ep_pawn_for(self, side: Side) -> SquareSet {
        let is_exposed = self.at.passed.any() && side == self.at.ep_side;
        if is_exposed { self.at.ep_pawn.into() } else { SquareSet::EMPTY }
    }

    /// Offers the steps by which a power would capture on `victim`, whoever stands there.
    #[inline(always)]
    pub(crate) fn any_capture_on(
        self,
        (from, side): (Square, Side),
        power: Power,
        victim: Square,
        mut wanted: impl FnMut(Step) -> bool,
    ) -> bool {
        if let Some(approach) = &self.rules.approach
            && let Some(view) = self.without(approach.exemption)
        {
            return view.any_capture_after(approach, (from, side), power, victim, &mut wanted);
        }
        let in_passing = self.ep_pawn_for(side).contains(victim);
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
                |routes: &Routes| routes.en_passant_landings(start, self.at.passed, field);
            let mut landings = (self.by_walk(power, side, landings) & free).into_iter();
            landings.any(|to| wanted(step(Motion::EnPassant, to)))
        }
    }

    /// Whether some restraint that holds in `layer` binds the unit.
    #[inline(always)]
    pub(crate) fn is_restrained(self, from: Square, side: Side, layer: Layer) -> bool {
        self.rules
            .restraints
            .iter()
            .any(|it| it.layers.contains(&layer) && (it.binds)(self, from, side))
    }

    /// Whether some restraint up to `layer` binds this capture, whatever else the unit may do.
    #[inline(always)]
    pub(super) fn is_capture_restrained(self, capture: Step, side: Side, layer: Layer) -> bool {
        let restraints = &self.rules.capture_restraints;
        restraints.iter().any(|it| it.layer <= layer && (it.binds)(self, capture, side))
    }

    /// Whether some restraint up to `layer` binds the unit, or this capture of it.
    #[inline(always)]
    pub(crate) fn is_barred(self, capture: Step, side: Side, layer: Layer) -> bool {
        self.is_restrained(capture.from, side, layer)
            || self.is_capture_restrained(capture, side, layer)
    }

    /// Offers the steps by which these units, moving for `side`, observe the unit on `target`.
    #[inline(always)]
    pub(crate) fn any_observation(
        self,
        (observers, side): (SquareSet, Side),
        target: Square,
        layer: Layer,
        mut wanted: impl FnMut(Step, Kind) -> bool,
    ) -> bool {
        let possible_observers = self.possible_observers((observers - target, side), target);
        possible_observers.any()
            && self.any_observation_by((possible_observers, side), target, layer, &mut wanted)
    }

    #[inline(never)]
    fn any_observation_by(
        self,
        (observers, side): (SquareSet, Side),
        target: Square,
        layer: Layer,
        wanted: &mut dyn FnMut(Step, Kind) -> bool,
    ) -> bool {
        let view = if layer < Layer::Armed { self.without_approach() } else { self };
        // An approach or a capture en passant may reach a unit that is out of sight.
        let needs_sight = self.rules.approach.is_none() && !self.ep_pawn_for(side).contains(target);
        for from in observers {
            limits::work(1);
            let mut powers = self.own_power(from).alone();
            view.adapt_powers(from, side, layer, &mut powers);
            for &power in powers.iter().filter(|it| it.observes) {
                if (!needs_sight || self.possible_victims(power, side).contains(target))
                    && view.any_observation_with(power, (from, side), target, layer, wanted)
                {
                    return true;
                }
            }
        }
        false
    }

    #[inline(never)]
    fn any_observation_with(
        self,
        power: Power,
        (from, side): (Square, Side),
        target: Square,
        layer: Layer,
        wanted: &mut dyn FnMut(Step, Kind) -> bool,
    ) -> bool {
        self.any_capture_on((from, side), power, target, |step| {
            self.rules.geometry[side][from.index()].contains(step.to)
                && !self.is_barred(step, side, layer)
                && wanted(step, power.kind)
        })
    }

    #[inline]
    pub(crate) fn is_observed_by(
        self,
        (observers, side): (SquareSet, Side),
        target: Square,
        layer: Layer,
    ) -> bool {
        let possible_observers = self.possible_observers((observers - target, side), target);
        possible_observers.any()
            && self.is_observed_by_some((possible_observers, side), target, layer)
    }

    /// Whether one unit observes the target.
    #[inline(always)]
    pub(crate) fn observes(
        self,
        (from, side): (Square, Side),
        target: Square,
        layer: Layer,
    ) -> bool {
        if !self.needs_only_routes(side, target, layer) || !self.has_listed_routes(from, side) {
            return self.is_observed_by((from.into(), side), target, layer);
        }
        let power = self.own_power(from);
        self.routes(power.walk, side).may_capture(from, target, self.field(power, side))
            && !self.is_restrained(from, side, layer)
    }

    /// Whether a unit with listed routes observes the target if it has an open one, and is not
    /// restrained.
    #[inline(always)]
    fn needs_only_routes(self, side: Side, target: Square, layer: Layer) -> bool {
        self.rules.fast_paths.has_plain_quiet_steps
            && self.rules.capture_restraints.iter().all(|it| it.layer > layer)
            && self.ep_pawn_for(side).is_empty()
            && self.at.units().contains(target)
    }

    /// Whether one of these possible observers of the target does observe it.
    #[inline]
    pub(super) fn is_observed_by_some(
        self,
        (possible_observers, side): (SquareSet, Side),
        target: Square,
        layer: Layer,
    ) -> bool {
        let is_plain = self.needs_only_routes(side, target, layer);
        let mut unsure = if is_plain { SquareSet::EMPTY } else { possible_observers };
        for from in possible_observers - unsure {
            if !self.has_listed_routes(from, side) {
                unsure |= from;
            } else if !self.is_restrained(from, side, layer) {
                return true;
            }
        }
        unsure.any() && self.any_observation_by((unsure, side), target, layer, &mut |_, _| true)
    }

    /// Whether every open route in the table of the unit's walk is a step that it may make. This is
    /// meaningful only if no rule changes powers.
    #[inline(always)]
    pub(crate) fn has_listed_routes(self, on: Square, side: Side) -> bool {
        let kind = self.at.kind(on);
        kind.halves().is_none()
            && !self.routes(kind, side).roams()
            && self.rules.geometry[side][on.index()] == SquareSet::ALL
    }

    pub(crate) fn is_observed(self, target: Square, by: Side, layer: Layer) -> bool {
        self.is_observed_by((self.at.sides[by], by), target, layer)
    }

    /// The kinds as which units of `by` observe the target, each once.
    pub(crate) fn observing_kinds(self, target: Square, by: Side, layer: Layer) -> Kinds {
        let mut kinds = Kinds::new();
        self.any_observation((self.at.sides[by], by), target, layer, |_, kind| {
            kinds.extend((!kinds.contains(&kind)).then_some(kind));
            false
        });
        kinds
    }

    /// Whether a unit of `by` that moves as `kind` reaches the target.
    pub(crate) fn is_reached_as(self, target: Square, by: Side, kind: Kind) -> bool {
        if self.rules.powers.is_empty() {
            return self.is_observed_by((self.at.of_kind(by, kind), by), target, Layer::Reach);
        }
        self.any_observation((self.at.sides[by], by), target, Layer::Reach, |_, used| used == kind)
    }

    /// False only if the last double step makes no difference to what follows. That is certain only
    /// where every unit has just the steps of its own walk, and check is what it usually is.
    pub(crate) fn may_capture_en_passant(self) -> bool {
        let (rules, at) = (self.rules, self.at);
        let has_plain_captures = || {
            rules.fast_paths.has_plain_quiet_steps
                && rules.guarantee(Guarantees::ADDS_NO_STEPS | Guarantees::USUAL_CHECK)
        };
        let is_in_passing = |step: Step, _| step.motion == Motion::EnPassant;
        let capturers = (at.sides[at.ep_side], at.ep_side);
        at.passed.any()
            && (!has_plain_captures()
                || self.any_observation(capturers, at.ep_pawn, Layer::Reach, is_in_passing))
    }
}
