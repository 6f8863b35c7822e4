//! Finds out which language's letters a typed entry uses.
//!
//! `B` is a bishop in English and a pawn in German, `R` a rook in English and the king in French,
//! and `N` a knight or a nightrider. Where the entry does not settle such a letter, it is refused.

use galley_engine::{Refusal, piece_name, quoted};

use super::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alphabet {
    English,
    German,
    French,
    Russian,
}

const CODES: [&str; 6] = ["K", "Q", "R", "B", "S", "P"];
const FIGURINES: [&str; 6] = ["♔ ♚", "♕ ♛", "♖ ♜", "♗ ♝", "♘ ♞", "♙ ♟"];

impl Alphabet {
    const ALL: [Alphabet; 4] =
        [Alphabet::English, Alphabet::German, Alphabet::French, Alphabet::Russian];

    /// Russians often type Latin letters for those that look alike. Doubled letters are plurals.
    fn spellings(self) -> [&'static str; 6] {
        match self {
            Alphabet::English => ["K", "Q", "R", "B", "S N Kt", "P p Ps pp"],
            Alphabet::German => ["K", "D", "T TT", "L LL", "S SS", "B BB"],
            Alphabet::French => ["R", "D", "T", "F", "C", "P p"],
            Alphabet::Russian => ["Кр Кp Kр Kp КР", "Ф", "Л", "С C", "К K", "п П пп Пп ПП"],
        }
    }
}

/// What the letters of one entry mean.
pub(super) struct Letters {
    pub(super) alphabet: Alphabet,
    /// The codes of the pieces that the entry names in words, as a legend does.
    named: Vec<String>,
}

impl Letters {
    /// `used` are the letters in the entry's lists, `spoken` is the language of its word for a
    /// colour, and `named` are the codes of the pieces that it names in words.
    pub(super) fn choose(
        used: &[&str],
        spoken: Alphabet,
        named: &[String],
    ) -> Result<Letters, Refusal> {
        let all = Alphabet::ALL.map(|alphabet| Letters { alphabet, named: named.into() });
        if let Some(unknown) = used.iter().find(|it| all.iter().all(|one| one.code(it).is_none())) {
            return Err(Refusal::invalid(format!("{} is no letter of a piece", quoted(unknown))));
        }
        let mut fitting: Vec<_> = all.iter().filter_map(|it| Some((it, it.codes(used)?))).collect();
        let has_king = |codes: &[String]| codes.iter().any(|it| it == "K");
        if fitting.iter().any(|(_, codes)| has_king(codes)) {
            fitting.retain(|(_, codes)| has_king(codes));
        }
        let own = fitting.iter().find(|(letters, _)| letters.alphabet == spoken);
        let Some((chosen, codes)) = own.or(fitting.first()) else {
            return Err(mixed(used, &all));
        };
        // Where the words and the letters are of two languages, `B` may follow either.
        let other_b = match (chosen.alphabet, spoken) {
            (Alphabet::English, Alphabet::German) => Some("P"),
            (Alphabet::German, Alphabet::English) => Some("B"),
            _ => None,
        };
        let is_open = |other: &str| codes.iter().chain(named).all(|it| it != other);
        let is_disputed = own.is_none() && fitting.iter().any(|(_, others)| others != codes);
        if used.contains(&"B") && (is_disputed || other_b.is_some_and(is_open)) {
            return Err(two_ways("B", "a bishop or a German pawn"));
        } else if used.contains(&"N") && used.contains(&"S") && chosen.code("N") == chosen.code("S")
        {
            return Err(two_ways("N", "a knight or, beside `S`, a nightrider"));
        }
        Ok(Letters { alphabet: chosen.alphabet, named: named.into() })
    }

    fn codes(&self, used: &[&str]) -> Option<Vec<String>> {
        used.iter().map(|letter| self.code(letter)).collect()
    }

    /// Popeye's English code for a piece's letters, its figurine or its name.
    pub(super) fn code(&self, letters: &str) -> Option<String> {
        let among = |spellings: [&str; 6]| {
            let index = spellings.iter().position(|it| it.split(' ').any(|it| it == letters))?;
            Some(CODES[index].to_owned())
        };
        let is_named = self.named.iter().any(|it| it == letters) && !CODES.contains(&letters);
        let is_fairy = match self.alphabet {
            // An English `L` is a locust, unless it is a German bishop that has slipped in.
            Alphabet::English => letters.len() > 1 || "GZ".contains(letters) || is_named,
            Alphabet::German => letters == "G" || letters == "N",
            Alphabet::French | Alphabet::Russian => false,
        };
        let is_code =
            letters.chars().all(|it| it.is_ascii_uppercase()) && piece_name(letters).is_some();
        let fairy = (is_fairy && is_code).then(|| letters.to_owned());
        (fairy.clone().filter(|_| is_named))
            .or_else(|| among(self.alphabet.spellings()))
            .or_else(|| among(FIGURINES))
            .or_else(|| Some(words::piece(letters)?.0))
            .or(fairy)
    }

    /// Whether a row only confirms what a letter is taken for, as `G = grasshopper` does.
    pub(super) fn is_legend(&self, row: &str) -> bool {
        let Some((letter, name)) = row.split_once('=') else { return false };
        let named = words::piece(name.trim_matches([' ', '.'])).map(|(code, _)| code);
        named.is_some() && named == self.code(letter.trim())
    }

    /// What to tell of a fairy piece that is known only by its code.
    pub(super) fn note_on(&self, letters: &str) -> Option<String> {
        let code = self.code(letters).filter(|it| it == letters && !CODES.contains(&letters))?;
        let name = piece_name(&code).filter(|_| !self.named.contains(&code))?;
        Some(format!("{} was read as the fairy piece {name}", quoted(letters)))
    }
}

pub(super) fn two_ways(letter: &str, meanings: &str) -> Refusal {
    Refusal::invalid(format!(
        "the letter `{letter}` can be read in two ways, as {meanings}; write the piece's name"
    ))
}

/// Names a letter of the language that fits best, and one that it lacks.
fn mixed(used: &[&str], all: &[Letters]) -> Refusal {
    let known = |letters: &&Letters| used.iter().filter(|it| letters.code(it).is_some()).count();
    let best = all.iter().rev().max_by_key(known).expect("there are alphabets");
    let stranger = used.iter().find(|it| best.code(it).is_none()).copied().unwrap_or_default();
    Refusal::invalid(format!(
        "the lists mix the letters of several languages: {} is not {:?}, so it can be read in two ways",
        quoted(stranger),
        best.alphabet
    ))
}
