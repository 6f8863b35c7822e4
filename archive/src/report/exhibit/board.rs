//! One twin's diagram, with all that is needed to solve it, and its lines.

use std::collections::BTreeMap;

use galley_engine::{Caption, Figure, Judgement, Mark, Markings, Plane, TwinReport, piece_name};
use serde::Serialize;

use super::Extent;
use super::line::Line;
use super::squares::Squares;
use crate::parts::Parts;
use crate::unit::Unit;
use crate::{Heading, StatedDiagram};

/// If a problem is not sound, a report has the play after the keys among the first few lines of each
/// twin, and gives them so many half moves together.
const MOST_PLAYED: usize = 4;
const MOST_MOVES: usize = 300;

#[derive(Debug, Default, Serialize)]
pub(super) struct Board<'a> {
    /// Empty for a diagram that is not searched.
    label: &'a str,
    /// The fault is in this twin.
    faulty: bool,
    /// The stipulation, and the conditions without their defaults.
    caption: String,
    stipulation: String,
    /// The conditions, and then all else that is printed under the diagram.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    planes: Option<Vec<Plane>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    markings: Option<Markings>,
    diagram: String,
    /// Position A of `a=>b`.
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    /// The names of its fairy pieces, by code.
    names: BTreeMap<String, String>,
    /// In a duplex, the side that starts each half.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    starters: Vec<String>,
    /// The task of each half, if the page can ask for its set play, tries and variations.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tasks: Vec<&'a str>,
    lines: Vec<Line>,
    /// How many more solutions there are.
    more: usize,
}

/// A line of the report that is to be shown.
struct Wanted<'a> {
    kind: &'static str,
    text: &'a str,
    /// The half of a duplex that it belongs to, if the report says so.
    half: Option<usize>,
}

/// The witness, the intention, and up to `most` of the other solutions and of the set play. The
/// number is that of the lines which are left out.
fn wanted<'a>(
    twin: &'a TwinReport,
    witness: &'a [String],
    most: usize,
) -> (Vec<Wanted<'a>>, usize) {
    let second_from = twin.second_half.map(|count| twin.solutions.len().saturating_sub(count));
    let solution = |(index, text): (usize, &'a String)| Wanted {
        kind: "solution",
        text,
        half: second_from.map(|first| usize::from(index >= first)),
    };
    let mut others: Vec<_> = twin.solutions.iter().enumerate().map(solution).collect();
    let mut lines = vec![];
    for (kind, texts) in [("witness", witness), ("intention", &twin.intended)] {
        for text in texts {
            // The key of one of the composer's lines is intended too, and comes before them.
            let is_its_key = |it: &Wanted| {
                kind == "intention"
                    && text.strip_prefix(it.text).is_some_and(|rest| rest.starts_with(' '))
            };
            let key = others.iter().position(is_its_key).map(|index| others.remove(index));
            lines.extend(key.map(|it| Wanted { kind, ..it }));
            let same = others.iter().position(|it| it.text == text);
            lines.push(Wanted { kind, text, half: same.and_then(|it| others.remove(it).half) });
        }
    }
    // Each half has its own share, so that a flood in the first does not hide the second.
    let of_halves = others.chunk_by(|one, next| one.half == next.half);
    let shown = of_halves.flat_map(|half| half.iter().take(most).map(|it| Wanted { ..*it }));
    let set_play = twin.set_play.iter().map(|text| Wanted { kind: "set play", text, half: None });
    let all = lines.len() + others.len() + twin.set_play.len();
    lines.extend(shown.chain(set_play.take(most)));
    let left_out = all - lines.len();
    (lines, left_out)
}

