//! The calls by which a rule installs its hooks.
//!
//! Most return the new hook, which guarantees nothing so far. A rule that can promise more goes on
//! with `.guarantees(..)`, as `guarantees.rs` explains.

use super::guarantees::Guarantees;
use super::kinds::*;
use super::rules::Rules;
use crate::board::{Kind, Side, Square, SquareSet, Traits, Unit};
use crate::rules::fairy::{
    Answer, Draft, Illegal, Layer, Motion, Position, Powers, Relocation, Step, Steps, Turn, View,
};

impl Rules {
    /// The declaration with which every hook starts.
    fn no_guarantees(&self) -> Declaration {
        Declaration {
            #[cfg(test)]
            rule: self.installing,
            guarantees: Guarantees::empty(),
        }
    }

    /// Changes the position from which play starts.
    pub(crate) fn prepare(&mut self, change: impl Fn(&mut Position) + Send + Sync + 'static) {
        self.preparations.push(Box::new(move |_, at| change(at)));
    }

    /// Takes an attribute off all units, for a condition that gives all of them its rule. Notation
    /// then leaves it unwritten.
    pub(crate) fn drop_attribute(&mut self, mark: Traits) {
        self.prepare(move |at| {
            for on in at.with_trait(mark) {
                at.put(on, Unit { traits: at.traits(on) - mark, ..at.unit(on) });
            }
        });
    }

    /// Changes how the unit on a square moves and observes, by editing its list of powers.
    pub(crate) fn adapt(
        &mut self,
        apply: impl Fn(View, Square, Side, &mut Powers) + Send + Sync + 'static,
    ) -> &mut Declaration {
        self.adapt_with(None, apply)
    }

    /// Like [`Rules::adapt`], for a rule that lets units set out from other squares, as in Mars
    /// Circe.
    pub(crate) fn adapt_with(
        &mut self,
        relocation: Option<Relocation>,
        apply: impl Fn(View, Square, Side, &mut Powers) + Send + Sync + 'static,
    ) -> &mut Declaration {
        let hook = self.add_powers_rule(Box::new(apply));
        hook.relocation = relocation;
        &mut hook.declared
    }

    fn add_powers_rule(&mut self, apply: Box<PowersHook>) -> &mut PowersRule {
        let declared = self.no_guarantees();
        self.powers.push_mut(PowersRule {
            declared,
            relocation: None,
            is_armed: false,
            is_unobserved: false,
            apply,
        })
    }

    /// Like [`Rules::adapt`], but other rules do not see the change when they ask who observes a
    /// unit at a layer below [`Layer::Armed`].
    pub(crate) fn arm(
        &mut self,
        apply: impl Fn(View, Square, Side, &mut Powers) + Send + Sync + 'static,
    ) -> &mut Declaration {
        let hook = self.add_powers_rule(Box::new(apply));
        hook.is_armed = true;
        &mut hook.declared
    }

    /// Like [`Rules::arm`], but [`View::for_observation`] does not see the change either. It counts
    /// only for moves, checks and attacks on a king.
    pub(crate) fn arm_unobserved(
        &mut self,
        apply: impl Fn(View, Square, Side, &mut Powers) + Send + Sync + 'static,
    ) -> &mut Declaration {
        let hook = self.add_powers_rule(Box::new(apply));
        (hook.is_armed, hook.is_unobserved) = (true, true);
        &mut hook.declared
    }

    /// Like [`Rules::arm`], for a rule about royal units. `walks` are those that it may give them,
    /// besides the walks of the units on the board.
    pub(crate) fn arm_royals(
        &mut self,
        walks: Vec<Kind>,
        apply: impl Fn(View, Square, Side, &mut Powers) + Send + Sync + 'static,
    ) -> &mut Declaration {
        self.royal_walks.extend(walks);
        self.arm(apply)
    }

    /// Units for which `binds` holds neither move nor observe.
    pub(crate) fn immobilise(
        &mut self,
        layer: Layer,
        binds: impl Fn(View, Square, Side) -> bool + Send + Sync + 'static,
    ) -> &mut Declaration {
        let (declared, binds) = (self.no_guarantees(), Box::new(binds));
        let layers = layer..=Layer::Playable;
        &mut self
            .restraints
            .push_mut(Restraint { declared, layers, immobilises: true, binds })
            .declared
    }

