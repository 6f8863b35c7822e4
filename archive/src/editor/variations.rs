//! The set play, tries and variations of a problem whose keys are known.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use galley_engine::{Budget, Memory, Phase, Playback, Refusal, processor_time};
use serde::{Deserialize, Serialize};

use crate::report::Line;

/// The most half moves in the play of all keys together, and in each of the other two phases.
const MOST_MOVES: usize = 30_000;
const MOST_KEYS: usize = 1000;
const MOST_SECONDS: u64 = 3600;
const MEMORY: u64 = 256 << 20;

/// What a page asks for: the play of one task.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlayRequest {
    task: String,
    /// As a report writes them.
    keys: Vec<String>,
    /// The processor time that the search may take.
    seconds: u64,
}

/// The play of one task, phase by phase.
#[derive(Debug, Serialize)]
pub struct Play {
    /// In the order of the request.
    keys: Vec<Line>,
    set_play: Line,
    tries: Line,
    /// Whether more time would show more.
    lacks_time: bool,
}

impl PlayRequest {
    /// Searches the keys' play first, since it matters most. It ends early once `stop` is set.
    pub fn search(&self, stop: &AtomicBool) -> Result<Play, Refusal> {
        if self.keys.len() > MOST_KEYS || self.seconds > MOST_SECONDS {
            let cause = format!("the limits are {MOST_KEYS} keys and {MOST_SECONDS} seconds");
            return Err(Refusal::invalid(cause));
        }
        let (playback, memory) = (Playback::of(&self.task)?, Memory::new(MEMORY));
        let (started, limit) = (processor_time(), Duration::from_secs(self.seconds));
        let budget = Budget::default().at_most(limit).stopped_by(stop);
        let list = |kind, phase, most| {
            Line::of_variations(kind, playback.variations(phase, most, &memory, budget))
        };
        let share = MOST_MOVES / self.keys.len().max(1);
        Ok(Play {
            keys: self.keys.iter().map(|key| list("solution", Phase::Key(key), share)).collect(),
            set_play: list("set play", Phase::SetPlay, MOST_MOVES),
            tries: list("try", Phase::Tries, MOST_MOVES),
            lacks_time: processor_time().saturating_sub(started) >= limit,
        })
    }
}
