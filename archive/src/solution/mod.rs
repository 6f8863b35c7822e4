//! A problem's solution as a magazine prints it, made from its line in a report.
//!
//! The keys and lines are those that the verdict rests on. The play after a key only explains them,
//! and is searched here within a fixed amount of work, so it is the same on every machine.

mod battle;
mod facts;
mod lines;
mod notation;
#[cfg(test)]
mod tests;
mod tree;

use galley_engine::{Judgement, Mate, TwinReport, Verdict};

pub use self::facts::{Fact, FactKind};
use self::notation::{
    ALSO, BLACK_STARTS, COOK, FURTHER, NO_SOLUTION, SET_PLAY, UNFINISHED, WHITE_STARTS,
};
pub use self::notation::{Language, Notation};
use crate::parts::Parts;

/// A problem that is not sound gets the play after this many keys of each twin.
const MOST_KEYS: usize = 6;

pub(crate) struct Solution {
    /// Rows of moves. A variation is indented by two spaces for each move that it follows.
    pub(crate) play: String,
    pub(crate) facts: Vec<Fact>,
}

impl Solution {
    /// The calling thread needs a stack of [`galley_engine::STACK_BYTES`].
    pub(crate) fn of(judgement: &Judgement, notation: Notation) -> Solution {
        let mut page = Page { notation, ..Page::default() };
        for twin in &judgement.twins {
            page.twin.clone_from(&twin.label);
            page.heading = (judgement.twins.len() > 1).then(|| format!("{})", twin.label));
            page.add_twin(twin, judgement);
        }
        let mates = page.mates.iter().map(|(twin, mate, row)| Fact {
            twin: twin.clone(),
            kind: if *mate == Mate::Ideal { FactKind::IdealMate } else { FactKind::ModelMate },
            text: page.rows[*row].trim().into(),
        });
        let mut facts: Vec<_> = mates.chain(page.comparisons.iter().cloned()).collect();
        facts.dedup();
        Solution { play: page.rows.join("\n"), facts }
    }

    /// The play, and under it the facts that its rows do not show.
    pub(crate) fn text(&self, has_twins: bool) -> String {
        let is_apart =
            |it: &&Fact| matches!(it.kind, FactKind::ChangedMate | FactKind::TransferredMate);
        let row = |it: &Fact| match has_twins {
            true => format!("\n{} [{}]", it.text, it.twin),
            false => format!("\n{}", it.text),
        };
        self.facts.iter().filter(is_apart).map(row).fold(self.play.clone(), |text, row| text + &row)
    }
}

/// A solution while it is being written.
#[derive(Clone, Default)]
struct Page {
    notation: Notation,
    rows: Vec<String>,
    twin: String,
    /// The twin's letter, until a row has been started with it.
    heading: Option<String>,
    /// Each special mate, with its twin and the index of its row.
    mates: Vec<(String, Mate, usize)>,
    comparisons: Vec<Fact>,
}

impl Page {
    fn start_row(&mut self, indent: usize, words: &str) {
        self.rows.push(self.heading.take().unwrap_or_else(|| "  ".repeat(indent)));
        self.add(words);
    }

    fn add(&mut self, words: &str) {
        let row = self.rows.last_mut().expect("a row has been started");
        let is_first = row.trim().is_empty() || words.is_empty();
        row.extend([if is_first { "" } else { " " }, words]);
    }

    fn add_comma(&mut self) {
        self.rows.last_mut().into_iter().for_each(|row| row.push(','));
    }

    fn add_move(&mut self, written: &str) {
        self.add(&self.notation.spell(written));
    }

    fn add_mate(&mut self, mate: Mate) {
        self.mates.push((self.twin.clone(), mate, self.rows.len() - 1));
        self.add(self.notation.name_of(mate));
    }

