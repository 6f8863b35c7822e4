use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, quoted};

/// A stated number of solutions: `2`, or the branches at each half move, as in `1.2.1.1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Count {
    pub(super) first_moves: usize,
    pub(super) lines: usize,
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
        let count = numbers.and_then(|numbers| {
            let lines = numbers.iter().try_fold(1_usize, |lines, &next| lines.checked_mul(next))?;
            Some(Count { first_moves: *numbers.first()?, lines })
        });
        count.ok_or_else(|| {
            Refusal::invalid(format!(
                "{} is no count of solutions, such as 2 or 2.1.1.1",
                quoted(text)
            ))
        })
    }
}
