//! Defences worth trying first: the killer and countermove heuristics.
//!
//! Cook-checking is mostly refutation: nearly every attack fails, and usually to the defence that
//! beat the same attack in a neighbouring position, or the attack before it. These are only
//! suggestions. Each is checked for legality and searched like any other move, and the remaining
//! defences follow, so no solution is lost.

use crate::rules::Move;

pub(super) struct Refutations<M> {
    /// There is one table for each number of moves left, which is made when the search first needs
    /// it.
    by_length: Vec<AtLength<M>>,
}

struct AtLength<M> {
    by_attack: Box<[Option<M>; 4096]>,
    latest: [Option<M>; 2],
}

fn slot(attack: impl Move) -> usize {
    attack.departure().index() * 64 + attack.arrival().index()
}

impl<M: Move> Refutations<M> {
    /// Longer searches share the last table.
    const MOST_TABLES: usize = 12;

    pub(super) fn new() -> Refutations<M> {
        Refutations { by_length: vec![] }
    }

    fn index(length: u16) -> usize {
        usize::from(length - 1).min(Self::MOST_TABLES - 1)
    }

    /// The defences to try against an attack. The likeliest comes first, and none comes twice.
    #[inline]
    pub(super) fn against(&self, attack: M, length: u16) -> [Option<M>; 3] {
        let Some(known) = self.by_length.get(Self::index(length)) else { return [None; 3] };
        let best = known.by_attack[slot(attack)];
        let [latest, earlier] = known.latest.map(|other| other.filter(|_| other != best));
        [best, latest, earlier]
    }

    #[cold]
    fn reach(&mut self, length: u16) {
        let blank = || AtLength { by_attack: Box::new([None; 4096]), latest: [None; 2] };
        self.by_length.resize_with(Self::index(length) + 1, blank);
    }

    #[inline(always)]
    pub(super) fn note(&mut self, attack: M, length: u16, defence: M) {
        if self.by_length.len() <= Self::index(length) {
            self.reach(length);
        }
        let known = &mut self.by_length[Self::index(length)];
        known.by_attack[slot(attack)] = Some(defence);
        if known.latest[0] != Some(defence) {
            known.latest = [Some(defence), known.latest[0]];
        }
    }
}
