//! Quicker answers to the questions that the rules themselves ask.

pub(super) mod quiet;
pub(super) mod sight;

use crate::board::{BySide, Side, SquareSet};
use crate::pruning::Pruning;
use crate::rules::fairy::*;

/// Which shortcuts the installed hooks allow. No rule declares that.
#[derive(Default)]
pub(crate) struct FastPaths {
    pub(crate) observation_model: ObservationModel,
    /// One bit for each adaptation that is armed.
    pub(crate) armed_powers: u16,
    /// A unit that is free to move has the quiet steps of its walk, within the geometry.
    pub(crate) has_bare_steps: bool,
    /// Some rule may add steps to a unit that can neither capture nor castle.
    pub(crate) has_odd_steps: bool,
    /// A quiet move changes nothing but its unit's square.
    pub(crate) shifts: bool,
    /// A quiet move leaves all other units in place, and check needs a suspect.
    pub(crate) has_plain_checks: bool,
    /// The most that a capture does besides.
    pub(crate) aftermath: Aftermath,
    /// A real move may capture a king, since it is reborn.
    pub(crate) revives_kings: bool,
    /// A quiet step is legal, unless a king has a suspect afterwards.
    pub(crate) has_plain_legality: bool,
    /// That includes the enemy king.
    pub(crate) minds_checks: bool,
    /// Moreover, no rule keeps the side's king from a quiet step.
    pub(crate) has_free_king: BySide<bool>,
    /// No rule confines the side to some squares.
    pub(crate) has_open_board: BySide<bool>,
}

impl FastPaths {
    pub(crate) fn of(rules: &Rules) -> FastPaths {
        let (observation_model, is_on) =
            (ObservationModel::of(rules), rules.prunings.has(Pruning::PlainSteps));
        let touch = rules.effects.iter().map(|it| it.touch).max().unwrap_or(Touch::Nothing);
        let forbids = rules.lookaheads.iter().map(|it| it.forbids).max();
        let has_capture_effects = rules.effects.iter().any(|it| it.captures_only);
        let filters_quiet = rules.step_filters.iter().any(|it| it.concerns == Concerned::AllSteps);
        let has_odd_steps = !rules.special_moves.is_empty()
            || rules.extra_steps.iter().any(|it| it.concerns != Concerned::CapturesAndCastling);
        let has_plain_checks = touch < Touch::Edits
            && matches!(observation_model, ObservationModel::Route | ObservationModel::Sight)
            && rules.bearing < Bearing::MayFell
            && rules.check.is_empty()
            && rules.pending_promotions.is_empty();
        let has_plain_legality = is_on
            && has_plain_checks
            && touch < Touch::Refuses
            && forbids < Some(Forbids::Anything);
        let has_free_kings = has_plain_legality
            && !filters_quiet
            && rules.restraints.iter().all(|it| !it.immobilises || it.spares_kings)
            && rules.sortie().is_none_or(|it| it.keeps_flights);
        let is_lax = |side: Side| rules.preferences[side].iter().all(|it| !it.is_strict);
        let armed = (0..).zip(&rules.powers).map(|(bit, it)| u16::from(it.is_armed) << bit);
        FastPaths {
            observation_model,
            armed_powers: armed.sum(),
            has_bare_steps: is_on
                && observation_model == ObservationModel::Route
                && !filters_quiet
                && rules.pending_promotions.is_empty()
                && !has_odd_steps,
            has_odd_steps,
            shifts: is_on && touch == Touch::Nothing,
            has_plain_checks,
            aftermath: match rules.aftermath {
                // A victim that returns, or a capturer that changes sides, is a new unit for the
                // opponent. A flight might uncover a check by it, and then be forbidden.
                _ if forbids == Some(Forbids::Checks) && has_capture_effects => Aftermath::Anything,
                aftermath => aftermath,
            },
            // Of the effects that may save a king, only these two stages cannot bring it back.
            revives_kings: rules.effects.iter().any(|it| {
                it.bearing >= Bearing::MaySave && !matches!(it.stage, Stage::Return | Stage::Judge)
            }),
            has_plain_legality,
            minds_checks: forbids == Some(Forbids::Checks),
            has_open_board: BySide(rules.geometry.0.map(|it| it == [SquareSet::ALL; 64])),
            has_free_king: BySide(Side::BOTH.map(|side| has_free_kings && is_lax(side))),
        }
    }
}
