//! What becomes of a job's report: files in several formats, and a comparison with an earlier one.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use galley_archive::{
    Baseline, Commentary, Comparison, Language, Notation, ReportFormat, ReportLine, ReportWriter,
};

use crate::client::Client;
use crate::draft::Draft;
use crate::findings;
use crate::inputs::cannot_read;
use crate::text::warn;

#[derive(clap::Args)]
pub(crate) struct OutputArgs {
    /// Write a report, by its ending: .jsonl, .csv, .html, .xml (JUnit) or .tex (a sheet); may be repeated
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
    /// Show only what has changed since this .jsonl report; exit with 1 if anything got worse
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Print each entry with its verdict and its solution, and add the solutions to the reports
    #[arg(long)]
    solutions: bool,
    /// Write a sheet of numbered diagrams with their solutions apart: .html or .tex; may be repeated
    #[arg(long, value_name = "FILE")]
    sheet: Vec<PathBuf>,
    /// Leave composers, sources and file names out of the sheets, for a judge
    #[arg(long)]
    anonymous: bool,
    /// The language of the solutions: en, de, fr or ru
    #[arg(long, value_name = "NAME", default_value = "en", env = "GALLEY_LANGUAGE")]
    language: Language,
    /// Print the solutions with figurines
    #[arg(long)]
    figurines: bool,
}

/// Ready before the search, so that a bad path is not noticed only after it.
pub(crate) struct Outputs {
    reports: Vec<(ReportFormat, Draft)>,
    baseline: Option<Baseline>,
    prints_solutions: bool,
    is_anonymous: bool,
    notation: Notation,
}

impl OutputArgs {
    pub(crate) fn prepare(&self) -> Result<Outputs> {
        let mut notation = Notation::default();
        (notation.language, notation.figurines) = (self.language, self.figurines);
        let draft = |path: &PathBuf, is_sheet: bool| {
            let format = path.extension().and_then(|it| ReportFormat::for_ending(it.to_str()?));
            let format = match (format, is_sheet) {
                (Some(ReportFormat::Html), true) => Ok(ReportFormat::HtmlSheet),
                (Some(format), _) if format.is_sheet() || !is_sheet => {
                    format.check(notation).map(|()| format)
                }
                (_, true) => Err("a sheet's name must end in .html or .tex"),
                (_, false) => Err("a report's name must end in .jsonl, .csv, .html, .xml or .tex"),
            };
            let format =
                format.map_err(|cause| anyhow!("cannot write {}: {cause}", path.display()))?;
            Ok((format, Draft::new(path)?))
        };
        let sheets = self.sheet.iter().map(|path| draft(path, true));
        let reports: Vec<_> = self
            .report
            .iter()
            .map(|path| draft(path, false))
            .chain(sheets)
            .collect::<Result<_>>()?;
        if self.anonymous {
            let has_sheet = reports.iter().any(|(format, _)| format.is_sheet());
            ensure!(
                has_sheet,
                "--anonymous is for sheets; add --sheet FILE.html or --sheet FILE.tex"
            );
            if reports.iter().any(|(format, _)| !format.is_sheet()) {
                warn("galley: only the sheets are anonymous; the other reports name the composers");
            }
        }
        let read = |path: &Path| {
            File::open(path).and_then(Baseline::read).with_context(|| cannot_read(path))
        };
        Ok(Outputs {
            reports,
            baseline: self.baseline.as_deref().map(read).transpose()?,
            prints_solutions: self.solutions,
            is_anonymous: self.anonymous,
            notation,
        })
    }
}

impl Outputs {
    pub(crate) fn is_empty(&self) -> bool {
        self.reports.is_empty() && !self.replaces_findings()
    }

    /// Whether the terminal gets something else than the findings as they come.
    pub(crate) fn replaces_findings(&self) -> bool {
        self.baseline.is_some() || self.prints_solutions
    }

    /// Fetches the report of a job that has ended, and writes the files. The play in the solutions is
    /// searched on so many threads.
    pub(crate) async fn deliver(
        self,
        client: &Client,
        job: u64,
        title: &str,
        threads: usize,
    ) -> Result<Option<Comparison>> {
        if self.is_empty() {
            return Ok(None);
        }
        let mut fetched = Fetched::new()?;
        client.report(job, |bytes| Ok(fetched.0.write_all(bytes)?)).await?;
        if self.prints_solutions || self.reports.iter().any(|(format, _)| format.is_sheet()) {
            fetched = fetched.with_solutions(&self, threads)?;
        }
        for (format, mut draft) in self.reports {
            draft.fill(|out| fetched.write(format, out, title, self.is_anonymous))?;
            draft.keep()?;
        }
        let Some(baseline) = self.baseline else { return Ok(None) };
        let mut later = Baseline::default();
        for line in fetched.lines()? {
            later.add(line?);
        }
        Ok(Some(baseline.compare(&later)))
    }
}

/// A `.jsonl` report, which may be too large for memory.
struct Fetched(File);

impl Fetched {
    fn new() -> Result<Fetched> {
        Ok(Fetched(tempfile::tempfile().context("cannot make a temporary file")?))
    }

    /// The same report with its commentary, which is also printed if that is wanted.
    fn with_solutions(mut self, outputs: &Outputs, threads: usize) -> Result<Fetched> {
        let (mut commentary, commented) =
            (Commentary::new(Some(outputs.notation)), Fetched::new()?);
        let mut writer = ReportWriter::start(
            ReportFormat::Jsonl,
            BufWriter::new(&commented.0),
            "",
            &BTreeMap::new(),
        )?;
        let mut lines = self.lines()?.peekable();
        while lines.peek().is_some() {
            let mut batch = lines.by_ref().take(32 * threads).collect::<Result<Vec<_>>>()?;
            commentary.add_to(&mut batch, threads);
            for line in &batch {
                writer.add(line)?;
                if outputs.prints_solutions {
                    io::stdout().write_all(findings::with_solution(line).as_bytes())?;
                }
            }
        }
        writer.finish().map(drop)?;
        Ok(commented)
    }

    fn lines(&mut self) -> Result<impl Iterator<Item = Result<ReportLine>>> {
        self.0.rewind()?;
        let lines = serde_json::Deserializer::from_reader(BufReader::new(&self.0)).into_iter();
        Ok(lines.map(|line| line.context("the coordinator is a newer Galley")))
    }

    fn write(
        &mut self,
        format: ReportFormat,
        out: &mut dyn Write,
        title: &str,
        is_anonymous: bool,
    ) -> Result<()> {
        // Copied as it is, it keeps the fields that a newer coordinator has added.
        if format == ReportFormat::Jsonl {
            self.0.rewind()?;
            return Ok(io::copy(&mut self.0, out).map(drop)?);
        }
        let mut verdicts = BTreeMap::new();
        for line in self.lines()? {
            *verdicts.entry(line?.judgement.verdict).or_default() += 1;
        }
        let mut writer = match is_anonymous && format.is_sheet() {
            true => ReportWriter::start_anonymous(format, out)?,
            false => ReportWriter::start(format, out, title, &verdicts)?,
        };
        for line in self.lines()? {
            writer.add(&line?)?;
        }
        Ok(writer.finish().map(drop)?)
    }
}
