//! The conventional spelling of a stipulation, such as `h#2.5`, and the tree that it stands for.

use std::fmt;

use super::structured::{Expression, Kind};
use super::tree::{Note, Tree, helps, noted, repeat, resists, unless};
use super::{Structured, leaves_no_move};
use crate::board::Side;
use crate::rules::Goal;

/// A stipulation as problemists spell it, such as `#2`, `h#2.5` or `exact-2->ser-hs=4`.
///
/// It serves for reading, printing and numbering moves. The searches go by its
/// [`Stipulation::tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stipulation {
    /// The `N` of `N->`: moves by the other side before the series starts.
    pub(crate) introduction: u16,
    /// The prefix `exact-`: shorter solutions do not count.
    pub(crate) exact: bool,
    /// The prefix `ser-`: one side plays all its moves in a row.
    pub(crate) series: bool,
    pub(crate) play: Play,
    pub(crate) goal: Goal,
    pub(crate) moves: u16,
    /// The `.5` of `h#2.5`.
    pub(crate) half_move: bool,
    pub(crate) form: Form,
}

/// What a spelling says besides its letters, its goal and its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Plain,
    /// `pser-`: a series may check, and the other side then parries. It does so helpfully in help
    /// play and after the prefix `phser-`.
    Parry {
        is_helped: bool,
    },
    /// `reci-`: in place of its last move, the helper could reach this goal itself.
    Reciprocal(Goal),
    /// A structured stipulation. The other fields are then only an outline, by which a solution
    /// text is read.
    Structured(Structured),
}

/// The letters before the goal, which tell who reaches it and whether the sides cooperate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Play {
    /// No letter: the attacker reaches the goal. Proof games are spelt without a letter too.
    Direct,
    /// `s`: the defender is forced to reach the goal.
    Selfplay,
    /// `r`: either side must reach the goal whenever it can.
    Reflex,
    /// `semi-r`: only the defender must reach the goal whenever it can.
    SemiReflex,
    /// `h`: the sides cooperate.
    Help,
    /// `hs`: the sides cooperate, except that the last move has to be forced.
    HelpSelf,
    /// `hr`: the sides cooperate, and either must reach the goal whenever it can.
    HelpReflex,
}

impl Play {
    /// Longer prefixes come first, so that the first match is the right one.
    pub(crate) const PREFIXES: [(&str, Play); 7] = [
        ("semi-r", Play::SemiReflex),
        ("hs", Play::HelpSelf),
        ("hr", Play::HelpReflex),
        ("h", Play::Help),
        ("s", Play::Selfplay),
        ("r", Play::Reflex),
        ("", Play::Direct),
    ];

    pub(crate) fn is_helped(self) -> bool {
        matches!(self, Play::Help | Play::HelpSelf | Play::HelpReflex)
    }
}

impl Stipulation {
    /// The longest stipulation, in moves, introduction included.
    pub(crate) const LONGEST: u16 = 499;

    /// A structured stipulation with its outline, unless it has no goal.
    pub(crate) fn structured(structured: Structured) -> Option<Stipulation> {
        let (expression, tree) = (structured.expression().0, structured.tree(Side::White));
        let branch = expression.first_branch()?;
        let is_battle = tree.has_only_keys();
        let moves = match branch.kind {
            Kind::Series => branch.length,
            Kind::Help if !branch.is_parry => branch.length / 2,
            _ => branch.length.div_ceil(2),
        };
        Some(Stipulation {
            introduction: tree.has(|it| matches!(it, Tree::Noted(Note::Renumbered, _))).into(),
            exact: branch.shortest == branch.length,
            series: branch.kind == Kind::Series || branch.is_parry,
            play: if is_battle { Play::Direct } else { Play::Help },
            goal: tree.goals(Side::White).first()?.1,
            moves,
            half_move: 2 * moves + 1 == branch.length && branch.kind == Kind::Help,
            form: Form::Structured(structured),
        })
    }

