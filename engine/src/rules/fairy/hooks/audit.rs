//! Compares what each hook declares with what it does.
//!
//! [`Rules::audit`] wraps every hook in one that looks at the position before and after. A false
//! declaration then shows on the first move that contradicts it, and no problem has to be cooked.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem;

use super::guarantees::Guarantees;
use super::kinds::*;
use super::rules::Rules;
use crate::board::{Colour, Kind, Side, Square, SquareSet, Traits};
use crate::rules::fairy::{
    Answer, Draft, Layer, Motion, Position, Power, Powers, Step, Steps, Turn, View,
};

/// How often one guarantee of one rule was put to the test, and how often it was broken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trials {
    pub(crate) tested: usize,
    pub(crate) broken: usize,
}

/// The tallies, by the name of the rule and the name of the guarantee.
pub(crate) type Audit = BTreeMap<(&'static str, &'static str), Trials>;

thread_local! {
    static AUDIT: RefCell<Audit> = RefCell::default();
}

/// What the audited hooks have shown on this thread since the last call.
pub(crate) fn take_audit() -> Audit {
    AUDIT.take()
}

fn note(rule: &'static str, guarantee: &'static str, holds: bool) {
    AUDIT.with_borrow_mut(|audit| {
        let trials = audit.entry((rule, guarantee)).or_default();
        trials.tested += 1;
        trials.broken += usize::from(!holds);
    });
}

/// Notes whether a guarantee holds, if the hook declares it.
macro_rules! check {
    ($declared:expr, $guarantee:ident, $holds:expr) => {
        if $declared.guarantees.contains(Guarantees::$guarantee) {
            note($declared.rule, stringify!($guarantee), $holds);
        }
    };
}

impl Rules {
    fn declarations(&mut self) -> impl Iterator<Item = &mut Declaration> {
        (self.effects.iter_mut().map(|it| &mut it.declared))
            .chain(self.powers.iter_mut().map(|it| &mut it.declared))
            .chain(self.restraints.iter_mut().map(|it| &mut it.declared))
            .chain(self.extra_steps.iter_mut().map(|it| &mut it.declared))
            .chain(self.step_filters.iter_mut().map(|it| &mut it.declared))
            .chain(self.special_moves.iter_mut().map(|it| &mut it.declared))
            .chain(self.lookaheads.iter_mut().map(|it| &mut it.declared))
    }

    /// Has all hooks of a rule declare more than they do, to show that the audit notices.
    pub(crate) fn declare_falsely(&mut self, rule: &str, guarantees: Guarantees) {
        self.declarations().filter(|it| it.rule == rule).for_each(|it| it.guarantees(guarantees));
    }

    /// Makes every hook check its own declaration whenever it is called. The fast paths should be
    /// off, since they skip the very calls that would show a declaration to be false.
    pub(crate) fn audit(&mut self) {
        self.effects = mem::take(&mut self.effects).into_iter().map(audited_effect).collect();
        self.powers = mem::take(&mut self.powers).into_iter().map(audited_powers).collect();
        self.restraints =
            mem::take(&mut self.restraints).into_iter().map(audited_restraint).collect();
        self.extra_steps =
            mem::take(&mut self.extra_steps).into_iter().map(audited_steps).collect();
        self.step_filters =
            mem::take(&mut self.step_filters).into_iter().map(audited_filter).collect();
        self.special_moves =
            mem::take(&mut self.special_moves).into_iter().map(audited_special_move).collect();
        self.lookaheads =
            mem::take(&mut self.lookaheads).into_iter().map(audited_lookahead).collect();
        for preferences in &mut self.preferences.0 {
            *preferences = mem::take(preferences).into_iter().map(audited_preference).collect();
        }
    }
}

fn is_quiet(step: Step) -> bool {
    matches!(step.motion, Motion::Quiet | Motion::DoubleStep)
}

/// The squares on which the looks of two positions differ.
fn differences(one: &Position, other: &Position) -> SquareSet {
    let kept = (one.units() & other.units()).into_iter();
    let retyped: SquareSet = kept.filter(|&on| one.kind(on) != other.kind(on)).collect();
    one.changes(other) | (one.royals ^ other.royals) | (one.holes ^ other.holes) | retyped
}

