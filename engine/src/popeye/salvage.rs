//! Picks the position out of a problem that could not be read as a whole, so that a report can still
//! show a diagram. Nothing is ever solved from it.

use super::language::Command;
use super::lexer::Lexer;
use super::{Reading, Spelling, pieces, spelling};
use crate::board::Diagram;

impl Reading {
    /// The units of the diagram, and the conditions as they were typed. There are none if a unit
    /// cannot be read, since a diagram that lacks one would mislead.
    pub fn salvage(&self) -> Option<Spelling> {
        let mut lexer = Lexer::new(self.text.lines().map(String::from));
        lexer.language = self.language;
        let (mut diagram, mut conditions) = (Diagram::EMPTY, vec![]);
        while let Some(word) = lexer.take() {
            // A short word may be a colour or a piece's code, and abbreviate a command by chance.
            let placement = match self.language.command(&word).filter(|_| word.len() > 2) {
                Some(Command::Pieces) => pieces::read_lists(&mut lexer).ok()?,
                Some(Command::Forsyth) => pieces::read_forsyth(&mut lexer).ok()?,
                Some(Command::Twin | Command::ZeroPosition) => break,
                Some(Command::Remark | Command::Heading(_)) => {
                    lexer.rest_of_line();
                    continue;
                }
                Some(Command::Condition) => {
                    let is_word = |it: &str| it.len() <= 2 || self.language.command(it).is_none();
                    let next = || lexer.take_if(|it| is_word(it).then(|| it.to_owned()));
                    conditions.push(Vec::from_iter(std::iter::from_fn(next)).join(" "));
                    continue;
                }
                // The units so far were those of position A.
                _ if word.to_lowercase().contains("a=>b") => {
                    diagram = Diagram::EMPTY;
                    continue;
                }
                _ => continue,
            };
            if lexer.peek().is_some_and(|next| self.language.command(&next).is_none()) {
                return None;
            }
            placement.units.into_iter().for_each(|(on, unit)| diagram.stack(on, unit));
        }
        Some(Spelling { pieces: spelling::pieces(&diagram), conditions, ..Spelling::default() })
    }
}

#[cfg(test)]
mod tests {
    use crate::Reader;

    fn salvaged(text: &str) -> Option<String> {
        let reading = Reader::new(text.lines().map(String::from)).next().unwrap();
        assert!(reading.problem.is_err());
        reading.salvage().map(|it| format!("{:?} {:?}", it.pieces, it.conditions))
    }

    #[test]
    fn the_units_after_a_fault_are_found() {
        let text = "Anfang Bedingung Quidditch Steine Weiss Ka1 Td4 Schwarz Kh8 Forderung #2 Ende";
        let expected = r#"[("White", ["Ka1", "Rd4"]), ("Black", ["Kh8"])] ["Quidditch"]"#;
        assert_eq!(salvaged(text).as_deref(), Some(expected));
    }

    #[test]
    fn an_unknown_piece_leaves_no_diagram() {
        assert_eq!(salvaged("Begin Pieces White Ka1 XQd4 Black Kh8 Stip #2 End"), None);
    }
}
