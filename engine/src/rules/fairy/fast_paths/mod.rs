//! Quicker answers to the questions that the rules themselves ask: who observes a square, and
//! whether a quiet step is legal.
//!
//! Hooks ask these questions too, so the answers belong to the core. They leave out no move, unlike
//! the shortcuts of the search.

pub(super) mod escapes;
pub(super) mod quiet;
pub(super) mod sight;
mod successors;

use sight::ObservationModel;

use super::{Guarantees, Rules};
use crate::board::{BySide, Side, SquareSet};
use crate::pruning::Pruning;

/// Which fast paths the guarantees of the rules allow. By default there is none.
#[derive(Default)]
pub(crate) struct FastPaths {
    /// What a unit is known to need in order to observe a square.
    pub(crate) observation_model: ObservationModel,
    /// One bit for each hook in [`Rules::powers`] that counts only at the layer `Armed`.
    pub(crate) armed_powers: u16,
    /// Some hook lets units set out from other squares.
    pub(crate) has_relocation: bool,
    /// A check test needs to try only the captures of a king itself.
    pub(crate) check_needs_king_capture: bool,
    /// A unit that is free to move has just the quiet steps of its walk, within the geometry. So
    /// they can be listed as a set of squares.
    pub(crate) has_plain_quiet_steps: bool,
    /// A unit has no steps but quiet ones of its walk, captures of units in its sight, castlings of
    /// an unmoved unit and captures en passant.
    pub(crate) has_steps_in_sight: bool,
    /// The steps that capture one unit can be listed without those that capture another.
    pub(crate) lists_captures_by_victim: bool,
    /// Some effect has a scope. What the next four fields say of quiet moves then holds only for
    /// those that are outside [`super::View::scope_of`] their unit.
    pub(crate) has_scopes: bool,
    /// A quiet move changes nothing but its unit's square, and so needs no draft.
    pub(crate) quiet_moves_only_shift: bool,
    /// Nor does a capture do more than that and remove its victim.
    pub(crate) captures_only_shift: bool,
    /// A quiet move leaves all other units in place, and a king without a possible observer is not
    /// in check.
    pub(crate) has_plain_checks: bool,
    /// A quiet step is legal if the mover's king has no possible observer afterwards.
    pub(crate) has_plain_legality: bool,
    /// The same holds for a quiet step that promotes, whatever the new kind.
    pub(crate) has_plain_promotions: bool,
    /// The same holds for a capture, which does nothing but remove its victim.
    pub(crate) has_plain_captures: bool,
    /// A unit with an open route to a king could capture it. With `has_plain_checks`, that is check.
    pub(crate) open_routes_capture: bool,
    /// Some rule may forbid a move for giving check. A step is then known to be legal only if the
    /// enemy king has no possible observer either.
    pub(crate) may_forbid_checks: bool,
    /// Besides `has_plain_legality`, no rule takes a quiet step away from the side's king. So it
    /// may go to any empty neighbouring square that has no possible observer, and is then neither
    /// mated nor stalemated.
    pub(crate) has_free_king: BySide<bool>,
    /// Besides `has_plain_captures`, no rule takes a capture away from a unit whose route is open.
    pub(crate) has_free_captures: bool,
    /// Besides `has_free_king`, no rule takes a quiet step away from any other unit of the side.
    pub(crate) has_free_units: BySide<bool>,
    /// A move empties no square but that of its departure, except by orthodox castling or en passant.
    pub(crate) empties_one_square: bool,
    /// No rule confines the side's moves to some squares.
    pub(crate) has_open_board: BySide<bool>,
}

