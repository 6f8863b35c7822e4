//! `galley mark`.

use std::cell::RefCell;
use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use galley_archive::marking::{Archive, LARGEST};

use crate::client::is_pipe;
use crate::draft::Draft;
use crate::job_args::SearchArgs;
use crate::runner::{INTERRUPTED, RunArgs, Runner};
use crate::text::warn;
use crate::{inputs, summary};

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// An Olive or PGN file, which is not changed
    file: PathBuf,
    /// The copy to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Also write the solution into each sound record that has none
    #[arg(long)]
    solutions: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(crate) async fn run(args: Args) -> Result<ExitCode> {
    let (name, files) = (inputs::name(&args.file), [args.file.clone()]);
    ensure!(!is_pipe(&args.file), "{name} is a pipe, and a file that is marked is read twice");
    inputs::protect(&files, Some(&args.output))?;
    let contents = || {
        let mut bytes = vec![];
        let read = inputs::open(&args.file).take(LARGEST as u64 + 1).read_to_end(&mut bytes);
        ensure!(
            read.with_context(|| inputs::cannot_read(&args.file))? <= LARGEST,
            "{name} is larger than the limit of 1 GiB"
        );
        Ok(bytes)
    };
    let bytes = contents()?;
    let archive = Archive::new(&name, &args.search.reading.options()?, bytes.clone());
    let archive = archive.map_err(|refusal| anyhow!("cannot mark {name}: {refusal}"))?;
    let run = args.run.start()?;
    let (draft, settings) =
        (RefCell::new(Some(Draft::new(&args.output)?)), args.search.settings(name.clone()));
    let mark = async |runner: &Runner| {
        let Some(job) = runner.check(&settings, &files, true).await? else {
            return Ok(INTERRUPTED.into());
        };
        let status = summary::conclude(&job)?;
        // A copy full of `incomplete` would only hide the marks of an earlier run.
        if runner.is_stopped() {
            return Ok(runner.conclude(status));
        }
        let lines = runner.lines(job.id).await?;
        let is_read_alike =
            lines.iter().map(|it| &it.problem).eq(archive.entries().iter().map(|it| &it.problem));
        ensure!(contents()? == bytes, "{name} has changed while it was being checked");
        ensure!(
            is_read_alike,
            "the coordinator is another Galley, which reads {name} in another way"
        );
        let marked = archive.marked(&lines, args.solutions, args.run.threads());
        let mut draft = draft.take().map_or_else(|| Draft::new(&args.output), Ok)?;
        draft.append(&marked.bytes)?;
        draft.keep()?;
        for record in &marked.unmarked {
            warn(format!(
                "{name}: record {record} is not marked, since a line cannot be added to it safely"
            ));
        }
        let (records, solutions) = (lines.len() - marked.unmarked.len(), marked.solutions);
        warn(format!(
            "{}: {records} records marked, {solutions} solutions added",
            args.output.display()
        ));
        Ok(status)
    };
    run.with(&files, mark).await
}