fn audited_effect(effect: Effect) -> Effect {
    let Effect { declared, apply, scope, .. } = effect;
    let audited = move |draft: &mut Draft| {
        if draft.victim.is_some_and(|it| it.is_royal()) {
            check!(declared, LEAVES_CHECK_ALONE, draft.has_outcome(&apply));
        }
        let before = Snapshot { at: draft.at.clone(), mover: draft.mover, partner: draft.partner };
        let outcome = apply(draft);
        check!(declared, ALLOWS_EVERY_MOVE, outcome.is_ok());
        let has_pending = draft.before.has_pending_effect();
        if is_quiet(draft.step) && !has_pending {
            check!(declared, ALLOWS_QUIET_MOVES, outcome.is_ok());
            let Step { from, to, .. } = draft.step;
            if let Some(scope) = &scope
                && !scope(draft.moving, draft.side, from).contains(to)
                && !draft.before.rules.promotions.may_promote(draft.moving.kind, to)
                && draft.before.at.after_shift(draft.step).looks_like(&before.at)
            {
                let is_ignored = outcome.is_ok() && before.at.key(true) == draft.at.key(true);
                note(declared.rule, "the scope", is_ignored);
            }
        }
        // What a refused move has done is thrown away, and so is all of an undecided search.
        if outcome.is_ok() && !draft.before.rules.is_undecided() {
            check_any_move(declared, &before, draft);
            if draft.victim.is_some() {
                check_capture(declared, &before, draft);
            } else if is_quiet(draft.step) && !has_pending {
                check!(
                    declared,
                    KEEPS_LOOKS_IN_QUIET_MOVES,
                    differences(&before.at, &draft.at).is_empty()
                        && !leaves_new_effect(&before, draft)
                );
                check!(declared, IGNORES_QUIET_MOVES, before.at.key(true) == draft.at.key(true));
            }
        }
        outcome
    };
    Effect { apply: Box::new(audited), scope: None, ..effect }
}

/// A draft as it was before an effect.
struct Snapshot {
    at: Position,
    mover: Option<Square>,
    partner: Option<Square>,
}

/// Whether the effect has left something for the next move to carry out.
fn leaves_new_effect(before: &Snapshot, draft: &Draft) -> bool {
    let is_new = |&field: &_| ![0, before.at.state(field)].contains(&draft.at.state(field));
    draft.before.rules.pending_effects.iter().any(is_new)
}

fn check_any_move(declared: Declaration, before: &Snapshot, draft: &Draft) {
    let (was, is, Step { from, to, other, .. }) = (&before.at, &draft.at, draft.step);
    let moved: SquareSet = before.mover.into_iter().chain(before.partner).collect();
    let involved = draft.before.at.changes(was) | moved | from | to | other;
    let more = (was.changes(is) - involved).len();
    check!(declared, CHANGES_TWO_MORE_SQUARES_AT_MOST, more <= 2);
    check!(declared, CHANGES_NO_MORE_SQUARES, more == 0);
    check!(declared, EMPTIES_NO_SQUARE, (was.units() - is.units()).is_empty());
    let is_at_most_recoloured = |on: Square| {
        let (old, new) = (was.unit(on), is.unit(on));
        let may_pass = !old.is_royal() && new.colour != Colour::Neutral;
        // If another rule has made a royal unit of another kind, or imagines one, it answers for that.
        let counts_as_king =
            old.kind.is_king() || old.is_royal() && !draft.before.rules.task.has(Traits::ROYAL);
        was.units().contains(on)
            && old.kind == new.kind
            && (old.colour == new.colour || may_pass)
            && (old.is_royal() == new.is_royal() || counts_as_king)
    };
    let keeps_kinds = was.holes == is.holes && is.units().into_iter().all(is_at_most_recoloured);
    check!(declared, AT_MOST_RECOLOURS_UNITS, keeps_kinds);
    let is_reduced = !was.changes(is).meets(is.units()) && (is.unmoved - was.unmoved).is_empty();
    check!(declared, AT_MOST_REMOVES_UNITS, keeps_kinds && is_reduced);
    let colours = |at: &Position| at.sides.0.map(SquareSet::len);
    let ends: SquareSet = draft.mover.into_iter().collect();
    let leaves_others = (differences(was, is) - moved - ends).is_empty()
        && colours(was) == colours(is)
        && before.partner == draft.partner;
    check!(declared, CHANGES_ONLY_THE_MOVER, leaves_others);
    if draft.victim.is_none_or(|it| !it.kind.is_king()) {
        check!(declared, ACTS_ONLY_AGAINST_KINGS, was.key(true) == is.key(true));
    }
    let vacated = (SquareSet::of(from) | other) - was.blocked();
    let (changed, new_holes) = (differences(was, is), is.holes - was.holes);
    check!(declared, ONLY_LEAVES_BEHIND, (changed - (vacated & (new_holes | from))).is_empty());
    let rights = |at: &Position| (at.unmoved, at.passed, at.ep_pawn, at.to_move);
    check!(declared, KEEPS_THE_BOARD, differences(was, is).is_empty() && rights(was) == rights(is));
}

