//! Tells formats apart by their content.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use galley_engine::{Reader, Refusal, Rulebook};

use crate::{Entry, Lines, olive, popeye};

/// How many lines may stand before the first that shows the format.
const PREAMBLE: usize = 50;

#[derive(Clone, Copy)]
enum Format {
    Olive,
    Popeye,
}

/// Reads lines into `head` until one shows the format. Failing that, the name decides.
fn recognise(
    name: &str,
    lines: impl Iterator<Item = String>,
    head: &mut Vec<String>,
) -> Option<Format> {
    let by_content = lines.take(PREAMBLE).find_map(|line| {
        let format = if line.split_whitespace().next().is_some_and(Reader::opens_problem) {
            Some(Format::Popeye)
        } else {
            olive::is_typical(&line).then_some(Format::Olive)
        };
        head.push(line);
        format
    });
    by_content.or_else(|| match Path::new(name).extension()?.to_ascii_lowercase().to_str()? {
        "olv" => Some(Format::Olive),
        "inp" => Some(Format::Popeye),
        _ => None,
    })
}

/// Whether a file that was found in a folder is one that [`read`] understands.
pub fn is_archive(name: &str, source: impl Read) -> io::Result<bool> {
    let mut lines = Lines::new(source);
    let format = recognise(name, &mut lines, &mut vec![]);
    lines.finish().map(|()| format.is_some())
}

/// Hands each entry of an Olive or Popeye file to `take`, as it is read, until that breaks off.
///
/// A record that cannot be understood is an entry too, and so is a file that holds no record.
/// The only errors are those of `source`.
pub fn read(
    name: &str,
    rulebook: Rulebook,
    source: impl Read,
    mut take: impl FnMut(Entry) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut lines = Lines::new(source);
    let mut head = vec![];
    let format = recognise(name, &mut lines, &mut head);
    let is_blank = head.len() < PREAMBLE && head.iter().all(|line| line.trim().is_empty());
    let all = head.into_iter().chain(&mut lines);
    let mut entries = match format {
        Some(Format::Olive) => {
            Box::new(olive::entries(all, rulebook)) as Box<dyn Iterator<Item = Entry>>
        }
        Some(Format::Popeye) => Box::new(popeye::entries(all, rulebook)),
        None => Box::new(std::iter::empty()),
    };
    let first = entries.next().unwrap_or_else(|| {
        let cause = match format {
            None if !is_blank => "this is neither an Olive file nor a Popeye file",
            _ => "the file holds no problem",
        };
        Entry::new(1, Err(Refusal::invalid(cause)))
    });
    let placed = (1..).zip([first].into_iter().chain(entries));
    let _ = placed
        .map(|(record, entry)| Entry { file: name.into(), record, ..entry })
        .try_for_each(&mut take);
    lines.finish()
}
