//! Runs the engine's hunt for positions in which a shortcut and its definition differ.

use std::fs::File;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use galley_archive::{Folder, ReadOptions};
use galley_engine::differential::Hunt;

use crate::usage::{Whose, timed};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Archives or folders of them. Small changes to their problems are among the positions
    archives: Vec<PathBuf>,
    /// Stop after this much processor time
    #[arg(long, default_value = "1m", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Stop after this many rounds
    #[arg(long)]
    rounds: Option<u64>,
    /// The seed of the first round; each later round has the next [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// Stop after this many differences
    #[arg(long, default_value_t = 10)]
    differences: u64,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let mut hunt = Hunt::default();
    for path in &options.archives {
        let folder = Folder::walk(path, |_| Ok(()))?;
        folder.archives.iter().try_for_each(|file| add_problems(&mut hunt, file))?;
    }
    let first = options.seed.unwrap_or_else(|| fastrand::u32(..).into());
    println!("hunting from seed {first}");
    let (mut seconds, mut differences) = (0.0, 0);
    for seed in (first..).take(options.rounds.map_or(usize::MAX, |it| it as usize)) {
        let play = AssertUnwindSafe(|| hunt.round(seed).map_err(|it| it.to_string()));
        let (outcome, spent) = timed(Whose::Own, || catch_unwind(play))?;
        seconds += spent;
        if let Err(difference) = outcome.unwrap_or(Err("the engine panicked".into())) {
            println!("seed {seed}, after {seconds:.1} s: {difference}");
            differences += 1;
        }
        if differences >= options.differences || seconds >= options.time.as_secs_f64() {
            break;
        }
    }
    println!("{}\n{differences} differences in {seconds:.0} s", hunt.census());
    ensure!(differences == 0, "to repeat one, give the same archives, its --seed and --rounds 1");
    Ok(())
}

/// A record that cannot be searched has nothing to offer the hunt, and is passed over.
fn add_problems(hunt: &mut Hunt, path: &Path) -> Result<()> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut tasks = vec![];
    galley_archive::read(&path.to_string_lossy(), &ReadOptions::default(), file, |entry| {
        tasks.extend(entry.claim.iter().flat_map(|claim| claim.tasks()).map(String::from));
        ControlFlow::Continue(())
    });
    Ok(tasks.iter().try_for_each(|task| hunt.add_problem(task))?)
}
