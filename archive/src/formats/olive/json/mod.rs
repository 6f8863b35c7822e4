//! YACPDB's JSON: Olive's records under `result.entries`, in a bare list, or one after another.
//!
//! The records are cut out of the stream before they are parsed, so that the file need not fit in
//! memory, even if it is all one line, and a faulty record costs no other.

mod cutter;
#[cfg(test)]
mod tests;
mod values;

use std::io::{self, BufReader, Read};
use std::ops::ControlFlow;

use cutter::{Cutter, Piece, Place};
use galley_engine::Refusal;
use values::Json;

use super::record;
use crate::fields::{Original, Record};
use crate::source::Decoder;
use crate::{LARGEST_RECORD, ReadOptions};

/// Every record has this field once, so it tells how many records a broken text holds.
const POSITION: &str = "\"algebraic\"";

pub(in crate::formats) fn is_json(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    // A comment or a code fence may stand above text that was copied from somewhere.
    pattern!(r#"^\s*((```|//|#).*\n\s*)*(\[\s*)?\{\s*""#).is_match(&head)
        && (head.contains(POSITION) || head.contains("\"entries\""))
}

pub(in crate::formats) fn read_json(
    source: impl Read,
    decoder: &Decoder,
    options: &ReadOptions,
    mut take: impl FnMut(Record) -> ControlFlow<()>,
) -> (ControlFlow<()>, io::Result<()>) {
    let (mut cutter, mut page) = (Cutter::new(), Page::new(decoder, options));
    for byte in BufReader::new(source).bytes() {
        let byte = match byte {
            Ok(byte) => byte,
            Err(error) => return (page.records.into_iter().try_for_each(take), Err(error)),
        };
        if let Some(piece) = cutter.take(byte) {
            page.add(piece);
            if page.all_but_the_last().try_for_each(&mut take).is_break() {
                return (ControlFlow::Break(()), Ok(()));
            }
        }
    }
    let (piece, last_line) = cutter.finish();
    (page.finish(piece, last_line).into_iter().try_for_each(take), Ok(()))
}

/// The records of one file, which may be a page of a longer answer to a query.
struct Page<'a> {
    decoder: &'a Decoder,
    options: &'a ReadOptions,
    /// Those that have not been handed on. The last one waits, since it may get a note.
    records: Vec<Record>,
    held: usize,
    /// How many entries the whole answer has, if the file says so.
    announced: usize,
}

impl<'a> Page<'a> {
    fn new(decoder: &'a Decoder, options: &'a ReadOptions) -> Page<'a> {
        Page { decoder, options, records: vec![], held: 0, announced: 0 }
    }

    fn all_but_the_last(&mut self) -> impl Iterator<Item = Record> {
        self.records.drain(..self.records.len().saturating_sub(1))
    }

    fn keep(&mut self, record: Record) {
        self.held += 1;
        self.records.push(record);
    }

    fn add(&mut self, piece: Piece) {
        let Piece { line, mut bytes, length, place, is_too_large, .. } = piece;
        let gap = self.decoder.decode(bytes.split_off(length.unwrap_or(bytes.len())));
        let object = self.decoder.decode(bytes);
        let count = pattern!(r#""count"\s*:\s*"?(\d+)"#).captures(&gap);
        self.announced = self.announced.max(count.and_then(|it| it[1].parse().ok()).unwrap_or(0));

        // Fields after a record's end show that it has a closing brace too many, or that the next
        // one has lost its opening brace.
        let has_stray_fields = place != Place::AsResult && pattern!(r#"^[\s,]*""#).is_match(&gap);
        let gap_has_record =
            gap.contains(POSITION) && (object.is_empty() || object.contains(POSITION));
        if is_too_large || object.len() > LARGEST_RECORD {
            self.keep(Record::too_large(line));
        } else if has_stray_fields && !gap_has_record && !object.is_empty() {
            self.keep(broken(line, "the record goes on after its closing brace", &(object + &gap)));
            return;
        } else if !object.is_empty() {
            self.keep(self.parse(line, &object));
        }
        if gap_has_record {
            let line = line + object.matches('\n').count() as u64;
            self.keep(broken(line, "a record has no opening brace", &gap));
        }
    }

    fn finish(mut self, last: Piece, last_line: u64) -> Vec<Record> {
        let gap = &last.bytes[last.length.unwrap_or(0)..];
        let list_is_open =
            last.place == Place::InList && last.length.is_some() && !gap.contains(&b']');
        self.add(last);
        let (held, announced) = (self.held, self.announced);
        if list_is_open {
            let cause = "broken JSON: the list is never closed, so the file may have lost its end";
            self.records.push(Record::refused(last_line, Refusal::invalid(cause)));
        }
        if let Some(last) = self.records.last_mut().filter(|_| held < announced) {
            last.notes.push(format!(
                "the file holds only {held} of the {announced} entries that its `count` announces"
            ));
        }
        self.records
    }

    fn parse(&self, line: u64, text: &str) -> Record {
        match Json::parse(text) {
            Ok(json) => {
                let record = match json.tree(line) {
                    Ok(root) => record::read(&root, line, self.options),
                    Err(refusal) => Record::refused(line, refusal),
                };
                Record { original: Some(Original::Olive(json.document())), ..record }
            }
            Err(error) if error.is_eof() => {
                broken(line, "a bracket or quote is never closed", text)
            }
            Err(error) => {
                let message = error.to_string();
                let mut record =
                    broken(line, message.split(" at line ").next().unwrap_or_default(), text);
                if let (Err(refusal), true) = (&mut record.problem, error.is_syntax()) {
                    refusal.line = Some(line + error.line().saturating_sub(1) as u64);
                }
                record
            }
        }
    }
}

fn broken(line: u64, fault: &str, text: &str) -> Record {
    let cause = match text.matches(POSITION).count() {
        0 | 1 => format!("broken JSON: {fault}"),
        lost => format!("broken JSON: {fault}; {lost} records are lost here"),
    };
    let original = Some(Original::Other(text.into()));
    Record { original, ..Record::refused(line, Refusal::invalid(cause)) }
}
