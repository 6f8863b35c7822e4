//! Solves a problem and writes what Popeye would print between its banner and its closing line.

mod general;
mod playable;
mod task_listing;
#[cfg(test)]
mod tests;
mod threads;
mod variations;

use std::time::{Duration, Instant};

pub use playable::{ListedMove, Phase, Variations};
use task_listing::TaskListing;
use variations::{ListingContext, Section, write_reflex_moves, write_section};

use super::clock::WALL;
use crate::board::{BySide, Side};
use crate::limits::{Deadline, Memory};
use crate::popeye::{self, Reading};
use crate::problem::{Problem, Task, Twin};
use crate::pruning::Prunings;
use crate::refusal::Refusal;
use crate::search::Budget;

/// How [`Reading::solve`] searches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Threads for one problem.
    pub threads: usize,
    /// Bytes for tables, lists of moves and caches, as in [`Memory::new`].
    pub memory: u64,
    /// For each twin, by the wall clock. A problem's own `MaxTime` may lower it.
    pub time_limit: Option<Duration>,
    /// Leaves out times, and never lets the order of the output depend on them.
    pub repeatable: bool,
    /// The shortcuts to use.
    pub prunings: Prunings,
}

impl Default for Settings {
    fn default() -> Settings {
        let prunings = Prunings::default();
        Settings { threads: 1, memory: 1 << 30, time_limit: None, repeatable: false, prunings }
    }
}

/// Receives a listing as it is produced.
pub trait Printer {
    /// The next piece of Popeye's output.
    fn print(&mut self, text: &str);
    /// The same for what stands around the solutions: the remarks, the diagram and the closing line.
    fn print_frame(&mut self, text: &str) {
        self.print(text);
    }
    /// The problem, or one of its twins, is not solved.
    fn refuse(&mut self, refusal: &Refusal);
    /// A remark on the search that Popeye's output has no place for.
    fn note(&mut self, _text: &str) {}
}

/// How a listing ended. The later ones take precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Completion {
    /// Every twin was searched to the end.
    Finished,
    /// `MaxSolutions` or `StopOnShortSolutions` ended the search.
    Partial,
    /// The time ran out.
    Interrupted,
    /// The problem or a twin was refused.
    Refused,
}

impl Reading {
    /// Solves the problem, and prints its diagram, its solutions and the closing line.
    pub fn solve(&self, settings: &Settings, printer: &mut dyn Printer) -> Completion {
        let started = Instant::now();
        self.remarks.iter().for_each(|remark| printer.print_frame(&format!("{remark}\n")));
        let completion = match (&self.problem, &self.tolerated) {
            (Ok(problem), _) => self.list(problem, settings, printer),
            (Err(flaw), Some(problem)) => {
                printer.print_frame(&format!("\nwarning: {flaw}\n"));
                self.list(problem, settings, printer)
            }
            (Err(refusal), None) => self.refuse(refusal, printer),
        };
        let closing = self.language.say(match completion {
            Completion::Finished => {
                ["solution finished.", "Loesung beendet.", "solution terminee."]
            }
            Completion::Partial => ["Partial solution", "Partielle Loesung", "solution partielle"],
            Completion::Interrupted => {
                ["solving interrupted.", "Bearbeitung abgebrochen.", "solution interrompue."]
            }
            Completion::Refused => ["problem ignored.", "Problem ignoriert.", "probleme ignore."],
        });
        let mut time = String::new();
        if !settings.repeatable {
            let word = self.language.say(["Time", "Zeit", "Temps"]);
            time = format!(" {word} = {}", clock(started.elapsed()));
        }
        printer.print_frame(&format!("\n{closing}{time}\n\n\n"));
        completion
    }

