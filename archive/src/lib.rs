//! Archives in, reports out.
//!
//! [`read`] turns a file into [`Entry`]s, one for each record, whether or not it could be
//! understood. A [`ReportLine`] is what becomes of an entry once it has been judged.

mod entry;
mod format;
mod lines;
mod olive;
mod popeye;
mod report;
#[cfg(test)]
mod tests;
mod yaml;

pub use entry::Entry;
pub use format::{is_archive, read};
pub use lines::{LARGEST_RECORD, Lines};
pub use report::{Effort, ReportLine};
