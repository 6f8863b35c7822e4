//! What free text can say about a problem, and whether the problem bears it out.

use galley_engine::{Problem, Refusal, Spelling};

use super::{rule_names, rule_options};
use crate::fields::keywords::undeclared_rule;
use crate::fields::stipulation;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Statement {
    /// A condition holds. This is its name, whether Galley has it or not.
    Condition(String),
    /// This word may be an option of one of the problem's conditions.
    PossibleOption(String),
    /// Some unit is a fairy piece, with Popeye's code if Galley knows the name.
    Piece {
        name: String,
        code: Option<String>,
        square: Option<String>,
    },
    /// Some unit has an attribute such as `Royal`, or is neutral.
    Attribute {
        name: &'static str,
        square: Option<String>,
    },
    /// There are fairy rules, of which no more is said.
    Fairy,
    /// White, Black and the neutral side have so many units. In prose, `(5+3)` could be anything.
    Units {
        count: Vec<usize>,
        is_sure: bool,
    },
    /// This is the stipulation, in Popeye's spelling.
    Stipulation(String),
    /// This may be the stipulation, or else a number as in `Puzzle #3`.
    PossibleStipulation(String),
    /// The stipulation has this sign, such as `h#`.
    KindOfPlay(&'static str),
    Starts {
        is_white: bool,
    },
    /// The side on this rank may not castle, or neither may.
    NoCastling {
        rank: Option<char>,
    },
    Duplex,
    Twins,
    Solutions(usize),
    /// There are so many, but the sentence goes on to set some apart, as in "two solutions, one a cook".
    MentionedSolutions(usize),
    /// A title counts solutions, which may be those of each record or of all together; or a remark
    /// counts something in a word that Galley does not know.
    PossibleCount,
    Unsound,
    /// A title was too long to read, and may say anything.
    Unread,
}

/// A finished problem, in the terms that statements are compared with.
pub(super) struct Facts<'a> {
    problem: &'a Problem,
    spelling: Spelling,
    /// The conditions of the diagram, and the commands of the twins.
    rules: Vec<String>,
    /// How many solutions the count announces or, failing that, the solution text begins.
    solutions: usize,
}

/// How many solutions a count such as `2.1.1.1 + 1.2.1.1` announces.
pub(super) fn solutions_in(count: &str) -> usize {
    let branches = |pattern: &str| {
        let numbers = pattern.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
        numbers.filter(|&it: &usize| it > 0).fold(1, usize::saturating_mul)
    };
    count.split('+').map(branches).fold(0, usize::saturating_add)
}

impl<'a> Facts<'a> {
    pub(super) fn of(problem: &'a Problem, solution: &str) -> Facts<'a> {
        let spelling = problem.spelling();
        let rules = [&spelling.conditions[..], &spelling.twins].concat();
        let solutions = match problem.count() {
            Some(count) => solutions_in(count),
            None => pattern!(r"(?m)^1\.+[^\s?]+(\s|$)").find_iter(solution).count(),
        };
        Facts { problem, spelling, rules, solutions }
    }

    /// Each unit of the diagram, as in `White Royal Gb2`.
    fn units(&self) -> impl Iterator<Item = String> {
        let lists = self.spelling.pieces.iter();
        lists.flat_map(|(colour, units)| units.iter().map(move |it| format!("{colour} {it}")))
    }

    /// Whether a unit on the square fits or, if no square is named, any unit of any twin.
    fn has_unit(&self, square: &Option<String>, fits: impl Fn(&str) -> bool) -> bool {
        let is_there = |unit: &String| square.as_ref().is_none_or(|it| unit.ends_with(it));
        let twins = self.spelling.twins.iter().cloned();
        self.units().filter(is_there).chain(twins).any(|it| it.split(' ').any(&fits))
    }

    fn has_option(&self, name: &str) -> bool {
        self.spelling.options.iter().any(|it| it == name)
    }

    fn count_of_units(&self) -> [usize; 3] {
        ["White", "Black", "Neutral"].map(|it| self.units().filter(|u| u.starts_with(it)).count())
    }

    fn may_start(&self, is_white: bool) -> bool {
        let black_starts = stipulation::black_starts(&self.spelling.stipulation)
            && !self.has_option("WhiteToPlay");
        self.has_option("Duplex") || is_white == (black_starts == self.has_option("HalfDuplex"))
    }

    fn may_castle(&self, rank: char) -> bool {
        let colour = if rank == '1' { "White" } else { "Black" };
        let stands = |unit: &str| self.units().any(|it| it == format!("{colour} {unit}{rank}"));
        let is_denied = |file: &str| {
            let mut denials =
                self.spelling.options.iter().filter(|it| it.starts_with("NoCastling"));
            denials.any(|it| it.contains(&format!("{file}{rank}")))
        };
        let has_rook = |file: &&str| stands(&format!("R{file}")) && !is_denied(file);
        stands("Ke") && !is_denied("e") && ["a", "h"].iter().any(has_rook)
    }

    /// Whether the diagram or a twin has a stipulation that fits.
    fn has_stipulation(&self, fits: impl Fn(&str) -> bool) -> bool {
        let twins = self.spelling.twins.iter().flat_map(|it| it.split(' '));
        twins.chain([&*self.spelling.stipulation]).any(fits)
    }
}

impl Statement {
    pub(super) fn is_about_rules(&self) -> bool {
        use Statement::{Attribute, Condition, Fairy, Piece};
        matches!(self, Condition(_) | Piece { .. } | Attribute { .. } | Fairy)
    }

