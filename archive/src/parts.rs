//! The tasks of one twin in a report, set up for playing its lines over.

use galley_engine::{Language, Playback, TwinReport};

pub(crate) struct Parts<'a> {
    /// One, or two in a duplex.
    pub(crate) halves: Vec<(&'a str, Playback)>,
    pub(crate) set_play: Option<Playback>,
}

impl<'a> Parts<'a> {
    pub(crate) fn of(twin: &'a TwinReport) -> Option<Parts<'a>> {
        Parts::in_language(twin, Language::English)
    }

    /// Set play is shorter than the stipulation, and so is told from a duplex's second half.
    pub(crate) fn in_language(twin: &'a TwinReport, language: Language) -> Option<Parts<'a>> {
        let set_up = |task: &'a String| {
            Some((task.as_str(), Playback::of(task).ok()?.in_language(language)))
        };
        let mut tasks = twin.tasks.iter().filter_map(set_up);
        let mut parts = Parts { halves: vec![tasks.next()?], set_play: None };
        let stipulation = |it: &Playback| it.caption_in_parts().stipulation;
        for (task, playback) in tasks {
            match stipulation(&playback) == stipulation(&parts.halves[0].1) {
                true => parts.halves.push((task, playback)),
                false => parts.set_play = Some(playback),
            }
        }
        Some(parts)
    }
}
