//! Undoes gzip and UTF-16, and looks at the beginning of what comes out.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::{Allowance, ReadOptions};

/// How much of a file may stand before the line that shows its format.
const HEAD: u64 = 256 << 10;

/// The bytes of a text in UTF-8, or in whatever eight-bit code it has.
pub(crate) struct Unpacked<'a> {
    pub(crate) head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

impl<'a> Unpacked<'a> {
    /// Reading fails where the file outgrows one of the limits in `options`.
    pub(crate) fn new(source: impl Read + 'a, options: &ReadOptions) -> Unpacked<'a> {
        let mut plain = unzipped(source, options.largest.unwrap_or(u64::MAX));
        if let Some(allowance) = &options.allowance {
            let cause = "unpacked, the files together are larger than the limit";
            plain = Box::new(allowance.meter(plain, cause));
        }
        let plain = Unpacked::peek(plain, 2);
        let without_mark = match plain.head[..] {
            [1..=0x7f, 0] => Some(UTF_16LE),
            [0, 1..=0x7f] => Some(UTF_16BE),
            _ => None,
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(without_mark).utf8_passthru(true).strip_bom(true);
        Unpacked::peek(Box::new(decoder.build(plain.whole())), HEAD)
    }

    /// An error is kept for whoever reads that far.
    fn peek(mut source: Box<dyn Read + 'a>, most: u64) -> Unpacked<'a> {
        let mut head = vec![];
        match source.by_ref().take(most).read_to_end(&mut head) {
            Ok(_) => Unpacked { head, rest: source },
            Err(error) => Unpacked { head, rest: Box::new(Failed(error)) },
        }
    }

    /// The same text, if its bytes are those of this code page.
    pub(crate) fn decoded(self, code_page: &'static Encoding) -> Unpacked<'a> {
        let decoded = DecodeReaderBytesBuilder::new().encoding(Some(code_page)).build(self.whole());
        Unpacked::peek(Box::new(decoded), HEAD)
    }

    pub(crate) fn whole(self) -> impl Read + 'a {
        Cursor::new(self.head).chain(self.rest)
    }
}

/// Undoes gzip, if the source has it, and then fails beyond `largest` bytes.
pub(super) fn unzipped<'a>(source: impl Read + 'a, largest: u64) -> Box<dyn Read + 'a> {
    let raw = Unpacked::peek(Box::new(source), 2);
    if raw.head != [0x1f, 0x8b] {
        return Box::new(raw.whole());
    }
    let source = Unzipped(MultiGzDecoder::new(raw.whole()));
    Box::new(Allowance::new(largest).meter(source, "unpacked, it is larger than the limit"))
}

/// A source that has nothing to give but its error.
pub(super) struct Failed(pub(super) io::Error);

impl Read for Failed {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other(self.0.to_string()))
    }
}

/// Says in its errors that they come from gzip.
struct Unzipped<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Unzipped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::other(format!("broken gzip: {error}")))
    }
}
