//! Which defence to try first. Every defence is tried in the end, so no solution is lost.
//!
//! A guess is a defence that is played before the list is made. It could refute a true key only by
//! being illegal, so the game tests its legality in the position at hand.

use std::cmp::Reverse;

use super::Battle;
use crate::board::Key;
use crate::pruning::Pruning;
use crate::shortcuts::Searchable;

/// Up to this length, guesses are tried before any list is made. No search so short pauses, unless
/// an umpire lets the attacker try again.
const GUESSES_UP_TO: u16 = 3;
/// From this length on, it pays to look up every defence in the table, and to rank it with care.
const LOOKS_UP_FROM: u16 = 4;
/// At shorter lengths, these are added to the ranks of the remembered defences, the likeliest first.
const BONUSES: [i32; 3] = [60, 60, 30];

/// This is added to the rank of a defence that has refuted the attack at one move less.
const HAS_HELD: i32 = 5;
/// This is added for each step of [`super::Refutations::familiarity`].
const IS_FAMILIAR: i32 = 4;

/// A defence that is being ranked.
pub(super) struct Ranked<M> {
    rank: i32,
    defence: M,
    /// The key of the position after it, and the moves that the attacker has left there.
    leads_to: Option<(Key, u16)>,
}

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
        let unranked = |defence| Ranked { rank: 0, defence, leads_to: None };
        self.ranked.clear();
        self.ranked.extend(self.context.moves[first..].iter().copied().map(unranked));
        if length < LOOKS_UP_FROM {
            self.rank_quickly(at, attack, length);
        } else if self.look_up_defences(at, length) == TableLookup::Refutation {
            return TableLookup::Refutation;
        } else {
            self.rank_with_care(at, length);
        }
        self.ranked.sort_by_key(|it| Reverse(it.rank));
        self.context.moves.truncate(first);
        self.context.moves.extend(self.ranked.iter().map(|it| it.defence));
        TableLookup::Nothing
    }

    fn rank_quickly(&mut self, at: &G::Position, attack: G::Move, length: u16) {
        let (game, remembered) = (&self.context.aim.game, self.refutations.against(attack, length));
        let has_guessed = self.guesses_at(length) && !self.is_restricted;
        for Ranked { rank, defence, .. } in &mut self.ranked {
            let place = remembered.iter().position(|each| *each == Some(*defence));
            let own = || if length > 2 || G::IS_SLOW { game.defence_rank(at, *defence) } else { 0 };
            *rank = match place {
                Some(_) if has_guessed => i32::MIN,
                _ => own() + place.map_or(0, |place| BONUSES[place]),
            };
        }
    }

    fn rank_with_care(&mut self, at: &G::Position, length: u16) {
        let game = &self.context.aim.game;
        for it in self.ranked.iter_mut().filter(|it| it.rank != i32::MIN) {
            it.rank += game.deep_defence_rank(at, it.defence, length);
        }
    }

    /// Ranks the defences by what is known of the positions after them. One that is known to lose
    /// gets the lowest rank.
    fn look_up_defences(&mut self, at: &G::Position, length: u16) -> TableLookup {
        let (aim, is_self) = (self.context.aim, self.shape.is_self());
        for index in 0..self.ranked.len() {
            let defence = self.ranked[index].defence;
            let Some(next) = &aim.game.play(at, defence) else { continue };
            let left = self.left_after(next, length);
            let placement = aim.game.placement_of_mover(next);
            let rank = IS_FAMILIAR * placement.map_or(0, |it| self.refutations.familiarity(it));
            let leads_to = Some((self.key(next, left), left));
            self.ranked[index] = Ranked { rank, defence, leads_to };
        }
        self.context.notes.fetch(self.ranked.iter().filter_map(|it| Some(it.leads_to?.0)));
        for Ranked { rank, defence, leads_to } in &mut self.ranked {
            let Some((key, left)) = *leads_to else { continue };
            let known = self.context.probe(key);
            let reaches_goal = |next| aim.is_reached(at, *defence, &next);
            if (1..=left).contains(&known.wins_within) {
                *rank = i32::MIN;
            } else if known.fails_within + 1 == left {
                *rank += HAS_HELD;
            } else if known.fails_within >= left
                && !(is_self && aim.game.play(at, *defence).is_some_and(reaches_goal))
            {
                return TableLookup::Refutation;
            }
        }
        TableLookup::Nothing
    }

    /// Remembers that `defence`, which leads to `next`, has refuted `attack`.
    #[inline(always)]
    pub(super) fn note_refutation(
        &mut self,
        (attack, defence): (G::Move, G::Move),
        next: &G::Position,
        length: u16,
    ) {
        self.refutations.note(attack, length, defence);
        if length >= LOOKS_UP_FROM
            && let Some(placement) = self.context.aim.game.placement_of_mover(next)
        {
            self.refutations.note_placement(placement);
        }
    }
}
