//! Structured stipulations, such as `black 4hh[2da[#]]`, which spell a tree out piece by piece.
//!
//! A *branch* is a number of half moves and a letter for each side's part in them: `s` for a
//! series, `a` for attack, `d` for defence and `h` for help. A letter may be followed by *forks* in
//! square brackets, which are ways for the play to end after such a move, and by *constraints* in
//! braces, which have to hold for it to go on.

mod meaning;
mod syntax;

use std::fmt;

use super::Tree;
use crate::board::Side;
use crate::rules::Goal;

/// A structured stipulation whose syntax has been checked.
///
/// It is kept as text in an array, so that a stipulation stays a small value that can be copied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Structured {
    /// The side that is named first. A `-` before the expression gives the move to the other.
    side: Side,
    text: [u8; Structured::LONGEST],
    length: u8,
}

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Goal(Goal),
    Branch(Branch),
    /// `!`
    Not(Box<Expression>),
    /// `-`: the other side is to move.
    Inverted(Box<Expression>),
    /// `&`
    And(Vec<Expression>),
    /// `|`
    Or(Vec<Expression>),
}

#[derive(Clone, Debug)]
pub(super) struct Branch {
    /// The `m` of `m:n`, or 0.
    pub(super) shortest: u16,
    /// The most half moves.
    pub(super) length: u16,
    pub(super) kind: Kind,
    /// What follows each of the two letters. A series has only the first.
    clauses: [Vec<Clause>; 2],
    /// `?+?`: the second side moves only when it is in check.
    pub(super) is_parry: bool,
}

/// The letters of a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `s`
    Series,
    /// `ad`
    Attack,
    /// `da`
    Defence,
    /// `hh`
    Help,
}

#[derive(Clone, Debug)]
enum Clause {
    Fork {
        then: Expression,
        /// `>`: play cannot go on where the fork could be taken.
        is_forced: bool,
        /// `/`: the fork's moves are no part of a solution.
        is_hidden: bool,
    },
    Constraint(Expression),
}

impl Structured {
    /// The most characters in an expression. This also bounds how deeply it can nest.
    const LONGEST: usize = 160;

    /// Reads the expression that follows the side's name, or says what is wrong with it.
    pub(crate) fn new(side: Side, text: &str) -> Result<Structured, String> {
        let mut text = text.to_ascii_lowercase();
        text.retain(|it| !it.is_whitespace());
        if text.len() > Structured::LONGEST {
            return Err(format!("it is longer than {} characters", Structured::LONGEST));
        }
        Structured::of(side, &Expression::parse(&text)?).ok_or("it is too long".into())
    }

    fn of(side: Side, expression: &Expression) -> Option<Structured> {
        let (written, mut text) = (expression.to_string(), [0; Structured::LONGEST]);
        text.get_mut(..written.len())?.copy_from_slice(written.as_bytes());
        Some(Structured { side, text, length: written.len() as u8 })
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.text[..self.length.into()]).expect("the text was copied from a string")
    }

    /// The expression without any `-` at its start, and whether the other side starts instead.
    pub(super) fn expression(&self) -> (Expression, bool) {
        let mut expression = Expression::parse(self.text()).expect("the text has been checked");
        let mut is_inverted = false;
        while let Expression::Inverted(inner) = expression {
            (expression, is_inverted) = (*inner, !is_inverted);
        }
        (expression, is_inverted)
    }

    pub(super) fn starts_late(&self) -> bool {
        self.expression().1
    }

    pub(super) fn starts_with_battle(&self) -> bool {
        self.expression().0.first_branch().is_some_and(Branch::is_battle)
    }

    pub(super) fn starter(&self) -> Side {
        if self.starts_late() { !self.side } else { self.side }
    }

    pub(super) fn tree(&self, starter: Side) -> Tree {
        self.expression().0.root(starter)
    }

    /// The set play of help or series play. Help play loses its first half move, and of a series
    /// only the ending is left.
    pub(super) fn shortened(&self) -> Option<Structured> {
        let (Expression::Branch(mut branch), _) = self.expression() else { return None };
        let rest = match branch.kind {
            Kind::Help if branch.length > 1 && !branch.is_parry => {
                branch.clauses.swap(0, 1);
                (branch.shortest, branch.length) =
                    (branch.shortest.saturating_sub(1), branch.length - 1);
                Expression::Branch(branch)
            }
            Kind::Attack | Kind::Defence if !branch.is_parry => return None,
            _ => branch.forks(0).map(|it| it.then).find(|it| !it.is_goal())?.clone(),
        };
        Structured::of(self.starter(), &Expression::Inverted(rest.into()))
    }
}

/// A view of a [`Clause::Fork`].
#[derive(Clone, Copy)]
struct Fork<'a> {
    then: &'a Expression,
    is_forced: bool,
    is_hidden: bool,
}

impl Branch {
    fn forks(&self, letter: usize) -> impl Iterator<Item = Fork<'_>> + Clone {
        self.clauses[letter].iter().filter_map(|clause| match *clause {
            Clause::Fork { ref then, is_forced, is_hidden } => {
                Some(Fork { then, is_forced, is_hidden })
            }
            Clause::Constraint(_) => None,
        })
    }
}

impl Expression {
    /// Whether it is about the last move alone.
    fn is_goal(&self) -> bool {
        self.first_branch().is_none()
    }

    pub(super) fn first_branch(&self) -> Option<&Branch> {
        match self {
            Expression::Goal(_) => None,
            Expression::Branch(branch) => Some(branch),
            Expression::Not(inner) | Expression::Inverted(inner) => inner.first_branch(),
            Expression::And(operands) | Expression::Or(operands) => operands[0].first_branch(),
        }
    }
}

impl fmt::Display for Structured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", ["white", "black"][self.side as usize], self.text())
    }
}

impl fmt::Debug for Structured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
