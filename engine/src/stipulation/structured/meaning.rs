//! The tree that a structured stipulation stands for.
//!
//! A branch that means the same as a usual stipulation gives the same tree, and so gets the same
//! fast search.

use super::{Branch, Clause, Expression, Fork, Kind};
use crate::board::Side;
use crate::rules::Goal;
use crate::stipulation::leaves_no_move;
use crate::stipulation::tree::{Note, Tree, helps, noted, repeat, resists, unless};

/// What follows the last move of a branch: nothing, which never holds.
const NO_MOVE_LEFT: Tree = Tree::First(vec![]);

impl Expression {
    /// The tree of a whole stipulation, in which `side` is to move.
    pub(in crate::stipulation) fn root(&self, side: Side) -> Tree {
        let each = |operands: &[Expression]| operands.iter().map(|it| it.root(side)).collect();
        match self {
            Expression::Branch(branch) if branch.is_battle() && !branch.is_parry => {
                noted(Note::Keys, branch.tree(side))
            }
            Expression::Branch(branch) => branch.tree(side),
            Expression::Inverted(inner) => noted(Note::Late, inner.root(!side)),
            Expression::And(operands) if !self.is_goal() => Tree::All(each(operands)),
            Expression::Or(operands) if !self.is_goal() => Tree::Any(each(operands)),
            _ => self.tree(side),
        }
    }

    fn tree(&self, side: Side) -> Tree {
        let each = |operands: &[Expression]| operands.iter().map(|it| it.tree(side)).collect();
        match self {
            Expression::Goal(goal) => Tree::Goal(*goal),
            Expression::Branch(branch) => match branch.tree(side) {
                Tree::Repeat { times, last, .. } if *times.end() == 0 => *last,
                tree => tree,
            },
            Expression::Not(inner) => Tree::Not(inner.tree(side).into()),
            Expression::Inverted(inner) => inner.tree(!side),
            Expression::And(operands) => Tree::All(each(operands)),
            Expression::Or(operands) => Tree::Any(each(operands)),
        }
    }

    /// Whether every branch at its start has more than two half moves, or more than one move of a
    /// series. The moves of such play are numbered from 1 again.
    fn is_long(&self) -> bool {
        match self {
            Expression::Goal(_) => false,
            Expression::Branch(it) => it.length > if it.kind == Kind::Series { 1 } else { 2 },
            Expression::Not(inner) | Expression::Inverted(inner) => inner.is_long(),
            Expression::And(operands) | Expression::Or(operands) => {
                operands.iter().all(Expression::is_long)
            }
        }
    }
}

impl Fork<'_> {
    fn tree(self, side: Side) -> Tree {
        let tree = self.then.tree(side);
        if self.is_hidden {
            noted(Note::Hidden, tree)
        } else if self.then.is_long() {
            noted(Note::Renumbered, tree)
        } else if self.is_forced && tree.as_goal_move().is_some() {
            noted(Note::Obliged, tree)
        } else {
            tree
        }
    }
}

/// The play ends by one of `endings` if it can, and otherwise goes on with `rest`.
fn end_or(endings: impl Iterator<Item = Tree>, rest: Tree) -> Tree {
    let mut ways: Vec<_> = endings.chain([rest]).filter(|it| *it != NO_MOVE_LEFT).collect();
    if ways.len() == 1 { ways.remove(0) } else { Tree::First(ways) }
}

/// After a move of a parry series, either the same side goes on, or the other answers a check.
fn parry_or(goes_on: Tree, parry: Tree) -> Tree {
    let is_check = noted(Note::Hidden, Tree::Goal(Goal::Check));
    Tree::Any(vec![goes_on, Tree::All(vec![is_check, parry])])
}

/// The clauses of one letter of a branch.
#[derive(Clone, Copy)]
struct Letter<'a> {
    branch: &'a Branch,
    index: usize,
    /// The side that plays this letter's moves.
    mover: Side,
}

impl<'a> Letter<'a> {
    fn forks(self, is_meant: impl Fn(&Fork) -> bool) -> impl Iterator<Item = Tree> {
        self.branch.forks(self.index).filter(is_meant).map(move |it| it.tree(!self.mover))
    }

