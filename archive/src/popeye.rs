//! Popeye's files. They state no intention, so one solution is assumed.

use galley_engine::{Claim, Intention, Reader};

use crate::Entry;

pub(crate) fn entries<'a>(lines: impl Iterator<Item = String> + 'a) -> impl Iterator<Item = Entry> {
    Reader::new(lines).map(|reading| {
        let claim = reading.problem.and_then(|problem| Claim::new(&problem, &Intention::default()));
        Entry { stipulation: reading.stipulation, ..Entry::new(reading.line, claim) }
    })
}