impl<'a> Board<'a> {
    /// A diagram that is not searched, if the record has one.
    pub(super) fn stated(diagram: &StatedDiagram, heading: &Heading) -> Option<Board<'a>> {
        let units: Vec<_> = diagram.units.iter().filter_map(|it| Unit::of_words(it)).collect();
        let name = |it: &Unit| Some((it.code.clone(), piece_name(&it.code)?));
        let caption = [std::slice::from_ref(&heading.stipulation), &diagram.conditions].concat();
        let mut board = (!units.is_empty()).then(|| Board {
            caption: caption.join(", "),
            stipulation: heading.stipulation.clone(),
            remarks: diagram.conditions.clone(),
            diagram: Squares::of_units(&units).words(),
            names: units.iter().filter(|it| is_fairy(&it.code)).filter_map(name).collect(),
            ..Board::default()
        })?;
        // With a piece that Galley does not have, the units are all that can be drawn.
        if let Some(problem) = diagram.for_drawing() {
            board.draw(problem.diagrams(), problem.planes(), problem.markings());
        }
        Some(board)
    }

    fn draw(
        &mut self,
        (diagram, origin): (Vec<Figure>, Option<Vec<Figure>>),
        planes: Option<Vec<Plane>>,
        markings: Markings,
    ) {
        self.diagram = Squares::of(&diagram).words();
        self.origin = origin.as_deref().map(|it| Squares::of(it).words());
        (self.planes, self.markings) =
            (planes, Some(markings).filter(|it| *it != Markings::default()));
        origin.iter().chain([&diagram]).for_each(|figures| self.name(figures));
    }

    pub(super) fn of(
        twin: &'a TwinReport,
        judgement: &Judgement,
        extent: Extent,
    ) -> Option<Board<'a>> {
        let parts = Parts::of(twin)?;
        let faulty = judgement.twin.as_ref().is_none_or(|label| *label == twin.label);
        let witness = if faulty { &judgement.witness[..] } else { &[] };
        let (wanted, more) = wanted(twin, witness, extent.most_solutions(judgement.twins.len()));
        let mut board = Board { label: &twin.label, faulty, more, ..Board::unsolved(&parts) };
        let asks_for_play = extent == Extent::Full && parts.halves[0].1.has_keys();
        board.tasks.extend(parts.halves.iter().map(|(task, _)| *task).filter(|_| asks_for_play));
        let diagram = Squares::of(&parts.halves[0].1.diagram());
        let share = MOST_MOVES / wanted.len().clamp(1, MOST_PLAYED);
        for (index, it) in wanted.into_iter().enumerate() {
            let mut line = board.play(&it, &parts, &diagram);
            let playback = &parts.halves[line.half].1;
            if line.steps.len() == 1 && playback.has_keys() {
                if asks_for_play {
                    line.key = Some(it.text.into());
                } else if judgement.verdict.mark() != Mark::Sound && index < MOST_PLAYED {
                    line.add_variations(playback.brief_variations(it.text, share));
                }
                line.steps[0].0.extend((it.kind == "solution").then_some('!'));
            }
            board.lines.push(Line { kind: it.kind, ..line });
        }
        Some(board)
    }

    /// A twin without its lines.
    pub(super) fn bare(twin: &'a TwinReport) -> Option<Board<'a>> {
        Some(Board { label: &twin.label, ..Board::unsolved(&Parts::of(twin)?) })
    }

    /// The diagram and what stands under it.
    fn unsolved(parts: &Parts) -> Board<'a> {
        let first = &parts.halves[0].1;
        let captions: Vec<_> = parts.halves.iter().map(|(_, it)| it.caption_in_parts()).collect();
        let Caption { stipulation, starter, conditions, .. } = &captions[0];
        let mut remarks = conditions.clone();
        match captions.get(1) {
            Some(second) if second.conditions != *conditions => remarks
                .push(format!("Duplex, with {} in the second half", second.conditions.join(", "))),
            Some(_) => remarks.push("Duplex".into()),
            None => remarks
                .extend((!captions[0].has_usual_starter).then(|| format!("{starter} starts"))),
        }
        let caption = [std::slice::from_ref(stipulation), &remarks].concat().join(", ");
        remarks.extend(parts.set_play.as_ref().map(|_| "With set play".into()));
        // Only the side that is to move can capture en passant, so the halves may differ in that.
        for remark in captions.iter().flat_map(|it| &it.remarks) {
            remarks.extend((!remarks.contains(remark)).then(|| remark.clone()));
        }
        let mut board =
            Board { caption, stipulation: stipulation.clone(), remarks, ..Board::default() };
        let origin = first.has_position_a().then(|| first.start());
        board.draw((first.diagram(), origin), first.planes(), first.markings());
        board
            .starters
            .extend(captions.iter().filter(|_| captions.len() > 1).map(|it| it.starter.clone()));
        board
    }

    /// Where the report does not say to which part a line belongs, the first that can play it has it.
    fn play(&mut self, wanted: &Wanted, parts: &Parts, diagram: &Squares) -> Line {
        let halves = parts.halves.iter().map(|(_, playback)| playback).enumerate();
        let halves = halves.filter(|(half, _)| wanted.half.is_none_or(|it| it == *half));
        let mut candidates: Vec<_> =
            halves.chain(parts.set_play.iter().map(|it| (0, it))).collect();
        if wanted.kind == "set play" {
            candidates.reverse();
        }
        for (half, playback) in candidates {
            if let Some(frames) = playback.play(wanted.text) {
                frames.iter().for_each(|frame| self.name(&frame.figures));
                return Line {
                    half,
                    ..Line::played(diagram, Squares::of(&playback.start()), &frames)
                };
            }
        }
        let half = wanted.half.unwrap_or(0).min(parts.halves.len() - 1);
        Line { half, ..Line::unplayed(wanted.text) }
    }

    fn name(&mut self, figures: &[Figure]) {
        let fairy = figures.iter().filter(|it| is_fairy(&it.code));
        self.names.extend(fairy.map(|it| (it.code.clone(), it.name.clone())));
    }
}

fn is_fairy(code: &str) -> bool {
    !["K", "Q", "R", "B", "S", "P"].contains(&code)
}
