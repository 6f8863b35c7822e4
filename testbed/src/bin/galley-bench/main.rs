//! Galley's benchmarks. `docs/performance.md` has their figures.

mod chaos;
mod flood;
mod hunt;
mod race;
mod scaling;
mod simulate;
mod split_cost;
mod stall;
mod throughput;
mod usage;
mod volume;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;

/// Measures the programs that were built together with this one.
#[derive(Parser)]
enum Command {
    /// Time `galley solve` beside Popeye on one core, and compare their solutions
    Race {
        /// A Popeye binary
        popeye: PathBuf,
        /// Files with one problem on each line
        #[arg(required = true)]
        problems: Vec<PathBuf>,
    },
    /// Time each problem on one thread and on two, and on one worker and on two
    Scaling { problems: PathBuf },
    /// Run each problem on many workers under a virtual clock, with the real scheduler and engine
    Simulate(simulate::Options),
    /// Compare the work of an unsplit search with that of many work units with cold tables
    SplitCost {
        problems: PathBuf,
        /// The least number of work units
        #[arg(long, default_value_t = 1000)]
        units: u32,
    },
    /// Let simulated workers return results as fast as a coordinator stores them
    Throughput(throughput::Options),
    /// Run one job of many small problems, and restart the coordinator halfway
    Volume { problems: u64 },
    /// Compare what a problem with so many solutions costs the coordinator and the worker
    Flood { solutions: Vec<u32> },
    /// Time a coordinator's answers while it has hard problems, floods, a large upload and a backup
    Stall {
        /// Files of problems that are hard to keep within their limits
        #[arg(required = true)]
        hard: Vec<PathBuf>,
        /// The problems in the upload
        #[arg(long, default_value_t = 1_000_000)]
        uploaded: u64,
        /// The cap on the solutions of each flood
        #[arg(long, default_value_t = 1000)]
        solutions: u32,
    },
    /// Kill, stop and cut off a cluster while it checks files, and compare with a calm run
    Chaos {
        path: PathBuf,
        #[arg(long, default_value_t = 3)]
        rounds: u64,
    },
    /// Compare each of the search's shortcuts with its definition, in as many positions as time allows
    Hunt(hunt::Options),
}

fn main() -> Result<()> {
    // A main thread may have too small a stack for the commands that run the engine themselves.
    let thread = std::thread::Builder::new().stack_size(galley_engine::STACK_BYTES);
    let running = thread.spawn(|| run(Command::parse()))?;
    running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Race { popeye, problems } => {
            problems.iter().try_for_each(|it| race::run(&popeye, &read(it)?))
        }
        Command::Scaling { problems } => {
            read(&problems)?.iter().try_for_each(|it| scaling::run(it))
        }
        Command::Simulate(options) => simulate::run(&options),
        Command::SplitCost { problems, units } => {
            read(&problems)?.iter().try_for_each(|it| split_cost::run(it, units))
        }
        Command::Throughput(options) => throughput::run(&options),
        Command::Volume { problems } => volume::run(problems),
        Command::Flood { solutions } => solutions.into_iter().try_for_each(flood::run),
        Command::Stall { hard, uploaded, solutions } => stall::run(&hard, uploaded, solutions),
        Command::Chaos { path, rounds } => chaos::run(&path, rounds),
        Command::Hunt(options) => hunt::run(&options),
    }
}

/// The problems of a file, each a whole input for Popeye.
fn read(path: &Path) -> Result<Vec<String>> {
    let text =
        std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text
        .lines()
        .filter(|line| line.starts_with("BeginProblem"))
        .map(|it| format!("{it}\n"))
        .collect())
}

/// Such as `h#4`.
fn stipulation(problem: &str) -> &str {
    problem.split_whitespace().skip_while(|word| *word != "Stipulation").nth(1).unwrap_or("?")
}
