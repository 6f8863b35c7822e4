//! The letters and the words in which a solution is printed.

use std::str::FromStr;

use galley_engine::Mate;
use regex_lite::Captures;
use serde::Deserialize;

/// The language of a solution's reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Language {
    /// `en`
    #[default]
    English,
    /// `de`
    German,
    /// `fr`
    French,
    /// `ru`
    Russian,
}

impl FromStr for Language {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Language, &'static str> {
        Ok(match name.to_lowercase().as_str() {
            "en" | "english" => Language::English,
            "de" | "german" | "deutsch" => Language::German,
            "fr" | "french" | "français" => Language::French,
            "ru" | "russian" | "русский" => Language::Russian,
            _ => return Err("the languages are en, de, fr and ru"),
        })
    }
}

impl TryFrom<String> for Language {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Language, &'static str> {
        name.parse()
    }
}

/// How solutions are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notation {
    /// It gives the words and, unless there are figurines, the letters of the pieces.
    pub language: Language,
    /// Whether the orthodox pieces are drawn, as in `1.♖a6!`.
    pub figurines: bool,
}

/// A word or phrase in each language. Those that stand among the moves are words that Galley reads
/// in a solution text, so a printed solution can be a record's text.
pub(super) type Phrase = [&'static str; 4];

pub(super) const SET_PLAY: Phrase =
    ["Set play:", "Satzspiel:", "Jeu apparent :", "Иллюзорная игра:"];
pub(super) const THREAT: Phrase = ["threat", "droht", "menace", "угроза"];
pub(super) const ZUGZWANG: Phrase = ["zugzwang", "Zugzwang", "blocus", "цугцванг"];
pub(super) const BUT: Phrase = ["but", "aber", "mais", "но"];
pub(super) const OR: Phrase = ["or", "oder", "ou", "или"];
pub(super) const WHITE_STARTS: Phrase =
    ["White starts:", "Weiß beginnt:", "Les blancs commencent :", "Белые начинают:"];
pub(super) const BLACK_STARTS: Phrase =
    ["Black starts:", "Schwarz beginnt:", "Les noirs commencent :", "Чёрные начинают:"];
pub(super) const COOK: Phrase = ["Cook:", "NL:", "Démolition :", "Побочное решение:"];
pub(super) const ALSO: Phrase = ["Also:", "Auch:", "Aussi :", "Также:"];
pub(super) const NO_SOLUTION: Phrase = ["No solution", "Unlösbar", "Insoluble", "Не решается"];
pub(super) const UNFINISHED: Phrase = [
    "The search is not complete",
    "Die Suche ist nicht vollständig",
    "La recherche est incomplète",
    "Поиск не завершён",
];
pub(super) const ORDERS: Phrase = ["move orders", "Zugfolgen", "ordres de coups", "порядков ходов"];
pub(super) const FURTHER: Phrase =
    ["Further solutions:", "Weitere Lösungen:", "Autres solutions :", "Другие решения:"];
pub(super) const CHANGED: Phrase =
    ["Changed mates after", "Mattwechsel nach", "Mats changés après", "Перемена матов после"];
pub(super) const TRANSFERRED: Phrase =
    ["Transferred mate", "Paradenwechsel zu", "Mat transféré", "Перемена защит на"];
pub(super) const IN_SET_PLAY: Phrase = ["set", "Satz", "apparent", "иллюзорная"];
const MODEL_MATE: Phrase = ["(model mate)", "(Mustermatt)", "(mat modèle)", "(правильный мат)"];
const IDEAL_MATE: Phrase = ["(ideal mate)", "(Idealmatt)", "(mat idéal)", "(идеальный мат)"];

/// Stands for the defence in a later threat that nothing parries.
pub(super) const ANY_MOVE: &str = "~";

/// Says that there is more play than is printed. Readers of all four languages know it.
pub(super) const ETC: &str = "etc.";

impl Notation {
    pub(super) fn say(self, phrase: Phrase) -> &'static str {
        phrase[self.language as usize]
    }

    pub(super) fn name_of(self, mate: Mate) -> &'static str {
        self.say(if mate == Mate::Ideal { IDEAL_MATE } else { MODEL_MATE })
    }

    /// The language in which the engine is to write the moves for [`Notation::spell`].
    pub(super) fn codes(self) -> galley_engine::Language {
        match (self.language, self.figurines) {
            (Language::German, false) => galley_engine::Language::German,
            (Language::French, false) => galley_engine::Language::French,
            _ => galley_engine::Language::English,
        }
    }

    /// A move with figurines or Russian letters, if those are wanted. Fairy pieces keep their codes.
    pub(super) fn spell(self, written: &str) -> String {
        let signs = match (self.figurines, self.language) {
            (true, _) => ["♔", "♕", "♖", "♗", "♘", "♙"],
            (false, Language::Russian) => ["Кр", "Ф", "Л", "С", "К", "п"],
            _ => return written.into(),
        };
        // The `P` of a neutral pawn's move stays, since a figurine there is read as no letter at all.
        let (pawn, written) =
            written.split_at(pattern!(r"^[\d.]*[a-z]+P\B").find(written).map_or(0, |it| it.end()));
        // A capital after a square names a level of the board, and one beside a slash half a hunter.
        let replaced =
            pattern!("[a-h][1-8][A-H]|[A-Z][A-Z/]*").replace_all(written, |code: &Captures| {
                let index = ["K", "Q", "R", "B", "S", "P"].iter().position(|it| *it == &code[0]);
                index.map_or(&code[0], |index| signs[index]).to_owned()
            });
        format!("{pawn}{replaced}")
    }
}
