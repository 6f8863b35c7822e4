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
mod typed;

use std::cell::LazyCell;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use encoding_rs::{KOI8_R, WINDOWS_1251};
use galley_engine::{Refusal, Rulebook, quoted};

use crate::fields::{self, Record, Titles, weigh_rules_in};
use crate::source::{Decoder, Document, Part, Unpacked, is_cut};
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
    Typed,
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

/// Whether a text has typed entries. Their other rows may look like those of another format, as
/// `Stipulation: #2` and a FEN do, so only what no letter has speaks against them.
fn is_typed(head: &[u8], otherwise: Option<Format>) -> bool {
    use Text::{Epd, Euclide, Olive};
    if !matches!(otherwise, None | Some(Format::Text(Olive | Epd | Euclide | Text::Csv(_), _))) {
        return false;
    }
    let lines: Vec<_> = Lines::new(head).collect();
    let is_foreign = |line: &String| {
        pattern!(r"(?i)^\s*(algebraic ?:|(pieces|steine|forsyth)\b *($|[^: ])|ende?problem)")
            .is_match(line)
    };
    // A table or a list has a position in each line, and may describe it there.
    let mut own = lines.iter().take_while(|it| !has_board(it)).filter(|it| !is_comment(it));
    let is_table = matches!(otherwise, Some(Format::Text(Text::Csv(_), title)) if !lines[title..].iter().take(1).any(|it| typed::is_typical(it)));
    !is_table && own.any(|it| typed::is_typical(it)) && !lines.iter().any(is_foreign)
}

/// The format of a file, and the file in a code in which that can be read.
fn recognised<'a>(name: &str, source: Unpacked<'a>) -> (Option<Format>, Unpacked<'a>) {
    let (format, named) = (by_content(&source.head), by_name(name));
    let typed = Some(Format::Text(Text::Typed, 0));
    if named.is_some() {
        return (format.or(named), source);
    } else if is_typed(&source.head, format) {
        return (typed, source);
    }
    // The Russian word for White shows the code page, which is therefore no guess.
    let spells_white = |code_page: &&'static encoding_rs::Encoding| {
        format.is_none() && is_typed(code_page.decode(&source.head).0.as_bytes(), None)
    };
    match [WINDOWS_1251, KOI8_R].into_iter().find(spells_white) {
        Some(code_page) => (typed, source.decoded(code_page)),
        None => (format, source),
    }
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
    by_name(name).is_some() || {
        let source = Unpacked::new(source, &ReadOptions::default());
        match Document::of(&source.head) {
            // In a folder of entries, a mail or a document that cannot be read must not go unseen.
            Some(Document::Mail | Document::Office) => true,
            Some(page) => {
                page.parts(source.whole()).is_ok_and(|parts| parts.iter().any(is_plain_archive))
            }
            None => recognised(name, source).0.is_some(),
        }
    }
}

fn is_plain_archive(part: &Part) -> bool {
    recognised("", Unpacked::new(&part.bytes[..], &ReadOptions::default())).0.is_some()
}

/// The formats into which verdicts can be written.
#[derive(Clone, Copy)]
pub(crate) enum Markable {
    Olive,
    Pgn,
}

/// The format of a file whose bytes are its text, with nothing around them.
pub(crate) fn markable(name: &str, bytes: &[u8]) -> Option<Markable> {
    let source = Unpacked::new(bytes, &ReadOptions::default());
    let is_plain =
        bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).starts_with(&source.head);
    match (is_plain && Document::of(bytes).is_none()).then(|| recognised(name, source).0)? {
        Some(Format::Text(Text::Olive, _)) => Some(Markable::Olive),
        Some(Format::Text(Text::Pgn, _)) => Some(Markable::Pgn),
        _ => None,
    }
}

/// Whether a file that starts with these bytes is in Popeye's language, or in no format at all.
pub fn is_for_popeye(name: &str, head: &[u8]) -> bool {
    let source = Unpacked::new(head, &ReadOptions::default());
    Document::of(&source.head).is_none()
        && Document::unreadable(&source.head).is_none()
        && matches!(recognised(name, source).0, None | Some(Format::Text(Text::Popeye, _)))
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
    /// A mail may have a mail attached, and that one a document.
    const DEEPEST: usize = 3;
    let mut number = 0;
    let _ = read_document(name, options, Unpacked::new(source, options), DEEPEST, &mut |record| {
        number += 1;
        take(record, number)
    });
}

type Take<'a> = &'a mut dyn FnMut(Record) -> ControlFlow<()>;

fn read_document(
    name: &str,
    options: &ReadOptions,
    source: Unpacked,
    depth: usize,
    take: Take,
) -> ControlFlow<()> {
    let fault = |cause: String| Record::refused(1, Refusal::invalid(cause));
    if let Some(kind) = Document::unreadable(&source.head) {
        return take(fault(format!("the file is {kind}; save it as plain text, .docx or .eml")));
    }
    let parts = match Document::of(&source.head).filter(|_| depth > 0) {
        None => return read_text(name, options, source, take),
        Some(document) => document.parts(source.whole()),
    };
    let parts = match parts {
        Ok(parts) => parts,
        Err(error) => return take(fault(format!("the file cannot be read: {error}"))),
    };
    // A letter that only announces its attachments is no faulty record.
    let is_wanted =
        |part: &&Part| parts.len() == 1 || part.name.is_some() || is_plain_archive(part);
    let (wanted, letters): (Vec<_>, Vec<_>) = parts.iter().partition(is_wanted);
    let letter = letters.first().map_or(&[][..], |it| &it.bytes);
    wanted.into_iter().try_for_each(|Part { name, bytes, subject }| {
        let around = format!("{subject}\n{}", String::from_utf8_lossy(letter));
        let source = Unpacked::new(&bytes[..], options);
        read_document(
            name.as_deref().unwrap_or(""),
            options,
            source,
            depth - 1,
            &mut |mut record| {
                if let Ok(problem) = &record.problem
                    && let Err(refusal) = weigh_rules_in(&around, problem, &mut record.intention)
                {
                    record.problem = Err(refusal);
                }
                let place = name.as_deref().map(|it| format!("the attachment {}", quoted(it)));
                if let (Err(refusal), Some(place)) = (&mut record.problem, &place) {
                    refusal.cause = refusal.cause.replacen("the file", place, 1);
                }
                record.notes.extend(place.map(|it| format!("the record stands in {it}")));
                take(record)
            },
        )
    })
}

fn read_text(name: &str, options: &ReadOptions, source: Unpacked, take: Take) -> ControlFlow<()> {
    // A record is held back until the next is there, since a broken file may have cut it short.
    let mut held = None;
    let decoder = Decoder::default();
    let mut names = decoder.names();
    let mut hold = |mut record: Record| {
        record.restore_names(&mut names);
        held.replace(record).map_or(ControlFlow::Continue(()), &mut *take)
    };
    let (format, source) = recognised(name, source);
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
        _ if flow.is_break() => return flow,
        (Err(error), None) => fault(&format!("the file cannot be read: {error}")),
        (Err(error), _) => fault(&format!("the file cannot be read from here on: {error}")),
        (Ok(()), Some(record)) => record,
        (Ok(()), None) if format.is_some() || is_blank => fault("the file holds no problem"),
        (Ok(()), None) => fault("the file is in no format that Galley reads"),
    };
    take(last)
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
        Text::Typed => Box::new(typed::records(lines, options).into_iter()),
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
