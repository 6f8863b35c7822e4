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
mod rows;
#[cfg(test)]
mod tests;
mod twins;
mod words;

use galley_engine::{Refusal, Rulebook};

use self::lists::List;
use self::rows::Row;
use super::Numbered;
use crate::fields::{Record, Sheet, Titles};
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
    let mut titles = Titles::default();
    let above = &rows[..entries.first().map_or(0, |it| it.start)];
    let below = entries.last().map_or(&[][..], |it| &rows[it.clone()]);
    let is_about_all = |row: &&Row| entries.len() > 1 && words::speaks_of_all(&row.text);
    for row in above.iter().chain(below.iter().filter(is_about_all)) {
        titles.add(row.line, &row.text);
        titles.add(row.line, "");
    }
    let record = |own: &[Row]| {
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
            sheet.under(&mut titles);
            entry::enter(own, sheet)
        });
        record.written_as(text)
    };
    entries.into_iter().map(|range| &rows[range]).map(record).collect()
}
