//! A task is one thing to search: one twin, for one colour, checked against the rules.

use std::ops::RangeInclusive;

use super::{MoveRange, Problem, Twin};
use crate::board::{BySide, Diagram, Side, Square, SquareSet};
use crate::catalogue::{self, Conditions, Stated};
use crate::limits::Allowance;
use crate::pruning::Prunings;
use crate::refusal::{Grounds, Refusal};
use crate::rules::fairy::{Fairy, Kings, Modelled, TaskFacts};
use crate::rules::orthodox::Orthodox;
use crate::rules::{DoubleStep, Game, Goal, Setup, Umpire};
use crate::stipulation::tree::{Note, noted};
use crate::stipulation::{
    Form, Play, Restrictions, Schedule, Shape, Stipulation, Tree, leaves_no_move,
};

const SHORTENS_SERIES: &str = "the option WhiteToPlay does not apply to a series; Popeye only takes \
                               one move off it";

/// Everything that decides which solutions a search finds. Equal tasks have equal solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Task {
    pub(crate) setup: Setup,
    pub(crate) stipulation: Stipulation,
    /// The diagram that a proof game or `a=>b` must reach.
    pub(crate) destination: Option<Diagram>,
    /// In self and reflex play, the attacker may also reach the goal.
    pub(crate) quodlibet: bool,
    /// A line fails if the wrong side reaches the goal.
    pub(crate) goal_is_end: bool,
    pub(crate) restrictions: Restrictions,
    pub(crate) move_range: MoveRange,
    /// The fairy conditions, with every default spelt out.
    pub(crate) conditions: Conditions,
}

impl Problem {
    /// The task for one half of a twin. After `PostKeyPlay` its setup has the defender to move.
    pub(crate) fn task(&self, twin: &Twin, roles_exchanged: bool) -> Result<Task, Refusal> {
        self.checked_task(twin, roles_exchanged).map_err(|mut refusal| {
            if !self.twinnings.is_empty() {
                refusal.cause = format!("twin {}: {}", twin.label, refusal.cause);
            }
            Refusal { line: twin.line, ..refusal }
        })
    }

    fn checked_task(&self, twin: &Twin, roles_exchanged: bool) -> Result<Task, Refusal> {
        let options = &self.options;
        let mut stipulation = twin.stipulation;
        let mut exchanged = roles_exchanged ^ (options.post_key_play && stipulation.is_battle());
        if options.white_to_play && stipulation.starts_with_help() && !stipulation.starts_late() {
            if stipulation.goal == Goal::AToB {
                exchanged = !exchanged;
            } else if stipulation.series {
                return Err(Refusal::invalid(SHORTENS_SERIES));
            } else {
                stipulation = stipulation.shortened().unwrap_or(stipulation);
            }
        }
        let to_move = if exchanged { !stipulation.starter() } else { stipulation.starter() };

        let (diagram, destination) = match (stipulation.goal, &self.origin) {
            (Goal::ProofGame, _) => (Diagram::game_array(), Some(twin.diagram.clone())),
            (Goal::AToB, Some(origin)) => (origin.clone(), Some(twin.diagram.clone())),
            (Goal::AToB, None) => {
                return Err(Refusal::invalid("`a=>b` needs position A before it and B after it"));
            }
            _ => (twin.diagram.clone(), None),
        };
        if options.en_passant.is_some_and(|it| !it.is_straight())
            && !twin.conditions.has_one_starting("Wormholes")
        {
            return Err(Refusal::invalid(DoubleStep::EXPECTED));
        }
        if let Some(step @ DoubleStep { from, to }) = options.en_passant
            && let Some(obstacle) = step.obstacle(&diagram)
        {
            let cause = format!("EnPassant names the move {from}-{to}, but {obstacle}");
            return Err(Refusal::invalid(cause));
        }
        let setup = Setup {
            // As in Popeye, a king and rook may castle unless the record says otherwise.
            unmoved: SquareSet::END_RANKS - options.no_castling,
            double_step: options.en_passant.filter(|step| step.side() != to_move),
            diagram,
            to_move,
        };
        let quodlibet =
            options.quodlibet && stipulation.is_battle() && stipulation.play != Play::Direct;
        let roles = (if roles_exchanged { Side::White } else { Side::Black }, to_move);
        let mut conditions = twin.conditions.clone();
        options.rules.iter().for_each(|stated| conditions.add(stated.clone()));
        let conditions = conditions
            .resolved(self.rulebook, stipulation.series, roles)
            .map_err(Refusal::invalid)?;
        let mut task = Task {
            setup,
            stipulation,
            destination,
            quodlibet,
            goal_is_end: false,
            restrictions: Restrictions::NONE,
            move_range: options.move_range.clone(),
            conditions,
        };
        if options.goal_is_end {
            task.goal_is_end = task.goal_that_can_end_play()?;
        }
        task.restrictions = task.heeded(options.restrictions)?;
        if task.restrictions.any() {
            // Restrictions can make a graph too large.
            task.try_shape()?;
        }
        if task.is_orthodox() {
            // In orthodox chess a king or rook that cannot castle now never will. Forgetting that
            // it is unmoved makes tasks with the same play compare equal.
            let corners = task.setup.castling();
            let kings = corners.into_iter().map(|corner| Square::new(4, corner.rank()));
            task.setup.unmoved = corners | kings.collect::<SquareSet>();
        }
        // Olive lists a position's moves with `~1`, while it is still being set up.
        task.check_kings(BySide(
            options.may_lack_king.0.map(|may| may || stipulation.goal == Goal::AnyMove),
        ))?;
        task.check_goals()?;
        task.checked()
    }
}

