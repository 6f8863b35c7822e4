//! Finds the field of the form that a refusal is about.

use galley_engine::{Claim, Refusal};
use serde::Serialize;

use super::form::{Form, rows};

/// Something that keeps a form from being checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mistake {
    #[serde(flatten)]
    pub(super) place: Place,
    pub(super) message: String,
}

/// A field of the form, or a row of one of its lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "field", content = "row", rename_all = "lowercase")]
pub(super) enum Place {
    Position,
    Stipulation,
    Count,
    Solution,
    #[serde(rename = "options")]
    Option(usize),
    #[serde(rename = "conditions")]
    Condition(usize),
    #[serde(rename = "twins")]
    Twin(usize),
    #[serde(rename = "comments")]
    Comment(usize),
}

impl Place {
    /// The readers place a refusal by its line, so each place stands for a line of its own.
    pub(super) fn number(self) -> u64 {
        let (field, row) = match self {
            Place::Position => (1, 0),
            Place::Stipulation => (2, 0),
            Place::Count => (3, 0),
            Place::Solution => (4, 0),
            Place::Option(row) => (5, row),
            Place::Condition(row) => (6, row),
            Place::Twin(row) => (7, row),
            Place::Comment(row) => (8, row),
        };
        10 * row as u64 + field
    }

    /// Puts a refusal here, whatever line of the field's own text it names.
    pub(super) fn of(self, mut refusal: Refusal) -> Refusal {
        refusal.line = Some(self.number());
        refusal
    }
}

/// Leaving a field out means reading the whole form again, so only so many are tried.
const MOST_TRIED: usize = 40;

impl Form {
    fn places(&self) -> impl Iterator<Item = Place> {
        let numbered = |list, place: fn(usize) -> Place| rows(list).map(move |(row, _)| place(row));
        [Place::Stipulation, Place::Count, Place::Solution]
            .into_iter()
            .chain(numbered(&self.options, Place::Option))
            .chain(numbered(&self.conditions, Place::Condition))
            .chain(numbered(&self.comments, Place::Comment))
            .chain(numbered(&self.twins, Place::Twin))
    }

    /// The form with one place left blank, if a problem can do without that.
    fn without(&self, place: Place) -> Option<Form> {
        let mut form = self.clone();
        let text = match place {
            Place::Count => &mut form.count,
            Place::Solution => &mut form.solution,
            Place::Option(row) => &mut form.options[row],
            Place::Condition(row) => &mut form.conditions[row],
            Place::Comment(row) => &mut form.comments[row],
            Place::Position | Place::Stipulation | Place::Twin(_) => return None,
        };
        (!std::mem::take(text).trim().is_empty()).then_some(form)
    }

    /// A refusal of the problem as a whole, as when two conditions clash, belongs to the last field
    /// without which the problem is accepted.
    fn culprit(&self) -> Option<Place> {
        let is_accepted = |form: Form| {
            let record = form.record();
            record.problem.is_ok_and(|problem| Claim::new(&problem, &record.intention).is_ok())
        };
        let suspects: Vec<_> = self.places().take(MOST_TRIED).collect();
        suspects.into_iter().rfind(|&place| self.without(place).is_some_and(is_accepted))
    }
}

impl Mistake {
    pub(super) fn all_in(form: &Form, claim: &Result<Claim, Refusal>) -> Vec<Mistake> {
        let named =
            |refusal: &Refusal| form.places().find(|place| refusal.line == Some(place.number()));
        let mistake = |refusal: &Refusal, place: Option<Place>| Mistake {
            place: place.unwrap_or(Place::Position),
            message: refusal.cause.clone(),
        };
        match claim {
            Ok(claim) => claim.refusals().map(|it| mistake(it, named(it))).collect(),
            Err(refusal) => vec![mistake(refusal, named(refusal).or_else(|| form.culprit()))],
        }
    }
}
