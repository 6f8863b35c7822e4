//! The text of `\solution`, as the composer's intention.

use super::document::Diagram;
use super::position::Position;
use super::text;
use super::writer::{SIGNS_OF_GALLEY, Writer};
use crate::fields::Sheet;

pub(super) fn enter(diagram: &Diagram, writer: Writer, position: &Position, sheet: &mut Sheet) {
    if diagram.has_comment(SIGNS_OF_GALLEY.listing) {
        sheet.record.intention.has_no_place_for_count = true;
        return;
    }
    let texts = diagram.all("solution").map(|command| match writer {
        Writer::Popeye | Writer::Olive if !has_markup(command.code()) => {
            text::verbatim(command.code())
        }
        _ => without_numbering(&command.text()),
    });
    let text = texts.collect::<Vec<_>>().join("\n");
    // A figurine swallows the space after it, but after a promotion the next move follows.
    let text = pattern!(r"(=[a-z]*\\[a-z]+[A-Z]{1,2}) ").replace_all(&text, "$1  ");
    // The solution is read in English letters too. A fairy piece gets Popeye's code.
    let text = text::replace_figurines(&text, &sheet.legend, |colour, symbol| {
        let group = sheet.legend.group(&format!("{colour}{symbol}a1")).unwrap_or_default();
        let code = group.trim_end_matches("a1").rsplit(' ').next().unwrap_or_default();
        match code {
            "P" => "",
            "" => symbol,
            _ => code,
        }
        .into()
    });
    if writer == Writer::Olive
        && let Some(cause) = lost_option(diagram, &text, position, &sheet.record.stipulation)
    {
        sheet.builder.doubt(format!(
            "{cause}, and Olive's LaTeX leaves out the options that say who starts"
        ));
    }
    sheet.record.intention.text = text;
}

/// Whether the code has a command that neither Popeye nor Olive writes into a solution.
fn has_markup(code: &str) -> bool {
    let mut commands = pattern!(r"\\([a-zA-Z]+)").captures_iter(code);
    commands.any(|found| !["x", "to", "ra", "lra"].contains(&&found[1]))
        || code.replace("{\\x }", "").contains("\\x ")
}

/// PDB numbers its solutions as `1)`, `a1)` and, for set play, `*1)`.
fn without_numbering(text: &str) -> String {
    let text = pattern!(r"(?m)^\*?\d*\)\s*").replace_all(text, "");
    pattern!(r"(?m)^([a-y])\*?\d+\)").replace_all(&text, "$1)").into()
}

/// How the solution of the diagram shows that `WhiteToPlay` or `HalfDuplex` may have been lost.
fn lost_option(
    diagram: &Diagram,
    text: &str,
    position: &Position,
    stipulation: &str,
) -> Option<&'static str> {
    // With half a move or an introduction, the stipulation itself may let the other side start.
    if stipulation.contains(".5") || stipulation.contains("->") {
        return None;
    }
    let first_twin = pattern!(r"(?m)^\+?b\)").split(text).next()?;
    let start = pattern!(r"(?m)^1\. *(?<dots>\.\.+|…)? *(?:\w*?(?<from>[a-h][1-8])[-*x][a-h])?");
    let (late, in_time): (Vec<_>, Vec<_>) =
        start.captures_iter(first_twin).partition(|it| it.name("dots").is_some());
    if in_time.is_empty() {
        let is_helped = stipulation.starts_with(['h', 'H']);
        let cause = "every line of the solution starts with `1...`";
        return (is_helped && !late.is_empty()).then_some(cause);
    }
    let black_starts = pattern!("(?i)^(exact-)?(ser-)?h[^sr]").is_match(stipulation);
    let other_side = if black_starts { "White" } else { "Black" };
    let is_duplex = diagram.get("stipulation")?.code().contains("Duplex");
    let mut movers = in_time.iter().filter_map(|it| position.on(it.name("from")?.as_str()));
    (!is_duplex && movers.any(|unit| unit.colour == other_side))
        .then_some("the other side starts in the solution")
}
