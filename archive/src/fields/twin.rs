//! Twins as they are printed, in English or German, brought into Popeye's commands.

use galley_engine::{ProblemBuilder, Refusal, quoted};

use super::{Legend, Letters, prose, stipulation};

/// The letters of the twins that are written out. The diagram is `a`, unless it is a zero position.
pub(crate) fn labels(zero_position: bool) -> impl Iterator<Item = String> {
    let first = if zero_position { 'a' } else { 'b' };
    (first..='z').map(String::from).chain((1..).map(|it| format!("z{it}")))
}

/// The text before the first twin, and each twin's label and text.
pub(crate) fn split(text: &str) -> (&str, Vec<(String, String)>) {
    if !text.contains(')') {
        return (text, vec![]);
    }
    let heading = pattern!(r"(?:^|[\s;,])\(?(\+?)([a-zA-Z])\)");
    let headings =
        heading.captures_iter(text).filter_map(|it| Some((it.get(0)?, it.extract::<2>().1)));
    let headings: Vec<_> =
        headings.skip_while(|(_, [_, label])| !"abAB".contains(*label)).collect();
    let ends = headings.iter().skip(1).map(|(whole, _)| whole.start()).chain([text.len()]);
    let twins = headings.iter().zip(ends).map(|((whole, [plus, label]), end)| {
        let body =
            text[whole.end()..end].trim_matches(|c: char| c.is_whitespace() || ";,".contains(c));
        (label.to_string(), format!("{}{body}", if plus.is_empty() { "" } else { "Continued " }))
    });
    (&text[..headings.first().map_or(text.len(), |(whole, _)| whole.start())], twins.collect())
}

/// A twin in Popeye's words.
#[derive(Default)]
pub(super) struct Twin {
    pub(super) commands: String,
    /// The units that the printed text names, in the order in which the commands take them up.
    named: Vec<NamedUnit>,
    /// How it was read, if people also mean something else by it.
    pub(super) reading: Option<String>,
}

/// A unit as a twin names it, such as `wRe3`. Popeye's commands name only its square.
struct NamedUnit {
    text: String,
    square: String,
    /// `White`, `Black` or `Neutral`, if the text has a letter for that.
    colour: Option<&'static str>,
    /// Popeye's codes for the pieces that its letters may stand for.
    codes: Vec<String>,
}

impl NamedUnit {
    /// `is_german` tells that the words around it are German.
    fn parse(text: &str, legend: &Legend, is_german: bool) -> Option<NamedUnit> {
        let parts = pattern!(r"^([a-z]?)([A-Z]{1,2})([a-h][1-8])$").captures(text.trim())?;
        let (text, [colour, symbol, square]) = parts.extract();
        let own_legend = legend.colours.find(colour).filter(|_| !colour.is_empty());
        let index = own_legend.or(["w", "bs", "n"].iter().position(|it| it.contains(colour)));
        let colour_name = *["White", "Black", "Neutral"].get(index?)?;

        let white = legend.colours.get(..1).unwrap_or_default();
        let group = format!("{}{symbol}{square}", if colour.is_empty() { white } else { colour });
        let by_legend = legend.group(&group).ok().map(|it| code_of(&it).to_owned());
        // A twin is often written in other letters than its diagram. Only `B` and `R` have two
        // meanings, and those are taken as English unless the twin's own words are German.
        let alphabets = match is_german || colour == "s" {
            true => &[Letters::German, Letters::English][..],
            false => &[Letters::English, Letters::Fen, Letters::German, Letters::French],
        };
        let letter = symbol.parse::<char>().ok();
        let by_custom = alphabets.iter().find_map(|it| it.in_english(letter?)).map(String::from);
        let is_orthodox = by_custom.is_some() && "KQRBSP".contains(symbol);
        let fairy = (!is_orthodox).then(|| symbol.to_owned());
        Some(NamedUnit {
            text: text.into(),
            square: square.into(),
            colour: Some(colour_name).filter(|_| !colour.is_empty()),
            codes: [by_legend, by_custom, fairy].into_iter().flatten().collect(),
        })
    }

