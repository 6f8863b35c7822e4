//! Direct, self and reflex play: an AND/OR search.
//!
//! Lengths count the attacker's moves. With the defender to move, the count still includes the
//! attack that was just played.
//!
//! Each position is tried with short lengths before the full one, because a weak defence usually
//! allows a quick win. A win in fewer moves is a win, and the full length is always tried last,
//! so this loses nothing. `exact-` stipulations go without.

mod estimates;
mod order;
mod proof_numbers;
mod restricted;
#[cfg(test)]
mod tests;

use order::{Ranked, TableLookup};
use rustc_hash::FxHashSet;

use super::context::{Level, Node, Paused, SearchContext, Searcher};
use super::refutations::Refutations;
use crate::board::Key;
use crate::limits;
use crate::pruning::Pruning;
use crate::rules::{Goal, Move};
use crate::search::SolutionSink;
use crate::shortcuts::Searchable;
use crate::stipulation::{BattleShape, DefenderGoal, Restrictions};

/// The search of battle play for one thread.
pub(crate) struct Battle<'a, G: Searchable> {
    pub(crate) context: SearchContext<'a, G>,
    pub(crate) shape: BattleShape,
    /// Here `non_trivial` counts the defences that the current line may still allow.
    restrictions: Restrictions,
    is_restricted: bool,
    refutations: Refutations<G::Move>,
    /// A buffer for sorting defences, which is kept to avoid allocations.
    ranked: Vec<Ranked<G::Move>>,
}

/// How things stand after an attack, before any defence is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Won,
    Lost,
    Open,
}

impl<'a, G: Searchable> Searcher<'a, G> for Battle<'a, G> {
    fn context(&mut self) -> &mut SearchContext<'a, G> {
        &mut self.context
    }
}

