//! What the catalogue says of a condition: its names, its options and how to install it.

use std::fmt;
use std::str::FromStr;

use super::Stated;
use super::list::COMBINATIONS;
use crate::board::{Names, Square};
use crate::refusal::quoted;
use crate::rules::fairy::{Rules, Topic};

/// Picks the reading of each rule on which sources differ, unless a problem names one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rulebook {
    /// The rules as Popeye plays them.
    #[default]
    Popeye,
    /// The rules as the glossary of Die Schwalbe's database states them.
    Pdb,
}

impl fmt::Display for Rulebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["popeye", "pdb"][*self as usize])
    }
}

impl FromStr for Rulebook {
    type Err = String;

    fn from_str(name: &str) -> Result<Rulebook, String> {
        let found = [Rulebook::Popeye, Rulebook::Pdb].into_iter().find(|it| it.to_string() == name);
        found.ok_or_else(|| {
            format!("there is no rulebook {}; there are popeye and pdb", quoted(name))
        })
    }
}

pub(crate) struct Entry {
    /// Its keywords. Like all of Popeye's, they may be abbreviated.
    pub(crate) names: Names,
    /// Further keywords, each with what it stands for in English.
    pub(crate) aliases: &'static [(Names, &'static str)],
    /// Its names in the glossaries, each with the keywords that it stands for. Synonyms are joined
    /// by `|`, and an empty text stands for the entry's own keyword.
    pub(crate) glossary: &'static [(&'static str, &'static str)],
    pub(crate) takes: Takes,
    pub(crate) options: &'static [Group],
    /// Its definition, for users.
    pub(crate) rule: &'static str,
    pub(crate) status: Status,
    /// What its rule has to do with, so that other conditions can refuse it. See [`super::topics`].
    pub(crate) concerns: &'static [Topic],
    /// The unusual boards and games for which its rule is defined. It is refused in all others.
    pub(crate) suits: &'static [Topic],
    /// Popeye has no such keyword.
    pub(crate) is_own: bool,
    /// If the problem names neither `White` nor `Black`, the rule binds only the defender.
    pub(crate) binds_defender: bool,
    /// Its squares belong to the diagram: twins carry them along, and keep them.
    pub(crate) shapes_board: bool,
    /// Its squares hold men that move in the play. Twins turn them with the board, but neither shift
    /// nor keep them. It has the option [`Word::IN_POSITION_A`].
    pub(crate) has_men: bool,
    /// It has a board or squares that twins cannot turn or shift.
    pub(crate) fixes_board: bool,
    /// The grid that it draws on the board, if any.
    pub(crate) grid: Option<fn(&Stated) -> Grid>,
    /// Installs the condition's hooks, or says why it cannot be used as it is stated.
    pub(crate) install: fn(&mut Rules, &Stated) -> Result<(), String>,
}

/// Tells whether the way from one square to another crosses a line of a grid.
pub(crate) type Grid = Box<dyn Fn(Square, Square) -> bool + Send + Sync>;

