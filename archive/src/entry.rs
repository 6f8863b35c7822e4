use galley_engine::{Claim, Refusal};
use serde::{Deserialize, Serialize};

/// One record of a file. Its serialised form is stable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The file, as the user named it.
    pub file: String,
    /// Its place among the file's entries, from 1.
    pub record: u64,
    /// The line on which it starts.
    pub line: u64,
    /// As the record spells it.
    pub stipulation: String,
    /// The composers, where the format tells them apart from other text.
    pub authors: Vec<String>,
    /// What the reader passed over.
    pub notes: Vec<String>,
    /// What is to be checked, or why nothing can be.
    pub claim: Result<Claim, Refusal>,
}

impl Entry {
    /// Not yet placed in its file: [`crate::read`] does that.
    pub(crate) fn new(line: u64, claim: Result<Claim, Refusal>) -> Entry {
        Entry {
            file: String::new(),
            record: 0,
            line,
            stipulation: String::new(),
            authors: vec![],
            notes: vec![],
            claim: claim.map_err(|refusal| refusal.on_line(line)),
        }
    }
}
