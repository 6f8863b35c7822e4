//! A record once all its fields have been entered.

use galley_engine::{Intention, Problem, Refusal, Rulebook};

use crate::{Credits, Names, StatedDiagram};

/// What a format's reader makes of one record.
pub(crate) struct Record {
    pub(crate) line: u64,
    pub(crate) stipulation: String,
    /// As the record gives it.
    pub(crate) position: String,
    pub(crate) credits: Credits,
    pub(crate) keywords: Vec<String>,
    pub(crate) comments: Vec<String>,
    /// What no other field holds, such as an award, a PGN tag or a CSV column: its name and its text.
    pub(crate) extras: Vec<(String, String)>,
    /// The record as its file has it, so that `convert` can keep what Galley cannot read.
    pub(crate) original: Option<Original>,
    /// The diagram of a refused record, where `position` does not tell it.
    pub(crate) salvaged: Option<StatedDiagram>,
    pub(crate) notes: Vec<String>,
    pub(crate) rulebook: Rulebook,
    pub(crate) intention: Intention,
    pub(crate) problem: Result<Problem, Refusal>,
}

pub(crate) enum Original {
    /// One YAML document of an Olive file.
    Olive(String),
    /// The commands of one problem in Popeye's language.
    Popeye(String),
    /// The lines of a record in another format.
    Other(String),
}

impl Record {
    pub(crate) fn refused(line: u64, refusal: Refusal) -> Record {
        let (stipulation, position, credits, keywords, comments, notes) = Default::default();
        let (rulebook, intention, problem) = (Rulebook::Popeye, Intention::default(), Err(refusal));
        Record {
            line,
            stipulation,
            position,
            credits,
            keywords,
            comments,
            extras: vec![],
            original: None,
            salvaged: None,
            notes,
            rulebook,
            intention,
            problem,
        }
    }

    /// Keeps the lines of a record that is in neither Olive's format nor Popeye's.
    pub(crate) fn written_as(self, lines: impl Into<String>) -> Record {
        Record { original: Some(Original::Other(lines.into())), ..self }
    }

    /// It touches nothing that a verdict depends on.
    pub(crate) fn restore_names(&mut self, names: &mut Names) {
        let Credits { id, authors, source } = &mut self.credits;
        let honours = self.extras.iter_mut().filter(|it| matches!(&*it.0, "award" | "title"));
        names.restore(authors.iter_mut().chain([id, source]).chain(honours.map(|it| &mut it.1)));
        if let Some(Original::Olive(text) | Original::Popeye(text) | Original::Other(text)) =
            &mut self.original
        {
            *text = names.restore_in(std::mem::take(text));
        }
    }

    pub(crate) fn too_large(line: u64) -> Record {
        Record::refused(line, Refusal::invalid("the record is larger than the limit of 1 MiB"))
    }
}

/// Splits a list of composers. A comma may stand within one name.
pub(crate) fn names(text: &str) -> Vec<String> {
    let names = text.split([';', '&']).map(str::trim);
    names.filter(|name| !matches!(*name, "" | "?" | "-")).map(String::from).collect()
}
