//! The fewest moves in which a unit gets from one placement to another, along the links of its forms.

use super::moves::{MEASURES, Moves};
use crate::board::{Square, SquareSet};
use crate::plan::forms::{Forms, MOST_FORMS, Placement};

/// A longer distance counts as one of `LAYERS - 1` moves, which errs towards "still possible".
const LAYERS: usize = 8;

/// For each measure and number of moves, the squares that are at most so far away.
#[derive(Clone, Copy, Default)]
pub(super) struct Layers([[SquareSet; LAYERS]; MEASURES]);

impl Layers {
    /// The layers of the squares whose cost is not [`Moves::NEVER`].
    pub(super) fn of(costs: &[Moves; 64]) -> Layers {
        let mut layers = Layers::default();
        for (on, cost) in Square::all().zip(costs).filter(|(_, cost)| **cost != Moves::NEVER) {
            for (layers, moves) in layers.0.iter_mut().zip(cost.measures()) {
                layers[usize::from(moves)..].iter_mut().for_each(|layer| *layer |= on);
            }
        }
        layers
    }

    /// The squares that a budget suffices for.
    #[inline(always)]
    pub(super) fn within(&self, budget: Moves) -> SquareSet {
        let layers = self.0.iter().zip(budget.measures());
        layers.fold(SquareSet::ALL, |all, (layers, moves)| {
            all & layers[usize::from(moves).min(LAYERS - 1)]
        })
    }
}

/// The journeys from one form to another.
pub(super) struct Journeys {
    /// The form in which they end.
    pub(super) form: u8,
    /// By the square on which they begin, and then by that on which they end.
    pub(super) costs: [[Moves; 64]; 64],
    /// Where they can end, by the square on which they begin.
    pub(super) from: [Layers; 64],
    /// Where they can begin, by the square on which they end.
    pub(super) towards: [Layers; 64],
}

/// All the journeys that begin in one form.
pub(super) struct Distances {
    pub(super) journeys: Vec<Journeys>,
    /// For each form, its place in `journeys`.
    places: [Option<u8>; MOST_FORMS],
}

impl Distances {
    pub(super) fn of(forms: &Forms, form: u8) -> Distances {
        let mut distances = Distances { journeys: vec![], places: [None; MOST_FORMS] };
        let later_forms = forms.later_forms(form);
        distances.journeys.reserve_exact(later_forms.len());
        for (place, &form) in (0..).zip(&later_forms) {
            distances.places[usize::from(form)] = Some(place);
            let (costs, layers) = ([[Moves::NEVER; 64]; 64], [Layers::default(); 64]);
            distances.journeys.push(Journeys { form, costs, from: layers, towards: layers });
        }
        for measure in 0..MEASURES {
            Square::all().for_each(|start| distances.spread(forms, measure, start));
        }
        distances.journeys.iter_mut().for_each(Journeys::complete);
        distances
    }

    /// Fills the layers of one measure from one square, by a breadth-first search in which the
    /// links that cost nothing in that measure are followed first.
    fn spread(&mut self, forms: &Forms, measure: usize, start: Square) {
        let empty = [SquareSet::EMPTY; MOST_FORMS];
        let (mut reached, mut waiting, mut next_layer) = (empty, empty, empty);
        let count = self.journeys.len();
        waiting[0] |= start;
        for layer in 0..LAYERS {
            while let Some(place) = (0..count).find(|&it| (waiting[it] - reached[it]).any()) {
                let squares = waiting[place] - reached[place];
                reached[place] |= squares;
                for link in &forms.get(self.journeys[place].form).links {
                    let Some(to) = self.places[usize::from(link.form)] else { continue };
                    let cost = link.payer.map_or(Moves::NONE, Moves::one).measures()[measure];
                    let is_free = cost == 0 || layer == LAYERS - 1;
                    let found = if is_free { &mut waiting } else { &mut next_layer };
                    found[usize::from(to)] |= link.arrivals_from(squares);
                }
            }
            for (journeys, reached) in self.journeys.iter_mut().zip(reached) {
                journeys.from[start.index()].0[measure][layer] = reached;
            }
            waiting = next_layer;
        }
    }

    /// The journeys that end in a form, if a unit can become that.
    #[inline(always)]
    pub(super) fn to(&self, form: u8) -> Option<&Journeys> {
        self.places[usize::from(form)].map(|place| &self.journeys[usize::from(place)])
    }

    #[inline(always)]
    pub(super) fn cost(&self, from: Square, to: Placement) -> Moves {
        self.to(to.form).map_or(Moves::NEVER, |it| it.costs[from.index()][to.on.index()])
    }
}

impl Journeys {
    /// Works out the other two tables from [`Journeys::from`].
    fn complete(&mut self) {
        for start in Square::all() {
            let (layers, mut measures) = (&self.from[start.index()].0, [[0; MEASURES]; 64]);
            for (measure, layers) in layers.iter().enumerate() {
                let mut nearer = SquareSet::EMPTY;
                for (moves, &layer) in layers.iter().enumerate() {
                    for end in layer - std::mem::replace(&mut nearer, layer) {
                        measures[end.index()][measure] = moves as u8;
                        self.towards[end.index()].0[measure][moves] |= start;
                    }
                }
            }
            for end in layers[0][LAYERS - 1] {
                self.costs[start.index()][end.index()] =
                    Moves::from_measures(measures[end.index()]);
            }
        }
        for layers in self.towards.iter_mut().flat_map(|it| &mut it.0) {
            (1..LAYERS).for_each(|moves| layers[moves] |= layers[moves - 1]);
        }
    }
}
