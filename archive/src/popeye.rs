//! Popeye's files. They state no intention, so one solution is assumed.

use galley_engine::{Claim, Intention, Reader, Rulebook};

use crate::Entry;

pub(crate) fn entries<'a>(
    lines: impl Iterator<Item = String> + 'a,
    rulebook: Rulebook,
) -> impl Iterator<Item = Entry> {
    Reader::new(lines).with_rulebook(rulebook).map(|reading| {
        let claim = reading.problem.and_then(|problem| Claim::new(&problem, &Intention::default()));
        Entry { stipulation: reading.stipulation, ..Entry::new(reading.line, claim) }
    })
}
