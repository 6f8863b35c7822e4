//! The words that Galley knows in a solution text, in English, German, French and Russian, with a
//! few from other languages.
//!
//! A word that is missing here makes the line beside it doubtful, and so can only turn a verdict
//! into `unclear`. A word is harmless only if no phrase of harmless words can call a line
//! unintended. That is why "also", "second", "other", "too" and "not" are absent.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// What a word says about the line beside it. In a phrase, the last in this order prevails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    /// It says nothing about whether the line is intended.
    Harmless,
    /// The line belongs to the diagram position.
    Diagram,
    /// The line is the composer's.
    Solution,
    SetPlay,
    /// A refutation follows.
    But,
    Try,
    Dual,
    Cook,
    /// Galley does not know the word.
    Unknown,
    /// A phrase speaks of a fault among unknown words, so it is not clear what it says of it.
    Fault,
}

impl Meaning {
    pub(super) fn is_fault(self) -> bool {
        matches!(self, Meaning::Dual | Meaning::Cook | Meaning::Fault)
    }
}

const SOLUTION: &str = "solution solutions sol key keys keymove intention intended author author's
    authors composer composer's lösung lösungen loesung loesungen lös lsg autorlösung autorabsicht
    schlüssel schlüsselzug clé clef réel решение решения решений решает авторское solución
    soluciones soluzione soluzioni clave chiave oplossing oplossingen sleutel sleutelzet therefore
    hence richtig daher deshalb donc правильно поэтому megoldás rozwiązanie řešení
    riešenie rešenje lösning løsning ratkaisu solução";
const DIAGRAM: &str = "diagram diagramm diagramme diagrama diagramma diag диаграмма";
const SET_PLAY: &str = "set setplay satz satzspiel satzspiele apparent иллюзорная aparente
    apparente schijnspel";
const BUT: &str = "but refuted refutation fails aber doch scheitert mais но pero ma maar";
const TRY: &str = "try tries verführung verführungen verfuehrung probespiel probespiele versuch
    fehlversuch essai essais ложный ложные попытка попытки ensayo ensayos tentativo tentativi
    verleiding лс";
const DUAL: &str = "dual duals duale duaux дуаль дуали";
const COOK: &str = "cook cooks cooked unintended unsound bust busted nl nebenlösung nebenlösungen
    nebenloesung nebenlösig inkorrekt démolition démolitions demolition démoli demoli побочное
    побочные побочка постороннее пр demolición demolido demolizione demolito nevenoplossing bijoplossing";

/// These speak of a fault without saying that a line is a cook.
const FAULT: &str = "incorrect incorrecte incorrecto unwanted flawed faulty defect defekt
    unbeabsichtigt unbeabsichtigte некорректна дефект c-";

const HARMLESS: &[&str] = &[
    // The play.
    "threat threats threatening threatens thr zugzwang zz zzw waiting wait block tempo mate mates
    mating check checks stalemate move moves play plays variation variations line lines main castling
    passant en any ad lib etc droht drohung matt patt schach zug züge spiel variante varianten
    abspiel menace menaces blocus mat mats pat échec coup jeu variantes угроза грозит цугцванг мат
    маты пат шах ход игра след следы вариант варианты amenaza minaccia matto dreigt",
    // Themes and praise.
    "model ideal echo pin pins unpin self selfblock selfblocks interference sacrifice switchback
    promotion promotions underpromotion auw battery flight flights theme thematic avoidance nice
    fine beautiful bravo miniature mustermatt mustermatts modellmatt idealmatt thema thematische
    modèle modèles thématique idéal правильный правильные идеальный тема тематический",
    // The units, and the making of twins.
    "white black royal king queen rook bishop knight pawn weiß weiss schwarz blanc blancs noir noirs
    белые черные чёрные twin twins position duplex zeroposition remove add exchange rotate mirror
    shift substitute continued cont polishtype stipulation zwilling stellung nach tauschen drehung
    spiegelung verschiebung jumeau rotation miroir близнец",
    // What solvers and archives print around a solution.
    "starts beginnt commencent начинают finished time display departure square file rank dia exact semi",
    // Numbers of solutions, and small words.
    "i ii iii iv vi vii viii ix the an this is it of in on to with by and or if so then after der die
    das ein eine ist mit von und oder dann le la les un une est avec par du et ou puis или на
    после",
];

