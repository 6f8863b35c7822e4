//! One game's tags and moves. The position is in `FEN`; the stipulation has no place of its own.

use galley_engine::{Refusal, quoted};

use crate::fields::{Field, Sheet, is_stipulation, names, states_stipulation};
use crate::formats::joined;

/// Where collections put the stipulation if they have no tag for it, the likeliest first.
const BORROWED_TAGS: [&str; 4] = ["termination", "black", "white", "event"];

/// The tags of `galley mark`, of the standard and of game servers that cannot bear on a problem.
const DESCRIPTIVE: [&str; 21] = [
    "galleyverdict",
    "galleyengine",
    "site",
    "round",
    "result",
    "setup",
    "plycount",
    "eco",
    "opening",
    "time",
    "timecontrol",
    "utcdate",
    "utctime",
    "eventdate",
    "sourcedate",
    "board",
    "link",
    "chapterurl",
    "timezone",
    "currentposition",
    "endtime",
];

struct Tag<'a> {
    name: &'a str,
    field: Field,
    value: String,
}

pub(in crate::formats) struct Game<'a> {
    /// Those that are filled in.
    tags: Vec<Tag<'a>>,
    pub(in crate::formats) moves: &'a str,
}

impl<'a> Game<'a> {
    pub(in crate::formats) fn parse(text: &'a str) -> Result<Game<'a>, Refusal> {
        let (mut tags, mut rest) = (vec![], text.trim_start());
        while rest.starts_with('[') {
            // People leave the quotes within a value unescaped, so it ends at `"]`.
            let tag = pattern!(r#"^\[\s*(\w+)\s+["“](.*?)["”]\s*\]"#).captures(rest);
            let row = || rest.lines().next().unwrap_or_default();
            let broken = || Refusal::invalid(format!("{} is no tag", quoted(row())));
            let (whole, [name, value]) = tag.ok_or_else(broken)?.extract();
            if !matches!(value.trim(), "" | "?" | "-") {
                let value = value.trim().replace("\\\"", "\"").replace("\\\\", "\\");
                tags.push(Tag { name, field: meaning(name), value });
            }
            rest = rest[whole.len()..].trim_start();
        }
        Ok(Game { tags, moves: rest })
    }

    /// The value of the first of these tags that the game has.
    fn tag(&self, names: &[&str]) -> Option<&str> {
        let find = |name: &&str| self.tags.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        names.iter().find_map(find).map(|tag| tag.value.as_str())
    }

    /// The one value of the tags that have this meaning.
    fn only(&self, field: Field, what: &str) -> Result<Option<&str>, Refusal> {
        let mut values = self.tags.iter().filter(|it| it.field == field).map(|it| &it.value);
        let first = values.next();
        match values.any(|other| Some(other) != first) {
            true => Err(Refusal::invalid(format!("the game has two {what}"))),
            false => Ok(first.map(String::as_str)),
        }
    }

    /// `notes` are the lines around the game that are about it.
    pub(super) fn enter(&self, notes: &[String], sheet: &mut Sheet) -> Result<(), Refusal> {
        self.enter_tags(None, sheet)?;
        let opening = pattern!(r"^(\s*(\{[^}]*\}|;[^\n]*))*").find(self.moves);
        let (opening, moves) = self.moves.split_at(opening.map_or(0, |it| it.end()));
        let comments = pattern!(r"\{([^}]*)\}|;([^\n]*)").captures_iter(opening);
        let comments = comments.map(|it| it.extract::<1>().1[0]);
        for comment in comments.chain(notes.iter().map(String::as_str)) {
            // Programs keep arrows and the mark of a diagram in brackets within a comment.
            let comment = pattern!(r"\[[%#][^\]]*\]").replace_all(comment, "");
            // Long comments are wrapped, so the end of a line does not end a sentence.
            let comment = comment.split_whitespace().collect::<Vec<_>>().join(" ");
            match sheet.record.stipulation.is_empty() && states_stipulation(&comment) {
                true => sheet.caption_in_prose(&comment)?,
                false => sheet.field(Field::Remark, "", &comment)?,
            }
        }
        sheet.aside(&moves.replace('\n', " "));
        sheet.game(self.moves);
        Ok(())
    }

    /// `fen` is the position, if the game's own is not to be used.
    pub(in crate::formats) fn enter_tags(
        &self,
        fen: Option<&str>,
        sheet: &mut Sheet,
    ) -> Result<(), Refusal> {
        self.enter_credits(sheet);
        let enter_fields = |sheet: &mut Sheet, is_due: fn(Field) -> bool| {
            let mut due = self.tags.iter().filter(|it| is_due(it.field));
            due.try_for_each(|it| sheet.field(it.field, it.name, &it.value))
        };
        enter_fields(sheet, |field| field == Field::Variant)?;
        self.enter_stipulation(sheet)?;
        let fen = fen.or(self.only(Field::Position, "positions")?);
        let rest = sheet.fen(fen.ok_or(Refusal::invalid("there is no position in a FEN tag"))?)?;
        sheet.particulars(rest)?;
        enter_fields(sheet, |field| field != Field::Variant)
    }

    fn enter_credits(&self, sheet: &mut Sheet) {
        let tag = |names: &[&str]| self.tag(names).unwrap_or_default();
        let plain = |name| Some(tag(&[name])).filter(|it| !is_stipulation(it)).unwrap_or_default();
        let credits = &mut sheet.record.credits;
        // Where Black's name is the stipulation, White's is the composer's.
        let composer = if plain("black").is_empty() { plain("white") } else { "" };
        credits.authors = names(self.tag(&["composer", "author"]).unwrap_or(composer));
        credits.id = tag(&["yacpdb", "pdb", "id", "problemid"]).into();
        let event = self.tag(&["source"]).unwrap_or(plain("event"));
        credits.source =
            joined([event, tag(&["site"]), tag(&["date"]).trim_end_matches(['?', '.'])]);
    }

    fn enter_stipulation(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        let own = self.only(Field::Stipulation, "stipulations")?;
        own.into_iter().try_for_each(|it| sheet.caption(it))?;
        for name in BORROWED_TAGS {
            let Some(value) = self.tag(&[name]) else { continue };
            // Collections number their games in `Event`.
            let may_be_number = name == "event" && value.starts_with('#');
            if !is_stipulation(value) {
                sheet.aside(value);
            } else if sheet.record.stipulation.is_empty() {
                sheet.caption_in_prose(value)?;
                if may_be_number {
                    sheet
                        .builder
                        .doubt(format!("the event {} may be a mere number", quoted(value)));
                }
            } else if may_be_number {
                sheet.aside(value);
                if own.is_none() && value != sheet.record.stipulation {
                    sheet.builder.doubt(format!("another tag says {}", quoted(value)));
                }
            } else {
                sheet.remark(value)?;
            }
        }
        Ok(())
    }
}

/// Some names mean other things as tags than as the columns of a table.
pub(super) fn meaning(tag: &str) -> Field {
    let name = tag.to_ascii_lowercase();
    let is_of_player = name.starts_with("white") || name.starts_with("black");
    if is_of_player || BORROWED_TAGS.contains(&&*name) || DESCRIPTIVE.contains(&&*name) {
        return Field::Descriptive;
    }
    match Field::named(tag) {
        Field::Position if name != "fen" => Field::Unknown,
        field => field,
    }
}
