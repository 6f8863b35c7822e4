//! Reads a record's solution text, as magazines, archives and solvers print it.
//!
//! The scanner cuts the text into moves and phrases, and the reader joins the moves into lines.
//! Nothing rests on knowing every word for a cook or a try: a phrase that is not understood makes
//! the line beside it doubtful, and a doubtful line proves neither a C+ nor a C-.

mod draft;
mod fairy;
mod heading;
mod labels;
mod phrase;
mod reader;
mod scanner;
mod token;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};

use self::fairy::{Notation, distinct_words};
use self::reader::Contents;
use self::token::{Number, Token};

use super::alphabet::{Alphabet, Tally};
use super::replay::Replay;
use super::stated_line::{Doubt, StatedLine, Weight};
use crate::limits::Allowance;
use crate::problem::Task;
use crate::solver;
use crate::stipulation::Stipulation;

/// A line without a heading is played in no more tasks than this to find the language of its moves.
const MOST_TASKS_TRIED: usize = 8;

/// What a solution text says.
#[derive(Default)]
pub(super) struct Text {
    pub(super) stated_lines: Vec<StatedLine>,
    /// It seems to state a solution, but none could be made out.
    pub(super) is_opaque: bool,
    /// The first phrase that hints at a cook or another fault.
    pub(super) word_of_fault: Option<String>,
    /// It calls the problem unsound, and gives no line for that.
    pub(super) calls_unsound: bool,
    /// A number of solutions that it states, as in "2 solutions".
    pub(super) count: Option<usize>,
}

/// A twin that the text may speak of.
pub(super) struct TwinTasks<'a> {
    pub(super) label: &'a str,
    /// Its main task comes first. A twin that cannot be searched has none.
    pub(super) tasks: Vec<&'a Task>,
}

/// The kind and length of play, which decide how moves are numbered and where a line ends.
#[derive(Clone, Copy, PartialEq, Eq)]
struct PlayFormat {
    stipulation: Stipulation,
    /// The length of a solution of help or series play.
    half_moves: usize,
}

impl PlayFormat {
    fn of(task: &Task) -> PlayFormat {
        let longest = || task.schedule(*task.stages().end()).movers.len();
        let half_moves = if task.stipulation.is_battle() { 1 } else { longest() };
        PlayFormat { stipulation: task.stipulation, half_moves }
    }

    fn is_battle(self) -> bool {
        self.stipulation.is_battle()
    }
}

impl Text {
    pub(super) fn read(text: &str, twins: &[TwinTasks], is_duplex: bool) -> Text {
        let tasks: Vec<_> = twins.iter().flat_map(|twin| twin.tasks.iter().copied()).collect();
        let notation = tasks.iter().any(|task| !task.is_orthodox()).then(|| Notation::of(&tasks));
        let simplified = notation.as_ref().map(|it| it.simplify(text));
        let Some(contents) = read_in_each_form(simplified.as_deref().unwrap_or(text), twins) else {
            return Text { is_opaque: true, ..Text::default() };
        };
        let Contents { mut stated_lines, has_moves, word_of_fault, calls_unsound, count } =
            contents;
        let is_opaque = has_moves && !stated_lines.iter().any(StatedLine::is_solution);
        if notation.is_some_and(|it| it.is_uncertain) {
            stated_lines.iter_mut().for_each(StatedLine::make_tentative);
        }
        assign_to_twins(&mut stated_lines, twins, is_duplex);
        let has_lost_difference =
            simplified.is_some_and(|it| distinct_words(&it) < distinct_words(text));
        let count =
            count.or_else(|| lines_with_doubles(&stated_lines).filter(|_| has_lost_difference));
        let stated_lines = translate(&stated_lines, twins);
        Text { stated_lines, is_opaque, word_of_fault, calls_unsound, count }
    }
}

