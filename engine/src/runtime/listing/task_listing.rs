//! Lists the play of one twin for one colour: set play, tries and solutions.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{
    Completion, ListingContext, Printer, Section, Settings, threads, write_reflex_moves,
    write_section,
};
use crate::limits::Shortage;
use crate::problem::Task;
use crate::pruning::Pruning;
use crate::refusal::{Refusal, UNDECIDED};
use crate::rules::fairy::{Caveat, Fairy};
use crate::rules::{Describe, MoveId};
use crate::solver::{self, Solution, Solver, with_engine};
use crate::split::Ledger;
use crate::stipulation::Graph;

/// Solutions are held back so that they can be printed in order, but for no longer than this.
const LONGEST_DELAY: Duration = Duration::from_secs(3);
/// No more solutions than this are held back.
const MOST_HELD: usize = 100_000;
/// The solutions that are held back may take a quarter of the memory, or this many bytes if that is
/// more.
const BYTES_HELD: usize = 4 << 20;

/// Prints the listing of one task.
pub(super) struct TaskListing<'a> {
    pub(super) listing: ListingContext<'a>,
    /// Stands before a note, to say which twin and half it is about.
    pub(super) name: String,
    pub(super) settings: &'a Settings,
    pub(super) printer: &'a mut dyn Printer,
}

/// A search that has ended before anything of it was printed.
struct EarlySearch {
    ledger: Ledger,
    outcome: Result<(), Shortage>,
}

