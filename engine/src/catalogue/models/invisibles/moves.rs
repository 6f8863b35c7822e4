//! The moves that could be announced, each with the sketches that allow it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::sketch::Sketch;
use super::{Act, Worlds};
use crate::board::{Castling, Kind, Side, Square, SquareSet, Unit, attacks};
use crate::rules::fairy::walks::Route;
use crate::rules::fairy::{Motion, Position, Step};
use crate::rules::{Event, Game, MoveSummary};

/// A move that may yet prove to have no world.
pub(super) struct Candidate {
    pub(super) id: u64,
    pub(super) summary: MoveSummary,
    pub(super) events: Vec<Event>,
    pub(super) next: Worlds,
}

/// Tells from the id of a move whether it has to be offered.
pub(super) type Matters<'a> = &'a dyn Fn(u64) -> bool;
type Wanted<'a> = &'a mut dyn FnMut(Candidate) -> bool;

fn summary(
    piece: Kind,
    step @ Step { from, to, motion, .. }: Step,
    promotion: Option<Kind>,
) -> MoveSummary {
    let manner = motion.manner();
    MoveSummary {
        piece,
        from,
        to,
        manner,
        victim: step.captures().then_some(step.other),
        promotion,
        has_effects: true,
    }
}

fn id(Step { from, to, motion, .. }: Step, arriving: Kind) -> u64 {
    ((from.index() << 6 | to.index()) << 4 | motion as usize) as u64
        | u64::from(arriving.to_bits()) << 16
}

/// A step as it is announced, which may hide that it captures.
fn shown_step(from: Square, to: Square, shows_capture: bool) -> Step {
    Step::new(if shows_capture { Motion::Capture } else { Motion::Quiet }, from, to)
}

/// It stands for any move of an invisible.
fn unseen_step(victim: Option<Square>) -> Step {
    let on = victim.unwrap_or(Square::new(0, 0));
    shown_step(on, on, victim.is_some())
}

impl Worlds {
    /// The ids of the moves that fail to mate in one of these worlds, and so are no mates.
    pub(super) fn failing_in(&self, worlds: &[Position]) -> FxHashSet<u64> {
        let (game, seen, mut failing) = (&self.lore.game, self.seen(), FxHashSet::default());
        for world in worlds {
            game.any_successor(world, |ply, after| {
                let Step { from, to, motion, .. } = ply.step;
                let takes_seen = seen.units().contains(to);
                let shows_capture =
                    takes_seen || motion == Motion::Capture && world.kind(from) == Kind::PAWN;
                let id = match seen.units().contains(from) {
                    true => id(shown_step(from, to, shows_capture), after.kind(to)),
                    false => id(unseen_step(takes_seen.then_some(to)), Kind::DUMMY),
                };
                let is_told_by_id = !matches!(motion, Motion::Castling | Motion::EnPassant);
                if is_told_by_id && !failing.contains(&id) && !game.is_mate(after) {
                    failing.insert(id);
                }
                false
            });
        }
        failing
    }

    /// It may leave out the moves that do not matter.
    pub(super) fn any_candidate(&self, matters: Matters, wanted: Wanted) -> bool {
        let (seen, side) = (self.seen(), self.seen().to_move);
        let victims = (seen.sides[!side] - seen.royals).into_iter().map(Some);
        seen.sides[side].into_iter().any(|from| self.any_step(from, matters, wanted))
            || Castling::on_rank(side.rank(0))
                .into_iter()
                .filter_map(|squares| self.castling(side, squares))
                .any(&mut *wanted)
            || victims
                .chain([None])
                .filter(|&it| {
                    matters(id(unseen_step(it), Kind::DUMMY)) && !self.exposes_king(None, it)
                })
                .map(|victim| self.stirring(victim))
                .any(wanted)
    }

