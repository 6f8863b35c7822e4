//! A report's lines, and the forms in which they are written.

mod csv;
mod exhibit;
mod html;
mod junit;
mod line;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{self, Write};

pub use exhibit::Exhibit;
pub(crate) use exhibit::Line;
use galley_engine::Verdict;
pub use html::{STYLE, VIEWER};
pub use line::{Effort, ReportLine};

/// A form of report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportFormat {
    /// One JSON object a line. Only this one holds everything.
    Jsonl,
    /// A table that is safe to open in a spreadsheet.
    Csv,
    /// JUnit XML, with a test case for each entry.
    Junit,
    /// One page that needs no other file.
    Html,
}

impl ReportFormat {
    /// By a file's ending: `jsonl`, `csv`, `xml` or `html`.
    pub fn for_ending(ending: &str) -> Option<ReportFormat> {
        match ending.to_ascii_lowercase().as_str() {
            "jsonl" => Some(ReportFormat::Jsonl),
            "csv" => Some(ReportFormat::Csv),
            "xml" => Some(ReportFormat::Junit),
            "html" | "htm" => Some(ReportFormat::Html),
            _ => None,
        }
    }
}

/// Writes a report line by line, so that none has to fit in memory.
pub struct ReportWriter<W> {
    format: ReportFormat,
    out: W,
    test_names: junit::Names,
    html_block: usize,
}

impl<W: Write> ReportWriter<W> {
    /// Starts a report whose lines will have these verdicts.
    pub fn start(
        format: ReportFormat,
        mut out: W,
        title: &str,
        verdicts: &BTreeMap<Verdict, u64>,
    ) -> io::Result<ReportWriter<W>> {
        match format {
            ReportFormat::Jsonl => {}
            ReportFormat::Csv => csv::start(&mut out)?,
            ReportFormat::Junit => junit::start(&mut out, title, verdicts)?,
            ReportFormat::Html => html::start(&mut out, title)?,
        }
        Ok(ReportWriter { format, out, test_names: junit::Names::default(), html_block: 0 })
    }

    /// Adds the next line.
    pub fn add(&mut self, line: &ReportLine) -> io::Result<()> {
        let out = &mut self.out;
        match self.format {
            ReportFormat::Jsonl => writeln!(out, "{}", serde_json::to_string(line)?),
            ReportFormat::Csv => csv::add(out, line),
            ReportFormat::Junit => junit::add(out, line, &mut self.test_names),
            ReportFormat::Html => html::add(out, line, &mut self.html_block),
        }
    }

    /// Ends the report.
    pub fn finish(mut self) -> io::Result<W> {
        match self.format {
            ReportFormat::Jsonl | ReportFormat::Csv => {}
            ReportFormat::Junit => junit::finish(&mut self.out)?,
            ReportFormat::Html => html::finish(&mut self.out)?,
        }
        self.out.flush().map(|()| self.out)
    }
}