/// Every move outside brackets, with its depth and with English letters.
pub(super) fn moves(text: &str, task: &Task) -> Vec<(usize, String)> {
    let (is_battle, is_series) = (task.stipulation.is_battle(), task.stipulation.series);
    let simplified = (!task.is_orthodox()).then(|| Notation::of(&[task]).simplify(text));
    let (mut moves, mut depth) = (vec![], 1);
    for token in scanner::scan(simplified.as_deref().unwrap_or(text), is_battle) {
        match token {
            Token::Number(Number { value, .. }) if is_series => depth = value,
            Token::Number(Number { value, late }) => {
                depth = value.saturating_mul(2).saturating_sub(usize::from(!late));
            }
            Token::Move(written) => {
                moves.extend(
                    [written.text].into_iter().chain(written.alternatives).map(|it| (depth, it)),
                );
                // An attack has a number before it, so all moves up to the next number are defences.
                depth = depth.saturating_add(usize::from(!is_battle || depth % 2 == 1));
            }
            _ => {}
        }
    }
    let words: Vec<_> = moves.iter().map(|(_, word)| word).collect();
    let alphabet = Tally::of(&words).best_for(&words)[0];
    moves.iter().map(|(depth, word)| (*depth, alphabet.translate(word))).collect()
}

/// The most solutions that the text gives for a twin in which two of them look the same. Those may have
/// differed in an effect or a fairy promotion, and the second must not pass for a cook.
fn lines_with_doubles(stated_lines: &[StatedLine]) -> Option<usize> {
    let mut by_twin = BTreeMap::<_, Vec<_>>::new();
    for line in stated_lines.iter().filter(|it| it.is_solution() && !it.cook && it.doubt.is_none())
    {
        by_twin.entry((&line.twin, line.late)).or_default().push(&line.moves);
    }
    let has_doubles = |lines: &Vec<_>| BTreeSet::from_iter(lines).len() < lines.len();
    by_twin.into_values().filter(has_doubles).map(|lines| lines.len()).max()
}

/// A twin may change the kind of play, and with it the way to read its part of the text.
fn read_in_each_form(text: &str, twins: &[TwinTasks]) -> Option<Contents> {
    /// A text is read anew for each form, so twins that all differ must not make that slow.
    const MOST_BYTES: usize = 8 << 20;
    let forms: Vec<_> =
        twins.iter().filter_map(|it| Some((it.label, PlayFormat::of(it.tasks.first()?)))).collect();
    let form_of = |stated_line: &StatedLine| {
        let own = forms.iter().find(|(label, _)| Some(*label) == stated_line.twin.as_deref());
        own.unwrap_or(&forms[0]).1
    };
    let (mut all, mut read_as) = (Contents::default(), vec![]);
    for &(_, form) in &forms {
        if read_as.contains(&form) {
            continue;
        }
        read_as.push(form);
        if read_as.len() * text.len() > MOST_BYTES {
            return None;
        }
        let mut contents = reader::read(&scanner::scan(text, form.is_battle()), form)?;
        if !form.is_battle() && !form.stipulation.series && !form.stipulation.starts_late() {
            contents.stated_lines.extend(other_replies(&contents.stated_lines));
        }
        all.stated_lines.extend(contents.stated_lines.into_iter().filter(|it| form_of(it) == form));
        all = Contents { stated_lines: all.stated_lines, ..contents };
    }
    Some(all)
}

/// In help play, a line that starts with `1...` is set play or, below a solution, perhaps another
/// reply to that solution's first move. These are the lines that the second reading gives.
fn other_replies(stated_lines: &[StatedLine]) -> Vec<StatedLine> {
    let (mut replies, mut above) = (vec![], None);
    for stated_line in stated_lines.iter().filter(|it| it.is_solution() && !it.cook) {
        if !stated_line.late {
            above = Some(stated_line);
        } else if let Some(above) = above.filter(|it| it.twin == stated_line.twin) {
            let moves = [&above.moves[..1], &stated_line.moves].concat();
            let mut reply =
                StatedLine { moves, late: false, weight: Weight::Mentioned, ..stated_line.clone() };
            reply.add_doubt(Doubt { is_label: false, cause: "is written like set play".into() });
            replies.push(reply);
        }
    }
    replies
}

