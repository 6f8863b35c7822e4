//! A record while its fields are being entered.

use std::borrow::Cow;

use galley_engine::{ProblemBuilder, ProblemSize, Refusal, Rulebook, condition_in, quoted};
use regex_lite::Captures;

use super::fen::FenFacts;
use super::groups::Legend;
use super::keywords::Keywords;
use super::prose::{self, Prose};
use super::{Record, movetext, stipulation, twin, variant};
use crate::ReadOptions;
use crate::entry::MOST_ITEMS;

pub(crate) struct Sheet<'a> {
    pub(crate) record: Record,
    pub(crate) builder: ProblemBuilder,
    /// Of the pieces, rules and twins that the builder has been given.
    size: ProblemSize,
    /// How the pieces in its twins are written.
    pub(crate) legend: Legend,
    options: &'a ReadOptions,
    /// Labels, texts and lines. They are entered last, when the diagram's conditions are known.
    twins: Vec<(String, String, u64)>,
    /// The options and conditions that have been entered, as they were written.
    pub(super) declared_rules: Vec<String>,
    /// What the record's free text says. It is compared with the finished problem.
    pub(super) prose: Prose,
    pub(super) fen: FenFacts,
    /// A solution that is written as a game. Its numbers depend on the stipulation.
    game: Option<String>,
}

