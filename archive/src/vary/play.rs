//! Compares the play of a neighbour with the composer's text, and with the play of the original.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use galley_engine::{ListedMove, Phase, Playback, TwinReport};

use crate::parts::Parts;

/// The work for one phase of one neighbour. There may be hundreds of those.
const WORK: Duration = Duration::from_millis(40);
const MOST_MOVES: usize = 3000;
const MOST_SOLUTIONS: usize = 8;

/// A move as far as it stays the same when its unit starts from another square.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Step {
    piece: String,
    arrival: String,
    promotion: String,
}

/// A move in long or short algebraic, with English letters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Written {
    step: Step,
    /// As much of it as is written.
    departure: String,
    captures: bool,
}

impl Written {
    fn parse(word: &str) -> Option<Written> {
        let word = word.trim_start_matches('.').replace('O', "0");
        let word = pattern!(r"^\d+\.+").replace(&word, "");
        let (mut departure, mut captures) = (String::new(), false);
        let step = if let Some(castling) = pattern!("^0-0(-0)?").find(&word) {
            Step { piece: "K".into(), arrival: castling.as_str().into(), promotion: String::new() }
        } else {
            let written = pattern!(
                r"^(?:[a-z]*([A-Z¤][A-Z/]*)|())([a-h]?[1-8]?)([-x×*:]?)([a-h][1-8])(?:=?[a-z]?([A-Z]+)|())"
            );
            let (_, [piece, from, sign, arrival, promotion]) = written.captures(&word)?.extract();
            (departure, captures) = (from.into(), !matches!(sign, "" | "-") || word.contains(':'));
            let piece = if piece == "P" { "" } else { piece };
            Step { piece: piece.into(), arrival: arrival.into(), promotion: promotion.into() }
        };
        Some(Written { step, departure, captures })
    }

    /// Whether a text that has this may mean that move. It does not name a fairy piece.
    fn may_mean(&self, played: &Written) -> bool {
        let (own, other) = (&self.step, &played.step);
        own.arrival == other.arrival
            && (own.piece == other.piece || own.piece == "¤")
            && (own.promotion.is_empty() || own.promotion == other.promotion)
            && played.departure.contains(&self.departure)
    }
}

/// The moves of a line in a report.
pub(super) fn steps(line: &str) -> Vec<Step> {
    line.split(' ').filter_map(Written::parse).map(|it| it.step).collect()
}

/// What is left of a line when the board is turned or shifted: each piece, and how far it goes.
pub(super) fn shape(line: &str) -> Vec<(String, BTreeSet<u8>)> {
    let of = |Written { step, departure, .. }| {
        let lengths =
            departure.bytes().zip(step.arrival.bytes()).map(|(from, to)| from.abs_diff(to));
        (step.piece, lengths.collect())
    };
    line.split(' ').filter_map(Written::parse).map(of).collect()
}

/// A half move with its depth and the move before it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    depth: usize,
    written: Written,
    before: Option<Written>,
}

/// Links moves that are listed in the order of a tree.
fn linked(moves: impl IntoIterator<Item = (usize, Written)>) -> Vec<Link> {
    let mut line: Vec<(usize, Written)> = vec![];
    let link = |(depth, written): (usize, Written)| {
        line.retain(|(earlier, _)| *earlier < depth);
        let before = line.last().filter(|(earlier, _)| earlier + 1 == depth).map(|it| it.1.clone());
        line.push((depth, written.clone()));
        Link { depth, written, before }
    };
    moves.into_iter().map(link).collect()
}

fn listed(playback: &Playback, phase: Phase) -> Vec<ListedMove> {
    playback.variations_within(phase, MOST_MOVES, WORK).moves
}

fn links_of(moves: Vec<ListedMove>) -> Vec<Link> {
    linked(moves.into_iter().filter_map(|it| {
        let emptied = it.changes.into_iter().filter(|(_, figures)| figures.is_empty());
        let departure = emptied.map(|(square, _)| square).collect();
        Some((it.depth, Written { departure, ..Written::parse(&it.text)? }))
    }))
}

/// All the moves of a record's solution text.
pub(super) struct Text(Vec<Link>);