    /// Whether a move leaves the visible king in more checks than the invisibles could intercept, so
    /// that no sketch has to be tried. The unit on `from`, if any, goes to `to` and captures there.
    fn exposes_king(&self, from: Option<Square>, to: Option<Square>) -> bool {
        let (seen, side) = (self.seen(), self.seen().to_move);
        let [left, entered] = [from, to].map(|on| on.into_iter().collect::<SquareSet>());
        let king = seen.royals_of(side).first();
        let Some(king) = king.and_then(|king| if left.contains(king) { to } else { Some(king) })
        else {
            return false;
        };
        let (blocked, view) = ((seen.blocked() - left) | entered, self.lore.game.view(seen));
        let (mut lines, mut count) = (SquareSet::EMPTY, 0);
        for on in seen.sides[!side] - left - entered {
            for route in view.routes(seen.kind(on), !side).against(on, king) {
                if route.has_hurdles() || route.clear.meets(blocked | lines) {
                    continue;
                } else if route.clear.is_empty() {
                    return true;
                }
                (lines, count) = (lines | route.clear, count + 1);
            }
        }
        count > 0
            && self
                .sketches
                .iter()
                .all(|it| it.ghosts.iter().filter(|it| !it.is_gone).count() < count)
    }

    /// The sketches in which a route is open.
    fn opened(&self, route: &Route) -> Vec<Sketch> {
        let mut sketches: Vec<_> =
            self.sketches.iter().filter_map(|it| Sketch::after(it).clear(route.clear)).collect();
        for hurdle in route.hurdles - self.seen().units() {
            std::mem::take(&mut sketches)
                .into_iter()
                .for_each(|it| it.fill(hurdle.into(), &mut sketches));
        }
        sketches
    }

    /// Only a pawn shows whether it captures an invisible.
    fn any_step(&self, from: Square, matters: Matters, wanted: Wanted) -> bool {
        let (seen, side) = (self.seen(), self.seen().to_move);
        let (unit, mut ways) = (seen.unit(from), BTreeMap::<_, (Step, Vec<Sketch>)>::new());
        let is_pawn = unit.kind == Kind::PAWN;
        let routes = self.lore.routes[&(unit.kind.walk(), side)][from.index()].iter();
        for route in routes.filter(|it| !it.clear.meets(seen.blocked())) {
            let to = route.to;
            let shown =
                shown_step(from, to, seen.units().contains(to) || is_pawn && route.captures);
            let promotions = &self.lore.game.rules.promotions;
            let kinds = if promotions.is_due(unit, to, side) {
                &promotions.kinds[..]
            } else {
                &[unit.kind]
            };
            let is_wanted = kinds.iter().any(|&kind| matters(id(shown, kind)));
            if (!is_wanted || self.exposes_king(Some(from), Some(to))) && !seen.passed.contains(to)
            {
                continue;
            }
            let mut add = |step: Step, sketches: Vec<Sketch>| {
                ways.entry(id(step, unit.kind)).or_insert((step, vec![])).1.extend(sketches)
            };
            if seen.blocked().contains(to) {
                if route.captures && (seen.sides[!side] - seen.royals).contains(to) {
                    add(shown, self.opened(route));
                }
                continue;
            }
            let (open, mut taken) = (self.opened(route), vec![]);
            open.iter().filter(|_| route.captures).for_each(|it| it.capture(to, side, &mut taken));
            add(shown, taken);
            let vacant = open.into_iter().filter_map(|it| it.clear(to.into()));
            if route.is_quiet {
                add(shown, vacant.collect());
            } else if is_pawn && seen.passed.contains(to) && seen.ep_side == side {
                add(
                    Step { other: seen.ep_pawn, ..Step::new(Motion::EnPassant, from, to) },
                    vacant.collect(),
                );
            }
        }
        ways.into_values().filter(|(_, sketches)| !sketches.is_empty()).any(|(step, sketches)| {
            if !self.lore.game.rules.promotions.is_due(unit, step.to, side) {
                return wanted(self.stepping(step, None, sketches));
            }
            let kinds = self.lore.game.rules.promotions.kinds.iter();
            let mut kinds = kinds.filter(|&&kind| matters(id(step, kind)));
            kinds.any(|&kind| wanted(self.stepping(step, Some(kind), sketches.clone())))
        })
    }

