//! Battle play under [`crate::stipulation::Restrictions`]. They never bind the last attack.

use super::{Battle, Standing};
use crate::board::Key;
use crate::search::{Level, Paused};
use crate::shortcuts::Searchable;
use crate::stipulation::{NonTrivial, Restrictions};

impl<G: Searchable> Battle<'_, G> {
    /// Mixes the restrictions into a key, since a result under one set of them does not hold under
    /// another.
    pub(super) fn qualify(&self, key: Key) -> Key {
        let Restrictions { threat, flights, non_trivial, .. } = self.restrictions;
        let limits = [threat, flights, non_trivial.map(|it| it.spare)];
        key.with(
            limits.into_iter().fold(1, |all, it| all << 17 | it.map_or(0, |n| u64::from(n) + 1)),
        )
    }

    #[inline(always)]
    pub(super) fn lacks_mating_piece(&self, at: &G::Position) -> bool {
        self.restrictions.keeps_mating_piece
            && self.context.aim.game.is_bare(at, self.shape.achiever())
    }

    #[inline(never)]
    pub(super) fn restricted_attack_wins(
        &mut self,
        (at, attack, next): (&G::Position, G::Move, &G::Position),
        length: u16,
        cursor: &[Level],
    ) -> Result<bool, Paused> {
        match self.standing(at, attack, next, length) {
            Standing::Open => {}
            settled => return Ok(settled == Standing::Won),
        }
        let before = self.restrictions;
        let admitted = if cursor.is_empty() {
            // Testing the restrictions takes searches of its own, which the cursor cannot describe.
            // After a pause they start again, helped by the table.
            self.admit(next, length).map_err(|Paused| self.context.fall_back_to(&[]))?
        } else {
            // The attack was admitted before the pause. Pausing again here would lose the progress
            // below it, so the soft limit is lifted for the moment.
            let budget = std::mem::take(&mut self.context.budget);
            let admitted = self.count_non_trivial_defences(next, length);
            self.context.budget = budget;
            admitted.map_err(|Paused| self.context.fall_back_to(cursor))?
        };
        let wins = if admitted {
            self.defends(next, attack, length, cursor).map(|it| !it)
        } else {
            Ok(false)
        };
        self.restrictions = before;
        wins
    }

    /// Whether the restrictions allow the attack that has led to `at`. If so, its non-trivial
    /// defences are taken off the number that is still allowed, until [`Battle::restore`].
    pub(crate) fn admit(&mut self, at: &G::Position, length: u16) -> Result<bool, Paused> {
        let (game, Restrictions { threat, flights, .. }) =
            (&self.context.aim.game, self.restrictions);
        if length == 1 {
            return Ok(true);
        } else if self.lacks_mating_piece(at)
            || length > 2 && flights.is_some_and(|most| game.count_flights(at) > most.into())
        {
            return Ok(false);
        }
        if let Some(threat) =
            threat.filter(|&it| it < length && !game.in_check(at, game.to_move(at)))
            && (threat == 0 || !self.wins(&game.null_move(at), threat, &[])?)
        {
            return Ok(false);
        }
        self.count_non_trivial_defences(at, length)
    }

    fn count_non_trivial_defences(
        &mut self,
        at: &G::Position,
        length: u16,
    ) -> Result<bool, Paused> {
        // As in Popeye, a trivial defence may hold out one move longer unless this is self play.
        let grace = u16::from(!self.shape.is_self());
        let limit = self.restrictions.non_trivial.filter(|it| length - grace > it.length);
        let Some(NonTrivial { spare, length: trivial }) = limit else { return Ok(true) };
        let mut left = u32::from(spare) + 1;
        // Most attacks leave too many defences, which shows long before all of them are listed.
        let (aim, mut outcome) = (self.context.aim, Ok(false));
        let is_cut_short = aim.game.any_successor(at, |defence, next| {
            outcome = self.refutes(at, defence, next, trivial + grace + 1, &[]);
            match (outcome, left.checked_sub(1)) {
                (Ok(false), _) => {}
                (Ok(true), Some(fewer)) => left = fewer,
                _ => return true,
            }
            false
        });
        if is_cut_short {
            return outcome.map(|_| false);
        }
        let spare = left.try_into().unwrap_or(u16::MAX);
        self.restrictions.non_trivial = Some(NonTrivial { spare, length: trivial });
        Ok(true)
    }

    pub(crate) fn restrictions(&self) -> Restrictions {
        self.restrictions
    }

    pub(crate) fn restore(&mut self, restrictions: Restrictions) {
        self.restrictions = restrictions;
    }
}
