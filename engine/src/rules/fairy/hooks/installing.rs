//! The calls by which a rule installs its hooks.

use super::kinds::*;
use super::rules::Rules;
use crate::board::{Kind, Side, Square, SquareSet};
use crate::rules::fairy::{
    Answer, Draft, Illegal, Layer, Motion, Position, Powers, Step, Steps, Turn, View,
};

impl Rules {
    /// Changes the position from which play starts.
    pub(crate) fn prepare(&mut self, change: impl Fn(&mut Position) + Send + Sync + 'static) {
        self.preparations.push(Box::new(move |_, at| change(at)));
    }

    pub(crate) fn forbid_castling(&mut self) {
        self.filter_steps(Concerned::CapturesAndCastling, |_, step, _| {
            step.motion != Motion::Castling
        });
    }

    pub(crate) fn add_special_move(
        &mut self,
        motion: Motion,
        offer: impl Fn(View, &mut Steps) + Send + Sync + 'static,
        perform: impl Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync + 'static,
    ) {
        self.special_moves.push(SpecialMove {
            motion,
            offer: Box::new(offer),
            perform: Box::new(perform),
        });
    }

    /// A test that may look at other moves, and forbid any. Unless it `binds_mate_test`, a move
    /// that it forbids still refutes a mate.
    pub(crate) fn look_ahead(
        &mut self,
        binds_mate_test: bool,
        allows: impl Fn(Turn) -> Answer + Send + Sync + 'static,
    ) {
        let (forbids, allows) = (Forbids::Anything, Box::new(allows));
        self.lookaheads.push(Lookahead { binds_mate_test, forbids, allows });
    }

    pub(crate) fn adapt(
        &mut self,
        scope: Scope,
        apply: impl Fn(View, Square, Side, &mut Powers) + Send + Sync + 'static,
    ) {
        self.powers.push(Adaptation { scope, is_armed: false, apply: Box::new(apply) });
    }

    /// Powers for royal units that other rules do not see when they ask who observes a unit.
    /// `walks` are those that it may give them, besides the walks of the units on the board.
    pub(crate) fn arm_royals(
        &mut self,
        walks: Vec<Kind>,
        apply: impl Fn(View, Square, Side, &mut Powers) + Send + Sync + 'static,
    ) {
        let apply = Box::new(apply);
        self.royal_walks.extend(walks);
        self.powers.push(Adaptation { scope: Scope::Royals, is_armed: true, apply });
    }

    pub(crate) fn extend_steps(
        &mut self,
        concerns: Concerned,
        apply: impl Fn(View, Square, Side, &mut Steps) + Send + Sync + 'static,
    ) {
        self.extra_steps.push(StepRule { concerns, apply: Box::new(apply) });
    }

    pub(crate) fn filter_steps(
        &mut self,
        concerns: Concerned,
        allows: impl Fn(View, Step, Side) -> bool + Send + Sync + 'static,
    ) {
        self.step_filters.push(StepRule { concerns, apply: Box::new(allows) });
    }

    fn add_effect(&mut self, effect: Effect) {
        self.bearing = self.bearing.max(effect.bearing);
        self.effects.push(effect);
    }

    /// An effect of captures, which may do anything.
    pub(crate) fn on_capture(
        &mut self,
        stage: Stage,
        bearing: Bearing,
        apply: impl Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync + 'static,
    ) {
        self.on_capture_within(Aftermath::Anything, stage, bearing, apply);
    }

    /// An effect of captures that does no more than this.
    pub(crate) fn on_capture_within(
        &mut self,
        aftermath: Aftermath,
        stage: Stage,
        bearing: Bearing,
        apply: impl Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync + 'static,
    ) {
        self.aftermath = match (self.aftermath, aftermath) {
            (Aftermath::Nothing, only) | (only, Aftermath::Nothing) => only,
            _ => Aftermath::Anything,
        };
        let (touch, apply) = (Touch::Nothing, Box::new(apply));
        self.add_effect(Effect { stage, bearing, touch, captures_only: true, apply });
    }