impl TaskListing<'_> {
    pub(super) fn list(mut self, task: &Task) -> Completion {
        let mut completion = self.phases(task).unwrap_or_else(|shortage| {
            if shortage == Shortage::Memory {
                self.printer
                    .refuse(&Refusal::not_verifiable("it needs more memory than -maxmem allows"));
            }
            Completion::Interrupted
        });
        for caveat in task.fairy().iter().flat_map(Fairy::caveats) {
            if let Caveat::Explored(cause) = *caveat {
                self.printer.refuse(&Refusal::not_verifiable(cause));
                completion = completion.max(Completion::Partial);
            }
        }
        completion
    }

    fn phases(&mut self, task: &Task) -> Result<Completion, Shortage> {
        let solver = solver::for_task(task, self.settings.prunings);
        let skipped = usize::from(task.stipulation.starts_late());
        self.printer.print("\n");
        let starts_after_key = self.listing.options.post_key_play
            || solver.shape().as_graph().is_some_and(Graph::starts_after_key);
        if solver.shape().has_keys() && starts_after_key {
            self.print_section(&*solver, Section::PostKeyPlay)?;
            return Ok(Completion::Finished);
        }
        let early = self.search_keys_early(&*solver);
        let opening = self.before_solutions(&*solver, task, skipped);
        // Keys that were searched early are printed even if the set play or the tries have used up
        // the time. Otherwise there is nothing more to print.
        if early.is_none() {
            opening?;
        }
        let listed = self.solutions(&*solver, skipped, "", early);
        Ok(opening?.max(listed?))
    }

    /// Set play and tries are printed before the keys, and could use up a time limit. The keys
    /// matter most, so they are then searched first.
    fn search_keys_early(&self, solver: &dyn Solver) -> Option<EarlySearch> {
        let options = self.listing.options;
        let may_lack_time = self.listing.budget.hard.shared_deadline.is_some()
            && (options.set_play || options.refutations > 0);
        let may_stop_early = options.stop_on_short || options.max_solutions.is_some();
        (solver.shape().is_battle() && may_lack_time && !may_stop_early).then(|| {
            let mut ledger = self.open_ledger(solver.task());
            let outcome =
                threads::search(solver, &mut ledger, &self.listing, |_| ControlFlow::Continue(()));
            EarlySearch { ledger, outcome }
        })
    }

    fn before_solutions(
        &mut self,
        solver: &dyn Solver,
        task: &Task,
        skipped: usize,
    ) -> Result<Completion, Shortage> {
        let (options, has_keys) = (self.listing.options, solver.shape().has_keys());
        let mut completion = Completion::Finished;
        if options.set_play && has_keys {
            self.print_section(solver, Section::SetPlay)?;
        } else if options.set_play {
            completion = self.set_play(task, skipped + 1)?;
        }
        self.printer.print(&write_reflex_moves(solver, &self.listing)?);
        if has_keys && options.refutations > 0 {
            self.print_section(solver, Section::Tries)?;
        }
        if options.move_numbers {
            self.print_move_numbers(solver)?;
        }
        Ok(completion)
    }

    /// Lists the first moves with the numbers that `StartMoveNumber` and `UpToMoveNumber` go by.
    fn print_move_numbers(&mut self, solver: &dyn Solver) -> Result<(), Shortage> {
        let language = self.listing.language;
        let text: String = self.listing.within_limits(|| {
            Ok(with_engine!(solver, |engine| {
                let line = |(number, each)| {
                    let events = engine.aim.game.events(&engine.start, each);
                    format!("{number:3}  ({})\n", language.tell(&events))
                };
                engine.numbered(&engine.start).into_iter().map(line).collect()
            }))
        })?;
        self.printer.print(&text);
        Ok(())
    }

    /// Lists the set play of help or series play, which is a task of its own.
    fn set_play(&mut self, task: &Task, skipped: usize) -> Result<Completion, Shortage> {
        match task.set_play() {
            Ok(Some(set_play)) => {
                let solver = solver::for_task(&set_play, self.settings.prunings);
                let listed = self.solutions(&*solver, skipped, "set play: ", None);
                listed.inspect(|_| self.printer.print("\n"))
            }
            Ok(None) => Ok(Completion::Finished),
            Err(refusal) => {
                self.printer.refuse(&refusal);
                Ok(Completion::Partial)
            }
        }
    }

    fn print_section(&mut self, solver: &dyn Solver, section: Section) -> Result<(), Shortage> {
        write_section(solver, section, &self.listing).map(|text| self.printer.print(&text))
    }

    fn open_ledger(&self, task: &Task) -> Ledger {
        let (options, settings) = (self.listing.options, self.settings);
        // The hunt finds keys in no fixed order, and not always at their shortest length first.
        let order_matters =
            options.stop_on_short || settings.repeatable && options.max_solutions.is_some();
        match settings.prunings.has(Pruning::ProofNumbers) && !order_matters {
            true => Ledger::with_hunt(task),
            false => Ledger::of(task),
        }
    }

    fn solutions(
        &mut self,
        solver: &dyn Solver,
        skipped: usize,
        phase: &str,
        early: Option<EarlySearch>,
    ) -> Result<Completion, Shortage> {
        let (listing, task) = (self.listing, solver.task());
        let (mut ledger, searched) = match early {
            Some(EarlySearch { ledger, outcome }) => (ledger, Some(outcome)),
            None => (self.open_ledger(task), None),
        };
        let mut queue = Queue {
            held: BTreeMap::new(),
            bytes: 0,
            keys: BTreeMap::new(),
            room: listing.options.max_solutions.unwrap_or(usize::MAX),
            shortest: None,
        };
        let gather = |queue: &mut Queue, ledger: &mut Ledger| {
            let notate =
                |it: &Solution| solver.notate(it.stage, &it.moves, listing.language, skipped);
            listing.with_grace_period(|| queue.gather(ledger, notate))
        };
        let (mut printed_at, mut outcome) = (Instant::now(), Ok(()));
        let (last_stage, most_bytes) =
            (*task.stages().end(), BYTES_HELD.max(listing.memory.bytes() / 4));
        let mut stopped_short = false;
        let watch = |ledger: &mut Ledger| {
            outcome = gather(&mut queue, ledger);
            if let Some(stage) = queue.shortest.filter(|&stage| stage < last_stage)
                && listing.options.stop_on_short
            {
                queue.held.retain(|solution, _| solution.stage == stage);
                stopped_short = ledger.open_stage().is_none_or(|open| open > stage);
            }
            let overdue = !self.settings.repeatable && printed_at.elapsed() > LONGEST_DELAY;
            if overdue || queue.held.len() > MOST_HELD || queue.bytes > most_bytes {
                outcome = outcome.and(self.print_held(solver, &mut queue));
                printed_at = Instant::now();
            }
            let enough = stopped_short || queue.held.len() >= queue.room || outcome.is_err();
            if enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let searched =
            searched.unwrap_or_else(|| threads::search(solver, &mut ledger, &listing, watch));
        if !stopped_short {
            outcome = outcome.and(gather(&mut queue, &mut ledger));
        }
        let printed = self.print_held(solver, &mut queue);
        if outcome.is_ok() && queue.room > 0 {
            let is_proved = ledger.is_complete() && !ledger.is_undecided && !task.is_restricted();
            if searched == Err(Shortage::Time) {
                self.tell_coverage(&ledger, phase, queue.shortest.is_some());
            } else if searched.is_ok() && is_proved && !stopped_short && printed.is_err() {
                let name = &self.name;
                self.printer
                    .note(&format!("{name}there is no other key, but some play is missing"));
            }
        }
        outcome.and(printed)?;
        if ledger.is_undecided {
            self.printer.refuse(&Refusal::not_verifiable(UNDECIDED));
            return Ok(Completion::Partial);
        }
        if stopped_short || queue.room == 0 {
            return Ok(Completion::Partial);
        }
        searched?;
        if ledger.is_complete() { Ok(Completion::Finished) } else { Err(Shortage::Time) }
    }

    /// Says what a search has proved before its time was up.
    fn tell_coverage(&mut self, ledger: &Ledger, phase: &str, has_solutions: bool) {
        let none = if has_solutions { "no other solution" } else { "no solution" };
        let coverage = self.listing.with_grace_period(|| ledger.coverage()).ok().flatten();
        let clauses = coverage.map(|it| it.clauses(none)).unwrap_or_default();
        if !clauses.is_empty() {
            self.printer.note(&format!("{}{phase}so far {}", self.name, clauses.join("; ")));
        }
    }

    fn print_held(&mut self, solver: &dyn Solver, queue: &mut Queue) -> Result<(), Shortage> {
        let (mut text, mut outcome) = (String::new(), Ok(()));
        queue.bytes = 0;
        for (Solution { stage, moves, .. }, line) in
            std::mem::take(&mut queue.held).into_iter().take(queue.room)
        {
            queue.room -= 1;
            let is_key = || solver.plies(stage, &moves).first().is_some_and(|it| it.is_key);
            if solver.shape().is_battle() || solver.shape().has_keys() && is_key() {
                if !text.is_empty() {
                    self.printer.print(&(std::mem::take(&mut text) + "\n"));
                }
                // A key that was found is printed, even if there is no time for its variations.
                let section = outcome.and_then(|()| {
                    write_section(solver, Section::Key(moves[0], stage), &self.listing)
                });
                self.printer.print(&section.unwrap_or_else(|shortage| {
                    outcome = Err(shortage);
                    format!(" {line} !\n\n")
                }));
            } else {
                text += &format!("{line}\n");
            }
        }
        self.printer.print(&text);
        outcome
    }
}

