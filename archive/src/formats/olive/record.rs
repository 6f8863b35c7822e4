//! One Olive record, in either layout. They differ only in their bibliography.

use galley_engine::{ProblemBuilder, ProblemSize, Refusal, Rulebook, Spelling, quoted};

use super::tree::Node;
use crate::fields::{Field, Record, Sheet};
use crate::formats::joined;
use crate::unit::Unit;
use crate::{Credits, ReadOptions, StatedDiagram};

/// The fields that a verdict depends on.
const DECISIVE: [&str; 7] =
    ["algebraic", "stipulation", "options", "twins", "intended-solutions", "solution", "keywords"];

const DESCRIPTIVE: [&str; 17] = [
    "after",
    "ash",
    "authors",
    "award",
    "comments",
    "date",
    "distinction",
    "foreignids",
    "glyphs",
    "id",
    "legend",
    "reprints",
    "source",
    "source-id",
    "transliterations",
    "version-of",
    "versionists",
];

/// YACPDB works these out from the other fields.
const DERIVED: [&str; 3] = ["ash", "legend", "transliterations"];

/// The parts of a source that [`Credits`] holds.
const SOURCE: [&str; 4] = ["name", "issue", "problemid", "date"];

struct Fields<'a>(&'a [(String, Node)]);

pub(super) fn is_known(name: &str) -> bool {
    DECISIVE.iter().chain(&DESCRIPTIVE).any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a map that starts with this field is a record, and no source or date within one.
pub(super) fn may_start_with(name: &str) -> bool {
    is_known(name) && !["date", "comments"].contains(&name)
}

pub(super) fn read(root: &Node, line: u64, options: &ReadOptions) -> Record {
    match root.fields("a record") {
        Ok(fields) => {
            let sheet = Sheet::new(line, options, Rulebook::Popeye);
            let mut record = sheet.fill(|it| Fields(fields).enter(it));
            record.heed_comments();
            if record.problem.is_err() {
                record.salvaged = Fields(fields).diagram();
            }
            record
        }
        Err(refusal) => Record::refused(line, refusal),
    }
}

/// The record in Popeye's language, word for word as Olive passes it on.
pub(super) fn popeyes_commands(root: &Node, stipulation: &str) -> Result<String, Refusal> {
    let fields = Fields(root.fields("a record")?);
    let mut commands = vec![format!("Stipulation {stipulation}")];
    let mut conditions = vec![];
    for item in fields.scalars("options") {
        let as_option = format!("Option {item}");
        if item.to_lowercase().starts_with("totalinvisible") {
            commands.push(format!("Pieces {item}"));
        } else if Spelling::of_commands(&format!("Stipulation #1 {as_option}")).is_some() {
            commands.push(as_option);
        } else {
            conditions.push(item);
        }
    }
    commands.push(format!("Condition {}", conditions.join(" ")));
    for (colour, units) in fields.map("algebraic")? {
        commands.extend(units.scalars().iter().map(|unit| format!("Pieces {colour} {unit}")));
    }
    let mut twins: Vec<_> = fields.map("twins")?.iter().collect();
    twins.sort_by_key(|(label, _)| (label.len(), label));
    for (label, twin) in twins {
        let command = if label == "a" { "ZeroPosition" } else { "Twin" };
        commands.push(format!("{command} {}", twin.text("a twin")?));
    }
    Ok(commands.join("\n"))
}

/// Olive's dialogue gives `Sentinelles` the number for a limit even if no limit is chosen. Popeye
/// reports that number as an error, and goes on.
fn without_idle_number(option: &str) -> &str {
    let is_idle = option.starts_with("Sentinelles ") && !option.to_lowercase().contains(" max");
    if is_idle { option.trim_end_matches(|c: char| c.is_ascii_digit()) } else { option }
}

impl<'a> Fields<'a> {
    fn field(&self, name: &str) -> Option<&'a Node> {
        self.0.iter().find(|(field, _)| field == name).map(|(_, node)| node)
    }

    fn text(&self, name: &str) -> Result<&'a str, Refusal> {
        self.field(name).map_or(Ok(""), |node| node.text(&quoted(name)))
    }

    fn items(&self, name: &str) -> &'a [Node] {
        self.field(name).map_or(&[], Node::items)
    }

    fn map(&self, name: &str) -> Result<&'a [(String, Node)], Refusal> {
        self.field(name).map_or(Ok(&[]), |node| node.fields(&quoted(name)))
    }

    fn scalars(&self, name: &str) -> Vec<&'a str> {
        self.field(name).map(Node::scalars).unwrap_or_default()
    }

    fn unknown_fields(&self) -> impl Iterator<Item = &'a (String, Node)> {
        self.0.iter().filter(|(name, _)| !is_known(name))
    }

    fn credits(&self) -> Credits {
        let source = self.field("source").and_then(|node| node.fields("").ok()).map(Fields);
        let parts = match &source {
            Some(source) => SOURCE.map(|it| source.scalars(it)),
            None => ["source", "source-id", "date", ""].map(|it| self.scalars(it)),
        };
        Credits {
            id: self.scalars("id").concat(),
            authors: self.scalars("authors").into_iter().map(String::from).collect(),
            source: joined(parts.concat()),
        }
    }

    /// The diagram in the record's own words, unless some item is no unit on a square.
    fn diagram(&self) -> Option<StatedDiagram> {
        let mut units = vec![];
        for (side, items) in self.map("algebraic").ok()? {
            let colours = ["White", "Black", "Neutral"];
            let colour = colours.into_iter().find(|it| it.eq_ignore_ascii_case(side))?;
            for item in items.scalars() {
                units.push(Unit::parse(colour, item)?);
            }
        }
        StatedDiagram::new(units, self.scalars("options").into_iter().map(String::from).collect())
    }

    /// The bibliography that the credits leave out.
    fn extras(&self) -> Vec<(String, String)> {
        let source = self.map("source").unwrap_or_default();
        let of_source = source.iter().filter(|(name, _)| !SOURCE.contains(&name.as_str()));
        let is_credit = |name: &str| {
            ["authors", "comments", "id", "source"].contains(&name)
                || source.is_empty() && ["date", "source-id"].contains(&name)
        };
        let others = self.0.iter().filter(|(name, _)| {
            DESCRIPTIVE.contains(&name.as_str())
                && !DERIVED.contains(&name.as_str())
                && !is_credit(name)
        });
        let extra = |(name, node): &(String, Node)| match name.as_str() {
            "award" | "distinction" => ("award".into(), joined(node.scalars())),
            _ => (name.clone(), node.flattened()),
        };
        of_source.chain(others).filter(|(_, node)| !node.is_empty()).map(extra).collect()
    }

    fn enter(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        let record = &mut sheet.record;
        record.stipulation = self.text("stipulation").unwrap_or_default().into();
        (record.credits, record.position) = (self.credits(), self.scalars("algebraic").join(" "));
        record.comments = self.scalars("comments").into_iter().map(String::from).collect();
        record.extras = self.extras();
        // These two are needed even if the problem cannot be searched, in order to convert it.
        record.intention.text = self.scalars("solution").join("\n");
        let count = self.scalars("intended-solutions").concat();
        record.extras.extend((!count.is_empty()).then(|| ("intended-solutions".into(), count)));
        self.scalars("keywords").into_iter().for_each(|it| sheet.keywords(it));

        self.check_field_names()?;
        self.stipulation(sheet)?;
        self.options(sheet)?;
        self.position(sheet)?;
        for (label, node) in self.map("twins")? {
            sheet.twin(label, node.text("a twin")?, node.line);
        }
        match self.text("intended-solutions")? {
            "" => {}
            count => sheet.builder.count(count)?,
        }
        self.items("solution").iter().try_for_each(|row| row.text("the solution").map(drop))?;
        sheet.aside_about_rules(&self.scalars("solution").join("\n"));
        self.check_legend(sheet);
        self.enter_unknown_fields(sheet)
    }

    /// A legend that was typed by hand may be all that tells of a fairy piece.
    fn check_legend(&self, sheet: &mut Sheet) {
        let legend = self.scalars("legend").join(" ");
        let sides = Fields(self.map("algebraic").unwrap_or_default());
        let mut units = ["white", "black"].into_iter().flat_map(|side| sides.scalars(side));
        let is_explained = |unit: &&str| {
            pattern!("^[KQRBSP][a-h][1-8]$").is_match(unit) && legend.contains(&unit[1..])
        };
        if let Some(unit) = units.find(is_explained) {
            sheet.not_understood(format!("the legend names the square of {}", quoted(unit)));
        }
    }

    /// The items are read together, since one may be an option of the condition before it.
    fn options(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        let items = self.items("options");
        let texts = items.iter().map(|item| item.text("an option"));
        let texts = texts.map(|text| text.map(without_idle_number));
        let texts = texts.collect::<Result<Vec<_>, _>>()?;
        sheet.rules(&texts.join("\n")).map_err(|refusal| {
            let is_sound_up_to = |&last: &usize| {
                let mut builder = ProblemBuilder::with_rulebook(sheet.record.rulebook);
                let text = texts[..=last].join("\n");
                ProblemSize::default().add(&text).is_ok()
                    && builder.options_or_conditions(&text).is_ok()
            };
            let culprit = Vec::from_iter(0..texts.len()).partition_point(is_sound_up_to);
            items.get(culprit).map_or(refusal.clone(), |item| refusal.on_line(item.line))
        })
    }

    /// A field that Olive does not have may still be one that a table or a PGN file would have.
    fn enter_unknown_fields(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        for (name, node) in self.unknown_fields().filter(|(_, node)| !node.is_empty()) {
            let (field, value) = (Field::named(name), node.flattened());
            match field {
                Field::Position | Field::Stipulation => sheet.not_understood(format!(
                    "the field {} on line {} may state another problem",
                    quoted(name),
                    node.line
                )),
                Field::Id | Field::Author | Field::Source => {
                    sheet.record.extras.push((name.clone(), value));
                }
                _ => sheet.field(field, name, &value).map_err(|it| it.on_line(node.line))?,
            }
            if field == Field::Unknown {
                sheet.note(format!("the field {} was not read", quoted(name)));
            }
        }
        Ok(())
    }

    /// A misspelt `twins` or `options` must not leave half a problem to be called sound.
    fn check_field_names(&self) -> Result<(), Refusal> {
        for (parent, node) in self.0 {
            if let Some((name, node)) = node.find(&["options", "twins", "intended-solutions"]) {
                let cause = format!("{} should not stand under {}", quoted(name), quoted(parent));
                return Err(Refusal::invalid(cause).on_line(node.line));
            }
        }
        for (name, node) in self.unknown_fields().filter(|(_, node)| !node.is_empty()) {
            if name.len() == 1 || ["white", "black", "neutral"].contains(&name.as_str()) {
                let cause =
                    format!("{} should be indented, under `twins` or `algebraic`", quoted(name));
                return Err(Refusal::invalid(cause).on_line(node.line));
            }
            let meant = match name.as_str() {
                "condition" | "conditions" | "fairy" => Some("options"),
                _ => DECISIVE.into_iter().find(|it| strsim::damerau_levenshtein(it, name) <= 2),
            };
            let refusal = match meant {
                Some(meant) => {
                    Refusal::invalid(format!("unknown field {}; is it `{meant}`?", quoted(name)))
                }
                None if name.contains("stipulation") => Refusal::not_verifiable(format!(
                    "the field {} sets a task of its own",
                    quoted(name)
                )),
                None => continue,
            };
            return Err(refusal.on_line(node.line));
        }
        Ok(())
    }

    fn stipulation(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        let Some(node) = self.field("stipulation") else { return Ok(()) };
        let outcome = match node.text("the stipulation")? {
            "" => Err(Refusal::invalid(
                "the stipulation is empty; `#2` needs quotes, or it is a comment",
            )),
            text => sheet.caption(text),
        };
        outcome.map_err(|refusal| refusal.on_line(node.line))
    }

    fn position(&self, sheet: &mut Sheet) -> Result<(), Refusal> {
        let node = self.field("algebraic").filter(|node| !node.is_empty());
        let node = node.ok_or(Refusal::invalid("there is no position in `algebraic`"))?;
        for (colour, units) in node.fields("`algebraic`")? {
            for unit in units.items() {
                let text = format!("{colour} {}", unit.text("a piece")?);
                sheet.pieces(&text).map_err(|refusal| refusal.on_line(unit.line))?;
            }
        }
        Ok(())
    }
}
