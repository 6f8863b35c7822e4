//! Enters the rows of one typed entry on a sheet.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use galley_engine::{Refusal, quoted};

use super::position::Position;
use super::rows::{Kind, Row};
use super::{prose, twins, words};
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
            Kind::Rules if index > 0 && matches!(rows[index - 1].kind, Kind::Twins) => {
                sheet
                    .builder
                    .doubt(format!("{} may be meant for one twin only", quoted(&row.text)));
                sheet.particulars(&row.text)
            }
            Kind::Rules => sheet.particulars(&row.text),
            Kind::Labelled(field, label) => sheet.field(*field, label, &row.text),
            Kind::Prose if solution.contains(&index) => Ok(()),
            Kind::Prose if is_under_diagram && words::all_in(&row.text).count() <= 4 => {
                prose::enter_possible_rule(row, &position, sheet)
            }
            Kind::Prose | Kind::Closing | Kind::Play if !solution.contains(&index) => {
                prose::enter(row, is_signature, sheet);
                Ok(())
            }
            _ => Ok(()),
        };
        entered.map_err(|refusal| refusal.on_line(row.line))?;
    }
    prose::look_for_changes(rows, sheet);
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
    let mut seen = BTreeMap::<String, String>::new();
    for (label, change) in twins {
        if let Some(first) = seen.get(&label.to_lowercase()) {
            let mut squares = pattern!("[a-h][1-8]").find_iter(&change);
            if squares.any(|square| !first.contains(square.as_str())) {
                sheet.not_understood(format!("two different twins have the letter {label})"));
            }
        } else if !change.is_empty() || label != "a" {
            seen.insert(label.to_lowercase(), change.clone());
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
