//! Galley's engine: the rules of chess, exhaustive search, Popeye's language, and verdicts.
//! It does no I/O.
//!
//! To print solutions as Popeye would, read a problem with a [`Reader`] and call
//! [`Reading::solve`]. To cook-check one, state a [`Claim`], keep a [`Ledger`] for each of its
//! tasks, run the ledgers' [`Slice`]s anywhere and in any order, and ask for the [`Judgement`]:
//!
//! ```
//! use galley_engine::{Budget, Claim, Intention, Ledger, Memory, Reader, Strictness, Verdict};
//!
//! let text = "BeginProblem Pieces White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 Stipulation #2 EndProblem";
//! let reading = Reader::new(text.lines().map(String::from)).next().unwrap();
//! let claim = Claim::new(&reading.problem?, &Intention::default())?;
//!
//! let memory = Memory::new(16 << 20);
//! let mut ledgers = claim.tasks().map(Ledger::new).collect::<Result<Vec<_>, _>>()?;
//! for ledger in &mut ledgers {
//!     while let Some(slice) = { ledger.ready().next().cloned() } {
//!         let progress = slice.run(ledger.task(), &memory, Budget::default())?;
//!         ledger.record(&slice, progress);
//!     }
//! }
//!
//! let judgement = claim.judge(&ledgers, Strictness::default());
//! assert_eq!(judgement.verdict, Verdict::Sound);
//! assert_eq!(judgement.twins[0].solutions, ["1.Ra1-a6"]);
//! # Ok::<(), galley_engine::Refusal>(())
//! ```

/// Stands for `debug_assert!`, which the development profile switches off in this crate. It is on
/// in tests, in fuzzing and in the development build that is compared with the corpora.
macro_rules! test_assert {
    ($($argument:tt)*) => {
        if cfg!(any(test, self_checks)) {
            assert!($($argument)*);
        }
    };
}

// The layers, from the lowest up. Each may use only those before it in this list, which `.ci/layers`
// proves by compiling the engine as far as each line.
mod refusal;

mod pruning;

mod board;

mod limits;

mod rules;

mod catalogue;

mod shortcuts;

mod stipulation;

mod problem;

mod search;

mod plan;

mod popeye;

mod manual;

mod solver;

mod split;

mod verdict;

mod runtime;

#[cfg(any(test, feature = "differential"))]
pub mod differential;
#[cfg(test)]
mod testing;

pub use board::Language;
pub use catalogue::Rulebook;
pub use limits::{Memory, Shortage};
pub use manual::{
    Choice, Choices, GlossaryRule, choices, explain_rule, glossary, list_rules, piece_name,
    rules_page,
};
pub use popeye::{
    PieceSymbol, ProblemBuilder, ProblemSize, Reader, Reading, Spelling, condition_in,
};
pub use problem::{Fingerprint, Problem};
pub use pruning::{Pruning, Prunings};
pub use refusal::{Grounds, Refusal, quoted};
pub use rules::fairy::walks::piece_code;
pub use runtime::{
    Completion, ListedMove, Phase, Printer, STACK_BYTES, Settings, Variations, processor_time,
};
pub use search::Budget;
pub use split::{Audit, Coverage, Division, Garbled, Ledger, Outlook, Progress, Sharing, Slice};
pub use verdict::{
    Caption, Claim, CrossCheck, Figure, Frame, Intention, Judgement, Mark, Markings, Mate, Plane,
    Playback, Strictness, TwinReport, Verdict,
};

/// The release and a fingerprint of the engine's source. Solutions and slices are valid only
/// between equal versions.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("ENGINE_FINGERPRINT"));
