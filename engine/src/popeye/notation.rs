//! Moves and numbered lines, as Popeye prints them.

use std::fmt::Write;

use crate::board::{Language, Side};
use crate::problem::Task;
use crate::rules::{Event, Goal, MoveRecord, MoveSummary, Route};

/// A move with the signs that follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Written {
    pub(crate) side: Side,
    pub(crate) record: MoveRecord,
    pub(crate) checks: bool,
    pub(crate) reaches: Option<Goal>,
    /// It is the first half move of a line that starts with `1...`, whatever the task's usual start.
    pub(crate) is_late: bool,
    /// The numbers start again with it.
    pub(crate) is_renumbered: bool,
}

impl Written {
    pub(crate) fn text(&self, language: Language) -> String {
        let mut text = language.tell(&self.record.events);
        let implied = matches!(
            self.reaches,
            Some(
                Goal::Mate
                    | Goal::Check
                    | Goal::MateOrStalemate
                    | Goal::DoubleMate
                    | Goal::CounterMate
            )
        );
        // Only a paralysed side can be stalemated in check.
        let is_stalemate = matches!(
            self.reaches,
            Some(Goal::Stalemate | Goal::DoubleStalemate | Goal::AutoStalemate)
        );
        if self.checks && !implied && !is_stalemate {
            text += " +";
        }
        match self.reaches {
            None | Some(Goal::AnyMove | Goal::Castling | Goal::EnPassant) => text,
            Some(goal) if goal.needs_origins() => text,
            Some(goal) => format!("{text} {}", goal.symbol()),
        }
    }

    /// The move in short algebraic, with its effects in brackets, such as `Rbxd2[+bSb8]+`. `legal`
    /// holds it and its rivals. A move that is no single step keeps all its squares.
    pub(crate) fn short(&self, legal: &[MoveSummary], language: Language) -> String {
        let events = &self.record.events;
        let long = language.tell(events);
        let shortened = self
            .short_step(legal, language)
            .and_then(|step| Some(step + long.strip_prefix(&language.tell(&events[..1]))?));
        let sign = match self.reaches {
            Some(
                goal @ (Goal::Mate | Goal::Stalemate | Goal::DoubleMate | Goal::DoubleStalemate),
            ) => goal.symbol().to_string(),
            _ if self.checks => "+".into(),
            _ => String::new(),
        };
        shortened.unwrap_or(long).trim().replace('*', "x") + &sign
    }

    fn short_step(&self, legal: &[MoveSummary], language: Language) -> Option<String> {
        let (&Event::Moved { unit, route, victim, en_passant }, effects) =
            self.record.events.split_first()?
        else {
            return None;
        };
        let Route { from, start, to, .. } = route;
        let goes_on =
            |it: &Event| matches!(it, Event::Moved { .. } | Event::WentOn { .. } | Event::Said(_));
        if start != from
            || victim.is_some_and(|it| it != to && !en_passant)
            || effects.iter().any(goes_on)
        {
            return None;
        }
        let is_rival = |it: &&MoveSummary| {
            it.piece == unit.kind && it.from != from && (it.to == to || it.victim == Some(to))
        };
        let rivals: Vec<_> = legal.iter().filter(is_rival).map(|it| it.from).collect();
        let (name, home) = (language.mover(unit), from.to_string());
        let is_alone_on_file = rivals.iter().all(|it| it.file() != from.file());
        let origin = if name.is_empty() {
            // A pawn is known by its file, unless a condition has given it another way to move.
            let is_usual = match victim {
                Some(_) => from.file().abs_diff(to.file()) == 1 && is_alone_on_file,
                None => from.file() == to.file() && rivals.is_empty(),
            };
            is_usual.then(|| &home[..usize::from(victim.is_some())])?
        } else if rivals.is_empty() {
            ""
        } else if is_alone_on_file {
            &home[..1]
        } else if rivals.iter().all(|it| it.rank() != from.rank()) {
            &home[1..]
        } else {
            &home
        };
        Some(format!("{name}{origin}{}{to}", if victim.is_some() { "x" } else { "" }))
    }
}

/// Puts the numbers between the half moves of a line, one half move at a time.
#[derive(Clone, Copy)]
pub(crate) struct Numbering {
    /// How many half moves are passed over before the first: one in `1...Kb1`.
    skipped: usize,
    /// The numbers start again after this many moves of introduction.
    introduction: usize,
    half_moves: usize,
    number: usize,
    /// The side before whose moves the numbers stand, once that is known.
    numbered: Option<Side>,
}

impl Numbering {
    pub(crate) fn of(task: &Task, stage: u16, skipped: usize) -> Numbering {
        let restarts = task.stipulation.restarts_numbers();
        let introduction = if restarts { task.schedule(stage).introduction } else { 0 };
        Numbering { skipped, introduction, half_moves: 0, number: skipped.min(1), numbered: None }
    }

    pub(crate) fn append(&mut self, line: &mut String, written: &Written, half_move: &str) {
        let side = written.side;
        if self.half_moves == 0 {
            if written.is_late && self.skipped == 0 {
                (self.skipped, self.number) = (1, 1);
            }
            line.push_str(["", "  1...", "  1...  ..."][self.skipped]);
            self.numbered = Some(if self.skipped == 1 { !side } else { side });
        } else {
            line.push(' ');
            if self.half_moves == self.introduction || written.is_renumbered {
                (self.number, self.numbered) = (0, Some(side));
            }
        }
        if self.numbered == Some(side) {
            self.number += 1;
            write!(line, "{:>3}.", self.number).expect("a string takes any text");
        }
        line.push_str(half_move);
        self.half_moves += 1;
    }
}

/// A line of a listing as reports have it.
pub(crate) fn single_spaced(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    for word in line.split_ascii_whitespace() {
        text.extend((!text.is_empty()).then_some(' '));
        text.push_str(word);
    }
    text
}
