use encoding_rs::WINDOWS_1252;
use galley_engine::Verdict;

use super::*;
use crate::testing::{MORPHY, judged, report};

const UNITS: &str = "algebraic:\n  white: [Kc8, Ra1, Pb6]\n  black: [Ka8, Bb8, Pa7, Pb7]\n";

fn mark(bytes: &[u8], adds_solutions: bool) -> Marked {
    let archive = Archive::new("file", &ReadOptions::default(), bytes.into()).unwrap();
    archive.marked(&Vec::from_iter(archive.entries().iter().map(judged)), adds_solutions, 1)
}

/// The rows that a copy has added. It must have all the others, in their order.
fn added(original: &[u8], copy: &[u8]) -> Vec<String> {
    let mut old = rows(original).peekable();
    let new: Vec<_> = rows(copy).filter(|row| old.next_if_eq(row).is_none()).map(text).collect();
    assert_eq!(old.next(), None, "{}", String::from_utf8_lossy(copy));
    new.iter().map(|row| row.replace(galley_engine::VERSION, "V")).collect()
}

fn verdicts(bytes: &[u8]) -> Vec<Verdict> {
    report(bytes).iter().map(|line| line.judgement.verdict).collect()
}

#[test]
fn an_olive_record_gets_one_comment_however_it_is_laid_out() {
    let sound = "[galley] C+ sound: 1 solution (Galley V, rulebook popeye)";
    let item = |indentation| format!("{indentation}- \"{sound}\"");
    for (rest, expected) in [
        ("stipulation: '#2'\n\n# the end\n", vec!["comments:".into(), item("  ")]),
        ("stipulation: '#2'", vec!["comments:".into(), item("  ")]),
        ("comments:\n- Müller\n- two\n  rows\nstipulation: '#2'\n", vec![item("")]),
        ("stipulation: '#2'\ncomments: \n    - last", vec![item("    ")]),
        ("comments: [one, two]\nstipulation: '#2'\n", vec![format!("# {sound}")]),
        ("comments: plain\nstipulation: '#2'\n", vec![format!("# {sound}")]),
    ] {
        let text = format!("# An archive\n---\n{UNITS}{rest}");
        let legacy = WINDOWS_1252.encode(&text.replace('\n', "\r\n")).0.into_owned();
        for file in [text.as_bytes(), &legacy] {
            let copy = mark(file, false).bytes;
            assert_eq!(added(file, &copy), expected, "{text}");
            assert_eq!(mark(&copy, false).bytes, copy, "marking again changes nothing");
        }
    }
}

#[test]
fn marks_change_no_verdict_and_only_a_sound_record_gets_its_solution() {
    let records = ["'#2'", "'#2'\nsolution: ''", "'#2'\nsolution: 1.Ra6!", "'#3'", "+", "[broken"];
    let file: String = records.map(|rest| format!("---\n{UNITS}stipulation: {rest}\n")).concat();
    let marked = mark(file.as_bytes(), true);
    assert_eq!((marked.solutions, &marked.unmarked[..]), (2, &[][..]));
    assert_eq!(verdicts(&marked.bytes), verdicts(file.as_bytes()));
    let copy = String::from_utf8(marked.bytes).unwrap();
    assert_eq!(
        (copy.matches("1...bxa6 2.b7#").count(), copy.matches("[galley] C- short").count()),
        (2, 1)
    );
}

#[test]
fn a_mark_that_olive_has_saved_again_is_replaced() {
    let old = "comments:\n- '[galley] C- cooked: 2 solutions,\n  1 intended'\n- kept\n- '[galley] is slow here'\n";
    let copy = mark(format!("---\n{UNITS}{old}stipulation: '#2'\n").as_bytes(), false).bytes;
    let copy = String::from_utf8(copy).unwrap();
    assert!(
        copy.contains("comments:\n- kept\n- '[galley] is slow here'\n- \"[galley] C+")
            && !copy.contains("intended"),
        "{copy}"
    );
}

#[test]
fn a_game_gets_tags() {
    let game = |length| {
        format!("[Event \"?\"]\n[FEN \"{MORPHY} w - - 0 1\"]\n[Stipulation \"#{length}\"]\n\n*\n\n")
    };
    let file = game(2) + &game(3);
    let copy = mark(file.as_bytes(), true).bytes;
    let tags = added(file.as_bytes(), &copy);
    assert_eq!(
        tags[1..3],
        [
            "[GalleyVerdict \"C+ sound: 1 solution\"]",
            "[GalleyEngine \"Galley V, rulebook popeye\"]"
        ]
    );
    assert!(
        tags[0].starts_with("[Solution \"Set play:")
            && tags[3].contains("C- short")
            && tags.len() == 5
    );
    assert_eq!((verdicts(&copy), mark(&copy, true).bytes), (verdicts(file.as_bytes()), copy));
}

#[test]
fn utf_16_stays_utf_16_and_another_format_is_refused() {
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    let text = format!("\u{feff}---\nauthors: [Лошинский]\n{UNITS}stipulation: '#2'\n");
    let narrow = String::from_utf8(mark(text.as_bytes(), false).bytes).unwrap();
    assert!(narrow.contains("[galley] C+"));
    assert_eq!(mark(&wide(&text), false).bytes, wide(&narrow));
    assert!(Archive::new("file", &ReadOptions::default(), format!("{MORPHY} #2").into()).is_err());
}