impl Task {
    pub(crate) fn is_orthodox(&self) -> bool {
        let needs_fairy_game = match self.stipulation.form {
            Form::Plain => self.stipulation.goal.needs_fairy_game(),
            _ => self.goals().iter().any(|(_, goal)| goal.needs_fairy_game()),
        };
        !needs_fairy_game && self.conditions.is_empty() && self.diagrams().all(Diagram::is_orthodox)
    }

    /// Whether an option keeps the search from finding every solution.
    pub(crate) fn is_restricted(&self) -> bool {
        self.restrictions.any() || !self.move_range.is_whole()
    }

    /// Those of the restrictions that bear on this kind of play.
    fn heeded(&self, mut restrictions: Restrictions) -> Result<Restrictions, Refusal> {
        let has_battle_play = match self.try_shape()? {
            Shape::General(graph) => {
                restrictions.keeps_mating_piece &= !self.tree().has_two_achievers();
                graph.has_battle_play()
            }
            shape => shape.is_battle(),
        };
        Ok(if has_battle_play { restrictions } else { restrictions.without_defender() })
    }

    /// Each goal that is looked for, with the side whose move may reach it.
    fn goals(&self) -> Vec<(Side, Goal)> {
        self.tree().goals(!self.setup.to_move)
    }

    /// Whether the option `GoalIsEnd` changes anything. Mate and stalemate end the play anyway,
    /// unless a condition lets the mated side go on. If either side may reach the goal, neither is
    /// the wrong one.
    fn goal_that_can_end_play(&self) -> Result<bool, Refusal> {
        let goal = self.stipulation.goal;
        let is_parry = |other| other == Goal::Check && self.stipulation.series;
        if self.goals().iter().any(|&(_, other)| other != goal && !is_parry(other)) {
            return Err(Refusal::invalid("the option GoalIsEnd needs a stipulation with one goal"));
        }
        let ends_anyway =
            goal.ends_in_check() || leaves_no_move(goal) && self.conditions.is_empty();
        Ok(!ends_anyway && !self.tree().has_two_achievers())
    }

