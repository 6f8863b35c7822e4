//! A stipulation as a tree: who moves, who helps, who resists and which goals end the play.
//!
//! A tree is a statement about a position, which holds there or does not. In these examples, `#`
//! stands for `Tree::Goal(Goal::Mate)`:
//!
//! ```text
//! #1         helps(White, #)
//! s#1        helps(White, resists(Black, #))
//! h#1        helps(Black, helps(White, #))
//! reci-h#1   All[helps(Black, #), helps(Black, helps(White, #))]
//!
//! ser-#5     repeat(0..=4, helps(White, Again), helps(White, #))
//! #3         repeat(0..=2, helps(White, First[#, resists(Black, Again)]), helps(White, #))
//! ```
//!
//! A parry series such as `pser-#5` branches after each move. Either White moves again at once, or
//! the move was a check, which Black parries first:
//!
//! ```text
//! helps(White, Any[Again, All[Goal(Check), resists(Black, Again)]])
//! ```

use std::ops::RangeInclusive;

use crate::board::Side;
use crate::rules::Goal;

/// A statement about a position and the move that has led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Tree {
    /// The move that has just been played reaches this goal.
    Goal(Goal),
    /// `side` moves, and `then` holds afterwards. A side without a legal move fails.
    ///
    /// If it is the other side's turn, as within a series, that side passes. It cannot pass while
    /// it is in check, which is why a series gives no check before its last move.
    Move { side: Side, stance: Stance, then: Box<Tree> },
    /// `round` is played some number of `times`, and then `last`. Each number is a length that a
    /// solution may have, so `0..=2` allows short solutions and `2..=2` does not.
    Repeat { times: RangeInclusive<u16>, round: Box<Tree>, last: Box<Tree> },
    /// The end of a round of the nearest enclosing [`Tree::Repeat`]. Play goes on with the next
    /// round, or with `last` if no round is left.
    Again,
    /// Every branch holds.
    All(Vec<Tree>),
    /// At least one branch holds.
    Any(Vec<Tree>),
    /// The branch does not hold. Its moves are only tried, and are no part of a solution.
    Not(Box<Tree>),
    /// At least one branch holds, and only the first that does gives solutions.
    First(Vec<Tree>),
    /// The branch holds. The note says how its moves count in a solution.
    Noted(Note, Box<Tree>),
}

/// A remark on a branch of a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Note {
    /// Its moves and its goal are no part of a solution.
    Hidden,
    /// It is a hidden goal for the last move. In the diagram there is no such move, and it holds.
    LastMove,
    /// It is battle play from the diagram, so a solution is only its first move.
    Keys,
    /// It starts with the second half of move 1.
    Late,
    /// Its moves are numbered from 1 again.
    Renumbered,
    /// Its move is one that the opponent is obliged to play, so that a choice is no dual.
    Obliged,
    /// It is shorter than the stipulation allows.
    Short,
}

/// Whether a side chooses its move for the stipulation or against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    /// One move that works is enough, as for an attacker and for both sides of help play.
    Helps,
    /// Every legal move has to work, as for a defender.
    Resists,
}

/// `side` has a move after which `then` holds.
pub(crate) fn helps(side: Side, then: Tree) -> Tree {
    Tree::Move { side, stance: Stance::Helps, then: then.into() }
}

/// `side` has a move, and `then` holds after every one.
pub(crate) fn resists(side: Side, then: Tree) -> Tree {
    Tree::Move { side, stance: Stance::Resists, then: then.into() }
}

/// See [`Tree::Repeat`].
pub(crate) fn repeat(times: RangeInclusive<u16>, round: Tree, last: Tree) -> Tree {
    Tree::Repeat { times, round: round.into(), last: last.into() }
}

/// See [`Tree::Noted`].
pub(crate) fn noted(note: Note, branch: Tree) -> Tree {
    Tree::Noted(note, branch.into())
}

