//! Problems as people type them into an e-mail or a text file, with greetings around them.
//!
//! ```text
//! A. Composer
//! White: Kh1 Qc8 Se3, pawn e4
//! Black: Kd6 Be5, pawns h3 h2 (4+4)
//! h#2  2 solutions
//! b) Kh1->g2
//! ```
//!
//! The text is cut into [rows](rows::Row), the rows are shared out among the entries, and each entry
//! is then read by itself. A row that may be a rule and is not understood makes its entry `unclear`.

mod boundaries;
mod entry;
mod letters;
mod lists;
mod position;
mod prose;
mod rows;
#[cfg(test)]
mod tests;
mod twins;
mod words;

use galley_engine::{Refusal, Rulebook};

use self::lists::List;
use self::rows::Row;
use super::Numbered;
use crate::fields::{Record, Sheet, Titles, is_undeclared_rule};
use crate::{LARGEST_RECORD, ReadOptions};

/// The last row of a text may speak of all its entries, so the whole text is read first.
const LARGEST_TEXT: usize = 4 << 20;

/// Whether a line has a list of White's units.
pub(super) fn is_typical(line: &str) -> bool {
    line.len() < rows::LONGEST
        && line.contains(['w', 'W', 'B', 'b', 'Б', 'б'])
        && List::find(&rows::tidy(line)).is_some_and(|(_, list, _)| list.colour == "White")
}

pub(super) fn records(lines: Numbered, options: &ReadOptions) -> Vec<Record> {
    let mut size = 0;
    let fits = |(_, text): &(u64, String)| {
        size += text.len() + 1;
        size <= LARGEST_TEXT
    };
    let lines: Vec<_> = lines.take_while(fits).collect();
    if size > LARGEST_TEXT {
        let cause = "the file is larger than the limit of 4 MiB for typed entries";
        return vec![Record::refused(1, Refusal::invalid(cause))];
    }
    let rows = rows::of(&lines);
    let entries = boundaries::entries(&rows);
    let above = &rows[..entries.first().map_or(0, |it| it.start)];
    let entries: Vec<_> = entries.into_iter().map(|range| &rows[range]).collect();
    let read = |about_all: &[&Row]| {
        let mut titles = Titles::default();
        for row in about_all {
            titles.add(row.line, &row.text);
            titles.add(row.line, "");
        }
        Vec::from_iter(entries.iter().map(|own| record(own, &lines, &mut titles, options)))
    };
    let [_, .., last] = entries[..] else { return read(&[]) };
    let below = last.iter().filter(|row| words::speaks_of_all(&row.text));
    let mut about_all: Vec<_> = above.iter().chain(below).collect();
    let mut records = read(&about_all);

    // A sentence that names a rule which its own entry lacks may be meant for any other.
    let lacking = entries.iter().zip(&records).filter(|(_, record)| lacks_rule(record));
    let known = about_all.len();
    about_all.extend(lacking.flat_map(|(own, _)| boundaries::loose_prose(own)));
    if about_all.len() > known {
        records = read(&about_all);
    }
    weigh_rows_between(&entries, &mut records);
    records
}

/// A row that may belong to either of two entries makes both `unclear`.
fn weigh_rows_between(entries: &[&[Row]], records: &mut [Record]) {
    for (index, pair) in entries.windows(2).enumerate() {
        let disputed =
            boundaries::rule_between(pair[0], pair[1]).or(boundaries::lone_list(pair[1]));
        let Some(Row { line, .. }) = disputed else { continue };
        for record in &mut records[index..index + 2] {
            let cause = format!("line {line} may belong to the entry above it or to another");
            record.intention.not_understood = Some(cause);
        }
    }
}

fn lacks_rule(record: &Record) -> bool {
    record.problem.as_ref().is_err_and(is_undeclared_rule)
}

fn record(
    own: &[Row],
    lines: &[(u64, String)],
    titles: &mut Titles,
    options: &ReadOptions,
) -> Record {
    let own = &own[own.iter().take_while(|it| it.is_blank()).count()..];
    let (first, last) = (own[0].line, own[own.len() - 1].line);
    let start = lines.partition_point(|(line, _)| *line < first);
    let typed = lines[start..].iter().take_while(|(line, _)| *line <= last);
    let text: String = typed.flat_map(|(_, text)| [text, "\n"]).collect();
    if text.len() > LARGEST_RECORD {
        return Record::too_large(first);
    }
    let line = own.iter().find(|it| it.list().is_some()).map_or(first, |it| it.line);
    let record = Sheet::new(line, options, Rulebook::Popeye).fill(|sheet| {
        sheet.under(titles);
        entry::enter(own, sheet)
    });
    record.written_as(text)
}
