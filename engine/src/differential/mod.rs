//! Differential testing: the hunt for a position in which a shortcut and its definition differ.
//!
//! A shortcut that is wrong once in a million positions seldom changes the answer to a random
//! problem, so [`node`] compares every shortcut with its definition in every position that is
//! visited. Planners have no such local definition, and [`search`] judges them by their solutions.
//!
//! A shortcut can lose a mate only where there is one, and random positions have few. So each round
//! takes its positions from one of five sources: a crowded board; a real problem with small changes;
//! play that is walked back from an ending; a problem that is composed around a move which a filter
//! leaves out; or a random game that a planner has to find again.

#[cfg(test)]
mod catalogue_games;
mod census;
mod composer;
mod definition;
mod filters;
mod games;
#[cfg(test)]
mod guarantees;
mod nets;
mod node;
mod positions;
mod proof_numbers;
#[cfg(test)]
mod records;
mod round;
pub(crate) mod rules;
mod search;
#[cfg(test)]
mod tests;
mod walk_back;

use std::collections::BTreeMap;
use std::fmt;

pub use census::Census;
use fastrand::Rng;
use round::Round;

use crate::problem::Task;
use crate::refusal::Refusal;
use crate::rules::fairy::QUESTIONS_LEFT;

/// Lets the rules ask so many more times about further moves, as Checkless chess does of a check.
/// Reading a task may take all of that, so it is called before each reading.
fn allow_questions() {
    QUESTIONS_LEFT.set(10_000);
}

/// Plays rounds, and counts what they have compared.
#[derive(Default)]
pub struct Hunt {
    /// Each genre is drawn equally often, or an archive's twomovers would crowd out the rest.
    problems: BTreeMap<Genre, Vec<Task>>,
    census: Census,
}

/// A stipulation without its length, and whether the rules are orthodox.
type Genre = (String, bool);

/// A fault in Galley: a shortcut gave another answer than its definition.
#[derive(Debug)]
pub struct Difference {
    /// The position or the problem, in Popeye's language.
    problem: String,
    what: String,
}

impl Hunt {
    /// Lets later rounds start from a problem, given as one of [`crate::Claim::tasks`].
    pub fn add_problem(&mut self, task: &str) -> Result<(), Refusal> {
        let task: Task = task.parse()?;
        let play = task.stipulation.to_string().replace(|it: char| it.is_ascii_digit(), "");
        self.problems.entry((play, task.is_orthodox())).or_default().push(task);
        Ok(())
    }

    /// Plays one round. With the same problems, the same seed gives the same round.
    pub fn round(&mut self, seed: u64) -> Result<(), Difference> {
        let mut dice = Rng::with_seed(seed);
        let genre = dice.choice(self.problems.values());
        let problem = genre.and_then(|problems| dice.choice(problems));
        allow_questions();
        let outcome = Round { dice, census: &mut self.census }.play(problem);
        QUESTIONS_LEFT.set(u64::MAX);
        outcome
    }

    /// What all rounds so far have compared.
    pub fn census(&self) -> &Census {
        &self.census
    }
}

impl Difference {
    fn new(task: &Task, what: String) -> Difference {
        Difference { problem: task.to_string(), what }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.what, self.problem)
    }
}
