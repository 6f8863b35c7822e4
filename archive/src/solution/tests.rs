use super::*;
use crate::testing::{HELPMATE, MORPHY, report};

fn printed(commands: &str, notation: Notation) -> Solution {
    Solution::of(&report(format!("Begin {commands} End"))[0].judgement, notation)
}

fn rows(commands: &str) -> Vec<String> {
    printed(commands, Notation::default()).text(false).lines().map(String::from).collect()
}

fn all_notations() -> impl Iterator<Item = Notation> {
    let languages = [Language::English, Language::German, Language::French, Language::Russian];
    languages
        .into_iter()
        .flat_map(|language| [false, true].map(|figurines| Notation { language, figurines }))
}

/// A twomover by Comins Mansfield, The British Chess Magazine, 1930.
const CHANGED: &str = "Pieces White Kh3 Qb5 Rf1c6 Bb1 Sf3 Pe3d5d4 Black Kf5 Bh2e4 Sa2 Pg6f6b2";

#[test]
fn a_twomover_has_its_set_play_tries_and_grouped_defences() {
    let expected = [
        "Set play:",
        "  1...Bh2, Bg3, Bf4, Be5, Bd6, Bc7 2.Rxa7#",
        "1.Ra5? zugzwang but 1...a6!",
        "1.Rxa7+? but 1...Bxa7!",
        "1.Ra6! zugzwang",
        "  1...Bh2, Bg3, Bf4, Be5, Bd6, Bc7 2.Rxa7#",
        "  1...bxa6 2.b7#",
    ];
    assert_eq!(rows(&format!("Forsyth {MORPHY} Stip #2")), expected);
}

#[test]
fn each_language_has_its_letters_and_words() {
    let last_rows = all_notations().map(|it| {
        printed(&format!("Forsyth {HELPMATE} Stip h#2 2 solutions").replace('N', "S"), it).play
    });
    let expected = [
        "1.Rd1 Ka2 2.Rd2 Rc4# (ideal mate)",
        "1.♖d1 ♔a2 2.♖d2 ♖c4# (ideal mate)",
        "1.Td1 Ka2 2.Td2 Tc4# (Idealmatt)",
        "1.♖d1 ♔a2 2.♖d2 ♖c4# (Idealmatt)",
        "1.Td1 Ra2 2.Td2 Tc4# (mat idéal)",
        "1.♖d1 ♔a2 2.♖d2 ♖c4# (mat idéal)",
        "1.Лd1 Крa2 2.Лd2 Лc4# (идеальный мат)",
        "1.♖d1 ♔a2 2.♖d2 ♖c4# (идеальный мат)",
    ];
    assert_eq!(Vec::from_iter(last_rows.map(|it| it.lines().last().unwrap().to_owned())), expected);
}

#[test]
fn cooks_that_differ_only_in_their_order_are_one() {
    let problem = "Pieces White Kb5 Rh1 Black Ka8 Pc7 Pe6 Stip ser-h#2";
    let rows = rows("Pieces White Kb6 Rh1 Black Ka8 Pc3 Pe3 Stip exact-ser-h#2 1 solution");
    assert!(
        rows.iter().any(|it| it.starts_with("1.c2 2.e2 Rh8#") && it.ends_with("(2 move orders)")),
        "{rows:?}"
    );
    assert!(!rows.iter().any(|it| it.starts_with("1.e2 2.c2")), "{rows:?}");
    assert_eq!(self::rows(problem), ["No solution"]);
}

#[test]
fn a_cook_is_called_one_only_beside_the_composers_solution() {
    let problem = format!("Forsyth {HELPMATE} Stip h#2 1 solution").replace('N', "S");
    assert!(rows(&problem).iter().all(|row| row.starts_with("1.")));
    let stated = rows(&format!("{problem}\nRemark [solution] 1.Rd1 Ka2 2.Rd2 Rc4#\n"));
    assert!(stated[0].starts_with("1.Rd1") && stated[1].starts_with("Cook: 1.Kc1"), "{stated:?}");
}

#[test]
fn mates_are_compared_between_the_phases() {
    let Solution { facts, .. } = printed(&format!("{CHANGED} Stip #2"), Notation::default());
    let texts =
        |kind| Vec::from_iter(facts.iter().filter(|it| it.kind == kind).map(|it| &*it.text));
    assert_eq!(
        texts(FactKind::ChangedMate),
        ["Changed mates after Bd3: Bxd3# (Qd3?, Qb7?, Rc4?), Qxd3# (Rc2!)"]
    );
    assert_eq!(
        texts(FactKind::TransferredMate),
        ["Transferred mate Qc8#: Be5/Bd6 (Qa6?), Bc7 (Qb7?)"]
    );
}

#[test]
fn a_printed_solution_is_read_back_as_the_intention() {
    for problem in [
        format!("Forsyth {MORPHY} Stip #2"),
        format!("{CHANGED} Stip #2"),
        format!("Forsyth {HELPMATE} Stip h#2").replace('N', "S"),
        "Pieces White Ke1 Rf1h1 Pg3 Black Kg2 Stip #3".into(),
        "Pieces White Kb2 Qa1 Rc2 Bf2 Black Kh6 Rc1 Bd1g5 Sg6h1 Pd4h5 Stip h#2 Cond Circe".into(),
    ] {
        for notation in all_notations() {
            let text = printed(&problem, notation).text(false).replace('\n', "\nRemark [/] ");
            let line = report(format!("Begin {problem}\nRemark [solution] {text}\nEnd")).remove(0);
            assert_eq!(
                line.judgement.verdict,
                Verdict::Sound,
                "{text}\n{}",
                line.judgement.message
            );
            assert!(
                line.judgement
                    .notes
                    .iter()
                    .all(|it| !it.contains("assumed") && !it.contains("text's")),
                "{text}"
            );
        }
    }
}