    fn holds(&self, facts: &Facts) -> bool {
        match self {
            Statement::Condition(name) => rule_names::is_declared(name, &facts.rules),
            Statement::PossibleOption(word) => {
                !rule_options::changes_any(word, &facts.spelling.conditions)
            }
            Statement::Piece { code: Some(code), square, .. } => {
                let is_square = |rest: &str| pattern!("^([a-h][1-8][A-H]?)?$").is_match(rest);
                facts.has_unit(square, |word| word.strip_prefix(code).is_some_and(is_square))
            }
            Statement::Piece { square, .. } => facts.has_unit(square, |word| {
                pattern!("^([^KQRBSP]|..)[a-h][1-8][A-H]?$").is_match(word)
            }),
            Statement::Attribute { name, square } => {
                facts.has_unit(square, |word| word == *name) || facts.problem.has_condition(name)
            }
            Statement::Fairy => facts.problem.is_fairy(),
            // The diagram does not show invisible units, which are counted last.
            Statement::Units { count, .. } => {
                let sides = if facts.problem.has_condition("Invisibles") { 2 } else { 3 };
                count.iter().zip(facts.count_of_units()).take(sides).all(|(said, is)| *said == is)
            }
            Statement::Stipulation(said) => facts.has_stipulation(|it| it == said),
            Statement::KindOfPlay(sign) => facts.has_stipulation(|it| it.contains(sign)),
            Statement::Starts { is_white } => facts.may_start(*is_white),
            Statement::NoCastling { rank: Some(rank) } => !facts.may_castle(*rank),
            Statement::NoCastling { rank: None } => {
                !facts.may_castle('1') && !facts.may_castle('8')
            }
            Statement::Duplex => facts.has_option("Duplex") || facts.has_option("HalfDuplex"),
            Statement::Twins => !facts.spelling.twins.is_empty(),
            // Only in help play does each row that starts with `1.` give a solution.
            Statement::Solutions(1) => {
                facts.solutions <= 1
                    || !facts.spelling.twins.is_empty()
                    || !stipulation::black_starts(&facts.spelling.stipulation)
            }
            Statement::Solutions(said) => {
                *said == facts.solutions || *said == facts.spelling.twins.len() + 1
            }
            Statement::PossibleStipulation(_)
            | Statement::PossibleCount
            | Statement::MentionedSolutions(_)
            | Statement::Unsound => true,
            Statement::Unread => false,
        }
    }

    /// Where the statement does not hold, this refuses the problem or else returns why its verdict
    /// is unclear. `source` shows the words that made the statement.
    pub(super) fn compare(&self, facts: &Facts, source: &str) -> Result<Option<String>, Refusal> {
        if self.holds(facts) {
            return Ok(None);
        }
        let undeclared = |name: &str| undeclared_rule(&format!("{source} names {name}"));
        let conflict = match self {
            Statement::Condition(name)
            | Statement::PossibleOption(name)
            | Statement::Piece { name, .. } => return Err(undeclared(name)),
            Statement::Attribute { name, .. } => return Err(undeclared(&format!("{name} units"))),
            Statement::Unread => {
                return Ok(Some(format!("{source} is longer than the limit, and may name a rule")));
            }
            Statement::Fairy => return Err(undeclared("fairy chess")),
            Statement::Units { is_sure, .. } => {
                let [white, black, neutral] = facts.count_of_units();
                let neutral = if neutral > 0 { format!("+{neutral}") } else { String::new() };
                let conflict = format!("the position has {white}+{black}{neutral} units");
                if *is_sure {
                    return Err(Refusal::invalid(format!("{conflict}, and not {source}")));
                }
                conflict
            }
            Statement::Starts { is_white } => {
                format!("it was solved with {} to start", if *is_white { "Black" } else { "White" })
            }
            Statement::NoCastling { .. } => "it was solved with castling allowed".into(),
            Statement::Duplex => "it was not solved as a duplex".into(),
            Statement::Twins => "no twin was read".into(),
            Statement::Solutions(_) => "neither its count nor its solution has so many".into(),
            _ => format!("it was solved as {}", facts.spelling.stipulation),
        };
        Ok(Some(format!("the record says {source}, while {conflict}")))
    }
}
