use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, quoted};

/// A stated number of solutions: `2`, or the branches at each half move, as in `1.2.1.1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Count {
    /// How many different beginnings there are of one half move, of two, and so on. Never empty.
    beginnings: Vec<usize>,
}

impl Count {
    /// Leading zeros stand for half moves that are skipped, and trailing dots for ones.
    pub(super) fn parse(text: &str) -> Result<Count, Refusal> {
        let numbers: Option<Vec<usize>> = text
            .split(['.', ';', '…', ' '])
            .filter(|number| !number.is_empty())
            .skip_while(|number| *number == "0")
            .map(|number| number.parse().ok().filter(|&branches| branches > 0))
            .collect();
        let count = numbers.filter(|numbers| !numbers.is_empty()).and_then(|mut beginnings| {
            for index in 1..beginnings.len() {
                beginnings[index] = beginnings[index].checked_mul(beginnings[index - 1])?;
            }
            Some(Count { beginnings })
        });
        count.ok_or_else(|| {
            Refusal::invalid(format!(
                "{} is no count of solutions, such as 2 or 2.1.1.1",
                quoted(text)
            ))
        })
    }

    /// How many different beginnings of this many half moves there should be.
    pub(super) fn beginnings(&self, half_moves: usize) -> usize {
        self.beginnings[half_moves.clamp(1, self.beginnings.len()) - 1]
    }

    pub(super) fn lines(&self) -> usize {
        self.beginnings(usize::MAX)
    }
}
