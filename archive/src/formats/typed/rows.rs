//! Cuts a typed text into rows, and tells what kind of thing each of them says. A line may hold
//! several rows, and a list may go on over several lines.

use regex_lite::Captures;
use unicode_normalization::UnicodeNormalization;

use super::lists::List;
use super::words;
use crate::fields::{Field, is_board, is_caption, is_like_stipulation, is_stipulation};

/// A longer line is taken for prose or for play, and is not searched for lists or captions.
pub(super) const LONGEST: usize = 4000;

pub(super) struct Row {
    pub(super) line: u64,
    pub(super) text: String,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Blank,
    List(List),
    /// Words that stand in a list's line, and are neither units nor anything else that is known.
    Stray,
    /// The same position once more, as a FEN.
    Fen,
    /// The stipulation, and perhaps conditions.
    Caption,
    /// A number of solutions, or of units.
    Count,
    /// Conditions or options.
    Rules,
    /// One or more twins with their letters.
    Twins,
    /// A part of the solution.
    Play,
    /// A field with its label, as in `Composer: ...`. The row's text is the field's value.
    Labelled(Field, String),
    /// The number of an entry, or a rule drawn between two.
    Divider,
    /// The end of a letter, such as `Best wishes`.
    Closing,
    Prose,
}

impl Row {
    pub(super) fn list(&self) -> Option<&List> {
        if let Kind::List(list) = &self.kind { Some(list) } else { None }
    }

    pub(super) fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Blank)
    }
}

/// Undoes what mail programs and word processors do to a line.
pub(super) fn tidy(line: &str) -> String {
    let plain = |sign: char| match sign {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{fe0e}' => None,
        '‐'..='―' | '−' => Some('-'),
        '\u{f0e0}' | '\u{f0e8}' | '⟶' | '➔' => Some('→'),
        _ => Some(sign),
    };
    let text: String = line.nfc().filter_map(plain).collect();
    let text = text.trim_start_matches(|sign: char| sign == '>' || sign.is_whitespace());
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.is_ascii() {
        return text;
    }
    let text = text.replace("п.п.", "пп");
    // Word draws `-->` with a sign of the font Wingdings, which it saves as `à`.
    let text = pattern!(r"(\d ?)à( ?[a-h]\d)").replace_all(&text, "$1→$2");
    let in_latin =
        |found: &Captures| found[0].replace('а', "a").replace('с', "c").replace('е', "e");
    let text = pattern!("[асе][1-8]").replace_all(&text, in_latin);
    let text = pattern!(r"(^| )[Нн]([#=]\d)").replace_all(&text, "${1}h$2");
    // Russians letter their twins in the order of their own alphabet.
    let latin_label = |found: &Captures| {
        let place = "абвгд".chars().position(|it| found[2].starts_with(it)).unwrap_or(0);
        format!("{}{})", &found[1], &"abcde"[place..=place])
    };
    pattern!(r"(^| )([а-д])\)").replace_all(&text, latin_label).into()
}

pub(super) fn of(lines: &[(u64, String)]) -> Vec<Row> {
    let mut lines: Vec<_> = lines.iter().map(|(line, text)| (*line, tidy(text))).collect();
    // Some programs put a blank line after every line. Only further ones then part paragraphs.
    if lines.windows(2).all(|pair| pair[0].1.is_empty() || pair[1].1.is_empty()) {
        lines.dedup_by(|blank, text| {
            blank.1.is_empty() && !text.1.is_empty() && blank.0 == text.0 + 1
        });
    }
    // A line may be wrapped between the `2` and the `solutions`.
    lines.dedup_by(|(_, next), (_, before)| {
        let is_wrapped = before.rsplit([' ', '(']).next().and_then(words::number).is_some()
            && pattern!(r"^([Ss]olutions|Lösungen|решени)[^:]*$").is_match(next);
        before.extend([" ", next].into_iter().filter(|_| is_wrapped));
        is_wrapped
    });
    let mut rows = Rows::default();
    for (line, text) in &lines {
        rows.line = *line;
        rows.add_line(text);
    }
    rows.all
}

#[derive(Default)]
struct Rows {
    all: Vec<Row>,
    line: u64,
}

/// Where the first numbered move of a text starts.
fn start_of_play(text: &str) -> Option<usize> {
    let play = pattern!(
        r"(^|[ (:])\d+ ?[.…][.… -]*([^ \d]{0,5}[a-h][1-8]|[^ \d]{1,3}[1-8][x:]?[a-h][1-8]|[0O]-[0O]|\w?~)"
    );
    let bare = pattern!(r"^1 [^ \d]{0,3}[a-h][1-8]");
    Some(play.find(text).or_else(|| bare.find(text))?.start())
}

