//! Tells the name of a condition from an ordinary word.
//!
//! Most names mean nothing else, and count wherever they stand: `Circe`, `Madrasi`, `Alice chess`.
//! Those in [`EVERYDAY`] are also words of ordinary prose, such as `hole`, `sat` and `Alice`. One of
//! those counts only where something shows that it is meant as a rule:
//!
//! - it is spelt as a keyword is, as in `SAT` and `NoCapture`;
//! - a word beside it says so, as in `under Alice rules` and `Condition: Einstein`;
//! - or it is all that a remark says, as in `Alice` and `There is a hole on d4`.
//!
//! A name that is missing from that list costs a verdict, but it never causes a wrong one.

use galley_engine::{ProblemBuilder, ProblemSize, condition_in};

use super::{Place, Statement, fairy_units, is_among, words};

/// No name has more words.
const LONGEST_NAME: usize = 3;

/// Names that are also ordinary words or phrases, in English, German or French.
const EVERYDAY: &str = "alice allinchess amnesia amnesie amnésie amu anda aprilchess assassin \
    backhome backtoback bgl bicolores blackchecks blackmustcapture bolero breton cannibal \
    cannibale casemagique centralchess changeants checkless cheektocheek chinoises darkside \
    degradierung derniereprise disparate dosados duelliste dummy dynamo eiffel einstein \
    exchangecastling exclusivechess faceaface facetoface fonctionnaires football forcedsquare \
    francfort fussball grille haan hole imitator immun influencer influenceur invisibles joke kamikaze \
    lastcapture lesemajeste letzterschlag loch lochness losingchess losinggame lostpieces maff \
    magicsquare magicsquares magischefelder magischesfeld mainlyinchess maximum monochromatique \
    monochrome nachhause noblackcapture noblackpromotion nocapture normalbauern normalpawn \
    nowhitecapture nowhitepromotion ohneschach ohneschlag owu parrain patrouille pepo \
    piecesperdues pluschess pointreflection powerchess powertransfer punktspiegelung republican \
    républicains retour roleexchange rollentausch royaldynasty sanséchec sansechecs sansprises \
    sat sentinelles sentinels seriescapture shieldedkings singlecombat swappingkings takemake \
    tibet tore trou verlorenesteine volage whitemustcapture wormholes";

/// Problemists leave the word `chess` out after these, which are everyday words too.
const SHORT_NAMES: &str = "alphabetic andernach annan antiandernach atomic duck grid haaner horde \
    magnetic patrol phantom";

/// Games that Galley has no condition for, and the Russian for Circe.
const OTHER_NAMES: &str = "antichess bughouse shatranj цирце";

/// These show that the word before or after them is the name of a rule.
const RULE_WORDS: &str = "rule rules condition conditions variant regel regeln bedingung règle \
    règles";

/// These show it only of the word before them.
const SUFFIXES: &str = "chess schach échecs board brett applies apply";

/// These show it of a word before them that has a capital: `an Andernach helpmate`.
const GENRES: &str = "problem problems helpmate helpmates selfmate selfmates twomover effect \
    effects capture captures";

/// Words that say nothing beside a name, as in `This is a hole`.
const FILLERS: &str = "a an the this there is are has with in on at and & square squares ist \
    sind ein mit auf und avec en et";

/// After these, a name is part of a proper name: `Glasgow Chess Club`, `Fairy Chess Review`.
const INSTITUTIONS: &str = "club review magazine news congress festival association federation \
    league championship tale tales verein zeitung";

const NEGATIONS: &str = "no not non kein keine nicht pas";

/// A name among the words of a sentence.
struct Name {
    /// As a condition's keyword has it, if there is one.
    spelling: String,
    /// The places of its first word and of the word after its last.
    start: usize,
    end: usize,
    is_everyday: bool,
}

/// The condition whose whole name these words are.
fn condition_named(words: &[&str]) -> Option<&'static str> {
    let joined = words.iter().filter(|it| !it.eq_ignore_ascii_case("and") || words.len() < 3);
    let joined = joined.copied().collect::<String>().replace('&', "");
    let singular = || condition_in(joined.strip_suffix('s').filter(|_| words.len() == 1)?);
    let name = condition_in(&joined).or_else(singular)?;
    // Spaces do not count in a name, so short words may spell one by chance: `and a` is no `Anda`.
    let has_short_word = words.len() > 1 && words.iter().any(|it| it.len() < 3);
    let parts = name.chars().filter(|c| c.is_uppercase() || matches!(c, ' ' | '-')).count();
    (joined.len() >= 3 && (!has_short_word || parts > 1)).then_some(name)
}