    fn goals(self) -> impl Iterator<Item = Tree> {
        self.forks(|it| it.then.is_goal())
    }

    fn nested(self) -> impl Iterator<Item = Tree> {
        self.forks(|it| !it.then.is_goal())
    }

    /// `then`, under the constraints that `is_meant` accepts.
    fn constrained(self, is_meant: impl Fn(&Expression) -> bool, then: Tree) -> Tree {
        let constraints = self.branch.clauses[self.index].iter().filter_map(|it| match it {
            Clause::Constraint(constraint) if is_meant(constraint) => Some(constraint),
            _ => None,
        });
        constraints.fold(then, |then, constraint| match constraint.tree(!self.mover) {
            _ if then == NO_MOVE_LEFT => then,
            Tree::Not(forbidden) => unless(*forbidden, then),
            goal if constraint.is_goal() => Tree::All(vec![noted(Note::LastMove, goal), then]),
            play => Tree::All(vec![noted(Note::Hidden, play), then]),
        })
    }

    /// In help and series play, a goal that is reached too early ends the line. Mate and stalemate
    /// need no such rule, since they end the play for any side that has to reply.
    fn unless_reached(self, then: Tree) -> Tree {
        let ends_by_itself = |it: &Tree| matches!(*it, Tree::Goal(goal) if leaves_no_move(goal));
        self.goals().filter(|it| !ends_by_itself(it)).fold(then, |then, goal| unless(goal, then))
    }

    fn unless_forced(self, then: Tree) -> Tree {
        let forced = self.forks(|it| it.is_forced && !it.then.is_goal());
        forced.fold(then, |then, fork| unless(fork, then))
    }
}

impl Branch {
    pub(super) fn is_battle(&self) -> bool {
        matches!(self.kind, Kind::Attack | Kind::Defence)
    }

    fn tree(&self, side: Side) -> Tree {
        let [first, second] =
            [(0, side), (1, !side)].map(|(index, mover)| Letter { branch: self, index, mover });
        let is_one_move = self.length == 1 && self.clauses[1].is_empty();
        match self.kind {
            Kind::Series => self.series(first),
            Kind::Help if is_one_move && self.forks(0).count() == self.clauses[0].len() => {
                self.series(first)
            }
            Kind::Help => Help { first, second }.tree(self),
            Kind::Attack => {
                Battle { attack: first, defence: second }.tree(self.shortest, self.length)
            }
            Kind::Defence => {
                let battle = Battle { attack: second, defence: first };
                let rest = match self.length - 1 {
                    0 => NO_MOVE_LEFT,
                    left => battle.tree(self.shortest.saturating_sub(1), left),
                };
                let defence = battle.defence(self.shortest <= 1, rest);
                second.constrained(|_| true, end_or(second.forks(|it| it.is_forced), defence))
            }
        }
    }

    /// In a series, a constraint on a goal is about each move, and any other is tested before it.
    fn series(&self, letter: Letter) -> Tree {
        let each_move = |then| {
            let then = letter.constrained(Expression::is_goal, then);
            letter.constrained(|it| !it.is_goal(), helps(letter.mover, then))
        };
        let round = each_move(letter.unless_reached(letter.unless_forced(Tree::Again)));
        let last = each_move(end_or(letter.goals().chain(letter.nested()), NO_MOVE_LEFT));
        repeat(self.shortest.saturating_sub(1)..=self.length - 1, round, last)
    }
}

/// Help play. Each length that differs from the longest by whole moves is searched, and a fork may
/// be taken once at most one half move of that length is left.
struct Help<'a> {
    first: Letter<'a>,
    second: Letter<'a>,
}

