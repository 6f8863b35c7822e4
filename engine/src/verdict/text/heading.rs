//! The headings of twins: `b)`, `+b)`, `(b)`, `[b]`, `B:`, `b.`, `б)`, and the PDB's `b2)`.

/// A heading's letter as it is written, in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Heading {
    letter: char,
    /// After `z` come `z1` and `z2`.
    digits: String,
}

/// Where a heading might start.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) starts_row: bool,
    /// A single letter stands before it, as in the abbreviation `л.с.` for a try.
    pub(super) follows_initial: bool,
    /// In battle play, `[a]` and `(B)` after a move name that move.
    pub(super) is_battle: bool,
}

const CYRILLIC: &str = "абвгдежз";
/// Cyrillic letters that were typed for the Latin ones that they resemble.
const LOOKALIKES: [(char, char); 4] = [('а', 'a'), ('в', 'b'), ('с', 'c'), ('е', 'e')];

impl Heading {
    /// The heading at the start of a text, and its length in bytes.
    pub(super) fn read(text: &str, place: Place) -> Option<(Heading, usize)> {
        let opener = text.chars().next().filter(|it| matches!(it, '(' | '[' | '+'));
        let mut rest = text[opener.map_or(0, char::len_utf8)..].chars();
        let letter = rest.next()?.to_lowercase().next()?;
        if !letter.is_ascii_lowercase() && !CYRILLIC.contains(letter) && letter != 'с' {
            return None;
        }
        let (digits, rest) = split_digits(rest.as_str());
        let closer = rest.chars().next()?;
        let after = &rest[closer.len_utf8()..];
        let next = after.trim_start_matches([' ', '\t']);
        let leads_to_line = next.starts_with("1.") || next.starts_with("1…");
        let is_well_placed = place.starts_row || !place.is_battle && leads_to_line;
        let is_heading = match (opener, closer) {
            (None | Some('+'), ')') => digits.is_empty() || letter == 'z' || place.starts_row,
            (Some('('), ')') | (Some('['), ']') => digits.is_empty() && is_well_placed,
            // Later letters are abbreviations, `a:b4` is a capture, and `B. Harley` is a composer.
            (None, ':' | '.') if digits.is_empty() && !('i'..='z').contains(&letter) => {
                let stands_alone = leads_to_line || after.starts_with(char::is_whitespace);
                let precedes_name =
                    text.starts_with(char::is_uppercase) && next.starts_with(char::is_uppercase);
                let is_initial = closer == '.' && (precedes_name || place.follows_initial);
                (is_well_placed || closer == ':' && leads_to_line) && stands_alone && !is_initial
            }
            _ => false,
        };
        let digits = if letter == 'z' { digits.into() } else { String::new() };
        is_heading.then_some((Heading { letter, digits }, text.len() - after.len()))
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()))
}

/// Turns the headings of one text into the labels of twins.
#[derive(Clone, Copy)]
pub(super) struct Lettering {
    /// The twins go by the Russian alphabet, whose third letter looks like a `B`.
    is_russian: bool,
}

impl Lettering {
    pub(super) fn of<'a>(mut headings: impl Iterator<Item = &'a Heading>) -> Lettering {
        Lettering { is_russian: headings.any(|heading| heading.letter == 'б') }
    }

    /// The twin's label, or `None` for `I)`, `V)` and `X)`, which number solutions unless they
    /// follow the twin before.
    pub(super) fn label(self, heading: &Heading, previous: Option<&str>) -> Option<String> {
        let by_order = CYRILLIC.chars().zip('a'..).find(|it| it.0 == heading.letter);
        let by_look = LOOKALIKES.into_iter().find(|it| it.0 == heading.letter);
        let latin = if self.is_russian { by_order.or(by_look) } else { by_look.or(by_order) };
        let letter = latin.map_or(heading.letter, |it| it.1);
        let is_numeral = [('i', "h"), ('v', "u"), ('x', "w")]
            .into_iter()
            .any(|(numeral, before)| letter == numeral && previous != Some(before));
        (!is_numeral).then(|| format!("{letter}{}", heading.digits))
    }
}
