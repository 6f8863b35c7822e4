//! Writes the records of any format again, for Popeye or for Olive.
//!
//! An Olive record that goes to Olive is copied. Any other is spelt out from what was read, and is
//! read back before it is written, so that none comes out as another problem.

mod olive;
mod popeye;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};
use std::ops::ControlFlow;

use galley_engine::{Claim, Grounds, Intention, Refusal, Rulebook, Spelling};

use crate::fields::{Original, Record};
use crate::formats::{popeyes_commands, read_records};
use crate::{Entry, ReadOptions};

/// A format that Galley writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Popeye's input, in English. What it has no command for is written in remarks.
    Popeye,
    /// Olive's YAML. A record that comes from another format is written in the first layout.
    Olive,
}

/// What became of a record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It was written whole, whether or not Galley can search it.
    Kept,
    /// It was written with the stipulation `see text` and its own words in a comment, because no
    /// problem could be made of it, for this reason.
    KeptAsText(Refusal),
    /// It was not written, for this reason.
    LeftOut(Refusal),
    /// It stands for a file, or the rest of one, in which no record could be read.
    BadFile(Refusal),
}

/// Writes one file from the records of several.
pub struct Converter<W> {
    dialect: Dialect,
    out: W,
    is_empty: bool,
}

/// A record as it is to be written.
struct Written {
    text: String,
    fate: Fate,
    /// What the user should know of it.
    notes: Vec<String>,
}

/// How a record's own comments are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comments {
    AsTheyAre,
    /// Under a label, so that they are not compared with the problem again.
    Labelled,
}

impl<W: Write> Converter<W> {
    /// Writes nothing until there is a record.
    pub fn new(dialect: Dialect, out: W) -> Converter<W> {
        Converter { dialect, out, is_empty: true }
    }

    /// Converts the records of a file that can be searched, and shows each entry to `tell`: with a
    /// refusal, if it was left out.
    pub fn add(
        &mut self,
        name: &str,
        options: &ReadOptions,
        source: impl Read,
        mut tell: impl FnMut(&Entry),
    ) -> io::Result<()> {
        self.convert(name, options, source, |entry, fate| {
            if let (Ok(_), Fate::KeptAsText(refusal) | Fate::LeftOut(refusal)) =
                (&entry.claim, fate)
            {
                entry.claim = Err(refusal.clone());
            }
            tell(entry);
            entry.claim.is_ok()
        })
    }

    /// Converts every record of a file that the format can hold, and shows each entry to `tell`
    /// with what became of it.
    pub fn add_all(
        &mut self,
        name: &str,
        options: &ReadOptions,
        source: impl Read,
        mut tell: impl FnMut(&Entry, &Fate),
    ) -> io::Result<()> {
        self.convert(name, options, source, |entry, fate| {
            tell(entry, fate);
            matches!(fate, Fate::Kept | Fate::KeptAsText(_))
        })
    }

    /// Ends the file.
    pub fn finish(mut self) -> io::Result<W> {
        if self.dialect == Dialect::Popeye && !self.is_empty {
            self.out.write_all(b"EndProblem\n")?;
        }
        self.out.flush().map(|()| self.out)
    }

