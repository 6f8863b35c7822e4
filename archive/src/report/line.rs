use std::time::Duration;

use galley_engine::{
    Claim, CrossCheck, Intention, Judgement, Mark, Problem, Reader, Refusal, Verdict,
};
use serde::{Deserialize, Serialize};

use crate::{
    Credits, Duplicate, Entry, Fact, Heading, StatedDiagram, StatedIntention, StatedProblem,
};

/// One line of the `.jsonl` report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReportLine {
    /// Where the entry stands.
    #[serde(flatten)]
    pub heading: Heading,
    /// Its id, composers and source, as far as they are known.
    #[serde(flatten)]
    pub credits: Credits,
    /// The digest of [`Entry::problem`].
    pub problem: String,
    /// What the record says of the solutions, unless the verdict agrees with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intention: Option<StatedIntention>,
    /// What the record's diagram shows besides the tasks of its twins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagram: Option<StatedDiagram>,
    /// As in [`Entry::stated`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stated: Option<StatedProblem>,
    /// The verdict's mark.
    pub mark: Mark,
    /// The verdict, its reasons and the solutions.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// What came of the second search, if one was asked for and a first one was complete.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cross_check: Option<CrossCheck>,
    /// The reading of the rules.
    pub rulebook: String,
    /// The version of the engine that gave the verdict.
    pub engine: String,
    /// How many work units the search took, without its cross-check.
    pub units: u64,
    /// The search time over all of them.
    pub seconds: f64,
    /// The solution as a magazine prints it, if a [`crate::Commentary`] has added it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    /// What a judge would note in that solution.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
    /// The earlier entry that this one repeats, if a [`crate::Commentary`] has found one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duplicate: Option<Duplicate>,
}

/// What a search has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effort {
    /// The work units that were run.
    pub units: u64,
    /// Their time together.
    pub time: Duration,
}

impl Effort {
    /// Counts one more work unit, which took this long.
    pub fn add(&mut self, time: Duration) {
        self.units += 1;
        self.time = self.time.saturating_add(time);
    }
}

impl ReportLine {
    /// The line for an entry that was searched.
    pub fn judged(entry: &Entry, mut judgement: Judgement, effort: Effort) -> ReportLine {
        let line = judgement.line.take().unwrap_or(entry.heading.line);
        if judgement.verdict == Verdict::Invalid {
            judgement.message = format!("{}:{line}: {}", entry.heading.file, judgement.message);
        }
        judgement.notes.extend(entry.notes.iter().cloned());
        let is_shown = matches!(judgement.verdict.mark(), Mark::Unsound | Mark::Undecided)
            && entry.intention != StatedIntention::default();
        ReportLine {
            heading: entry.heading.clone(),
            credits: entry.credits.clone(),
            problem: entry.problem.clone(),
            intention: is_shown.then(|| entry.intention.clone()),
            diagram: entry.diagram.clone(),
            stated: entry.stated.clone(),
            mark: judgement.verdict.mark(),
            judgement,
            cross_check: None,
            rulebook: entry.rulebook.clone(),
            engine: galley_engine::VERSION.into(),
            units: effort.units,
            seconds: effort.time.as_micros() as f64 / 1e6,
            solution: None,
            facts: vec![],
            duplicate: None,
        }
    }

    /// The line for an entry that was refused.
    pub fn refused(entry: &Entry, refusal: &Refusal) -> ReportLine {
        ReportLine::judged(entry, Judgement::from(refusal), Effort::default())
    }

    /// The problem that was searched. A line from an earlier release has it only if it is plain.
    pub(crate) fn stated_problem(&self) -> Option<Problem> {
        let tasks = || self.judgement.twins.iter().flat_map(|twin| &twin.tasks);
        let problem = match &self.stated {
            Some(stated) => stated.problem(),
            None => {
                let task =
                    Reader::new([tasks().next()?.clone()].into_iter()).next()?.problem.ok()?;
                StatedProblem::plain(&task.spelling()).problem()
            }
        };
        let is_faithful = |problem: &Problem| {
            Claim::new(problem, &Intention::default()).is_ok_and(|claim| claim.tasks().eq(tasks()))
        };
        problem.ok().filter(|it| self.stated.is_some() || is_faithful(it))
    }

    /// Every solution that was found, each after its twin's letter if there are several twins.
    pub(crate) fn solutions(&self) -> impl Iterator<Item = String> {
        let twins = &self.judgement.twins;
        twins.iter().flat_map(move |twin| {
            let label = if twins.len() > 1 { format!("{}) ", twin.label) } else { String::new() };
            twin.solutions.iter().map(move |solution| format!("{label}{solution}"))
        })
    }
}
