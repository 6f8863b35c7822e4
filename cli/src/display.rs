//! Shows a job as it runs: a bar and colours on a terminal, plain lines in a pipe.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result};
use console::{Style, style};
pub(crate) use galley_archive::printable;
use galley_engine::Mark;
use galley_proto::v1;
use indicatif::{ProgressBar, ProgressStyle};

use crate::findings::{Findings, describe_notes};

/// Without a terminal, long searches are reported on stderr this often.
const PLAIN_INTERVAL: Duration = Duration::from_secs(30);
/// The bar counts thousandths of a problem, so that one deep search moves it too.
const STEPS: u64 = 1000;
/// So many of a search's open first moves are named.
const MOST_FIRST_MOVES: usize = 4;

pub(crate) struct Display {
    pub(crate) shows_findings: bool,
    findings: Findings,
    bar: Option<ProgressBar>,
    next_status: Instant,
}

pub(crate) fn colour(mark: Mark) -> Style {
    let plain = Style::new().force_styling(console::colors_enabled() && io::stdout().is_terminal());
    match mark {
        Mark::Sound => plain.green(),
        Mark::Unsound | Mark::Error => plain.red(),
        Mark::Undecided => plain.yellow(),
        Mark::NotVerifiable => plain,
    }
}

/// In whole seconds, such as `1h 5m 3s`.
pub(crate) fn roughly(time: Duration) -> String {
    humantime::format_duration(Duration::from_secs(time.as_secs())).to_string()
}

impl Display {
    /// Without a terminal, the first word on a long search comes after `quiet_for`.
    pub(crate) fn new(quiet_for: Option<Duration>) -> Result<Display> {
        let template = ProgressStyle::with_template("{bar:30} {prefix}{msg}")?;
        let is_terminal = io::stdout().is_terminal() && io::stderr().is_terminal();
        let bar = is_terminal.then(|| ProgressBar::new(0).with_style(template));
        let next_status = Instant::now() + quiet_for.unwrap_or(PLAIN_INTERVAL);
        Ok(Display { shows_findings: true, findings: Findings::default(), bar, next_status })
    }

    fn describe_entries(&mut self, update: &v1::WatchResponse) -> Result<String> {
        let lines: Result<Vec<_>, _> =
            update.findings.iter().map(|it| serde_json::from_str(it)).collect();
        let findings = self.findings.describe(&lines.context("the coordinator is a newer Galley")?);
        let notes: String = update.notes.iter().map(describe_notes).collect();
        Ok(if notes.is_empty() { findings } else { format!("{findings}\n{notes}") })
    }

    pub(crate) fn show(&mut self, update: &v1::WatchResponse) -> Result<()> {
        let text = if self.shows_findings { self.describe_entries(update)? } else { String::new() };
        let print = || io::stdout().write_all(text.as_bytes());
        match &self.bar {
            // A terminal fails once its window is closed, and the run must still save its work.
            Some(bar) if !text.is_empty() => drop(bar.suspend(print)),
            _ => print()?,
        }

        let job = update.job.clone().unwrap_or_default();
        let judged: u64 = job.verdicts.values().sum();
        let outlook = match update.micros_left {
            _ if update.worker_threads == 0 => ", waiting for a worker".into(),
            Some(left) => format!(
                ", about {} left",
                roughly(Duration::from_micros(left) + Duration::from_secs(1))
            ),
            None => String::new(),
        };
        let status = format!("{judged} of {} checked{outlook}", job.entries);
        let searches: String = update.searches.iter().map(describe_search).collect();
        if let Some(bar) = &self.bar {
            let begun: f64 = update.searches.iter().map(|search| search.share_proved).sum();
            bar.set_length(job.entries * STEPS);
            bar.set_position(judged * STEPS + (begun * STEPS as f64) as u64);
            bar.set_prefix(status);
            bar.set_message(style(searches).dim().to_string());
        } else if Instant::now() >= self.next_status && judged < job.entries {
            self.next_status = Instant::now() + PLAIN_INTERVAL;
            _ = writeln!(io::stderr(), "{status}{searches}");
        }
        Ok(())
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn describe_search(search: &v1::Search) -> String {
    let v1::Search { file, record, stipulation, solution_count, solutions, .. } = search;
    let found = match (solution_count, solutions.first()) {
        (_, None) => "no solution so far".into(),
        (1, Some(only)) => format!("1 solution so far: {only}"),
        (count, Some(first)) => format!("{count} solutions so far: {first}, ..."),
    };
    let percent = (search.share_proved * 1000.0).floor() / 10.0;
    let done = if search.is_cross_check { "cross-checked" } else { "proved" };
    let text = format!("{file} record {record}, {stipulation}: {percent:.1}% {done}, {found}");
    let coverage =
        search.coverage.iter().map(|it| format!("\n    {}", printable(&describe_coverage(it))));
    format!("\n  {}{}", printable(&text), coverage.collect::<String>())
}

/// Such as `complete up to length 6; at length 7, 12 of 31 first moves open: 1.Ra1-a2 40%, ...`.
fn describe_coverage(coverage: &v1::Coverage) -> String {
    let v1::Coverage { complete_up_to, open_length, first_moves, open_count, .. } = coverage;
    let mut text = match complete_up_to.as_str() {
        "" => format!("at length {open_length}"),
        length => format!("complete up to length {length}; at length {open_length}"),
    };
    if *open_count > 0 {
        let name =
            |it: &v1::FirstMove| format!("{} {:.0}%", it.text, (it.share_proved * 100.0).floor());
        let named = coverage.open_first_moves.iter().take(MOST_FIRST_MOVES).map(name);
        let more = (*open_count as usize > MOST_FIRST_MOVES).then(|| "...".into());
        let list = named.chain(more).collect::<Vec<_>>().join(", ");
        text += &format!(", {open_count} of {first_moves} first moves open: {list}");
    } else {
        text += ", still searching";
    }
    text
}

pub(crate) fn print_table<const N: usize>(
    heads: [&str; N],
    mut rows: Vec<[String; N]>,
) -> Result<ExitCode> {
    rows.insert(0, heads.map(String::from));
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0));
    for row in &rows {
        let cells: String =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        writeln!(io::stdout(), "{}", printable(cells.trim_end()))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Such as `2026-03-01T02:30:00Z`.
pub(crate) fn moment(unix_seconds: u64) -> String {
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(unix_seconds)).to_string()
}