impl<'a, G: Searchable> Battle<'a, G> {
    pub(crate) fn new(
        context: SearchContext<'a, G>,
        shape: BattleShape,
        restrictions: Restrictions,
    ) -> Battle<'a, G> {
        Battle {
            context,
            shape,
            restrictions,
            is_restricted: restrictions.any(),
            refutations: Refutations::new(),
            ranked: vec![],
        }
    }

    /// Tries every first move at every length of the cursor's first level, and reports each key
    /// with the length at which it was found.
    pub(crate) fn find_keys(
        &mut self,
        at: &G::Position,
        mut cursor: &[Level],
        found: &mut dyn SolutionSink<G>,
    ) -> Result<(), Paused> {
        if self.fails_by_reflex(at) {
            return Ok(());
        }
        let (last, mut keys) = (cursor[0].last_length, FxHashSet::default());
        for length in cursor[0].length..=last {
            let outcome = limits::attempt(|| {
                let first = self.context.list_moves(at);
                let node = Node { at, first, cursor, lengths: (length, last), may_pause: true };
                self.any_move(node, |battle, attack, next, below| {
                    let is_known = keys.contains(&attack.id());
                    if !is_known && battle.attack_wins(at, attack, next, length, below)? {
                        found.add(length, &[attack], &mut battle.context.budget);
                        keys.insert(attack.id());
                    }
                    Ok(false)
                })
            });
            let fresh = [Level::fresh(length, last)];
            let place = if cursor.is_empty() { &fresh } else { cursor };
            outcome.unwrap_or_else(|shortage| Err(self.context.stop_at(place, shortage)))?;
            cursor = &[];
        }
        Ok(())
    }

    /// In reflex play an attacker who can reach the goal has to, and so fails.
    pub(crate) fn fails_by_reflex(&self, at: &G::Position) -> bool {
        self.shape.is_reflex && self.context.aim.can_reach(at)
    }

    /// Whether the attacker, to move, wins within `length`.
    #[inline]
    pub(crate) fn wins(
        &mut self,
        at: &G::Position,
        length: u16,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        match cursor {
            [] if length == 1 && !G::IS_SLOW => Ok(self.wins_at_once(at)),
            [] => self.wins_using_table(at, length),
            _ => self.wins_after_pause(at, length, cursor),
        }
    }

    /// [`Battle::wins`] for a position below the slice's own in which an earlier run has paused.
    /// No other slice has any of its moves, so those that the cursor calls done have failed.
    #[cold]
    fn wins_after_pause(
        &mut self,
        at: &G::Position,
        length: u16,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        let wins = self.wins_by_a_move_left(at, cursor)?;
        if self.context.trusts_cursor {
            self.note(at, length, wins.then_some(length));
        }
        Ok(wins)
    }

    /// Stores that the attacker, to move, wins in so many moves, or else fails within `length`.
    fn note(&mut self, at: &G::Position, length: u16, won_in: Option<u16>) {
        let key = self.key(at, length);
        let known = self.context.probe(key);
        self.context.store(key, known.with_outcome(length, won_in));
    }

    /// Whether the attacker, to move, wins by one of the moves or lengths that `cursor` leaves.
    /// Other slices may own the other moves, so the outcome must not go into the table.
    pub(crate) fn wins_by_a_move_left(
        &mut self,
        at: &G::Position,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        let (length, last) = (cursor[0].length, cursor[0].last_length);
        Ok(self.any_attack(at, (length, last), cursor)?
            || length < last && self.deepen(at, length, last)?.is_some())
    }

    /// The fewest moves in which the attacker, to move, wins, if there are at most `most`.
    pub(crate) fn quickest(&mut self, at: &G::Position, most: u16) -> Result<Option<u16>, Paused> {
        for length in if self.shape.exact { most.max(1) } else { 1 }..=most {
            if self.wins(at, length, &[])? {
                return Ok(Some(length));
            }
        }
        Ok(None)
    }

    /// Whether the attacker, to move, wins with one move.
    #[inline]
    fn wins_at_once(&self, at: &G::Position) -> bool {
        let aim = self.context.aim;
        if self.fails_by_reflex(at) {
            return false;
        }
        self.shape.attacker_may_reach && aim.can_reach(at)
            || match self.shape.defender {
                DefenderGoal::Never => false,
                DefenderGoal::Compelled => aim.any_compelling(aim.goal, at, |_, _| true),
                DefenderGoal::Obliged => {
                    limits::work(32);
                    aim.game.any_successor(at, |_, next| aim.can_reach(next))
                }
            }
    }

    /// The table's key for a position in which the attacker is to move and has `length` moves.
    #[inline(always)]
    pub(crate) fn key(&self, at: &G::Position, length: u16) -> Key {
        let key = self.context.aim.game.key(at);
        let key = if self.shape.exact { key.with(length.into()) } else { key };
        if self.is_restricted { self.qualify(key) } else { key }
    }

    /// [`Battle::wins`] for a position that is searched whole, and so can use the table.
    fn wins_using_table(&mut self, at: &G::Position, length: u16) -> Result<bool, Paused> {
        let key = self.key(at, length);
        let known = self.context.probe(key);
        if known.fails_within >= length || (1..=length).contains(&known.wins_within) {
            return Ok(known.fails_within < length);
        }
        let won_at = if self.fails_by_reflex(at) {
            None
        } else {
            self.deepen(at, known.fails_within, length)?
        };
        self.context.store(key, known.with_outcome(length, won_at));
        Ok(won_at.is_some())
    }

    /// Tries lengths beyond `failed`, `last` among them, and returns the first that wins.
    fn deepen(&mut self, at: &G::Position, failed: u16, last: u16) -> Result<Option<u16>, Paused> {
        // A restriction may forbid at one length what it allows at a shorter one.
        let stepwise = !self.shape.exact
            && (self.is_restricted || self.context.prunings.has(Pruning::Deepening));
        // Length 1 is skipped where possible, since the filters for two moves find those wins too
        // and cost little more.
        let least = if G::IS_SLOW || self.is_restricted { 1 } else { last.min(2) };
        for length in if stepwise { least.max(failed + 1) } else { last }..=last {
            let wins = match length {
                1 if !self.context.aim.game.has_umpire() => self.wins_at_once(at),
                _ => self.any_attack(at, (length, last), &[])?,
            };
            if wins {
                return Ok(Some(length));
            }
        }
        Ok(None)
    }

    fn any_attack(
        &mut self,
        at: &G::Position,
        lengths: (u16, u16),
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        let (first, length, aim) = (self.context.moves.len(), lengths.0, self.context.aim);
        let (moves, is_twomover) = (&mut self.context.moves, length == 2 && aim.goal == Goal::Mate);
        match (self.shape.defender, self.shape.attacker_may_reach) {
            (DefenderGoal::Never, _) if is_twomover => aim.game.twomover_candidates(at, moves),
            (DefenderGoal::Compelled, false) if is_twomover => {
                aim.game.selfmate_candidates(at, moves)
            }
            _ => aim.game.candidates(at, moves),
        }
        if self.context.prunings.has(Pruning::Refutations) {
            self.refutations.order_attacks(&mut self.context.moves[first..], length);
        }
        let node = Node { at, first, cursor, lengths, may_pause: length > 2 };
        self.any_move(
            node,
            #[inline(always)]
            |battle, attack, next, below| {
                let wins = battle.attack_wins(at, attack, next, length, below)?;
                if wins {
                    battle.refutations.note_win(attack, length);
                }
                Ok(wins)
            },
        )
    }

    /// Whether `attack`, which leads from `at` to `next`, wins within `length` against every
    /// defence.
    #[inline(always)]
    pub(crate) fn attack_wins(
        &mut self,
        at: &G::Position,
        attack: G::Move,
        next: &G::Position,
        length: u16,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        if self.is_restricted {
            return self.restricted_attack_wins((at, attack, next), length, cursor);
        }
        // An attack that has a refutation cannot be mate. So in a directmate the known refutations
        // are tried first, which usually saves the test for mate.
        let early = length > 1 && self.shape.is_direct() && self.context.aim.goal == Goal::Mate;
        if early && self.is_refuted_as_before(next, attack, length) {
            return Ok(false);
        }
        Ok(match self.standing(at, attack, next, length) {
            Standing::Open => {
                (early || !self.is_refuted_as_before(next, attack, length))
                    && !self.defends(next, attack, length, cursor)?
            }
            settled => settled == Standing::Won,
        })
    }

    /// Whether the goal counts with `length` moves left. Under `exact-`, a move that reaches it too
    /// early is a move like any other.
    pub(crate) fn goal_counts_at(&self, length: u16) -> bool {
        length == 1 || !self.shape.exact
    }

    pub(crate) fn reaches_goal(
        &self,
        at: &G::Position,
        attack: G::Move,
        next: &G::Position,
        length: u16,
    ) -> bool {
        self.shape.attacker_may_reach
            && self.goal_counts_at(length)
            && self.context.aim.is_reached(at, attack, next)
    }

    #[inline]
    pub(crate) fn standing(
        &self,
        at: &G::Position,
        attack: G::Move,
        next: &G::Position,
        length: u16,
    ) -> Standing {
        let aim = self.context.aim;
        let is_won = self.reaches_goal(at, attack, next, length)
            || match self.shape.defender {
                DefenderGoal::Never => false,
                DefenderGoal::Compelled => length == 1 && aim.must_reach(next),
                DefenderGoal::Obliged => self.goal_counts_at(length) && aim.can_reach(next),
            };
        match (is_won, length) {
            (true, _) => Standing::Won,
            (false, 1) if !aim.game.has_umpire() => Standing::Lost,
            (false, _) => Standing::Open,
        }
    }

    /// Whether the defender, to move after `attack`, has a refutation. Having no legal move, as in
    /// stalemate, refutes the attack too.
    pub(crate) fn defends(
        &mut self,
        at: &G::Position,
        attack: G::Move,
        length: u16,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        limits::work(16);
        let first = self.context.list_moves(at);
        if self.order_defences(at, first, attack, length) == TableLookup::Refutation
            && cursor.is_empty()
        {
            self.context.moves.truncate(first);
            return Ok(true);
        }
        let mut has_move = !cursor.is_empty();
        let node = Node { at, first, cursor, lengths: (length, length), may_pause: length > 3 };
        let refuted = self.any_move(node, |battle, defence, next, below| {
            has_move = true;
            let refutes = battle.refutes(at, defence, next, length, below)?;
            if refutes && battle.context.prunings.has(Pruning::Refutations) {
                battle.note_refutation((attack, defence), next, length);
            }
            Ok(refutes)
        })?;
        Ok(refuted || !has_move)
    }

    /// Whether `defence`, which leads from `at` to `next`, refutes an attack of this `length`.
    #[inline(always)]
    pub(crate) fn refutes(
        &mut self,
        at: &G::Position,
        defence: G::Move,
        next: &G::Position,
        length: u16,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        if self.shape.is_self() && self.context.aim.is_reached(at, defence, next) {
            return Ok(self.shape.exact && length > 1);
        }
        let left = self.left_after(next, length);
        Ok(left == 0 || self.lacks_mating_piece(next) || !self.wins(next, left, cursor)?)
    }

    /// How many moves the attacker has left after the defence that has led to `at`.
    #[inline(always)]
    pub(crate) fn left_after(&self, at: &G::Position, length: u16) -> u16 {
        length - u16::from(!self.context.aim.game.is_retry(at))
    }
}
