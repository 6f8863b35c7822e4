//! Keywords in three languages, and how their abbreviations are resolved.

use crate::board::{Colour, Language, Names};
use crate::refusal::{Refusal, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Begin,
    End,
    Next,
    Twin,
    ZeroPosition,
    Remark,
    /// A line of the heading, with its place in the order author, origin, award, title.
    Heading(u8),
    Pieces,
    Forsyth,
    GameArray,
    Condition,
    Option,
    Stipulation,
    StructuredStipulation,
    Protocol,
    Latex,
    LatexPieces,
}

/// The place of the title in the heading.
pub(super) const TITLE: u8 = 3;

pub(super) const BEGIN: Names = ["BeginProblem", "AnfangProblem", "DebutProbleme"];
pub(super) const END: Names = ["EndProblem", "EndeProblem", "FinProbleme"];
pub(super) const ZERO_POSITION: Names = ["zeroposition", "NullStellung", "zeroposition"];
pub(super) const CONDITION: Names = ["Condition", "Bedingung", "condition"];
pub(super) const STIPULATION: Names = ["Stipulation", "Forderung", "enonce"];
pub(super) const STRUCTURED: Names = ["SStipulation", "SForderung", "senonce"];

pub(super) const COMMANDS: &[(Command, Names)] = &[
    (Command::Begin, BEGIN),
    (Command::End, END),
    (Command::Next, ["NextProblem", "WeiteresProblem", "asuivre"]),
    (Command::Twin, ["Twin", "Zwilling", "jumeau"]),
    (Command::ZeroPosition, ZERO_POSITION),
    (Command::Remark, ["Remark", "Bemerkung", "remarque"]),
    (Command::Heading(0), ["Author", "Autor", "auteur"]),
    (Command::Heading(1), ["Origin", "Quelle", "source"]),
    (Command::Heading(2), ["Award", "Auszeichnung", "prix"]),
    (Command::Heading(TITLE), ["Title", "Titel", "titre"]),
    (Command::Pieces, ["Pieces", "Steine", "pieces"]),
    (Command::Forsyth, ["Forsyth"; 3]),
    (Command::GameArray, ["InitialGameArray", "PartieAnfangsStellung", "PositionInitialePartie"]),
    (Command::Condition, CONDITION),
    (Command::Option, ["Option"; 3]),
    (Command::Stipulation, STIPULATION),
    (Command::StructuredStipulation, STRUCTURED),
    (Command::Protocol, ["Protocol", "Protokoll", "protocol"]),
    (Command::Latex, ["LaTeX"; 3]),
    (Command::LatexPieces, ["LaTeXPieces", "LaTeXSteine", "PiecesLaTeX"]),
];

impl Language {
    pub(super) fn colour(self, colour: Colour) -> &'static str {
        self.say(colour_names(colour))
    }

    /// The entry that `word` spells out or alone abbreviates, in any case.
    pub(super) fn look_up<T: Copy>(
        self,
        table: &[(T, Names)],
        word: &str,
    ) -> Result<Option<T>, Refusal> {
        let mut matches = Vec::new();
        for &(meaning, names) in table {
            let name = self.say(names);
            if name.eq_ignore_ascii_case(word) {
                return Ok(Some(meaning));
            } else if abbreviates(word, name) {
                matches.push((meaning, name));
            }
        }
        if let [(_, one), (_, other), ..] = matches[..] {
            return Err(Refusal::invalid(format!("{} could be {one} or {other}", quoted(word))));
        }
        Ok(matches.first().map(|(meaning, _)| *meaning))
    }

    /// The command that `word` clearly is, if any.
    pub(super) fn command(self, word: &str) -> Option<Command> {
        self.look_up(COMMANDS, word).ok().flatten()
    }
}

pub(super) const fn colour_names(colour: Colour) -> Names {
    match colour {
        Colour::White => ["White", "Weiss", "Blanc"],
        Colour::Black => ["Black", "Schwarz", "Noir"],
        Colour::Neutral => ["Neutral", "Neutral", "Neutre"],
    }
}

pub(super) fn abbreviates(word: &str, name: &str) -> bool {
    name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}
