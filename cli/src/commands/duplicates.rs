//! `galley duplicates`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use galley_archive::{Duplicates, printable};

use crate::inputs::{self, Reading};
use crate::text::warn;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Archives in any known format, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one line of JSON for each duplicate
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let (files, options) = (inputs::gather(&args.paths)?, args.reading.options()?);
    let (mut duplicates, mut out) = (Duplicates::default(), BufWriter::new(io::stdout()));
    let (mut found, mut unread, mut written) = (0, 0, Ok(()));
    for path in &files {
        duplicates.add_file(&inputs::name(path), &options, inputs::open(path), |heading, outcome| {
            let (file, line, record) = (&heading.file, heading.line, heading.record);
            let text = match outcome {
                Ok(duplicate) if args.json => {
                    serde_json::json!({ "file": file, "line": line, "record": record, "duplicate": duplicate }).to_string()
                }
                Ok(duplicate) => printable(&format!("{file}:{line}: duplicate ({}): {duplicate}", heading.label())),
                Err(refusal) => {
                    unread += 1;
                    return warn(format!("{file}:{}: record {record} is not compared: {refusal}", refusal.line.unwrap_or(line)));
                }
            };
            found += 1;
            if written.is_ok() {
                written = writeln!(out, "{text}");
            }
        });
    }
    written?;
    if !args.json {
        writeln!(out, "duplicates among {} records: {found}", duplicates.entries())?;
    }
    out.flush()?;
    Ok(ExitCode::from(match (found, unread) {
        (0, 0) => 0,
        (0, _) => 3,
        _ => 1,
    }))
}
