//! Reads a file in Popeye's language, one problem at a time.

use std::sync::LazyLock;

use super::builder::ProblemBuilder;
use super::language::{BEGIN, COMMANDS, Command, TITLE, abbreviates};
use super::lexer::{Gap, Lexer};
use super::size::ProblemSize;
use super::{PieceSymbol, conditions, options, pieces, twins};
use crate::board::{Diagram, Language};
use crate::catalogue::Rulebook;
use crate::problem::{Problem, Twinning};
use crate::refusal::{Refusal, quoted};

/// The most bytes in a problem's remarks and other lines of free text.
const LONGEST_FREE_TEXT: usize = 1 << 20;

/// Yields the problems of a text in Popeye's language. A faulty one does not affect the next,
/// and each `BeginProblem` may choose another language, so files can be joined.
pub struct Reader<'a> {
    lexer: Lexer<'a>,
    /// The reader has passed a `NextProblem`, and not yet read the problem that follows it.
    announced: bool,
    usual_stipulation: Option<String>,
    has_size_limits: bool,
}

/// One problem of the input, or what is wrong with it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its stipulation, if that could be read.
    pub stipulation: String,
    /// The problem, or the first fault in it.
    pub problem: Result<Problem, Refusal>,
    /// The texts of its `Remark` commands.
    pub remarks: Vec<String>,
    /// Its `Author` lines.
    pub authors: Vec<String>,
    /// Its `Origin` lines.
    pub origins: Vec<String>,
    /// Its `Award` lines.
    pub awards: Vec<String>,
    /// Its `Title` lines.
    pub titles: Vec<String>,
    /// Its commands as they were typed, after `BeginProblem`. Very long ones are cut short.
    pub text: String,
    /// Notes on the places in it that Popeye is known to read in a surprising way.
    pub warnings: Vec<String>,
    /// The file that a `Protocol` command names. The engine writes no file.
    pub protocol: Option<String>,
    /// The file that a `LaTeX` command names.
    pub latex: Option<String>,
    /// What its `LaTeXPieces` commands define.
    pub latex_pieces: Vec<PieceSymbol>,
    pub(crate) language: Language,
    /// The problem as Popeye reads it, if its only fault is one that Popeye passes over.
    pub(crate) tolerated: Option<Problem>,
}

impl Reading {
    /// A problem from another format, which is to be solved with its variations. The lines of
    /// `heading` are printed above its diagram.
    pub fn of_record(
        line: u64,
        heading: Vec<String>,
        problem: Result<Problem, Refusal>,
    ) -> Reading {
        let problem = problem.map(|mut problem| {
            (problem.heading, problem.options.variations) = (heading, true);
            problem
        });
        let (remarks, authors, origins, awards, titles, text, warnings) = Default::default();
        Reading {
            line,
            stipulation: problem.as_ref().map(Problem::stipulation).unwrap_or_default(),
            problem,
            remarks,
            authors,
            origins,
            awards,
            titles,
            text,
            warnings,
            protocol: None,
            latex: None,
            latex_pieces: vec![],
            language: Language::English,
            tolerated: None,
        }
    }
}

/// The commands of one problem, as far as they have been read.
#[derive(Default)]
struct Draft {
    builder: ProblemBuilder,
    fault: Option<Refusal>,
    /// A fault after which reading has gone on as usual.
    flaw: Option<Refusal>,
    remarks: Vec<String>,
    protocol: Option<String>,
    latex: Option<String>,
    latex_pieces: Vec<PieceSymbol>,
    has_substance: bool,
    in_twin: bool,
    /// The problem's size so far. It is measured only if the reader has size limits.
    size: Option<ProblemSize>,
    /// The bytes in its lines of free text.
    free_text: usize,
}

impl<'a> Reader<'a> {
    /// Reads from these lines, asking for each only when it is needed.
    pub fn new(lines: impl Iterator<Item = String> + 'a) -> Reader<'a> {
        let lexer = Lexer::new(lines);
        Reader { lexer, announced: false, usual_stipulation: None, has_size_limits: false }
    }

    /// Refuses a problem that passes the limits of [`ProblemSize`], or has more than 1 MiB of free
    /// text. Without this, an endless problem takes endless memory.
    #[must_use]
    pub fn with_size_limits(self) -> Reader<'a> {
        Reader { has_size_limits: true, ..self }
    }