impl FastPaths {
    pub(crate) fn of(rules: &Rules) -> FastPaths {
        use Guarantees as G;
        let observation_model = ObservationModel::of(rules);
        let has_scopes = rules.prunings.has(Pruning::PlainSteps)
            && rules.effects.iter().any(|it| it.scope.is_some());
        let given_outside_scopes = |needs: G| {
            let mut unscoped = rules.effects.iter().filter(|it| !has_scopes || it.scope.is_none());
            rules.guarantee(needs - G::IGNORES_QUIET_MOVES)
                && unscoped.all(|it| it.gives(needs & G::IGNORES_QUIET_MOVES))
        };
        let plain_steps_given =
            |needs| rules.prunings.has(Pruning::PlainSteps) && given_outside_scopes(needs);
        let observes_by_own_walk =
            matches!(observation_model, ObservationModel::Route | ObservationModel::Sight);
        let has_plain_checks = observes_by_own_walk
            && given_outside_scopes(
                G::KEEPS_LOOKS_IN_QUIET_MOVES
                    | G::SPARES_OTHER_KINGS
                    | G::USUAL_CHECK
                    | G::MOVES_OWN_UNITS
                    | G::PROMOTES_AT_ONCE,
            );
        let has_plain_legality =
            has_plain_checks && plain_steps_given(G::ALLOWS_QUIET_MOVES | G::ALLOWS_SAFE_MOVES);
        let has_free_king = |side: Side| {
            has_plain_legality
                && rules.guarantee(G::KEEPS_FLIGHTS_OF_KINGS)
                && rules.endings.flights == 0
                && rules.preferences[side].iter().all(|it| !it.is_strict)
        };
        let has_plain_quiet_steps = observation_model == ObservationModel::Route
            && plain_steps_given(
                G::KEEPS_QUIET_STEPS | G::ADDS_ONLY_TO_CAPTURES | G::PROMOTES_AT_ONCE,
            );
        let has_free_units = |side| {
            has_free_king(side)
                && has_plain_quiet_steps
                && rules.restraints.iter().all(|it| !it.immobilises)
        };
        let only_removes_victim = G::KEEPS_LOOKS_IN_CAPTURES | G::ALLOWS_EVERY_MOVE;
        let has_plain_captures = has_plain_legality
            && rules.guarantee(G::USUAL_PROMOTION)
            && rules.effects.iter().all(|it| it.gives(only_removes_victim));
        let may_forbid_checks =
            rules.guarantee(G::ALLOWS_SAFE_MOVES) && !rules.guarantee(G::ALLOWS_SAFE_CHECKS);
        let has_open_board = rules.geometry.0.map(|it| it == [SquareSet::ALL; 64]);
        let armed = (0..).zip(&rules.powers).map(|(bit, it)| u16::from(it.is_armed) << bit);
        let mut kinds = rules
            .task
            .kinds()
            .into_iter()
            .chain(rules.officers())
            .chain([rules.array.king, rules.array.pawn])
            .chain(rules.promotions.kinds.iter().chain(&rules.royal_walks).copied());
        let has_usual_steps = G::ADDS_ONLY_PLAIN_STEPS
            | G::CAPTURES_BY_KNOWN_WALKS
            | G::USUAL_CASTLING
            | G::FLAT_BOARD;
        FastPaths {
            empties_one_square: rules.guarantee(G::EMPTIES_NO_SQUARE | has_usual_steps)
                && rules.last_victim.is_none()
                && rules.promotions.alternative.is_none()
                && rules.promotions.chooser.is_none()
                && kinds.all(|kind| kind.orthodox().is_some()),
            observation_model,
            armed_powers: armed.sum(),
            check_needs_king_capture: rules.prunings.has(Pruning::CheckShortcuts)
                && rules.guarantee(G::SPARES_OTHER_KINGS),
            has_plain_quiet_steps,
            has_steps_in_sight: observes_by_own_walk
                && plain_steps_given(
                    G::ADDS_ONLY_TO_CAPTURES | G::MOVES_QUIETLY_BY_OWN_WALK | G::PROMOTES_AT_ONCE,
                ),
            lists_captures_by_victim: (rules.extra_steps.iter())
                .all(|it| it.declared.guarantees.contains(G::CONCERNS_TWO_UNITS)),
            has_scopes,
            quiet_moves_only_shift: plain_steps_given(G::IGNORES_QUIET_MOVES),
            captures_only_shift: rules.prunings.has(Pruning::PlainSteps)
                && rules.effects.iter().all(|it| it.is_promotion),
            has_plain_checks,
            has_plain_legality,
            has_plain_promotions: rules.guarantee(G::USUAL_PROMOTION) && !may_forbid_checks,
            has_plain_captures,
            has_relocation: rules.relocation().is_some(),
            open_routes_capture: observation_model == ObservationModel::Route
                && rules.guarantee(G::LEAVES_CHECK_ALONE | G::UNRESTRAINED_CHECKS)
                && has_open_board == [true; 2],
            may_forbid_checks,
            has_free_captures: has_plain_captures
                && has_plain_quiet_steps
                && rules.guarantee(G::UNRESTRAINED_CHECKS)
                && rules.extra_steps.is_empty()
                && rules.step_filters.is_empty(),
            has_free_units: BySide(Side::BOTH.map(has_free_units)),
            has_free_king: BySide(Side::BOTH.map(has_free_king)),
            has_open_board: BySide(has_open_board),
        }
    }
}
