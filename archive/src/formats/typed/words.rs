//! The words of a typed entry, in English, German, French and Russian.

use galley_engine::piece_code;

use super::letters::Alphabet;
use crate::fields::is_among;

/// The words for White, Black and the neutral side. Single letters count only before a colon.
const COLOURS: [(Alphabet, [&str; 3]); 4] = [
    (Alphabet::English, ["white w", "black b", "neutral neutrals n"]),
    (Alphabet::German, ["weiß weiss weisse weiße", "schwarz schwarze s", "neutrale"]),
    (Alphabet::French, ["blancs blanc", "noirs noir", "neutres neutre"]),
    (Alphabet::Russian, ["белые бел б", "чёрные черные чёрн черн ч", "нейтральные"]),
];

/// Each piece's code, and its names in the singular and in the plural.
const PIECES: [(&str, &str, &str); 8] = [
    ("K", "king könig koenig roi король", ""),
    ("Q", "queen dame ферзь", "queens damen dames ферзи"),
    ("R", "rook turm tour ладья", "rooks türme tuerme tours ладьи"),
    ("B", "bishop fou слон", "bishops läufer laeufer fous слоны"),
    ("S", "knight cavalier конь", "knights springer cavaliers кони"),
    ("P", "pawn bauer pion пешка", "pawns bauern pions пешки"),
    ("G", "sauterelle сверчок", "sauterelles сверчки"),
    ("N", "noctambule всадник", "noctambules всадники"),
];

/// Russian phrases in lower case, and Popeye's words for them. Longer ones come first.
const RUSSIAN: [(&str, &str); 11] = [
    ("кооперативный мат в ", "h#"),
    ("коопмат в ", "h#"),
    ("обратный мат в ", "s#"),
    ("кооперативный пат в ", "h="),
    ("мат в ", "#"),
    ("антицирце", "Anticirce"),
    ("цирце", "Circe"),
    ("мадраси", "Madrasi"),
    ("андернах", "Andernach"),
    ("максимуммер", "Maximummer"),
    ("дуплекс", "Duplex"),
];

/// Russian labels, and the names of the fields that they stand for.
const LABELS: [(&str, &str); 6] = [
    ("задание", "stipulation"),
    ("решение решения", "solution"),
    ("автор авторы", "author"),
    ("близнец близнецы", "twins"),
    ("условие", "condition"),
    ("источник", "source"),
];

const NUMBERS: [&str; 6] = [
    "one eine une одно",
    "two zwei deux два",
    "three drei trois три",
    "four vier quatre четыре",
    "five fünf cinq пять",
    "six sechs шесть",
];

const GREETINGS: &str = "dear hello hi lieber liebe hallo geehrter geehrte cher chère bonjour \
    уважаемый уважаемая здравствуйте привет дорогой";

const CLOSINGS: &str = "regards wishes best thanks thank cheers sincerely yours greetings sent \
    grüße grüsse gruß gruss grüßen grüssen mfg danke dank cordialement amitiés amicalement \
    salutations merci уважением спасибо доброго пожеланиями";

const CORRECTIONS: &str = "ps nb add added remove removed should correction corrected sorry forgot \
    missing instead twin version statt korrektur fehlt vergessen zwilling ajouter oublié jumeau \
    поправка забыл добавить вместо близнец";

/// `White`, `Black` or `Neutral`, and the language of the word.
pub(super) fn colour(word: &str) -> Option<(&'static str, Alphabet)> {
    COLOURS.iter().find_map(|(alphabet, sides)| {
        let side = sides.iter().position(|words| is_among(words, word))?;
        Some((["White", "Black", "Neutral"][side], *alphabet))
    })
}

/// The code of the piece that a whole word names, and whether the word may be a plural.
pub(super) fn piece(word: &str) -> Option<(String, bool)> {
    if word.chars().count() < 3 || !word.chars().all(char::is_alphabetic) {
        return None;
    }
    let listed = PIECES.iter().find(|it| is_among(it.1, word) || is_among(it.2, word));
    (listed.map(|it| (it.0.into(), is_among(it.2, word))))
        .or_else(|| Some((piece_code(word)?, false)))
        .or_else(|| Some((piece_code(word.strip_suffix('s')?)?, true)))
}

pub(super) fn number(word: &str) -> Option<usize> {
    word.parse().ok().or_else(|| Some(NUMBERS.iter().position(|it| is_among(it, word))? + 1))
}

pub(super) fn field_name(label: &str) -> &str {
    LABELS.iter().find(|(words, _)| is_among(words, label)).map_or(label, |it| it.1)
}

/// A caption with Popeye's words in place of Russian ones. Any other text is left as it is.
pub(super) fn without_russian(caption: &str) -> String {
    let lower = caption.to_lowercase();
    if !RUSSIAN.iter().any(|(phrase, _)| lower.contains(phrase)) {
        return caption.into();
    }
    let text = RUSSIAN.iter().fold(lower, |text, (phrase, word)| text.replace(phrase, word));
    pattern!(r"(\d) ход(ов|а)?\.?").replace_all(&text, "$1").into()
}

pub(super) fn all_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric()).filter(|it| !it.is_empty())
}

fn has(text: &str, list: &str) -> bool {
    all_in(text).any(|word| is_among(list, word))
}

/// Whether the row ends a letter, as `Best wishes` does.
pub(super) fn is_closing(text: &str) -> bool {
    text == "--" || all_in(text).count() <= 6 && has(text, CLOSINGS)
}

pub(super) fn speaks_of_all(text: &str) -> bool {
    has(text, "all both each alle beide tous toutes все обе")
}

/// Whether a sentence may put right what was typed before it.
pub(super) fn corrects(text: &str) -> bool {
    has(text, CORRECTIONS) || text.starts_with("P.S")
}

/// The composers in a row that has nothing else, or only the entry's number.
pub(super) fn name_in(row: &str) -> Option<&str> {
    let number = pattern!(r"^(\S+ )?\d+[.):]? |^[Bb]y ").find(row);
    Some(&row[number.map_or(0, |it| it.end())..]).filter(|text| is_name(text))
}

/// Whether a text looks like the names of people, perhaps with their countries in brackets.
fn is_name(text: &str) -> bool {
    let names = text.split('(').next().unwrap_or_default();
    let is_part = |word: &str| {
        word.starts_with(char::is_uppercase) && !word.contains(char::is_numeric)
            || is_among("van von de der den du da di le la and und et и", word)
    };
    (2..=9).contains(&all_in(names).count())
        && all_in(names).all(is_part)
        && !has(names, GREETINGS)
        && !text.ends_with([',', ':', '!'])
}

/// Whether a short row under a diagram is surely no rule.
pub(super) fn is_harmless(text: &str) -> bool {
    let has_initial = all_in(text).any(|word| word.chars().count() == 1) && text.contains('.');
    is_name(text) && has_initial
        || has(text, "original urdruck inédit оригинальная dedicated gewidmet dédié version")
        || pattern!(r"\b(1[89]|20)\d\d\b").is_match(text)
}
