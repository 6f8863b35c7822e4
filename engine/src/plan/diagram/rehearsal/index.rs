//! Sorts the nogoods into a decision tree, so that few have to be compared with a position.
//!
//! A fork asks where one unit stands, and has a further branch for the nogoods in which that unit has
//! no part. So a position follows two branches at most. Looking up is most of a rehearsal's work, and
//! is held up by the memory. So it goes through the tree level by level, which lets the processor
//! fetch many forks at once, and the leaves hold only a byte for each unit.

use std::array::from_fn;
use std::cmp::Reverse;
use std::ops::{BitOr, BitXor};

use super::graph::{GONE, NodeId, Nodes};
use super::nogoods::NogoodId;
use crate::board::{BySide, Side};

use crate::limits;
use crate::plan::material::{MOST_UNITS, UnitSet};

/// The part of a nogood that is compared with positions.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    /// `GONE` stands for a unit that has no part in it.
    pub(super) nodes: Nodes,
    pub(super) spare: BySide<u8>,
    pub(super) id: NogoodId,
}

impl Pattern {
    #[inline(always)]
    pub(super) fn fits(&self, nodes: &Nodes, spare: BySide<u8>) -> bool {
        agree(&self.nodes, nodes) && allows(self.spare, spare)
    }
}

/// A pattern with each node cut down to a byte. It fits every position that the pattern fits, and
/// few others.
#[derive(Clone, Copy)]
struct Sketch {
    nodes: [u8; MOST_UNITS],
    spare: BySide<u8>,
    units: UnitSet,
    /// The place of the whole pattern in [`Index::patterns`].
    pattern: u32,
}

impl Sketch {
    #[inline(always)]
    fn shorten(nodes: &Nodes) -> [u8; MOST_UNITS] {
        from_fn(|unit| (nodes[unit] as u8).max(u8::from(nodes[unit] != GONE)))
    }

    #[inline(always)]
    fn fits(&self, nodes: &[u8; MOST_UNITS], spare: BySide<u8>) -> bool {
        agree(&self.nodes, nodes) && allows(self.spare, spare)
    }
}

/// Whether the units that have a part in a pattern are on their nodes. This has no branches, so that it
/// compiles to a few vector instructions.
#[inline(always)]
fn agree<T>(pattern: &[T; MOST_UNITS], nodes: &[T; MOST_UNITS]) -> bool
where
    T: Copy + Default + Ord + BitOr<Output = T> + BitXor<Output = T>,
{
    let difference = |unit: usize| (pattern[unit] ^ nodes[unit]).min(pattern[unit]);
    (0..MOST_UNITS).fold(T::default(), |all, unit| all | difference(unit)) == T::default()
}

#[inline(always)]
fn allows(most: BySide<u8>, spare: BySide<u8>) -> bool {
    Side::BOTH.into_iter().all(|side| spare[side] <= most[side])
}

/// Names a fork or a leaf by its index and by two bits that tell which it is. It may also be neither.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Branch(u32);

impl Branch {
    const NONE: Branch = Branch(0);

    fn to_fork(index: usize) -> Branch {
        Branch((index as u32) << 2 | 1)
    }

    fn to_leaf(index: usize) -> Branch {
        Branch((index as u32) << 2 | 2)
    }

    #[inline(always)]
    fn is_fork(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline(always)]
    fn is_leaf(self) -> bool {
        self.0 & 2 != 0
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize >> 2
    }
}

/// Its part of [`Index::branches`] has the branch for the patterns in which its unit has no part, then
/// those for `count` nodes from `first_node` on, and last [`Branch::NONE`] for all other nodes.
#[derive(Clone, Copy)]
struct Fork {
    unit: u8,
    first_node: NodeId,
    count: u16,
    first_branch: u32,
}

/// Where a branch is kept: in [`Index::branches`], or else as the root.
type Place = Option<usize>;

pub(super) fn bytes_of<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}

#[derive(Default)]
pub(super) struct Index {
    patterns: Vec<Pattern>,

    root: Branch,
    forks: Vec<Fork>,
    branches: Vec<Branch>,
    leaves: Vec<Vec<Sketch>>,
    /// For each unit and node, in how many of the refuted positions the unit stood there.
    frequencies: [Vec<u32>; MOST_UNITS],
    /// How many patterns there were when the tree was last built anew.
    sorted: usize,
    /// Room for [`Index::find`]: the forks and leaves to visit, and the patterns that may fit with
    /// their costs.
    open: [Vec<Branch>; 2],
    candidates: Vec<(u8, u32)>,
}

impl Index {
    const MOST_IN_LEAF: usize = 15;

    pub(super) fn bytes(&self) -> usize {
        // The leaves are taken to be half empty.
        let sketches = 2 * self.patterns.len() * size_of::<Sketch>();
        let tree = bytes_of(&self.forks) + bytes_of(&self.branches) + bytes_of(&self.leaves);
        bytes_of(&self.patterns) + sketches + tree
    }

    fn branch(&mut self, place: Place) -> &mut Branch {
        place.map_or(&mut self.root, |it| &mut self.branches[it])
    }