    /// Reads conditions by this rulebook, and not by Popeye's.
    #[must_use]
    pub fn with_rulebook(mut self, rulebook: Rulebook) -> Reader<'a> {
        self.lexer.rulebook = rulebook;
        self
    }

    /// Gives this stipulation to the problems that state none.
    #[must_use]
    pub fn with_stipulation(self, stipulation: Option<String>) -> Reader<'a> {
        Reader { usual_stipulation: stipulation, ..self }
    }

    /// Whether a line starts with a whole command, in any language, and so is no mere title.
    pub fn is_command(line: &str) -> bool {
        let word = line.split_whitespace().next().unwrap_or_default();
        COMMANDS.iter().flat_map(|(_, names)| names).any(|name| name.eq_ignore_ascii_case(word))
    }

    /// Whether this word, at the start of a file, opens a problem.
    pub fn opens_problem(word: &str) -> bool {
        opening(word).is_some()
    }

    /// Moves past the next `BeginProblem`. Any text before it, remarks aside, is a fault.
    fn open(&mut self, draft: &mut Draft) -> Option<u64> {
        loop {
            if draft.fault.is_some() {
                self.lexer.skip_until(may_be_command);
            }
            let word = self.lexer.peek()?;
            let line = self.lexer.line();
            if let Some(language) = opening(&word) {
                if draft.fault.is_none() {
                    self.lexer.take();
                    self.lexer.language = language;
                    self.announced = true;
                }
                return Some(line);
            }
            self.lexer.take();
            if Language::ALL.iter().any(|each| each.command(&word) == Some(Command::Remark)) {
                let remark = draft.take_free_text(&mut self.lexer);
                draft.remarks.extend(remark);
            } else {
                let cause = format!("expected BeginProblem, found {}", quoted(&word));
                draft.fault.get_or_insert(Refusal::invalid(cause).on_line(line));
            }
        }
    }

    /// Skips a line such as `g DU Grasshopper`, which gives a piece its symbol and name for LaTeX.
    /// Some files have such lines before their first command, where Popeye passes over them too.
    fn skip_piece_symbol(&mut self) -> bool {
        let [code, symbol, _name] = &self.lexer.words_on_line(4)[..] else { return false };
        let is_symbol = symbol.len() <= 2 && symbol.chars().all(|it| it.is_ascii_uppercase());
        let language = self.lexer.language;
        let is_piece = code.len() <= 2 && pieces::kind(language, code).is_ok();
        if !is_symbol || !is_piece || self.lexer.gap() != Gap::Line {
            return false;
        }
        let line = self.lexer.rest_of_line();
        self.lexer.warnings.push(format!("{} is ignored without `LaTeXPieces`", quoted(&line)));
        true
    }

    fn read_body(&mut self, draft: &mut Draft) {
        let unended = || Refusal::invalid("the problem does not end in EndProblem or NextProblem");
        self.announced = false;
        self.lexer.take_transcript();
        loop {
            if draft.fault.is_some() {
                self.lexer.skip_until(may_be_command);
            }
            let Some(word) = self.lexer.peek().filter(|word| !reopens(word)) else {
                if draft.has_substance {
                    draft.fault.get_or_insert(unended().on_line(self.lexer.line()));
                }
                return;
            };
            if !draft.has_substance && draft.fault.is_none() && self.skip_piece_symbol() {
                continue;
            }
            let command = if draft.fault.is_some() {
                Ok(self.lexer.take().and_then(|word| draft.landmark(self.lexer.language, &word)))
            } else {
                self.lexer.keyword(COMMANDS)
            };
            let outcome = match command {
                Ok(Some(ending @ (Command::End | Command::Next))) => {
                    self.announced = ending == Command::Next;
                    return;
                }
                Ok(Some(command)) => draft.obey(command, &mut self.lexer),
                Ok(None) if draft.fault.is_some() => Ok(()),
                Ok(None) => Err(Refusal::invalid(format!("unknown word {}", quoted(&word)))),
                Err(ambiguity) => Err(ambiguity),
            };
            if let Err(fault) = outcome {
                draft.has_substance = true;
                draft.fault.get_or_insert(fault.on_line(self.lexer.line()));
            }
        }
    }
}

fn opening(word: &str) -> Option<Language> {
    Language::ALL
        .into_iter()
        .find(|language| word.len() > 2 && abbreviates(word, language.say(BEGIN)))
}

/// A `BeginProblem` inside a problem means that a file which lacks its end was joined to another.
fn reopens(word: &str) -> bool {
    word.len() > 3 && opening(word).is_some()
}

