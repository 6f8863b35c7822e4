//! Ranks the neighbours that may be the problem which a faulty record was meant to state.

use std::cmp::Reverse;

use galley_engine::{Mark, Playback, TwinReport};

use super::changes::Neighbour;
use super::play::{Agreement, Play, Text};
use crate::ReportLine;
use crate::report::in_parallel;
use crate::solution::begin_alike;

pub(super) struct Repair<'a> {
    pub(super) neighbour: &'a Neighbour,
    pub(super) line: &'a ReportLine,
    agreement: Agreement,
    variety: usize,
}

/// Whether the composer's own lines solve a problem that is not sound, in every twin that has any.
fn intention_works(line: &ReportLine) -> bool {
    let twins = &line.judgement.twins;
    let works = |twin: &TwinReport| {
        twin.intended
            .iter()
            .all(|it| twin.solutions.iter().any(|solution| begin_alike(it, solution)))
    };
    twins.iter().any(|twin| !twin.intended.is_empty()) && twins.iter().all(works)
}

/// The sound neighbours, the likeliest first. After them come those in which the composer's solution
/// works although they are not sound, unless it works in the original too.
pub(super) fn repairs<'a>(
    neighbours: impl Iterator<Item = (&'a Neighbour, &'a ReportLine)>,
    original: &ReportLine,
    text: &str,
    threads: usize,
) -> Vec<Repair<'a>> {
    let is_progress = |line: &ReportLine| intention_works(line) && !intention_works(original);
    let kept = neighbours.filter(|(_, line)| line.mark == Mark::Sound || is_progress(line));
    let repair =
        |(neighbour, line)| Repair { neighbour, line, agreement: Agreement::default(), variety: 0 };
    let mut repairs: Vec<_> = kept.map(repair).collect();
    let has_sound = repairs.iter().any(|it| it.line.mark == Mark::Sound);
    let task = repairs.iter().find_map(|it| it.line.judgement.twins.first()?.tasks.first());
    let Some(playback) = task.and_then(|it| Playback::of(it).ok()) else { return repairs };
    let text = Text::read(text, &playback);
    in_parallel(&mut repairs, threads, |repair| {
        if repair.line.mark == Mark::Sound || !has_sound {
            let play = Play::of(&repair.line.judgement.twins, text.has_variations());
            (repair.agreement, repair.variety) = (play.agreement(&text), play.variety());
        }
    });
    repairs.sort_by_cached_key(|Repair { neighbour, line, agreement, variety }| {
        let is_impossible = super::is_impossible(line);
        let unwritten = if text.has_variations() { agreement.unwritten } else { 0 };
        (
            line.mark != Mark::Sound,
            Reverse(agreement.points),
            is_impossible,
            unwritten,
            neighbour.slip,
            Reverse(*variety),
        )
    });
    repairs
}