impl Text {
    /// `playback` is any task of the record or of a neighbour.
    pub(super) fn read(text: &str, playback: &Playback) -> Text {
        let moves = playback.moves_in(text).into_iter();
        let mut links =
            linked(moves.filter_map(|(depth, word)| Some((depth, Written::parse(&word)?))));
        links.sort();
        links.dedup();
        Text(links)
    }

    /// Whether it gives any play after the first move of each side.
    pub(super) fn has_variations(&self) -> bool {
        self.0.iter().any(|it| it.depth > 2)
    }

    /// Whether it has an attack of this kind on the second move.
    pub(super) fn has_continuation(&self, step: &Step) -> bool {
        self.0.iter().any(|it| it.depth == 3 && it.written.step == *step)
    }
}

/// The play of one problem.
#[derive(Default)]
pub(super) struct Play {
    /// The solutions with their variations.
    solved: Vec<Link>,
    /// The set play and the tries.
    others: Vec<Link>,
}

/// How well a play and a text bear one another out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Agreement {
    /// A point for each move of the text that the play has, another if it follows the same move there,
    /// and a third if it captures in both or in neither.
    pub(super) points: usize,
    /// The moves of the solution that the text lacks.
    pub(super) unwritten: usize,
}

impl Play {
    pub(super) fn of(twins: &[TwinReport], has_all_phases: bool) -> Play {
        let mut play = Play::default();
        for (twin, parts) in twins.iter().filter_map(|twin| Some((twin, Parts::of(twin)?))) {
            for (_, playback) in &parts.halves {
                for solution in twin.solutions.iter().take(MOST_SOLUTIONS) {
                    play.solved.extend(match playback.has_keys() {
                        true => links_of(listed(playback, Phase::Key(solution))),
                        false => whole_line(solution, playback),
                    });
                }
                for phase in [Phase::SetPlay, Phase::Tries].into_iter().filter(|_| has_all_phases) {
                    play.others.extend(links_of(listed(playback, phase)));
                }
            }
        }
        play
    }

    /// The attacker's second moves, each with its text.
    pub(super) fn continuations(&self) -> BTreeSet<Step> {
        self.solved.iter().filter(|it| it.depth == 3).map(|it| it.written.step.clone()).collect()
    }

    /// The number of second moves that are the only answer to some defence. Composers strive for those.
    pub(super) fn variety(&self) -> usize {
        let mut answers = HashMap::<_, Vec<_>>::new();
        for Link { written, before, .. } in self.solved.iter().filter(|it| it.depth == 3) {
            answers
                .entry(before.as_ref().map(|it| (&it.step, &it.departure)))
                .or_default()
                .push(&written.step);
        }
        BTreeSet::from_iter(answers.values().filter(|it| it.len() == 1)).len()
    }

    pub(super) fn agreement(&self, text: &Text) -> Agreement {
        let follows_alike = |stated: &Link, played: &Link| match (&stated.before, &played.before) {
            (Some(stated), Some(played)) => stated.may_mean(played),
            (stated, played) => stated.is_none() == played.is_none(),
        };
        let is_same = |stated: &Link, played: &Link| {
            stated.depth == played.depth && stated.written.may_mean(&played.written)
        };
        let points = |stated: &Link| {
            let same =
                self.solved.iter().chain(&self.others).filter(|played| is_same(stated, played));
            let worth = |played: &Link| {
                1 + usize::from(follows_alike(stated, played))
                    + usize::from(stated.written.captures == played.written.captures)
            };
            same.map(worth).max().unwrap_or(0)
        };
        let is_unwritten = |played: &&Link| !text.0.iter().any(|stated| is_same(stated, played));
        Agreement {
            points: text.0.iter().map(points).sum(),
            unwritten: self.solved.iter().filter(is_unwritten).count(),
        }
    }
}

fn whole_line(line: &str, playback: &Playback) -> Vec<Link> {
    let moves = playback.moves_in(line).into_iter();
    linked(moves.filter_map(|(depth, word)| Some((depth, Written::parse(&word)?))))
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Step { piece, arrival, promotion } = self;
        let piece = if arrival.starts_with('0') { "" } else { piece };
        write!(f, "{piece}{arrival}{}{promotion}", if promotion.is_empty() { "" } else { "=" })
    }
}