    /// Adds the pattern of a nogood that has refuted the position `at`. If it `is_unconditional`, it
    /// takes the place of those in its leaf that fit no further positions.
    pub(super) fn add(&mut self, pattern: Pattern, is_unconditional: bool, at: &Nodes) {
        for (counts, node) in self.frequencies.iter_mut().zip(at.map(usize::from)) {
            if counts.len() <= node {
                counts.resize(node + 1, 0);
            }
            counts[node] += 1;
        }
        let sketch = Sketch {
            nodes: Sketch::shorten(&pattern.nodes),
            spare: pattern.spare,
            units: (0..MOST_UNITS).filter(|&unit| pattern.nodes[unit] != GONE).collect(),
            pattern: self.patterns.len() as u32,
        };

        self.patterns.push(pattern);
        let (place, asked) = self.place_for(&pattern.nodes);
        let mut leaf = std::mem::take(self.leaf_at(place));
        if is_unconditional {
            leaf.retain(|older| {
                !sketch.fits(&older.nodes, older.spare)
                    || !pattern.fits(&self.patterns[older.pattern as usize].nodes, older.spare)
            });
        }
        leaf.push(sketch);
        *self.leaf_at(place) = leaf;
        // The first forks were chosen for the first few patterns, and may not suit the later ones.
        if self.patterns.len() > 2 * self.sorted + 256 {
            self.leaves = vec![self.leaves.drain(..).flatten().collect()];
            self.forks.clear();
            self.branches.clear();
            (self.root, self.sorted) = (Branch::to_leaf(0), self.patterns.len());
            self.split(None, UnitSet::default());
        } else {
            self.split(place, asked);
        }
    }

    /// The place of the branch to the leaf in which a pattern belongs, and the
    /// units that are asked on the way.
    fn place_for(&mut self, nodes: &Nodes) -> (Place, UnitSet) {
        let (mut branch, mut place, mut asked) = (self.root, None, UnitSet::default());
        while branch.is_fork() {
            let unit = usize::from(self.forks[branch.index()].unit);
            let next = self.make_place(branch.index(), nodes[unit]);
            (branch, place, asked) =
                (self.branches[next], Some(next), asked.with(UnitSet::of(unit)));
        }
        (place, asked)
    }

    /// The place of a fork's branch for a node. If there is none, the fork's branches are copied to the
    /// end of the list, where they have more room.
    fn make_place(&mut self, index: usize, node: NodeId) -> usize {
        let fork = &mut self.forks[index];
        if node == GONE {
            return fork.first_branch as usize;
        } else if node.wrapping_sub(fork.first_node) >= fork.count {
            let (old, first_node) = (*fork, fork.first_node.min(node));
            let count = (old.first_node + old.count).max(node + 1) - first_node;
            let (from, to) = (old.first_branch as usize, self.branches.len());
            *fork = Fork { first_node, count, first_branch: to as u32, ..old };
            self.branches.resize(to + usize::from(count) + 2, Branch::NONE);
            self.branches[to] = self.branches[from];
            let moved_to = to + 1 + usize::from(old.first_node - first_node);
            self.branches.copy_within(from + 1..from + 1 + usize::from(old.count), moved_to);
        }
        fork.first_branch as usize + 1 + usize::from(node - fork.first_node)
    }

    /// Turns a leaf that is too large into a tree, whose forks ask for none of the units in `asked`. A
    /// hard limit may stop this, which only leaves some leaves too large.
    fn split(&mut self, place: Place, asked: UnitSet) {
        let leaf = self.branch(place).index();
        if self.leaves[leaf].len() <= Index::MOST_IN_LEAF {
            return;
        }
        limits::work(self.leaves[leaf].len());
        let Some(unit) = self.unit_to_ask(&self.leaves[leaf], asked) else { return };
        let with_node = |it: Sketch| match it.units.has(unit) {
            true => (self.patterns[it.pattern as usize].nodes[unit], it),
            false => (GONE, it),
        };
        let sketches: Vec<_> =
            std::mem::take(&mut self.leaves[leaf]).into_iter().map(with_node).collect();
        let nodes = sketches.iter().map(|(node, _)| *node).filter(|&node| node != GONE);
        let first_node = nodes.clone().min().unwrap_or(GONE);
        let count = nodes.max().unwrap_or(GONE) - first_node + 1;
        let (fork, first_branch) = (self.forks.len(), self.branches.len());
        self.forks.push(Fork {
            unit: unit as u8,
            first_node,
            count,
            first_branch: first_branch as u32,
        });
        self.branches.resize(first_branch + usize::from(count) + 2, Branch::NONE);
        *self.branch(place) = Branch::to_fork(fork);
        for (node, sketch) in sketches {
            let place = self.make_place(fork, node);
            self.leaf_at(Some(place)).push(sketch);
        }
        for place in first_branch..=first_branch + usize::from(count) {
            if self.branches[place].is_leaf() {
                self.split(Some(place), asked.with(UnitSet::of(unit)));
            }
        }
    }

