//! Decides from the rules' guarantees whether nets apply, and which moves they can count on.
//!
//! Every net rests on two facts. A check needs a unit that observes the king, and the king may step
//! to any empty square that no enemy observes. The more else is certain, the more flaws can be
//! found in a net, and so the fewer nets are left.

use crate::plan::forms::has_usual_moves;
use crate::plan::powers;
use crate::rules::fairy::{CaptureRules, Guarantees, Rules, View};

/// A king's step to an empty square must be legal, unless it gives check or an enemy observes that
/// square.
const PLAIN_FLIGHTS: Guarantees = Guarantees::USUAL_CHECK
    .union(Guarantees::USUAL_KINGS)
    .union(Guarantees::ALLOWS_QUIET_MOVES)
    .union(Guarantees::ALLOWS_SAFE_MOVES)
    .union(Guarantees::KEEPS_FLIGHTS_OF_KINGS);

/// What a move may do besides its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effects {
    Nothing,
    /// It leaves a new unit or a hole behind. See `newcomers.rs`.
    LeaveBehind,
    /// A capture moves or changes the capturer and its victim.
    ConcernTwoUnits,
    /// It also removes a unit that is in their way. If that is a king, the capture is a check.
    RemoveBystanders,
}

#[derive(Clone, Copy)]
pub(super) struct Certainty {
    pub(super) effects: Effects,
    /// Every unit may make the quiet steps of its walk, and a check depends on nothing but a route
    /// and [`crate::plan::forms::Form::decisive`]. Otherwise only the king's steps are certain.
    pub(super) has_sure_steps: bool,
    /// Besides that, no rule forbids a capture, except as [`super::escapes::Escape`] tells.
    pub(super) has_sure_captures: bool,
    /// Besides `has_sure_steps`, every open route to a king is a check.
    pub(super) has_sure_checks: bool,
    /// A move that gives check may be illegal, whatever the other fields say.
    pub(super) may_forbid_checks: bool,
    /// Besides `has_sure_steps`, `forced.rs` can list all that a last move may do.
    pub(super) knows_last_moves: bool,
}

impl Effects {
    fn of(rules: &Rules) -> Option<Effects> {
        let gives = |declared: Guarantees, needed| declared.contains(needed);
        let only_passes = (rules.special_moves.iter())
            .all(|it| gives(it.declared.guarantees, Guarantees::MOVES_NOTHING));
        let adds_no_steps = (rules.extra_steps.iter())
            .all(|it| gives(it.declared.guarantees, Guarantees::ADDS_NO_STEPS));
        let changing: Vec<_> =
            rules.effects.iter().filter(|it| !it.gives(Guarantees::KEEPS_THE_BOARD)).collect();
        match changing[..] {
            [] if adds_no_steps && only_passes => Some(Effects::Nothing),
            [only] if only.gives(Guarantees::ONLY_LEAVES_BEHIND) => {
                (adds_no_steps && rules.special_moves.is_empty()).then_some(Effects::LeaveBehind)
            }
            _ if !rules.guarantee(Guarantees::KEEPS_POWERS) => None,
            _ if rules.has_local_captures(Guarantees::CONCERNS_TWO_UNITS) => {
                rules.guarantee(Guarantees::SPARES_OTHER_KINGS).then_some(Effects::ConcernTwoUnits)
            }
            _ => (rules.has_local_captures(Guarantees::PLACES_ONLY_TWO_UNITS) && adds_no_steps)
                .then_some(Effects::RemoveBystanders),
        }
    }

    pub(super) fn capture_rules(self) -> CaptureRules {
        match self {
            Effects::Nothing | Effects::LeaveBehind => CaptureRules::Plain,
            Effects::ConcernTwoUnits | Effects::RemoveBystanders => CaptureRules::Fairy,
        }
    }
}

impl Certainty {
    /// Returns `None` if nets do not apply to these rules.
    pub(super) fn of(view: View) -> Option<Certainty> {
        let rules = view.rules;
        let effects = Effects::of(rules).filter(|_| has_plain_flights(rules))?;
        let has_usual_checks = rules
            .guarantee(Guarantees::UNRESTRAINED_CHECKS | Guarantees::KEEPS_POWERS)
            && match effects {
                Effects::Nothing | Effects::LeaveBehind => {
                    rules.guarantee(Guarantees::LEAVES_CHECK_ALONE)
                }
                Effects::ConcernTwoUnits => true,
                Effects::RemoveBystanders => false,
            };
        // To know that a lookahead allows a move, one has to know what could give check after it.
        let knows_lookaheads =
            rules.lookaheads.is_empty() || has_usual_checks && effects != Effects::LeaveBehind;
        let has_sure_steps = has_usual_checks && rules.guarantee(Guarantees::KEEPS_QUIET_STEPS);
        let knows_captures = effects == Effects::ConcernTwoUnits
            || rules.extra_steps.is_empty()
                && rules.effects.iter().all(|it| it.gives(Guarantees::ALLOWS_EVERY_MOVE));
        (knows_lookaheads && powers::are_known(view)).then(|| Certainty {
            effects,
            has_sure_steps,
            has_sure_captures: has_sure_steps && knows_captures && rules.step_filters.is_empty(),
            has_sure_checks: has_sure_steps && rules.guarantee(Guarantees::LEAVES_CHECK_ALONE),
            may_forbid_checks: !rules.guarantee(Guarantees::ALLOWS_SAFE_CHECKS),
            knows_last_moves: has_sure_steps
                && knows_captures
                && effects != Effects::LeaveBehind
                && rules.lookaheads.is_empty()
                && rules.special_moves.is_empty(),
        })
    }
}

/// Whether a mated or stalemated king has no flight that is empty and unobserved.
fn has_plain_flights(rules: &Rules) -> bool {
    has_usual_moves(rules)
        && rules.guarantee(PLAIN_FLIGHTS)
        && rules.pending_effects.is_empty()
        && rules.endings.flights == 0
        && rules.endings.all_paralysed.is_none()
        && rules.preferences.0.iter().flatten().all(|it| !it.is_strict)
}