fn name_at(words: &[&str], start: usize) -> Option<Name> {
    let found = |spelling: &str, end, is_everyday| {
        Some(Name { spelling: spelling.into(), start, end, is_everyday })
    };
    let following = words[start..].iter().take(LONGEST_NAME);
    let length = following.take_while(|word| !fairy_units::has_square(word)).count();
    for end in (start + 1..=start + length).rev() {
        if let Some(name) = condition_named(&words[start..end]) {
            let is_keyword = end == start + 1 && is_spelt_as_keyword(words[start], name);
            let letters = name.replace(|c: char| !c.is_alphanumeric(), "");
            // One word stays as it was written, and does not turn into another language's.
            let is_whole = end == start + 1 && condition_in(words[start]).is_some();
            let name = if is_whole { words[start] } else { name };
            return found(name, end, is_among(EVERYDAY, &letters) && !is_keyword);
        }
    }
    let word = words[start];
    if is_among(SHORT_NAMES, word) {
        found(condition_named(&[word, "chess"]).unwrap_or(word), start + 1, true)
    } else if is_among(OTHER_NAMES, word) || word.to_lowercase().ends_with("circe") {
        found(word, start + 1, false)
    } else {
        None
    }
}

/// `SAT` and `NoCapture` are, but neither `Sat` nor the `ALICE` of a heading in capitals.
fn is_spelt_as_keyword(word: &str, name: &str) -> bool {
    let capitals = word.chars().filter(|c| c.is_uppercase()).count();
    capitals > 1 && (word == name || word.contains(char::is_lowercase))
}

fn names(words: &[&str]) -> Vec<Name> {
    let (mut names, mut start) = (vec![], 0);
    while start < words.len() {
        let name =
            (!fairy_units::has_square(words[start])).then(|| name_at(words, start)).flatten();
        start = name.as_ref().map_or(start + 1, |it| it.end);
        names.extend(name);
    }
    names
}

/// Whether a text that should hold rules has the name of a condition, everyday or not.
pub(crate) fn has_condition(text: &str) -> bool {
    !names(&words(text)).is_empty()
}

/// The words of a sentence that are part of none of these names.
fn other_words<'a>(words: &[&'a str], names: &[Name]) -> Vec<&'a str> {
    let starts = names.iter().map(|it| it.start).chain([words.len()]);
    let ends = [0].into_iter().chain(names.iter().map(|it| it.end));
    ends.zip(starts).flat_map(|(end, start)| &words[end..start]).copied().collect()
}

pub(super) fn statements(sentence: &str, place: Place) -> Vec<Statement> {
    let words = words(sentence);
    let names = names(&words);
    let is_at = |index: Option<usize>, list: &str| {
        index.and_then(|it| words.get(it)).is_some_and(|word| is_among(list, word))
    };
    let is_idle = |word: &&str| is_among(FILLERS, word) || fairy_units::has_square(word);
    let is_alone = other_words(&words, &names).iter().all(is_idle);
    let has_square = words.iter().any(|word| fairy_units::has_square(word));
    let is_meant = |name: &&Name| {
        let (before, after) = (name.start.checked_sub(1), Some(name.end));
        let has_capital = words[name.start].starts_with(char::is_uppercase);
        let is_introduced = is_at(before, RULE_WORDS) && (has_capital || sentence.contains(':'))
            || is_at(after, RULE_WORDS) && !is_at(Some(name.end + 1), "out")
            || is_at(after, SUFFIXES)
            || has_capital && (is_at(before, "under") || is_at(after, GENRES));
        let may_stand_alone = (place == Place::Remark || is_among(SHORT_NAMES, words[name.start]))
            && (has_capital || has_square || name.end - name.start == words.len());
        let is_ruled_out = is_at(before, NEGATIONS) || is_at(after, INSTITUTIONS);
        !is_ruled_out && (!name.is_everyday || is_introduced || is_alone && may_stand_alone)
    };
    let meant = names.iter().filter(is_meant);
    let mut statements: Vec<_> =
        meant.map(|it| Statement::Condition(it.spelling.clone())).collect();
    if statements.is_empty() {
        statements.extend(unknown_rule(sentence, &words).map(|it| Statement::Condition(it.into())));
        statements.extend(misspelt_rule(&words).map(|it| Statement::Condition(it.into())));
        let printed = printed_rule(sentence).filter(|_| place == Place::Remark);
        statements.extend(printed.map(|it| Statement::Condition(it.into())));
    }
    let says_fairy = |index: usize| {
        is_at(Some(index), "fairy märchenschach féerique")
            && !is_at(index.checked_sub(1), NEGATIONS)
            && !(1..=2).any(|step| is_at(Some(index + step), INSTITUTIONS))
            && (place == Place::Remark || is_at(Some(index + 1), "rules condition piece pieces"))
    };
    let is_fairy = (0..words.len()).any(says_fairy)
        || words.len() > 3 && describes_rule(sentence)
        || place == Place::Remark && pattern!(r"(?i)[cz]ylind(er|re|ri)").is_match(sentence);
    statements.extend(is_fairy.then_some(Statement::Fairy));
    statements
}