/// Settles what the headings mean for a record with these twins.
fn assign_to_twins(stated_lines: &mut Vec<StatedLine>, twins: &[TwinTasks], is_duplex: bool) {
    let is_under =
        |stated_line: &StatedLine, label: &str| stated_line.twin.as_deref() == Some(label);
    let has_later_twin = stated_lines.iter().any(|it| it.twin.is_some() && !is_under(it, "a"));
    let has_twin_a = stated_lines.iter().any(|it| is_under(it, "a") && it.is_solution());
    let subject =
        |stated_line: &StatedLine| twins.iter().find(|twin| is_under(stated_line, twin.label));
    let has_bad_twin = twins.iter().any(|twin| twin.tasks.is_empty());
    for stated_line in stated_lines.iter_mut() {
        let names_half = is_duplex && twins.len() == 1 && is_under(stated_line, "b");
        if names_half
            || is_under(stated_line, "a") && (!has_later_twin || is_duplex && twins.len() == 1)
        {
            // The letters name the halves of a duplex, or no heading shows where twin a ends.
            stated_line.twin = None;
        } else if stated_line.twin.is_none() && has_later_twin && !has_twin_a {
            stated_line.twin = Some("a".into());
        }
        match (&stated_line.twin, subject(stated_line)) {
            (None, _) if has_bad_twin => stated_line.weight = Weight::Mentioned,
            (Some(label), None) => {
                let cause = format!("stands under a twin {label}, which the record does not have");
                stated_line.add_doubt(Doubt { is_label: false, cause });
            }
            _ => {}
        }
    }
    stated_lines
        .retain(|stated_line| subject(stated_line).is_none_or(|twin| !twin.tasks.is_empty()));
    stated_lines.retain(|stated_line| stated_line.twin.is_some() || !stated_line.moves.is_empty());
}

/// Gives each line English letters. Where the letters of the text suit several languages, as those
/// of `1.Rb6` do, the position decides.
fn translate(stated_lines: &[StatedLine], twins: &[TwinTasks]) -> Vec<StatedLine> {
    let tally = Tally::of(&stated_lines.iter().flat_map(words).collect::<Vec<_>>());
    let allowance = Allowance::of(Allowance::SECOND);
    let in_english = |stated_line: &StatedLine| {
        let alphabets = tally.best_for(&words(stated_line).collect::<Vec<_>>());
        let mut readings: Vec<StatedLine> = vec![];
        for reading in alphabets.into_iter().map(|alphabet| reading(stated_line, alphabet)) {
            if readings.iter().all(|other| other.moves != reading.moves) {
                readings.push(reading);
            }
        }
        if readings.len() > 1 {
            keep_playable(&mut readings, twins, &allowance);
        }
        readings.into_iter().next()
    };
    stated_lines.iter().filter_map(in_english).collect()
}

fn words(stated_line: &StatedLine) -> impl Iterator<Item = &String> {
    let variations = stated_line.variations.iter().map(|(_, word)| word);
    stated_line.moves.iter().chain(&stated_line.refutations).chain(variations)
}

fn reading(stated_line: &StatedLine, alphabet: Alphabet) -> StatedLine {
    let mut reading = stated_line.clone();
    let variations = reading.variations.iter_mut().map(|(_, word)| word);
    for word in reading.moves.iter_mut().chain(&mut reading.refutations).chain(variations) {
        *word = alphabet.translate(word);
    }
    reading
}

/// Leaves the readings of one line that can be played, or all if none can. If several can, or
/// the allowance has run out, the first may be the wrong one, so its failure proves nothing.
fn keep_playable(readings: &mut Vec<StatedLine>, twins: &[TwinTasks], allowance: &Allowance) {
    let heading = readings[0].twin.clone();
    let candidates =
        twins.iter().filter(|twin| heading.as_deref().is_none_or(|it| it == twin.label));
    let tasks = candidates.flat_map(|twin| &twin.tasks).take(MOST_TASKS_TRIED);
    let playable = allowance.spend_aside(|| {
        let solvers: Vec<_> =
            tasks.map(|task| solver::for_task(task, Default::default())).collect();
        let is_playable = |reading: &StatedLine| {
            solvers.iter().any(|it| !Replay(&**it).readings(reading).is_empty())
        };
        readings.iter().filter(|it| is_playable(it)).cloned().collect()
    });
    let playable: Vec<_> = playable.unwrap_or_else(|| readings.clone());
    match playable.len() {
        0 => {}
        1 => *readings = playable,
        _ => {
            *readings = playable;
            readings[0].make_tentative();
        }
    }
}