    fn fits(&self, colour: &str, item: &str) -> bool {
        self.colour.is_none_or(|it| it == colour) && self.codes.iter().any(|it| it == code_of(item))
    }
}

/// The `G` of `White Royal Gb2`.
fn code_of(item: &str) -> &str {
    let unit = item.rsplit(' ').next().unwrap_or_default();
    &unit[..pattern!("[a-h][1-8][A-H]?$").find(unit).map_or(unit.len(), |square| square.start())]
}

impl Twin {
    fn of(commands: String, named: impl IntoIterator<Item = NamedUnit>) -> Twin {
        Twin { commands, named: named.into_iter().collect(), reading: None }
    }

    /// Refuses a twin that names another unit than the one on its square: either the twin or the
    /// diagram has a misprint. The builder must hold the diagram and all earlier twins.
    pub(super) fn check_units(&self, builder: &ProblemBuilder) -> Result<(), Refusal> {
        if self.named.is_empty() {
            return Ok(());
        }
        let mut changed = builder.units_changed_by(&self.commands).into_iter();
        for named in &self.named {
            if let Some((colour, item)) = changed.find(|(_, item)| item.ends_with(&named.square))
                && !named.fits(colour, &item)
            {
                let (text, square) = (quoted(&named.text), &named.square);
                let cause =
                    format!("it names {text}, but the unit on {square} is {colour}'s {item}");
                return Err(Refusal::invalid(cause));
            }
        }
        Ok(())
    }
}

/// What cannot be translated is left as it is, for the builder to accept or to name the fault in.
pub(super) fn translate(text: &str, legend: &Legend, has_conditions: bool) -> Twin {
    let translated = || {
        let further = pattern!(r"(?i)^(continued|cont\.?|further|ferner|weiter)[\s:]+");
        let rest = further.replace(text, "");
        let mut commands = Vec::from_iter((rest.len() < text.len()).then(|| "Continued".into()));
        let (mut named, mut reading) = (vec![], None);
        for clause in pattern!(r"\s*(?:,\s|[;&\n]| und | and )\s*").split(&rest).map(str::trim) {
            let change = match is_popeyes(clause) {
                true => Twin::of(clause.into(), []),
                false => change(clause, legend, has_conditions)?,
            };
            commands.push(change.commands);
            named.extend(change.named);
            reading = reading.or(change.reading);
        }
        Some(Twin { commands: commands.join(" "), named, reading })
    };
    (!is_popeyes(text)).then(translated).flatten().unwrap_or_else(|| Twin::of(text.into(), []))
}

fn is_popeyes(text: &str) -> bool {
    ProblemBuilder::default().twin(text, false, 0).is_ok()
}

