//! What the moves of a search's solutions do. There may be very many solutions, so a move is
//! replayed only when it is asked about.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::move_pattern::MovePattern;
use crate::limits;
use crate::rules::MoveSummary;
use crate::solver::{Solution, Solver};

/// The solutions of one search. A line is identified by its index among them.
pub(super) struct Lines<'a> {
    pub(super) solver: Box<dyn Solver>,
    pub(super) solutions: Vec<&'a Solution>,
    /// The lines in the order of their moves, so that those which begin alike stand together.
    by_moves: OnceCell<Vec<usize>>,
    /// A cache of the moves that were replayed, by line and half move.
    summaries: RefCell<FxHashMap<(usize, usize), Option<MoveSummary>>>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(solver: Box<dyn Solver>, solutions: Vec<&'a Solution>) -> Lines<'a> {
        Lines { solver, solutions, by_moves: OnceCell::new(), summaries: RefCell::default() }
    }

    pub(super) fn summary(&self, line: usize, ply: usize) -> Option<MoveSummary> {
        limits::work(1);
        let Solution { stage, moves, .. } = self.solutions[line];
        let replay = || self.solver.summary(*stage, moves.get(..=ply)?);
        *self.summaries.borrow_mut().entry((line, ply)).or_insert_with(replay)
    }

    pub(super) fn summaries(&self, line: usize) -> impl Iterator<Item = MoveSummary> {
        (0..self.solutions[line].moves.len()).map_while(move |ply| self.summary(line, ply))
    }

    /// The lines whose first moves fit the patterns. A line that is shorter than the patterns need
    /// only fit as far as it goes.
    pub(super) fn fitting(&self, patterns: &[MovePattern]) -> Vec<usize> {
        let all = self.by_moves.get_or_init(|| {
            let mut lines: Vec<_> = (0..self.solutions.len()).collect();
            lines.sort_by_key(|&line| (self.solutions[line].stage, &self.solutions[line].moves));
            lines
        });
        let mut fitting = vec![];
        let mut groups = vec![(&all[..], 0)];
        while let Some((lines, ply)) = groups.pop() {
            let Some(&first) = lines.first() else { continue };
            let next_move =
                |line: usize| (self.solutions[line].stage, self.solutions[line].moves.get(ply));
            let (alike, others) =
                lines.split_at(lines.partition_point(|&line| next_move(line) == next_move(first)));
            groups.push((others, ply));
            match patterns.get(ply).filter(|_| next_move(first).1.is_some()) {
                None => fitting.extend(alike),
                Some(pattern) if self.summary(first, ply).is_some_and(|it| pattern.fits(&it)) => {
                    groups.push((alike, ply + 1));
                }
                Some(_) => {}
            }
        }
        limits::work(1 + fitting.len() / 4);
        fitting
    }
}
