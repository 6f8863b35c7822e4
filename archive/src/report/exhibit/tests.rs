use serde_json::{Value, json};

use super::Exhibit;
use crate::testing::{MORPHY, report};

fn exhibit(commands: &str) -> Value {
    json!(Exhibit::of(&report(format!("Begin {commands} End"))[0]))
}

#[test]
fn a_cook_comes_with_its_play() {
    let line = &exhibit("Forsyth 4K3/4S3/2Q1p3/7k/8/8/8/2R5 Stip #2")["boards"][0]["lines"][0];
    assert_eq!((&line["kind"], &line["steps"][0][0]), (&json!("witness"), &json!("1.Qg2")));
    assert_eq!(line["play"][0], json!([1, "Qg2", "!", "g2=wQ c6="]));
    assert_eq!(line["play"][1], json!([3, "Rh1#", "", "c1= h1=wR"]));
}

#[test]
fn a_diagram_has_attributes_by_name_and_conditions_without_defaults() {
    let pieces = "Pieces White Ka1 White Patrol Gb2 Black Kh8 Black Paralysing Sc7";
    let board = &exhibit(&format!("{pieces} Stip #1 Cond Circe Hole e4"))["boards"][0];
    assert_eq!(board["diagram"], "a1=wK b2=wG:Patrol c7=bS:Paralysing h8=bK");
    assert_eq!(board["caption"], "#1, Hole e4, Circe");
    assert_eq!(board["names"], json!({"G": "grasshopper"}));
    assert_eq!(board["markings"]["holes"], json!(["e4"]));
}

#[test]
fn each_line_of_a_duplex_has_its_half_even_if_both_sides_can_play_it() {
    let duplex = "Pieces White Ka1 Black Kh8 Neutral Pd4 Stip ~1 Option Duplex";
    let board = &exhibit(duplex)["boards"][0];
    assert_eq!(board["starters"], json!(["White", "Black"]));
    let half_of = |duplex: &str, text: &str| {
        let line = &report(format!("Begin {duplex} End"))[0];
        let lines = json!(Exhibit::in_full(line))["boards"][0]["lines"].take();
        let same = lines.as_array().unwrap().iter().filter(|it| it["steps"][0][0] == text);
        same.map(|it| it["half"].as_u64().unwrap_or(0)).collect::<Vec<_>>()
    };
    assert_eq!(half_of(duplex, "1.nPd3!"), [1]);
    assert_eq!(half_of(&duplex.replace("Pd4", "WEd4"), "1.nWEd3!"), [0, 1]);
}

#[test]
fn position_a_and_a_zero_position_are_shown() {
    let boards =
        &exhibit("Pieces White Ka1 Black Kh8 Stip a=>b1 Pieces White Ka2 Black Kh7")["boards"];
    assert_eq!(
        (&boards[0]["origin"], &boards[0]["diagram"]),
        (&json!("a1=wK h8=bK"), &json!("a2=wK h7=bK"))
    );
    let zero = exhibit(&format!("Forsyth {MORPHY} Stip #2 Zero Move a1 a2"));
    assert_eq!(
        (&zero["boards"][0]["label"], &zero["boards"][1]["label"]),
        (&json!(""), &json!("a"))
    );
    assert_eq!(zero["twins"], json!(["a) wRa1-->a2"]));
}

#[test]
fn twins_without_a_board_are_counted() {
    let twins = exhibit(&format!("Forsyth {MORPHY} Stip #2 {}", "Twin Move a1 a2 ".repeat(14)));
    assert_eq!((twins["boards"].as_array().unwrap().len(), &twins["more_twins"]), (12, &json!(3)));
}

#[test]
fn a_diagram_that_is_not_searched_has_its_rules_too() {
    let rules = "Opt Duplex NoCastling h1 Variations Cond Hole c4 Imitator c3";
    let zero = exhibit(&format!("Pieces White Ke1 Rh1 Black Ka8 Stip h#1 {rules} Zero Move a8 b8"));
    let board = &zero["boards"][0];
    assert_eq!(board["remarks"], json!(["Hole c4", "Imitator c3", "Duplex", "NoCastling h1"]));
    assert_eq!(
        (&board["diagram"], &board["markings"]["holes"]),
        (&json!("a8=bK c3=nI e1=wK h1=wR"), &json!(["c4"]))
    );
    let two =
        exhibit("Pieces White Ka1 Black Kh8 Stip a=>b1 Pieces White Ka2 Black Kh6 Zero Move h6 h7");
    assert_eq!(two["boards"][0]["origin"], "a1=wK h8=bK");
}
