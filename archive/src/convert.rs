//! Writes the records of any format again, for Popeye or for Olive.
//!
//! Each record is read back before it is written, so none comes out as another problem.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;

use galley_engine::{Problem, Refusal, Spelling};
use serde_json::{Value, json};

use crate::fields::Record;
use crate::formats::read_records;
use crate::{Entry, ReadOptions};

/// A format that Galley writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Popeye's input, in English. It has no place for a solution text.
    Popeye,
    /// Olive's YAML, in the first layout.
    Olive,
}

/// Writes one file from the records of several.
pub struct Converter<W> {
    dialect: Dialect,
    out: W,
    is_empty: bool,
}

impl<W: Write> Converter<W> {
    /// Writes nothing until there is a record.
    pub fn new(dialect: Dialect, out: W) -> Converter<W> {
        Converter { dialect, out, is_empty: true }
    }

    /// Converts a file, and shows each entry to `tell`: with a refusal, if it was left out.
    pub fn add(
        &mut self,
        name: &str,
        options: &ReadOptions,
        source: impl Read,
        mut tell: impl FnMut(&Entry),
    ) -> io::Result<()> {
        let mut written = Ok(());
        read_records(name, options, source, |record, number| {
            let mut entry = Entry::of(&record, name, number);
            if let (Ok(problem), Ok(_)) = (&record.problem, &entry.claim) {
                entry.notes.extend(problem.spelling().doubt);
                match self.text(&record, problem, &entry) {
                    Ok(text) => written = self.write(&text),
                    Err(refusal) => entry.claim = Err(refusal.on_line(entry.heading.line)),
                }
            }
            tell(&entry);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written
    }

    /// Ends the file.
    pub fn finish(mut self) -> io::Result<W> {
        if self.dialect == Dialect::Popeye && !self.is_empty {
            self.out.write_all(b"EndProblem\n")?;
        }
        self.out.flush().map(|()| self.out)
    }

    fn text(&self, record: &Record, problem: &Problem, entry: &Entry) -> Result<String, Refusal> {
        let (text, [before, after]) = match self.dialect {
            Dialect::Popeye => (for_popeye(record, problem), ["BeginProblem\n", "EndProblem\n"]),
            Dialect::Olive => (for_olive(record, problem), ["", ""]),
        };
        let whole = [before, &text, after].concat();
        let mut read_back = vec![];
        crate::read("", &ReadOptions::default(), whole.as_bytes(), |entry| {
            read_back.push(entry.problem);
            ControlFlow::Continue(())
        });
        if read_back != [entry.problem.as_str()] {
            let what = format!("a way to write this problem for {:?}", self.dialect);
            return Err(Refusal::unsupported(what));
        }
        Ok(text)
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

fn for_popeye(record: &Record, problem: &Problem) -> String {
    let Spelling { origin, pieces, stipulation, options, conditions, zero_position, twins, .. } =
        problem.spelling();
    let credits = &record.credits;
    // A skipped half move has become an option, and Popeye takes no count but in a remark.
    let count = problem.count().map(|count| match count.trim_start_matches("0.") {
        pattern if pattern.contains('.') => format!("{}...", pattern.trim_end_matches(['.', '…'])),
        total => format!("{total} solutions"),
    });
    let mut rows: Vec<(&str, String)> =
        credits.authors.iter().map(|it| ("Author", it.clone())).collect();
    rows.extend([
        ("Origin", credits.source.clone()),
        ("Title", credits.id.clone()),
        ("Remark", count.unwrap_or_default()),
        ("Pieces", lists(&origin)),
        ("Stipulation", stipulation),
        ("Pieces", lists(&pieces)),
        ("Option", options.join(" ")),
    ]);
    rows.extend(conditions.into_iter().map(|it| ("Condition", it)));
    let twin =
        |(index, it)| (if index == 0 && zero_position { "ZeroPosition" } else { "Twin" }, it);
    rows.extend(twins.into_iter().enumerate().map(twin));
    let rows = rows.into_iter().filter(|(_, text)| !text.trim().is_empty());
    rows.map(|(command, text)| format!("{command} {}\n", text.replace(char::is_control, " ")))
        .collect()
}

/// Attributes hold for the rest of a list, so one starts again around a unit that has any.
fn lists(colours: &[(&str, Vec<String>)]) -> String {
    let lists = colours.iter().flat_map(|(colour, units)| {
        let lists = units.chunk_by(|one, next| !one.contains(' ') && !next.contains(' '));
        lists.map(move |list| format!("{colour} {}", list.join(" ")))
    });
    lists.collect::<Vec<_>>().join(" ")
}

/// JSON's strings and lists are YAML's too.
fn for_olive(record: &Record, problem: &Problem) -> String {
    let spelling = problem.spelling();
    let labels = crate::fields::twin::labels(spelling.zero_position);
    let mut text = String::from("---\n");
    let mut field = |indent: &str, name: &str, value: Value| {
        if value.is_null() {
            text += &format!("{name}:\n");
        } else if value != json!("") && value != json!([]) {
            text += &format!("{indent}{name}: {value}\n");
        }
    };
    field("", "id", json!(record.credits.id));
    field("", "authors", json!(record.credits.authors));
    field("", "source", json!(record.credits.source));
    field("", "algebraic", Value::Null);
    for (colour, units) in &spelling.pieces {
        field("  ", &colour.to_lowercase(), json!(units));
    }
    field("", "stipulation", json!(spelling.stipulation));
    field("", "options", json!([spelling.options, spelling.conditions].concat()));
    if !spelling.twins.is_empty() {
        field("", "twins", Value::Null);
    }
    labels.zip(&spelling.twins).for_each(|(label, twin)| field("  ", &label, json!(twin)));
    field("", "intended-solutions", json!(problem.count().unwrap_or_default()));
    field("", "solution", json!(record.intention.text.trim()));
    field("", "keywords", json!(record.keywords));
    field("", "comments", json!(record.comments));
    text
}
