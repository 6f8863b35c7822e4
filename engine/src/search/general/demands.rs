//! Decides those demands of a restricted search that take searches of their own.

use super::{Prover, Situation};
use crate::limits;
use crate::search::context::Paused;
use crate::shortcuts::Searchable;
use crate::stipulation::NodeId;

impl<G: Searchable> Prover<'_, G> {
    /// Whether the side to move is in check, or `threat` would hold if it did not have to move.
    pub(super) fn is_threatened(
        &mut self,
        threat: NodeId,
        at: &G::Position,
    ) -> Result<bool, Paused> {
        let game = &self.context.aim.game;
        Ok(game.in_check(at, game.to_move(at))
            || self.holds_aside(threat, Situation::diagram(&game.null_move(at)))?)
    }

    /// Whether the side to move has just `count` moves after which `win` does not hold.
    pub(super) fn has_refutations(
        &mut self,
        (win, count): (NodeId, u16),
        at: &G::Position,
    ) -> Result<bool, Paused> {
        let mut left = count;
        for (defence, next) in self.context.aim.game.legal_moves(at) {
            if !self.holds_aside(win, Situation::after(at, defence, &next))? {
                let Some(fewer) = left.checked_sub(1) else { return Ok(false) };
                left = fewer;
            }
        }
        Ok(left == 0)
    }

    /// A cursor cannot describe a search beside the line, so the soft limit is lifted for it. After
    /// a hard limit it starts again, helped by the table.
    fn holds_aside(&mut self, id: NodeId, here: Situation<G>) -> Result<bool, Paused> {
        let budget = std::mem::take(&mut self.context.budget);
        let holds = limits::attempt(|| self.holds(id, here, &[]));
        self.context.budget = budget;
        let holds = holds.unwrap_or_else(|shortage| limits::stop(shortage));
        holds.map_err(|Paused| self.context.fall_back_to(&[]))
    }
}
