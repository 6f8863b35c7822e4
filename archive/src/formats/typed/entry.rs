//! Enters the rows of one typed entry on a sheet.

use std::collections::BTreeSet;
use std::ops::Range;

use galley_engine::{Refusal, quoted};

use super::lists::split_unit;
use super::position::Position;
use super::rows::{Kind, Row};
use super::{twins, words};
use crate::fields::{
    Field, Letters, Sheet, has_condition, is_board, is_stipulation, names, pieces_on, twin,
};
use crate::unit::Unit;

pub(super) fn enter(rows: &[Row], sheet: &mut Sheet) -> Result<(), Refusal> {
    let first_list = rows.iter().position(|row| row.list().is_some()).unwrap_or(0);
    enter_credits(rows, first_list, sheet);
    if let Some(row) = rows.iter().find(|row| matches!(row.kind, Kind::Stray)) {
        let cause = format!("{} is no unit, count or stipulation", quoted(&row.text));
        return Err(Refusal::invalid(cause).on_line(row.line));
    }
    let position = Position::of(rows)?;
    position.notes.iter().for_each(|note| sheet.note(note));
    sheet.record.position = position.units.iter().map(Unit::words).collect::<Vec<_>>().join(" ");
    let captioned = enter_caption(rows, sheet);
    // A study's diagram is still drawn, and its stipulation would be refused before its units.
    sheet.record.salvaged = crate::StatedDiagram::new(position.units.clone(), vec![]);
    captioned?;
    match rows.iter().find(|row| matches!(row.kind, Kind::Fen)) {
        Some(row) => enter_fen(&row.text, &position, sheet).map_err(|it| it.on_line(row.line))?,
        None => position.units.iter().try_for_each(|unit| sheet.pieces(&unit.words()))?,
    }
    enter_twins(rows, &position, sheet);
    let solution = solution(rows, first_list);
    let text: Vec<_> = rows[solution.clone()]
        .iter()
        .filter(|it| is_part_of_solution(it))
        .map(|it| &*it.text)
        .collect();
    sheet.record.intention.text = text.join("\n");
    sheet.aside_about_rules(&text.join("\n"));

    let mut is_signature = false;
    for (index, row) in rows.iter().enumerate() {
        is_signature |= matches!(row.kind, Kind::Closing) && index > first_list;
        let is_under_diagram = index > first_list
            && matches!(
                rows[index - 1].kind,
                Kind::List(_) | Kind::Caption | Kind::Count | Kind::Rules | Kind::Twins
            );
        let entered = match &row.kind {
            Kind::Count => sheet.count(&row.text),
            Kind::Rules if index >= solution.start || is_signature => sheet.remark(&row.text),
            Kind::Rules => sheet.particulars(&row.text),
            Kind::Labelled(field, label) => sheet.field(*field, label, &row.text),
            Kind::Prose if solution.contains(&index) => Ok(()),
            Kind::Prose if is_under_diagram && words::all_in(&row.text).count() <= 4 => {
                enter_possible_rule(row, sheet)
            }
            Kind::Prose | Kind::Closing | Kind::Play if !solution.contains(&index) => {
                enter_prose(row, is_signature, sheet);
                Ok(())
            }
            _ => Ok(()),
        };
        entered.map_err(|refusal| refusal.on_line(row.line))?;
    }
    Ok(())
}

fn enter_credits(rows: &[Row], first_list: usize, sheet: &mut Sheet) {
    let labelled = |wanted: Field| {
        let has_label =
            move |row: &&Row| matches!(row.kind, Kind::Labelled(field, _) if field == wanted);
        rows.iter().filter(has_label).map(|row| row.text.as_str()).collect::<Vec<_>>()
    };
    let above = rows[..first_list].iter().rev().filter(|row| matches!(row.kind, Kind::Prose));
    let name =
        above.take(3).filter_map(|row| words::name_in(&row.text)).find(|it| !has_condition(it));
    let credits = &mut sheet.record.credits;
    credits.authors = labelled(Field::Author).into_iter().flat_map(names).collect();
    if credits.authors.is_empty() {
        credits.authors = names(name.unwrap_or_default());
    }
    (credits.source, credits.id) =
        (labelled(Field::Source).join(", "), labelled(Field::Id).join(", "));
}

fn enter_caption(rows: &[Row], sheet: &mut Sheet) -> Result<(), Refusal> {
    let mut captions = rows.iter().filter(|row| matches!(row.kind, Kind::Caption)).peekable();
    if captions.peek().is_none() {
        let prose = rows.iter().filter(|row| matches!(row.kind, Kind::Prose));
        let mentioned: BTreeSet<_> = prose.flat_map(|row| stipulations_in(&row.text)).collect();
        if let [only] = Vec::from_iter(mentioned)[..] {
            sheet.builder.doubt(format!("only a sentence gives the stipulation {}", quoted(only)));
            return sheet.caption(only);
        }
    }
    captions
        .try_for_each(|row| sheet.caption_in_prose(&row.text).map_err(|it| it.on_line(row.line)))
}

fn stipulations_in(sentence: &str) -> impl Iterator<Item = &str> {
    let words = sentence.split(' ').map(|it| it.trim_matches(['.', ',', ':', ';', '!', '(', ')']));
    words.filter(|word| word.contains(['#', '=']) && is_stipulation(word))
}

