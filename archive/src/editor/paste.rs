//! Fills forms from text in any format that Galley reads.
//!
//! Each form is read back, and is offered only if it makes the same claim as its record. So a pasted
//! problem gets the verdict that `verify` gives it.

use std::ops::ControlFlow;

use galley_engine::{Claim, Intention, Problem, Refusal, Spelling};
use serde::Serialize;

use super::Form;
use crate::convert::{Comments, count_is_unstated};
use crate::fields::{Original, Record};
use crate::formats::read_records;
use crate::unit::Unit;
use crate::{ReadOptions, comments};

/// A text with more records than this is an archive, and nobody picks from it by hand.
const MOST_RECORDS: usize = 100;

/// The records of a pasted text.
#[derive(Debug, Default, Serialize)]
pub struct Pasted {
    pub(super) records: Vec<PastedRecord>,
    /// Whether the text goes on after these.
    has_more: bool,
    /// Whether the text states no stipulation, so that it has been given one.
    pub(super) lacks_stipulation: bool,
}

#[derive(Debug, Serialize)]
pub(super) struct PastedRecord {
    /// Where the record starts or, if it has no form, where its fault is.
    pub(super) line: u64,
    /// Its form, or why it has none.
    pub(super) form: Result<Form, String>,
    pub(super) notes: Vec<String>,
}

/// Reads a text. `stipulation` is for a bare position, such as a FEN.
pub fn paste(text: &str, stipulation: &str) -> Pasted {
    let has_form = |pasted: &Pasted| pasted.records.iter().any(|it| it.form.is_ok());
    let mut options = ReadOptions::default();
    let as_it_is = read(text, &options);
    // The editor's own stipulation may be blank or mistyped.
    let mut stipulations = [stipulation, "#2"].into_iter();
    if has_form(&as_it_is) || !stipulations.any(|it| options.set_stipulation(it).is_ok()) {
        return as_it_is;
    }
    Pasted { lacks_stipulation: true, ..read(text, &options) }
}

fn read(text: &str, options: &ReadOptions) -> Pasted {
    let mut pasted = Pasted::default();
    read_records("", options, text.as_bytes(), |record, _| {
        pasted.has_more = pasted.records.len() == MOST_RECORDS;
        if pasted.has_more {
            return ControlFlow::Break(());
        }
        let (mut form, mut notes) = (Form::of(&record), record.notes.clone());
        if let Ok(form) = &mut form
            && options.stipulation.is_some()
            && !matches!(record.original, Some(Original::Olive(_) | Original::Popeye(_)))
        {
            notes.extend(form.forget_side_to_move());
        }
        let line = form.as_ref().err().and_then(|it| it.line).unwrap_or(record.line);
        let form = form.map_err(|refusal| refusal.cause.replacen("the file ", "the text ", 1));
        pasted.records.push(PastedRecord { line, form, notes });
        ControlFlow::Continue(())
    });
    pasted
}

/// A claim as data, without the lines on which its faulty twins stand.
fn without_lines(claim: &Claim) -> serde_json::Value {
    let mut data = serde_json::json!(claim);
    let twins = data.get_mut("bad_twins").and_then(|it| it.as_array_mut());
    twins.into_iter().flatten().for_each(|twin| _ = twin["refusal"]["line"].take());
    data
}

/// Whether two records would get the same verdict.
fn claim_the_same(one: &Result<Claim, Refusal>, other: &Result<Claim, Refusal>) -> bool {
    match (one, other) {
        (Ok(one), Ok(other)) => without_lines(one) == without_lines(other),
        (Err(one), Err(other)) => one.cause == other.cause,
        _ => false,
    }
}

impl Form {
    /// A FEN's side to move has been compared with a stipulation that the user is likely to change
    /// next. An option that came of that would then reverse the problem, so a note takes its place.
    /// With a solution, the side is surely meant.
    fn forget_side_to_move(&mut self) -> Option<String> {
        let before = self.options.len() + self.comments.len();
        if self.solution.is_empty() {
            self.options.retain(|option| option != "HalfDuplex");
            self.comments.retain(|comment| !comment.starts_with("[doubt] the FEN gives"));
        }
        (self.options.len() + self.comments.len() < before).then(|| {
            format!(
                "the FEN gives the move to the side that does not start in {}, and that was not \
                 taken over; change the stipulation, or add the option \"The other side starts\"",
                self.stipulation
            )
        })
    }

    pub(super) fn of(record: &Record) -> Result<Form, Refusal> {
        let problem = record.problem.as_ref().map_err(Refusal::clone)?;
        let mut intention = record.intention.clone();
        intention.has_no_place_for_count = count_is_unstated(record, &problem.stipulation());
        let expected = Claim::new(problem, &intention);
        for spell in [Problem::popeyes_spelling, Problem::spelling] {
            for comments in [Comments::AsTheyAre, Comments::Labelled] {
                let form = Form::filled(record, problem, &intention, spell(problem), comments);
                let again = form.record();
                let claim = again.problem.and_then(|it| Claim::new(&it, &again.intention));
                if claim_the_same(&claim, &expected) {
                    return Ok(form);
                }
            }
        }
        // The words of a twin that could not be read are lost, so its own fault is the cause.
        let fault = expected.map_or_else(Some, |claim| claim.refusals().next().cloned());
        Err(fault.unwrap_or_else(|| {
            Refusal::invalid("the editor cannot hold all of this record; check it as an archive")
        }))
    }

    /// What the form has no field for goes into labelled comments, as it does in `convert`.
    fn filled(
        record: &Record,
        problem: &Problem,
        intention: &Intention,
        spelling: Spelling,
        own: Comments,
    ) -> Form {
        let extras = record.extras.iter().filter(|(name, _)| name != "intended-solutions");
        let comments = (own.of(record))
            .chain(extras.map(|(name, text)| comments::labelled(name, text)))
            .chain(comments::of_keywords(record))
            .chain(comments::of_caveats(record, spelling.doubt.as_deref()))
            .chain(intention.labelled_unsound.then(comments::known_unsound))
            .chain(intention.has_no_place_for_count.then(comments::count_not_stated));
        Form {
            id: record.credits.id.clone(),
            authors: record.credits.authors.join("; "),
            source: record.credits.source.clone(),
            units: Unit::all(&spelling.pieces),
            origin: Unit::all(&spelling.origin),
            count: problem.count().unwrap_or_default().into(),
            solution: if intention.is_solver_output { "" } else { intention.text.trim() }.into(),
            comments: comments.collect(),
            stipulation: spelling.stipulation,
            options: spelling.options,
            conditions: spelling.conditions,
            zero_position: spelling.zero_position,
            twins: spelling.twins,
        }
    }
}
