//! Looks for keys by proof numbers, and so reaches lengths that the full search cannot.
//!
//! A position's *proof number* estimates the work that is left to show that the attacker wins, and
//! its *disproof number* the work to show the opposite. The search always goes on where a proof is
//! nearest, so it prefers attacks that leave few defences, whatever their kind. It runs depth first
//! within limits on both numbers (Nagai's df-pn), and widens the limits generously so that it does
//! not swing between two moves (Pawlewicz and Lew).
//!
//! The numbers only steer. A position counts as won or lost by the same rules as in the full
//! search, and only if all the moves that matter have been decided, so the outcomes are facts for
//! the transposition table. Every move uses up some of the length, so no position depends on itself.

use super::estimates::{Estimates, Numbers};
use super::{Battle, Standing};
use crate::board::Key;
use crate::limits::{self, Held};
use crate::rules::Move;
use crate::search::{Level, Paused, SolutionSink};
use crate::shortcuts::Searchable;

/// Up to this length a position is searched in full, which is quicker than keeping its numbers.
const SEARCHED_IN_FULL: u16 = 3;
/// In any other new position, a win of this length is looked for at once.
const QUICK_WIN: u16 = 2;

/// A move, and how things stand after it.
struct Branch<G: Searchable> {
    played: G::Move,
    next: G::Position,
    numbers: Numbers,
}

/// A battle search together with the numbers that it has worked out so far.
struct ProofSearch<'a, 'b, G: Searchable> {
    battle: &'b mut Battle<'a, G>,
    estimates: &'b mut Estimates,
}

impl<G: Searchable> Battle<'_, G> {
    /// Reports the keys among the moves that `level` leaves, the easiest first. Each comes with the
    /// length of its proof, which need not be the shortest, and is at least the level's own length.
    ///
    /// The cursor of a pause names only the first moves that are decided. The numbers stay beside
    /// the table, and a search that does not find them there works them out again.
    pub(crate) fn hunt_keys(
        &mut self,
        at: &G::Position,
        level: &Level,
        found: &mut dyn SolutionSink<G>,
    ) -> Result<(), Paused> {
        // An umpire lets the attacker try again, so that a move need not use up any length.
        if self.context.aim.game.has_umpire() {
            return Ok(());
        }
        let (mut estimates, mut level) = (Estimates::resume(&self.context.notes), level.clone());
        let mut search = ProofSearch { battle: self, estimates: &mut estimates };
        let outcome = limits::attempt(|| search.first_moves(at, &mut level, found));
        if !matches!(outcome, Ok(Ok(()))) && !self.context.aim.game.is_undecided() {
            estimates.shelve(&self.context.notes);
        }
        match outcome {
            Ok(outcome) => outcome.map_err(|Paused| self.context.fall_back_to(&[level])),
            Err(shortage) => Err(self.context.stop_at(&[level], shortage)),
        }
    }
}

impl<G: Searchable> ProofSearch<'_, '_, G> {
    fn first_moves(
        &mut self,
        at: &G::Position,
        level: &mut Level,
        found: &mut dyn SolutionSink<G>,
    ) -> Result<(), Paused> {
        if self.battle.fails_by_reflex(at) {
            return Ok(());
        }
        let mut attacks = self.attacks(at, level.last_length);
        let _held = Held::new(size_of_val(&attacks[..]));
        attacks.retain(|attack| !level.is_done(attack.played.id()));
        while let Some((index, runner_up)) = least(&attacks, |it| it.proof) {
            let Branch { played, next, numbers } = &mut attacks[index];
            if !numbers.is_decided() {
                let limits = Numbers::open(widened(runner_up), Numbers::INFINITE);
                *numbers = self.defender_to_move(next, level.last_length, limits)?;
                continue;
            }
            if let Some(length) = numbers.wins_within() {
                let budget = &mut self.battle.context.budget;
                found.add(length.max(level.length), &[*played], budget);
                // A key is worth telling at once.
                budget.exhaust();
            }
            level.done.insert(level.done.partition_point(|&id| id < played.id()), played.id());
            attacks.remove(index);
        }
        Ok(())
    }

