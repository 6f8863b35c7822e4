//! Writes problems for LaTeX's `diagram` package.
//!
//! All that decides the play is printed, so that a reader of the page and Galley's own reader see the
//! same problem, even after the file has been edited. Each diagram is read back to make sure of that.

mod board;
mod escape;
pub(crate) mod sheet;
mod symbols;
#[cfg(test)]
mod tests;
mod twins;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use galley_engine::{Claim, Intention, PieceSymbol, Problem, Reading, Refusal, Spelling, quoted};

use self::board::Board;
use self::escape::{escaped, listing};
use self::symbols::Symbols;
use crate::ReadOptions;
use crate::formats::{SIGNS_OF_GALLEY, read_records};
use crate::unit::Unit;

/// These options concern only the way in which a solver works or prints.
const UNPRINTED_OPTIONS: &str = "Beep Defence Intelligent MatesIn1 MaxSolutions MaxTime MoveNumbers \
    NoBoard NoShortVariations NoThreat SetPlay StopOnShortSolutions SuppressGrid TrivialTriesAvoid \
    Variations WriteGrid";

/// Sets problems in type. A document is [`Typesetter::OPENING`], the code of any number of problems,
/// and [`Typesetter::CLOSING`].
#[derive(Debug, Default)]
pub struct Typesetter {
    /// The symbols and names that the user has chosen, by the piece's code.
    chosen: BTreeMap<String, PieceSymbol>,
}

/// What is printed with a problem. All of it is plain text, and any of it may be empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Annotations {
    /// The composers.
    pub authors: Vec<String>,
    /// The lines that name the publication.
    pub sources: Vec<String>,
    /// The distinctions that it has won.
    pub awards: Vec<String>,
    /// Titles and dedications.
    pub titles: Vec<String>,
    /// What a solver has printed as the solutions. Galley does not read it as the intention.
    pub listing: Option<String>,
    /// The solver did not come to the end.
    pub is_unfinished: bool,
}

/// One problem as LaTeX.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Typeset {
    /// Its diagram, or the two diagrams of `a=>b`.
    pub code: String,
    /// What the user should know of it.
    pub warnings: Vec<String>,
}

impl Annotations {
    /// The heading of a problem in Popeye's language.
    pub fn of(reading: &Reading) -> Annotations {
        Annotations {
            authors: reading.authors.clone(),
            sources: reading.origins.clone(),
            awards: reading.awards.clone(),
            titles: reading.titles.clone(),
            ..Annotations::default()
        }
    }
}

impl Typesetter {
    /// The start of a document. Without `\nocomputer`, the package marks each diagram C+ or C-.
    pub const OPENING: &str = "\\documentclass{article}\n\\usepackage[T1]{fontenc}\n\
        \\usepackage{diagram}\n\\nocomputer\n\\normalnames\n\\raggedright\n\n\
        \\begin{document}\n\\diagramxii\n\n";

    /// The end of a document, which prints the solutions.
    pub const CLOSING: &str = "\n\\putsol\n\\end{document}\n";

    /// Gives a piece its symbol and name in all later problems, unless the package lacks the symbol.
    pub fn define(&mut self, piece: &PieceSymbol) -> Result<(), Refusal> {
        if !symbols::exists(&piece.symbol) {
            return Err(Refusal::invalid(format!(
                "LaTeX's diagrams have no symbol {}; use K, D, T, L, S or B, perhaps turned by L, R \
                 or U, or else C, E or X",
                quoted(&piece.symbol)
            )));
        }
        self.chosen.insert(piece.code.clone(), piece.clone());
        Ok(())
    }

    /// Writes one problem. It gets no mark for a computer's test.
    pub fn typeset(&self, problem: &Problem, annotations: &Annotations) -> Typeset {
        self.set(problem, problem.count(), [&credits(annotations), &solution(annotations)])
    }

    /// The two texts are further lines for the start and for the end of the diagram.
    fn set(&self, problem: &Problem, count: Option<&str>, [opening, ending]: [&str; 2]) -> Typeset {
        let spellings = [problem.popeyes_spelling(), problem.spelling()];
        let symbols = Symbols::choose(&spellings[0], &self.chosen);
        let pages =
            spellings.each_ref().map(|spelling| Page { spelling, count, symbols: &symbols });
        let expected = Some(tasks(Ok(problem.clone())));
        let faithful = pages.iter().find(|page| read_back(&page.code("", "")) == expected);
        let mut warnings = symbols.warnings.clone();
        let mut ending = ending.to_owned();
        if faithful.is_none() {
            ending += &format!("  % {}.\n", SIGNS_OF_GALLEY.incomplete);
            warnings.push("Galley cannot read this problem back from its LaTeX".into());
        }
        let code = faithful.unwrap_or(&pages[0]).code(opening, &ending);
        Typeset { code, warnings }
    }
}

