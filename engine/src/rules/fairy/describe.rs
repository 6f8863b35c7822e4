//! What a fairy move did, and what a position looks like.

use super::{Fairy, Motion, Ply, Position};
use crate::board::{Diagram, Side, Square, SquareSet, Unit};
use crate::rules::{Describe, Event, Game, Goal, Manner, MoveSummary};

impl Describe for Fairy {
    fn diagram(&self, at: &Position) -> Diagram {
        let mut diagram = at.diagram();
        diagram
            .spare
            .extend(self.rules.units_in_hand.iter().flat_map(|units_in_hand| units_in_hand(at)));
        diagram.imitators = self.rules.imitators.iter().flat_map(|squares| squares(at)).collect();
        diagram
    }

    #[inline(always)]
    fn units(&self, at: &Position) -> impl Iterator<Item = (Square, Unit)> {
        at.units().into_iter().map(|on| (on, at.unit(on)))
    }

    fn same_diagram(&self, one: &Position, other: &Position) -> bool {
        let has_same_traits =
            |on| !(one.traits(on) ^ other.traits(on)).has(self.rules.compared_traits);
        let is_alike = || one.looks_like(other) && one.units().into_iter().all(has_same_traits);
        self.rules.arrival.as_ref().map_or_else(is_alike, |it| it(self.view(one)))
    }

    fn summary(&self, at: &Position, played: Ply) -> MoveSummary {
        let (step, mut events) = (played.step, vec![]);
        let is_plain = self.rules.effects.len() == 1
            && step.pending_promotion.is_none()
            && !step.motion.is_special()
            && !self.rules.promotions.may_promote(at.kind(step.from), step.to);
        let draft = (!is_plain).then(|| self.view(at).draft(played, Some(&mut events)));
        let (dropped, promotion) = draft.flatten().map(|it| (it.moving.kind, it.promotion)).unzip();
        let promotion = promotion.flatten();
        let last_arrival = events.iter().rev().find_map(|event| match event {
            Event::WentOn { route, .. } => Some(route.to),
            _ => None,
        });
        MoveSummary {
            piece: dropped.filter(|_| step.motion == Motion::Drop).unwrap_or(at.kind(step.from)),
            from: if step.motion == Motion::Castling { step.start } else { step.from },
            to: last_arrival.unwrap_or(step.to),
            manner: self.manner(at, played),
            victim: step.captures().then_some(step.other),
            promotion,
            has_effects: events.len() > 1 + usize::from(promotion.is_some()),
        }
    }

    fn manner(&self, _: &Position, played: Ply) -> Manner {
        played.step.motion.manner()
    }

    fn events(&self, at: &Position, played: Ply) -> Vec<Event> {
        let mut events = vec![];
        self.view(at).draft(played, Some(&mut events));
        events
    }

    fn lands_on(&self, at: &Position, played: Ply) -> Option<Square> {
        self.view(at).draft(played, None)?.mover
    }

    fn reaches_fairy_goal(&self, goal: Goal, at: &Position, played: Ply, next: &Position) -> bool {
        if goal.ends_in_check() {
            self.ends_in_check(goal, at, next) && self.may_try_for(goal, at)
        } else {
            self.reaches_by_origins(goal, at, played, next)
        }
    }

    fn rebirths(&self, at: &Position, played: Ply) -> SquareSet {
        let mut events = vec![];
        let created = self.view(at).draft(played, Some(&mut events)).map(|it| it.created);
        let added =
            |event: &Event| if let Event::Added { on, .. } = *event { Some(on) } else { None };
        events.iter().filter_map(added).collect::<SquareSet>() - created.unwrap_or_default()
    }

    fn is_paralysed(&self, at: &Position) -> bool {
        self.view(at).are_all_paralysed()
    }

    fn count_flights(&self, at: &Position) -> usize {
        self.legal_moves(at).filter(|(it, _)| at.royals.contains(it.step.from)).count()
    }

    fn is_bare(&self, at: &Position, side: Side) -> bool {
        at.sides[side].into_iter().all(|on| at.kind(on).is_king())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::solutions;

    /// The rooks cannot pass each other, and the diagram says which of them is the kamikaze.
    #[test]
    fn a_diagram_is_reached_only_with_its_attributes_in_place() {
        let start = "Pieces White Kh3 Rg1 White Kamikaze Ra1 Black Kh8 Stipulation ser-a=>b2";
        let end = "Pieces White Kh3 Rc1 White Kamikaze Rd1 Black Kh8";
        assert_eq!(solutions(&format!("{start} {end}")), [""; 0]);
        let end = "Pieces White Kh3 Rd1 White Kamikaze Rc1 Black Kh8";
        assert_eq!(solutions(&format!("{start} {end}")).len(), 2);
    }
}
