//! The catalogue as text, for `galley rules` and for the page in the docs.

mod choices;
mod glossary;
mod move_diagram;

pub use choices::{Choice, Choices, choices};
pub use glossary::{GlossaryRule, glossary};

use crate::board::{Kind, Language, Names};
use crate::catalogue::{ATTRIBUTES, Attribute, CATALOGUE, Entry, Group, Rulebook, Status, Takes};
use crate::popeye::{self, plain_spelling};
use crate::refusal::{Grounds, Refusal, quoted};
use crate::rules::fairy::walks::piece_code;

fn alphabetical() -> Vec<&'static Entry> {
    let mut entries: Vec<_> = CATALOGUE.iter().collect();
    entries.sort_by_key(|entry| entry.names[0].to_lowercase());
    entries
}

/// Every condition's keyword, with the first sentence of its rule, a line each.
pub fn list_rules() -> String {
    let line = |entry: &Entry| {
        let sentence = entry.rule.split_inclusive(". ").next().unwrap_or_default();
        format!("{:24}{}\n", entry.names[0], sentence.trim_end())
    };
    alphabetical().into_iter().map(line).collect()
}

/// Every piece, attribute and condition that `name` stands for, with its rule, in Markdown.
pub fn explain_rule(name: &str) -> Result<String, Refusal> {
    let is_named =
        |names: &Names| names.iter().any(|it| plain_spelling(it) == plain_spelling(name));
    let attributes = ATTRIBUTES.iter().filter(|it| is_named(&it.names));
    let mut sections = Vec::from_iter(piece_named(name).map(piece_section));
    sections.extend(attributes.map(attribute_section));
    match explain_conditions(name) {
        // A piece's name or code may also abbreviate a condition, which is then not meant.
        Ok(text) if piece_named(name).is_none() || popeye::condition_in(name).is_some() => {
            sections.push(text);
        }
        Err(refusal) if sections.is_empty() => return Err(nothing_named(name, refusal)),
        _ => {}
    }
    Ok(sections.join("\n"))
}

/// The English name of the piece with this English code, such as `grasshopper` for `G`.
pub fn piece_name(code: &str) -> Option<String> {
    Kind::parse(code, Language::English).map(Kind::name)
}

/// Finds a piece by its English code, or by its name in the singular or plural.
fn piece_named(name: &str) -> Option<Kind> {
    let name = name.trim();
    let code = piece_code(name).or_else(|| piece_code(name.strip_suffix('s')?));
    Kind::parse(code.as_deref().unwrap_or(name), Language::English)
}

/// The error for an unknown name. `refusal` says why it is no condition, but a piece or attribute
/// with a similar name is suggested first.
fn nothing_named(name: &str, refusal: Refusal) -> Refusal {
    let wanted = plain_spelling(name);
    let names = Kind::all().map(|(_, name)| name).chain(ATTRIBUTES.iter().map(|it| it.names[0]));
    let scored = names.map(|it| (strsim::damerau_levenshtein(&plain_spelling(it), &wanted), it));
    match scored.min().filter(|(distance, _)| *distance <= wanted.len() / 4) {
        _ if popeye::condition_in(name).is_some() => refusal,
        Some((_, near)) => {
            Refusal::invalid(format!("unknown name {}; is it `{near}`?", quoted(name)))
        }
        None if refusal.grounds == Grounds::Unsupported => {
            Refusal::unsupported(format!("a condition, attribute or piece {}", quoted(name)))
        }
        None => refusal,
    }
}

fn piece_section(kind: Kind) -> String {
    let [english, german, french] = Language::ALL.map(|it| kind.code(it));
    let diagram = move_diagram::draw(kind).map(|it| format!("```text\n{it}```\n\n"));
    format!(
        "### The {}\n\n{}\n\n{}- Code: `{english}` in English, `{german}` in German, `{french}` in French\n\
         - Example: `Pieces White {english}d4`\n",
        kind.name(),
        kind.description(),
        diagram.unwrap_or_default()
    )
}

fn attribute_section(attribute: &Attribute) -> String {
    let (name, rule, keywords) = (attribute.names[0], attribute.rule, spellings(attribute.names));
    format!(
        "### The attribute {name}\n\n{rule}\n\n- Keyword: {keywords}\n\
         - Example: `Pieces White {name} Gd4`\n"
    )
}

fn explain_conditions(name: &str) -> Result<String, Refusal> {
    let conditions = popeye::conditions_named(name)?;
    let sections: Vec<_> = conditions.as_list().iter().map(|it| section(it.entry)).collect();
    Ok(format!("`{}`\n\n{}", conditions.to_string().trim_start(), sections.join("\n")))
}