pub(super) fn has_square(text: &str) -> bool {
    text.as_bytes().windows(2).any(|it| matches!(it, [b'a'..=b'h', b'1'..=b'8']))
}

impl Rows {
    fn push(&mut self, kind: Kind, text: &str) {
        self.all.push(Row { line: self.line, text: text.trim().into(), kind });
    }

    fn add_line(&mut self, mut text: &str) {
        if text.is_empty() {
            return self.push(Kind::Blank, "");
        } else if text.len() >= LONGEST {
            return self
                .push(if start_of_play(text).is_some() { Kind::Play } else { Kind::Prose }, text);
        }
        let mut is_after_list = false;
        let open = self.all.iter_mut().rev().enumerate().find(|(_, row)| !row.is_blank());
        if let Some((blanks, Row { kind: Kind::List(list), .. })) = open
            && (blanks == 0 || list.is_unfinished || list.lacks_squares())
            && list.goes_on_in(text)
        {
            (text, is_after_list) = (list.take(text), true);
        }
        while let Some((before, list, rest)) = List::find(text) {
            self.add_beside_list(before, is_after_list);
            self.push(Kind::List(list), "");
            (text, is_after_list) = (rest, true);
        }
        self.add_beside_list(text, is_after_list);
    }

    fn add_beside_list(&mut self, text: &str, is_after_list: bool) {
        let (text, start) = (text.trim_matches([' ', ',', ';']), self.all.len());
        if text.contains(|sign: char| sign.is_alphanumeric())
            || !is_after_list && !text.is_empty()
            || text == "="
        {
            self.add(text.trim_start_matches(|sign| is_after_list && "- ".contains(sign)));
        }
        if let Some(row @ Row { kind: Kind::Prose, .. }) =
            self.all.get_mut(start).filter(|_| is_after_list)
        {
            row.kind = Kind::Stray;
        }
    }

    fn follows(&self, is_wanted: fn(&Kind) -> bool) -> bool {
        self.all.last().is_some_and(|row| is_wanted(&row.kind))
    }

    fn add(&mut self, text: &str) {
        let play = start_of_play(text);
        if text.split(' ').any(is_board) {
            self.push(Kind::Fen, text);
        } else if pattern!(r"^([-=_*~ ]{3,}|((No|Nr|N°|№|Problem|Entry|Aufgabe|Problème|Задача)\.? ?)?\d{1,4}[.):]?)$").is_match(text) {
            self.push(Kind::Divider, text);
        } else if self.add_labelled(text, play.is_some()).is_none() {
            // The solution may follow the caption in its line.
            let heading = pattern!(r"( (a\)|(Solutions?|Key|Lösung(en)?|Решени[ея]):|[1I]\)))*[ :.]*$");
            let head = &text[..play.unwrap_or(text.len())];
            let head = &head[..heading.find(head).filter(|_| play.is_some()).map_or(head.len(), |it| it.start())];
            let is_known = self.add_particulars(head);
            let is_twin = self.follows(|it| matches!(it, Kind::Twins));
            let goes_on = has_square(text.split(' ').next().unwrap_or_default());
            match (is_known, play) {
                (true, None) => {}
                // The twin's letter also heads its solution, and its row is a part of that text.
                (true, Some(_)) => self.push(Kind::Play, text[head.len()..].trim_start_matches([' ', ':', '.'])),
                (false, Some(_)) => self.push(Kind::Play, text),
                (false, None) if goes_on && self.follows(|it| matches!(it, Kind::Play)) => self.push(Kind::Play, text),
                (false, None) if is_twin && (goes_on || has_square(text) && words::all_in(text).count() < 5) => {
                    self.push(Kind::Twins, text);
                }
                (false, None) if words::is_closing(text) => self.push(Kind::Closing, text),
                (false, None) => self.push(Kind::Prose, text),
            }
        }
    }

