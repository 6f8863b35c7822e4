//! The records of any format, as problems that are solved the way Popeye solves its own.

use std::io::Read;
use std::ops::ControlFlow;

use galley_engine::Reading;

use crate::ReadOptions;
use crate::formats::read_records;

/// Hands each record of a file to `take`. What would make its verdict `unclear` is among its warnings.
pub fn readings(
    name: &str,
    options: &ReadOptions,
    source: impl Read,
    mut take: impl FnMut(Reading),
) {
    read_records(name, options, source, |record, _| {
        let (credits, line) = (record.credits, record.line);
        let heading = credits.authors.into_iter().chain([credits.source, credits.id]);
        let doubt = record.problem.as_ref().ok().and_then(|it| it.spelling().doubt);
        let problem = record.problem.map_err(|refusal| refusal.on_line(line));
        let mut reading =
            Reading::of_record(line, heading.filter(|it| !it.is_empty()).collect(), problem);
        reading.warnings =
            record.notes.into_iter().chain(record.intention.not_understood).chain(doubt).collect();
        take(reading);
        ControlFlow::Continue(())
    });
}
