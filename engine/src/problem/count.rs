//! The number of solutions that a record announces.

use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, quoted};

/// A stated number of solutions: `2`, or the branches at each half move, as in `1.2.1.1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    /// The number of different beginnings of one half move, of two, and so on. For `1.2.1.1` these
    /// are 1, 2, 2 and 2. The list is never empty.
    beginnings: Vec<usize>,
}

impl Count {
    /// Leading zeros stand for half moves that are skipped, and trailing dots for ones. Several
    /// patterns may be added up, as in `1.2.1.1 + 2.1...`.
    pub(crate) fn parse(text: &str) -> Result<Count, Refusal> {
        let mut patterns = text.split('+').map(Count::pattern);
        let first = patterns.next().flatten();
        first.and_then(|it| patterns.try_fold(it, |sum, next| sum.plus(&next?))).ok_or_else(|| {
            Refusal::invalid(format!(
                "{} is no count of solutions, such as 2 or 2.1.1.1",
                quoted(text)
            ))
        })
    }

    fn pattern(text: &str) -> Option<Count> {
        let numbers = text.split(['.', ';', '…', ' ']).filter(|number| !number.is_empty());
        let mut beginnings: Vec<usize> = vec![];
        for number in numbers.skip_while(|number| *number == "0") {
            let branches = number.parse::<usize>().ok().filter(|&branches| branches > 0)?;
            beginnings.push(branches.checked_mul(*beginnings.last().unwrap_or(&1))?);
        }
        (!beginnings.is_empty()).then_some(Count { beginnings })
    }

    fn plus(&self, other: &Count) -> Option<Count> {
        let lengths = 1..=self.beginnings.len().max(other.beginnings.len());
        let sums = lengths.map(|it| self.beginnings(it).checked_add(other.beginnings(it)));
        Some(Count { beginnings: sums.collect::<Option<_>>()? })
    }

    /// How many different beginnings of this many half moves there should be.
    pub(crate) fn beginnings(&self, half_moves: usize) -> usize {
        self.beginnings[half_moves.clamp(1, self.beginnings.len()) - 1]
    }

    /// The number of whole lines, which is 2 for both `2.1.1.1` and `1.2.1.1`.
    pub(crate) fn lines(&self) -> usize {
        self.beginnings(usize::MAX)
    }
}
