//! `galley solve`: a stand-in for Popeye.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use galley_archive::{Lines, Names, is_for_popeye, printable, readings};
use galley_engine::{Completion, Printer, Pruning, Prunings, Reader, Reading, Refusal, Settings};

use crate::inputs;
use crate::latex::Latex;
use crate::text::{printable_lines, warn};

#[derive(clap::Args)]
#[command(
    after_help = "Popeye's flags may have one dash, as in `-maxmem 512M`.",
    args_override_self = true
)]
pub(crate) struct Args {
    /// The input, in any known format [default: standard input]
    file: Option<PathBuf>,
    /// Threads for each problem [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    #[command(flatten)]
    reading: inputs::Reading,
    /// Switch off a shortcut of the search, to compare; the solutions must not change
    #[arg(long, value_name = "PRUNING")]
    without: Vec<Pruning>,
    /// Hash memory in kilobytes, or with M or G; 0 for none
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = kilobytes)]
    maxmem: u64,
    /// Seconds for each twin
    #[arg(long, value_name = "N")]
    maxtime: Option<u64>,
    /// Print no banner and no times, and overwrite the protocol
    #[arg(long)]
    regression: bool,
    /// Print a line on stderr each second, and stop when nobody reads it
    #[arg(long, value_name = "RATE", num_args = 0..=1, default_missing_value = "1")]
    heartbeat: Option<String>,
    #[arg(long, hide = true)]
    maxpos: Option<u64>,
    #[arg(long, hide = true)]
    maxtrace: Option<u64>,
    #[arg(long, hide = true)]
    notraceptr: bool,
}

/// Gives Popeye's flags their second dash.
pub(crate) fn respell(arg: &mut OsString) {
    let flags =
        ["-maxmem", "-maxtime", "-regression", "-heartbeat", "-maxpos", "-maxtrace", "-notraceptr"];
    if let Some(flag) = flags.into_iter().find(|flag| arg == flag) {
        *arg = format!("-{flag}").into();
    }
}