    fn convert(
        &mut self,
        name: &str,
        options: &ReadOptions,
        source: impl Read,
        mut is_wanted: impl FnMut(&mut Entry, &Fate) -> bool,
    ) -> io::Result<()> {
        let mut outcome = Ok(());
        read_records(name, options, source, |record, number| {
            let mut entry = Entry::of(&record, name, number);
            let Written { text, fate, notes } = self.dialect.written(&record, &entry, options);
            entry.notes.extend(notes);
            if is_wanted(&mut entry, &fate) {
                outcome = self.write(&text);
            }
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        let opening = match (self.dialect, std::mem::take(&mut self.is_empty)) {
            (Dialect::Popeye, true) => "BeginProblem\n",
            (Dialect::Popeye, false) => "NextProblem\n",
            (Dialect::Olive, _) => "",
        };
        write!(self.out, "{opening}{text}")
    }
}

impl Dialect {
    /// A file with this record alone, if the format can hold its problem.
    pub(crate) fn file_of(self, record: &Record) -> Result<String, Refusal> {
        let Written { text, .. } = self.in_popeyes_words(record, &Entry::of(record, "", 1))?;
        Ok(self.framed(&text))
    }

    fn framed(self, text: &str) -> String {
        match self {
            Dialect::Popeye => format!("BeginProblem\n{text}EndProblem\n"),
            Dialect::Olive => text.into(),
        }
    }

    fn written(self, record: &Record, entry: &Entry, options: &ReadOptions) -> Written {
        let unwritten = |fate| Written { text: String::new(), fate, notes: vec![] };
        let attempt = match (self, &record.original) {
            (_, None) if let Some(fault) = fault_of_file(entry) => {
                return unwritten(Fate::BadFile(fault.clone()));
            }
            (Dialect::Olive, Some(Original::Olive(document))) => {
                olive::copied(document, record, entry, options)
            }
            _ => self.in_popeyes_words(record, entry).or_else(|refusal| {
                self.unchecked(record, entry).ok_or(entry.claim.clone().err().unwrap_or(refusal))
            }),
        };
        attempt.unwrap_or_else(|refusal| {
            let refusal = refusal.on_line(record.line);
            let as_text = (self == Dialect::Olive).then(|| olive::as_text(record, &refusal));
            as_text.flatten().unwrap_or(unwritten(Fate::LeftOut(refusal)))
        })
    }

    /// A record whose problem Galley has understood.
    fn in_popeyes_words(self, record: &Record, entry: &Entry) -> Result<Written, Refusal> {
        let problem = record.problem.clone()?.for_popeye()?;
        let spelling = problem.popeyes_spelling();
        let expected = Claim::new(&problem, &record.intention);
        let text = self
            .faithful_text(record, &spelling, &expected)
            .ok_or_else(|| entry.claim.clone().err().unwrap_or_else(|| self.cannot_hold()))?;
        let notes = spelling.doubt.into_iter().chain(spelling.complaints).collect();
        Ok(Written { text, fate: Fate::Kept, notes })
    }

    /// A record that Galley refuses, if it is in Popeye's own words already.
    fn unchecked(self, record: &Record, entry: &Entry) -> Option<Written> {
        let commands =
            match record.original.as_ref().filter(|_| record.rulebook == Rulebook::Popeye)? {
                Original::Popeye(commands) => commands.clone(),
                Original::Olive(document) => popeyes_commands(document, &record.stipulation)?,
                Original::Other(_) => return None,
            };
        let text = self.faithful_text(record, &Spelling::of_commands(&commands)?, &entry.claim)?;
        Some(Written { text, fate: Fate::Kept, notes: vec![] })
    }

    /// The record's text, if that reads back as what is expected.
    fn faithful_text(
        self,
        record: &Record,
        spelling: &Spelling,
        expected: &Result<Claim, Refusal>,
    ) -> Option<String> {
        [Comments::AsTheyAre, Comments::Labelled].into_iter().find_map(|comments| {
            let text = match self {
                Dialect::Popeye => popeye::text(record, spelling, comments),
                Dialect::Olive => olive::text(record, spelling, comments)?,
            };
            let (claim, intention) = self.read_back(&text)?;
            let is_as_clear = intention.not_understood == record.intention.not_understood
                || comments == Comments::Labelled;
            (is_as_clear && are_alike(&claim, expected)).then_some(text)
        })
    }

    /// What a reader makes of a record's text, if it takes that for one record.
    fn read_back(self, text: &str) -> Option<(Result<Claim, Refusal>, Intention)> {
        let (file, mut records) = (self.framed(text), vec![]);
        read_records("record.olv", &ReadOptions::default(), file.as_bytes(), |record, _| {
            records.push(record);
            ControlFlow::Continue(())
        });
        let [Record { problem, intention, .. }] = <[Record; 1]>::try_from(records).ok()?;
        Some((problem.and_then(|it| Claim::new(&it, &intention)), intention))
    }

    fn cannot_hold(self) -> Refusal {
        let mut refusal = Refusal::unsupported("");
        refusal.cause = format!("{self:?}'s format cannot hold this problem");
        refusal
    }
}

/// A record in Popeye's language, without the commands that begin and end it. Unlike a converted
/// record, it may have words that only Galley reads.
pub(crate) fn popeyes_text(record: &Record, spelling: &Spelling) -> String {
    popeye::text(record, spelling, Comments::Labelled)
}

/// The readers report a file that they cannot read as an entry whose cause is about "the file".
fn fault_of_file(entry: &Entry) -> Option<&Refusal> {
    entry.claim.as_ref().err().filter(|refusal| refusal.cause.starts_with("the file "))
}

/// Whether two records call for the same searches, or are refused alike. The cause may differ where
/// it names an unsupported word, which may have been written in full.
fn are_alike(one: &Result<Claim, Refusal>, other: &Result<Claim, Refusal>) -> bool {
    match (one, other) {
        (Ok(one), Ok(other)) => one.tasks().eq(other.tasks()),
        (Err(one), Err(other)) if one.grounds == Grounds::Unsupported => {
            other.grounds == Grounds::Unsupported
        }
        (Err(one), Err(other)) => one.cause == other.cause,
        _ => false,
    }
}

impl Comments {
    pub(crate) fn of(self, record: &Record) -> impl Iterator<Item = String> {
        record.comments.iter().filter(|it| !it.trim().is_empty()).map(move |text| match self {
            Comments::AsTheyAre => text.clone(),
            Comments::Labelled => crate::comments::labelled(crate::comments::COMMENT, text),
        })
    }
}

/// The count of solutions, from the problem or, if that could not be made, from the record's fields.
fn count(record: &Record) -> Option<&str> {
    let in_field = || record.extras.iter().find(|(name, _)| name == "intended-solutions");
    match &record.problem {
        Ok(problem) => problem.count(),
        Err(_) => in_field().map(|(_, count)| count.as_str()),
    }
}

/// Whether a record of help or series play comes from a format that has no place for its count.
pub(crate) fn count_is_unstated(record: &Record, stipulation: &str) -> bool {
    let is_help_or_series = pattern!("h|ser|dia").is_match(stipulation);
    record.intention.has_no_place_for_count && count(record).is_none() && is_help_or_series
}