/// Solutions on their way from the ledger to the printer.
struct Queue {
    /// The solutions that are held back, each with its line in the listing.
    held: BTreeMap<Solution, String>,
    /// An estimate of the memory that `held` takes.
    bytes: usize,
    /// The keys that were taken already; the ledger keeps them, to know them again.
    keys: BTreeMap<Vec<MoveId>, Solution>,
    /// How many more may be printed.
    room: usize,
    shortest: Option<u16>,
}

impl Queue {
    /// Whether a key is still to be printed. One that is now known to be shorter takes the place of
    /// its earlier form, unless that has been printed.
    fn admits(&mut self, key: &Solution) -> bool {
        match self.keys.insert(key.moves.clone(), key.clone()) {
            Some(earlier) => earlier != *key && self.held.remove(&earlier).is_some(),
            None => true,
        }
    }

    fn gather(&mut self, ledger: &mut Ledger, notate: impl Fn(&Solution) -> String) {
        let new: Vec<_> = if ledger.is_battle() {
            ledger.found().iter().filter(|key| self.admits(key)).cloned().collect()
        } else {
            ledger.take_lines().into_iter().collect()
        };
        for solution in new {
            let line = notate(&solution);
            self.bytes += 2 * size_of::<(Solution, String)>()
                + 2 * line.len()
                + size_of_val(&solution.moves[..]);
            self.held.insert(solution, line);
        }
        self.shortest = self.shortest.or(self.held.keys().next().map(|solution| solution.stage));
    }
}