    /// An effect of every move, which may do anything.
    pub(crate) fn on_move(
        &mut self,
        stage: Stage,
        bearing: Bearing,
        apply: impl Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync + 'static,
    ) {
        self.on_move_within(Touch::Edits, stage, bearing, apply);
    }

    /// An effect of every move that does no more than this to a quiet one.
    pub(crate) fn on_move_within(
        &mut self,
        touch: Touch,
        stage: Stage,
        bearing: Bearing,
        apply: impl Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync + 'static,
    ) {
        let apply = Box::new(apply);
        self.add_effect(Effect { stage, bearing, touch, captures_only: false, apply });
    }

    /// Writes to a memory once the board is final.
    pub(crate) fn note(
        &mut self,
        bearing: Bearing,
        write: impl Fn(&mut Draft) + Send + Sync + 'static,
    ) {
        self.on_move_within(Touch::Marks, Stage::Judge, bearing, move |draft| {
            write(draft);
            Ok(())
        });
    }

    /// A test that the finished move must pass.
    pub(crate) fn require(
        &mut self,
        bearing: Bearing,
        holds: impl Fn(&Draft) -> bool + Send + Sync + 'static,
    ) {
        self.on_move_within(Touch::Refuses, Stage::Judge, bearing, move |draft| {
            holds(draft).then_some(()).ok_or(Illegal)
        });
    }

    /// Units for which `binds` holds neither move nor observe.
    pub(crate) fn immobilise(
        &mut self,
        layer: Layer,
        binds: impl Fn(View, Square, Side) -> bool + Send + Sync + 'static,
    ) {
        self.paralyse(layer, false, binds);
    }

    /// The same, where `binds` may be known never to hold for a royal king.
    pub(crate) fn paralyse(
        &mut self,
        layer: Layer,
        spares_kings: bool,
        binds: impl Fn(View, Square, Side) -> bool + Send + Sync + 'static,
    ) {
        let binds = Box::new(binds);
        self.restraints.push(Restraint { layer, immobilises: true, spares_kings, binds });
    }

    /// Units for which `binds` holds keep their quiet moves only.
    pub(crate) fn disarm(
        &mut self,
        layer: Layer,
        binds: impl Fn(View, Square, Side) -> bool + Send + Sync + 'static,
    ) {
        let binds = Box::new(binds);
        self.restraints.push(Restraint { layer, immobilises: false, spares_kings: false, binds });
    }

    pub(crate) fn prefer(
        &mut self,
        side: Side,
        is_strict: bool,
        rank: impl Fn(View, Step, Side) -> u8 + Send + Sync + 'static,
    ) {
        self.preferences[side].push(Preference {
            is_strict,
            rank: Box::new(rank),
            quiet_ranks: None,
        });
        if is_strict {
            let binds = move |view: View, step, by| by != side || view.is_fit_to_check(step, by);
            self.check_filters.push(Box::new(binds));
        }
    }

    /// Declares that the side's latest preference ranks quiet steps by their squares alone.
    pub(crate) fn tabulate_preference(
        &mut self,
        side: Side,
        except: &'static [Kind],
        rank: impl Fn(Square, Square) -> u8,
    ) {
        let square = |index: usize| Square::from_index(index as u8);
        let table =
            std::array::from_fn(|from| std::array::from_fn(|to| rank(square(from), square(to))));
        if let Some(latest) = self.preferences[side].last_mut() {
            latest.quiet_ranks = Some(QuietRanks { table: Box::new(table), except });
        }
    }

    /// A side's moves and checks must lead from one square to another that `allows` accepts.
    pub(crate) fn confine(&mut self, side: Side, allows: impl Fn(Square, Square) -> bool) {
        for from in Square::all() {
            let allowed: SquareSet = Square::all().filter(|&to| allows(from, to)).collect();
            self.geometry[side][from.index()] &= allowed;
        }
    }
}
