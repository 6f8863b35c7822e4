//! In an Olive record the verdict is a comment, since Olive shows those and keeps them.

use super::{Marks, Rows, has_end, inserted, text};
use crate::comments::labelled;
use crate::formats::yaml_string;

/// The ways to mark a record, the best first.
pub(super) fn attempts(record: &Rows, marks: &Marks) -> Vec<Rows> {
    let comment = labelled("galley", &format!("{} ({})", marks.verdict, marks.engine));
    let mut record = without_marks(record);
    if let Some(solution) = &marks.solution {
        let rows =
            ["solution: |".into()].into_iter().chain(solution.lines().map(|it| format!("  {it}")));
        let place = match record
            .iter()
            .position(|row| pattern!(r#"^solution *: *(""|''|~|null|\|)?$"#).is_match(&text(row)))
        {
            Some(empty) => {
                record.remove(empty);
                empty
            }
            None => place_for_field(&record),
        };
        record = inserted(&record, place, &Vec::from_iter(rows));
    }
    let item = |indentation: &str| format!("{indentation}- {}", yaml_string(&comment));
    let in_list = match record.iter().position(|row| text(row).starts_with("comments:")) {
        None => inserted(&record, place_for_field(&record), &["comments:".into(), item("  ")]),
        Some(field) => {
            let items =
                record[field + 1..].iter().take_while(|row| has_end(row) && is_within_field(row));
            let first = record.get(field + 1).map(|row| text(row)).unwrap_or_default();
            let indentation =
                first.split_once("- ").map(|it| it.0).filter(|it| it.trim().is_empty());
            inserted(&record, field + 1 + items.count(), &[item(indentation.unwrap_or("  "))])
        }
    };
    // A list of comments in brackets cannot be added to, but YAML has comments of its own.
    vec![in_list, inserted(&record, place_for_field(&record), &[format!("# {comment}")])]
}

fn is_within_field(row: &[u8]) -> bool {
    row.starts_with(b" ") || row.starts_with(b"- ")
}

/// After the last field or, if that ends the file without a line end, before it.
fn place_for_field(record: &Rows) -> usize {
    let is_content = |row: &Vec<u8>| !pattern!(r"^($|[#%]|\.\.\.)").is_match(&text(row));
    let last = record.iter().rposition(is_content).unwrap_or(0);
    let is_field = |row: &Vec<u8>| row.first().is_some_and(u8::is_ascii_lowercase);
    if has_end(&record[last]) { last + 1 } else { record.iter().rposition(is_field).unwrap_or(0) }
}

/// Olive may have saved the comment with other quotes, and over several rows.
fn without_marks(record: &Rows) -> Rows {
    let indentation = |row: &[u8]| row.iter().take_while(|it| **it == b' ').count();
    let mut within = None;
    let is_kept = |row: &&Vec<u8>| {
        if within.is_none_or(|depth| indentation(row) <= depth) {
            let is_mark = pattern!(r#"^( *- ["']|# )\[galley\] (C[-+?]|-|error) [a-z-]+\b"#)
                .is_match(&text(row));
            within =
                is_mark.then(|| if row.starts_with(b"#") { usize::MAX } else { indentation(row) });
        }
        within.is_none()
    };
    record.iter().filter(is_kept).cloned().collect()
}