/// Old problems spell their rules out. These are the commonest ways, and there is no end of others.
fn describes_rule(sentence: &str) -> bool {
    let rebirth = pattern!(r"(?i)captured (pieces|units|men) (are reborn|return)");
    let length =
        pattern!(r"(?i)(must|always) (plays?|makes?) \w+ (geometrically )?(longest|shortest)");
    let turned = pattern!(r"(?i)board (is|stands) (upside.down|rotated|turned)");
    [rebirth, length, turned].iter().any(|it| it.is_match(sentence))
}

/// A rule as magazines print it under a diagram, in other words than its keyword.
fn printed_rule(sentence: &str) -> Option<&str> {
    let anywhere = pattern!(concat!(
        r"(?i)(schlag|schach)zwang|(längst|kürzest)züger|transmutierte|make ?& ?take|",
        r"(white|black) retracts?\b|nimmt .{1,20} zurück"
    ));
    let alone = pattern!(r"(?i)^(no captures|(white|black) must check|maximum (blanc|noir))$");
    let game = pattern!(r"^[A-Z]\w+ [Cc]hess$");
    let is_usual = || is_among("orthodox modern classical standard problem", words(sentence)[0]);
    let found = anywhere.find(sentence).or_else(|| alone.find(sentence));
    found.or_else(|| game.find(sentence).filter(|_| !is_usual())).map(|it| it.as_str())
}

/// The word that a sentence itself calls a rule, as in `under Quux rules` and `Condition: Quux`.
fn unknown_rule<'a>(sentence: &str, words: &[&'a str]) -> Option<&'a str> {
    const USUAL: &str = "the these those same usual normal standard ordinary orthodox modern chess \
        fide codex tourney tournament none keine all any no its our such fairy";
    let labelled = pattern!(r"(?i)^\W*(fairy )?(conditions?|bedingung(en)?|variant|rules)\s*:");
    let after_label = sentence
        .contains(':')
        .then(|| labelled.find(sentence))
        .flatten()
        .and_then(|it| words.get(super::words(it.as_str()).len()));
    let between = words.windows(3).find_map(|it| {
        (is_among("under with using uses", it[0]) && is_among("rules", it[2])).then_some(&it[1])
    });
    after_label.or(between).copied().filter(|word| !is_among(USUAL, word))
}

/// A sentence of one word that is a slip away from a well-known condition.
fn misspelt_rule<'a>(words: &[&'a str]) -> Option<&'a str> {
    const WELL_KNOWN: [&str; 6] =
        ["circe", "anticirce", "madrasi", "andernach", "maximummer", "isardam"];
    let [word] = words else { return None };
    let is_near = |name: &&str| {
        name.len().abs_diff(word.len()) <= 1
            && strsim::damerau_levenshtein(name, &word.to_lowercase()) == 1
    };
    (WELL_KNOWN.iter().any(is_near) && !is_among("circa circle madras", word)).then_some(word)
}

/// The conditions that some texts of options and conditions give, each with its own options.
pub(in crate::fields) fn conditions_of(texts: &[impl AsRef<str>]) -> Vec<String> {
    if texts.is_empty() {
        return vec![];
    }
    let mut builder = ProblemBuilder::default();
    let read = texts.iter().try_for_each(|it| builder.options_or_conditions(it.as_ref()));
    let problem = read.and_then(|()| builder.stipulation("#1")).and_then(|()| builder.build());
    problem.map(|it| it.spelling().conditions).unwrap_or_default()
}

/// Whether a sentence is nothing but conditions with their options, none of them an everyday word.
/// Popeye's language alone cannot tell, since it takes many a word for an abbreviation.
pub(super) fn is_bare(sentence: &str) -> bool {
    if ProblemSize::default().add(sentence).is_err() {
        return false;
    }
    let words = words(sentence);
    let names = names(&words);
    names.first().is_some_and(|first| first.start == 0)
        && names.iter().all(|it| !it.is_everyday)
        && (1..=names.len()).contains(&conditions_of(&[sentence]).len())
}

/// Whether the conditions that a name stands for are among those declared. `Circe` is, where
/// `Circe Mirror` is declared, but not the other way round.
pub(super) fn is_declared(name: &str, declared: &[String]) -> bool {
    let has_word = |word: &str| declared.iter().any(|it| it.split(' ').any(|it| it == word));
    let named = conditions_of(&[name]);
    !named.is_empty() && named.iter().flat_map(|it| it.split(' ')).all(has_word)
}
