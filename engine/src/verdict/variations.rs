//! Tells which lines of the general search, or of reciprocal play, are parts of one solution.
//!
//! Such a solution is a tree. It branches where the defender chooses, and where the stipulation
//! asks for several things at once, as a reciprocal helpmate asks for both mates. Only a choice of
//! a side that is trying to fulfil the stipulation makes another solution. After a defence, that
//! holds only for the full-length lines of a parry series; elsewhere such a choice is a dual in a
//! variation, as it is in a directmate.

use rustc_hash::FxHashMap;

use super::lines::Lines;
use crate::board::{Side, Square};
use crate::rules::MoveId;

/// What tells the choices of one position apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Choice {
    /// The play goes on in several parts, all of which the stipulation asks for.
    Parts,
    /// One of those parts. This is nobody's choice, and only keeps the parts apart.
    Part(usize),
    Move(Side, MoveId),
    /// A promotion on the last move, to whichever piece.
    Promotion(Square, Square),
    /// The line ends, or the other side is left to end it, although other lines go on.
    End,
}

/// Where one line belongs.
pub(super) struct Placing {
    /// The number of its solution. They are numbered in the order of their first lines.
    pub(super) solution: usize,
    /// Lines with the same number are variations of one another: they differ only from their first
    /// defence on. A solution has one such set for each of its parts.
    pub(super) trunk: usize,
    /// The number of half moves before its first defence, if it has one.
    pub(super) first_defence: Option<usize>,
    pub(super) is_short: bool,
    /// It is short whatever the defence, so that its other variations are short too.
    pub(super) is_surely_short: bool,
    pub(super) has_promotion_choice: bool,
    /// It differs from an earlier line by a choice that makes no other solution.
    pub(super) is_dual: bool,
}

pub(super) fn place(lines: &Lines, forgives_promotions: bool) -> Vec<Placing> {
    // A restriction may hide the quicker continuation that would make a variation a short one.
    let task = lines.solver.task();
    let has_cooks_after_defence = task.stipulation.series && !task.restrictions.any();
    // Each beginning of a line gets a number, so that it is cheap to compare.
    let (mut beginnings, mut first_choices) = (FxHashMap::default(), FxHashMap::default());
    let (mut solutions, mut promotions) = (FxHashMap::default(), FxHashMap::default());
    let mut trunks = FxHashMap::default();
    let place_line = |line: usize| {
        let solution = lines.solutions[line];
        let plies = lines.solver.plies(solution.stage, &solution.moves);
        let is_short =
            plies.iter().any(|it| it.is_short) || plies.last().is_some_and(|it| it.is_early);
        let mut extend = |beginning: usize, choice: Choice| {
            let is_other = *first_choices.entry(beginning).or_insert(choice) != choice;
            let new = beginnings.len() + 1;
            (*beginnings.entry((beginning, choice)).or_insert(new), is_other)
        };
        // The stage is no choice, since a line that fulfils two alternatives is still one solution.
        let (mut beginning, mut departure) = (0, 0);
        let first_defence = plies.iter().position(|it| it.is_defence);
        let mut placing = Placing {
            solution: 0,
            trunk: 0,
            first_defence,
            is_short,
            is_surely_short: first_defence
                .map_or(is_short, |index| plies[..=index].iter().any(|it| it.is_short)),
            has_promotion_choice: false,
            is_dual: false,
        };
        for index in 0..=plies.len() {
            let ply = plies.get(index);
            let is_last = forgives_promotions && index + 1 == plies.len();
            let last = is_last.then(|| lines.summary(line, index)).flatten();
            let choice = match (ply, last.filter(|it| it.promotion.is_some() && !it.has_effects)) {
                (None, _) => Choice::End,
                (Some(_), Some(it)) => Choice::Promotion(it.from, it.to),
                (Some(ply), None) => Choice::Move(ply.side, ply.id),
            };
            // Ending in several parts is a choice too, since another line may go on from there.
            let parts = ply.iter().flat_map(|it| &it.part);
            let parts = parts.flat_map(|&part| [Choice::Parts, Choice::Part(part)]);
            let is_forced = ply.is_some_and(|it| it.is_defence || it.is_obliged);
            let follows_defence = first_defence.is_some_and(|it| it < index);
            for choice in parts.chain(is_forced.then_some(Choice::End)).chain([choice]) {
                let is_other;
                (beginning, is_other) = extend(beginning, choice);
                let is_free = match choice {
                    Choice::Part(_) => false,
                    Choice::Parts | Choice::End => true,
                    Choice::Move(..) | Choice::Promotion(..) => !is_forced,
                };
                if !is_other || !is_free {
                    continue;
                } else if !follows_defence || has_cooks_after_defence && !is_short {
                    departure = beginning;
                } else {
                    placing.is_dual |= !is_short;
                }
            }
            if let (Choice::Promotion(..), Some(ply), false) = (choice, ply, is_forced) {
                placing.has_promotion_choice =
                    *promotions.entry(beginning).or_insert(ply.id) != ply.id;
            }
        }
        let length = first_defence.unwrap_or(plies.len());
        let part = plies.get(length).map(|it| it.part.clone());
        let trunk = (departure, solution.stage, &solution.moves[..length], part);
        let (new_solution, new_trunk) = (solutions.len(), trunks.len());
        Placing {
            solution: *solutions.entry(departure).or_insert(new_solution),
            trunk: *trunks.entry(trunk).or_insert(new_trunk),
            ..placing
        }
    };
    (0..lines.solutions.len()).map(place_line).collect()
}
