//! Tests of the listing's layout, and of how it ends at a limit.

use super::{Completion, Printer, Settings};
use crate::Refusal;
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

#[test]
fn threads_do_not_change_the_listing() {
    for commands in [
        "White Kb3 Rh2 Sc2 Pg2 Black Kb5 Pa5h6 Stipulation #6 Option Variations",
        "White Kb6 Rb4 Pf4 Black Kc8 Pe6 Stipulation #4 Option Variations Try SetPlay",
        "White Kb3 Rh2 Black Kb6 Sa5 Pg3 Stipulation h#3.5",
        "White Kb2 Rh2 Black Kb6 Sa5 Stipulation h#4",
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
