//! The reasons for which Galley declines to search a problem.

use serde::{Deserialize, Serialize};

/// The cause that is given when the rules could not decide whether a move is legal.
pub(crate) const UNDECIDED: &str =
    "whether some move is legal depends on more further moves than Galley follows";

/// Why a problem is not searched. Galley refuses a problem sooner than guess what was meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct Refusal {
    /// What kind of obstacle it is.
    pub grounds: Grounds,
    /// The line of the input, from 1, where that is known.
    pub line: Option<u64>,
    /// A sentence that names the culprit.
    pub cause: String,
}

/// The kinds of [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Grounds {
    /// The record could not be understood.
    Invalid,
    /// It names a rule, piece or stipulation that Galley does not have.
    Unsupported,
    /// No forward search can decide it.
    NotVerifiable,
}

impl Refusal {
    /// A record that could not be understood.
    pub fn invalid(cause: impl Into<String>) -> Refusal {
        Refusal { grounds: Grounds::Invalid, line: None, cause: cause.into() }
    }

    /// A record that needs something Galley lacks, named as in "the condition `Circe`".
    pub fn unsupported(what: impl AsRef<str>) -> Refusal {
        let cause = format!("Galley does not have {}", what.as_ref());
        Refusal { grounds: Grounds::Unsupported, line: None, cause }
    }

    /// A record that no forward search can decide.
    pub fn not_verifiable(cause: impl Into<String>) -> Refusal {
        Refusal { grounds: Grounds::NotVerifiable, line: None, cause: cause.into() }
    }

    /// Places the refusal on a line, unless it has a more exact one already.
    #[must_use]
    pub fn on_line(mut self, line: u64) -> Refusal {
        self.line.get_or_insert(line);
        self
    }
}

/// A piece of the input as a message shows it: in backticks, printable and short.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let printable = text.trim().chars().map(|c| if c.is_control() { '\u{fffd}' } else { c });
    let shown: String = printable.clone().take(LONGEST).collect();
    format!("`{shown}{}`", if printable.count() > LONGEST { "..." } else { "" })
}
