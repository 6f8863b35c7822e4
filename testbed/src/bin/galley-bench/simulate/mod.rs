//! Runs one search on many workers that do not exist: the real scheduler and the real engine, under
//! a virtual clock. `docs/performance.md` says what that leaves out.
//!
//! A worker's clock counts the engine's own work, so a busy machine changes nothing. To stand for a
//! problem too long to run here, the workers are slowed down by a factor, the *scale*. That is the
//! same as dividing every budget and delay by it.

mod cluster;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use galley_engine::Judgement;
use galley_plumbing::parse_duration;

use crate::{read, stipulation};
use cluster::{Cluster, Measures};

#[derive(Clone, clap::Args)]
pub(crate) struct Options {
    /// A file with one problem on each line
    problems: PathBuf,
    /// The sizes of cluster to compare with one worker
    #[arg(long, value_delimiter = ',', default_value = "2,100,1000", value_parser = clap::value_parser!(u64).range(1..))]
    workers: Vec<u64>,
    /// Slow the workers down until they would need at least this long with a perfect speed-up
    #[arg(long, default_value = "60s", value_parser = parse_duration)]
    ideal_time: Duration,
    /// Give up a run of several workers after this much virtual time
    #[arg(long, value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// The time that a message takes in one direction
    #[arg(long, default_value = "250us", value_parser = parse_duration)]
    delay: Duration,
    /// The coordinator's time for a result and the next work unit, as `throughput` measures it
    #[arg(long, default_value = "125us", value_parser = parse_duration)]
    result_cost: Duration,
    /// The mean time until a worker is replaced. Every other one is killed, and the rest leave
    #[arg(long, value_parser = parse_duration)]
    lifetime: Option<Duration>,
    /// As for `galley submit`
    #[arg(long, value_parser = parse_duration)]
    unit_budget: Option<Duration>,
    /// The mebibytes for the tables of all workers together. One worker gets at most 1,024
    #[arg(long, default_value_t = 4096)]
    memory: u64,
    /// Decides when workers are replaced
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    read(&options.problems)?.iter().try_for_each(|it| compare(it, options))
}

fn compare(problem: &str, options: &Options) -> Result<()> {
    // The one worker is not slowed down, since so many more pauses would make it easier to beat.
    let calm = Options { lifetime: None, unit_budget: None, time_limit: None, ..options.clone() };
    let alone = Cluster::new(problem, (1, 1), &calm)?.run()?;
    let expected = alone.judgement.as_ref().context("one worker has no time limit")?;
    println!(
        "{}: one worker takes {:.2} s by counted work, and {:.2} s of processor time; {}",
        stipulation(problem),
        alone.time.as_secs_f64(),
        alone.processor_time.as_secs_f64(),
        expected.message
    );
    println!(
        "workers  scale  time (s)  speed-up   work  processor    units  results/s  load  MB/s  estimates"
    );
    for &workers in &options.workers {
        let scale = options.ideal_time.div_duration_f64(alone.time) * workers as f64;
        let scale = (scale.ceil() as u32).max(1);
        let many = Cluster::new(problem, (workers, scale), options)?.run()?;
        ensure!(
            many.judgement.as_ref().is_none_or(|found| agree(found, expected)),
            "{workers} workers give another verdict: {problem}"
        );
        print_row(workers, &many, &alone, scale);
    }
    Ok(())
}

/// A twin that stops at `--max-solutions` lists the solutions that it has happened to find first,
/// and the message quotes them. The verdict and every finished twin must still be the same.
fn agree(found: &Judgement, expected: &Judgement) -> bool {
    if expected.twins.iter().all(|twin| twin.complete) {
        return found == expected;
    }
    let finished = |it: &Judgement| -> Vec<_> {
        it.twins.iter().map(|twin| twin.complete.then(|| twin.clone())).collect()
    };
    found.verdict == expected.verdict && finished(found) == finished(expected)
}

fn print_row(workers: u64, many: &Measures, alone: &Measures, scale: u32) {
    let seconds = many.time.as_secs_f64();
    let remark = match (&many.judgement, many.share_of_good_estimates()) {
        (None, _) => "given up".into(),
        (_, Some(share)) => format!("{:.0}%", 100.0 * share),
        (_, None) => "-".into(),
    };
    // A run that was given up would have taken longer, so its speed-up is only an upper bound.
    let bound = if many.judgement.is_none() { "<" } else { "" };
    let speed_up = format!("{bound}{:.1}x", alone.time.as_secs_f64() * f64::from(scale) / seconds);
    println!(
        "{workers:7} {scale:6} {seconds:9.1} {speed_up:>9} {:5.2}x {:9.2}x {:8} {:10.0} {:4.0}% {:5.1} {remark:>10}",
        many.work as f64 / alone.work as f64,
        many.processor_time.div_duration_f64(alone.processor_time),
        many.units,
        many.units as f64 / seconds,
        100.0 * many.busy.as_secs_f64() / seconds,
        many.bytes as f64 / 1e6 / seconds,
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn workers_that_come_and_go_reach_the_verdict_of_one_and_sooner() {
        let problem = "Begin Pieces White Kb6 Rb4 Pf4 Black Kd8 Pe6 Stipulation #5 End";
        let options = Options {
            problems: PathBuf::new(),
            workers: vec![],
            ideal_time: Duration::ZERO,
            time_limit: None,
            delay: Duration::from_millis(1),
            result_cost: Duration::from_micros(125),
            lifetime: Some(Duration::from_secs(60)),
            unit_budget: None,
            memory: 64,
            seed: 1,
        };
        let calm = Options { lifetime: None, ..options.clone() };
        let alone = Cluster::new(problem, (1, 1), &calm).unwrap().run().unwrap();
        let scale = Duration::from_secs(1000).div_duration_f64(alone.time) as u32;
        let many = Cluster::new(problem, (20, scale), &options).unwrap().run().unwrap();
        assert!(many.judgement.is_some() && many.judgement == alone.judgement);
        assert!(many.time < Duration::from_secs(300) && many.bytes > 0, "{:?}", many.time);

        let hasty = Options { time_limit: Some(many.time / 10), ..options.clone() };
        assert_eq!(
            Cluster::new(problem, (20, scale), &hasty).unwrap().run().unwrap().judgement,
            None
        );
    }
}
