//! Keeps the nogoods, and finds one that a position contains.
//!
//! They are sorted into a decision tree. A fork asks where one unit stands, and has a further branch
//! for the nogoods in which that unit has no part. So a position follows two branches at most.

use super::super::room::Room;
use super::graph::{GONE, NodeId, Nodes};
use crate::board::{BySide, Side, SquareSet};
use crate::limits;
use crate::plan::material::{MOST_UNITS, UnitSet};

pub(super) type NogoodId = u32;

/// Some units that cannot all complete their routes from where they stand.
#[derive(Clone, Copy)]
pub(super) struct Nogood {
    pub(super) units: UnitSet,
    /// The proof holds if neither side has more spare moves than this.
    pub(super) spare: BySide<u8>,
    /// The proof uses checks across these squares, so it holds only if no other unit can get there.
    pub(super) lines: SquareSet,
    /// The units whose moves those checks forbid.
    pub(super) checked: UnitSet,
    /// The proof uses that this side cannot lose a tempo. It then holds only for exactly so many
    /// spare moves, and only if no other unit can waste an odd number of them.
    pub(super) lacks_tempo: BySide<bool>,
    /// Where its part of [`Nogoods::obstructed`] begins.
    first: u32,
}

impl Nogood {
    pub(super) fn of(units: UnitSet) -> Nogood {
        let (spare, checked) = (BySide([u8::MAX; 2]), UnitSet::default());
        Nogood {
            units,
            spare,
            lines: SquareSet::EMPTY,
            checked,
            lacks_tempo: BySide([false; 2]),
            first: 0,
        }
    }

    /// Whether it holds whatever the other units could do.
    #[inline(always)]
    pub(super) fn is_unconditional(&self) -> bool {
        self.lines.is_empty() && self.lacks_tempo == BySide([false; 2])
    }
}

/// The part of a nogood that is compared with positions.
#[derive(Clone, Copy)]
struct Pattern {
    /// `GONE` stands for a unit that has no part in it.
    nodes: Nodes,
    id: NogoodId,
    units: UnitSet,
    spare: BySide<u8>,
}

impl Pattern {
    #[inline(always)]
    fn fits(&self, nodes: &Nodes, spare: BySide<u8>) -> bool {
        // This has no branches, so that it compiles to a few vector instructions.
        let difference = |unit: usize| (self.nodes[unit] ^ nodes[unit]).min(self.nodes[unit]);
        (0..MOST_UNITS).fold(0, |all, unit| all | difference(unit)) == 0
            && Side::BOTH.into_iter().all(|side| spare[side] <= self.spare[side])
    }
}

/// The root is no fork's branch, so its index stands for a branch that does not exist.
const NO_BRANCH: u32 = 0;

struct Fork {
    unit: u8,
    /// The branch for the patterns in which the unit has no part.
    without: u32,
    /// The branches for the unit's nodes, from node `first` on.
    branches: Vec<u32>,
    first: NodeId,
}

impl Fork {
    fn branch_mut(&mut self, node: NodeId) -> &mut u32 {
        if node == GONE {
            return &mut self.without;
        } else if self.branches.is_empty() {
            self.first = node;
        }
        let below = usize::from(self.first.saturating_sub(node));
        self.branches.splice(..0, std::iter::repeat_n(NO_BRANCH, below));
        self.first = self.first.min(node);
        let index = usize::from(node - self.first);
        self.branches.resize(self.branches.len().max(index + 1), NO_BRANCH);
        &mut self.branches[index]
    }
}

enum Tree {
    Leaf(Vec<Pattern>),
    Fork(Fork),
}

