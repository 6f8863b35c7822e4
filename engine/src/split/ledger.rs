//! The record of one search: the slices that are still open, and the solutions so far.
//!
//! The AND/OR tree of battle play is implicit in the slices' paths. The side to move in a position
//! succeeds as soon as one slice there does, and fails when no slice at or below it is left. So
//! every move that was ever cut off is either in an open slice, or was searched, or lies below a
//! position that is decided.
//!
//! A stage may start before the shorter ones are finished. Its solutions are then held back until
//! they are, so that a verdict sees solutions in the same order however many machines search.
//!
//! Updating a ledger plays no move and parses no text, so it is quick whatever the rules. What does
//! need the rules can be done on another thread, with [`Ledger::blank`].

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::estimate::StageTimes;
use super::hunt::Hunt;
use super::open::OpenSlices;
use super::slice::{Ending, Garbled, Progress, Slice, decode, encode};
use super::{Division, range};
use crate::board::Key;
use crate::limits::{Bounds, Fact};
use crate::problem::Task;
use crate::pruning::Prunings;
use crate::refusal::Refusal;
use crate::rules::MoveId;
use crate::solver::{self, Solution, Solver};

/// While more solutions than this are held back, only the shortest open stage goes on.
const MOST_HELD_BACK: usize = 1024;
/// Once this many defences have failed, the one under way will probably fail too.
const FAILED_DEFENCES: usize = 3;

/// The state of the search for one task.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ledger {
    task: String,
    /// Copies of a ledger share the parsed task, so that the text is parsed once.
    #[serde(skip)]
    parsed: Arc<OnceLock<Task>>,
    is_battle: bool,
    /// It is help or series play to a diagram.
    pub(super) is_proof_game: bool,
    pub(super) open: OpenSlices,
    hunt: Option<Hunt>,
    solutions: BTreeSet<Solution>,
    /// The solutions of stages that have started before a shorter one was finished.
    held_back: BTreeSet<Solution>,
    pub(super) times: StageTimes,
    /// In battle play, the stage of each key among the solutions.
    key_stages: BTreeMap<Vec<MoveId>, u16>,
    /// By stage, the first moves that have slices below them, written as the keys they may become.
    candidates: BTreeMap<(u16, MoveId), Solution>,
    /// See [`Progress::is_undecided`].
    pub(crate) is_undecided: bool,
}

impl Ledger {
    /// Starts a ledger for one of the texts that [`crate::Claim::tasks`] gives.
    pub fn new(task: &str) -> Result<Ledger, Refusal> {
        Ok(Ledger::with_hunt(&task.parse()?))
    }

    pub(crate) fn with_hunt(task: &Task) -> Ledger {
        Ledger { hunt: Hunt::of(task), ..Ledger::of(task) }
    }

    /// A fresh ledger for a second search of the same task, by the rules' plain definitions. It has
    /// no hunt for cooks, and its [`Ledger::task`] is another text, so it shares no table either.
    #[must_use]
    pub fn plain(&self) -> Ledger {
        let task = self.parsed_task();
        Ledger { task: Prunings::plain().label(task), ..Ledger::of(task) }
    }

    /// A ledger without a hunt for cooks, so that every key is found at its shortest length first.
    pub(crate) fn of(task: &Task) -> Ledger {
        let parsed = Arc::new(OnceLock::from(task.clone()));
        let mut ledger = Ledger::empty(task.to_string(), parsed, task.shape().is_battle());
        ledger.is_proof_game = task.destination.is_some() && task.shape().as_line().is_some();
        range::opening_slices(task).into_iter().for_each(|slice| ledger.open.insert(slice));
        ledger
    }

    /// A copy with the task alone, which is cheap to make however large the search is. It serves for
    /// [`Ledger::is_plausible`], [`Ledger::division`] and [`crate::Audit::of`], and is no proof.
    #[must_use]
    pub fn blank(&self) -> Ledger {
        let blank = Ledger::empty(self.task.clone(), self.parsed.clone(), self.is_battle);
        // Without slices it would pass for a complete search that found nothing.
        Ledger { is_undecided: true, ..blank }
    }

    fn empty(task: String, parsed: Arc<OnceLock<Task>>, is_battle: bool) -> Ledger {
        Ledger {
            task,
            parsed,
            is_battle,
            is_proof_game: false,
            open: OpenSlices::default(),
            hunt: None,
            solutions: BTreeSet::new(),
            held_back: BTreeSet::new(),
            times: StageTimes::default(),
            key_stages: BTreeMap::new(),
            candidates: BTreeMap::new(),
            is_undecided: false,
        }
    }

    /// The task, as a problem in Popeye's language with every default spelt out. That of a
    /// plain search has the word `Plain` before it.
    pub fn task(&self) -> &str {
        &self.task
    }