    fn stepping(&self, step: Step, promotion: Option<Kind>, sketches: Vec<Sketch>) -> Candidate {
        let (Step { from, to, other, motion, .. }, before) = (step, self.seen());
        let (side, unit, mut seen) = (before.to_move, before.unit(from), before.clone());
        let arriving = Unit { kind: promotion.unwrap_or(unit.kind), ..unit };
        [from, other].into_iter().for_each(|on| seen.clear(on));
        seen.put(to, arriving);
        (seen.to_move, seen.unmoved) = (!side, seen.unmoved - from - to);
        let double_steps = unit.kind == Kind::PAWN && from.rank().abs_diff(to.rank()) == 2;
        (seen.passed, seen.ep_pawn, seen.ep_side) =
            (if double_steps { attacks::between(from, to) } else { SquareSet::EMPTY }, to, !side);

        let is_presumed = motion == Motion::Capture && !before.units().contains(to);
        // As in Popeye, a capture is also written where an invisible has captured, and must still be.
        let mut history = std::iter::successors(Some(&self.moment), |it| it.earlier.as_ref());
        let is_known = history.any(|it| matches!(it.act, Act::Unseen(Some(on)) if on == to))
            && sketches.iter().all(|it| it.leaver.is_some());
        let (victim, en_passant) =
            ((step.captures() || is_known).then_some(other), motion == Motion::EnPassant);
        let events = [
            is_presumed.then_some(Event::Presumed { colour: (!side).into(), on: to }),
            Some(Event::Moved {
                unit,
                route: self.lore.game.view(before).route(step, side),
                victim,
                en_passant,
            }),
            promotion.map(|_| Event::Became(arriving)),
        ];
        let (id, summary) = (id(step, arriving.kind), summary(unit.kind, step, promotion));
        let next = self.then(Act::Seen(step), id, seen, sketches);
        Candidate { id, summary, events: events.into_iter().flatten().collect(), next }
    }

    /// The rook may be invisible. Castling then shows it.
    fn castling(&self, side: Side, squares: Castling) -> Option<Candidate> {
        let Castling { king: from, corner: other, to, .. } = squares;
        let (step, rook) =
            (Step { other, ..Step::new(Motion::Castling, from, to) }, Unit::new(side, Kind::ROOK));
        let (unmoved, path) = (self.seen().unmoved, attacks::between(from, other));
        if !unmoved.contains(from) || !unmoved.contains(other) || path.meets(self.seen().blocked())
        {
            return None;
        }
        let shown = if self.seen().units().contains(other) {
            self.clone()
        } else {
            self.showing(other, rook)
        };
        let (before, unmoved) =
            (shown.seen(), shown.sketches.iter().filter(|it| !it.arrived.contains(other)));
        let mut sketches: Vec<_> = unmoved.filter_map(|it| Sketch::after(it).clear(path)).collect();
        for on in [from, step.crossed()] {
            let view = self.lore.game.view(before);
            std::mem::take(&mut sketches)
                .into_iter()
                .for_each(|it| it.keep_safe(view, side, Some(on), &mut sketches));
        }
        let mut seen = before.with_shifted(from, to).with_shifted(other, step.crossed());
        (seen.to_move, seen.passed, seen.unmoved) =
            (!side, SquareSet::EMPTY, seen.unmoved - from - other);
        let (id, events) = (
            id(step, Kind::KING),
            vec![Event::Castled { king: Kind::KING, from, to, partner: None }],
        );
        let is_own_rook = before.kind(other) == Kind::ROOK && before.sides[side].contains(other);
        let next = shown.then(Act::Seen(step), id, seen, sketches);
        is_own_rook.then_some(Candidate {
            id,
            summary: summary(Kind::KING, step, None),
            events,
            next,
        })
    }

    fn stirring(&self, victim: Option<Square>) -> Candidate {
        let (before, mut sketches) = (self.seen(), vec![]);
        let (side, mut seen) = (before.to_move, before.clone());
        self.sketches
            .iter()
            .for_each(|it| Sketch::after(it).stir(&self.lore, before, victim, &mut sketches));
        (seen.to_move, seen.passed) = (!side, SquareSet::EMPTY);
        let mut events = vec![Event::Said("TI~-~")];
        if let Some(on) = victim {
            seen.clear(on);
            seen.unmoved -= on;
            events = vec![Event::Said("TI~*"), Event::At(on)];
        }
        let step = unseen_step(victim);
        let id = id(step, Kind::DUMMY);
        let next = self.then(Act::Unseen(victim), id, seen, sketches);
        Candidate { id, summary: summary(Kind::DUMMY, step, None), events, next }
    }
}
