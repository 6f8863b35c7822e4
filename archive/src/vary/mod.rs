//! Checks the neighbours of a problem, which differ from it by one small change.
//!
//! A [`Neighbourhood`] writes the problem and its neighbours as one file in Popeye's language. That is
//! checked as an ordinary job, and the job's report then gives the [`Suggestion`]s. The problem's own
//! verdict is the first line of that report, and no suggestion bears on it.
//!
//! Only Galley's own programs use this, so it is no part of the released interface.

mod changes;
mod play;
mod ranking;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::io::Read;
use std::ops::ControlFlow;

use galley_engine::{Intention, Mark, Playback, Refusal, Spelling, TwinReport, Verdict};
use serde::Serialize;

use self::changes::Neighbour;
pub use self::changes::{Changes, Purpose};
use self::play::{Play, Step, Text, shape, steps};
use crate::convert::popeyes_text;
use crate::fields::Record;
use crate::formats::read_records;
use crate::parts::Parts;
use crate::report::in_parallel;
use crate::{Entry, ReadOptions, ReportLine};

/// A neighbour with more solutions than this is surely cooked, so its search may stop there.
pub const MOST_SOLUTIONS: u32 = 40;

/// No job of neighbours is larger, in bytes.
const LARGEST_FILE: usize = 256 << 20;

/// One record whose neighbours can be checked.
pub struct Subject {
    /// The record as any other command reads it.
    pub entry: Entry,
    spelling: Result<Spelling, Refusal>,
    count: Option<String>,
    intention: Intention,
}

impl Subject {
    /// Hands each record of a file to `take`, until that breaks off.
    pub fn read(
        name: &str,
        options: &ReadOptions,
        source: impl Read,
        mut take: impl FnMut(Subject) -> ControlFlow<()>,
    ) {
        read_records(name, options, source, |record, number| {
            take(Subject::of(record, name, number))
        });
    }

    pub(crate) fn of(record: Record, file: &str, number: u64) -> Subject {
        let entry = Entry::of(&record, file, number);
        let count = record.problem.as_ref().ok().and_then(|it| it.count()).map(String::from);
        let spelling = record.problem.map(|it| it.spelling()).and_then(|spelling| {
            // The words of such a twin are lost, and the problem would be another without it.
            let is_unread = |twin: &String| twin.is_empty() || twin == "Continued";
            let fault =
                || entry.claim.as_ref().map_or_else(Some, |it| it.refusals().next()).cloned();
            spelling.twins.iter().any(is_unread).then(fault).flatten().map_or(Ok(spelling), Err)
        });
        Subject { entry, spelling, count, intention: record.intention }
    }

    /// It is refused if the record's problem cannot be read. A position that cannot be played from,
    /// as one without a king, still has neighbours.
    pub fn neighbourhood(&self, changes: &Changes) -> Result<Neighbourhood<'_>, Refusal> {
        let spelling = self.spelling.as_ref().map_err(Refusal::clone)?;
        let neighbours = changes.neighbours(spelling)?;
        if neighbours.len() * (self.intention.text.len() + 500) > LARGEST_FILE {
            return Err(Refusal::invalid("its neighbours are larger than the limit of 256 MiB"));
        }
        Ok(Neighbourhood { subject: self, spelling, neighbours })
    }

    /// One problem in Popeye's language, without the commands that begin and end it.
    fn commands(&self, spelling: &Spelling, intention: Intention, has_credits: bool) -> String {
        let mut record = Record { intention, ..Record::refused(0, Refusal::invalid("")) };
        record.extras.extend(self.count.clone().map(|count| ("intended-solutions".into(), count)));
        if has_credits {
            record.credits = self.entry.credits.clone();
        }
        popeyes_text(&record, spelling)
    }
}

/// A problem and its neighbours.
pub struct Neighbourhood<'a> {
    subject: &'a Subject,
    spelling: &'a Spelling,
    neighbours: Vec<Neighbour>,
}

/// A neighbour that is worth a look.
#[derive(Debug, Serialize)]
pub struct Suggestion {
    /// Why it was tried.
    pub purpose: Purpose,
    /// As a twin is printed, such as `wKb1->c1`.
    pub change: String,
    /// It is C+, unless it is a repair that only makes the composer's solution work.
    pub mark: Mark,
    /// Its verdict.
    pub verdict: Verdict,
    /// Its first few keys or lines, in short algebraic.
    pub solutions: Vec<String>,
    /// The intended second moves that no longer occur after the key.
    pub loses: Vec<String>,
    /// Whether no game can reach its position, as far as Galley can tell.
    pub is_impossible: bool,
    /// The whole problem with this change, in Popeye's language. A twin is added to the others.
    pub problem: String,
}