/// A unit is named with its letter, since `a1<->h1` may as well be a mirror, and `a1->a2` a shift.
fn change(text: &str, legend: &Legend, has_conditions: bool) -> Option<Twin> {
    let text = text.replace(['–', '−'], "-").replace('→', "->").replace('↔', "<->");
    let is_german = pattern!(r"\b(nach|tauschen|ohne|statt)\b").is_match(&text);
    let unit = |text: &str| NamedUnit::parse(text, legend, is_german);
    let around = |link: &regex_lite::Regex| {
        link.find(&text).map(|it| [&text[..it.start()], &text[it.end()..]])
    };
    if let Some(squares) = pattern!("^([a-h][1-8]) ?(=+>?) ?([a-h][1-8])$").captures(&text) {
        let (_, [from, sign, to]) = squares.extract();
        return board_moved(from, to, sign == "=");
    } else if let Some(parts) = pattern!(r"^(\w+) ?= ?([a-z]?)([A-Z]{1,2})$").captures(&text) {
        let (_, [old, colour, symbol]) = parts.extract();
        let colour = if colour.is_empty() { &old[..old.find(char::is_uppercase)?] } else { colour };
        let old = unit(old)?;
        let new = legend.group(&format!("{colour}{symbol}{}", old.square)).ok()?;
        return Some(Twin::of(format!("Remove {} Add {new}", old.square), [old]));
    } else if let Some([one, other]) = around(pattern!("<-+>?| tauschen mit | exchanged? with ")) {
        let (one, other) = (unit(one)?, unit(other)?);
        return Some(Twin::of(format!("Exchange {} {}", one.square, other.square), [one, other]));
    } else if let Some(["", removed]) = around(pattern!("^(-|ohne |without |sans )")) {
        if pattern!("^[a-h][1-8]$").is_match(removed) {
            return Some(Twin::of(format!("Remove {removed}"), []));
        }
        let removed = unit(removed)?;
        return Some(Twin::of(format!("Remove {}", removed.square), [removed]));
    } else if let Some([new, old]) = around(pattern!(" statt | instead of ")) {
        let (new, old) = (legend.group(new.trim()).ok()?, unit(old)?);
        return Some(Twin::of(format!("Remove {} Add {new}", old.square), [old]));
    } else if let Some([moved, to]) = around(pattern!("-+>?| nach | to "))
        && let Some(moved) = unit(moved)
    {
        let to = pattern!("^[a-h][1-8]$").find(to.trim())?.as_str();
        return Some(Twin::of(format!("Move {} {to}", moved.square), [moved]));
    }
    let added = pattern!(r"^(\+|mit |with )\s*").replace(&text, "");
    let commands = if let Ok(unit) = legend.group(&added) {
        format!("Add {unit}")
    } else if stipulation::is_stipulation(&text) {
        format!("Stipulation {}", stipulation::in_popeyes_words(&text).ok()?)
    } else if prose::has_condition(&text) && !has_conditions {
        // Beside the diagram's conditions, a twin's may be meant to join them or to replace them.
        format!("Condition {text}")
    } else {
        return None;
    };
    Some(Twin::of(commands, []))
}

/// `a1=h1` turns the board until one corner takes the place of the other, and `a1=b2` shifts it.
/// Without an arrow, some people name the new square first.
fn board_moved(from: &str, to: &str, lacks_arrow: bool) -> Option<Twin> {
    let corner = |square| ["a1", "h1", "h8", "a8"].iter().position(|it| *it == square);
    let (commands, what) = match corner(from).zip(corner(to)) {
        _ if from == to => return None,
        Some((from, to)) => (format!("Rotate {}", (to + 4 - from) % 4 * 90), "turning"),
        None => (format!("Shift {from} {to}"), "shifting"),
    };
    let reading = format!("`{from}={to}` was read as {what} the board so that {from} becomes {to}");
    let is_doubtful = lacks_arrow && commands != "Rotate 180";
    Some(Twin { commands, named: vec![], reading: is_doubtful.then_some(reading) })
}

/// Whether the text after a letter such as `b)` reads like a twin, and not like an item of a list.
pub(super) fn is_change(text: &str) -> bool {
    let with_colour = pattern!(r"\b[wbsn][A-Z]{1,2}[a-h][1-8]");
    let with_sign = pattern!(concat!(
        r"^([+–−-]|ohne |without |sans |mit )\s*[A-Z]*[a-h][1-8]|",
        r"[a-h][1-8]\s*(-+>|<-|→|↔|nach |to )"
    ));
    let alone = pattern!(r"(?i)^([A-Z]{1,2}[a-h][1-8]-[a-h][1-8]|diagramm?e?|black|duplex)\.?$");
    let verb = pattern!(r"(?i)^(rotate|mirror|shift|dreh|spiegel|verschieb|polish|black to )");
    [with_colour, with_sign, alone, verb].iter().any(|it| it.is_match(text))
        || is_popeyes(text)
        || stipulation::is_stipulation(text)
        || prose::has_condition(text)
}