/// The searches that a problem calls for, or `None` if it is refused.
fn tasks(problem: Result<Problem, Refusal>) -> Option<Vec<String>> {
    let problem = problem.ok()?;
    // In Popeye's words, a list of squares is spelt in one way only.
    let claim = Claim::new(&problem.for_popeye().unwrap_or(problem), &Intention::default()).ok()?;
    Some(claim.tasks().map(String::from).collect())
}

/// The tasks of the code's problem, if it is read as one record.
fn read_back(code: &str) -> Option<Option<Vec<String>>> {
    let mut problems = vec![];
    read_records("page.tex", &ReadOptions::default(), code.as_bytes(), |record, _| {
        problems.push(record.problem);
        ControlFlow::Continue(())
    });
    problems.pop().filter(|_| problems.is_empty()).map(tasks)
}

/// A line with a command and its items, or nothing if there is no item.
fn command(name: &str, items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().filter(|it| !it.is_empty()).collect();
    if items.is_empty() {
        String::new()
    } else {
        format!("  \\{name}{{{}}}\n", items.join(separator))
    }
}

fn credits(annotations: &Annotations) -> String {
    let Annotations { authors, sources, awards, titles, .. } = annotations;
    let fields =
        [("author", authors), ("source", sources), ("award", awards), ("dedication", titles)];
    let line = |(name, texts): (&str, &Vec<String>)| {
        let separator = if name == "author" { "; " } else { ", " };
        command(name, texts.iter().map(|it| escape::credit(it)), separator)
    };
    fields.map(line).concat()
}

fn solution(annotations: &Annotations) -> String {
    let Some(text) = &annotations.listing else { return String::new() };
    format!(
        "  % {}. Delete this line once the solution states the intention.\n  \\solution{{%\n{}  }}\n",
        SIGNS_OF_GALLEY.listing,
        listing(text, 4, annotations.is_unfinished)
    )
}

/// One way to print a problem.
struct Page<'a> {
    spelling: &'a Spelling,
    count: Option<&'a str>,
    symbols: &'a Symbols,
}

impl Page<'_> {
    /// `opening` and `ending` are further lines for the diagram.
    fn code(&self, opening: &str, ending: &str) -> String {
        let Page { spelling, symbols, .. } = self;
        let (origin, units) = (Unit::all(&spelling.origin), Unit::all(&spelling.pieces));
        let mut code = String::new();
        if !origin.is_empty() {
            let caption = command("stipulation", [SIGNS_OF_GALLEY.position_a.into()], "");
            code += &Board::new(&[], &origin).diagram(symbols, &[], ["", &caption, ""]);
        }
        let board = Board::new(&spelling.conditions, &units);
        let is_printed = |option: &&String| {
            UNPRINTED_OPTIONS.split(' ').all(|it| Some(it) != option.split(' ').next())
        };
        let rules = board.undrawn_rules().chain(spelling.options.iter().filter(is_printed));
        let caption = [
            command("stipulation", [self.stipulation()], ""),
            command("condition", rules.map(|it| escaped(it)), "; "),
            command("twins", twins::rows(spelling, symbols), "; "),
        ];
        let added = twins::pieces(spelling);
        code + &board.diagram(symbols, &added, [opening, &caption.concat(), ending])
    }

    fn stipulation(&self) -> String {
        let star = if self.spelling.options.iter().any(|it| it == "SetPlay") { "*" } else { "" };
        let count = match self.count {
            None => String::new(),
            Some("1") => " 1 solution".into(),
            Some(number) if number.parse::<u32>().is_ok() => format!(" {number} solutions"),
            Some(pattern) => format!(" {pattern}"),
        };
        // A star would be taken for a part of a structured stipulation.
        let gap = if self.spelling.stipulation.contains(' ') { " " } else { "" };
        escaped(&format!("{}{gap}{star}{count}", self.spelling.stipulation))
    }
}
