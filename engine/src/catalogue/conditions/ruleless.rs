//! The glossary's entries that have no rule to search by.

use crate::catalogue::prelude::*;

const UNDEFINED: &str = "the glossary gives only the name, and no definition of it has been found";

const fn undefined(names: Names, glossary: &'static [(&'static str, &'static str)]) -> Entry {
    let (rule, status) = ("Its rule is unknown.", Status::NotVerifiable(UNDEFINED));
    Entry {
        names,
        glossary,
        rule,
        status,
        suits: &[topics::CYLINDERS, topics::SMALL_BOARDS],
        install,
        ..Entry::OWN
    }
}

pub(crate) const BRECHT: Entry = undefined(["BrechtChess", "Brechtschach", "EchecsBrecht"], &[]);
pub(crate) const KIEV: Entry = undefined(["KievChess", "Kiewschach", "EchecsKiev"], &[]);
pub(crate) const MAGIC_HILO: Entry = undefined(["MagicHilo", "MagischesHilo", "HiloMagique"], &[]);
pub(crate) const MATELESS: Entry = undefined(["MatelessChess", "Ohnematt", "SansMat"], &[]);
pub(crate) const TIC_TAC_TOE: Entry = undefined(["TicTacToe"; 3], &[]);

pub(crate) const JOKE: Entry = Entry {
    rule: "A genre, whose solution twists some convention.",
    status: Status::NotVerifiable("a joke problem has rules of its own"),
    ..undefined(["JokeProblem", "Scherzaufgabe", "Plaisanterie"], &[("Joke", "")])
};

fn install(rules: &mut Rules, stated: &Stated) -> Result<(), String> {
    if let Status::NotVerifiable(reason) = stated.entry.status {
        rules.caveats.push(Caveat::Refused(reason));
    }
    Ok(())
}
