//! The few shortcuts of a model. Each is the model's own, and is argued there.

use super::{Arrivals, Orthodoxy, Shortcuts};
use crate::rules::Game;
use crate::rules::fairy::{Chosen, Modelled, Node, passing_on};

impl Shortcuts for Modelled {
    fn orthodoxy(&self, _: &Node) -> Option<Orthodoxy> {
        None
    }

    fn fewest_half_moves(&self, from: &Node, _: &Node) -> usize {
        from.state.as_fairy().map_or(0, |(at, to)| self.game.fewest_half_moves(&at, to))
    }

    fn defence_rank(&self, _: &Node, defence: Chosen) -> i32 {
        50 * i32::from(defence.summary.manner.is_capture())
    }

    fn replay(&self, at: &Node, remembered: Chosen) -> Option<Node> {
        self.play(at, remembered).filter(|_| at.listing().moves.contains(&remembered))
    }

    fn any_mating_try(&self, at: &Node, wanted: impl FnMut(Chosen, &Node) -> bool) -> bool {
        at.state.any_mating_try(&mut passing_on(wanted))
    }

    /// The search plays these afterwards, so they are worth keeping.
    fn any_penultimate_try_within(
        &self,
        at: &Node,
        _: bool,
        _: &Arrivals,
        wanted: impl FnMut(Chosen, &Node) -> bool,
    ) -> bool {
        at.listing();
        self.any_successor(at, wanted)
    }
}
