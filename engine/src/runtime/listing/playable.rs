//! The variations of battle play as moves that a board can show, where `solve` prints them as text.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::variations::{ListingContext, Section, write_section};
use crate::board::Diagram;
use crate::limits::{self, Allowance, Memory, Shortage};
use crate::problem::Options;
use crate::search::Budget;
use crate::verdict::{Figure, Mate, Playback, changed_squares};

/// A part of the solution of a problem that has keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase<'a> {
    /// The play that would follow if the defender had to start.
    SetPlay,
    /// The first moves that fail to exactly one defence.
    Tries,
    /// The same with their refutations alone, which takes much less time in a long problem.
    BareTries,
    /// The play after this key, written as in a report. A move that is no key has none.
    Key(&'a str),
}

/// The moves of one phase, in the order in which Popeye prints them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variations {
    /// Each move follows the nearest one before it that has a smaller depth.
    pub moves: Vec<ListedMove>,
    /// Whether these are all. Otherwise a limit was reached, and they are the first ones.
    pub is_whole: bool,
}

/// One half move in a tree of variations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedMove {
    /// The number of the half move, with a key or a try as 1. The number of a threat is two more
    /// than that of the move which makes it, and set play starts at 2.
    pub depth: usize,
    /// In short algebraic, and without its number.
    pub text: String,
    /// `!` for a key or a refutation, `?` for a try, and `?!?` for a move that a reflex forces.
    pub mark: &'static str,
    /// Whether it threatens nothing, and wins only because the defender has to move.
    pub is_zugzwang: bool,
    /// Whether it reaches the goal.
    pub is_final: bool,
    /// The kind of mate that it gives, if that is a special one.
    pub mate: Option<Mate>,
    /// Each square that it changes, with what stands there afterwards.
    pub changes: Vec<(String, Vec<Figure>)>,
}

/// Collects the moves of a listing. It lies outside the search, which a limit may stop at any
/// place, so that the moves written until then are kept.
pub(super) struct Transcript {
    written: Mutex<Written>,
    most_moves: usize,
}

struct Written {
    moves: Vec<ListedMove>,
    /// The start, and then the depth and the position of each move of the current line.
    line: Vec<(usize, Diagram)>,
}

impl Transcript {
    fn written(&self) -> MutexGuard<'_, Written> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add(&self, depth: usize, text: String, is_final: bool, after: Diagram) {
        let Written { moves, line } = &mut *self.written();
        if moves.len() == self.most_moves {
            limits::stop(Shortage::Memory);
        }
        line.retain(|(earlier, _)| *earlier < depth);
        let (_, before) = line.last().expect("the start has depth 0, and so stays");
        let changes = changed_squares(before, &after);
        moves.push(ListedMove {
            depth,
            text,
            mark: "",
            is_zugzwang: false,
            is_final,
            mate: None,
            changes,
        });
        line.push((depth, after));
    }

    pub(super) fn amend_last(&self, amend: impl FnOnce(&mut ListedMove)) {
        self.written().moves.last_mut().map(amend);
    }
}

impl Playback {
    /// Whether its solutions are keys with variations, as in a directmate, and not single lines.
    pub fn has_keys(&self) -> bool {
        self.solver().shape().has_keys()
    }

    /// As much of a key's play as a moment's work finds, which is the same on every machine.
    pub fn brief_variations(&self, key: &str, most_moves: usize) -> Variations {
        self.variations_within(Phase::Key(key), most_moves, Duration::from_millis(100))
    }

    /// As much of a phase as is found with the work that takes about `time`. The work is counted, and
    /// not timed, so the result is the same on every machine.
    pub fn variations_within(&self, phase: Phase, most_moves: usize, time: Duration) -> Variations {
        let mut budget = Budget::default();
        budget.hard.work = Some((Allowance::SECOND as f64 * time.as_secs_f64()) as u64);
        self.variations(phase, most_moves, &Memory::modest(), budget)
    }

    /// Searches the play of one phase, until it has `most_moves` or the budget has run out. The
    /// calling thread needs a stack of [`crate::STACK_BYTES`] for a long stipulation.
    pub fn variations(
        &self,
        phase: Phase,
        most_moves: usize,
        memory: &Memory,
        budget: Budget,
    ) -> Variations {
        let line = vec![(0, self.start_of_play())];
        let transcript = Transcript { written: Written { moves: vec![], line }.into(), most_moves };
        let variations = phase != Phase::BareTries;
        let listing = ListingContext {
            options: &Options { variations, refutations: 1, ..Options::default() },
            language: self.language(),
            threads: 1,
            memory,
            budget,
            transcript: Some(&transcript),
        };
        let is_whole = self.transcribe(phase, &listing).is_ok();
        let mut moves = std::mem::take(&mut transcript.written().moves);
        // A line that was cut off would look like a defence without an answer.
        let ends_line = |it: &ListedMove| match phase {
            Phase::Tries | Phase::BareTries => it.mark == "!",
            _ => it.is_final || it.depth == 1,
        };
        while !is_whole && moves.pop_if(|it| !ends_line(it)).is_some() {}
        Variations { moves, is_whole }
    }