    pub(crate) fn parsed_task(&self) -> &Task {
        self.parsed.get_or_init(|| {
            let (_, text) = Prunings::of_label(&self.task);
            text.parse().expect("a ledger holds the text of a checked task")
        })
    }

    pub(crate) fn solver(&self) -> Box<dyn Solver> {
        let (prunings, _) = Prunings::of_label(&self.task);
        solver::for_task(self.parsed_task(), prunings)
    }

    pub(crate) fn is_battle(&self) -> bool {
        self.is_battle
    }

    /// Whether the results cover the whole tree.
    pub fn is_complete(&self) -> bool {
        self.open.is_empty()
    }

    /// Whether this slice still matters. One that does not may be cancelled.
    pub fn is_open(&self, slice: &Slice) -> bool {
        self.open.contains(slice) || self.hunt.as_ref().is_some_and(|hunt| hunt.slice() == slice)
    }

    /// How many slices have no result yet.
    pub fn open_count(&self) -> usize {
        self.open.len()
    }

    /// The open slices that are worth running now and that nobody has taken. Unless the search is
    /// complete, or some are taken, there is one.
    pub fn ready(&self) -> impl Iterator<Item = &Slice> {
        let last = self.last_running_stage().unwrap_or(u16::MAX);
        let free = self.open.free.iter().take_while(move |slice| slice.stage <= last);
        self.ready_hunt().into_iter().chain(free)
    }

    /// The ready slice to give to a worker that has last run `earlier`. Of the most urgent ones, it
    /// is one whose positions are likely to be in that worker's table.
    pub fn ready_near(&self, earlier: &Slice) -> Option<&Slice> {
        let first = self.ready().next()?;
        self.open.free_near(earlier).filter(|near| !first.precedes(near)).or(Some(first))
    }

    /// Whether the slice is among [`Ledger::ready`].
    pub fn is_ready(&self, slice: &Slice) -> bool {
        let may_run = self.last_running_stage().is_none_or(|last| slice.stage <= last);
        may_run && self.open.free.contains(slice) || self.ready_hunt() == Some(slice)
    }

    fn last_running_stage(&self) -> Option<u16> {
        self.open_stage().filter(|_| self.held_back.len() > MOST_HELD_BACK)
    }

    /// Makes the next length ready, although the present one is not finished. That is never wasted,
    /// unless the search is given up first.
    ///
    /// It also makes up to `speculative` slices of battle play ready that wait below the first move.
    /// They are wasted if their position is decided without them.
    pub fn start_early(&mut self, speculative: usize) {
        self.open.wake_next_stage();
        let is_likely_needed = |slice: &Slice| {
            slice.path.len().is_multiple_of(2) || slice.levels[0].done.len() > FAILED_DEFENCES
        };
        self.open.wake_early(speculative, is_likely_needed);
    }

    /// The length of [`Ledger::ready`].
    pub fn ready_count(&self) -> usize {
        match self.last_running_stage() {
            Some(_) => self.ready().count(),
            None => self.ready_hunt().iter().len() + self.open.free.len(),
        }
    }

    fn ready_hunt(&self) -> Option<&Slice> {
        self.hunt.as_ref().filter(|hunt| hunt.is_ready()).map(Hunt::slice)
    }

    /// Keeps a slice out of [`Ledger::ready`] while somebody works on it. This is not stored.
    pub fn take(&mut self, slice: &Slice) {
        self.hunt.iter_mut().filter(|it| it.slice() == slice).for_each(|it| it.is_taken = true);
        self.open.take(slice);
    }

    /// Undoes [`Ledger::take`], if the slice is still open.
    pub fn put_back(&mut self, slice: &Slice) {
        self.hunt.iter_mut().filter(|it| it.slice() == slice).for_each(|it| it.is_taken = false);
        self.open.put_back(slice);
    }

    /// The solutions so far, shortest first, in Popeye's English notation.
    pub fn solutions(&self) -> impl ExactSizeIterator<Item = &str> {
        self.solutions.iter().map(|solution| solution.text.as_str())
    }

    pub(crate) fn found(&self) -> &BTreeSet<Solution> {
        &self.solutions
    }

    /// Removes and returns the lines found so far, so that millions of them need not be kept.
    pub(crate) fn take_lines(&mut self) -> BTreeSet<Solution> {
        std::mem::take(&mut self.solutions)
    }

    /// The shortest stage that is not finished.
    pub(crate) fn open_stage(&self) -> Option<u16> {
        self.open.first_stage()
    }

    /// Enters the result of running a slice. A result that comes late or twice finds its slice
    /// gone, changes nothing and gives `false`.
    pub fn record(&mut self, slice: &Slice, progress: Progress) -> bool {
        self.record_run(slice, progress, Duration::ZERO).is_some()
    }