/// `then` holds and `forbidden` does not.
pub(crate) fn unless(forbidden: Tree, then: Tree) -> Tree {
    Tree::All(vec![Tree::Not(forbidden.into()), then])
}

impl Tree {
    /// Each goal once for every side that may reach it, in the order of the tree. `mover` has made
    /// the move that has led here.
    pub(crate) fn goals(&self, mover: Side) -> Vec<(Side, Goal)> {
        let mut goals = vec![];
        self.add_goals(mover, &mut goals);
        goals
    }

    fn add_goals(&self, mover: Side, goals: &mut Vec<(Side, Goal)>) {
        match self {
            Tree::Goal(goal) if !goals.contains(&(mover, *goal)) => goals.push((mover, *goal)),
            Tree::Move { side, then, .. } => then.add_goals(*side, goals),
            _ => self.branches().into_iter().for_each(|it| it.add_goals(mover, goals)),
        }
    }

    /// Whether only keys are listed, though they lead to further play that may be short. Nothing
    /// then tells a short key from one of full length, as in `white 1a[4da[#]]d`.
    pub(crate) fn may_hide_short_keys(&self) -> bool {
        match self {
            Tree::Noted(Note::Keys, play) => play.has_several_lengths(false),
            _ => self.branches().into_iter().any(Tree::may_hide_short_keys),
        }
    }

    /// Whether some play that is part of a solution, and that follows a move, may have several
    /// lengths.
    fn has_several_lengths(&self, follows_move: bool) -> bool {
        match self {
            Tree::Not(_) | Tree::Noted(Note::Hidden, _) => false,
            Tree::Repeat { times, .. } if follows_move && times.start() < times.end() => true,
            Tree::Move { then, .. } => then.has_several_lengths(true),
            _ => self.branches().into_iter().any(|it| it.has_several_lengths(follows_move)),
        }
    }

    /// The trees directly below this one. Those that lead to the end of the play come first.
    fn branches(&self) -> Vec<&Tree> {
        match self {
            Tree::Goal(_) | Tree::Again => vec![],
            Tree::Move { then: it, .. } | Tree::Not(it) | Tree::Noted(_, it) => vec![it],
            Tree::Repeat { round, last, .. } => vec![last, round],
            Tree::All(branches) => branches.iter().rev().collect(),
            Tree::Any(branches) | Tree::First(branches) => branches.iter().collect(),
        }
    }

    /// Whether `is_meant` accepts this tree or any below it.
    pub(crate) fn has(&self, is_meant: fn(&Tree) -> bool) -> bool {
        is_meant(self) || self.branches().into_iter().any(|it| it.has(is_meant))
    }

    /// Whether every solution is a key, as in battle play and in a choice among kinds of it.
    pub(super) fn has_only_keys(&self) -> bool {
        match self {
            Tree::Any(branches) => branches.iter().all(Tree::has_only_keys),
            _ => matches!(self, Tree::Noted(Note::Keys, _)),
        }
    }

    /// Whether a side resists somewhere in the tree.
    pub(crate) fn has_defence(&self) -> bool {
        self.has(|it| matches!(it, Tree::Move { stance: Stance::Resists, .. }))
    }

    /// Whether this round of a repetition is battle play, which goes on after a defence.
    pub(super) fn has_defence_before_again(&self) -> bool {
        match self {
            Tree::Repeat { last, .. } => last.has_defence_before_again(),
            Tree::Move { stance: Stance::Resists, then, .. } if then.has_own_again() => true,
            _ => self.branches().into_iter().any(Tree::has_defence_before_again),
        }
    }

    fn has_own_again(&self) -> bool {
        match self {
            Tree::Again => true,
            Tree::Repeat { last, .. } => last.has_own_again(),
            _ => self.branches().into_iter().any(Tree::has_own_again),
        }
    }

