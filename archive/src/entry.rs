use galley_engine::{Claim, Refusal};
use serde::{Deserialize, Serialize};

use crate::fields::Record;
use crate::{LARGEST_RECORD, StatedDiagram, StatedProblem};

/// One record of a file. Its serialised form is stable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// Where it stands.
    #[serde(flatten)]
    pub heading: Heading,
    /// Who made it, and where it appeared.
    pub credits: Credits,
    /// A digest of the problem, which is the same however it is written and wherever it stands.
    pub problem: String,
    /// The reading of the rules.
    pub rulebook: String,
    /// What the record says of the solutions.
    pub intention: StatedIntention,
    /// What the reader passed over, or warns of.
    pub notes: Vec<String>,
    /// What its diagram shows besides the claim's tasks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagram: Option<StatedDiagram>,
    /// The whole problem, unless it is refused or its only task tells it all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stated: Option<StatedProblem>,
    /// What is to be checked, or why nothing can be.
    pub claim: Result<Claim, Refusal>,
}

/// The place of a record, and its stipulation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Heading {
    /// The file, as the user named it.
    pub file: String,
    /// The record's place in the file, from 1.
    pub record: u64,
    /// The line on which it starts.
    pub line: u64,
    /// As the record spells it.
    pub stipulation: String,
}

impl Heading {
    /// Such as `record 12, #2`.
    pub fn label(&self) -> String {
        let comma = if self.stipulation.is_empty() { "" } else { ", " };
        format!("record {}{comma}{}", self.record, self.stipulation)
    }
}

/// What tells a problem from others, besides its content. Any of it may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Credits {
    /// The archive's own number for it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// The composers, where the format tells them apart from other text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<String>,
    /// The publication, with its number and date.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
}

/// The intention in the record's own words, for people to read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StatedIntention {
    /// Such as `2.1.1.1`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub count: String,
    /// The beginning of the solution text.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
}

/// Reports repeat these texts, so no record can make them large.
pub(crate) const LONGEST_NAME: usize = 300;
const LONGEST_TEXT: usize = 2000;
pub(crate) const MOST_ITEMS: usize = 20;

pub(crate) fn shortened(text: &str, most: usize) -> String {
    match text.trim().char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text.trim()[..end]),
        None => text.trim().into(),
    }
}

impl Entry {
    pub(crate) fn of(record: &Record, file: &str, number: u64) -> Entry {
        let Record { line, credits, intention, .. } = record;
        let problem = record.problem.as_ref();
        let claim = problem.map_err(Refusal::clone).and_then(|it| Claim::new(it, intention));
        let claim = claim.and_then(within_limit).map_err(|mut refusal| {
            refusal.cause = shortened(&refusal.cause, LONGEST_TEXT);
            refusal
        });
        let note = |text: &String| shortened(text, LONGEST_TEXT);
        let name = |text: &String| shortened(text, LONGEST_NAME);
        Entry {
            heading: Heading {
                file: file.into(),
                record: number,
                line: *line,
                stipulation: name(&record.stipulation),
            },
            credits: Credits {
                id: name(&credits.id),
                authors: credits.authors.iter().take(MOST_ITEMS).map(name).collect(),
                source: name(&credits.source),
            },
            problem: digest(record, &claim),
            rulebook: record.rulebook.to_string(),
            intention: StatedIntention {
                count: name(&problem.ok().and_then(|it| it.count()).unwrap_or_default().into()),
                text: shortened(&intention.text, LONGEST_TEXT),
            },
            notes: record.notes.iter().take(MOST_ITEMS).map(note).collect(),
            diagram: StatedDiagram::of(record, claim.as_ref().err()),
            stated: problem.ok().filter(|_| claim.is_ok()).and_then(StatedProblem::unless_plain),
            claim: claim.map_err(|refusal| refusal.on_line(*line)),
        }
    }
}

/// A short record can have a long claim, since each twin and each line of the solution is spelt out.
fn within_limit(claim: Claim) -> Result<Claim, Refusal> {
    match serde_json::to_vec(&claim).expect("a claim is plain data").len() {
        0..=LARGEST_RECORD => Ok(claim),
        _ => Err(Refusal::invalid(
            "spelt out, the twins and the solution are larger than the limit of 1 MiB",
        )),
    }
}

/// A record that is refused has no tasks, and goes by what it has.
fn digest(record: &Record, claim: &Result<Claim, Refusal>) -> String {
    let mut hasher = blake3::Hasher::new();
    let mut add = |text: &str| _ = hasher.update(text.as_bytes()).update(b"\n");
    match claim {
        Ok(claim) => claim.tasks().for_each(add),
        Err(refusal) if record.position.is_empty() => {
            [&record.stipulation, &refusal.cause].into_iter().for_each(|it| add(it))
        }
        Err(_) => {
            let mut words: Vec<_> = record.position.split_whitespace().collect();
            words.sort_unstable();
            words.into_iter().chain([record.stipulation.as_str()]).for_each(add);
        }
    }
    hasher.finalize().to_hex()[..32].into()
}
