//! A move with all its effects, as Popeye writes it: `Le4*d3=w[+wBf2]`.

use std::fmt::Display;

use crate::board::{Colour, Kind, Language, Square, Traits, Unit};
use crate::catalogue::{Attribute, Sign};
use crate::rules::{Event, Route};

impl Language {
    fn initial(self, colour: Colour) -> String {
        self.colour(colour)[..1].to_ascii_lowercase()
    }

    /// The initials of a unit's attributes, after an `n` if it is neutral.
    pub(crate) fn marks(self, unit: Unit) -> String {
        let unwritten = if unit.kind.is_king() { Traits::ROYAL } else { Traits::NONE };
        let written = Attribute::among(unit.traits - unwritten);
        let names = written.filter(|it| it.sign == Sign::Initials).map(|it| self.say(it.names));
        let initials = names.flat_map(str::chars).filter(char::is_ascii_uppercase);
        let neutral = (unit.colour == Colour::Neutral).then_some('n');
        neutral.into_iter().chain(initials).collect::<String>().to_ascii_lowercase()
    }

    fn marked(self, unit: Unit) -> String {
        self.marks(unit) + &unit.kind.code(self)
    }

    /// A plain pawn moves without its name.
    pub(super) fn mover(self, unit: Unit) -> String {
        let is_bare = unit.kind == Kind::PAWN && self.marks(unit).is_empty();
        if is_bare { String::new() } else { self.marked(unit) }
    }

    /// Such as `wKa1` or `nkGb4`.
    pub(super) fn standing(self, unit: Unit, on: impl Display) -> String {
        let colour = unit.colour.side().map(|_| self.initial(unit.colour)).unwrap_or_default();
        format!("{colour}{}{on}", self.marked(unit))
    }

    pub(crate) fn tell(self, events: &[Event]) -> String {
        let (mut text, mut is_open) = (String::new(), false);
        for (index, &event) in events.iter().enumerate() {
            let phrase = match (event, events.get(index + 1)) {
                // Popeye names a unit again only after an aside, and if it then changes its kind.
                (Event::Resumed(on), Some(Event::Became(_))) if is_open => format!("[{on}"),
                // After such a square, Popeye gives the new unit the marks that it is about to get.
                (Event::Became(_), Some(&Event::Marked(unit)))
                    if matches!(events[..index], [.., Event::Resumed(_)]) =>
                {
                    self.phrase(Event::Became(unit))
                }
                _ => self.phrase(event),
            };
            let is_no_aside = matches!(event, Event::Said(_) | Event::WentOn { .. });
            if phrase.starts_with('[') || is_no_aside {
                text += if is_open { "]" } else { "" };
                is_open = !is_no_aside && !phrase.ends_with(']');
            }
            text += &phrase;
        }
        text + if is_open { "]" } else { "" }
    }

    /// A bracket that it leaves open takes in what is then said of the same unit.
    fn phrase(self, event: Event) -> String {
        match event {
            Event::Moved { unit, route, victim, en_passant } => {
                format!("{}{}{}", self.mover(unit), route.from, onward(route, victim, en_passant))
            }
            Event::WentOn { route, victim, en_passant } => onward(route, victim, en_passant),
            Event::Castled { from, to, partner: None, .. } => {
                if to.file() < from.file() { "0-0-0" } else { "0-0" }.into()
            }
            Event::Castled { king, from, to, partner: Some((unit, corner, crossed)) } => {
                format!("{}{from}-{to}/{}-{crossed}", king.code(self), self.standing(unit, corner))
            }
            Event::Recalled { unit, from, to } => format!("[{}->{to}]", self.standing(unit, from)),
            Event::Swapped { one, other, is_aside } => {
                let [one, other] =
                    [one, other].map(|(kind, on)| format!("{}{on}", kind.code(self)));
                format!("{}{one}<->{other}", if is_aside { "[" } else { "" })
            }
            Event::Added { unit, on } => format!("[+{}", self.standing(unit, on)),
            Event::Removed { unit, on } => format!("[-{}", self.standing(unit, on)),
            Event::Returned { was, from, unit, on } => {
                let keeps_marks = was.colour == unit.colour && self.marks(was) == self.marks(unit);
                let changed = match (keeps_marks, was.kind == unit.kind) {
                    (true, true) => String::new(),
                    (true, false) => unit.kind.code(self),
                    (false, _) => self.marked(unit),
                };
                format!("[{}->{changed}{on}", self.standing(was, from))
            }
            Event::Promoted { on, kind, is_before_step } => {
                format!("[{on}={}{}", kind.code(self), if is_before_step { "]" } else { "" })
            }
            Event::Recoloured { colour, on: None } => format!("={}", self.initial(colour)),
            Event::Recoloured { colour, on: Some(on) } => format!("[{on}={}", self.initial(colour)),
            Event::Became(unit) => format!("={}", self.marked(unit)),
            Event::Retyped { unit, on } => format!("[{on}={}", self.marked(unit)),
            Event::Remarked { unit, on } => format!("[{on}={}", self.marks(unit)),
            Event::Realigned(unit) => {
                let side = unit.colour.side().map(|_| self.initial(unit.colour));
                format!("[={}{}", side.unwrap_or_default(), self.marks(unit))
            }
            Event::Resumed(_) => String::new(),
            Event::Marked(unit) => format!("={}", self.marks(unit)),
            Event::Phase(colour) => format!("={}h", self.initial(colour)),
            Event::Suffix(sign) => sign.into(),
            Event::Buried => "->v".into(),
            Event::Dropped { unit, on } => format!("{}@{on}", self.marked(unit)),
            Event::Stayed { unit, on } => format!("{}{on}", self.mover(unit)),
            Event::Flew { unit, from, to, captures } => {
                format!("{}{from}{}{to}", self.mover(unit), if captures { '*' } else { '-' })
            }
            Event::Named(kind) => kind.code(self),
            Event::Presumed { colour, on } => format!("[+{}TI{on}]", self.initial(colour)),
            Event::Revealed { unit, on } => {
                format!("[{on}={}{}]", self.initial(unit.colour), unit.kind.code(self))
            }
            Event::Worded(names) => format!(" {}", self.say(names)),
            Event::Said(signs) => signs.into(),
            Event::Hundredths(amount) => (f64::from(amount) / 100.0).to_string(),
            Event::At(square) => square.to_string(),
        }
    }
}

/// What follows the square of departure in a step, such as `*d3`.
fn onward(
    Route { from, start, to, .. }: Route,
    victim: Option<Square>,
    en_passant: bool,
) -> String {
    let start = if start == from { String::new() } else { format!("-{start}") };
    match victim {
        None => format!("{start}-{to}"),
        Some(victim) if victim == to => format!("{start}*{to}"),
        Some(_) if en_passant => format!("{start}*{to} ep."),
        Some(victim) => format!("{start}*{victim}-{to}"),
    }
}