impl Help<'_> {
    fn tree(&self, branch: &Branch) -> Tree {
        let (first, second) = (self.first, self.second);
        // The half moves after the last round, which must include all that may take a fork.
        let has_late_forks = branch.forks(1).next().is_some();
        let tail =
            if branch.length.is_multiple_of(2) { 2 } else { 1 + 2 * u16::from(has_late_forks) };
        let play = |length| self.after(second, length, |letter| self.moves(letter, length));
        if branch.length < tail {
            return play(branch.length);
        }
        let reply = self.reply(second.unless_reached(Tree::Again), Tree::Again);
        let opening = helps(first.mover, first.unless_reached(self.after(first, 2, |_| reply)));
        let round = self.after(second, 2, |_| opening);
        let rounds = |length: u16| length.saturating_sub(tail).div_ceil(2);
        let full = repeat(rounds(branch.shortest)..=rounds(branch.length), round, play(tail));
        let shortest = tail.checked_sub(2).filter(|&it| it >= branch.shortest).map(play);
        match shortest.filter(|it| *it != NO_MOVE_LEFT) {
            Some(shortest) => Tree::Any(vec![noted(Note::Short, shortest), full]),
            None => full,
        }
    }

    /// What has to hold after a move of `letter` that reaches no goal, with `left` half moves to
    /// come. `next` gives those, from the letter whose turn it is.
    fn after(&self, letter: Letter, left: u16, next: impl FnOnce(Letter) -> Tree) -> Tree {
        let next = next(if letter.index == 0 { self.second } else { self.first });
        let then =
            if left > 1 { letter.unless_forced(next) } else { end_or(letter.nested(), next) };
        letter.constrained(|_| true, then)
    }

    /// The last `count` half moves, the first of them by `letter`.
    fn moves(&self, letter: Letter, count: u16) -> Tree {
        let Some(left) = count.checked_sub(1) else { return NO_MOVE_LEFT };
        let rest = self.after(letter, left, |next| self.moves(next, left));
        let then = match left {
            0 | 1 => end_or(letter.goals(), rest.clone()),
            _ => letter.unless_reached(rest.clone()),
        };
        if letter.index == 0 { helps(letter.mover, then) } else { self.reply(then, rest) }
    }

    /// The second side's move. In a parry series it is left out unless it answers a check.
    fn reply(&self, then: Tree, without_reply: Tree) -> Tree {
        let reply = helps(self.second.mover, then);
        if self.second.branch.is_parry { parry_or(without_reply, reply) } else { reply }
    }
}

/// Battle play, in which a fork may be taken after any move once the shortest length is reached.
struct Battle<'a> {
    attack: Letter<'a>,
    defence: Letter<'a>,
}

impl Battle<'_> {
    /// The play from an attack on.
    fn tree(&self, shortest: u16, length: u16) -> Tree {
        let (early, most) = (shortest.saturating_sub(1) / 2, (length - 1) / 2);
        let defence = self.defence(true, NO_MOVE_LEFT);
        let last_defence = match length {
            _ if length.is_multiple_of(2) => defence,
            // A branch such as `1ad[#]` ends before its only goal. It is legal, and never holds.
            1 if self.attack.forks(|_| true).count() == 0 => Tree::All(vec![NO_MOVE_LEFT, defence]),
            _ => NO_MOVE_LEFT,
        };
        let last = self.attack(true, last_defence);
        let round = |may_end| self.attack(may_end, self.defence(may_end, Tree::Again));
        match (early, most - early) {
            (0, _) => repeat(0..=most, round(true), last),
            (_, 0) => repeat(early..=early, round(false), last),
            (_, more) => repeat(early..=early, round(false), repeat(0..=more, round(true), last)),
        }
    }

    fn attack(&self, may_end: bool, defence: Tree) -> Tree {
        let letter = self.attack;
        let is_defence =
            |it: &Fork| it.then.first_branch().map(|it| it.kind) == Some(Kind::Defence);
        let unconstrained = letter.forks(|it| may_end && (it.then.is_goal() || is_defence(it)));
        let others = letter.forks(|it| may_end && !it.then.is_goal() && !is_defence(it));
        let then = end_or(unconstrained, letter.constrained(|_| true, end_or(others, defence)));
        self.defence.constrained(|_| true, helps(letter.mover, then))
    }

    fn defence(&self, may_end: bool, attack: Tree) -> Tree {
        let letter = self.defence;
        let then = match may_end {
            true => end_or(letter.goals().chain(letter.nested()), attack.clone()),
            false => letter.goals().fold(attack.clone(), |then, goal| unless(goal, then)),
        };
        let defence = resists(letter.mover, then);
        if letter.branch.is_parry { parry_or(attack, defence) } else { defence }
    }
}