    /// The command with which Popeye is given this stipulation.
    pub(crate) fn command(self) -> &'static str {
        if matches!(self.form, Form::Structured(_)) { "SStipulation" } else { "Stipulation" }
    }

    /// Whether this spells battle play, in which one side resists and a solution is a key.
    pub(crate) fn is_battle(self) -> bool {
        match self.form {
            Form::Structured(_) => self.play == Play::Direct,
            _ => self.introduction == 0 && self.has_defender(),
        }
    }

    /// Whether the play after any introduction is battle play.
    pub(crate) fn has_defender(self) -> bool {
        !self.series && !self.play.is_helped() && !self.is_game()
    }

    /// Whether this is a proof game or `a=>b` of the usual kind. The sides then cooperate, although
    /// no `h` says so.
    fn is_game(self) -> bool {
        self.goal.is_diagram() && self.play == Play::Direct && !self.series
    }

    /// Whether the first move is part of help play or of a series without a defender, which is
    /// where the option `WhiteToPlay` has an effect in Popeye.
    pub(crate) fn starts_with_help(self) -> bool {
        let is_defended = match self.form {
            Form::Parry { is_helped } => !is_helped && self.introduction == 0,
            Form::Structured(it) => it.starts_with_battle(),
            _ => self.is_battle(),
        };
        !is_defended
    }

    /// Whether a side may move twice in a row.
    pub(crate) fn may_pass(self) -> bool {
        match self.form {
            Form::Structured(it) => self.series || it.to_string().contains(['s', '-', '?']),
            _ => self.series || self.introduction > 0,
        }
    }

    /// Whether the moves after an introduction are numbered from 1 again. Popeye writes play of one
    /// move as the reply to its introduction.
    pub(crate) fn restarts_numbers(self) -> bool {
        let is_long = match self.form {
            Form::Structured(_) => true,
            // The ending of reciprocal play does not count.
            Form::Reciprocal(_) => self.moves > 2,
            _ => self.moves > 1,
        };
        self.introduction > 0 && is_long
    }

    /// Whether the number of a move tells how many half moves come before it.
    pub(crate) fn has_regular_numbers(self) -> bool {
        match self.form {
            Form::Parry { .. } => false,
            Form::Structured(_) => self.is_battle(),
            _ => self.introduction == 0,
        }
    }

    /// The side that makes the first move, introduction included.
    pub(crate) fn starter(self) -> Side {
        if let Form::Structured(structured) = self.form {
            return structured.starter();
        }
        let numbered_first = match (self.play, self.goal, self.series) {
            (Play::Help, Goal::ProofGame, true) if !matches!(self.form, Form::Reciprocal(_)) => {
                Side::White
            }
            (Play::Direct, Goal::AToB, false) | (Play::Help, _, _) => Side::Black,
            (Play::HelpSelf | Play::HelpReflex, _, true) => Side::Black,
            _ => Side::White,
        };
        if self.starts_late() || self.introduction > 0 { !numbered_first } else { numbered_first }
    }

    /// Whether play begins with the second half of move 1. A proof game's odd half move comes
    /// at its end instead.
    pub(crate) fn starts_late(self) -> bool {
        match self.form {
            Form::Structured(structured) => structured.starts_late(),
            _ => self.half_move && !self.is_game(),
        }
    }

    /// The stipulation of the set play. Help play loses its first half move, so that `h#2`
    /// becomes `h#1.5`. Of a series only the ending is left, so that `ser-h#5` becomes `h#0.5`.
    pub(crate) fn shortened(self) -> Option<Stipulation> {
        if let Form::Structured(structured) = self.form {
            return Stipulation::structured(structured.shortened()?);
        }
        let is_reciprocal = matches!(self.form, Form::Reciprocal(_));
        let has_none =
            is_reciprocal && (self.series || self.moves == 1 && !self.half_move) || self.is_game();
        if has_none || self.is_battle() || self.introduction > 0 {
            return None;
        }
        if !self.series {
            let moves = if self.half_move { self.moves } else { self.moves - 1 };
            let shorter = Stipulation { moves, half_move: !self.half_move, ..self };
            return (moves > 0 || shorter.half_move).then_some(shorter);
        }
        let (play, moves) = match self.play {
            Play::Direct => return None,
            Play::Help if self.goal.is_diagram() => (Play::Direct, 0),
            Play::Help => (Play::Help, 0),
            Play::Selfplay => (Play::HelpSelf, 0),
            Play::Reflex | Play::SemiReflex => (Play::HelpReflex, 0),
            Play::HelpSelf | Play::HelpReflex => (self.play, 1),
        };
        let (half_move, form) = (moves == 0, Form::Plain);
        Some(Stipulation { series: false, play, moves, half_move, form, ..self })
    }
}

