//! A task is one thing to search: one twin, for one colour, checked against the rules.

use super::{Goal, Play, Problem, Stipulation, Twin};
use crate::board::{BySide, Diagram, Piece, Side, Square, SquareSet, Unit};
use crate::game::{DoubleStep, Setup};
use crate::refusal::Refusal;
use crate::solver;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Task {
    pub(crate) setup: Setup,
    pub(crate) stipulation: Stipulation,
    /// The diagram that a proof game or `a=>b` must reach.
    pub(crate) destination: Option<Diagram>,
    /// In self and reflex play, the attacker may also reach the goal.
    pub(crate) quodlibet: bool,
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
        if options.white_to_play {
            if stipulation.series {
                return Err(Refusal::unsupported("the option `WhiteToPlay` for series play"));
            }
            exchanged ^= stipulation.goal == Goal::AToB;
            if !stipulation.half_move {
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
        // Olive lists a position's moves with `~1`, while it is still being set up.
        let may_lack_king =
            BySide(options.may_lack_king.0.map(|may| may || stipulation.goal == Goal::AnyMove));
        for each in destination.iter().chain([&diagram]) {
            check_kings(each, may_lack_king)?;
        }
        if let Some(step @ DoubleStep { from, to }) = options.en_passant
            && let Some(obstacle) = step.obstacle(&diagram)
        {
            let cause = format!("EnPassant names the move {from}-{to}, but {obstacle}");
            return Err(Refusal::invalid(cause));
        }
        let setup = Setup {
            castling: castling_rights(&diagram, options.no_castling),
            double_step: options.en_passant.filter(|step| step.side() != to_move),
            diagram,
            to_move,
        };
        let quodlibet =
            options.quodlibet && stipulation.is_battle() && stipulation.play != Play::Direct;
        Task { setup, stipulation, destination, quodlibet }.checked()
    }
}

fn check_kings(diagram: &Diagram, may_lack_king: BySide<bool>) -> Result<(), Refusal> {
    for side in Side::BOTH {
        let king = Unit { side, piece: Piece::King };
        match diagram.units().filter(|(_, unit)| *unit == king).count() {
            0 if !may_lack_king[side] => {
                let option = if side == Side::White { "NoWk" } else { "NoBk" };
                let cause = format!("{side} has no king; the option {option} allows that");
                return Err(Refusal::invalid(cause));
            }
            0 | 1 => {}
            kings => return Err(Refusal::invalid(format!("{side} has {kings} kings"))),
        }
    }
    Ok(())
}

impl Task {
    fn checked(self) -> Result<Task, Refusal> {
        let mover = self.setup.to_move;
        if solver::for_task(&self, Default::default()).is_in_check(!mover) {
            return Err(Refusal::invalid(format!("{mover} is to play and can capture the king")));
        }
        Ok(self)
    }

    /// In battle play, whether the attacker wins by reaching the goal itself.
    pub(crate) fn attacker_may_reach(&self) -> bool {
        self.stipulation.play == Play::Direct || self.quodlibet
    }

    /// The set play of help or series play, where the other side starts, if there can be any.
    pub(crate) fn set_play(&self) -> Option<Task> {
        let setup = Setup { to_move: !self.setup.to_move, double_step: None, ..self.setup.clone() };
        Task { setup, stipulation: self.stipulation.shortened()?, ..self.clone() }.checked().ok()
    }
}

/// As in Popeye, a king and rook at home may castle unless the record says otherwise.
fn castling_rights(diagram: &Diagram, moved: SquareSet) -> SquareSet {
    let unmoved = |side: Side, piece, file| {
        let square = Square::new(file, side.rank(0));
        (diagram.holds(square, side, piece) && !moved.contains(square)).then_some(square)
    };
    Side::BOTH
        .into_iter()
        .filter(|&side| unmoved(side, Piece::King, 4).is_some())
        .flat_map(|side| [0, 7].map(|file| unmoved(side, Piece::Rook, file)))
        .flatten()
        .collect()
}