    /// Refuses a goal or a kind of play that the rules cannot judge.
    fn check_goals(&self) -> Result<(), Refusal> {
        let (goals, main_goal) = (self.goals(), self.stipulation.goal);
        if goals.iter().any(|&(_, goal)| goal.is_diagram() && goal != main_goal) {
            return Err(Refusal::unsupported("a diagram as the second goal of a stipulation"));
        }
        let Some(game) = self.fairy() else { return Ok(()) };
        let is_delayed = |it: &Stated| {
            ["Parrain", "ContraParrain", "LastMove"].iter().any(|option| it.names_option(option))
        };
        if goals.iter().any(|(_, goal)| *goal == Goal::WinOfPiece)
            && self.conditions.as_list().iter().any(is_delayed)
        {
            return Err(Refusal::invalid(
                "the goal `%` clashes with a rebirth that waits for the next move",
            ));
        }
        // A rule that refuses a goal looks only at the first, so each is put there in turn.
        for &(_, goal) in goals.iter().filter(|(_, goal)| *goal != main_goal) {
            let facts = TaskFacts { goal, ..self.facts() };
            catalogue::assemble(facts, &self.conditions, Prunings::default())?;
        }
        // A model keeps no record of origins or rebirths, and follows the mover only for the first
        // goal.
        let is_unknown = |&(_, goal): &(Side, Goal)| {
            goal.needs_fairy_game()
                || matches!(goal, Goal::WinOfPiece | Goal::AutoStalemate)
                || goal != main_goal && (goal.is_target() || goal == Goal::Castling)
        };
        let is_general = self.shape().as_graph().is_some();
        if game.needs_model()
            && (goals.iter().any(is_unknown) || is_general && Modelled::new(game).has_umpire())
        {
            let stipulation = self.stipulation;
            return Err(Refusal::unsupported(format!("`{stipulation}` under these conditions")));
        }
        Ok(())
    }

    /// The task's fairy rules, or `None` if it is orthodox.
    pub(crate) fn fairy(&self) -> Option<Fairy> {
        (!self.is_orthodox()).then(|| self.fairy_game(Default::default()).ok()).flatten()
    }

    /// The task's rules as a fairy game, even if they are orthodox.
    pub(crate) fn fairy_game(&self, prunings: Prunings) -> Result<Fairy, Refusal> {
        catalogue::assemble(self.facts(), &self.conditions, prunings)
    }

    /// What the rules may know of the task.
    fn facts(&self) -> TaskFacts {
        let (stipulation, shape) = (self.stipulation, self.shape());
        let start = Some(&self.setup.diagram).filter(|_| stipulation.goal != Goal::ProofGame);
        let units = self.destination.iter().chain(start).flat_map(|it| it.units_from_below());
        TaskFacts {
            stipulation: stipulation.to_string(),
            has_defender: shape.is_battle()
                || shape.as_graph().is_some() && self.tree().has_defence(),
            is_direct: shape.as_battle().is_some_and(|it| it.is_direct() && !it.exact),
            is_series: stipulation.may_pass(),
            half_moves: 2 * usize::from(stipulation.moves) + usize::from(stipulation.half_move),
            goal: stipulation.goal,
            goals: self.goals(),
            achiever: shape.achiever(),
            setup: self.setup.clone(),
            destination: self.destination.clone(),
            units: units.map(|(_, unit)| unit).collect(),
            occupied: self.setup.diagram.units().map(|(on, _)| on).collect(),
            rules: self.conditions.as_stated_rules(),
        }
    }

    /// Whether the side is in check in the diagram. `None` if the rules leave that undecided.
    fn starts_in_check(&self, side: Side) -> Option<bool> {
        fn under(game: impl Game, setup: &Setup, side: Side) -> Option<bool> {
            let is_in_check = game.in_check(&game.set_up(setup), side);
            (!is_in_check || !game.is_undecided()).then_some(is_in_check)
        }
        match self.fairy() {
            None => under(Orthodox::new(Prunings::default()), &self.setup, side),
            Some(game) if game.needs_model() => under(Modelled::new(game), &self.setup, side),
            Some(game) => under(game, &self.setup, side),
        }
    }

    fn diagrams(&self) -> impl Iterator<Item = &Diagram> {
        self.destination.iter().chain([&self.setup.diagram])
    }

