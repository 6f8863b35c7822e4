//! Weighs the rows of a typed entry that are not understood. Most are greetings and comments, but one
//! may hold a condition, a unit or a twin, and to pass over that would be to solve another problem.

use galley_engine::{Refusal, quoted};

use super::lists::{split_unit, starts_with_unit};
use super::position::Position;
use super::rows::{Kind, Row, has_square};
use super::words;
use crate::fields::{Field, Sheet, has_condition};

fn suspect(row: &Row, suspicion: &str, sheet: &mut Sheet) {
    sheet.not_understood(format!("{} on line {} may {suspicion}", quoted(&row.text), row.line));
}

/// A few words directly under the stipulation are where a condition stands.
pub(super) fn enter_possible_rule(
    row: &Row,
    position: &Position,
    sheet: &mut Sheet,
) -> Result<(), Refusal> {
    let is_heading =
        pattern!(r"^(?i:solutions?|key|lösung(en)?)$|^Решени[ея]$").is_match(&row.text);
    if position.letters.is_legend(&row.text) {
        return Ok(());
    } else if has_condition(&row.text) && !words::is_harmless(&row.text) {
        return sheet.particulars(row.text.trim_end_matches('.'));
    } else if !is_heading && !words::is_harmless(&row.text) {
        suspect(row, "be a condition, and is not understood", sheet);
    }
    sheet.possible_remark(&row.text);
    Ok(())
}

pub(super) fn enter(row: &Row, is_signature: bool, sheet: &mut Sheet) {
    let is_unit = |word: &&str| split_unit(word).is_some();
    let (units, all) =
        (words::all_in(&row.text).filter(is_unit).count(), words::all_in(&row.text).count());
    if units > 0 && 2 * units >= all && !matches!(row.kind, Kind::Play) && !row.text.contains('=') {
        suspect(row, "list units, and belongs to no colour", sheet);
    }
    // A sender's name, such as Alice, is no condition.
    if is_signature && all <= 3 { sheet.aside(&row.text) } else { sheet.possible_remark(&row.text) }
}

/// Looks for sentences that may add a unit, move one, or tell of a twin.
pub(super) fn look_for_changes(rows: &[Row], sheet: &mut Sheet) {
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| has_square(&row.text)) {
        let is_under_list = index > 0 && rows[index - 1].list().is_some();
        let has_sign = pattern!(r"[a-h][1-8] ?(<?-+>|[→↔])|^[-+] ?[wbsn]?[A-Z][a-h][1-8]$");
        let is_change = match row.kind {
            Kind::Prose | Kind::Closing => {
                is_under_list && !row.text.contains('=')
                    || starts_with_unit(&row.text)
                    || words::corrects(&row.text)
                    || has_sign.is_match(&row.text)
            }
            Kind::Labelled(Field::Twins, _) => false,
            Kind::Labelled(_, ref label) => words::corrects(label) || has_sign.is_match(&row.text),
            Kind::Play => words::all_in(&row.text).next().is_some_and(words::corrects),
            _ => false,
        };
        if is_change {
            suspect(
                row,
                "change the position; put it into the lists, or letter it as a twin",
                sheet,
            );
        }
    }
}