    /// The leaf to which a branch leads. It is made if the branch leads nowhere.
    fn leaf_at(&mut self, place: Place) -> &mut Vec<Sketch> {
        if *self.branch(place) == Branch::NONE {
            *self.branch(place) = Branch::to_leaf(self.leaves.len());
            self.leaves.push(vec![]);
        }
        let leaf = self.branch(place).index();
        &mut self.leaves[leaf]
    }

    /// The unit that is likely to rule out most of these patterns.
    fn unit_to_ask(&self, sketches: &[Sketch], asked: UnitSet) -> Option<usize> {
        let (all, mut ruled_out) = (self.patterns.len(), [0; MOST_UNITS]);
        for sketch in sketches.iter().step_by(sketches.len().div_ceil(64)) {
            let nodes = &self.patterns[sketch.pattern as usize].nodes;
            for unit in sketch.units.less(asked) {
                ruled_out[unit] +=
                    1 + all - self.frequencies[unit][usize::from(nodes[unit])] as usize;
            }
        }
        (0..MOST_UNITS).filter(|&unit| ruled_out[unit] > 0).max_by_key(|&unit| ruled_out[unit])
    }

    /// Lists the leaves to which a position leads, and tells how many they are.
    #[inline(always)]
    fn list_leaves(&mut self, nodes: &Nodes) -> usize {
        let [forks, leaves] = &mut self.open;
        let (mut next, mut listed_forks, mut listed_leaves) = (0, 0, 0);
        let mut branches = [self.root, Branch::NONE];
        loop {
            if listed_forks.max(listed_leaves) + 2 > forks.len() {
                forks.resize(2 * forks.len() + 64, Branch::NONE);
                leaves.resize(forks.len(), Branch::NONE);
            }
            for branch in branches {
                (forks[listed_forks], leaves[listed_leaves]) = (branch, branch);
                listed_forks += usize::from(branch.is_fork());
                listed_leaves += usize::from(branch.is_leaf());
            }
            if next == listed_forks {
                return listed_leaves;
            }
            let Fork { unit, first_node, count, first_branch } = self.forks[forks[next].index()];
            let offset = nodes[usize::from(unit) % MOST_UNITS].wrapping_sub(first_node).min(count);
            let first = first_branch as usize;
            branches = [self.branches[first + 1 + usize::from(offset)], self.branches[first]];
            next += 1;
        }
    }

    /// Finds a nogood whose pattern fits the position, and that `holds` accepts. Of several it takes
    /// one with few units, above all outside of `involved`.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        (nodes, spare): (&Nodes, BySide<u8>),
        involved: UnitSet,
        mut holds: impl FnMut(NogoodId) -> bool,
    ) -> Option<NogoodId> {
        let (count, short_nodes) = (self.list_leaves(nodes), Sketch::shorten(nodes));
        let leaves = self.open[1][..count].iter().map(|it| &self.leaves[it.index()]);
        // Reading a word of every leaf first has them fetched together.
        std::hint::black_box(
            leaves.clone().filter_map(|it| it.first()).fold(0, |all, it| all ^ it.pattern),
        );
        self.candidates.clear();
        for leaf in leaves {
            for it in leaf {
                if it.fits(&short_nodes, spare) {
                    let cost = it.units.size() + 4 * it.units.less(involved).size();
                    self.candidates.push((cost, it.pattern));
                }
            }
        }
        loop {
            // Of two that cost the same, the later one has mostly been proved for more spare moves.
            let order = |&it: &usize| (self.candidates[it].0, Reverse(self.candidates[it].1));
            let cheapest = (0..self.candidates.len()).min_by_key(order)?;
            let place = self.candidates.swap_remove(cheapest).1 as usize;
            let pattern = &self.patterns[place];
            if pattern.fits(nodes, spare) && holds(pattern.id) {
                return Some(pattern.id);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Nodes 2 and 258 have the same byte, so some sketches fit where their patterns do not.
    #[test]
    fn it_finds_a_pattern_exactly_if_one_fits() {
        let (mut dice, mut index, mut found) = (Rng::with_seed(1), Index::default(), 0);
        let mut patterns = vec![];
        for id in 0..1500 {
            let at: Nodes = from_fn(|_| [1, 2, 3, 256, 258, 700][dice.usize(..6)]);
            let spare = BySide([dice.u8(..3), dice.u8(..3)]);
            let fits = |it: &Pattern| {
                (0..MOST_UNITS).all(|unit| [GONE, at[unit]].contains(&it.nodes[unit]))
                    && allows(it.spare, spare)
            };
            let answer = index.find((&at, spare), UnitSet::default(), |_| true);
            assert_eq!(answer.is_some(), patterns.iter().any(fits));
            assert!(answer.is_none_or(|it| fits(&patterns[it as usize])));
            found += usize::from(answer.is_some());
            let units: UnitSet = dice.choose_multiple(0..8, 4).into_iter().collect();
            let nodes = from_fn(|unit| if units.has(unit) { at[unit] } else { GONE });
            patterns.push(Pattern { nodes, spare, id });
            index.add(Pattern { nodes, spare, id }, dice.bool(), &at);
        }
        assert!((100..1400).contains(&found), "{found}");
    }
}
