//! A report as numbered diagrams, with the solutions after them.

use galley_engine::Spelling;

use super::escape::{escaped, listing};
use super::symbols::Symbols;
use super::{Annotations, Page, Typesetter, command, credits};
use crate::formats::SIGNS_OF_GALLEY;
use crate::report::SheetEntry;
use crate::unit::Unit;
use crate::{ReportLine, StatedDiagram};

pub(crate) fn opening(title: &str) -> String {
    let preamble = "\\usepackage[a4paper,margin=18mm]{geometry}\n\\nodiagnumbering\n\\lineskip=4mm\n\n\\begin{document}";
    let heading = format!("% {}\n\n", escaped(title));
    Typesetter::OPENING.replace("\n\\begin{document}", preamble) + &heading
}

pub(crate) const CLOSING: &str =
    "\n\\twocolumn\n\\lineskip=1pt\n\\section*{Solutions}\n\\putsol\n\\end{document}\n";

pub(crate) fn code(line: &ReportLine, entry: &SheetEntry) -> String {
    let annotations = Annotations {
        authors: entry.credits.authors.clone(),
        sources: vec![entry.credits.source.clone()],
        ..Annotations::default()
    };
    let opening = format!("  \\specialdiagnum{{{}}}\n{}", entry.number, credits(&annotations));
    // Beside any other verdict, the solution may have cooks that must not be read as intended.
    let mark = match entry.is_proved {
        true => "  \\showcomputer\\Co{+}\n".into(),
        false => format!("  % {}.\n", SIGNS_OF_GALLEY.listing),
    };
    // The package starts a row itself after the composer's name.
    let rows = listing(&entry.solution, 2, false)
        .replacen("\\solpar ", "", 1)
        .replace("\\textasciitilde{}", "$\\sim$");
    let ending = format!("{mark}  \\solution{{%\n{rows}    \\medskip\n  }}\n");
    match (line.stated_problem(), line.diagram.as_ref().filter(|it| !it.units.is_empty())) {
        (Some(problem), _) => {
            let count = Some(entry.count.as_str()).filter(|it| !it.is_empty());
            Typesetter::default().set(&problem, count, [&opening, &ending]).code
        }
        (None, Some(diagram)) => {
            unsearched(diagram, &line.heading.stipulation, [&opening, &ending])
        }
        (None, None) => {
            let cause = entry.solution.lines().next().unwrap_or_default();
            format!(
                "\\parbox[t]{{45mm}}{{\\small\\textbf{{{}}} has no diagram. {}}}\n\\hfill\n",
                entry.number,
                escaped(cause)
            )
        }
    }
}

/// A study, or a problem that Galley does not understand, is printed in its record's own words.
fn unsearched(diagram: &StatedDiagram, stipulation: &str, [opening, ending]: [&str; 2]) -> String {
    let mut spelling = Spelling::default();
    for unit in diagram.units.iter().filter_map(|it| Unit::of_words(it)) {
        spelling.pieces.push(unit.as_list());
    }
    (spelling.stipulation, spelling.conditions) = (stipulation.into(), diagram.conditions.clone());
    let symbols = Symbols::choose(&spelling, &Default::default());
    // Its twins are not known here, so the page must not be read as the whole problem.
    let ending = format!(
        "{ending}  % {}.\n{}",
        SIGNS_OF_GALLEY.incomplete,
        command("twins", diagram.twins.iter().map(|it| escaped(it)), "; ")
    );
    Page { spelling: &spelling, count: None, symbols: &symbols }.code(opening, &ending)
}
