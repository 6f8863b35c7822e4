//! Olive's and YACPDB's `.olv` files: YAML documents, each opened by a `---` line.
//!
//! The file is cut at those lines before it is parsed, so that broken YAML costs one record.

mod keywords;
mod record;

use galley_engine::Refusal;

use crate::{Entry, LARGEST_RECORD, yaml};

fn opens_record(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

/// Whether the line shows that a file is Olive's.
pub(crate) fn is_typical(line: &str) -> bool {
    ["algebraic:", "stipulation:"].iter().any(|field| line.starts_with(field))
}

pub(crate) fn entries(
    lines: impl Iterator<Item = String>,
    rulebook: galley_engine::Rulebook,
) -> impl Iterator<Item = Entry> {
    let mut lines = (1..).zip(lines).peekable();
    let documents = std::iter::from_fn(move || {
        let (first_line, mut text) = lines.next()?;
        while let Some((_, line)) = lines.next_if(|(_, line)| !opens_record(line)) {
            // Directives such as `%YAML 1.1` belong to the next document, and change nothing.
            if text.len() <= LARGEST_RECORD {
                text.extend(["\n", if line.starts_with('%') { "" } else { &line }]);
            }
        }
        Some((first_line, text + "\n"))
    });
    documents.filter_map(move |(line, text)| {
        let document = match text.len() {
            0..=LARGEST_RECORD if text.starts_with('%') => Ok(None),
            0..=LARGEST_RECORD => yaml::parse(&text, line),
            _ => Err(Refusal::invalid("the record is larger than the limit of 1 MiB")),
        };
        match document {
            Ok(root) => root.map(|root| record::read(&root, line, rulebook)),
            Err(refusal) => Some(Entry::new(line, Err(refusal))),
        }
    })
}