    fn add_labelled(&mut self, text: &str, has_play: bool) -> Option<()> {
        let (label, value) = text.split_once(':').filter(|(label, _)| label.len() < 60)?;
        let label = label.trim_matches(['*', '_', ' ']);
        let (field, value) =
            (Field::named(words::field_name(label)), value.trim_matches(['*', '_', ' ']));
        let is_count = pattern!(r"^[\d.;…+ ]+$").is_match(value);
        match field {
            _ if label.contains(|sign: char| sign.is_numeric() || "()#".contains(sign)) => {
                return None;
            }
            // These are a mail's headers, of which the date is no part of the problem's source.
            _ if pattern!("(?i)^(from|to|cc|date|sent|von|an|datum|gesendet|de|à)$")
                .is_match(label) => {}
            Field::Solution | Field::Count if is_count => self.push(Kind::Count, value),
            Field::Solution | Field::Cooks if has_play || value.is_empty() || has_square(value) => {
                self.push(Kind::Play, text)
            }
            Field::Stipulation | Field::Twins if self.add_particulars(value) => {}
            Field::Stipulation => self.push(Kind::Caption, value),
            Field::Unknown | Field::Position | Field::Moves | Field::Solution => return None,
            _ if value.is_empty() => self.push(Kind::Prose, text),
            _ => self.push(Kind::Labelled(field, label.into()), &words::without_russian(value)),
        }
        Some(())
    }

    /// Adds the rows of a text that is of the kind printed under a diagram, and tells whether it is.
    fn add_particulars(&mut self, text: &str) -> bool {
        let (counts, rest) = take_counts(text);
        let twins =
            pattern!(r"(^|[ ,;])\(?\+?[a-zA-Z]\)").find(&rest).map_or(rest.len(), |it| it.start());
        let (head, twins) =
            (words::without_russian(&rest[..twins]), rest[twins..].trim_matches([' ', ',', ';']));
        let head =
            pattern!(r"\(C\+\)|\bC\+|(?i:zero-? ?position|nullstellung):?").replace_all(&head, "");
        let head = pattern!(r" *[,;][ ,;]+|  +")
            .replace_all(head.trim_matches([' ', ',', ';', '.']), "\n");
        let is_rule = |row: &str| is_caption(row) || row.eq_ignore_ascii_case("duplex");
        let kind = match head.as_ref() {
            // A twin's letter before its solution says nothing of the twin.
            "" if counts.is_empty()
                && (twins.is_empty() && !text.contains("C+")
                    || twins.len() == 2 && text.len() == 2) =>
            {
                return false;
            }
            "" => None,
            _ if is_stipulation(&head) && crate::fields::states_stipulation(&head)
                || is_like_stipulation(&head) && !is_mere_sign(&head) =>
            {
                Some(Kind::Caption)
            }
            _ if head.lines().all(is_rule) => Some(Kind::Rules),
            _ => return false,
        };
        kind.into_iter().for_each(|kind| self.push(kind, &head));
        counts.iter().for_each(|count| self.push(Kind::Count, count));
        if !twins.is_empty() {
            self.push(Kind::Twins, twins);
        }
        true
    }
}

/// The `+` of `+ best wishes` and of `+ bPh7` is not the stipulation of a study.
fn is_mere_sign(text: &str) -> bool {
    pattern!(r"^[+=] +\w").is_match(text)
        && !pattern!(r"(?i)^. +(white|black) to|win|draw|remis").is_match(text)
}

/// The counts of solutions and of units in a text, and what is left without them.
fn take_counts(text: &str) -> (Vec<String>, String) {
    let count = pattern!(concat!(
        r"\(?([^ (,;]+) ?(?:(?i:solutions?|sols?|lösung(?:en)?|loesungen|lös|lsgn?)\b|реш(?:ени[еяй])?)\.?\)?|",
        r"(?:^| )(\(?\d\d?(?:[.;]\d\d?)+(?:\.\.\.|…)\)?|\(?\d\d?(?:[.;]\d\d?){2,}\)?|",
        r"[(\[]? ?\d\d? ?\+ ?\d\d?(?: ?\+ ?\d\d?)? ?[)\]]?)"
    ));
    // The dots of `2.1.1.1` are often left out.
    let with_dots = |found: &Captures| found[0].replace('1', ".1");
    let text = pattern!(r"\b[2-9]1{3,}\b").replace_all(text, with_dots);
    let mut counts = vec![];
    let rest = count.replace_all(&text, |found: &Captures| {
        let stated = match found.get(1) {
            Some(number) => words::number(number.as_str()).map(|it| it.to_string()),
            None => Some(found[2].replace(';', ".")),
        };
        let left = if stated.is_some() { " ".into() } else { found[0].to_owned() };
        counts.extend(stated);
        left
    });
    let rest = rest.into_owned();
    (counts, rest)
}