    fn list(
        &self,
        problem: &Problem,
        settings: &Settings,
        printer: &mut dyn Printer,
    ) -> Completion {
        let (problem, warnings) = &up_to_unknown_words(problem);
        let twins = problem.twins();
        let options = &problem.options;
        let starter = twins[0]
            .clone()
            .and_then(|twin| problem.task(&twin, false))
            .map_or(Side::White, |task| task.setup.to_move);
        printer.print_frame(&popeye::draw(problem, starter, self.language));

        let limits = [settings.time_limit, options.max_seconds.map(Duration::from_secs)];
        let mut completion = Completion::Finished;
        for (twin, warning) in twins.iter().zip(warnings) {
            let Ok(twin) = twin.as_ref().map_err(|it| completion = self.refuse(it, printer)) else {
                continue;
            };
            if !problem.twinnings.is_empty() {
                printer.print(&format!("\n{}\n", popeye::twin_heading(twin, self.language)));
            }
            warning.iter().for_each(|it| printer.print(&format!("\nwarning: {it}\n")));
            let mut budget = Budget::default();
            budget.hard.shared_deadline =
                limits.into_iter().flatten().min().and_then(|it| Deadline::after(it, WALL));
            for &exchanged in options.halves.exchanged() {
                let memory = Memory::new(settings.memory);
                let (language, threads) = (self.language, settings.threads);
                let listing = ListingContext {
                    options,
                    language,
                    threads,
                    memory: &memory,
                    budget,
                    transcript: None,
                };
                let name = name_of_task(problem, twin, exchanged);
                completion =
                    completion.max(match lenient_task(problem, twin, exchanged, printer) {
                        Ok(task) => TaskListing { listing, name, settings, printer }.list(&task),
                        Err(refusal) => self.refuse(&refusal, printer),
                    });
            }
        }
        completion
    }

    fn refuse(&self, refusal: &Refusal, printer: &mut dyn Printer) -> Completion {
        printer.refuse(&refusal.clone().on_line(self.line));
        Completion::Refused
    }
}

/// The words that tell a task from the problem's other ones, if it has any.
fn name_of_task(problem: &Problem, twin: &Twin, exchanged: bool) -> String {
    let twin = (!problem.twinnings.is_empty()).then(|| format!("twin {}: ", twin.label));
    let half = match problem.options.halves.exchanged() {
        [_] => "",
        _ if exchanged => "second half of the duplex: ",
        _ => "first half of the duplex: ",
    };
    twin.unwrap_or_default() + half
}

/// Popeye complains of an unknown word in a twin, and solves the twin as far as it has read it. This
/// gives that problem, and for each of its twins the warning that says so, if one is due.
fn up_to_unknown_words(problem: &Problem) -> (Problem, Vec<Option<String>>) {
    let mut problem = problem.clone();
    let mut warnings = if problem.zero_position { vec![] } else { vec![None] };
    for twinning in &mut problem.twinnings {
        let warning = twinning.before_unknown_word.take().and_then(|readable| {
            let fault = std::mem::replace(twinning, *readable).fault?;
            let solved = match twinning.changes.is_empty() {
                true => "this is the unchanged diagram",
                false => "the twin is solved without that word and those after it",
            };
            Some(format!("{fault}; {solved}"))
        });
        warnings.push(warning);
    }
    (problem, warnings)
}

/// Popeye warns of a missing king, and of two units on one square, and then solves the problem with
/// the later unit. A listing does the same, while a verdict takes either for a fault of the record.
fn lenient_task(
    problem: &Problem,
    twin: &Twin,
    exchanged: bool,
    printer: &mut dyn Printer,
) -> Result<Task, Refusal> {
    problem.task(twin, exchanged).or_else(|refusal| {
        let (mut problem, mut twin) = (problem.clone(), twin.clone());
        problem.options.may_lack_king = BySide([true; 2]);
        let task = problem.task(&twin, exchanged).or_else(|_| {
            for diagram in problem.origin.iter_mut().chain([&mut twin.diagram]) {
                if diagram.aloft().is_empty() {
                    *diagram = diagram.units().collect();
                }
            }
            problem.task(&twin, exchanged)
        });
        task.inspect(|_| printer.print(&format!("\nwarning: {refusal}\n"))).map_err(|_| refusal)
    })
}

/// Such as `0.064 s`, `2:05.100 m:s` and `1:02:05 h:m:s`.
fn clock(time: Duration) -> String {
    let (seconds, thousandths) = (time.as_secs(), time.subsec_millis());
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}.{thousandths:03} s"),
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}.{thousandths:03} m:s"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02} h:m:s"),
    }
}