    /// Like [`Ledger::record`], and counts the time of the run for [`Ledger::outlook`]. It gives
    /// `None` for `false`, and otherwise the facts for [`crate::Sharing`] that no single run has
    /// proved: those about the divided positions which this result decides.
    pub fn record_run(
        &mut self,
        slice: &Slice,
        progress: Progress,
        time: Duration,
    ) -> Option<Vec<u8>> {
        let mut facts = vec![];
        if self.hunt.take_if(|hunt| hunt.slice() == slice).is_some() {
            // The full search may never meet an undecided position that the hunt has met, and must
            // not depend on the hunt.
            if !progress.is_undecided {
                progress.solutions.into_iter().for_each(|solution| self.add(solution));
                self.hunt = Hunt::after(progress.ending, !self.solutions.is_empty());
            }
            return Some(facts);
        }
        self.open.remove(slice).then_some(())?;
        self.times.add(slice, &progress.ending, time);
        self.is_undecided |= progress.is_undecided;
        self.held_back.extend(progress.solutions);
        match progress.ending {
            Ending::Paused(rest) => {
                self.open.insert(rest);
                self.hunt.iter_mut().for_each(Hunt::earn);
            }
            ending if self.is_battle => {
                let decided = self.settle(slice, ending == Ending::Succeeded);
                let fact = |(depth, wins)| fact_about(slice, depth, wins, &progress.keys_on_path);
                let proved = decided.into_iter().filter(|_| !self.is_undecided).filter_map(fact);
                proved.for_each(|fact| fact.append_to(&mut facts));
            }
            _ => {}
        }
        self.open.wake(slice);
        self.hunt.take_if(|_| self.open.is_empty());
        let open_stage = self.open_stage().unwrap_or(u16::MAX);
        while self.held_back.first().is_some_and(|solution| solution.stage <= open_stage) {
            self.held_back.pop_first().into_iter().for_each(|solution| self.add(solution));
        }
        Some(facts)
    }

    /// Replaces an open slice by several, of which at least two are ready, if it can be cut.
    pub fn divide(&mut self, slice: &Slice) -> bool {
        let division = self.open.contains(slice).then(|| self.division(slice)).flatten();
        division.is_some_and(|division| self.apply(division))
    }

    /// Replaces a slice by its pieces, unless it is no longer open.
    pub fn apply(&mut self, division: Division) -> bool {
        if !self.open.remove(&division.slice) {
            return false;
        }
        division.pieces.into_iter().for_each(|piece| self.open.insert(piece));
        let candidates = division.candidates.into_iter();
        self.candidates.extend(candidates.map(|key| ((key.stage, key.moves[0]), key)));
        true
    }

    /// Carries a result up the tree for as long as it decides something. Returns the depth of each
    /// position that is now decided, and whether the side to move succeeds there.
    fn settle(&mut self, slice: &Slice, mut succeeded: bool) -> Vec<(usize, bool)> {
        let (mut path, mut decided) = (&slice.path[..], vec![]);
        while let [above @ .., last] = path {
            if succeeded {
                self.open.remove_below(slice.stage, path);
            } else if self.open.below(slice.stage, path).next().is_some() {
                break;
            } else if above.is_empty() {
                let key = self.candidates.get(&(slice.stage, last.id)).cloned();
                self.held_back
                    .insert(key.expect("only a division makes slices below a first move"));
            }
            decided.push((path.len(), succeeded));
            (path, succeeded) = (above, !succeeded);
        }
        decided
    }

    /// A key is found again in each later stage, and by the hunt perhaps late. The earliest counts.
    fn add(&mut self, solution: Solution) {
        if self.is_battle {
            match self.key_stages.get(&solution.moves) {
                Some(&stage) if stage <= solution.stage => return,
                Some(_) => self.solutions.retain(|it| it.moves != solution.moves),
                None => {}
            }
            self.key_stages.insert(solution.moves.clone(), solution.stage);
        }
        self.solutions.insert(solution);
    }

    /// For storage. Only the same [`crate::VERSION`] may read it.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    /// Undoes [`Ledger::to_bytes`]. None of its slices is taken.
    pub fn from_bytes(bytes: &[u8]) -> Result<Ledger, Garbled> {
        let mut ledger: Ledger = decode(bytes)?;
        ledger.open.put_all_back();
        Ok(ledger)
    }
}

/// The fact that the attacker `wins` or fails in the position at this depth of a slice's path.
/// There is none if the defender is to move, or if the run has given no keys.
fn fact_about(slice: &Slice, depth: usize, wins: bool, keys: &[([u64; 2], u16)]) -> Option<Fact> {
    let &(key, left) = keys.get(depth.is_multiple_of(2).then(|| depth / 2 - 1)?)?;
    let bounds = match slice.path.get(depth) {
        _ if !wins => Bounds { fails_within: left, wins_within: 0 },
        Some(attack) => Bounds { fails_within: 0, wins_within: attack.length },
        None => Bounds { fails_within: 0, wins_within: slice.levels.first()?.last_length },
    };
    Some(Fact { key: Key(key), bounds })
}
