//! Bytes into lines of text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{Decoder, Names};

/// The most bytes in one record. A longer one is refused, and the rest of its file is still read.
pub const LARGEST_RECORD: usize = 1 << 20;

/// A source such as a device may have no end, so the search for a line's end must have one.
const LONGEST_SKIP: usize = 1 << 30;

/// Ends what is left of a line that is too long, so that no reader takes that for the whole.
const CUT: &str = " (line-longer-than-1-MiB)";

/// Whether a line was longer than [`LARGEST_RECORD`], and has lost its end.
pub(crate) fn is_cut(line: &str) -> bool {
    line.ends_with(CUT)
}

/// The lines of a text in UTF-8, UTF-16 with a byte-order mark, or Windows-1252, with any line
/// ends. After an error it ends, and [`Lines::finish`] tells.
pub struct Lines<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    decoder: Decoder,
    after_carriage_return: bool,
    keeps_spaces: bool,
    error: Option<io::Error>,
}

impl<'a> Lines<Box<dyn Read + 'a>> {
    /// The same as [`Lines::new`], for a source that may be compressed with gzip.
    pub fn unpacking(source: impl Read + 'a) -> Self {
        Lines::new(super::unpack::unzipped(source, u64::MAX))
    }
}

impl<R: Read> Lines<R> {
    /// Reads from `source` as the lines are asked for.
    pub fn new(source: R) -> Lines<R> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source);
        let source = BufReader::new(decoded);
        let decoder = Decoder::default();
        Lines { source, decoder, after_carriage_return: false, keeps_spaces: false, error: None }
    }

    /// Leaves no-break spaces as they are, for a format whose values may be written out again.
    pub(crate) fn keeping_spaces(self, keeps_spaces: bool) -> Lines<R> {
        Lines { keeps_spaces, ..self }
    }

    pub(crate) fn decoding_with(self, decoder: Decoder) -> Lines<R> {
        Lines { decoder, ..self }
    }

    /// What restores the names in these lines, should they be in another code page.
    pub fn names(&self) -> Names {
        self.decoder.names()
    }

    /// The error that ended the lines early, if one did.
    pub fn finish(self) -> io::Result<()> {
        self.error.map_or(Ok(()), Err)
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (mut line, mut cut) = (vec![], 0);
        loop {
            let buffer = self.source.fill_buf()?;
            if std::mem::take(&mut self.after_carriage_return) && buffer.starts_with(b"\n") {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let (length, is_last) = (end.unwrap_or(buffer.len()), buffer.is_empty());
            let room = LARGEST_RECORD - line.len();
            line.extend(&buffer[..length.min(room)]);
            cut += length.saturating_sub(room);
            if cut > LONGEST_SKIP {
                return Err(io::Error::other("a line is longer than the limit of 1 GiB"));
            }
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() || is_last {
                line.extend(if cut > 0 { CUT } else { "" }.bytes());
                return Ok((end.is_some() || !line.is_empty()).then_some(line));
            }
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        if self.error.is_some() {
            return None;
        }
        let bytes = self.read_line().map_err(|error| self.error = Some(error)).ok()??;
        let line = self.decoder.decode(bytes);
        // Files that were joined keep their byte-order marks, and DOS ends a file with ^Z.
        let bare = line.trim_matches(['\u{feff}', '\u{1a}']);
        // Text that was copied from a web page or a chat has no-break spaces and code fences.
        let bare = match bare.strip_prefix("```") {
            Some(language) if language.trim().chars().all(char::is_alphanumeric) => "",
            Some(code) => code.trim_end().trim_end_matches('`'),
            None => bare,
        };
        Some(if self.keeps_spaces { bare.into() } else { bare.replace('\u{a0}', " ") })
    }
}
