//! Archives in, reports out.
//!
//! [`read`] turns a file into [`Entry`]s, one for each record, whether or not it could be
//! understood. A [`ReportLine`] is what becomes of an entry once it has been judged. A
//! [`ReportWriter`] sets such lines out, and a [`Baseline`] compares them with earlier ones. A
//! [`Commentary`] adds the solutions as magazines print them, and a [`Typesetter`] writes problems
//! for LaTeX.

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
mod duplicates;
#[doc(hidden)]
pub mod editor;
mod entry;
mod fields;
mod formats;
#[doc(hidden)]
pub mod marking;
mod parts;
mod printable;
mod readings;
mod report;
mod solution;
mod source;
mod stated_diagram;
mod stated_problem;
#[cfg(test)]
mod testing;
mod typeset;
mod unit;
#[doc(hidden)]
pub mod vary;

pub use baseline::{Baseline, Change, ChangeKind, Comparison};
pub use convert::{Converter, Dialect, Fate};
pub use duplicates::{Duplicate, Duplicates};
pub use entry::{Credits, Entry, Heading, StatedIntention};
pub use formats::{ReadOptions, is_archive, is_for_popeye, read};
pub use printable::printable;
pub use readings::readings;
pub use report::{
    Commentary, Effort, Exhibit, ReportFormat, ReportLine, ReportWriter, STYLE, VIEWER,
};
pub use solution::{Fact, FactKind, Language, Notation};
pub use source::{Allowance, Folder, LARGEST_RECORD, Lines, Names};
pub use stated_diagram::StatedDiagram;
pub use stated_problem::StatedProblem;
pub use typeset::{Annotations, Typeset, Typesetter};
