//! Adds to a report's lines what people ask for besides the verdict. No verdict depends on any of it.

use std::sync::Mutex;

use galley_engine::STACK_BYTES;

use super::ReportLine;
use crate::solution::Solution;
use crate::{Duplicates, Notation};

/// Adds the printed solutions, the facts in them and the duplicates to the lines of one report.
#[derive(Default)]
pub struct Commentary {
    notation: Option<Notation>,
    duplicates: Duplicates,
}

impl Commentary {
    /// Without a notation, it only finds the duplicates.
    pub fn new(notation: Option<Notation>) -> Commentary {
        Commentary { notation, duplicates: Duplicates::default() }
    }

    /// Takes the next lines of the report, and shares their solutions among so many threads.
    pub fn add_to(&mut self, lines: &mut [ReportLine], threads: usize) {
        for line in lines.iter_mut() {
            line.duplicate = self.duplicates.add_line(line);
        }
        let Some(notation) = self.notation else { return };
        in_parallel(lines, threads, |line| {
            let solution = Solution::of(&line.judgement, notation);
            line.solution =
                Some(solution.text(line.judgement.twins.len() > 1)).filter(|it| !it.is_empty());
            line.facts = solution.facts;
        });
    }
}

/// Works on each item, on threads whose stacks are large enough for a search.
pub(crate) fn in_parallel<T: Send>(items: &mut [T], threads: usize, work: impl Fn(&mut T) + Sync) {
    let threads = threads.clamp(1, items.len().max(1));
    let waiting = Mutex::new(items.iter_mut());
    let next = || waiting.lock().expect("taking an item does not panic").next();
    std::thread::scope(|scope| {
        for _ in 0..threads {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread
                .spawn_scoped(scope, || std::iter::from_fn(next).for_each(&work))
                .expect("a thread can be started");
        }
    });
}
