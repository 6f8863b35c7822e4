//! One Olive record, in either layout. They differ only in their bibliography.

use galley_engine::{Claim, Intention, ProblemBuilder, Refusal, Rulebook, quoted};

use super::keywords::Keywords;
use crate::Entry;
use crate::yaml::Node;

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

struct Record<'a>(&'a [(String, Node)]);

pub(super) fn read(root: &Node, line: u64, rulebook: Rulebook) -> Entry {
    let record = match root.fields("a record") {
        Ok(fields) => Record(fields),
        Err(refusal) => return Entry::new(line, Err(refusal)),
    };
    let unread =
        record.unknown_fields().map(|(name, _)| format!("the field {} was not read", quoted(name)));
    Entry {
        stipulation: record.text("stipulation").unwrap_or_default().into(),
        authors: record.texts("authors").into_iter().map(String::from).collect(),
        notes: unread.collect(),
        ..Entry::new(line, record.claim(rulebook))
    }
}

impl<'a> Record<'a> {
    fn field(&self, name: &str) -> Option<&'a Node> {
        self.0.iter().find(|(field, _)| field == name).map(|(_, node)| node)
    }

    fn text(&self, name: &str) -> Result<&'a str, Refusal> {
        self.field(name).map_or(Ok(""), |node| node.text(&quoted(name)))
    }

    fn items(&self, name: &str) -> &'a [Node] {
        self.field(name).map_or(&[], Node::items)
    }

    fn texts(&self, name: &str) -> Vec<&'a str> {
        self.items(name).iter().filter_map(|item| item.text(name).ok()).collect()
    }

    fn unknown_fields(&self) -> impl Iterator<Item = &'a (String, Node)> {
        let is_known = |name: &str| DECISIVE.contains(&name) || DESCRIPTIVE.contains(&name);
        self.0.iter().filter(move |(name, _)| !is_known(name))
    }

    fn claim(&self, rulebook: Rulebook) -> Result<Claim, Refusal> {
        let keywords = Keywords(
            self.texts("keywords")
                .into_iter()
                .flat_map(|it| it.split(','))
                .map(str::trim)
                .collect(),
        );
        keywords.check_verifiable()?;
        self.check_field_names()?;
        let mut builder = ProblemBuilder::with_rulebook(rulebook);
        self.stipulation(&mut builder)?;
        for option in self.items("options") {
            let text = option.text("an option")?;
            builder.options_or_conditions(text).map_err(|it| it.on_line(option.line))?;
        }
        self.position(&mut builder)?;
        self.twins(&mut builder)?;
        let problem = builder.build()?;
        keywords.check_declared(&problem)?;
        if keywords.say_duplex() && !self.texts("options").join(" ").to_lowercase().contains("dup")
        {
            return Err(Refusal::invalid("the keywords say `Duplex`, but the options do not"));
        }

        let mut intention = Intention::default();
        intention.count =
            Some(self.text("intended-solutions")?.into()).filter(|it: &String| !it.is_empty());
        let rows = self.items("solution").iter().map(|row| row.text("the solution"));
        intention.text = rows.collect::<Result<Vec<_>, _>>()?.join("\n");
        intention.labelled_unsound = keywords.say_unsound();
        Claim::new(&problem, &intention)
    }

    /// A misspelt `twins` or `options` must not leave half a problem to be called sound.
    fn check_field_names(&self) -> Result<(), Refusal> {
        for (name, node) in self.unknown_fields().filter(|(_, node)| !node.is_empty()) {
            let lower = name.to_lowercase();
            if lower.len() == 1 || ["white", "black", "neutral"].contains(&lower.as_str()) {
                let cause =
                    format!("{} should be indented, under `twins` or `algebraic`", quoted(name));
                return Err(Refusal::invalid(cause).on_line(node.line));
            }
            let meant = match lower.as_str() {
                "condition" | "conditions" | "fairy" => Some("options"),
                _ => DECISIVE.into_iter().find(|it| strsim::damerau_levenshtein(it, &lower) <= 2),
            };
            let refusal = match meant {
                Some(meant) => {
                    Refusal::invalid(format!("unknown field {}; is it `{meant}`?", quoted(name)))
                }
                None if lower.contains("stipulation") => Refusal::not_verifiable(format!(
                    "the field {} sets a task of its own",
                    quoted(name)
                )),
                None => continue,
            };
            return Err(refusal.on_line(node.line));
        }
        Ok(())
    }

    fn stipulation(&self, builder: &mut ProblemBuilder) -> Result<(), Refusal> {
        let Some(node) = self.field("stipulation") else { return Ok(()) };
        let text = node.text("the stipulation")?;
        let lower = text.to_lowercase();
        let (first, rest) = lower.split_once(' ').unwrap_or((&lower, ""));
        let outcome = if text.is_empty() {
            Err(Refusal::invalid("the stipulation is empty; `#2` needs quotes, or it is a comment"))
        } else if matches!(first, "+" | "=" | "win" | "draw") && !rest.starts_with(char::is_numeric)
        {
            Err(Refusal::not_verifiable("a study"))
        } else if let Some(length) = lower.strip_prefix("pg").or(lower.strip_prefix("spg")) {
            builder.stipulation(&format!("dia{length}"))
        } else {
            builder.stipulation(text).map_err(|refusal| match rest {
                "" => refusal,
                _ => Refusal::unsupported(format!("the stipulation {}", quoted(text))),
            })
        };
        outcome.map_err(|refusal| refusal.on_line(node.line))
    }

    fn position(&self, builder: &mut ProblemBuilder) -> Result<(), Refusal> {
        let node = self.field("algebraic").filter(|node| !node.is_empty());
        let node = node.ok_or(Refusal::invalid("there is no position in `algebraic`"))?;
        for (colour, units) in node.fields("`algebraic`")? {
            for unit in units.items() {
                let text = format!("{colour} {}", unit.text("a piece")?);
                builder.pieces(&text).map_err(|refusal| refusal.on_line(unit.line))?;
            }
        }
        Ok(())
    }

    /// A twin `a` makes the diagram a zero position, unless it only says that it is the diagram.
    fn twins(&self, builder: &mut ProblemBuilder) -> Result<(), Refusal> {
        let mut twins = vec![];
        for (label, node) in self.field("twins").map_or(Ok(&[][..]), |it| it.fields("`twins`"))? {
            let (label, text) = (label.to_lowercase(), node.text("a twin")?);
            if label != "a" || !text.eq_ignore_ascii_case("diagram") {
                twins.push((label, text, node.line));
            }
        }
        twins.sort_by_key(|(label, ..)| (label.len(), label.clone()));
        let first = if twins.first().is_some_and(|(label, ..)| label == "a") { 'a' } else { 'b' };
        let labels = (first..='z').map(String::from).chain((1..).map(|it| format!("z{it}")));
        for ((label, text, line), expected) in twins.into_iter().zip(labels) {
            if label != expected {
                let cause = format!("twin {} stands where twin {expected} should", quoted(&label));
                return Err(Refusal::invalid(cause).on_line(line));
            }
            builder.twin(text, label == "a", line).map_err(|mut refusal| {
                refusal.cause = format!("twin {label}: {}", refusal.cause);
                refusal.on_line(line)
            })?;
        }
        Ok(())
    }
}
