//! A whole problem in Popeye's English, field by field, for writing it to a file.

use super::twins::{MIRROR, POLISH, ROTATE, SHIFT};
use super::wording;
use crate::board::{Cell, Diagram, Language, Side, Square, Unit};
use crate::catalogue::{Attribute, Conditions};
use crate::problem::{Change, Halves, Options, Problem, Rotation, Twinning};

/// The texts from which a [`super::ProblemBuilder`] with the default rulebook makes the problem.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Spelling {
    /// The units of position A, if the stipulation is `a=>b`.
    pub origin: Vec<(&'static str, Vec<String>)>,
    /// Each colour that has units, with items such as `Ka1` and `Royal Gb2`. A colour may
    /// come twice if units share a square.
    pub pieces: Vec<(&'static str, Vec<String>)>,
    /// The stipulation, such as `h#2.5`. A structured one starts with `white` or `black`, and Popeye
    /// wants it after `SStipulation`.
    pub stipulation: String,
    /// The options, each with its arguments.
    pub options: Vec<String>,
    /// The conditions, each with its options.
    pub conditions: Vec<String>,
    /// Whether the first twin is `a`, and the diagram is not solved.
    pub zero_position: bool,
    /// The commands of each twin.
    pub twins: Vec<String>,
    /// Why the record may have meant another problem, which none of the other fields can say.
    pub doubt: Option<String>,
    /// Where Popeye reports an input error for the right words, or plays them otherwise than Galley.
    pub complaints: Vec<String>,
}

/// A way to spell each of a problem's conditions.
type Words<'a> = &'a dyn Fn(&Conditions) -> Vec<String>;

impl Problem {
    /// Spells the problem out. If its rulebook is not Popeye's, the conditions get the options that
    /// make up the difference.
    pub fn spelling(&self) -> Spelling {
        self.spelling_with(&|conditions| conditions.spelt(self.rulebook))
    }

    /// Like [`Problem::spelling`], but with each condition in Popeye's words, such as
    /// `WhiteMaximummer` for `Maximummer White`. There are such words for all that
    /// [`Problem::for_popeye`] returns. As in Olive's records, `TotalInvisible` stands among the
    /// conditions.
    pub fn popeyes_spelling(&self) -> Spelling {
        self.spelling_with(&|conditions| wording::spelt(conditions, self.rulebook))
    }

    fn spelling_with(&self, words: Words) -> Spelling {
        Spelling {
            origin: self.origin.iter().flat_map(pieces).collect(),
            pieces: pieces(&self.diagram),
            stipulation: self.stipulation(),
            options: options(&self.options),
            conditions: words(&self.conditions),
            zero_position: self.zero_position,
            twins: self.twinnings.iter().map(|it| twin(it, words)).collect(),
            doubt: self.doubt.clone(),
            complaints: self.complaints(),
        }
    }

    fn complaints(&self) -> Vec<String> {
        let changes = self.twinnings.iter().flat_map(|it| &it.changes);
        let of_twins: Vec<_> = changes
            .filter_map(|it| if let Change::Conditions(others) = it { Some(others) } else { None })
            .collect();
        let all = of_twins.iter().copied().chain([&self.conditions]).flat_map(Conditions::given);
        let mut complaints: Vec<_> = all.filter_map(wording::complaint).collect();
        if of_twins.iter().any(|it| it.is_empty()) {
            let what = "a twin's `Condition` that names none";
            complaints.push(format!("Popeye reports {what} as an error, and then obeys it"));
        }
        complaints.dedup();
        complaints
    }
}

/// Writes a unit with its square, such as `Royal Gb2`.
pub(super) fn unit_on(unit: Unit, on: Cell) -> String {
    let attributes = Attribute::among(unit.traits);
    let words: String = attributes.flat_map(|it| [it.names[0], " "]).collect();
    format!("{words}{}{on}", unit.kind.code(Language::English))
}

/// Writes a keyword with its squares, such as `NoCastling a1h8`, unless there is no square.
pub(super) fn with_squares(
    option: &str,
    squares: impl IntoIterator<Item = Square>,
) -> Option<String> {
    let list: String = squares.into_iter().map(|square| square.to_string()).collect();
    (!list.is_empty()).then(|| format!("{option} {list}"))
}

pub(super) fn pieces(diagram: &Diagram) -> Vec<(&'static str, Vec<String>)> {
    let mut units: Vec<_> = diagram.units_from_below().collect();
    // Buried units stay in front and in their order, since a later unit covers an earlier one.
    units[diagram.buried().len()..].sort_by_key(|(_, unit)| (unit.colour as u8, unit.kind));
    let lists = units.chunk_by(|one, next| one.1.colour == next.1.colour).map(|own| {
        let items = own.iter().map(|&(on, unit)| unit_on(unit, on)).collect();
        (Language::English.colour(own[0].1.colour), items)
    });
    lists.collect()
}

fn options(options: &Options) -> Vec<String> {
    let flags = [
        (options.halves == Halves::Duplex, "Duplex"),
        (options.halves == Halves::HalfDuplex, "HalfDuplex"),
        (options.white_to_play, "WhiteToPlay"),
        (options.quodlibet, "Quodlibet"),
        (options.goal_is_end, "GoalIsEnd"),
        (options.post_key_play, "PostKeyPlay"),
        (options.may_lack_king[Side::White], "NoWk"),
        (options.may_lack_king[Side::Black], "NoBk"),
        (options.set_play, "SetPlay"),
        (options.variations, "Variations"),
        (options.no_threats, "NoThreat"),
        (options.no_short_variations, "NoShortVariations"),
        (options.mates_in_one, "MatesIn1"),
        (options.no_checking_tries, "TrivialTriesAvoid"),
        (options.no_board, "NoBoard"),
        (options.move_numbers, "MoveNumbers"),
        (options.stop_on_short, "StopOnShortSolutions"),
    ];
    let with_values = [
        with_squares("NoCastling", options.no_castling),
        with_squares("EnPassant", options.en_passant.iter().flat_map(|it| it.route())),
        (options.refutations > 0).then(|| format!("Defence {}", options.refutations)),
        options.max_seconds.map(|seconds| format!("MaxTime {seconds}")),
        options.max_solutions.map(|most| format!("MaxSolutions {most}")),
        options.restrictions.any().then(|| options.restrictions.to_string().trim().into()),
        (!options.move_range.is_whole()).then(|| options.move_range.to_string().trim().into()),
    ];
    let set = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name.into());
    let rules = options.rules.iter().map(ToString::to_string);
    set.chain(with_values.into_iter().flatten()).chain(rules).chain(options.idle.clone()).collect()
}