/// What came of a neighbourhood.
#[derive(Debug, Serialize)]
pub struct Suggestions {
    /// How many neighbours there are.
    pub neighbours: usize,
    /// How many of those were not searched to the end, and have shown no fault.
    pub undecided: usize,
    /// By their purposes. Repairs stand in the order of their likelihood.
    pub found: Vec<Suggestion>,
}

impl Neighbourhood<'_> {
    /// The problem and then its neighbours, as a file for a job.
    pub fn file(&self) -> String {
        let subject = self.subject;
        let original = subject.commands(self.spelling, subject.intention.clone(), false);
        let others = self
            .neighbours
            .iter()
            .map(|it| subject.commands(&it.spelling, self.intention(it), false));
        let all: Vec<_> = [original].into_iter().chain(others).collect();
        format!("BeginProblem\n{}EndProblem\n", all.join("NextProblem\n"))
    }

    fn has_keys(&self) -> bool {
        pattern!(r"^(exact-)?(semi-r|[sr])?[^a-z\d]").is_match(&self.spelling.stipulation)
    }

    /// What a neighbour is to be judged by. That the original is unsound says nothing of it.
    fn intention(&self, neighbour: &Neighbour) -> Intention {
        let mut intention = self.subject.intention.clone();
        (intention.labelled_unsound, intention.mentioned_count) = (false, None);
        // A twin is to have other play. A key is compared afterwards, since a text may list cooks as keys.
        let lacks_text = intention.is_solver_output
            || neighbour.purpose == Purpose::Twin
            || neighbour.purpose != Purpose::Repair && self.has_keys();
        if lacks_text {
            (intention.text, intention.is_solver_output) = Default::default();
        }
        follow_moved_unit(&mut intention, neighbour);
        intention
    }

    /// `lines` is the report of a job on [`Neighbourhood::file`].
    pub fn suggestions(
        &self,
        lines: &[ReportLine],
        threads: usize,
    ) -> Result<Suggestions, Refusal> {
        let is_own = lines.len() == self.neighbours.len() + 1;
        let (original, lines) = lines
            .split_first()
            .filter(|_| is_own)
            .ok_or(Refusal::invalid("the job is not about these neighbours"))?;
        let all = || self.neighbours.iter().zip(lines);
        let slips =
            all().filter(|(it, _)| it.purpose == Purpose::Repair && original.mark != Mark::Sound);
        let repairs = ranking::repairs(slips, original, &self.subject.intention.text, threads);
        let is_wanted = |(neighbour, line): &(&Neighbour, &ReportLine)| match neighbour.purpose {
            _ if line.mark != Mark::Sound => false,
            Purpose::Repair => false,
            Purpose::Twin => has_other_play(neighbour, line, original),
            _ => {
                !self.has_keys()
                    && !self.subject.intention.text.is_empty()
                    && original.mark != Mark::Sound
                    || has_same_solutions(line, original)
            }
        };
        let chosen =
            repairs.iter().map(|it| (it.neighbour, it.line)).chain(all().filter(is_wanted));
        let mut jobs: Vec<_> = chosen.map(|(neighbour, line)| (neighbour, line, None)).collect();
        let continuations = self.continuations(original);
        in_parallel(&mut jobs, threads, |(neighbour, line, suggestion)| {
            *suggestion = Some(self.suggestion(neighbour, line, &continuations));
        });
        Ok(Suggestions {
            neighbours: self.neighbours.len(),
            undecided: lines
                .iter()
                .filter(|it| it.judgement.verdict == Verdict::Incomplete)
                .count(),
            found: jobs.into_iter().filter_map(|(_, _, suggestion)| suggestion).collect(),
        })
    }

    /// The second moves after the intended key: those that the text gives or, if it has none, all.
    fn continuations(&self, original: &ReportLine) -> BTreeSet<Step> {
        let mut twins = original.judgement.twins.clone();
        twins
            .iter_mut()
            .for_each(|twin| twin.solutions = intended_solutions(twin).cloned().collect());
        let task = twins.first().and_then(|twin| Playback::of(twin.tasks.first()?).ok());
        let is_known =
            original.mark == Mark::Sound || twins.iter().any(|twin| !twin.intended.is_empty());
        let Some(playback) = task.filter(|it| it.has_keys() && is_known) else {
            return BTreeSet::new();
        };
        let text = Text::read(&self.subject.intention.text, &playback);
        let mut all = Play::of(&twins, false).continuations();
        all.retain(|step| !text.has_variations() || text.has_continuation(step));
        all
    }

    fn suggestion(
        &self,
        neighbour: &Neighbour,
        line: &ReportLine,
        continuations: &BTreeSet<Step>,
    ) -> Suggestion {
        let (twins, subject) = (&line.judgement.twins, self.subject);
        let keeps_play = !matches!(neighbour.purpose, Purpose::Repair | Purpose::Twin);
        let kept = (keeps_play && !continuations.is_empty())
            .then(|| Play::of(twins, false).continuations());
        let loses =
            kept.iter().flat_map(|kept| continuations.difference(kept)).map(|it| format!("2.{it}"));
        let (mut spelling, mut intention) = (neighbour.spelling.clone(), subject.intention.clone());
        if neighbour.purpose == Purpose::Twin {
            spelling = self.spelling.clone();
            spelling.twins.push(neighbour.commands.clone());
        }
        follow_moved_unit(&mut intention, neighbour);
        intention.labelled_unsound = false;
        Suggestion {
            purpose: neighbour.purpose,
            change: neighbour.change.clone(),
            mark: line.mark,
            verdict: line.judgement.verdict,
            solutions: twins.iter().flat_map(|twin| in_short(twin, twins.len() > 1)).collect(),
            loses: loses.collect(),
            is_impossible: is_impossible(line),
            problem: format!(
                "BeginProblem\n{}EndProblem\n",
                subject.commands(&spelling, intention, true)
            ),
        }
    }
}