/// A quick test that every command passes, in any language and however it is abbreviated.
fn may_be_command(word: &str) -> bool {
    fn start(word: &str) -> Option<[u8; 2]> {
        word.as_bytes().first_chunk::<2>().map(|pair| pair.map(|it| it.to_ascii_lowercase()))
    }
    static STARTS: LazyLock<Vec<[u8; 2]>> = LazyLock::new(|| {
        COMMANDS.iter().flat_map(|(_, names)| names).filter_map(|name| start(name)).collect()
    });
    start(word).is_none_or(|start| STARTS.contains(&start))
}

impl Draft {
    fn has_too_much_free_text(&self) -> bool {
        self.size.is_some() && self.free_text > LONGEST_FREE_TEXT
    }

    /// The rest of the line, unless there is no more room for it.
    fn take_free_text(&mut self, lexer: &mut Lexer) -> Option<String> {
        self.free_text = self.free_text.saturating_add(lexer.line_length());
        Some(lexer.rest_of_line()).filter(|_| !self.has_too_much_free_text())
    }

    /// Recognises the commands that still matter after a fault: those that end the problem, those
    /// whose free text might seem to, and the stipulation for the report. Short words are not
    /// trusted, since they may be piece codes or colours.
    fn landmark(&mut self, language: Language, word: &str) -> Option<Command> {
        let command = language.command(word).filter(|_| word.len() > 2)?;
        self.in_twin |= matches!(command, Command::Twin | Command::ZeroPosition);
        let also_means = |other| abbreviates(word, language.say(other));
        let matters = match command {
            Command::End | Command::Heading(_) | Command::Protocol | Command::Latex => true,
            Command::Next => !also_means(["White", "Weiss", "Blanc"]),
            Command::Remark => !(self.in_twin && also_means(["Remove", "entferne", "remplace"])),
            Command::Stipulation | Command::StructuredStipulation => !self.in_twin,
            _ => false,
        };
        matters.then_some(command)
    }

    /// A twin that cannot be read is kept with its fault, so that it costs no other.
    fn read_twin(&mut self, lexer: &mut Lexer, zero_position: bool) -> Result<(), Refusal> {
        self.in_twin = true;
        let (language, line) = (lexer.language, lexer.line());
        let is_unknown = |word: &str| language.command(word).is_none() && !reopens(word);
        let starts_badly = lexer
            .peek()
            .is_some_and(|word| is_unknown(&word) && !twins::is_change(language, &word));
        let (fault, readable) = match (twins::read(lexer), lexer.peek()) {
            (Ok(twinning), Some(word)) if is_unknown(&word) => {
                let fault = Refusal::invalid(format!("unknown word {}", quoted(&word)));
                (fault.on_line(lexer.line()), Some(twinning))
            }
            (Ok(twinning), _) => return self.builder.add_twin(twinning, zero_position),
            (Err(fault), _) => (
                fault.on_line(line),
                starts_badly.then(|| Twinning { line, ..Twinning::default() }),
            ),
        };
        while lexer.peek().is_some_and(|word| !self.ends_twin(language, &word)) {
            lexer.skip(1);
        }
        let (fault, before_unknown_word) = (Some(fault), readable.map(Box::new));
        let twinning = Twinning { line, fault, before_unknown_word, ..Twinning::default() };
        self.builder.add_twin(twinning, zero_position)
    }

    /// Pieces and options end a twin too. They show that a `NextProblem` is missing, and that the
    /// twins after them do not belong to this diagram.
    fn ends_twin(&mut self, language: Language, word: &str) -> bool {
        use Command::{Forsyth, GameArray, Option, Pieces, Twin, ZeroPosition};
        let command = language.command(word).filter(|_| word.len() > 2);
        matches!(command, Some(Twin | ZeroPosition | Pieces | Forsyth | GameArray | Option))
            || self.landmark(language, word).is_some()
            || reopens(word)
    }

    fn obey(&mut self, command: Command, lexer: &mut Lexer) -> Result<(), Refusal> {
        match command {
            Command::Remark => {
                let Some(remark) = self.take_free_text(lexer) else { return Ok(()) };
                if !self.in_twin {
                    self.builder.heed_remark(&remark);
                }
                self.remarks.push(remark);
            }
            Command::Heading(place) => {
                let Some(line) = self.take_free_text(lexer) else { return Ok(()) };
                if place == TITLE && !self.in_twin {
                    self.builder.heed_remark(&line);
                }
                self.builder.heading.push((place, line));
            }
            Command::Protocol => self.protocol = self.take_free_text(lexer),
            Command::Latex => self.latex = self.take_free_text(lexer),
            Command::LatexPieces => {
                while let Some(symbol) = PieceSymbol::read(lexer)? {
                    let named =
                        self.take_free_text(lexer).map(|name| PieceSymbol { name, ..symbol });
                    self.latex_pieces.extend(named);
                }
            }
            _ => {
                self.has_substance = true;
                return self.define_within_limits(command, lexer);
            }
        }
        Ok(())
    }