    fn transcribe(&self, phase: Phase, listing: &ListingContext) -> Result<(), Shortage> {
        let write = |section| write_section(self.solver(), section, listing);
        match phase {
            _ if !self.has_keys() => {}
            Phase::SetPlay => _ = write(Section::SetPlay)?,
            Phase::Tries | Phase::BareTries => _ = write(Section::Tries)?,
            // A report does not say how long a key is, so the shortest length is looked for.
            Phase::Key(key) => {
                for stage in self.solver().shape().stages() {
                    if let Some(id) = self.first_move(stage, key)
                        && !write(Section::ClaimedKey(id, stage))?.is_empty()
                    {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Task;

    const MORPHY: &str = "Pieces White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 Stip #2";

    fn listed(commands: &str, phase: Phase, most_moves: usize) -> Variations {
        let task: Task = format!("Begin {commands} End").parse().unwrap();
        let playback = Playback::of(&task.to_string()).unwrap();
        playback.variations(phase, most_moves, &Memory::modest(), Budget::default())
    }

    fn outline(commands: &str, phase: Phase) -> String {
        let Variations { moves, is_whole } = listed(commands, phase, usize::MAX);
        assert!(is_whole);
        let word = |it: &ListedMove| {
            format!("{}:{}{}{}", it.depth, it.text, it.mark, if it.is_zugzwang { "zz" } else { "" })
        };
        moves.iter().map(word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_twomover_has_its_key_set_play_and_tries() {
        let key = outline(MORPHY, Phase::Key("1.Ra1-a6"));
        assert!(
            key.starts_with("1:Ra6!zz 2:Bh2 3:Rxa7#") && key.ends_with("2:bxa6 3:b7#"),
            "{key}"
        );
        assert!(outline(MORPHY, Phase::SetPlay).starts_with("2:Bh2 3:Rxa7# 2:Bg3"));
        assert!(outline(MORPHY, Phase::Tries).ends_with("2:a6! 1:Rxa7+? 2:Bxa7!"));
    }

    #[test]
    fn bare_tries_have_only_their_refutations() {
        assert_eq!(outline(MORPHY, Phase::BareTries), "1:Ra5? 2:a6! 1:Rxa7+? 2:Bxa7!");
    }

    #[test]
    fn a_move_that_is_no_key_has_no_play() {
        assert_eq!(outline(MORPHY, Phase::Key("1.Ra1-a5")), "");
        assert_eq!(outline(MORPHY, Phase::Key("nonsense")), "");
        assert_eq!(outline("Pieces White Ka1 Black Kh8 Stip h#2", Phase::Tries), "");
    }

    #[test]
    fn a_short_key_is_listed_at_its_own_length() {
        let problem = "Pieces White Kb6 Rh1 Black Ka8 Stip #3";
        assert_eq!(outline(problem, Phase::Key("1.Rh1-h8 #")), "1:Rh8#!");
    }

    #[test]
    fn the_general_search_lists_its_keys_too() {
        let problem = "Pieces White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 SStip white 3a[#]d{!+}";
        assert!(outline(problem, Phase::Key("1.Ra1-a6")).ends_with("2:bxa6 3:b7#"));
        assert_eq!(outline(problem, Phase::Key("1.Ra1-a5")), "");
    }

    #[test]
    fn a_threat_is_played_from_the_position_after_the_key() {
        let problem = "Pieces White Kc7 Rb2 Pa2 Black Ka8 Ph3 Stip #2 Cond Circe";
        let moves = listed(problem, Phase::Key("1.Rb2-b3"), 99).moves;
        assert_eq!((moves[1].depth, moves[1].text.as_str()), (3, "Ra3#"));
        let squares = moves[1].changes.iter().map(|(square, units)| (&**square, units.len()));
        assert_eq!(Vec::from_iter(squares), [("a3", 1), ("b3", 0)]);
    }

    #[test]
    fn a_square_that_a_unit_leaves_and_an_imitator_enters_changes_once() {
        let problem = "Pieces White Ka1 Re3 Black Kh8 Stip ~1 Cond Imitator e4";
        let changes = listed(problem, Phase::Key("1.Re3-e2[Ie3]"), 9).moves.remove(0).changes;
        assert_eq!(Vec::from_iter(changes.iter().map(|(square, _)| square)), ["e2", "e3", "e4"]);
    }

    #[test]
    fn a_listing_that_is_cut_off_ends_with_a_whole_line() {
        let cut = listed(MORPHY, Phase::Key("1.Ra1-a6"), 4);
        assert_eq!((cut.is_whole, cut.moves.len()), (false, 3));
        assert_eq!(listed(MORPHY, Phase::Tries, 5).moves, []);

        let task: Task = "Begin Pieces White Ke1 Qd1 Black Ke5 Stip #40 End".parse().unwrap();
        let long = Playback::of(&task.to_string()).unwrap().brief_variations("1.Qd1-d2", 100);
        assert!(!long.is_whole);
    }
}
