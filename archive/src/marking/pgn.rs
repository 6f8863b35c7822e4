//! In a PGN game the verdict, the engine and the solution are tags.

use super::{Marks, Rows, has_end, inserted, text};

/// The ways to mark a game, the best first.
pub(super) fn attempts(record: &Rows, marks: &Marks) -> Vec<Rows> {
    let is_mark =
        |row: &Vec<u8>| pattern!(r#"^\[Galley(Verdict|Engine) ".*"\]$"#).is_match(&text(row));
    let record: Rows = record.iter().filter(|row| !is_mark(row)).cloned().collect();
    let solution =
        marks.solution.as_ref().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "));
    let values = [
        ("Solution", solution.as_ref()),
        ("GalleyVerdict", Some(&marks.verdict)),
        ("GalleyEngine", Some(&marks.engine)),
    ];
    let tag = |(name, value): (&str, Option<&String>)| {
        Some(format!("[{name} \"{}\"]", value?.replace('\\', "/").replace('"', "'")))
    };
    let is_tag = |row: &&Vec<u8>| has_end(row) && pattern!(r"^\s*\[.*\]$").is_match(&text(row));
    match record.is_empty() {
        true => vec![],
        false => vec![inserted(
            &record,
            record.iter().take_while(is_tag).count(),
            &Vec::from_iter(values.into_iter().filter_map(tag)),
        )],
    }
}