/// The meaning of the spelling.
impl Stipulation {
    /// The tree that this stipulation stands for, if `starter` makes the first move.
    ///
    /// Under the option `Quodlibet`, the attacker of self or reflex play may reach the goal too.
    pub(crate) fn tree(self, starter: Side, quodlibet: bool) -> Tree {
        match self.form {
            Form::Structured(structured) => structured.tree(starter),
            _ if self.introduction > 0 => {
                let play = Stipulation { introduction: 0, ..self }.tree(!starter, quodlibet);
                let is_plain_series = self.series && self.form == Form::Plain;
                let is_noted = self.restarts_numbers() && !is_plain_series;
                let play = if is_noted { noted(Note::Renumbered, play) } else { play };
                repeat(0..=self.introduction - 1, helps(starter, Tree::Again), helps(starter, play))
            }
            Form::Parry { is_helped } => structured_tree(&self.parry_series(is_helped), starter),
            Form::Reciprocal(own_goal) => self.reciprocal_tree(starter, own_goal),
            Form::Plain if self.is_battle() => self.battle_tree(starter, quodlibet),
            Form::Plain if self.series => self.series_tree(starter),
            Form::Plain => self.help_tree(starter),
        }
    }

    /// The length of a branch of so many half moves, as a structured stipulation writes it.
    fn length(self, half_moves: u16) -> String {
        if self.exact { format!("{half_moves}:{half_moves}") } else { half_moves.to_string() }
    }

    /// The structured form of a parry series.
    fn parry_series(self, is_helped: bool) -> String {
        let (goal, length) = (self.goal, self.length(2 * self.moves - 1));
        let (forced, obliged) = (format!("1d[{goal}]a"), format!(">1a[{goal}]d"));
        let reflex = format!("{{!1a[{goal}]d}}");
        let branch = match (self.play, is_helped) {
            (Play::Direct, false) => format!("a[{goal}]?+?d"),
            (Play::Selfplay, false) => format!("a[{forced}]?+?d[{goal}]"),
            (Play::SemiReflex, false) => format!("a[{obliged}]?+?d"),
            (Play::Reflex, false) => format!("a[{obliged}]?+?d{reflex}"),
            (Play::Direct, true) => format!("h[{goal}]?+?h"),
            (Play::Selfplay, true) => format!("h[>{forced}]?+?h"),
            (Play::SemiReflex, true) => format!("h[{obliged}]?+?h"),
            (Play::Reflex, true) => format!("h[{obliged}]?+?h{reflex}"),
            (Play::Help, _) => format!("h[1h[{goal}]h]?+?h"),
            (Play::HelpSelf, _) => format!("h[1h[>{forced}]h]?+?h"),
            (Play::HelpReflex, _) => format!("h[1h[{obliged}]h{reflex}]?+?h"),
        };
        length + &branch
    }

    fn reciprocal_tree(self, starter: Side, own_goal: Goal) -> Tree {
        let helper = if self.half_move { !starter } else { starter };
        let own_ending = helps(helper, Tree::Goal(own_goal));
        let ending = Tree::All(vec![helps(helper, self.last_move(!helper)), own_ending]);
        let reply = if self.series { Tree::Again } else { helps(!starter, Tree::Again) };
        let last = if self.half_move { helps(starter, ending) } else { ending };
        Stipulation { half_move: false, ..self }.repeated(helps(starter, reply), last)
    }

    fn battle_tree(self, attacker: Side, quodlibet: bool) -> Tree {
        let (goal, defender) = (Tree::Goal(self.goal), !attacker);
        let win = match self.play {
            Play::Direct => goal.clone(),
            _ if quodlibet => Tree::First(vec![goal.clone(), self.last_move(defender)]),
            _ => self.last_move(defender),
        };
        let after_defence = match (self.play, self.exact) {
            (Play::Selfplay, false) => Tree::First(vec![goal.clone(), Tree::Again]),
            (Play::Selfplay, true) => unless(goal.clone(), Tree::Again),
            _ => Tree::Again,
        };
        let defence = resists(defender, after_defence);
        let after_attack = match self.play {
            _ if self.exact => defence,
            Play::Selfplay if quodlibet => Tree::First(vec![goal, defence]),
            Play::Selfplay => defence,
            _ => Tree::First(vec![win.clone(), defence]),
        };
        self.repeated(self.own_move(attacker, after_attack), self.own_move(attacker, win))
    }