fn kilobytes(text: &str) -> Result<u64, &'static str> {
    let (digits, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let power =
        ["K", "M", "G"].iter().position(|it| it.eq_ignore_ascii_case(unit) || unit.is_empty());
    let bytes = digits
        .parse::<u64>()
        .ok()
        .zip(power)
        .and_then(|(count, power)| count.checked_mul(1 << (10 * power + 10)));
    bytes.ok_or("expected kilobytes, or a size such as 512M or 2G")
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    // In `-heartbeat FILE`, what follows the flag is no rate.
    let after_heartbeat = args.heartbeat.as_ref().filter(|it| it.parse::<u64>().is_err());
    let file = args.file.clone().or(after_heartbeat.map(PathBuf::from));
    let name = file.as_ref().map_or("<stdin>".into(), |file| file.display().to_string());
    let source: Box<dyn Read + Send> = match &file {
        Some(file) => Box::new(File::open(file).with_context(|| format!("cannot read {name}"))?),
        None => Box::new(io::stdin()),
    };
    if args.heartbeat.is_some() {
        std::thread::spawn(beat);
    }
    // A main thread may have too small a stack for the longest stipulations.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(galley_engine::STACK_BYTES);
        let solving = thread.spawn_scoped(scope, || {
            solve_all(args, name, source, Latex::sparing(file.as_deref()))
        })?;
        solving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn solve_all(args: &Args, name: String, source: impl Read, latex: Latex) -> Result<ExitCode> {
    let mut settings = Settings::default();
    settings.threads = args.threads.map_or_else(galley_plumbing::cores, |it| it.get().into());
    settings.memory = args.maxmem;
    settings.time_limit = args.maxtime.map(Duration::from_secs);
    settings.repeatable = args.regression;
    settings.prunings = args.without.iter().copied().fold(Prunings::default(), Prunings::without);

    let (version, megabytes) = (env!("CARGO_PKG_VERSION"), args.maxmem >> 20);
    let banner = (!args.regression).then(|| format!("Galley v{version} ({megabytes} MB)\n"));
    let mut console = Console { name, banner, protocol: None, latex, names: None };
    console.print_frame(&console.banner.clone().unwrap_or_default());

    let (name, options, mut source) =
        (console.name.clone(), args.reading.options()?, BufReader::new(source));
    let (head, is_popeyes) =
        head(&name, &mut source).with_context(|| format!("cannot read {name}"))?;
    let (source, mut worst) = (Cursor::new(head).chain(source), None);
    if is_popeyes {
        let mut lines = Lines::unpacking(source);
        console.names = Some(lines.names());
        let reader = Reader::new(&mut lines)
            .with_size_limits()
            .with_stipulation(args.reading.stipulation.clone());
        for reading in reader.with_rulebook(options.rulebook.unwrap_or_default()) {
            worst = worst.max(Some(console.solve(reading, &settings)));
        }
        lines.finish().with_context(|| format!("cannot read {name}"))?;
    } else {
        readings(&name, &options, source, |it| {
            worst = worst.max(Some(console.solve(it, &settings)))
        });
    }
    ensure!(worst.is_some(), "{} holds no problem", console.name);
    Ok(ExitCode::from(if worst == Some(Completion::Finished) { 0 } else { 3 }))
}

/// The start of the input, and whether that is in Popeye's language. An editor waits for the answer
/// to one problem before it sends the next, so nothing is read past a `BeginProblem`.
fn head(name: &str, source: &mut impl BufRead) -> io::Result<(Vec<u8>, bool)> {
    let (mut source, mut head) = (source.take(256 << 10), vec![]);
    loop {
        let start = head.len();
        if source.read_until(b'\n', &mut head)? == 0 {
            break;
        }
        let line = String::from_utf8_lossy(&head[start..]);
        if line.split_whitespace().next().is_some_and(Reader::opens_problem) {
            break;
        }
    }
    let is_popeyes = is_for_popeye(name, &head);
    Ok((head, is_popeyes))
}

fn beat() {
    for count in 0.. {
        if writeln!(io::stderr(), "heartbeat: {count:>4}").is_err() {
            std::process::exit(2);
        }
        std::thread::sleep(Duration::from_secs(1));
    }
}

struct Console {
    name: String,
    /// None under `-regression`.
    banner: Option<String>,
    /// It stays open for later problems.
    protocol: Option<File>,
    latex: Latex,
    /// None until the input is opened, which may wait for a pipe and so follows the banner.
    names: Option<Names>,
}

impl Console {
    fn solve(&mut self, mut reading: Reading, settings: &Settings) -> Completion {
        self.restore_names(&mut reading);
        self.obey(&reading);
        let completion = reading.solve(settings, self);
        for complaint in self.latex.add(&reading, completion) {
            warn(format!("{}:{}: {complaint}", self.name, reading.line));
        }
        completion
    }

    fn restore_names(&mut self, reading: &mut Reading) {
        let Reading { authors, origins, awards, titles, .. } = reading;
        if let Some(names) = &mut self.names {
            names.restore([authors, origins, awards, titles].into_iter().flatten());
        }
    }

    /// Files that the input names are written here, by the user's own process, and nowhere else.
    fn obey(&mut self, reading: &Reading) {
        let place = format!("{}:{}", self.name, reading.line);
        if let Some(path) = &reading.protocol {
            let appends = self.banner.is_some();
            let opened = File::options()
                .create(true)
                .write(true)
                .append(appends)
                .truncate(!appends)
                .open(path);
            self.protocol =
                opened.map_err(|error| warn(format!("{place}: cannot write {path}: {error}"))).ok();
            self.record(&self.banner.clone().unwrap_or_default());
        }
        reading.warnings.iter().for_each(|warning| warn(format!("{place}: warning: {warning}")));
        self.latex.obey(reading).iter().for_each(|complaint| warn(format!("{place}: {complaint}")));
    }

    fn record(&mut self, text: &str) {
        if let Some(Err(error)) = self.protocol.as_mut().map(|file| file.write_all(text.as_bytes()))
        {
            eprintln!("galley: the protocol ends here: {error}");
            self.protocol = None;
        }
    }
}

impl Printer for Console {
    fn print(&mut self, text: &str) {
        self.latex.list(text);
        self.print_frame(text);
    }

    fn print_frame(&mut self, text: &str) {
        let restored = self.names.as_ref().map(|names| names.restore_in(text.into()));
        let text = printable_lines(restored.as_deref().unwrap_or(text));
        self.record(&text);
        if let Err(error) = io::stdout().write_all(text.as_bytes()) {
            if error.kind() != io::ErrorKind::BrokenPipe {
                eprintln!("galley: cannot write the solutions: {error}");
            }
            // Nobody is reading, and the search may have days to go.
            std::process::exit(2);
        }
    }

    fn refuse(&mut self, refusal: &Refusal) {
        let message = format!("{}:{}: {refusal}", self.name, refusal.line.unwrap_or(1));
        let message = printable(&message) + "\n";
        self.record(&message);
        eprint!("{message}");
    }

    fn note(&mut self, text: &str) {
        warn(format!("{}: {text}", self.name));
    }
}