    /// Units for which `binds` holds neither move nor check, but other rules still see whom they
    /// observe and attack.
    pub(crate) fn bar_from_moving(
        &mut self,
        binds: impl Fn(View, Square, Side) -> bool + Send + Sync + 'static,
    ) {
        let (declared, binds) = (self.no_guarantees(), Box::new(binds));
        let layers = Layer::Armed..=Layer::Armed;
        self.restraints.push(Restraint { declared, layers, immobilises: true, binds });
    }

    /// Units for which `binds` holds neither capture nor observe, and keep their quiet moves.
    pub(crate) fn disarm(
        &mut self,
        layer: Layer,
        binds: impl Fn(View, Square, Side) -> bool + Send + Sync + 'static,
    ) {
        let (declared, binds) = (self.no_guarantees(), Box::new(binds));
        let layers = layer..=Layer::Playable;
        self.restraints.push(Restraint { declared, layers, immobilises: false, binds });
    }

    /// A capture for which `binds` holds is no move, no check and no observation.
    pub(crate) fn restrain_captures(
        &mut self,
        layer: Layer,
        binds: impl Fn(View, Step, Side) -> bool + Send + Sync + 'static,
    ) {
        self.capture_restraints.push(CaptureRestraint { layer, binds: Box::new(binds) });
    }

    /// Adds to the steps of the unit on a square, or replaces some of them.
    pub(crate) fn extend_steps(
        &mut self,
        apply: impl Fn(View, Square, Side, &mut Steps) + Send + Sync + 'static,
    ) -> &mut Declaration {
        let (declared, apply) = (self.no_guarantees(), Box::new(apply));
        &mut self.extra_steps.push_mut(StepRule { declared, apply }).declared
    }

    /// Takes away the steps of real moves that `allows` turns down. A check is not affected.
    pub(crate) fn filter_steps(
        &mut self,
        allows: impl Fn(View, Step, Side) -> bool + Send + Sync + 'static,
    ) -> &mut Declaration {
        let (declared, apply) = (self.no_guarantees(), Box::new(allows));
        &mut self.step_filters.push_mut(StepRule { declared, apply }).declared
    }

    pub(crate) fn forbid_castling(&mut self) {
        self.filter_steps(|_, step, _| step.motion != Motion::Castling)
            .guarantees(Guarantees::ALLOWS_QUIET_STEPS);
    }

    /// Adds a kind of move that is no step of a unit's walk, such as a drop from the hand. `offer`
    /// lists such moves for the side to move, and `perform` plays one.
    pub(crate) fn add_special_move(
        &mut self,
        motion: Motion,
        offer: impl Fn(View, &mut Steps) + Send + Sync + 'static,
        perform: impl Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync + 'static,
    ) -> &mut SpecialMove {
        let (declared, offer, perform) = (self.no_guarantees(), Box::new(offer), Box::new(perform));
        self.special_moves.push_mut(SpecialMove {
            declared,
            motion,
            is_ignored_in_endings: false,
            offer,
            perform,
        })
    }

    /// Adds a special move that involves no unit, and that saves no side from mate or stalemate.
    pub(crate) fn add_move_without_unit(
        &mut self,
        motion: Motion,
        is_offered: impl Fn(View) -> bool + Send + Sync + 'static,
        perform: impl Fn(&mut Draft) + Send + Sync + 'static,
    ) -> &mut SpecialMove {
        let offer = move |view: View, steps: &mut Steps| {
            steps.extend(is_offered(view).then(|| Step::without_unit(motion)));
        };
        let perform = move |draft: &mut Draft| {
            draft.mover = None;
            perform(draft);
            Ok(())
        };
        let special_move = self.add_special_move(motion, offer, perform);
        special_move.is_ignored_in_endings = true;
        special_move
    }

