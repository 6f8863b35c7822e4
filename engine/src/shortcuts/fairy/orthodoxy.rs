//! Decides whether the planners may be used under fairy rules.
//!
//! A planner discards a line only if orthodox moves could not reach the goal in time. That loses no
//! solution as long as every legal move is an orthodox one, so rules that only take moves away,
//! such as Maximummer, do no harm. [`ORTHODOX_MOVES`] lists the guarantees that this needs, and the
//! units and promotions must be orthodox too.
//!
//! The planners are told of the exceptions that they can allow for: holes, dummies, and kings with
//! other powers. They may also reason about the final mate only with `USUAL_MATES`.

use crate::board::{Kind, Side, Traits, Unit};
use crate::rules::fairy::walks::Routes;
use crate::rules::fairy::{Guarantees, View};
use crate::shortcuts::Orthodoxy;

const ORTHODOX_MOVES: Guarantees = Guarantees::KEEPS_THE_BOARD
    .union(Guarantees::CHANGES_ONLY_ROYAL_POWERS)
    .union(Guarantees::ADDS_NO_STEPS)
    .union(Guarantees::PROMOTES_AT_ONCE)
    .union(Guarantees::USUAL_PROMOTION)
    .union(Guarantees::USUAL_CASTLING)
    .union(Guarantees::USUAL_KINGS)
    .union(Guarantees::CAPTURES_ONLY_ENEMIES)
    .union(Guarantees::FLAT_BOARD)
    .union(Guarantees::ENDS_AT_THE_DIAGRAM);

impl View<'_> {
    pub(crate) fn orthodoxy(self) -> Option<Orthodoxy> {
        let (rules, at) = (self.rules, self.at);
        let promotions = &rules.promotions;
        let is_known = |kind: Kind| kind.orthodox().is_some() || kind == Kind::DUMMY;
        let is_orthodox = |on| {
            let traits = if at.kind(on).is_king() { Traits::ROYAL } else { Traits::NONE };
            // A tag is only a rule's note, and the guarantees cover all that the rule does with it.
            is_known(at.kind(on)) && at.traits(on).attributes() == traits
        };
        // A planner takes every pawn on its last rank to have become an officer or a dummy.
        let is_promotion = |kind: Kind| is_known(kind) && !kind.is_king() && !kind.is_pawn();
        let moves_are_orthodox = rules.guarantee(ORTHODOX_MOVES)
            && at.units().into_iter().all(is_orthodox)
            && rules.task.units.iter().all(|it| {
                is_known(it.kind) && Unit { kind: Kind::PAWN, ..*it }.orthodox().is_some()
            })
            && at.units() == rules.task.occupied
            && rules.royal_walks.iter().all(|&walk| self.captures_where_it_lands(walk))
            && promotions.kinds.iter().all(|&kind| is_promotion(kind));
        let keeps_mates = rules.guarantee(Guarantees::USUAL_MATES);
        let kings_have_fairy_moves = !rules.guarantee(Guarantees::KEEPS_POWERS);
        let has_dummies =
            rules.task.kinds().iter().chain(&promotions.kinds).any(|&it| it == Kind::DUMMY);
        moves_are_orthodox.then_some(Orthodoxy {
            holes: at.holes,
            keeps_mates,
            kings_have_fairy_moves,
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