/// How far a verdict under a condition can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Solved,
    /// The sources leave these points open, and this is how Galley reads them.
    Provisional(&'static str),
    /// No forward search can decide it, for this reason.
    NotVerifiable(&'static str),
}

/// The words that may follow a keyword.
#[derive(Clone, Copy)]
pub(crate) enum Takes {
    Nothing,
    /// Up to this many numbers.
    Numbers(usize),
    Kinds,
    /// Words such as `a1b2`.
    Squares,
    /// Any attributes, and then a piece with its square, as in `Royal Bg4`.
    Unit,
    /// Any words that the function accepts. The text is what they are called in messages.
    Words(&'static str, fn(&str) -> bool),
    /// One such word, in which case matters.
    Text(&'static str, fn(&str) -> bool),
}

/// Options that exclude one another.
pub(crate) struct Group {
    pub(crate) words: &'static [Word],
    /// For each rulebook, the index of the word that holds if none is given.
    pub(crate) defaults: Option<[usize; 2]>,
    /// With different words of this group, the condition may be given twice.
    pub(crate) distinguishes: bool,
    pub(crate) about: &'static str,
}

pub(crate) struct Word {
    pub(crate) names: Names,
    pub(crate) takes: Takes,
    pub(crate) concerns: &'static [Topic],
    /// Galley's own words are spelt out, so that they take no abbreviation from Popeye's.
    pub(crate) is_own: bool,
}

impl Entry {
    /// The values for the fields that an entry leaves out.
    pub(crate) const PLAIN: Entry = Entry {
        names: [""; 3],
        aliases: &[],
        glossary: &[],
        takes: Takes::Nothing,
        options: &[],
        rule: "",
        status: Status::Solved,
        concerns: &[],
        suits: &[],
        is_own: false,
        binds_defender: false,
        shapes_board: false,
        has_men: false,
        fixes_board: false,
        grid: None,
        install: |_, _| Ok(()),
    };

    /// The values for the fields that an entry leaves out, if Popeye lacks the condition.
    pub(crate) const OWN: Entry = Entry { is_own: true, ..Entry::PLAIN };

    /// Its [`Entry::glossary`], and the names of the combinations that are listed under it.
    pub(crate) fn glossary_names(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let combinations = COMBINATIONS.iter().filter(|(entry, ..)| entry.names == self.names);
        self.glossary.iter().copied().chain(combinations.map(|&(_, names, text)| (names, text)))
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &'static Word> + use<> {
        self.options.iter().flat_map(|group| group.words)
    }
}

impl Group {
    pub(crate) const BLACK_UNLESS_STATED: Group = Group { defaults: Some([1, 1]), ..Group::SIDES };

    pub(crate) const SIDES: Group = Group {
        words: &[Word::new(["White", "Weiss", "Blancs"]), Word::new(["Black", "Schwarz", "Noirs"])],
        distinguishes: true,
        ..Group::any(&[], "The side that is bound.")
    };

    /// A group without a default, of whose words at most one may be given.
    pub(crate) const fn any(words: &'static [Word], about: &'static str) -> Group {
        Group { words, defaults: None, distinguishes: false, about }
    }

    /// A group whose first word holds unless another is given.
    pub(crate) const fn first(words: &'static [Word], about: &'static str) -> Group {
        Group { defaults: Some([0, 0]), ..Group::any(words, about) }
    }

    /// A group whose first word is Popeye's reading, and whose second is the glossary's. The
    /// rulebook decides which is the default.
    pub(crate) const fn readings(words: &'static [Word], about: &'static str) -> Group {
        Group { defaults: Some([0, 1]), ..Group::any(words, about) }
    }
}

impl Word {
    pub(crate) const REX_INCLUSIVE: Word =
        Word::new(["RexInclusive", "RexInklusive", "RexInclusif"]);
    pub(crate) const REX_EXCLUSIVE: Word =
        Word::new(["RexExclusive", "RexExklusive", "RexExclusif"]);
    pub(crate) const IN_POSITION_A: Word = Word::own("InPositionA").taking(Takes::Squares);
    pub(crate) const TYPE_1: Word = Word::new(["Type1", "Typ1", "Type1"]);
    pub(crate) const TYPE_2: Word = Word::new(["Type2", "Typ2", "Type2"]);
    pub(crate) const TYPE_A: Word = Word::new(["TypeA", "TypA", "TypeA"]);
    pub(crate) const TYPE_B: Word = Word::new(["TypeB", "TypB", "TypeB"]);

    pub(crate) const fn new(names: Names) -> Word {
        Word { names, takes: Takes::Nothing, concerns: &[], is_own: false }
    }

    /// An option of Popeye's that is spelt alike in all languages.
    pub(crate) const fn same(name: &'static str) -> Word {
        Word::new([name; 3])
    }

    pub(crate) const fn own(name: &'static str) -> Word {
        Word { is_own: true, ..Word::same(name) }
    }

    pub(crate) const fn taking(self, takes: Takes) -> Word {
        Word { takes, ..self }
    }

    pub(crate) const fn concerning(self, concerns: &'static [Topic]) -> Word {
        Word { concerns, ..self }
    }
}
