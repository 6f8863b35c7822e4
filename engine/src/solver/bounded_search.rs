//! Small questions about battle play, whose answers explain a verdict and never decide one.
//!
//! They are asked where verdicts are made, so each gets a fixed number of steps. That bounds its
//! time, and makes the answer the same on every machine.

use crate::limits::Memory;
use crate::rules::{Move, MoveId};
use crate::search::{Battle, Budget, Paused, Standing};
use crate::shortcuts::Searchable;
use crate::solver::Engine;

/// The table and the number of steps for such questions.
pub(crate) struct BoundedSearch {
    memory: Memory,
    steps: u64,
}

impl BoundedSearch {
    /// A step of orthodox play takes some microseconds, and a fairy one this many times as long.
    const SLOWNESS: u64 = 50;

    /// Each question may take this many orthodox steps.
    pub(crate) fn new(steps: u64) -> BoundedSearch {
        BoundedSearch { memory: Memory::new(4 << 20), steps }
    }

    /// Hands `question` a search, and the attacker's moves that are left after `plies`.
    fn ask<G: Searchable, T>(
        &self,
        engine: &Engine<G>,
        plies: usize,
        question: impl FnOnce(&mut Battle<G>, u16) -> Result<T, Paused>,
    ) -> Result<T, Paused> {
        let shape = engine.shape.as_battle().ok_or(Paused)?;
        let left = shape.moves.saturating_sub((plies / 2) as u16);
        let steps = if G::IS_SLOW { self.steps / BoundedSearch::SLOWNESS } else { self.steps };
        let context = engine.context(&self.memory, Budget::default().for_steps(steps));
        let mut battle = Battle::new(context, shape, engine.task.restrictions);
        let answer = if left > 0 { question(&mut battle, left) } else { Err(Paused) };
        answer.and_then(|it| if engine.aim.game.is_undecided() { Err(Paused) } else { Ok(it) })
    }

    /// A defence that refutes `attack`, which is played after `plies` half moves.
    pub(crate) fn refutation<G: Searchable>(
        &self,
        engine: &Engine<G>,
        plies: usize,
        (at, attack, next): (&G::Position, G::Move, &G::Position),
    ) -> Result<Option<MoveId>, Paused> {
        self.ask(engine, plies, |battle, length| {
            if battle.standing(at, attack, next, length) == Standing::Won {
                return Ok(None);
            }
            for (defence, after) in engine.aim.game.legal_moves(next) {
                if battle.refutes(next, defence, &after, length, &[])? {
                    return Ok(Some(defence.id()));
                }
            }
            Ok(None)
        })
    }

    /// The attacks that win soonest in `at`, which is reached after `plies` half moves.
    pub(crate) fn quickest_wins<G: Searchable>(
        &self,
        engine: &Engine<G>,
        plies: usize,
        at: &G::Position,
    ) -> Result<Vec<MoveId>, Paused> {
        self.ask(engine, plies, |battle, most| {
            let mut winning = vec![];
            if let Some(length) = battle.quickest(at, most)? {
                for (attack, next) in engine.aim.game.legal_moves(at) {
                    if battle.attack_wins(at, attack, &next, length, &[])? {
                        winning.push(attack.id());
                    }
                }
            }
            Ok(winning)
        })
    }
}
