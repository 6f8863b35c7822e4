//! A report's lines, and the forms in which they are written.

mod commentary;
mod csv;
mod exhibit;
mod html;
mod junit;
mod line;
mod sheet;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{self, Write};

pub use commentary::Commentary;
pub(crate) use commentary::in_parallel;
pub use exhibit::Exhibit;
pub(crate) use exhibit::Line;
use galley_engine::Verdict;
pub use html::{STYLE, VIEWER};
pub use line::{Effort, ReportLine};
pub(crate) use sheet::SheetEntry;

use crate::{Language, Notation, typeset};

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
    /// A sheet for LaTeX's `diagram` package: numbered diagrams, and then their solutions.
    Latex,
    /// The same sheet as one page, for printing from a browser.
    HtmlSheet,
}

impl ReportFormat {
    /// By a file's ending: `jsonl`, `csv`, `xml`, `html` or `tex`.
    pub fn for_ending(ending: &str) -> Option<ReportFormat> {
        match ending.to_ascii_lowercase().as_str() {
            "jsonl" => Some(ReportFormat::Jsonl),
            "csv" => Some(ReportFormat::Csv),
            "xml" => Some(ReportFormat::Junit),
            "html" | "htm" => Some(ReportFormat::Html),
            "tex" => Some(ReportFormat::Latex),
            _ => None,
        }
    }

    /// Whether it is a sheet, whose lines should come from a [`Commentary`].
    pub fn is_sheet(self) -> bool {
        matches!(self, ReportFormat::Latex | ReportFormat::HtmlSheet)
    }

    /// Refuses a notation that the format has no letters for.
    pub fn check(self, notation: Notation) -> Result<(), &'static str> {
        match (self, notation.language) {
            (ReportFormat::Latex, Language::Russian) => Err(
                "LaTeX's usual fonts have no Russian letters; choose figurines in another language, or the HTML sheet",
            ),
            _ => Ok(()),
        }
    }
}

/// Writes a report line by line, so that none has to fit in memory.
pub struct ReportWriter<W> {
    format: ReportFormat,
    out: W,
    test_names: junit::Names,
    html_block: usize,
    entries: u64,
    is_anonymous: bool,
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
            ReportFormat::Latex => out.write_all(typeset::sheet::opening(title).as_bytes())?,
            ReportFormat::HtmlSheet => html::start_sheet(&mut out, title)?,
        }
        let test_names = junit::Names::default();
        Ok(ReportWriter { format, out, test_names, html_block: 0, entries: 0, is_anonymous: false })
    }

    /// Like [`ReportWriter::start`], for a sheet that names no composer, source or file.
    ///
    /// # Panics
    /// If the format is no sheet.
    pub fn start_anonymous(format: ReportFormat, out: W) -> io::Result<ReportWriter<W>> {
        assert!(format.is_sheet(), "only a sheet can be anonymous");
        let writer = ReportWriter::start(format, out, "Problems", &BTreeMap::new())?;
        Ok(ReportWriter { is_anonymous: true, ..writer })
    }

    /// Adds the next line.
    pub fn add(&mut self, line: &ReportLine) -> io::Result<()> {
        self.entries += 1;
        let discreet = self.is_anonymous.then(|| sheet::without_free_text(line));
        let line = discreet.as_ref().unwrap_or(line);
        let (out, on_sheet) =
            (&mut self.out, || SheetEntry::of(line, self.entries, self.is_anonymous));
        match self.format {
            ReportFormat::Jsonl => writeln!(out, "{}", serde_json::to_string(line)?),
            ReportFormat::Csv => csv::add(out, line),
            ReportFormat::Junit => junit::add(out, line, &mut self.test_names),
            ReportFormat::Html => html::add(out, line, &mut self.html_block),
            ReportFormat::Latex => {
                out.write_all(typeset::sheet::code(line, &on_sheet()).as_bytes())
            }
            ReportFormat::HtmlSheet => html::add_to_sheet(out, line, on_sheet()),
        }
    }

    /// Ends the report.
    pub fn finish(mut self) -> io::Result<W> {
        match self.format {
            ReportFormat::Jsonl | ReportFormat::Csv => {}
            ReportFormat::Junit => junit::finish(&mut self.out)?,
            ReportFormat::Html | ReportFormat::HtmlSheet => html::finish(&mut self.out)?,
            ReportFormat::Latex => self.out.write_all(typeset::sheet::CLOSING.as_bytes())?,
        }
        self.out.flush().map(|()| self.out)
    }
}