fn check_capture(declared: Declaration, before: &Snapshot, draft: &Draft) {
    let (was, is, Some(victim)) = (&before.at, &draft.at, draft.victim) else { return };
    let is_handed_over = |on: &Square| {
        is.units().contains(*on)
            && is.unit(*on).colour == Colour::from(!draft.side)
            && is.kind(*on) == was.kind(*on)
            && !(was.royals | is.royals).contains(*on)
    };
    let changed = differences(was, is);
    let gained = changed - before.mover.filter(is_handed_over).into_iter().collect::<SquareSet>();
    let is_victim = |on| {
        !was.blocked().contains(on)
            && is.units().contains(on)
            && is.unit(on).colour == victim.colour
    };
    check!(declared, KEEPS_LOOKS_IN_CAPTURES, changed.is_empty());
    check!(declared, CAPTURES_GAIN_NOTHING, gained.is_empty());
    check!(
        declared,
        AT_MOST_THE_VICTIM_RETURNS,
        gained.len() <= 1 && !leaves_new_effect(before, draft) && gained.into_iter().all(is_victim)
    );
    let royals = Side::BOTH
        .map(|side| [was.royals_besides(side, before.mover), is.royals_besides(side, draft.mover)]);
    check!(declared, SPARES_OTHER_KINGS, royals.iter().all(|[was, is]| is >= was));
    if victim.is_royal() {
        check!(declared, NEVER_REVIVES_A_KING, royals.iter().all(|[was, is]| is <= was));
    }
}

/// Whether one of the powers still gives the unit the quiet steps of its own walk, from its own
/// square.
fn has_own_quiet_steps(view: View, from: Square, powers: &[Power]) -> bool {
    powers.iter().any(|it| it.moves_quietly && it.start == from && it.walk == view.at.kind(from))
}