    fn help_tree(self, starter: Side) -> Tree {
        let achiever = if self.half_move { starter } else { !starter };
        let last = self.last_move(achiever);
        let early_move = |then| match self.play {
            Play::Direct | Play::Help => helps(achiever, self.unless_reached(then)),
            _ => unless(last.clone(), helps(achiever, then)),
        };
        if self.half_move {
            self.repeated(early_move(self.own_move(!achiever, Tree::Again)), last)
        } else {
            let round = self.own_move(starter, early_move(Tree::Again));
            self.repeated(round, self.own_move(starter, last))
        }
    }

    fn series_tree(self, mover: Side) -> Tree {
        let (round, last) = match self.play {
            Play::Direct => (helps(mover, self.unless_reached(Tree::Again)), self.last_move(mover)),
            Play::Help => (helps(mover, Tree::Again), helps(mover, self.last_move(!mover))),
            Play::Selfplay | Play::Reflex | Play::SemiReflex => {
                let reply = self.last_move(!mover);
                let round = self.own_move(mover, unless(reply.clone(), Tree::Again));
                (round, self.own_move(mover, reply))
            }
            Play::HelpSelf | Play::HelpReflex => {
                let ending = self.own_move(!mover, self.last_move(mover));
                (helps(mover, Tree::Again), helps(mover, ending))
            }
        };
        self.repeated(round, last)
    }

    /// Repeats `round` for every move but the last, or less often if shorter solutions count.
    fn repeated(self, round: Tree, last: Tree) -> Tree {
        let most = self.moves + u16::from(self.half_move) - 1;
        repeat(if self.exact { most } else { 0 }..=most, round, last)
    }

    /// The move that reaches the goal. In self play it has to be forced.
    fn last_move(self, achiever: Side) -> Tree {
        match self.play {
            Play::Selfplay | Play::HelpSelf => resists(achiever, Tree::Goal(self.goal)),
            Play::Direct | Play::Help => helps(achiever, Tree::Goal(self.goal)),
            Play::Reflex | Play::SemiReflex | Play::HelpReflex => {
                noted(Note::Obliged, helps(achiever, Tree::Goal(self.goal)))
            }
        }
    }

    /// A move that `side` chooses. In reflex play it has no choice if it could reach the goal
    /// itself, and then the stipulation fails.
    fn own_move(self, side: Side, then: Tree) -> Tree {
        match self.play {
            Play::Reflex | Play::HelpReflex => {
                unless(helps(side, Tree::Goal(self.goal)), helps(side, then))
            }
            _ => helps(side, then),
        }
    }

    /// Ends a line that reaches the goal early, as the first capture does in `hx3`. Mate and
    /// stalemate need no such rule, since they end the play for any side that has to reply.
    fn unless_reached(self, then: Tree) -> Tree {
        if leaves_no_move(self.goal) { then } else { unless(Tree::Goal(self.goal), then) }
    }
}

fn structured_tree(text: &str, starter: Side) -> Tree {
    Expression::parse(text).expect("each spelling has a structured form").root(starter)
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Form::Structured(structured) = self.form {
            return structured.fmt(f);
        } else if self.exact {
            f.write_str("exact-")?;
        }
        if self.introduction > 0 {
            write!(f, "{}->", self.introduction)?;
        }
        f.write_str(match self.form {
            Form::Parry { is_helped } if is_helped && !self.play.is_helped() => "phser-",
            Form::Parry { .. } => "pser-",
            Form::Reciprocal(_) if self.series => "ser-reci-",
            Form::Reciprocal(_) => "reci-",
            _ if self.series => "ser-",
            _ => "",
        })?;
        for (prefix, _) in Play::PREFIXES.iter().filter(|(_, play)| *play == self.play) {
            f.write_str(prefix)?;
        }
        if let Form::Reciprocal(own_goal) = self.form
            && own_goal != self.goal
        {
            write!(f, "({own_goal})")?;
        }
        write!(f, "{}{}{}", self.goal, self.moves, if self.half_move { ".5" } else { "" })
    }
}
