//! `galley vary`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use galley_archive::ReportLine;
use galley_archive::vary::{Changes, MOST_SOLUTIONS, Neighbourhood, Subject};
use galley_engine::Mark;
use galley_proto::{micros, v1};

use crate::client::refused;
use crate::inputs::{self, Reading};
use crate::job_args::{Limit, parse_limit};
use crate::runner::{RunArgs, Runner};
use crate::suggestions::Listing;
use crate::text::warn;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// A file in any known format, or - for standard input
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// Take only this record of the file; may be repeated [default: all]
    #[arg(long, value_name = "N")]
    record: Vec<u64>,
    /// Find the units that are superfluous
    #[arg(long)]
    remove: bool,
    /// Find other squares for the unit on this square, or for every unit
    #[arg(long = "move", value_name = "SQUARE", num_args = 0..=1, default_missing_value = "")]
    moves: Option<String>,
    /// Find squares for a further unit, such as wP,bS [default: a pawn of either colour]
    #[arg(long, value_name = "UNITS", num_args = 0..=1, default_missing_value = "")]
    add: Option<String>,
    /// Find sound twins, which have other play
    #[arg(long)]
    twins: bool,
    /// Try the slips of a copyist on a record that is not sound
    #[arg(long)]
    repair: bool,
    /// Also list the neighbours that lose a variation, and more than the first ten repairs
    #[arg(long)]
    all: bool,
    /// Print one line of JSON for each record, with all its suggestions
    #[arg(long)]
    json: bool,
    /// Processor time for one neighbour; `none` lifts it
    #[arg(long, value_name = "D", default_value = "5s", value_parser = parse_limit)]
    time_limit: Limit,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    /// In `--move FILE`, what follows the flag is no square.
    fn file_and_changes(&self) -> Result<(PathBuf, Changes)> {
        let Args { remove, twins, repair, .. } = *self;
        let mut changes =
            Changes { remove, twins, repair, moves: self.moves.clone(), add: self.add.clone() };
        let file = self.file.clone().or_else(|| {
            let mut values = [&mut changes.moves, &mut changes.add].into_iter().flatten();
            values
                .find(|it| *it == "-" || Path::new(it).exists())
                .map(|it| std::mem::take(it).into())
        });
        ensure!(changes.any(), "say what to vary: --remove, --move, --add, --twins or --repair");
        Ok((file.context("name a file with the problem")?, changes))
    }

    fn subjects(&self, file: &PathBuf) -> Result<Vec<Subject>> {
        ensure!(!file.is_dir(), "{} is a folder; name one file", file.display());
        inputs::gather(std::slice::from_ref(file))?;
        let (mut subjects, last) = (vec![], self.record.iter().max());
        Subject::read(
            &inputs::name(file),
            &self.reading.options()?,
            inputs::open(file),
            |subject| {
                let number = subject.entry.heading.record;
                subjects
                    .extend((last.is_none() || self.record.contains(&number)).then_some(subject));
                if last == Some(&number) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        match self
            .record
            .iter()
            .find(|&&it| subjects.iter().all(|own| own.entry.heading.record != it))
        {
            Some(number) => bail!("{} has no record {number}", inputs::name(file)),
            None => Ok(subjects),
        }
    }

    /// The report on a problem and its neighbours. The job is then of no further use.
    async fn check(
        &self,
        runner: &Runner<'_>,
        subject: &Subject,
        neighbourhood: &Neighbourhood<'_>,
    ) -> Result<Option<Vec<ReportLine>>> {
        let mut file = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
        file.write_all(neighbourhood.file().as_bytes())?;
        let heading = &subject.entry.heading;
        let settings = v1::JobSettings {
            time_limit_micros: self.time_limit.0.map(micros),
            max_solutions: MOST_SOLUTIONS,
            // The file spells out whatever the rulebook has decided.
            rulebook: String::new(),
            ..self
                .reading
                .settings(format!("neighbours of {}, record {}", heading.file, heading.record))
        };
        let Some(job) = runner.check(&settings, &[file.path().into()], false).await? else {
            return Ok(None);
        };
        let lines = runner.lines(job.id).await?;
        runner.client.jobs.clone().delete(v1::JobRequest { job: job.id }).await.map_err(refused)?;
        Ok(Some(lines))
    }

    /// Prints what comes of one record, and tells whether that is anything.
    async fn vary(
        &self,
        runner: &Runner<'_>,
        subject: &Subject,
        changes: &Changes,
    ) -> Result<Option<bool>> {
        let (heading, mut changes) = (&subject.entry.heading, changes.clone());
        let mut is_sound = false;
        // A sound record needs no repair, and its own check is much quicker than that of its neighbours.
        if let Ok(alone) = subject.neighbourhood(&Changes::default())
            && changes.repair
        {
            is_sound = self
                .check(runner, subject, &alone)
                .await?
                .is_some_and(|it| it[0].mark == Mark::Sound);
            changes.repair = !is_sound;
        }
        let neighbourhood = match subject.neighbourhood(&changes) {
            Ok(neighbourhood) => neighbourhood,
            Err(refusal) => {
                let line = refusal.line.unwrap_or(heading.line);
                warn(format!(
                    "{}:{line}: record {} cannot be varied: {refusal}",
                    heading.file, heading.record
                ));
                return Ok(None);
            }
        };
        let Some(lines) = self.check(runner, subject, &neighbourhood).await? else {
            return Ok(None);
        };
        let suggestions = neighbourhood.suggestions(&lines, self.run.threads())?;
        let listing = Listing::new(subject, &lines[0], &suggestions);
        if self.json { listing.print_json() } else { listing.print(&changes, self.all) }?;
        Ok(Some(is_sound && !changes.any() || listing.has_any()))
    }
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    let (file, changes) = args.file_and_changes()?;
    let subjects = args.subjects(&file)?;
    let vary = async |runner: &Runner| {
        let mut outcomes = vec![];
        for subject in subjects.iter().take_while(|_| !runner.is_stopped()) {
            outcomes.push(args.vary(runner, subject, &changes).await?);
        }
        let status = match outcomes {
            _ if outcomes.contains(&None) => 3,
            _ => u8::from(outcomes.contains(&Some(false))),
        };
        Ok(runner.conclude(status.into()))
    };
    args.run.start()?.with(&[], vary).await
}