    /// Works on a position until one of its numbers has reached its limit.
    fn attacker_to_move(
        &mut self,
        at: &G::Position,
        length: u16,
        limits: Numbers,
    ) -> Result<Numbers, Paused> {
        let mut attacks = self.attacks(at, length);
        let _held = Held::new(size_of_val(&attacks[..]));
        let mut is_paused = false;
        let numbers = loop {
            let Some((index, runner_up)) = least(&attacks, |it| it.proof) else {
                break Numbers::LOST;
            };
            let disproof = total(&attacks, |it| it.disproof);
            let Branch { next, numbers: best, .. } = &mut attacks[index];
            let numbers =
                if best.is_decided() { *best } else { Numbers::open(best.proof, disproof) };
            if is_paused || numbers.reach(limits) {
                break numbers;
            }
            let below = Numbers::open(
                limits.proof.min(widened(runner_up)),
                limits.disproof - disproof + best.disproof,
            );
            match self.defender_to_move(next, length, below) {
                Ok(numbers) => *best = numbers,
                Err(Paused) => is_paused = true,
            }
        };
        if numbers.is_decided() {
            self.battle.note(at, length, numbers.wins_within());
        }
        self.estimates.put(self.key(at, length), numbers);
        if is_paused { Err(Paused) } else { Ok(numbers) }
    }

    /// Like [`ProofSearch::attacker_to_move`], for the position after an attack.
    fn defender_to_move(
        &mut self,
        at: &G::Position,
        length: u16,
        limits: Numbers,
    ) -> Result<Numbers, Paused> {
        let mut defences = self.defences(at, length)?;
        let _held = Held::new(size_of_val(&defences[..]));
        let mut is_paused = self.battle.context.budget.spend();
        let numbers = loop {
            // Having no legal move refutes the attack too.
            let Some((index, runner_up)) = least(&defences, |it| it.disproof) else {
                break Numbers::LOST;
            };
            let proof = total(&defences, |it| it.proof);
            if proof == 0 {
                let longest = defences.iter().filter_map(|it| it.numbers.wins_within()).max();
                break self.won(longest.unwrap_or(0) + 1, length);
            }
            let Branch { next, numbers: best, .. } = &mut defences[index];
            let numbers =
                if best.is_decided() { *best } else { Numbers::open(proof, best.disproof) };
            if is_paused || numbers.reach(limits) {
                break numbers;
            }
            let below = Numbers::open(
                limits.proof - proof + best.proof,
                limits.disproof.min(widened(runner_up)),
            );
            match self.attacker_to_move(next, length - 1, below) {
                Ok(numbers) => *best = numbers,
                Err(Paused) => is_paused = true,
            }
        };
        self.estimates.put(self.key(at, length), numbers);
        if is_paused { Err(Paused) } else { Ok(numbers) }
    }

    fn attacks(&self, at: &G::Position, length: u16) -> Vec<Branch<G>> {
        let mut attacks = self.branches(at, length);
        for Branch { played, next, numbers } in &mut attacks {
            *numbers = match self.battle.standing(at, *played, next, length) {
                Standing::Won => self.won(1, length),
                Standing::Lost => Numbers::LOST,
                Standing::Open => self
                    .estimates
                    .get(self.key(next, length))
                    .unwrap_or_else(|| self.after_new_attack(next)),
            };
        }
        attacks
    }

    /// The numbers of an attack that has not been searched yet. A flight counts for several
    /// defences, since it is the likeliest of them to need a long answer.
    fn after_new_attack(&self, at: &G::Position) -> Numbers {
        let game = &self.battle.context.aim.game;
        let flights = game.count_flights(at) as u32;
        Numbers::open(1 + game.count_moves(at) + 6 * flights, 4)
    }

