//! Which defence to try first. Every defence is tried in the end, so no solution is lost.
//!
//! A guess is a defence that is played before the list is made. It could refute a true key only by
//! being illegal, so the game tests its legality in the position at hand.

use std::cmp::Reverse;

use super::Battle;
use crate::pruning::Pruning;
use crate::shortcuts::Searchable;

/// Up to this length, guesses are tried before any list is made. No search so short pauses, unless
/// an umpire lets the attacker try again.
const GUESSES_UP_TO: u16 = 3;
/// From this length on, it pays to look up every defence in the table.
const LOOKS_UP_FROM: u16 = 4;
/// These are added to the ranks of the remembered defences, the likeliest first.
const BONUSES: [i32; 3] = [60, 60, 30];

/// What looking up the defences in the table has shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TableLookup {
    Nothing,
    /// The table knows that a defence refutes.
    Refutation,
}

impl<G: Searchable> Battle<'_, G> {
    #[inline(always)]
    fn guesses_at(&self, length: u16) -> bool {
        length <= GUESSES_UP_TO
            && self.context.prunings.has(Pruning::Guesses)
            && !self.context.aim.game.has_umpire()
    }

    /// Near the leaves, tries the remembered defences without listing the others. Before those
    /// come checks, which leave the attacker few moves.
    #[inline(always)]
    pub(super) fn is_refuted_as_before(
        &mut self,
        at: &G::Position,
        attack: G::Move,
        length: u16,
    ) -> bool {
        if !self.guesses_at(length) || !self.context.prunings.has(Pruning::Refutations) {
            return false;
        }
        let game = &self.context.aim.game;
        let mut refutes = |defence, next: &G::Position| {
            matches!(self.refutes(at, defence, next, length, &[]), Ok(true))
        };
        if length == GUESSES_UP_TO && game.any_ready_check(at, &mut refutes) {
            return true;
        }
        for defence in self.refutations.against(attack, length).into_iter().flatten() {
            if let Some(next) = game.replay(at, defence)
                && matches!(self.refutes(at, defence, &next, length, &[]), Ok(true))
            {
                self.refutations.note(attack, length, defence);
                return true;
            }
        }
        false
    }

    /// Sorts the listed defences with the likeliest refutation first, unless the table knows a
    /// refutation already.
    pub(super) fn order_defences(
        &mut self,
        at: &G::Position,
        first: usize,
        attack: G::Move,
        length: u16,
    ) -> TableLookup {
        if !self.context.prunings.has(Pruning::Refutations) || self.context.moves.len() < first + 2
        {
            return TableLookup::Nothing;
        }
        self.ranked.clear();
        for index in first..self.context.moves.len() {
            let defence = self.context.moves[index];
            let known =
                (length >= LOOKS_UP_FROM).then(|| self.is_known_to_refute(at, defence, length));
            match known.flatten() {
                Some(true) => return TableLookup::Refutation,
                Some(false) => self.ranked.push((Reverse(i32::MIN), defence)),
                None => self.ranked.push((Reverse(0), defence)),
            }
        }
        let (game, remembered) = (&self.context.aim.game, self.refutations.against(attack, length));
        let has_guessed = self.guesses_at(length) && !self.is_restricted;
        for (Reverse(rank), defence) in self.ranked.iter_mut().filter(|it| it.0.0 == 0) {
            let place = remembered.iter().position(|each| *each == Some(*defence));
            let own = || if length > 2 || G::IS_SLOW { game.defence_rank(at, *defence) } else { 0 };
            *rank = match place {
                Some(_) if has_guessed => i32::MIN,
                _ => own() + place.map_or(0, |place| BONUSES[place]),
            };
        }
        self.ranked.sort_by_key(|(rank, _)| *rank);
        self.context.moves.truncate(first);
        self.context.moves.extend(self.ranked.iter().map(|(_, defence)| *defence));
        TableLookup::Nothing
    }

    #[inline(always)]
    fn is_known_to_refute(&self, at: &G::Position, defence: G::Move, length: u16) -> Option<bool> {
        let aim = self.context.aim;
        let next = aim.game.play(at, defence)?;
        let left = self.left_after(&next, length);
        let known = self.context.probe(self.key(&next, left));
        if known.fails_within >= left {
            let reaches_goal = self.shape.is_self() && aim.is_reached(at, defence, &next);
            (!reaches_goal).then_some(true)
        } else {
            (1..=left).contains(&known.wins_within).then_some(false)
        }
    }
}
