//! `galley convert`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use galley_archive::{Converter, Dialect, Entry, Fate};
use galley_engine::{Grounds, Refusal};

use crate::draft::Draft;
use crate::inputs::{self, Reading};
use crate::text::{stdout_for_file, warn};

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
    let (files, options) = (inputs::gather(&args.paths)?, args.reading.options()?);
    inputs::protect(&files, args.output.as_deref())?;
    let mut tally = Tally::default();
    let mut convert = |out: &mut dyn Write| {
        let mut converter = Converter::new(dialect, out);
        for path in &files {
            converter.add_all(
                &inputs::name(path),
                &options,
                inputs::open(path),
                |entry, fate| {
                    tally.count(fate, args.paths.contains(path));
                    tell(entry, fate);
                },
            )?;
        }
        Ok(converter.finish().map(drop)?)
    };
    let Some(output) = &args.output else {
        convert(&mut stdout_for_file())?;
        return Ok(tally.status());
    };
    let mut draft = Draft::new(output)?;
    draft.fill(convert)?;
    let name = output.display();
    if tally.written == 0 {
        warn(format!("galley: no record could be converted, so {name} is not written"));
    } else if tally.named_file_is_bad && output.exists() {
        bail!("{name} is left as it was, because an input could not be read");
    } else {
        draft.keep()?;
    }
    Ok(tally.status())
}

#[derive(Default)]
struct Tally {
    written: u64,
    /// The records that were left out, or that could be written only as text.
    incomplete: u64,
    /// A bad file in a folder costs only itself, but one that the user has named fails the run.
    named_file_is_bad: bool,
}

impl Tally {
    fn count(&mut self, fate: &Fate, file_is_named: bool) {
        self.written += u64::from(matches!(fate, Fate::Kept | Fate::KeptAsText(_)));
        self.incomplete += u64::from(*fate != Fate::Kept);
        self.named_file_is_bad |= file_is_named && matches!(fate, Fate::BadFile(_));
    }

    fn status(&self) -> ExitCode {
        ExitCode::from(if self.incomplete > 0 { 3 } else { 0 })
    }
}

fn tell(entry: &Entry, fate: &Fate) {
    let heading = &entry.heading;
    let say = |line: Option<u64>, text: &str| {
        let line = line.unwrap_or(heading.line);
        warn(format!("{}:{line}: {text}", heading.file));
    };
    let say_why = |what: &str, refusal: &Refusal| {
        say(refusal.line, &format!("record {} is {what}: {refusal}", heading.record));
    };
    entry.notes.iter().for_each(|note| say(None, note));
    match (fate, &entry.claim) {
        (Fate::LeftOut(refusal), _) => say_why("left out", refusal),
        (Fate::KeptAsText(refusal), _) => say_why("kept only as text", refusal),
        (Fate::BadFile(refusal), _) => say(refusal.line, &refusal.cause),
        (_, Err(refusal)) if refusal.grounds != Grounds::NotVerifiable => {
            say_why("kept, but cannot be searched", refusal);
        }
        _ => {}
    }
}
