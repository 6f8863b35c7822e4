use super::*;
use crate::testing::{report, verdicts};

const MORPHY: &str = "White: Kc8 Ra1 Pb6\nBlack: Ka8 Bb8 Pa7b7\n#2";
const SOLUTION: &str = "1.Ra1-a6! Bc7 2.Rxa7# 1...bxa6 2.b7#";

fn subject(text: &str) -> Subject {
    let mut subjects = vec![];
    Subject::read("file", &ReadOptions::default(), text.as_bytes(), |subject| {
        subjects.push(subject);
        ControlFlow::Break(())
    });
    subjects.remove(0)
}

fn vary(text: &str, changes: &str) -> Vec<Suggestion> {
    let subject = subject(text);
    let neighbourhood = subject.neighbourhood(&serde_json::from_str(changes).unwrap()).unwrap();
    neighbourhood.suggestions(&report(neighbourhood.file()), 1).unwrap().found
}

/// The changes that keep all the play.
fn changes(suggestions: &[Suggestion]) -> Vec<&str> {
    suggestions.iter().filter(|it| it.loses.is_empty()).map(|it| &*it.change).collect()
}

#[test]
fn a_superfluous_unit_is_one_that_no_variation_needs() {
    let with_idle_pawns = MORPHY.replace("Pb6", "Pb6 Ph3").replace("Pa7b7", "Pa7b7 Ph4");
    let found = vary(&with_idle_pawns, r#"{"remove": true}"#);
    assert!(!changes(&found).contains(&"-wPh3"), "the black pawn could then move");
    assert_eq!(changes(&vary(&MORPHY.replace("Pb6", "Pb6 Ph3"), r#"{"remove": true}"#)), ["-wPh3"]);

    let without_bishop =
        |text: &str| vary(text, r#"{"remove": true}"#).into_iter().find(|it| it.change == "-bBb8");
    assert!(without_bishop(MORPHY).is_none_or(|it| !it.loses.is_empty()));
}

#[test]
fn a_unit_is_moved_or_added_only_where_the_intended_play_stays() {
    let found = vary(&format!("{MORPHY}\n{SOLUTION}"), r#"{"moves": "a1"}"#);
    assert_eq!(changes(&found), ["wRa1->a2", "wRa1->a3", "wRa1->a4", "wRa1->a5"]);
    assert!(
        found
            .iter()
            .all(|it| it.solutions == ["1.Ra6!"] && verdicts(&it.problem) == [Verdict::Sound])
    );

    let cooked = "White: Ka3 Rd4 Sb2\nBlack: Kc2 Rb1\nh#2\n1.Rb1-d1 Ka3-a2 2.Rd1-d2 Rd4-c4#";
    let found = vary(cooked, r#"{"add": "bP", "moves": "d4"}"#);
    assert!(
        changes(&found).contains(&"wRd4->h4") && changes(&found).contains(&"+bPa4"),
        "{found:?}"
    );
    for neighbour in found {
        let play = neighbour.solutions[0].replace('x', "");
        assert!(play.ends_with("Ka2 2.Rd2 Rc4#"), "{neighbour:?}");
    }
}

#[test]
fn a_twin_is_sound_and_has_other_play() {
    let found = vary("White: Kb6 Rh1\nBlack: Ka8\n#1", r#"{"twins": true}"#);
    let found = changes(&found);
    assert!(found.contains(&"wRh1->g1") && found.contains(&"wKb6->c7"), "{found:?}");
    assert!(!found.contains(&"wRh1->h2") && !found.contains(&"Rotate 90"), "{found:?}");
}

#[test]
fn each_kind_of_slip_is_repaired_by_the_composers_solution() {
    for (right, wrong, repair) in [
        ("#2", "#1", "#2"),
        ("Ra1", "Rb1", "wRb1->a1"),
        ("Bb8", "Sb8", "bSb8=bB"),
        ("Pb6\nBlack: ", "\nBlack: Pb6 ", "bPb6=wP"),
        (" Pb6", "", "+wPb6"),
        ("Kc8 ", "Qc8 ", "wQc8=wK"),
    ] {
        let found =
            vary(&format!("{}\n{SOLUTION}", MORPHY.replace(right, wrong)), r#"{"repair": true}"#);
        assert_eq!((&*found[0].change, found[0].mark), (repair, Mark::Sound));
        assert_eq!(subject(&found[0].problem).entry.problem, subject(MORPHY).entry.problem);
    }
    assert!(vary(MORPHY, r#"{"repair": true}"#).is_empty());
}

#[test]
fn a_forgotten_maximummer_comes_first_in_a_selfmate() {
    let dawson = "White: Ka3 Rd2 Bb4, pawns d4 b7 b2 a4\nBlack: Kc4, pawns e2 d5 b3 a6\ns#2";
    assert_eq!(vary(dawson, r#"{"repair": true}"#)[0].change, "with Maximummer");
}

#[test]
fn a_change_that_names_nothing_is_refused() {
    for (changes, cause) in
        [(r#"{"moves": "h1"}"#, "no unit on `h1`"), (r#"{"add": "wXY"}"#, "is no unit")]
    {
        let refusal =
            subject(MORPHY).neighbourhood(&serde_json::from_str(changes).unwrap()).err().unwrap();
        assert!(refusal.cause.contains(cause), "{refusal}");
    }
}
