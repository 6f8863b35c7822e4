//! Tests of the listing's layout, and of how it ends at a limit.

use super::{Completion, Printer, Settings};
use crate::Refusal;
use crate::popeye::single_spaced;
use crate::testing::read;

impl Printer for String {
    fn print(&mut self, text: &str) {
        self.push_str(text);
    }

    fn refuse(&mut self, refusal: &Refusal) {
        self.push_str(&format!("refused: {refusal}\n"));
    }
}

fn list(text: &str, settings: &Settings) -> (String, Completion) {
    let mut listing = String::new();
    let completions = read(text).into_iter().map(|it| it.solve(settings, &mut listing));
    let worst = completions.max().unwrap();
    (listing, worst)
}

fn repeatable(threads: usize) -> Settings {
    Settings { threads, repeatable: true, memory: 16 << 20, ..Settings::default() }
}

/// The expected lines are those that Popeye 4.104 prints, in Galley's order.
#[test]
fn the_layout_is_popeyes() {
    let (listing, completion) = list(include_str!("layout.inp"), &repeatable(1));
    assert_eq!((listing.as_str(), completion), (include_str!("layout.out"), Completion::Finished));
}

/// Each paragraph is a problem, and then the lines that Popeye 4.104 prints for it.
#[test]
fn the_further_goals_and_kinds_of_play_are_listed_as_popeye_lists_them() {
    let sorted = |text: &str| {
        let mut lines: Vec<_> = text.lines().map(single_spaced).collect();
        lines.retain(|it| !it.is_empty() && it != "solution finished.");
        lines.sort();
        lines
    };
    for paragraph in include_str!("further_play.txt").split("\n\n") {
        let (problem, expected) = paragraph.split_once('\n').unwrap();
        let (listing, _) = list(&format!("Begin Option NoBoard {problem} End"), &repeatable(1));
        assert_eq!(sorted(&listing), sorted(expected), "{problem}");
    }
}

#[test]
fn a_listing_warns_of_what_popeye_passes_over_and_solves_the_problem() {
    for (commands, warning) in [
        ("Pieces White Qb5 Rc7 Black Ka8", "White has no king"),
        ("Pieces White Kh1 Sb5 Qb5 Rc7 Black Ka8", "two units stand on b5"),
        ("Forsyth k7/2R4/9/1Q6/31K", "a rank that is not 8 squares long"),
        ("Forsyth k7/2R5/8/1Q6/31K8", "more than 64 squares"),
        ("\ng DU Grasshopper\nPieces White Kh1 Qb5 Rc7 Black Ka8", ""),
    ] {
        let (listing, completion) = list(&format!("Begin {commands} Stip #1 End"), &repeatable(1));
        assert_eq!(completion, Completion::Finished, "{listing}");
        assert!(listing.contains(warning) && listing.contains("1.Qb5-b7 # !"), "{listing}");
    }
}

#[test]
fn a_twin_is_solved_as_far_as_an_unknown_word_with_a_warning() {
    let twin = |words| {
        let problem = "Pieces White Kh1 Qb5 Rc7 Black Ka8 Stip #1 Option NoBoard";
        let (listing, _) = list(&format!("Begin {problem} Twin {words} End"), &repeatable(1));
        listing.split_once("!\n").unwrap().1.to_owned()
    };
    let unchanged = twin("versetze b5 b4");
    assert!(unchanged.contains("found `versetze`; this is the unchanged diagram"), "{unchanged}");
    assert!(unchanged.contains("1.Qb5-b7 # !"), "{unchanged}");
    let begun = twin("Move b5 b4 entferne c7");
    assert!(begun.contains("unknown word `entferne`; the twin is solved without"), "{begun}");
    assert!(begun.contains("1.Qb4-b7 # !"), "{begun}");
    assert!(twin("Move b5 b9").contains("refused"));
}

