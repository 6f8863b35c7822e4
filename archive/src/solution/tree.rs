//! The moves of one phase as a tree.

use std::iter::Peekable;

use galley_engine::ListedMove;

pub(super) struct Node {
    pub(super) listed: ListedMove,
    /// What the same side would play next if the other did nothing.
    pub(super) threats: Vec<Node>,
    pub(super) replies: Vec<Node>,
    /// How many half moves its longest line has after it.
    pub(super) height: usize,
}

impl Node {
    /// The first moves of a phase.
    pub(super) fn roots(moves: Vec<ListedMove>) -> Vec<Node> {
        Node::deeper_than(0, &mut moves.into_iter().peekable())
    }

    fn deeper_than(
        depth: usize,
        moves: &mut Peekable<impl Iterator<Item = ListedMove>>,
    ) -> Vec<Node> {
        let mut nodes = vec![];
        while let Some(listed) = moves.next_if(|it| it.depth > depth) {
            let children = Node::deeper_than(listed.depth, moves).into_iter();
            let (threats, replies): (Vec<_>, Vec<_>) =
                children.partition(|it| it.listed.depth > listed.depth + 1);
            let below =
                threats.iter().chain(&replies).map(|it| it.height + it.listed.depth - listed.depth);
            nodes.push(Node { height: below.max().unwrap_or(0), listed, threats, replies });
        }
        nodes
    }

    pub(super) fn is_refutation(&self) -> bool {
        self.listed.depth == 2 && self.listed.mark == "!"
    }

    /// Whether the play after both moves reads alike.
    pub(super) fn has_same_sequel(&self, other: &Node) -> bool {
        let are_alike = |own: &[Node], others: &[Node]| {
            let is_alike = |(one, other): (&Node, &Node)| {
                (&one.listed.text, one.listed.mate) == (&other.listed.text, other.listed.mate)
                    && one.has_same_sequel(other)
            };
            own.len() == others.len() && own.iter().zip(others).all(is_alike)
        };
        are_alike(&self.threats, &other.threats) && are_alike(&self.replies, &other.replies)
    }

    /// Such as `2.Rxa7#` or `1...Bc7`.
    pub(super) fn numbered(&self) -> String {
        let ListedMove { depth, text, .. } = &self.listed;
        format!("{}{}{text}", depth.div_ceil(2), if depth % 2 == 1 { "." } else { "..." })
    }
}

/// Defences by their answers. Those that lose sooner than the others are left out, as magazines do.
pub(super) fn groups<'a>(defences: impl Iterator<Item = &'a Node> + Clone) -> Vec<Vec<&'a Node>> {
    let longest = defences.clone().map(|it| it.height).max();
    alike(defences.filter(|it| Some(it.height) == longest))
}

/// Moves by the play that follows them.
pub(super) fn alike<'a>(moves: impl IntoIterator<Item = &'a Node>) -> Vec<Vec<&'a Node>> {
    let mut groups: Vec<Vec<&Node>> = vec![];
    for node in moves {
        let is_alike = |first: &Node| {
            first.listed.is_zugzwang == node.listed.is_zugzwang && first.has_same_sequel(node)
        };
        match groups.iter_mut().find(|group| is_alike(group[0])) {
            Some(group) => group.push(node),
            None => groups.push(vec![node]),
        }
    }
    groups
}
