//! Moves worth trying first: the killer, countermove and history heuristics.
//!
//! Cook-checking is mostly refutation: nearly every attack fails, and usually to the defence that
//! beat the same attack in a neighbouring position, or the attack before it. Likewise, the attack
//! that has beaten one defence is often a threat, and beats most others. These are only
//! suggestions. Each is checked for legality and searched like any other move, and the remaining
//! moves follow, so no solution is lost.

use crate::rules::Move;

pub(super) struct Refutations<M> {
    /// There is one table for each number of moves left, which is made when the search first needs
    /// it.
    by_length: Vec<AtLength<M>>,
    /// How often each placement of the defender's units has refuted, by its digest. It is empty
    /// until the first is noted.
    placements: Vec<u32>,
}

struct AtLength<M> {
    by_attack: Box<[Option<M>; 4096]>,
    latest: [Option<M>; 2],
    /// The last two attacks that have won.
    wins: [Option<M>; 2],
}

fn slot(attack: impl Move) -> usize {
    attack.departure().index() * 64 + attack.arrival().index()
}

const PLACEMENT_BITS: u32 = 13;

fn slot_of_placement(digest: u64) -> usize {
    (digest.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - PLACEMENT_BITS)) as usize
}

#[inline(always)]
fn put_first<M: Move>(latest: &mut [Option<M>; 2], played: M) {
    if latest[0] != Some(played) {
        *latest = [Some(played), latest[0]];
    }
}

impl<M: Move> Refutations<M> {
    /// Longer searches share the last table.
    const MOST_TABLES: usize = 12;

    pub(super) fn new() -> Refutations<M> {
        Refutations { by_length: vec![], placements: vec![] }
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
        let blank =
            || AtLength { by_attack: Box::new([None; 4096]), latest: [None; 2], wins: [None; 2] };
        self.by_length.resize_with(Self::index(length) + 1, blank);
    }

    #[inline(always)]
    fn at_length(&mut self, length: u16) -> &mut AtLength<M> {
        if self.by_length.len() <= Self::index(length) {
            self.reach(length);
        }
        &mut self.by_length[Self::index(length)]
    }

    #[inline(always)]
    pub(super) fn note(&mut self, attack: M, length: u16, defence: M) {
        let known = self.at_length(length);
        known.by_attack[slot(attack)] = Some(defence);
        put_first(&mut known.latest, defence);
    }

    pub(super) fn note_win(&mut self, attack: M, length: u16) {
        put_first(&mut self.at_length(length).wins, attack);
    }

    /// Brings the attacks that have lately won at this length to the front.
    #[inline(always)]
    pub(super) fn order_attacks(&self, attacks: &mut [M], length: u16) {
        let Some(known) = self.by_length.get(Self::index(length)) else { return };
        for win in [known.wins[1], known.wins[0]] {
            if let Some(index) = attacks.iter().position(|&attack| Some(attack) == win) {
                attacks[..=index].rotate_right(1);
            }
        }
    }

    pub(super) fn note_placement(&mut self, digest: u64) {
        self.placements.resize(1 << PLACEMENT_BITS, 0);
        let count = &mut self.placements[slot_of_placement(digest)];
        *count = count.saturating_add(1);
    }

    /// The binary logarithm of how often a placement has refuted. The more the defender keeps to the
    /// same placements, the more often different orders of the attacker's moves meet in one position.
    pub(super) fn familiarity(&self, digest: u64) -> i32 {
        let count = self.placements.get(slot_of_placement(digest));
        count.map_or(0, |count| count.saturating_add(1).ilog2() as i32)
    }
}