fn audited_powers(hook: PowersRule) -> PowersRule {
    let PowersRule { declared, apply, .. } = hook;
    let audited = move |view: View, from: Square, side: Side, powers: &mut Powers| {
        let before = powers.clone();
        apply(view, from, side, powers);
        let (rules, kind, is_royal) =
            (view.rules, view.at.kind(from), view.at.royals.contains(from));
        let is_known = |walk: Kind| {
            rules.royal_walks.contains(&walk)
                || view.at.units().into_iter().any(|on| view.at.kind(on) == walk)
        };
        let is_lent_anew =
            |it: &&Power| it.captures && before.iter().all(|old| old.walk != it.walk);
        let is_usual = |it: &Power| it.walk.orthodox().is_some() || is_known(it.walk);
        check!(declared, CAPTURES_BY_KNOWN_WALKS, powers.iter().filter(is_lent_anew).all(is_usual));
        // A hook answers for what it makes of a unit's own power, and not for what others made.
        if !matches!(before[..], [own] if Power { hidden: SquareSet::EMPTY, ..own } == view.own_power(from))
        {
            return;
        }
        if rules
            .powers
            .iter()
            .all(|it| it.declared.guarantees.contains(Guarantees::CHANGES_ONLY_ROYAL_POWERS))
        {
            let is_lent = |it: &Power| is_known(it.walk) && *it == before[0].moving_as(it.walk);
            check!(
                declared,
                CHANGES_ONLY_ROYAL_POWERS,
                if is_royal { powers.iter().all(is_lent) } else { *powers == before }
            );
            let is_listed = |it: &Power| it.walk == kind || rules.royal_walks.contains(&it.walk);
            check!(declared, LENDS_ONLY_ROYAL_WALKS, powers.iter().all(is_listed));
        }
        let own = rules.powers.iter().filter(|it| it.declared.rule == declared.rule);
        let relocation =
            own.filter_map(|it| it.relocation.as_ref()).find(|it| it.includes_kings || !is_royal);
        let start_squares =
            relocation.map_or(from.into(), |it| (it.start_squares)(rules, kind, side, from));
        let is_in_sight = |it: &Power| it.walk == kind && start_squares.contains(it.start);
        // A hunter is taken to have every square in sight.
        if kind.halves().is_none() {
            check!(
                declared,
                OBSERVES_BY_OWN_WALK,
                powers.iter().filter(|it| it.observes || it.captures).all(is_in_sight)
            );
        }
        let is_own = |it: &Power| it.walk == kind && it.start == from;
        check!(
            declared,
            MOVES_QUIETLY_BY_OWN_WALK,
            powers.iter().filter(|it| it.moves_quietly).all(is_own)
        );
        if is_royal {
            check_flights(declared, kind, has_own_quiet_steps(view, from, powers));
        }
    };
    PowersRule { apply: Box::new(audited), ..hook }
}

/// `are_kept` tells whether a hook has left a royal unit of this kind its quiet steps.
fn check_flights(declared: Declaration, kind: Kind, are_kept: bool) {
    check!(declared, KEEPS_FLIGHTS, are_kept || kind.is_pawn());
    if kind == Kind::KING {
        check!(declared, KEEPS_FLIGHTS_OF_KINGS, are_kept);
    }
}

fn audited_restraint(hook: Restraint) -> Restraint {
    let Restraint { declared, binds, .. } = hook;
    let audited = move |view: View, on: Square, side: Side| {
        let is_bound = binds(view, on, side);
        if view.at.royals.contains(on) {
            check_flights(declared, view.at.kind(on), !is_bound);
        }
        is_bound
    };
    Restraint { binds: Box::new(audited), ..hook }
}

fn audited_steps(StepRule { declared, apply }: StepRule<StepsHook>) -> StepRule<StepsHook> {
    let audited = move |view: View, from: Square, side: Side, steps: &mut Steps| {
        let before = steps.clone();
        apply(view, from, side, steps);
        let (at, kind) = (view.at, view.at.kind(from));
        let mut added = steps.iter().filter(|it| !before.contains(it));
        let mut taken = before.iter().filter(|it| !steps.contains(it));
        check!(
            declared,
            KEEPS_QUIET_STEPS,
            !added.clone().chain(taken.clone()).any(|it| is_quiet(*it))
        );
        if before.iter().all(|it| is_quiet(*it)) {
            check!(declared, ADDS_ONLY_TO_CAPTURES, added.clone().next().is_none());
        }
        let is_simple = |it: &Step| match it.motion {
            Motion::Castling => at.unmoved.contains(from) && at.unmoved.contains(it.other),
            motion => motion == Motion::Quiet && !kind.is_pawn(),
        };
        let is_plain =
            |it: &Step| is_quiet(*it) || it.motion == Motion::Capture && it.other == it.to;
        check!(declared, ADDS_ONLY_PLAIN_STEPS, added.clone().all(is_plain));
        let is_with_rook = |it: &Step| {
            let (files, ranks) = from.vector_to(it.other);
            (it.motion, kind, at.kind(it.other)) == (Motion::Castling, Kind::KING, Kind::ROOK)
                && (it.start == from && (files == 0 || ranks == 0))
                && from.offset(2 * files.signum(), 2 * ranks.signum()) == Some(it.to)
        };
        check!(declared, ADDS_ONLY_CASTLINGS_WITH_ROOKS, added.clone().all(is_with_rook));
        check!(declared, ADDS_ONLY_SIMPLE_STEPS, added.all(is_simple));
        if at.royals.contains(from) {
            check_flights(
                declared,
                kind,
                !taken.any(|it| is_quiet(*it) && it.start == from && it.to != from),
            );
        }
    };
    StepRule { declared, apply: Box::new(audited) }
}