fn twin(twinning: &Twinning, words: Words) -> String {
    let mut changes: Vec<_> = twinning.changes.iter().collect();
    let is_conditions = |change: &&Change| matches!(change, Change::Conditions(_));
    // After `Condition`, Popeye takes these two commands for the beginnings of further conditions.
    let is_misread = |change: &Change| matches!(change, Change::Exchange(..) | Change::Mirror(_));
    if changes.iter().copied().skip_while(|it| !is_conditions(it)).any(is_misread) {
        changes.sort_by_key(is_conditions);
    }
    let continued = twinning.continued.then(|| "Continued".to_owned());
    let commands = changes.into_iter().filter_map(|it| change(it, words));
    continued.into_iter().chain(commands).collect::<Vec<_>>().join(" ")
}

/// Writes one change of a twin, or returns `None` if it follows from another.
fn change(change: &Change, words: Words) -> Option<String> {
    let english = Language::English;
    Some(match *change {
        Change::Move(from, to) => format!("Move {from} {to}"),
        Change::Exchange(one, other) => format!("Exchange {one} {other}"),
        Change::Remove(square) => format!("Remove {square}"),
        Change::Add(unit, on) => {
            format!("Add {} {}", english.colour(unit.colour), unit_on(unit, on))
        }
        Change::Substitute(old, new) => {
            format!("Substitute {} {}", old.code(english), new.code(english))
        }
        Change::Rotate(Rotation(turns)) => format!("{} {}", ROTATE[0], 90 * u16::from(turns)),
        Change::Mirror(mirror) => format!("{} {}", MIRROR[0], mirror.corners()),
        Change::Shift(from, to) => format!("{} {from} {to}", SHIFT[0]),
        Change::Polish => POLISH[0].into(),
        Change::Stipulation(stipulation) => format!("{} {stipulation}", stipulation.command()),
        Change::Conditions(ref others) => {
            [vec!["Condition".into()], words(others)].concat().join(" ")
        }
        Change::Imply(ref stated) if stated.entry.names[0] == "Invisibles" => {
            format!("Add {}", wording::words(stated)?)
        }
        Change::Imply(_) => return None,
    })
}