/// Each group is one number, from two upwards.
const NUMERALS: [&str; 3] =
    ["two zwei deux два", "three drei trois три", "four vier quatre четыре"];

/// Abbreviations of single letters, and denials that a problem is sound, with one word for each.
const PARAPHRASES: [(&str, &str); 9] = [
    ("n l", "nl"),
    ("п р", "пр"),
    ("л с", "лс"),
    ("not sound", "unsound"),
    ("not cook-free", "unsound"),
    ("not cook free", "unsound"),
    ("not correct", "incorrect"),
    ("nicht korrekt", "inkorrekt"),
    ("non correct", "incorrect"),
];

/// Rewrites a phrase in lower case, so that each of its words can be understood alone.
pub(super) fn with_plain_words(phrase: &str) -> String {
    let spaced = format!(" {} ", phrase.replace(':', " :"));
    let is_there = |(words, _): &&(&str, &str)| phrase.contains(words);
    let plain = PARAPHRASES.iter().filter(is_there).fold(spaced, |text, (words, word)| {
        text.replace(&format!(" {words} "), &format!(" {word} "))
    });
    plain.replace(" :", ":").trim().into()
}

/// What a lower-case word means.
pub(super) fn meaning(word: &str) -> Meaning {
    static MEANINGS: LazyLock<FxHashMap<&str, Meaning>> = LazyLock::new(|| {
        let labels = [
            (SOLUTION, Meaning::Solution),
            (DIAGRAM, Meaning::Diagram),
            (SET_PLAY, Meaning::SetPlay),
            (BUT, Meaning::But),
            (TRY, Meaning::Try),
            (DUAL, Meaning::Dual),
            (COOK, Meaning::Cook),
            (FAULT, Meaning::Fault),
        ];
        let harmless = HARMLESS.iter().chain(&NUMERALS).map(|&words| (words, Meaning::Harmless));
        let groups = harmless.chain(labels);
        groups
            .flat_map(|(words, it)| words.split_whitespace().map(move |word| (word, it)))
            .collect()
    });
    MEANINGS.get(word).copied().unwrap_or(Meaning::Unknown)
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|it| it == word)
}

/// Whether it denies the fault after it, as in "no cooks". "B" is for the composer E. B. Cook.
pub(super) fn denies_next(word: &str) -> bool {
    is_among("no not without anti kein keine ohne sans aucune без нет b", word)
}

/// Whether it denies the fault before it, as in "cook-free" and "dual avoidance".
pub(super) fn denies_previous(word: &str) -> bool {
    is_among("free frei avoidance évité évités нет", word)
}

/// Whether it leaves the sense of a word for a cook as it is, as in "this is a cook".
pub(super) fn goes_with_cook(word: &str) -> bool {
    is_among("this is it the an in and with line das ist ein eine est un une", word)
        || leads_to_name(word)
}

/// Whether it speaks of what the composer meant.
pub(super) fn is_intention(word: &str) -> bool {
    let words = "intention intended absicht autorabsicht autorlösung beabsichtigt voulu voulue
        авторское задумано";
    is_among(words, word)
}

/// Whether the name of a cook's finder may follow it, as in "cooked by".
pub(super) fn leads_to_name(word: &str) -> bool {
    is_among("by found von durch par", word)
}

/// Whether it stands in place of a move that does not matter.
pub(super) fn is_any_move(word: &str) -> bool {
    is_among("any bel beliebig любой", word)
}

/// The number that two words such as "2 solutions" or "zwei Lösungen" state.
pub(super) fn count(number: &str, noun: &str) -> Option<usize> {
    let nouns = "solution solutions sol lösung lösungen loesungen lös lsg решение решения решений
        soluciones soluzioni oplossingen";
    let spelt = || NUMERALS.iter().position(|words| is_among(words, number)).map(|it| it + 2);
    is_among(nouns, noun).then(|| number.parse().ok().or_else(spelt)).flatten()
}
