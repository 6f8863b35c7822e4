//! Olive's comments and Popeye's remarks, which are the only free text that these formats have.
//!
//! `convert` puts there whatever the format has no field for, under a name in square brackets:
//! `[event] Memorial tourney`. Reading such a *labelled* comment restores the field, so a converted
//! record keeps its solution, and the causes for which it was `unclear`. Any other comment is prose.
//! It is never obeyed, but a problem that contradicts it gets no C+.

use crate::fields::{Record, weigh_comments};

const SOLUTION: &str = "solution";
const KEYWORD: &str = "keyword";
pub(crate) const COMMENT: &str = "comment";
const SOLVERS_OUTPUT: &str = "solver's output";
const DOUBT: &str = "doubt";
const NOT_UNDERSTOOD: &str = "not understood";
const UNSOUND: &str = "known to be unsound";
const NO_COUNT: &str = "number of solutions not stated";

/// Stands for the label where a text goes on in another remark: on a new line, or on the same one.
pub(crate) const NEXT_LINE: &str = "[/]";
pub(crate) const SAME_LINE: &str = "[+]";

pub(crate) fn labelled(label: &str, text: &str) -> String {
    let label = label.to_lowercase().replace(['[', ']'], " ");
    format!("[{}] {text}", label.trim()).trim_end().into()
}

/// The solution and the keywords, as labelled comments.
pub(crate) fn of_intention(record: &Record) -> Vec<String> {
    let text = Some(record.intention.text.trim()).filter(|it| !it.is_empty());
    let solution = text.filter(|_| !record.intention.is_solver_output);
    solution.map(|it| labelled(SOLUTION, it)).into_iter().chain(of_keywords(record)).collect()
}

pub(crate) fn of_keywords(record: &Record) -> impl Iterator<Item = String> {
    record.keywords.iter().map(|it| labelled(KEYWORD, it))
}

/// What else bears on a record's verdict, and has a field in neither format.
pub(crate) fn of_caveats(record: &Record, doubt: Option<&str>) -> Vec<String> {
    let intention = &record.intention;
    let caveats = [
        (SOLVERS_OUTPUT, intention.is_solver_output.then(|| intention.text.trim())),
        (DOUBT, doubt),
        (NOT_UNDERSTOOD, intention.not_understood.as_deref()),
    ];
    caveats.into_iter().filter_map(|(label, text)| Some(labelled(label, text?))).collect()
}

pub(crate) fn known_unsound() -> String {
    labelled(UNSOUND, "")
}

pub(crate) fn count_not_stated() -> String {
    labelled(NO_COUNT, "")
}

impl Record {
    /// Restores the fields in its labelled comments, and compares the others with its problem.
    pub(crate) fn heed_comments(&mut self) {
        let mut prose = vec![];
        for comment in rejoined(std::mem::take(&mut self.comments)) {
            match pattern!(r"(?s)^\[([a-z][^\[\]]*)\](?: (.*))?$").captures(&comment) {
                Some(parts) => self.restore(&parts[1], parts.get(2).map_or("", |it| it.as_str())),
                None => {
                    self.comments.push(comment.clone());
                    prose.push(comment);
                }
            }
        }
        if let Ok(problem) = &self.problem
            && let Err(refusal) =
                weigh_comments(prose.iter().map(String::as_str), problem, &mut self.intention)
        {
            self.problem = Err(refusal);
        }
    }

    fn restore(&mut self, label: &str, text: &str) {
        let intention = &mut self.intention;
        match label {
            SOLUTION | SOLVERS_OUTPUT if intention.text.is_empty() => {
                (intention.text, intention.is_solver_output) = (text.into(), label != SOLUTION);
            }
            KEYWORD => self.keywords.push(text.into()),
            COMMENT => self.comments.push(text.into()),
            DOUBT => self.problem.iter_mut().for_each(|problem| problem.doubt(text)),
            NOT_UNDERSTOOD => intention.not_understood = Some(text.into()),
            UNSOUND => intention.labelled_unsound = true,
            NO_COUNT => intention.has_no_place_for_count = true,
            _ => self.extras.push((label.into(), text.into())),
        }
    }
}

/// Joins the remarks that go on with the one before.
fn rejoined(comments: Vec<String>) -> Vec<String> {
    let mut joined: Vec<String> = vec![];
    for comment in comments {
        let sequel = [(NEXT_LINE, "\n"), (SAME_LINE, " ")]
            .into_iter()
            .find_map(|(mark, gap)| Some([gap, comment.strip_prefix(mark)?.trim_start()]));
        match (joined.last_mut(), sequel) {
            (Some(before), Some(sequel)) => before.extend(sequel),
            _ => joined.push(comment),
        }
    }
    joined
}