#[derive(Default)]
pub(super) struct Nogoods {
    list: Vec<Nogood>,
    /// For each unit of each nogood, the units whose moves it forbids in the proof before it has
    /// moved itself.
    obstructed: Vec<UnitSet>,
    /// The parts of the decision tree, which name each other by their indices.
    trees: Vec<Tree>,
    /// How many branches the forks have room for.
    branches: usize,
    /// For each unit and node, in how many of the refuted positions the unit stood there.
    frequencies: [Vec<u32>; MOST_UNITS],
    /// How many nogoods there were when the tree was last built anew.
    sorted: usize,
    pub(super) room: Room,
}

impl Nogoods {
    const MOST_IN_LEAF: usize = 15;
    /// More nogoods would make the search slower.
    const MOST: usize = 2_000_000;
    /// What a nogood takes, with its pattern and its share of the tree, in lists that are half empty.
    const BYTES: usize = 400;

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.room.is_full() || self.list.len() >= Nogoods::MOST
    }

    #[inline(always)]
    pub(super) fn get(&self, id: NogoodId) -> &Nogood {
        &self.list[id as usize]
    }

    /// Each unit of a nogood, with the units whose moves it forbids before it has moved itself.
    #[inline(always)]
    pub(super) fn obstructions(&self, nogood: &Nogood) -> impl Iterator<Item = (usize, UnitSet)> {
        nogood.units.zip(self.obstructed[nogood.first as usize..].iter().copied())
    }

    /// One of the [`Nogoods::obstructions`].
    #[inline(always)]
    pub(super) fn obstructed(&self, nogood: &Nogood, unit: usize) -> UnitSet {
        if !nogood.units.has(unit) {
            return UnitSet::default();
        }
        let earlier = nogood.units.among(UnitSet((1 << unit) - 1));
        self.obstructed[nogood.first as usize + usize::from(earlier.size())]
    }

    /// Adds a nogood without units, which [`Nogoods::find`] will not offer.
    pub(super) fn add_unsorted(&mut self, nogood: Nogood) -> NogoodId {
        self.list.push(nogood);
        self.room.grow_to(self.list.len() * Nogoods::BYTES);
        self.list.len() as NogoodId - 1
    }

    pub(super) fn add(
        &mut self,
        nogood: Nogood,
        obstructed: &[UnitSet; MOST_UNITS],
        at: &Nodes,
    ) -> NogoodId {
        let (id, mut nodes) = (self.list.len() as NogoodId, [GONE; MOST_UNITS]);
        nogood.units.for_each(|unit| nodes[unit] = at[unit]);
        self.list.push(Nogood { first: self.obstructed.len() as u32, ..nogood });
        self.obstructed.extend(nogood.units.map(|unit| obstructed[unit]));
        for (counts, node) in self.frequencies.iter_mut().zip(at.map(usize::from)) {
            if counts.len() <= node {
                counts.resize(node + 1, 0);
            }
            counts[node] += 1;
        }
        self.insert(Pattern { nodes, id, units: nogood.units, spare: nogood.spare });
        // The first forks were chosen for the first few nogoods, and may not suit the later ones.
        if self.list.len() > 2 * self.sorted + 256 {
            self.sort_anew();
        }
        self.room.grow_to(self.list.len() * Nogoods::BYTES + 2 * self.branches * size_of::<u32>());
        id
    }

    fn sort_anew(&mut self) {
        let mut all = Vec::with_capacity(self.list.len());
        for tree in self.trees.drain(..) {
            if let Tree::Leaf(patterns) = tree {
                all.extend(patterns);
            }
        }
        (self.sorted, self.branches) = (self.list.len(), 0);
        self.trees.push(Tree::Leaf(all));
        self.split(0, UnitSet::default());
    }

    fn insert(&mut self, pattern: Pattern) {
        if self.trees.is_empty() {
            self.trees.push(Tree::Leaf(vec![]));
        }
        let (index, asked) = self.leaf_for(&pattern, 0);
        if let Tree::Leaf(patterns) = &mut self.trees[index] {
            if self.list[pattern.id as usize].is_unconditional() {
                patterns.retain(|older| !pattern.fits(&older.nodes, older.spare));
            }
            patterns.push(pattern);
        }
        self.split(index, asked);
    }

    /// The leaf below a tree in which a pattern belongs, and the units that are asked on the way.
    fn leaf_for(&mut self, pattern: &Pattern, mut index: usize) -> (usize, UnitSet) {
        let mut asked = UnitSet::default();
        loop {
            let new = self.trees.len();
            let Tree::Fork(fork) = &mut self.trees[index] else { return (index, asked) };
            let (unit, before) = (usize::from(fork.unit), fork.branches.len());
            let branch = fork.branch_mut(pattern.nodes[unit]);
            if *branch == NO_BRANCH {
                *branch = new as u32;
            }
            (index, asked) = (*branch as usize, asked.with(UnitSet::of(unit)));
            self.branches += fork.branches.len() - before;
            if index == new {
                self.trees.push(Tree::Leaf(vec![]));
            }
        }
    }

    /// Turns a leaf that is too large into a fork, which asks for the unit that is likely to rule
    /// out most of its patterns.
    fn split(&mut self, index: usize, asked: UnitSet) {
        let Tree::Leaf(patterns) = &mut self.trees[index] else { return };
        if patterns.len() <= Nogoods::MOST_IN_LEAF {
            return;
        }
        limits::work(patterns.len());
        let mut left_in = [0; MOST_UNITS];
        for pattern in patterns.iter().step_by(patterns.len().div_ceil(64)) {
            for (unit, node) in pattern.nodes.into_iter().enumerate() {
                let frequency = self.frequencies[unit][usize::from(node)] as usize;
                left_in[unit] += if node == GONE { self.list.len() } else { frequency };
            }
        }
        let Some(unit) = UnitSet(!asked.0).min_by_key(|&unit| left_in[unit]) else { return };
        let (patterns, first_new) = (std::mem::take(patterns), self.trees.len());
        let fork = Fork { unit: unit as u8, without: NO_BRANCH, branches: vec![], first: GONE };
        self.trees[index] = Tree::Fork(fork);
        for pattern in patterns {
            let (leaf, _) = self.leaf_for(&pattern, index);
            if let Tree::Leaf(patterns) = &mut self.trees[leaf] {
                patterns.push(pattern);
            }
        }
        (first_new..self.trees.len())
            .for_each(|leaf| self.split(leaf, asked.with(UnitSet::of(unit))));
    }

    /// Finds a nogood whose units are in place, that allows for these spare moves, and that `holds`
    /// accepts. Of several it takes one with few units, above all outside of `involved`.
    #[inline(always)]
    pub(super) fn find(
        &self,
        nodes: &Nodes,
        spare: BySide<u8>,
        involved: UnitSet,
        mut holds: impl FnMut(&Nogood) -> bool,
    ) -> Option<NogoodId> {
        let (mut stack, mut height) = ([0; 2 * MOST_UNITS], usize::from(!self.trees.is_empty()));
        let mut best: Option<&Pattern> = None;
        let cost = |it: &Pattern| it.units.size() + 4 * it.units.less(involved).size();
        while height > 0 {
            height -= 1;
            match &self.trees[stack[height] as usize] {
                Tree::Fork(Fork { unit, without, branches, first }) => {
                    let index = usize::from(nodes[usize::from(*unit)].wrapping_sub(*first));
                    for branch in [branches.get(index).copied().unwrap_or(NO_BRANCH), *without] {
                        stack[height] = branch;
                        height += usize::from(branch != NO_BRANCH);
                    }
                }
                Tree::Leaf(patterns) => {
                    for pattern in patterns {
                        if pattern.fits(nodes, spare)
                            && best.is_none_or(|best| cost(pattern) < cost(best))
                            && holds(self.get(pattern.id))
                        {
                            best = Some(pattern);
                        }
                    }
                }
            }
        }
        best.map(|pattern| pattern.id)
    }
}