impl<'a> Sheet<'a> {
    /// `usual` is the format's rulebook, unless the user has chosen one.
    pub(crate) fn new(line: u64, options: &'a ReadOptions, usual: Rulebook) -> Sheet<'a> {
        let rulebook = options.rulebook.unwrap_or(usual);
        Sheet {
            record: Record { rulebook, ..Record::refused(line, Refusal::invalid("")) },
            builder: ProblemBuilder::with_rulebook(rulebook),
            size: ProblemSize::default(),
            legend: Legend::ENGLISH,
            options,
            twins: vec![],
            declared_rules: vec![],
            prose: Prose::default(),
            fen: FenFacts::default(),
            game: None,
        }
    }

    /// The record, once `fill` has entered its fields.
    pub(crate) fn fill(mut self, fill: impl FnOnce(&mut Self) -> Result<(), Refusal>) -> Record {
        let filled = fill(&mut self).and_then(|()| self.complete());
        let Sheet { mut record, builder, prose, .. } = self;
        let keywords = Keywords(&record.keywords);
        record.intention.labelled_unsound |= keywords.say_unsound();
        let built = keywords.check_verifiable().and(filled).and_then(|()| builder.build());
        record.problem = built.and_then(|problem| {
            keywords.check_declared(&problem)?;
            prose.compare(&problem, &mut record.intention)?;
            Ok(problem)
        });
        record
    }

    fn complete(&mut self) -> Result<(), Refusal> {
        if self.record.stipulation.is_empty() {
            let cause = "there is no stipulation; give one for such records with --stipulation, \
                         or in the box for it in the app";
            let usual = self.options.stipulation.as_ref().ok_or(Refusal::invalid(cause))?;
            self.caption(usual)?;
            self.doubt_usual_stipulation(usual);
        }
        self.doubt_count_in_title();
        self.enter_game()?;
        self.enter_solution_in_remark();
        if self.fen.denies_castling && pattern!("0-0|O-O").is_match(&self.record.intention.text) {
            self.builder.doubt("the FEN denies a castling, and the solution has one");
        }
        self.enter_chess960()?;
        // Neither a keyword nor a remark can say which twins it is about.
        if self.twins.iter().all(|(_, text, _)| !prose::has_condition(text)) {
            let boards = Keywords(&self.record.keywords).boards();
            boards.into_iter().try_for_each(|it| self.rules(it))?;
            self.obey_rules_in_remarks()?;
        }
        self.enter_twins()
    }

    fn enter_game(&mut self) -> Result<(), Refusal> {
        let Some(moves) = self.game.take() else { return Ok(()) };
        let stipulation = stipulation::normalised(&self.record.stipulation).unwrap_or_default();
        let solution = movetext::as_solution(&moves, &stipulation)?;
        self.record.intention.text += &solution.text;
        solution.doubt.into_iter().for_each(|cause| self.builder.doubt(cause));
        Ok(())
    }

    fn enter_twins(&mut self) -> Result<(), Refusal> {
        let mut twins = std::mem::take(&mut self.twins);
        // A twin `a` makes the diagram a zero position, unless it only says that it is the diagram.
        twins.retain(|(label, text, _)| {
            label != "a" || !pattern!("(?i)^diagramm?e?$").is_match(text)
        });
        twins.sort_by_key(|(label, ..)| (label.len(), label.clone()));
        let labels = twin::labels(twins.first().is_some_and(|(label, ..)| label == "a"));
        let has_conditions = !prose::conditions_of(&self.declared_rules).is_empty();
        for ((label, text, line), expected) in twins.into_iter().zip(labels) {
            if label != expected {
                let cause = format!("twin {} stands where twin {expected} should", quoted(&label));
                return Err(Refusal::invalid(cause).on_line(line));
            }
            self.size.start_twin();
            self.size.add(&text).map_err(|refusal| refusal.on_line(line))?;
            let twin = twin::translate(&text, &self.legend, has_conditions);
            twin.reading.iter().for_each(|reading| self.builder.doubt(reading));
            let entered = twin
                .check_units(&self.builder)
                .and_then(|()| self.builder.twin(&twin.commands, label == "a", line));
            if let Err(refusal) = entered {
                self.builder.unreadable_twin(refusal, label == "a", line)?;
            }
        }
        Ok(())
    }

    /// Adds a note to the record's line in the report, unless it is there already.
    pub(crate) fn note(&mut self, text: impl Into<String>) {
        let text = text.into();
        if self.record.notes.len() < MOST_ITEMS && !self.record.notes.contains(&text) {
            self.record.notes.push(text);
        }
    }

    /// Says what in the record may matter and could not be read. A C+ or C- is then `unclear`.
    pub(crate) fn not_understood(&mut self, cause: impl Into<String>) {
        self.record.intention.not_understood.get_or_insert(cause.into());
    }

    /// The stipulation in Popeye's spelling: the record's own, or else the user's.
    pub(crate) fn stipulation_so_far(&self) -> Option<String> {
        let own = Some(&self.record.stipulation).filter(|it| !it.is_empty());
        stipulation::normalised(own.or(self.options.stipulation.as_ref())?)
    }

    /// What is printed under a diagram: the stipulation, and perhaps count, conditions and twins.
    pub(crate) fn caption(&mut self, text: &str) -> Result<(), Refusal> {
        let (head, _) = twin::split(text);
        self.record.stipulation = head.trim().lines().next().unwrap_or_default().trim().into();
        let (stipulation, rest) = stipulation::split(text)?;
        self.builder.stipulation(&stipulation.words)?;
        stipulation.white_starts.into_iter().for_each(|it| self.builder.first_move(it));
        self.particulars(&rest).map_err(|refusal| match self.record.stipulation.split_once(' ') {
            Some((_, after)) if refusal.cause.contains(&quoted(first_word(after))) => {
                Refusal::unsupported(format!(
                    "the stipulation {}",
                    quoted(&self.record.stipulation)
                ))
            }
            _ => refusal,
        })
    }

    /// A caption in a place that is meant for free text, where further sentences may follow it.
    pub(crate) fn caption_in_prose(&mut self, text: &str) -> Result<(), Refusal> {
        let sentence = pattern!(r"[.!]\s+[^\d\s]|:\s|\s[-–—]\s|\sby\s|\s1\.+\s?[A-Za-z]");
        let ends = sentence.find_iter(text).take(3).map(|it| it.start());
        // The dots of `2.1...` end no sentence, and `#2 by Black` is one phrase.
        let is_whole = |(caption, rest): &(&str, &str)| {
            stipulation::is_stipulation(caption)
                && !caption.ends_with('.')
                && !pattern!(r"(?i)^\sby (black|white)\b").is_match(rest)
        };
        let (caption, rest) =
            ends.map(|end| text.split_at(end)).find(is_whole).unwrap_or((text, ""));
        self.caption(caption)?;
        self.remark(rest.trim_start_matches(['.', '!', ':', ' ', '-', '–', '—']))
    }

    /// Counts, options, conditions and twins, all of which have to be understood.
    pub(crate) fn particulars(&mut self, text: &str) -> Result<(), Refusal> {
        let (head, twins) = twin::split(text);
        let line = self.record.line;
        twins.into_iter().for_each(|(label, text)| self.twin(&label, &text, line));
        let head = self.take_counts_of_units(head);
        // The mark of a computer's test is printed beside the stipulation too.
        let head = pattern!(r"\(C\+\)|\bC\+").replace_all(&head, "");
        let head = with_dotted_counts(&head);
        for part in head.split(['\n', ';']).map(|it| it.trim_matches([' ', '\t', ','])) {
            match part {
                "" => {}
                _ if part.trim_start_matches('(').starts_with(char::is_numeric) => {
                    self.builder.count(part)?;
                }
                // Popeye would take so short a word for an abbreviation.
                _ if first_word(part).chars().count() < 3 && condition_in(part).is_none() => {
                    return Err(Refusal::invalid(format!(
                        "unknown word {}",
                        quoted(first_word(part))
                    )));
                }
                _ => {
                    variant::refuse_abbreviation(part)?;
                    self.rules(&prose::with_keywords(part))?;
                }
            }
        }
        Ok(())
    }

    /// A count of solutions, or of units as in `4+3`.
    pub(crate) fn count(&mut self, text: &str) -> Result<(), Refusal> {
        match self.take_counts_of_units(text).trim() {
            "" => Ok(()),
            solutions => self.builder.count(solutions),
        }
    }

    /// Units in Popeye's words, as in `White Ka1 Pa2b2`.
    pub(crate) fn pieces(&mut self, text: &str) -> Result<(), Refusal> {
        self.size.add(text)?;
        self.builder.pieces(text)
    }

    /// Options or conditions, in Popeye's words or the glossary's.
    pub(crate) fn rules(&mut self, text: &str) -> Result<(), Refusal> {
        self.size.add(text)?;
        self.declared_rules.push(text.into());
        self.builder.options_or_conditions(text)
    }

    pub(crate) fn twin(&mut self, label: &str, text: &str, line: u64) {
        self.twins.push((label.to_lowercase(), text.into(), line));
    }

    /// A field of twins, with their letters or with semicolons or rows between them.
    pub(crate) fn twins(&mut self, text: &str) -> Result<(), Refusal> {
        if !twin::split(text).1.is_empty() {
            return self.particulars(text);
        }
        for text in text.split([';', '\n']).map(str::trim).filter(|it| !it.is_empty()) {
            let label = ('b'..='z').nth(self.twins.len());
            let label = label.ok_or(Refusal::invalid("so many twins need letters"))?;
            self.twin(&label.to_string(), text, self.record.line);
        }
        Ok(())
    }

    pub(crate) fn keywords(&mut self, text: &str) {
        for keyword in text.split([',', ';']).map(str::trim).filter(|it| !it.is_empty()) {
            self.record.keywords.push(keyword.into());
            self.weigh_keyword(keyword);
        }
    }

    /// A solution as PGN writes it: a main line, with variations in brackets.
    pub(crate) fn game(&mut self, moves: &str) {
        self.game.get_or_insert_default().extend([moves, "\n"]);
    }

    /// A solution as a problemist writes it or, where its look shows that, as a game. The FEN must
    /// have been entered, since a game gives Black's key as `1...`.
    pub(crate) fn solution(&mut self, text: &str) {
        // Books of puzzles hide the solution in brackets.
        let hidden = text.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        let text = hidden.filter(|it| !it.contains('[')).unwrap_or(text);
        match movetext::is_game(text, self.fen.is_blacks_move) {
            true => self.game(text),
            false => self.record.intention.text.extend([text, "\n"]),
        }
    }
}

/// Some magazines print the count `2.1.1.1` as `2;1;1;1`, whose semicolons part no items.
pub(super) fn with_dotted_counts(text: &str) -> Cow<'_, str> {
    pattern!(r"\d(;\d+)+").replace_all(text, |count: &Captures| count[0].replace(';', "."))
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}
