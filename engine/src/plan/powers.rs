//! Where a unit can move and observe, if a rule gives it other powers than its own walk.
//!
//! In Mars Circe it captures from another square, and a vaulting king gets further walks. Such a
//! rule may also let it pass through other units, so its routes prove nothing. All that is known is
//! which squares are within its reach on some board.

use crate::board::{BySide, Kind, Side, Square, SquareSet, Unit};
use crate::rules::fairy::walks::{Routes, Sight};
use crate::rules::fairy::{Guarantees, PowersRule, Rules, View};

/// What a unit can do for one side, on some board.
pub(super) struct Reach {
    pub(super) sight: Sight,
    /// For each departure square, where a move might end.
    pub(super) arrivals: [SquareSet; 64],
}

/// Whether each unit keeps to the routes of its walk, or else to its [`Reach`].
pub(super) fn are_known(view: View) -> bool {
    // A reach does not tell where the capture of a king would end, which a geometry asks.
    let is_open = view.rules.geometry == BySide([[SquareSet::ALL; 64]; 2]);
    view.rules.guarantee(Guarantees::KEEPS_POWERS)
        || is_open && (only_relocate(view.rules) || only_lend_royal_walks(view))
}

fn only_relocate(rules: &Rules) -> bool {
    rules.guarantee(Guarantees::OBSERVES_BY_OWN_WALK | Guarantees::MOVES_QUIETLY_BY_OWN_WALK)
        && rules.powers.iter().filter(|it| it.relocation.is_some()).count() <= 1
}

fn only_lend_royal_walks(view: View) -> bool {
    let lends =
        |it: &PowersRule| it.declared.guarantees.contains(Guarantees::LENDS_ONLY_ROYAL_WALKS);
    let has_routes =
        |walk: &Kind| walk.halves().is_none() && !view.routes(*walk, Side::White).roams();
    view.rules.guarantee(Guarantees::CHANGES_ONLY_ROYAL_POWERS)
        && view.rules.powers.iter().all(lends)
        && view.rules.royal_walks.iter().all(has_routes)
}

impl Reach {
    /// Returns `None` if the unit keeps to the routes of its walk, or if its powers are not known.
    pub(super) fn of(view: View, unit: Unit, side: Side) -> Option<Reach> {
        let (rules, own) = (view.rules, view.routes(unit.kind, side));
        if rules.guarantee(Guarantees::KEEPS_POWERS) || !are_known(view) {
            None
        } else if only_relocate(rules) {
            let relocation = rules.relocation().filter(|it| it.includes_kings || !unit.is_royal());
            let starts = |from: Square| {
                relocation
                    .map_or(from.into(), |it| (it.start_squares)(rules, unit.kind, side, from))
            };
            let seen = |from| union(starts(from).into_iter().map(|start| own.victims(start)));
            let landings = |from| union(starts(from).into_iter().map(|start| landings(own, start)));
            Some(Reach::tabulate(seen, |from| own.possible_arrivals(from) | landings(from)))
        } else {
            let walks =
                || rules.royal_walks.iter().map(|&walk| view.routes(walk, side)).chain([own]);
            let seen = |from| union(walks().map(|it| it.victims(from)));
            let arrivals = |from| union(walks().map(|it| it.possible_arrivals(from)));
            unit.is_royal().then(|| Reach::tabulate(seen, arrivals))
        }
    }

    fn tabulate(
        seen: impl Fn(Square) -> SquareSet,
        arrivals: impl Fn(Square) -> SquareSet,
    ) -> Reach {
        let arrivals = std::array::from_fn(|from| arrivals(Square::from_index(from as u8)));
        Reach { sight: Sight::tabulate(seen), arrivals }
    }
}

/// The squares on which the captures from a square end.
fn landings(routes: &Routes, start: Square) -> SquareSet {
    let captures = routes.victims(start).into_iter().flat_map(|on| routes.against(start, on));
    captures.map(|it| it.to).collect()
}

fn union(sets: impl Iterator<Item = SquareSet>) -> SquareSet {
    sets.fold(SquareSet::EMPTY, |all, squares| all | squares)
}