fn is_impossible(line: &ReportLine) -> bool {
    line.judgement.warnings().any(|it| it.contains("is impossible"))
}

/// A unit that has been put elsewhere starts its moves from there, whatever the text says.
fn follow_moved_unit(intention: &mut Intention, neighbour: &Neighbour) {
    if let (Purpose::Move, Some(square)) = (neighbour.purpose, &neighbour.departure) {
        intention.text = without_departure(&intention.text, square);
    }
}

/// A text in which the moves from one square no longer name it, so that `Qa1-a8` becomes `Qa8`.
fn without_departure(text: &str, square: &str) -> String {
    let written = pattern!(r"([^\s\d.(/,]*)([a-h][1-8])([-*x:])([a-h][1-8])");
    let shortened =
        written.replace_all(text, |found: &regex_lite::Captures| match found.extract() {
            (whole, [_, from, _, _]) if from != square => whole.to_owned(),
            (_, [piece, _, "-", to]) => format!("{piece}{to}"),
            (_, ["", from, _, to]) => format!("{}x{to}", &from[..1]),
            (_, [piece, _, _, to]) => format!("{piece}x{to}"),
        });
    shortened.into()
}

/// If the record does not say which solutions are meant, any of them may be.
fn intended_solutions(twin: &TwinReport) -> impl Iterator<Item = &String> {
    let is_meant = |solution: &&String| {
        twin.intended.iter().any(|it| crate::solution::begin_alike(it, solution))
    };
    twin.solutions.iter().filter(move |it| twin.intended.is_empty() || is_meant(it))
}

fn has_same_solutions(line: &ReportLine, original: &ReportLine) -> bool {
    let is_kept = |(twin, old): (&TwinReport, &TwinReport)| {
        let meant: Vec<_> =
            intended_solutions(old).chain(&old.intended).map(|it| steps(it)).collect();
        twin.solutions
            .iter()
            .all(|solution| meant.iter().any(|it| it.starts_with(&steps(solution))))
    };
    line.judgement.twins.iter().zip(&original.judgement.twins).all(is_kept)
        && !original.judgement.twins.is_empty()
}

fn has_other_play(neighbour: &Neighbour, line: &ReportLine, original: &ReportLine) -> bool {
    let solutions = |line: &'_ ReportLine| {
        Vec::from_iter(line.judgement.twins.iter().flat_map(|it| it.solutions.clone()))
    };
    let is_board_moved =
        neighbour.commands.starts_with("Rotate") || neighbour.commands.starts_with("Shift");
    let are_alike = |one: &str, other: &str| {
        if is_board_moved { shape(one) == shape(other) } else { steps(one) == steps(other) }
    };
    let old = solutions(original);
    solutions(line).iter().all(|solution| old.iter().all(|it| !are_alike(solution, it)))
}

fn in_short(twin: &TwinReport, has_label: bool) -> Vec<String> {
    const MOST: usize = 4;
    let Some(parts) = Parts::of(twin) else { return vec![] };
    let label = if has_label { format!("{}) ", twin.label) } else { String::new() };
    let short = |line: &String| {
        let (playback, frames) =
            parts.halves.iter().find_map(|(_, it)| Some((it, it.play(line)?)))?;
        let moves: Vec<_> = frames.into_iter().map(|it| it.short_text).collect();
        Some(format!("{label}{}{}", moves.join(" "), if playback.has_keys() { "!" } else { "" }))
    };
    twin.solutions.iter().take(MOST).filter_map(short).collect()
}
