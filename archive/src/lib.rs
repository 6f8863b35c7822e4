//! Archives in, reports out.
//!
//! [`read`] turns a file into [`Entry`]s, one for each record, whether or not it could be
//! understood. A [`ReportLine`] is what becomes of an entry once it has been judged. A
//! [`ReportWriter`] sets such lines out, and a [`Baseline`] compares them with earlier ones. A
//! [`Typesetter`] writes problems for LaTeX.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("a fixed pattern"));
        &*PATTERN
    }};
}

mod baseline;
mod comments;
mod convert;
#[doc(hidden)]
pub mod editor;
mod entry;
mod fields;
mod formats;
mod printable;
mod report;
mod source;
mod stated_diagram;
#[cfg(test)]
mod testing;
mod typeset;
mod unit;

pub use baseline::{Baseline, Change, ChangeKind, Comparison};
pub use convert::{Converter, Dialect, Fate};
pub use entry::{Credits, Entry, Heading, StatedIntention};
pub use formats::{ReadOptions, is_archive, read};
pub use printable::printable;
pub use report::{Effort, Exhibit, ReportFormat, ReportLine, ReportWriter, STYLE, VIEWER};
pub use source::{Allowance, Folder, LARGEST_RECORD, Lines, Names};
pub use stated_diagram::StatedDiagram;
pub use typeset::{Annotations, Typeset, Typesetter};
