use galley_engine::{Reader, Verdict};

use super::*;
use crate::testing::{assert_verdict, entries, reads_as};

const MORPHY: &str = "Pieces White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 Stipulation #2";

fn typeset(commands: &str, listing: &str) -> Typeset {
    let text = format!("Begin {commands}\nEnd");
    let reading = Reader::new(text.lines().map(String::from)).next().unwrap();
    let mut typesetter = Typesetter::default();
    reading.latex_pieces.iter().for_each(|it| typesetter.define(it).unwrap());
    let annotations = Annotations { listing: Some(listing.into()), ..Annotations::of(&reading) };
    let mut typeset = typesetter.typeset(&reading.problem.unwrap(), &annotations);
    typeset.code = [Typesetter::OPENING, &typeset.code, Typesetter::CLOSING].concat();
    typeset
}

/// Checks that the code has these parts, and is read as the same problem.
#[track_caller]
fn prints(commands: &str, parts: &[&str]) {
    let code = typeset(commands, "").code;
    parts.iter().for_each(|part| assert!(code.contains(part), "{part} is not in {code}"));
    reads_as(&code, &format!("{commands}\n"));
}

#[test]
fn a_diagram_has_its_credits_units_and_rules() {
    prints(
        &format!(
            "Author P. Morphy\nOrigin Clipper 1856\n{MORPHY} Option SetPlay Variations NoCastling a1 Cond Circe"
        ),
        &[
            "\\author{P. Morphy}\n  \\source{Clipper 1856}",
            "\\pieces{wKc8, wTa1, wBb6, sKa8, sLb8, sBa7b7}",
            "\\stipulation{\\#2*}",
            "\\condition{Circe; NoCastling a1}",
        ],
    );
}

#[test]
fn the_options_that_popeye_leaves_out_are_printed() {
    let pieces = "Pieces White Ke1 Ra1 Pc5 Black Ke8 Rh8 Pd5 Stipulation x2";
    for option in ["GoalIsEnd", "NullMoves", "CastlingMutuallyExclusive a1h8", "EnPassant d7d6d5"] {
        prints(&format!("{pieces} Option {option}"), &[&format!("\\condition{{{option}}}")]);
    }
}

#[test]
fn fairy_pieces_and_attributes_get_legends() {
    prints(
        &format!("{MORPHY} Pieces White Kamikaze Gg1 Neutral R/Bh2 Black Gh5"),
        &["{ws}{DU}{grasshopper}", "(Popeye: R/B)}", "\\remark{g1: Kamikaze}"],
    );
}

#[test]
fn a_chosen_name_cannot_change_the_piece() {
    let commands =
        format!("LaTeXPieces g tl Nightrider\nn tl Nachtreiter\n{MORPHY} Pieces White Gg1 Nh2");
    prints(&commands, &["{w}{TL}{Nightrider (Popeye: G)}", "{w}{SU}{Nachtreiter}"]);
    assert_eq!(typeset(&commands, "").warnings.len(), 1);
}

#[test]
fn pieces_share_a_symbol_only_when_none_is_left() {
    let codes = "G N RH BH LE PA VA MA LI RL BL CA EQ Z GI AN WE FE DA AL DU SQ".split(' ');
    let squares = ('c'..='h').flat_map(|file| (1..=4).map(move |rank| format!("{file}{rank}")));
    let units: Vec<_> =
        codes.zip(squares).map(|(code, square)| format!("{code}{square}")).collect();
    prints(&format!("{MORPHY} Pieces White {}", units.join(" ")), &["wX", ": zebra"]);
}

#[test]
fn twins_are_printed_with_figurines() {
    prints(
        &format!(
            "{MORPHY} Twin Move a1 a2 Remove b7 Twin Continued Exchange a2 b6 Add Black Gh1 \
             Twin Mirror a1<-->h1 Stipulation h=2 Twin Add White Paralysing Sh1 Condition Circe Mirror"
        ),
        &[r"b) \wT a1\ra a2, --\sB b7; +c) \wT a2\lra\wB b6, +\sDU h1; d) mirror a1\lra h1, h=2; "],
    );
}

#[test]
fn the_board_shows_its_shape_holes_and_imitators() {
    prints(&format!("{MORPHY} Cond Hole d4e5 Imitator f2"), &["\\nofields{d4, e5}", "sCf2"]);
    prints(&format!("{MORPHY} Cond ContactGrid"), &["\\stdgrid"]);
    assert_eq!(typeset(&format!("{MORPHY} Cond Hole e5 d4"), "").warnings, [""; 0]);
    prints(&format!("{MORPHY} Cond VerticalCylinder"), &["\\verticalcylinder"]);
    prints("Pieces White Ka1 Rb2 Black Ke5 Stip h#2 Cond MiniChess 5 6", &["{diagram}[5x6]"]);
    prints("Pieces White Ka1A Rb2B Black Ke5E Stip h#2 Cond SpaceChess", &["{spacediagram}"]);
}

#[test]
fn every_form_of_stipulation_is_read_back() {
    for stipulation in
        ["h~2", "ser-h%3", "h#2 2.1.1.1", "pser-h##!3", "<>r3", "white 3a[#]d{!x}", "hza12"]
    {
        prints(&MORPHY.replace("#2", stipulation), &[]);
    }
    prints(
        &format!("{} Pieces White Kc7 Ga2 Black Ka8", MORPHY.replace("#2", "a=>b9")),
        &["Position A"],
    );
}

#[test]
fn the_listing_is_no_intention_and_no_mark_is_printed() {
    let two_keys = "Pieces White Ke8 Se7 Qc6 Rc1 Black Kh5 Pe6 Stipulation #2";
    let code = typeset(two_keys, "   1.Qc6-g2 !\n   1.Rc1-g1 !\n").code;
    assert!(code.contains("1.Rc1-g1 !") && code.contains("\\nocomputer") && !code.contains("\\Co"));
    assert_eq!(entries(&code)[0].intention.text, "");
    assert_verdict(&code, Verdict::Cooked, "");
    let edited = code.replace(SIGNS_OF_GALLEY.listing, "");
    assert!(entries(edited)[0].intention.text.contains("1.Qc6-g2"));
}

#[test]
fn text_stays_text() {
    let code = typeset(&format!("Author \\input{{x}} 5% & ^^5c Dvořák Лойд\n{MORPHY}"), "").code;
    let author =
        r"\textbackslash{}input\{x\} 5\% \& \textasciicircum{}\textasciicircum{}5c Dvořák Loid";
    assert!(code.contains(author), "{code}");
}

#[test]
fn a_long_listing_is_cut_and_says_so() {
    let code = typeset(MORPHY, &"1.Ra1-a6 !\n".repeat(20_000)).code;
    assert!(code.len() < 110_000 && code.contains("The rest is left out"));
}
