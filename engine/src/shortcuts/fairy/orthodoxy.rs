//! Which of a planner's assumptions the installed rules keep. No rule declares that: it follows
//! from the hooks that are in use.

use crate::board::{Kind, Side, SquareSet, Traits, Unit};
use crate::rules::fairy::walks::{Routes, Surface};
use crate::rules::fairy::{Scope, Stage, View};
use crate::shortcuts::Orthodoxy;

impl View<'_> {
    pub(crate) fn orthodoxy(self) -> Option<Orthodoxy> {
        let (rules, at) = (self.rules, self.at);
        let promotions = &rules.promotions;
        let is_known = |kind: Kind| kind.orthodox().is_some() || kind == Kind::DUMMY;
        let is_orthodox = |on| {
            let traits = if at.kind(on).is_king() { Traits::ROYAL } else { Traits::NONE };
            is_known(at.kind(on)) && at.traits(on) == traits
        };
        // A planner takes every pawn on its last rank to have become an officer or a dummy.
        let is_promotion = |kind: Kind| is_known(kind) && !kind.is_king() && !kind.is_pawn();
        // Restraints, filters, judges, lookaheads and preferences only ever take moves away.
        let moves_are_orthodox = at.units().into_iter().all(is_orthodox)
            && rules.task.units.iter().all(|it| {
                is_known(it.kind) && Unit { kind: Kind::PAWN, ..*it }.orthodox().is_some()
            })
            && at.units() == rules.task.occupied
            && rules.effects.iter().all(|it| matches!(it.stage, Stage::Promote | Stage::Judge))
            && rules.powers.iter().all(|it| matches!(it.scope, Scope::Royals))
            && rules.royal_walks.iter().all(|&walk| self.captures_where_it_lands(walk))
            && rules.extra_steps.is_empty()
            && rules.special_moves.is_empty()
            && rules.castlings.is_none()
            && rules.arrival.is_none()
            && rules.surface == Surface::FLAT
            && !rules.kings_may_be_captured
            && rules.pending_promotions.is_empty()
            && rules.kings_are_royal
            && !rules.captures_friends
            && promotions.kinds.iter().all(|&kind| is_promotion(kind))
            && !(promotions.is_abolished || promotions.is_optional)
            && promotions.marks | promotions.optional_marks == Traits::NONE;
        // A preference that is not strict leaves a move wherever there is one.
        let keeps_mates = rules.effects.iter().all(|it| it.stage == Stage::Promote)
            && rules.powers.is_empty()
            && rules.restraints.is_empty()
            && rules.step_filters.is_empty()
            && rules.check_filters.is_empty()
            && rules.check.is_empty()
            && rules.lookaheads.is_empty()
            && rules.all_paralysed.is_none()
            && rules.geometry.0.as_flattened().iter().all(|&to| to == SquareSet::ALL)
            && Side::BOTH
                .iter()
                .all(|&side| rules.preferences[side].iter().all(|it| !it.is_strict));
        let kings_roam = !rules.powers.is_empty();
        let has_dummies =
            rules.task.kinds().iter().chain(&promotions.kinds).any(|&it| it == Kind::DUMMY);
        moves_are_orthodox.then_some(Orthodoxy {
            holes: at.holes,
            keeps_mates,
            kings_roam,
            has_dummies,
        })
    }

    /// A planner looks for the victim on the square of arrival. A locust captures elsewhere, and so
    /// does a fairy pawn en passant.
    fn captures_where_it_lands(self, walk: Kind) -> bool {
        let halves = walk.halves().unwrap_or([walk; 2]);
        let mut tables =
            halves.into_iter().flat_map(|half| Side::BOTH.map(|side| self.routes(half, side)));
        tables.all(Routes::captures_where_it_lands)
    }
}