    fn add_twin(&mut self, twin: &TwinReport, judgement: &Judgement) {
        let Some(parts) = Parts::in_language(twin, self.notation.codes()) else { return };
        let (notation, is_sound) = (self.notation, judgement.verdict == Verdict::Sound);
        // The phases of one twin take several rows, so its letter gets one of its own.
        if self.heading.is_some() && parts.halves[0].1.has_keys() {
            self.start_row(0, "");
        }
        if let Some(playback) = parts.set_play.as_ref().filter(|_| !twin.set_play.is_empty()) {
            self.start_row(0, notation.say(SET_PLAY));
            // Beside a quick set play, the slower ones are merely the solutions less a tempo.
            let length = |line: &String| moves(line).count();
            let shortest =
                twin.set_play.iter().filter(|it| length(it) == length(&twin.set_play[0]));
            let lines = Vec::from_iter(shortest.map(|line| ("", line.as_str())));
            let first = self.rows.len();
            lines::set_out(self, playback, &lines, is_sound);
            self.rows[first..].iter_mut().for_each(|row| row.insert_str(0, "  "));
        }
        let second_half = twin.solutions.len().saturating_sub(twin.second_half.unwrap_or(0));
        let halves = [&twin.solutions[..second_half], &twin.solutions[second_half..]];
        for ((_, playback), solutions) in parts.halves.iter().zip(halves) {
            if parts.halves.len() > 1 {
                let is_white = playback.caption_in_parts().starter == "White";
                self.start_row(0, notation.say(if is_white { WHITE_STARTS } else { BLACK_STARTS }));
            }
            let mut lines = labelled(solutions, twin, judgement, notation);
            if playback.has_keys() {
                let left_out = if is_sound { 0 } else { lines.len().saturating_sub(MOST_KEYS) };
                lines.truncate(lines.len() - left_out);
                let is_cooked = lines.len() > 1 || judgement.verdict == Verdict::Short;
                battle::set_out(self, playback, &lines, is_sound || twin.complete && !is_cooked);
                if left_out > 0 {
                    self.start_row(0, &format!("{} {left_out}", notation.say(FURTHER)));
                }
            } else {
                lines::set_out(self, playback, &lines, is_sound);
            }
            if solutions.is_empty() && twin.complete {
                self.start_row(0, notation.say(NO_SOLUTION));
            }
        }
        if !twin.complete {
            self.start_row(0, notation.say(UNFINISHED));
        }
    }
}

/// The solutions with their labels: first the composer's, which have none, and then the cooks. If the
/// record does not say which solutions are meant, none can be called a cook.
fn labelled<'a>(
    solutions: &'a [String],
    twin: &TwinReport,
    judgement: &Judgement,
    notation: Notation,
) -> Vec<(&'static str, &'a str)> {
    let is_faulty =
        matches!(judgement.verdict, Verdict::Cooked | Verdict::Short | Verdict::IntentionFails)
            && judgement.twin.as_ref().is_none_or(|label| *label == twin.label)
            && !twin.intended.is_empty();
    let is_meant =
        |solution: &String| !is_faulty || twin.intended.iter().any(|it| begin_alike(it, solution));
    let rank = |solution: &String| match is_meant(solution) {
        true => 0,
        false if judgement.witness.contains(solution) => 1,
        false => 2,
    };
    let mut ranked: Vec<_> = solutions.iter().map(|it| (rank(it), it.as_str())).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let labels = ["", notation.say(COOK), notation.say(ALSO)];
    ranked.into_iter().map(|(rank, solution)| (labels[rank], solution)).collect()
}

/// Whether one of two lines of a report is the beginning of the other, or all of it.
pub(crate) fn begin_alike(one: &str, other: &str) -> bool {
    moves(one).zip(moves(other)).all(|(one, other)| one == other)
}

/// The moves of a line of a report, without the signs between them.
fn moves(line: &str) -> impl Iterator<Item = &str> {
    pattern!(r"\S*[a-h][1-8]\S*|\S*0-0\S*").find_iter(line).map(|it| it.as_str())
}