/// Popeye 4.104 gives these numbers. The missing ones are those of illegal moves.
#[test]
fn moves_have_popeyes_numbers() {
    let text = "Begin Pieces White Ke1 Ra1h1 Pa2h2 Pe5 Black Rf8c8 Pd6f5 Stip ~1 \
                Option NoBoard MoveNumbers EnPassant f7f6f5 End";
    let (listing, _) = list(text, &repeatable(1));
    let numbered = listing.lines().filter(|it| it.ends_with(')')).map(single_spaced);
    let expected = "1 (Ra1-d1) 2 (Ra1-c1) 3 (Ra1-b1) 5 (0-0) 6 (Ke1-f2) 7 (Ke1-d2) 8 (Ke1-d1) \
                    9 (Ke1-e2) 10 (Ke1-f1) 11 (Rh1-f1) 12 (Rh1-g1) 13 (a2-a4) 14 (a2-a3) \
                    15 (h2-h4) 16 (h2-h3) 17 (e5-e6) 18 (e5*f6 ep.) 19 (e5*d6)";
    assert_eq!(numbered.collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn a_range_of_moves_goes_by_the_numbers_that_are_listed() {
    let text = "Begin Pieces White Ka1 Pc2 Black Kh8 Stip ~1 Option NoBoard MoveNumbers Start 3 UpTo 4 End";
    let (listing, completion) = list(text, &repeatable(1));
    assert!(listing.contains("  3  (Ka1-b1)\n  4  (c2-c4)\n"), "{listing}");
    let keys: Vec<_> = listing.lines().filter(|it| it.ends_with('!')).map(str::trim).collect();
    assert_eq!((keys, completion), (vec!["1.Ka1-b1 !", "1.c2-c4 !"], Completion::Finished));
}

#[test]
fn threads_do_not_change_the_listing() {
    for commands in [
        "White Kb3 Rh2 Sc2 Pg2 Black Kb5 Pa5h6 Stipulation #6 Option Variations",
        "White Kb6 Rb4 Pf4 Black Kc8 Pe6 Stipulation #4 Option Variations Try SetPlay",
        "White Kb3 Rh2 Black Kb6 Sa5 Pg3 Stipulation h#3.5",
        "White Kb2 Rh2 Black Kb6 Sa5 Stipulation h#4",
        "White Kd4 Rb3 Black Ka3 Ra2 Sh8 Stipulation pser-h#4",
    ] {
        let text = format!("Begin Pieces {commands} End");
        let alone = list(&text, &repeatable(1));
        for threads in [3, 64] {
            assert!(list(&text, &repeatable(threads)) == alone, "{commands}, {threads} threads");
        }
    }
}

#[test]
fn a_problem_that_needs_more_memory_says_so() {
    let text = "Begin Pieces White Ke1 Qd1 Ra1h1 Black Ke8 Stipulation #6 Option Try \
                Condition Kriegspiel Unseen Sdark Blight Sa6b6c6d6e6f6g6h6a7b7c7d7 End";
    for text in [text, &text.replace("Option Try", "")] {
        for threads in [1, 3] {
            let (listing, completion) = list(text, &repeatable(threads));
            assert_eq!(completion, Completion::Interrupted);
            assert!(listing.contains("more memory than -maxmem allows"), "{listing}");
        }
    }
}

#[test]
fn a_search_that_is_cut_short_does_not_say_finished() {
    let cases = [
        ("Stipulation h#3 Option MaxSolutions 2", Completion::Partial, "Partial solution", 2),
        ("Stipulation h#9 Option StopOnShort", Completion::Partial, "Partial solution", 1),
        (
            "Stipulation #30 Option MaxTime 0 HalfDuplex Pieces Black Sh5",
            Completion::Interrupted,
            "solving interrupted.",
            0,
        ),
        (
            "Stipulation h#1 Twin Move c3 c4 Twin Move h1 a1 Stipulation #1",
            Completion::Refused,
            "problem ignored.",
            1,
        ),
    ];
    for (commands, expected, closing, solutions) in cases {
        let text = format!("Begin Option NoBoard Pieces White Kb6 Rh1 Black Ka8 {commands} End");
        let (listing, completion) = list(&text, &repeatable(1));
        assert_eq!(
            (completion, listing.matches(" 1.").count()),
            (expected, solutions),
            "{listing}"
        );
        assert!(listing.trim_end().ends_with(closing), "{listing}");
    }
}