/// A FEN beside the lists must agree with them, and may then tell of castling and en passant.
fn enter_fen(text: &str, position: &Position, sheet: &mut Sheet) -> Result<(), Refusal> {
    let board = text.split(' ').find(|word| is_board(word)).unwrap_or_default();
    let (units, _) =
        pieces_on(board, &[Letters::Fen, Letters::English, Letters::German, Letters::French])?;
    let listed = |colour: &str| {
        let own = position.units.iter().filter(|it| it.colour == colour);
        own.map(|it| format!("{}{}{}", it.attributes.concat(), it.code, it.square))
            .collect::<BTreeSet<_>>()
    };
    let units = units.to_string();
    let (white, black) = units.trim_start_matches("White").split_once("Black").unwrap_or_default();
    let drawn = |side: &str| side.split_whitespace().map(String::from).collect::<BTreeSet<_>>();
    if [drawn(white), drawn(black), drawn("")] != ["White", "Black", "Neutral"].map(listed) {
        return Err(Refusal::invalid("the FEN and the lists of units give different positions"));
    }
    let rest = sheet.fen(&text[text.find(board).unwrap_or(0)..])?;
    sheet.possible_remark(rest);
    Ok(())
}

/// A twin is often stated twice, under the diagram and above its solution. The first counts.
fn enter_twins(rows: &[Row], position: &Position, sheet: &mut Sheet) {
    let own: Vec<_> = rows.iter().filter(|row| matches!(row.kind, Kind::Twins)).collect();
    let text = own.iter().map(|row| row.text.as_str()).collect::<Vec<_>>().join(" ");
    let (unlettered, twins) = twin::split(&text);
    if !unlettered.is_empty() {
        sheet.not_understood(format!(
            "{} may be a twin, but no twin b) comes before it",
            quoted(unlettered)
        ));
    }
    let mut seen = BTreeSet::new();
    for (label, change) in twins {
        let is_bare_heading = change.is_empty() && (label == "a" || seen.contains(&label));
        if !is_bare_heading && seen.insert(label.to_lowercase()) {
            let row = own.iter().find(|row| row.text.contains(&format!("{label})")));
            let line = row.map_or(sheet.record.line, |it| it.line);
            sheet.twin(&label, &twins::in_english(&change, position), line);
        }
    }
}

fn is_part_of_solution(row: &Row) -> bool {
    matches!(row.kind, Kind::Play | Kind::Twins | Kind::Prose | Kind::Blank)
}

/// The rows from the first play after the position to the last, with the labels that touch them.
fn solution(rows: &[Row], first_list: usize) -> Range<usize> {
    let is_play = |index: &usize| matches!(rows[*index].kind, Kind::Play);
    let mut plays = (first_list..rows.len()).filter(is_play);
    let Some(first) = plays.next() else { return rows.len()..rows.len() };
    let last = plays.next_back().unwrap_or(first);
    let above = &rows[first - 1];
    let is_label = match above.kind {
        Kind::Prose => {
            above.text.ends_with([':', ')'])
                || words::all_in(&above.text).count() == 1
                    && !matches!(rows[first - 2].kind, Kind::Caption | Kind::Count)
        }
        Kind::Twins => {
            above.line == rows[first].line
                && !rows[first].text.starts_with("a)")
                && rows[first - 2].line != above.line
        }
        _ => false,
    };
    let is_afterword =
        |row: &&Row| matches!(row.kind, Kind::Prose) && words::all_in(&row.text).count() <= 4;
    first - usize::from(is_label)
        ..last + 1 + rows[last + 1..].iter().take_while(is_afterword).count()
}

/// A few words directly under the stipulation are where a condition stands.
fn enter_possible_rule(row: &Row, sheet: &mut Sheet) -> Result<(), Refusal> {
    let is_heading =
        pattern!(r"^(?i:solutions?|key|lösung(en)?)$|^Решени[ея]$").is_match(&row.text);
    if has_condition(&row.text) && !words::is_harmless(&row.text) {
        return sheet.particulars(row.text.trim_end_matches('.'));
    } else if !is_heading && !words::is_harmless(&row.text) {
        let text = quoted(&row.text);
        sheet.not_understood(format!(
            "{text} on line {} may be a condition, and is not understood",
            row.line
        ));
    }
    sheet.possible_remark(&row.text);
    Ok(())
}

fn enter_prose(row: &Row, is_signature: bool, sheet: &mut Sheet) {
    let is_unit = |word: &&str| split_unit(word).is_some();
    let (units, all) =
        (words::all_in(&row.text).filter(is_unit).count(), words::all_in(&row.text).count());
    if units > 0 && 2 * units >= all && !matches!(row.kind, Kind::Play) && !row.text.contains('=') {
        let text = quoted(&row.text);
        sheet.not_understood(format!(
            "{text} on line {} may list units, and belongs to no colour",
            row.line
        ));
    }
    // A sender's name, such as Alice, is no condition.
    if is_signature && all <= 3 { sheet.aside(&row.text) } else { sheet.possible_remark(&row.text) }
}