fn audited_filter(StepRule { declared, apply }: StepRule<StepTest>) -> StepRule<StepTest> {
    let audited = move |view: View, step: Step, side: Side| {
        let is_allowed = apply(view, step, side);
        if is_quiet(step) {
            check!(declared, KEEPS_QUIET_STEPS, is_allowed);
            if view.at.royals.contains(step.from) {
                check_flights(declared, view.at.kind(step.from), is_allowed);
            }
        }
        is_allowed
    };
    StepRule { declared, apply: Box::new(audited) }
}

fn audited_special_move(hook: SpecialMove) -> SpecialMove {
    let SpecialMove { declared, perform, .. } = hook;
    let audited = move |draft: &mut Draft| {
        perform(draft)?;
        let changed = draft.before.at.changes(&draft.at);
        check!(declared, STEPS_CHANGE_FOUR_SQUARES_AT_MOST, changed.len() <= 4);
        check!(declared, MOVES_NOTHING, differences(draft.before.at, &draft.at).is_empty());
        // A special move is listed apart from the steps of units, and so is always one more.
        check!(declared, ADDS_ONLY_TO_CAPTURES, false);
        check!(declared, ADDS_ONLY_SIMPLE_STEPS, false);
        check!(declared, ADDS_ONLY_PLAIN_STEPS, false);
        check!(declared, ADDS_ONLY_CASTLINGS_WITH_ROOKS, false);
        Ok(())
    };
    SpecialMove { perform: Box::new(audited), ..hook }
}

fn audited_lookahead(hook: Lookahead) -> Lookahead {
    let Lookahead { declared, allows, .. } = hook;
    let audited = move |turn: Turn| {
        let (answer, after, side) = (allows(turn), turn.after, turn.before.at.to_move);
        let kings = after.at.royals_of(side);
        let sees_king = |from| match after.rules.guarantee(Guarantees::KEEPS_POWERS) {
            true => kings
                .into_iter()
                .any(|king| after.is_observed_by((SquareSet::of(from), !side), king, Layer::Reach)),
            false => after.sight_of(from, !side).from(from).meets(kings),
        };
        // No shortcut relies on these guarantees where a check can come from out of sight.
        let needs = Guarantees::OBSERVES_BY_OWN_WALK
            | Guarantees::SPARES_OTHER_KINGS
            | Guarantees::USUAL_CHECK;
        let relocations = after.rules.powers.iter().filter(|it| it.relocation.is_some());
        if after.rules.guarantee(needs)
            && relocations.count() <= 1
            && !after.at.sides[!side].into_iter().any(sees_king)
        {
            check!(declared, ALLOWS_SAFE_CHECKS, answer == Answer::Yes);
            check!(declared, ALLOWS_SAFE_MOVES, answer == Answer::Yes || after.in_check(!side));
        }
        answer
    };
    Lookahead { allows: Box::new(audited), ..hook }
}

fn audited_preference(hook: Preference) -> Preference {
    let Some(ranks) = hook.quiet_ranks else { return hook };
    let audited = move |view: View, step: Step, side: Side| {
        let rank = (hook.rank)(view, step, side);
        if is_quiet(step) && !ranks.except.contains(&view.at.kind(step.from)) {
            let (tabulated, _) = ranks.highest(step.from, step.to.into());
            note(ranks.rule, "the table of quiet ranks", rank == tabulated);
        }
        rank
    };
    Preference { is_strict: hook.is_strict, rank: Box::new(audited), quiet_ranks: None }
}
