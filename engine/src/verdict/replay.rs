//! Plays the composer's lines over: to show them, and to name what refutes them.

use super::move_pattern::MovePattern;
use super::stated_line::StatedLine;
use crate::board::Language;
use crate::rules::{Goal, MoveId};
use crate::solver::{BoundedSearch, Solver};
use crate::stipulation::Shape;

/// The steps of search that finding a refutation may take. Few problems need so many.
const FOR_REFUTATION: u64 = 100_000;
/// Longer play is not searched here, since it could overflow a small stack before the first step is
/// counted.
pub(super) const LONGEST: u16 = 30;

pub(super) type Path = Vec<MoveId>;

/// The variations of a text, as far as they can be played.
pub(super) struct Variations {
    /// Every line that can be played in one way only. Each comes after the shorter lines that it
    /// continues.
    pub(super) paths: Vec<Path>,
    /// The lines after which the text has a move that fits no move or several.
    pub(super) vague: Vec<Path>,
}

/// Plays and writes lines by the rules of one task.
#[derive(Clone, Copy)]
pub(super) struct Replay<'a>(pub(super) &'a dyn Solver);

impl Replay<'_> {
    pub(super) fn stage(self) -> u16 {
        *self.0.shape().stages().end()
    }

    /// Writes a line in long notation, as the solutions of a report are.
    pub(super) fn long(self, path: &[MoveId]) -> String {
        self.0.solution(self.stage(), path.into()).text
    }

    /// Writes a line for a message: in short notation, unless it is fairy play.
    pub(super) fn short(self, stage: u16, path: &[MoveId]) -> String {
        self.0.report(stage, path, |ply, written| {
            if !self.0.task().is_orthodox() {
                return written.text(Language::English);
            }
            let legal = self.0.moves_after(stage, &path[..ply]).into_iter();
            written.short(&legal.map(|(_, record)| record).collect::<Vec<_>>(), Language::English)
        })
    }

    /// The last half move alone, with its number.
    pub(super) fn last_move(self, path: &[MoveId]) -> String {
        let (stage, before) = (self.stage(), &path[..path.len() - 1]);
        let (whole, start) = (self.short(stage, path), self.short(stage, before));
        let words = start.split(' ').filter(|word| !word.is_empty()).count();
        let last = whole.split(' ').skip(words).collect::<Vec<_>>().join(" ");
        if last.trim_start_matches(char::is_numeric).starts_with('.') {
            return last;
        }
        let mut numbers = start.split(' ').filter_map(|it| it.split_once('.')?.0.parse().ok());
        format!("{}...{last}", numbers.next_back().unwrap_or(1_u16))
    }

    pub(super) fn fitting(
        self,
        path: &[MoveId],
        pattern: MovePattern,
    ) -> impl Iterator<Item = Path> {
        let moves = self.0.moves_after(self.stage(), path).into_iter();
        moves
            .filter(move |(_, record)| pattern.fits(record))
            .map(move |(id, _)| [path, &[id]].concat())
    }

    /// The ways of playing a stated line from the diagram. There are several if it is ambiguous.
    pub(super) fn readings(self, stated_line: &StatedLine) -> Vec<Path> {
        const MOST_READINGS: usize = 16;
        let mut readings = vec![vec![]; stated_line.moves.len().min(1)];
        for word in &stated_line.moves {
            let Some(pattern) =
                MovePattern::parse(word).filter(|pattern| *pattern != MovePattern::Any)
            else {
                return vec![];
            };
            let longer = readings.iter().flat_map(|path| self.fitting(path, pattern));
            readings = longer.take(MOST_READINGS).collect();
        }
        readings
    }

    /// Plays a stated line's variations after its key.
    pub(super) fn tree(self, stated_line: &StatedLine, key: Path) -> Variations {
        let (mut line, mut paths, mut vague) = (key.clone(), vec![key], vec![]);
        for (ply, word) in &stated_line.variations {
            let ply = usize::from(*ply);
            if ply > line.len() {
                continue;
            }
            line.truncate(ply);
            let fits = MovePattern::parse(word)
                .map(|pattern| self.fitting(&line, pattern).collect::<Vec<_>>());
            if let Some([only]) = fits.as_deref() {
                line.clone_from(only);
                paths.extend((!paths.contains(only)).then(|| only.clone()));
            } else if !word.is_empty() {
                vague.push(line.clone());
            }
        }
        Variations { paths, vague }
    }

    /// The stated line's lines, each to its end.
    pub(super) fn lines(self, stated_line: &StatedLine) -> Vec<String> {
        let Some(first) = self.readings(stated_line).into_iter().next() else { return vec![] };
        let paths = self.tree(stated_line, first).paths;
        let goes_on =
            |path: &Path| paths.iter().any(|it| it.len() > path.len() && it.starts_with(path));
        paths.iter().filter(|path| !goes_on(path)).map(|path| self.long(path)).collect()
    }

    /// What is wrong with a line that is known to fail, and the moves that show it.
    pub(super) fn refute(self, line: &[MoveId]) -> (String, Option<String>) {
        let (stage, shape) = (self.stage(), self.0.shape());
        let replies = self.0.moves_after(stage, line);
        let refutation = match shape {
            Shape::Battle(battle) => {
                let bounded_search =
                    (battle.moves <= LONGEST).then(|| BoundedSearch::new(FOR_REFUTATION));
                bounded_search.and_then(|it| self.0.refutation(line, &it).ok().flatten())
            }
            Shape::Line(play) => {
                // Any reply to a whole line shows that its last move is no mate or stalemate.
                let must_end =
                    matches!(play.goal, Goal::Mate | Goal::Stalemate) && !play.is_self_or_reflex();
                let is_whole = play.schedule(stage).movers.len() == line.len();
                replies.first().map(|(id, _)| *id).filter(|_| must_end && is_whole)
            }
            Shape::General(_) => None,
        };
        let shown = format!("the composer's {}", self.short(stage, line));
        let Some(refutation) = refutation else {
            let is_check = self.0.write(stage, line).last().is_some_and(|last| last.checks);
            let is_stalemate = replies.is_empty()
                && !is_check
                && shape.goal() == Goal::Mate
                && shape.as_graph().is_none();
            let fault = if is_stalemate { "stalemates" } else { "does not solve it" };
            return (format!("{shown} {fault}"), None);
        };
        let refuted = [line, &[refutation]].concat();
        (format!("{shown} is refuted by {}", self.last_move(&refuted)), Some(self.long(&refuted)))
    }
}
