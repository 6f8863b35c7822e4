//! `galley convert`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use galley_archive::{Converter, Dialect, Entry};

use crate::display::printable;
use crate::draft::Draft;
use crate::inputs::{self, Reading, cannot_read};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Popeye,
    Olive,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Archives in any known format, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The format to write [default: by the output's ending, .inp or .olv]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let ending = args.output.as_ref().and_then(|it| Some(it.extension()?.to_str()?.to_lowercase()));
    let dialect = match (args.to, ending.as_deref()) {
        (Some(Target::Popeye), _) | (None, Some("inp")) => Dialect::Popeye,
        (Some(Target::Olive), _) | (None, Some("olv")) => Dialect::Olive,
        _ => bail!("say which format to write: --to popeye or --to olive"),
    };
    let (files, options, mut left_out) = (inputs::gather(&args.paths)?, args.reading.options()?, 0);
    let mut convert = |out: &mut dyn Write| {
        let mut converter = Converter::new(dialect, out);
        for path in &files {
            let source: Box<dyn Read> = match inputs::is_stdin(path) {
                true => Box::new(io::stdin()),
                false => Box::new(File::open(path).with_context(|| cannot_read(path))?),
            };
            converter.add(&inputs::name(path), &options, source, |entry| {
                left_out += u64::from(entry.claim.is_err());
                tell(entry);
            })?;
        }
        Ok(converter.finish().map(drop)?)
    };
    match args.output.as_deref().map(Draft::new).transpose()? {
        None => convert(&mut io::BufWriter::new(io::stdout()))?,
        Some(mut draft) => draft.fill(convert).and_then(|()| draft.keep())?,
    }
    Ok(ExitCode::from(if left_out > 0 { 3 } else { 0 }))
}

fn tell(entry: &Entry) {
    let say = |line: u64, text: &str| {
        eprintln!("{}", printable(&format!("{}:{line}: {text}", entry.heading.file)))
    };
    match &entry.claim {
        Ok(_) => entry.notes.iter().for_each(|note| say(entry.heading.line, note)),
        Err(refusal) => {
            say(
                refusal.line.unwrap_or(entry.heading.line),
                &format!("record {} is left out: {refusal}", entry.heading.record),
            );
        }
    }
}