    /// Whether the tree can hold only if some line reaches a goal that `is_meant` accepts.
    pub(super) fn always_ends_in(&self, is_meant: fn(Goal) -> bool) -> bool {
        let ends = |branch: &Tree| branch.always_ends_in(is_meant);
        match self {
            Tree::Goal(goal) => is_meant(*goal),
            // Such a node is asked about without its siblings, so it must not be pruned with them.
            Tree::Not(branch) | Tree::Noted(Note::Hidden | Note::LastMove, branch) => {
                !branch.has(|it| matches!(it, Tree::Move { .. }))
            }
            Tree::All(branches) => {
                let is_condition = |it: &&Tree| matches!(it, Tree::Not(_) | Tree::Noted(..));
                branches.iter().all(ends) && !branches.iter().all(|it| is_condition(&it))
            }
            _ => self
                .branches()
                .into_iter()
                .all(|it| ends(it) && !matches!(it, Tree::Not(_) | Tree::Noted(Note::Hidden, _))),
        }
    }

    /// The same tree, with each node replaced by what `change` makes of it, from the leaves up.
    pub(super) fn mapped(&self, change: &impl Fn(Tree) -> Tree) -> Tree {
        let one = |branch: &Tree| Box::new(branch.mapped(change));
        let each = |branches: &[Tree]| branches.iter().map(|it| it.mapped(change)).collect();
        change(match self {
            Tree::Goal(_) | Tree::Again => self.clone(),
            Tree::Move { side, stance, then } => {
                Tree::Move { side: *side, stance: *stance, then: one(then) }
            }
            Tree::Repeat { times, round, last } => {
                Tree::Repeat { times: times.clone(), round: one(round), last: one(last) }
            }
            Tree::All(branches) => Tree::All(each(branches)),
            Tree::Any(branches) => Tree::Any(each(branches)),
            Tree::First(branches) => Tree::First(each(branches)),
            Tree::Not(branch) => Tree::Not(one(branch)),
            Tree::Noted(note, branch) => Tree::Noted(*note, one(branch)),
        })
    }

    /// Whether the play may end with a goal of either side, as under `Quodlibet`.
    pub(crate) fn has_two_achievers(&self) -> bool {
        let endings = self.mapped(&|tree| match tree {
            Tree::Not(_) | Tree::Noted(Note::Hidden | Note::LastMove, _) => Tree::Again,
            other => other,
        });
        let goals = endings.goals(Side::White);
        goals.iter().any(|(side, _)| *side != goals[0].0)
    }

    /// The tree under the option `GoalIsEnd`: a line fails if the wrong side reaches the goal.
    pub(crate) fn ended_by(&self, (achiever, goal): (Side, Goal)) -> Tree {
        self.mapped(&|tree| match tree {
            Tree::Move { side, stance, then } if side != achiever && *then != Tree::Goal(goal) => {
                Tree::Move { side, stance, then: unless(Tree::Goal(goal), *then).into() }
            }
            other => other,
        })
    }
}

/// These take apart what the functions above put together.
impl Tree {
    /// The side, its stance and what follows, if the tree starts with a move.
    pub(super) fn as_move(&self) -> Option<(Side, Stance, &Tree)> {
        let Tree::Move { side, stance, then } = self else { return None };
        Some((*side, *stance, then))
    }

    /// The side, its stance and the goal, if the tree is one move that reaches a goal.
    pub(super) fn as_goal_move(&self) -> Option<(Side, Stance, Goal)> {
        let (side, stance, &Tree::Goal(goal)) = self.as_move()? else { return None };
        Some((side, stance, goal))
    }

    /// The two arguments of [`unless`].
    pub(super) fn as_unless(&self) -> Option<(&Tree, &Tree)> {
        let Tree::All(branches) = self else { return None };
        let [Tree::Not(forbidden), then] = &branches[..] else { return None };
        Some((forbidden, then))
    }

    /// The branches of a [`Tree::First`] that has two.
    pub(super) fn as_either(&self) -> Option<(&Tree, &Tree)> {
        let Tree::First(branches) = self else { return None };
        let [first, second] = &branches[..] else { return None };
        Some((first, second))
    }
}