    /// The legal defences. The list ends early at one that is found to refute.
    fn defences(&mut self, at: &G::Position, length: u16) -> Result<Vec<Branch<G>>, Paused> {
        let (aim, shape, left) = (self.battle.context.aim, self.battle.shape, length - 1);
        let mut defences = self.branches(at, left);
        for (index, Branch { played, next, numbers }) in defences.iter_mut().enumerate() {
            *numbers = if shape.is_self() && aim.is_reached(at, *played, next) {
                if self.battle.goal_counts_at(length) { Numbers::won(0) } else { Numbers::LOST }
            } else if let Some(known) = self.estimates.get(self.key(next, left)) {
                known
            } else {
                let numbers = self.after_new_defence(next, left)?;
                self.estimates.put(self.key(next, left), numbers);
                numbers
            };
            if *numbers == Numbers::LOST {
                defences.truncate(index + 1);
                break;
            }
        }
        Ok(defences)
    }

    /// The numbers of a defence that has not been searched yet. Most defences lose at once, and
    /// would hide how few of them matter.
    fn after_new_defence(&mut self, at: &G::Position, length: u16) -> Result<Numbers, Paused> {
        let known = self.battle.context.probe(self.battle.key(at, length));
        if known.fails_within >= length || self.battle.fails_by_reflex(at) {
            return Ok(Numbers::LOST);
        } else if (1..=length).contains(&known.wins_within) {
            return Ok(Numbers::won(known.wins_within));
        } else if !self.battle.shape.exact
            && length > QUICK_WIN
            && self.battle.wins(at, QUICK_WIN, &[])?
        {
            return Ok(Numbers::won(QUICK_WIN));
        } else if length <= SEARCHED_IN_FULL {
            let wins = self.battle.wins(at, length, &[])?;
            return Ok(if wins { Numbers::won(length) } else { Numbers::LOST });
        }
        let game = &self.battle.context.aim.game;
        // A check to the attacker is about as awkward as a flight.
        let checks = game.in_check(at, game.to_move(at));
        let flights = if checks { 1 } else { game.count_flights(&game.null_move(at)) as u32 };
        Ok(Numbers::open(4 + 4 * flights, 4))
    }

    /// The legal moves, whose numbers at `length` are fetched into the processor's cache meanwhile.
    fn branches(&self, at: &G::Position, length: u16) -> Vec<Branch<G>> {
        let mut branches = Vec::with_capacity(32);
        self.battle.context.aim.game.any_successor(at, |played, next| {
            branches.push(Branch::<G> { played, next: next.clone(), numbers: Numbers::LOST });
            false
        });
        limits::work(4 * branches.len());
        self.estimates.fetch(branches.iter().map(|it| self.key(&it.next, length)));
        branches
    }

    /// A win in `moves`, where `length` were allowed. Under `exact-` it holds at that length alone.
    fn won(&self, moves: u16, length: u16) -> Numbers {
        Numbers::won(if self.battle.shape.exact { length } else { moves })
    }

    fn key(&self, at: &G::Position, length: u16) -> Key {
        self.battle.context.aim.game.key(at).with(length.into())
    }
}

/// The index of the branch with the least number, and the next least number.
fn least<G: Searchable>(
    branches: &[Branch<G>],
    number: impl Fn(Numbers) -> u32,
) -> Option<(usize, u32)> {
    let numbers = || branches.iter().map(|it| number(it.numbers)).enumerate();
    let (best, _) = numbers().min_by_key(|&(_, number)| number)?;
    let others = numbers().filter(|&(index, _)| index != best).map(|(_, number)| number);
    Some((best, others.min().unwrap_or(Numbers::INFINITE)))
}

/// The work of deciding all the branches. It is infinite only in a position that is decided.
fn total<G: Searchable>(branches: &[Branch<G>], number: impl Fn(Numbers) -> u32) -> u32 {
    let sum = branches.iter().map(|it| number(it.numbers)).fold(0, u32::saturating_add);
    sum.min(Numbers::INFINITE - 1)
}

/// The limit for the best move, given the number of the next best.
fn widened(runner_up: u32) -> u32 {
    (runner_up + 1 + runner_up / 4).min(Numbers::INFINITE)
}