    fn define_within_limits(&mut self, command: Command, lexer: &mut Lexer) -> Result<(), Refusal> {
        if let Some(size) = &mut self.size {
            if matches!(command, Command::Twin | Command::ZeroPosition) {
                size.start_twin();
            }
            // The name counts too, since `InitialGameArray` places units without a further word.
            let mut named = COMMANDS.iter().filter(|(each, _)| *each == command);
            named.try_for_each(|(_, names)| size.add(names[0]))?;
        }
        lexer.size = self.size.take();
        let outcome = self.define(command, lexer);
        self.size = lexer.size.take();
        lexer.excess.take().map_or(outcome, Err)
    }

    fn define(&mut self, command: Command, lexer: &mut Lexer) -> Result<(), Refusal> {
        let builder = &mut self.builder;
        match command {
            Command::Twin => self.read_twin(lexer, false),
            Command::ZeroPosition => self.read_twin(lexer, true),
            _ if self.in_twin => {
                Err(Refusal::invalid("pieces and options must come before the first twin"))
            }
            Command::Pieces => pieces::read_lists(lexer).map(|it| builder.place(it)),
            Command::Forsyth => {
                let placement = pieces::read_flawed_forsyth(lexer, &mut self.flaw);
                self.flaw = self.flaw.take().map(|it| it.on_line(lexer.line()));
                placement.map(|it| builder.place(it))
            }
            Command::GameArray => {
                builder.place(Diagram::game_array().units().collect());
                Ok(())
            }
            Command::Stipulation | Command::StructuredStipulation => {
                builder.read_stipulation(lexer)
            }
            Command::Option => options::read(lexer, &mut builder.options),
            Command::Condition => conditions::read(lexer, &mut builder.conditions, false),
            _ => Err(Refusal::invalid("BeginProblem stands inside a problem")),
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Reading;

    fn next(&mut self) -> Option<Reading> {
        let builder = ProblemBuilder::with_rulebook(self.lexer.rulebook);
        let size = self.has_size_limits.then(ProblemSize::default);
        let mut draft = Draft { builder, size, ..Draft::default() };
        let mut line = 0;
        // An empty problem, as after a last `NextProblem`, is no entry.
        while !draft.has_substance && draft.fault.is_none() {
            if self.announced {
                self.lexer.peek();
                line = self.lexer.line();
            } else if let Some(opened) = self.open(&mut draft) {
                line = opened;
            } else if draft.fault.is_none() {
                return None;
            }
            match &draft.fault {
                Some(stray) => line = stray.line.unwrap_or(line),
                None => self.read_body(&mut draft),
            }
        }
        if draft.has_too_much_free_text() {
            draft.fault = Some(Refusal::invalid("the record is larger than the limit of 1 MiB"));
        }
        let Draft { mut builder, mut fault, flaw, remarks, protocol, latex, latex_pieces, .. } =
            draft;
        if let Some(usual) = &self.usual_stipulation
            && fault.is_none()
            && builder.stated_stipulation().is_empty()
        {
            fault = builder.stipulation(usual).err();
        }
        let stipulation = builder.stated_stipulation();
        let [authors, origins, awards, titles] = [0, 1, 2, TITLE].map(|wanted| {
            let lines = builder.heading.iter().filter(|(place, _)| *place == wanted);
            lines.map(|(_, line)| line.clone()).collect()
        });
        let mut warnings = std::mem::take(&mut self.lexer.warnings);
        if self.lexer.language == Language::English && builder.has_only_nightriders() {
            warnings.push("`N` is a nightrider in Popeye's language; a knight is `S`".into());
        }
        let problem =
            fault.map_or_else(|| builder.build(), Err).map_err(|fault| fault.on_line(line));
        let (problem, tolerated) = match flaw {
            Some(flaw) => (Err(flaw), problem.ok()),
            None => (problem, None),
        };
        let language = self.lexer.language;
        Some(Reading {
            line,
            stipulation,
            problem,
            remarks,
            authors,
            origins,
            awards,
            titles,
            text: self.lexer.take_transcript(),
            warnings,
            protocol,
            latex,
            latex_pieces,
            language,
            tolerated,
        })
    }
}
