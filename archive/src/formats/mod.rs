//! The readers, one for each format, and how the formats are told apart.

mod csv;
mod euclide;
mod fen_list;
mod latex;
#[cfg(test)]
mod limit_tests;
mod lucas;
mod olive;
mod pgn;
mod popeye;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use galley_engine::{Refusal, Rulebook};

use crate::fields::{self, Record, Titles};
use crate::source::{Decoder, Unpacked, is_cut};
use crate::{Allowance, Entry, Lines};
use fen_list::epd;
pub(crate) use latex::{SIGNS_OF_GALLEY, is_name_of};
pub(crate) use olive::{popeyes_commands, yaml_string};

/// What the user says about the files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Without one, PDB's exports are read by its rules, and all other files by Popeye's.
    pub rulebook: Option<Rulebook>,
    /// The most bytes that one compressed file may unpack to.
    pub largest: Option<u64>,
    /// The most bytes in all files together. Once it is exceeded, nothing more is read, and each
    /// file ends in an `invalid` entry that says so.
    pub allowance: Option<Allowance>,
    pub(crate) stipulation: Option<String>,
}

impl ReadOptions {
    /// Gives this stipulation to the records that state none.
    pub fn set_stipulation(&mut self, text: &str) -> Result<(), Refusal> {
        self.stipulation = Some(fields::in_popeyes_words(text)?);
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Format {
    /// Olive's records as JSON, which may be one endless line.
    Json,
    /// After so many lines that are a mere title.
    Text(Text, usize),
}

/// The formats that are read line by line.
#[derive(Clone, Copy)]
enum Text {
    Olive,
    Popeye,
    Pgn,
    Lucas,
    Epd,
    Latex,
    Euclide,
    Csv(u8),
}

/// Lines with their numbers.
type Numbered<'a> = std::iter::Peekable<Box<dyn Iterator<Item = (u64, String)> + 'a>>;
type Records<'a> = Box<dyn Iterator<Item = Record> + 'a>;

/// The format that the first telling line shows.
fn by_content(head: &[u8]) -> Option<Format> {
    let lines: Vec<_> = Lines::new(head).collect();
    if olive::is_json(head) {
        return Some(Format::Json);
    }
    let last_diagram = LazyCell::new(|| lines.iter().rposition(|it| latex::is_typical(it.trim())));
    (0..lines.len()).find_map(|index| {
        let (before, line, after) = (&lines[..index], lines[index].trim(), &lines[index + 1..]);
        // An article's prose comes before its first diagram, and could look like any format.
        let opens_article = line.starts_with("\\documentclass") && *last_diagram > Some(index);
        let (format, title) = match line {
            "" => return None,
            _ if popeye::is_typical(line) => (Text::Popeye, popeye::title(before)),
            _ if olive::is_typical(&lines[index]) => (Text::Olive, olive::title(before)),
            _ if pgn::is_typical(line) => (Text::Pgn, 0),
            _ if latex::is_typical(line) || opens_article => (Text::Latex, 0),
            _ if lucas::is_typical(line) => (Text::Lucas, title(before)),
            _ if euclide::is_typical(line, after) => (Text::Euclide, 0),
            _ if let Some(separator) = csv::separator(line, after) => {
                (Text::Csv(separator), title(before))
            }
            _ if epd::is_typical(line) => (Text::Epd, 0),
            _ => return None,
        };
        Some(Format::Text(format, title))
    })
}

/// A line with a position is no title, even where it does not show the format.
fn title(before: &[String]) -> usize {
    before.iter().position(|line| has_board(line) && !is_comment(line)).unwrap_or(before.len())
}

fn by_name(name: &str) -> Option<Format> {
    let name = name.to_lowercase();
    let format = match Path::new(name.trim_end_matches(".gz")).extension()?.to_str()? {
        "olv" => Text::Olive,
        "inp" => Text::Popeye,
        "pgn" => Text::Pgn,
        "fns" => Text::Lucas,
        "epd" | "fen" => Text::Epd,
        _ => return None,
    };
    Some(Format::Text(format, 0))
}

/// Whether a file that was found in a folder is one that [`read`] understands.
pub fn is_archive(name: &str, source: impl Read) -> bool {
    let head = || Unpacked::new(source, &ReadOptions::default()).head;
    by_name(name).or_else(|| by_content(&head())).is_some()
}

/// Hands each entry of a file to `take`, as it is read, until that breaks off.
///
/// A record that cannot be understood is an entry too. So is a file that holds no record, and
/// the rest of one that cannot be read to its end.
pub fn read(
    name: &str,
    options: &ReadOptions,
    source: impl Read,
    mut take: impl FnMut(Entry) -> ControlFlow<()>,
) {
    read_records(name, options, source, |record, number| take(Entry::of(&record, name, number)));
}

pub(crate) fn read_records(
    name: &str,
    options: &ReadOptions,
    source: impl Read,
    mut take: impl FnMut(Record, u64) -> ControlFlow<()>,
) {
    // A record is held back until the next is there, since a broken file may have cut it short.
    let (mut held, mut number) = (None, 0);
    let decoder = Decoder::default();
    let mut names = decoder.names();
    let mut hold = |mut record: Record| {
        record.restore_names(&mut names);
        number += 1;
        held.replace(record).map_or(ControlFlow::Continue(()), |it| take(it, number - 1))
    };
    let source = Unpacked::new(source, options);
    let format = by_content(&source.head).or_else(|| by_name(name));
    let is_blank = source.head.trim_ascii().is_empty();
    let (flow, outcome) = match format {
        Some(Format::Json) => olive::read_json(source.whole(), &decoder, options, &mut hold),
        Some(Format::Text(format, title)) => {
            let lines = Lines::new(source.whole()).decoding_with(decoder);
            let mut lines = lines.keeping_spaces(matches!(format, Text::Olive));
            let flow = records(format, title, &mut lines, options).try_for_each(&mut hold);
            (flow, lines.finish())
        }
        None => {
            let beyond_head = source.head.len() as u64 + 1;
            let read = std::io::copy(&mut source.whole().take(beyond_head), &mut std::io::sink());
            (ControlFlow::Continue(()), read.map(drop))
        }
    };
    let line = held.as_ref().map_or(1, |record: &Record| record.line);
    let fault = |cause: &str| Record::refused(line, Refusal::invalid(cause));
    let last = match (outcome, held) {
        _ if flow.is_break() => return,
        (Err(error), None) => fault(&format!("the file cannot be read: {error}")),
        (Err(error), _) => fault(&format!("the file cannot be read from here on: {error}")),
        (Ok(()), Some(record)) => record,
        (Ok(()), None) if format.is_some() || is_blank => fault("the file holds no problem"),
        (Ok(()), None) => fault("the file is in no format that Galley reads"),
    };
    let _ = take(last, number.max(1));
}

fn records<'a>(
    format: Text,
    title: usize,
    lines: impl Iterator<Item = String> + 'a,
    options: &'a ReadOptions,
) -> Records<'a> {
    let numbered: Box<dyn Iterator<Item = _>> = Box::new((1..).zip(lines));
    let (mut lines, mut titles) = (numbered.peekable(), Titles::default());
    for (line, text) in lines.by_ref().take(title) {
        add_title(&mut titles, line, &text);
        titles.add(line, "");
    }
    match format {
        Text::Olive => Box::new(olive::records(lines, options)),
        Text::Popeye => Box::new(popeye::records(lines, title, options)),
        Text::Pgn => Box::new(pgn::records(lines, options)),
        Text::Lucas => Box::new(lucas::records(lines, titles, options)),
        Text::Epd => Box::new(fen_list::records(lines, options)),
        Text::Latex => Box::new(latex::records(lines, options)),
        Text::Euclide => Box::new(euclide::records(lines, options)),
        Text::Csv(separator) => Box::new(csv::records(lines, separator, titles, options)),
    }
}

/// A record that has been commented out is no title of the next.
fn add_title(titles: &mut Titles, line: u64, text: &str) {
    if !has_board(text) {
        titles.add(line, text);
    }
}

/// Whether a line of a list is blank or a comment. Of one that was cut, nobody can tell.
fn is_comment(line: &str) -> bool {
    // A row may start with its stipulation, as in `#2,8/8/...`.
    let is_marked = pattern!(r"^\s*($|%|//|#($|[^\d]))").is_match(line);
    !is_cut(line) && (is_marked || line.starts_with([';', '#']) && !has_board(line))
}

fn has_board(line: &str) -> bool {
    line.split(|c: char| c.is_whitespace() || ",;|\"'".contains(c)).any(fields::is_board)
}

/// Joins the parts of a source that are not empty.
fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let parts = parts.into_iter().map(str::trim).filter(|it| it.contains(char::is_alphanumeric));
    parts.collect::<Vec<_>>().join(", ")
}
