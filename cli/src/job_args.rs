use std::path::PathBuf;
use std::time::Duration;

use galley_plumbing::parse_duration;
use galley_proto::{micros, v1};

use crate::inputs::{self, Reading};

#[derive(Clone, Copy)]
pub(crate) struct Limit(pub(crate) Option<Duration>);

pub(crate) fn parse_limit(text: &str) -> Result<Limit, String> {
    if text == "none" { Ok(Limit(None)) } else { parse_duration(text).map(Some).map(Limit) }
}

/// What `verify` and `submit` ask for.
#[derive(clap::Args)]
pub(crate) struct JobArgs {
    /// Archives in any known format, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
    /// The job's name in `galley jobs` and in reports [default: the first path]
    #[arg(long)]
    name: Option<String>,
}

impl JobArgs {
    pub(crate) fn settings(&self) -> v1::JobSettings {
        self.search.settings(self.name.clone().unwrap_or_else(|| inputs::name(&self.paths[0])))
    }
}

/// How the problems of a job are read, searched and judged.
#[derive(clap::Args)]
pub(crate) struct SearchArgs {
    /// Processor time for one problem, over all its work units; `none` lifts it
    #[arg(long, value_name = "D", default_value = "60s", value_parser = parse_limit)]
    time_limit: Limit,
    /// How long a work unit runs before it reports and may be split [default: 1s, or longer on thousands of threads]
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    unit_budget: Option<Duration>,
    /// Search again even where a stored result applies
    #[arg(long)]
    fresh: bool,
    /// Repeat each complete search without shortcuts, in a time limit of its own, and compare
    #[arg(long)]
    cross_check: bool,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// Stop a problem once it has more solutions than this
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    max_solutions: u32,
    /// In help and series play, count a choice of promotion on the last move as a dual
    #[arg(long)]
    strict_promotions: bool,
    /// The job's share of a cluster, from 1 to 100
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100))]
    priority: u32,
}

impl SearchArgs {
    pub(crate) fn settings(&self, name: String) -> v1::JobSettings {
        v1::JobSettings {
            time_limit_micros: self.time_limit.0.map(micros),
            unit_budget_micros: self.unit_budget.map_or(0, micros),
            fresh: self.fresh,
            cross_check: self.cross_check,
            priority: self.priority,
            max_solutions: self.max_solutions,
            promotion_choice_is_fault: self.strict_promotions,
            ..self.reading.settings(name)
        }
    }
}
