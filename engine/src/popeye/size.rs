//! The limits on the text that states a problem.
//!
//! Each twin copies the diagram and its conditions, and each change in a twin copies them again.
//! So the memory for a problem grows with the square of its text, which therefore has to be short.

use crate::refusal::Refusal;

/// The most bytes for the diagram with its conditions and options, and for each twin.
const LARGEST_PART: usize = 4 << 10;
/// The most bytes for all of those together.
const LARGEST_PROBLEM: usize = 32 << 10;
const MOST_SQUARES: usize = 2000;

/// Measures a problem's pieces, conditions, options and twins while a reader enters them.
#[derive(Debug, Default)]
pub struct ProblemSize {
    bytes: usize,
    /// How many of the bytes came before the present twin.
    twin_start: Option<usize>,
    squares: usize,
}

impl ProblemSize {
    /// Counts the text that follows for the next twin.
    pub fn start_twin(&mut self) {
        self.twin_start = Some(self.bytes);
    }

    /// Counts some more words, and refuses them if the problem is now too large.
    pub fn add(&mut self, words: &str) -> Result<(), Refusal> {
        let is_square = |pair: &&[u8]| matches!(pair, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']);
        self.bytes += words.len() + 1;
        self.squares += words.as_bytes().windows(2).filter(is_square).count();
        let cause = match self.twin_start {
            None if self.bytes > LARGEST_PART => {
                "the pieces, conditions and options are longer than the limit of 4 KiB"
            }
            Some(start) if self.bytes - start > LARGEST_PART => {
                "a twin is longer than the limit of 4 KiB"
            }
            _ if self.bytes > LARGEST_PROBLEM => {
                "the diagram and its twins are longer than the limit of 32 KiB"
            }
            _ if self.squares > MOST_SQUARES => {
                "the diagram and its twins name more squares than the limit of 2,000"
            }
            _ => return Ok(()),
        };
        Err(Refusal::invalid(cause))
    }
}