    /// Refuses a side with too few or too many kings. This assembles the rules, and so also refuses
    /// conditions that clash.
    fn check_kings(&self, may_lack_king: BySide<bool>) -> Result<(), Refusal> {
        let fairy =
            (!self.is_orthodox()).then(|| self.fairy_game(Default::default())).transpose()?;
        let Kings { are_royal, are_needed, may_be_many } =
            fairy.map_or(Kings::ORTHODOX, |it| it.kings());
        for (diagram, side) in self.diagrams().flat_map(|it| Side::BOTH.map(|side| (it, side))) {
            let units = diagram.units().map(|it| it.1).chain(diagram.aloft().iter().map(|it| it.1));
            let own = units.filter(|unit| unit.colour.serves(side));
            match own.filter(|unit| unit.is_royal() || are_royal && unit.kind.is_king()).count() {
                0 if are_needed && !may_lack_king[side] => {
                    let option = if side == Side::White { "NoWk" } else { "NoBk" };
                    let cause = format!("{side} has no king; the option {option} allows that");
                    return Err(Refusal::invalid(cause));
                }
                0 | 1 => {}
                _ if may_be_many => {}
                kings => return Err(Refusal::invalid(format!("{side} has {kings} kings"))),
            }
        }
        Ok(())
    }

    /// What the task asks for. It starts with the side that is to move in the setup.
    pub(crate) fn tree(&self) -> Tree {
        self.tree_for(self.setup.to_move)
    }

    /// What the task would ask for if `starter` made the first move.
    pub(crate) fn tree_for(&self, starter: Side) -> Tree {
        let tree = self.stipulation.tree(starter, self.quodlibet);
        if !self.goal_is_end {
            return tree;
        }
        let ended = tree.ended_by(tree.goals(!starter)[0]);
        let lacks_note = self.stipulation.is_battle() && self.stipulation.form == Form::Plain;
        if lacks_note { noted(Note::Keys, ended) } else { ended }
    }

    /// The search for this task. It is read from the tree anew, so a search keeps a copy.
    pub(crate) fn shape(&self) -> Shape {
        self.try_shape().expect("a task that no search fits has been refused")
    }

    fn try_shape(&self) -> Result<Shape, Refusal> {
        let Task { stipulation, restrictions, .. } = self;
        let shape = Shape::of(&self.tree()).and_then(|shape| match shape {
            Shape::General(graph) => graph.restricted(*restrictions).map(Shape::General),
            shape => Some(shape),
        });
        shape.ok_or_else(|| {
            Refusal::unsupported(format!("a search for `{stipulation}{restrictions}`"))
        })
    }

    /// See [`Shape::stages`].
    pub(crate) fn stages(&self) -> RangeInclusive<u16> {
        self.shape().stages()
    }

    /// See [`Shape::schedule`].
    pub(crate) fn schedule(&self, stage: u16) -> Schedule {
        self.shape().schedule(stage)
    }

    /// See [`Shape::achiever`].
    pub(crate) fn achiever(&self) -> Side {
        self.shape().achiever()
    }

    /// Refuses a diagram in which the side to move could capture the king.
    fn checked(self) -> Result<Task, Refusal> {
        let mover = self.setup.to_move;
        if self.fairy().is_some_and(|it| it.rules.may_start_in_check) {
            return Ok(self);
        }
        let can_capture_king = || self.starts_in_check(!mover);
        // The question is asked again whenever the task is read, so it has to be a quick one.
        match Allowance::of(Allowance::SECOND / 10).spend(can_capture_king).flatten() {
            Some(false) => Ok(self),
            Some(true) => {
                Err(Refusal::invalid(format!("{mover} is to play and can capture the king")))
            }
            None => Err(Refusal::unsupported(format!(
                "a way to decide under these rules whether {mover} can capture the king"
            ))),
        }
    }

    /// The set play of help or series play, where the other side starts, if there can be any.
    /// It is refused if that cannot be decided.
    pub(crate) fn set_play(&self) -> Result<Option<Task>, Refusal> {
        let setup = Setup { to_move: !self.setup.to_move, double_step: None, ..self.setup.clone() };
        let Some(stipulation) = self.stipulation.shortened() else { return Ok(None) };
        let task = Task { setup, stipulation, ..self.clone() };
        task.try_shape()?;
        match task.checked() {
            Err(in_check) if in_check.grounds == Grounds::Invalid => Ok(None),
            checked => checked.map(Some),
        }
    }
}