    /// Adds an effect to every move.
    pub(crate) fn on_move(
        &mut self,
        stage: Stage,
        apply: impl Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync + 'static,
    ) -> &mut Effect {
        let (declared, apply) = (self.no_guarantees(), Box::new(apply));
        self.effects.push_mut(Effect {
            declared,
            stage,
            captures_only: false,
            applies_in_check_tests: true,
            follows_special_moves: stage.follows_special_moves(),
            is_promotion: false,
            scope: None,
            apply,
        })
    }

    /// Adds an effect to every capture.
    pub(crate) fn on_capture(
        &mut self,
        stage: Stage,
        apply: impl Fn(&mut Draft) -> Result<(), Illegal> + Send + Sync + 'static,
    ) -> &mut Effect {
        let effect = self.on_move(stage, apply);
        effect.captures_only = true;
        effect
    }

    /// Adds an effect that only writes to state fields and tags, once the board is final. Calling
    /// this declares that it does no more.
    pub(crate) fn note(
        &mut self,
        write: impl Fn(&mut Draft) + Send + Sync + 'static,
    ) -> &mut Effect {
        let effect = self.on_move(Stage::Judge, move |draft| {
            write(draft);
            Ok(())
        });
        effect.guarantees(
            Guarantees::KEEPS_THE_BOARD
                | Guarantees::ALLOWS_EVERY_MOVE
                | Guarantees::LEAVES_CHECK_ALONE,
        );
        effect
    }

    /// Adds a test that the finished move must pass. It cannot change the board. Where a move has
    /// several steps, only the last is tested.
    pub(crate) fn require(
        &mut self,
        holds: impl Fn(&Draft) -> bool + Send + Sync + 'static,
    ) -> &mut Effect {
        let effect = self.on_move(Stage::Judge, move |draft| {
            (draft.is_unfinished || holds(draft)).then_some(()).ok_or(Illegal)
        });
        effect.guarantees(Guarantees::KEEPS_THE_BOARD);
        effect
    }

    /// Like [`Rules::require`], for a test that also decides whom a unit attacks, in the sense of
    /// [`Layer::Playable`]. For that it gets the capture without any effect.
    pub(crate) fn require_of_attacks_too(
        &mut self,
        holds: impl Fn(&Draft) -> bool + Copy + Send + Sync + 'static,
    ) -> &mut Effect {
        self.restrain_captures(Layer::Playable, move |view, step, side| {
            !holds(&Draft::of_bare_step(view, side, step))
        });
        self.require(holds)
    }

    /// Adds a test of a move that may look at the replies, or at other moves. Unless it
    /// `binds_mate_test`, a move that it forbids still refutes a mate.
    pub(crate) fn look_ahead(
        &mut self,
        binds_mate_test: bool,
        allows: impl Fn(Turn) -> Answer + Send + Sync + 'static,
    ) -> &mut Declaration {
        let (declared, allows) = (self.no_guarantees(), Box::new(allows));
        &mut self.lookaheads.push_mut(Lookahead { declared, binds_mate_test, allows }).declared
    }

    /// Has a side choose among its legal moves of the highest rank. If the preference `is_strict`,
    /// the ranks of illegal steps count too, and so does the rank of the capture of a king.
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
            self.restrain_captures(Layer::Playable, move |view, step, by| !binds(view, step, by));
        }
    }

    /// Declares that the side's latest preference ranks quiet steps by their squares alone.
    pub(crate) fn tabulate_preference(
        &mut self,
        side: Side,
        except: &'static [Kind],
        rank: impl Fn(Square, Square) -> u8,
    ) {
        let mut bits = Box::new([[SquareSet::EMPTY; 8]; 64]);
        for (from, to) in Square::all().flat_map(|from| Square::all().map(move |to| (from, to))) {
            let rank = u64::from(rank(from, to));
            for (bit, arrivals) in bits[from.index()].iter_mut().enumerate() {
                *arrivals |= SquareSet((rank >> bit & 1) << to.index());
            }
        }
        if let Some(latest) = self.preferences[side].last_mut() {
            latest.quiet_ranks = Some(QuietRanks {
                #[cfg(test)]
                rule: self.installing,
                bits,
                except,
            });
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