/// The reference of all conditions, attributes and pieces, in Markdown.
pub fn rules_page() -> String {
    let mut page = String::from(
        "# Rules\n\nThis page is the output of `galley rules --markdown`. Names stand in English, German and \
         French.\n[fairy.md](fairy.md) tells how conditions combine, and what rulebooks are.\n\n## Conditions\n",
    );
    page.extend(alphabetical().into_iter().map(|entry| format!("\n{}", section(entry))));
    page += "\n## Attributes\n\n| Attribute | Rule |\n| --- | --- |\n";
    page.extend(ATTRIBUTES.iter().map(|it| format!("| {} | {} |\n", spellings(it.names), it.rule)));
    page += "\n## Pieces\n\n`X/Y` is a hunter: it advances as X and retreats as Y. A (1,2) leap goes one \
             square one way and two\nthe other, as a knight does. `galley rules NAME` shows a \
             piece's move in a diagram.\n\n";
    page += "| Piece | English | German | French | Move |\n| --- | --- | --- | --- | --- |\n";
    for (kind, name) in Kind::all() {
        let codes = Language::ALL.map(|it| kind.code(it)).join(" | ");
        page += &format!("| {name} | {codes} | {} |\n", kind.description());
    }
    page
}

fn spellings(names: Names) -> String {
    let is_new = |&index: &usize| !names[..index].contains(&names[index]);
    (0..3).filter(is_new).map(|index| format!("`{}`", names[index])).collect::<Vec<_>>().join(" / ")
}

fn placeholder(takes: Takes) -> String {
    let name = match takes {
        Takes::Nothing => return String::new(),
        Takes::Numbers(1) => "number",
        Takes::Numbers(_) => "numbers",
        Takes::Kinds => "pieces",
        Takes::Squares => "squares",
        Takes::Unit => "unit",
        Takes::Words(name, _) | Takes::Text(name, _) => name,
    };
    format!(" {name}")
}

fn section(entry: &Entry) -> String {
    let keywords = spellings(entry.names) + &placeholder(entry.takes);
    let mut text = format!("### {}\n\n{}\n\n- Keyword: {keywords}\n", entry.names[0], entry.rule);
    match entry.status {
        Status::Solved => {}
        Status::Provisional(reading) => text += &format!("- Provisional: {reading}\n"),
        Status::NotVerifiable(reason) => text += &format!("- Not verifiable: {reason}\n"),
    }
    for &(names, meaning) in entry.aliases {
        text += &format!("- {} is `{meaning}`\n", spellings(names));
    }
    for (names, meaning) in entry.glossary_names() {
        let meaning = if meaning.is_empty() { entry.names[0] } else { meaning };
        text += &format!("- \"{}\" is `{meaning}`\n", names.replace('|', "\", \""));
    }
    if !entry.options.is_empty() {
        text += "\n| Options | Meaning | Default |\n| --- | --- | --- |\n";
        text.extend(entry.options.iter().map(row));
    }
    text
}

fn row(group: &Group) -> String {
    let words: Vec<_> = group
        .words
        .iter()
        .map(|it| format!("`{}`{}", it.names[0], placeholder(it.takes)))
        .collect();
    let default = match group.defaults {
        None => String::new(),
        Some([popeye, pdb]) if popeye == pdb => words[popeye].clone(),
        Some([popeye, pdb]) => {
            format!("{}: {}, {}: {}", Rulebook::Popeye, words[popeye], Rulebook::Pdb, words[pdb])
        }
    };
    format!("| {} | {} | {default} |\n", words.join(", "), group.about)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_and_attributes_are_explained_as_conditions_are() {
        for (name, expected) in [
            (
                "Grasshopper",
                "must hop over the first unit of either colour on its way, and lands right behind",
            ),
            ("Grashüpfer", "`G` in English"),
            ("nightriders", "along lines of (1,2) leaps"),
            ("PA", "### The pao"),
            ("R/B", "advances as the rook"),
            ("Royal", "in place of a king"),
            ("Half-neutral", "### The attribute HalfNeutral"),
            ("Transmuted Kings", "### TransmutedKings"),
            ("Kamikaze", "### The attribute Kamikaze"),
            ("Kamikaze", "### KamikazeChess"),
        ] {
            assert!(explain_rule(name).unwrap().contains(expected), "{name}");
        }
        for (kind, name) in Kind::all() {
            assert!(explain_rule(name).unwrap().contains(&piece_section(kind)), "{name}");
            assert!(kind.description().len() > 20, "{name}");
        }
    }

    #[test]
    fn an_unknown_name_gets_the_nearest() {
        for (name, cause) in [
            ("Grashopper", "is it `grasshopper`?"),
            ("Madrassi", "is it `Madrasi`?"),
            ("Quidditch", "a condition, attribute or piece"),
        ] {
            assert!(explain_rule(name).unwrap_err().cause.contains(cause), "{name}");
        }
    }
}
