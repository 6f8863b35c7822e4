use galley_engine::Verdict::{self, Cooked, Invalid, Sound, Unclear, Unsupported};

use crate::testing::{HELPMATE, MORPHY, assert_verdict, reads_as, report, verdicts};

/// The sound #2 with a remark, in each format that has a place for one.
fn with_remark(text: &str) -> [String; 5] {
    [
        format!("[FEN \"{MORPHY} w - - 0 1\"]\n[Black \"#2\"]\n\n{{ {text} }} 1. Ra6 *"),
        format!("fen,stip,notes\n{MORPHY},#2,\"{text}\""),
        format!("{MORPHY} w - - dm 2; c0 \"{text}\";"),
        format!("{MORPHY} w - - 0 1 #2\n1. Ra6\n{text}"),
        format!("{MORPHY} w - - 0 1|{text}<br><b>MORPHY-#2</b>|1.Ra6"),
    ]
}

#[track_caller]
fn assert_remarks(texts: &[&str], verdict: Verdict) {
    for record in texts.iter().flat_map(|text| with_remark(text)) {
        assert_verdict(&record, verdict, "");
    }
}

#[test]
fn plain_prose_costs_nothing() {
    let prose = [
        "A rook and a pawn are enough",
        "He sat over it for an hour, and tore up the page",
        "The key leaves a hole on d4",
        "For Alice. Thanks, Alice!",
        "All happens on the c-file, C+",
        "Black must capture the rook, with no capture by White before",
        "The kings stand face to face, under maximum pressure",
        "Shown to Einstein at the Glasgow Chess Club, and in the Fairy Chess Review",
        "Composed at Andernach in April 1993",
        "My friend Leo found it; the king fights like a lion against a kamikaze rook",
        "Chameleon echo and a royal battery",
        "Two ideas: a) zugzwang b) sacrifice",
        "With Black to move, one mate is missing",
        "Mate in one is not possible",
        "E. B. Cook says that the first version was cooked",
        "Only two solutions were received",
        "Solved under the usual rules, no Circe",
        "See https://example.org/circe/12",
        "White to play and mate in two (3+4)",
        "Diagram",
        "It sat on a7. There is a hole",
        "The key is a good joke",
    ];
    assert_remarks(&prose, Sound);
}

#[test]
fn a_rule_that_only_a_remark_names_is_called_undeclared() {
    for record in with_remark("A neat Circe mate") {
        assert_verdict(&record, Unsupported, "names Circe, which the record does not declare");
    }
}

#[test]
fn a_rule_in_a_remark_is_never_lost() {
    let named = [
        "Played under Madrasi rules",
        "A neat Circe mate",
        "This is an Andernach problem",
        "Andernach",
        "played on a grid board",
        "Under Alice rules, of course",
        "Condition: Einstein",
        "Condition: Quux",
        "It needs transmuted kings",
        "There is a hole on d4",
        "Black must capture",
        "Madrassi",
        "A fairy problem",
        "a1 is a grasshopper",
        "Nightriders",
        "The rook on a1 moves like a camel",
        "Lion on a1",
        "R = rook lion",
        "The pawn b6 is neutral",
        "with a royal rook",
        "Chameleon a1",
        "wGa1",
        "Black must play the longest move",
        "Zylinderbrett",
        "Schlagzwang",
        "No captures",
        "Frobnitz Chess",
        "Berolinabauern",
        "kgl. Ta1",
        "a1: Bulgarian rook",
        "Ta1 zieht wie ein Springer",
        "White retracts one move",
    ];
    assert_remarks(&named, Unsupported);
    for (name, keyword) in [("Circe", "Circe"), ("Alice chess", "AliceChess"), ("SAT", "SAT")] {
        for record in with_remark(name) {
            reads_as(&record, &format!("Forsyth {MORPHY} Stip #2 Cond {keyword}"));
        }
    }
}

#[test]
fn a_remark_may_repeat_what_the_record_declares() {
    let row = |rules: &str, remark: &str| {
        let pieces = "White Kc8 Ra1 Pb6 Gh2 Black Ka8 Bb8 Pa7b7";
        verdicts(format!("position,stip,conditions,notes\n{pieces},#1,{rules},{remark}"))
    };
    let searched = [Verdict::NoSolution];
    assert_eq!(row("Circe Mirror", "A neat Circe mate with a grasshopper on h2"), searched);
    assert_eq!(row("Circe", "Circe"), searched);
    assert_eq!(row("Circe", "As in Circe and Madrasi"), [Unsupported]);
    assert_eq!(row("Circe", "Played as Mirror Circe"), [Unsupported]);
    assert_eq!(row("", "a1 is a grasshopper"), [Unsupported]);
    assert_eq!(row("Circe (Rex inkl.)", "Rex inclusive"), searched);
    assert_eq!(row("Circe", "Very nice"), searched);
    for (rules, option) in [("Circe", "Rex inkl."), ("Madrasi", "RI"), ("Anticirce", "Typ Cheylan")]
    {
        assert_eq!(row(rules, option), [Unsupported], "{option}");
    }
}

#[test]
fn a_remark_that_tells_of_another_task_makes_the_verdict_unclear() {
    let others =
        ["Black to move", "Helpmate", "It has two solutions", "Twin: rook to a2", "Cooked by Ra5"];
    assert_remarks(&others, Unclear);
    let twins = ["Pretty. b) after the key", "B: wRa1->a2", "Pretty. б) Ла1-а2"];
    assert_remarks(&twins, Unclear);
    assert_remarks(
        &["Trait aux Noirs", "Leider nebenlösig", "It was found to be unsound"],
        Unclear,
    );
    assert_verdict(
        &with_remark("Mate in 3")[0],
        Unclear,
        "says `Mate in 3`, while it was solved as #2",
    );
    assert_verdict(&with_remark("(5+4)")[1], Unclear, "3+4 units");
    let castles =
        |rights: &str| format!("8/8/8/8/8/8/7R/k3K2R w {rights} - #1; White cannot castle");
    assert_verdict(&castles("K"), Unclear, "castling allowed");
    assert!(!report(castles("-"))[0].judgement.message.contains("castling allowed"));
}

#[test]
fn a_remark_may_hold_the_count_a_twin_or_the_solution() {
    let helpmate = |remark: &str| format!("fen,stip,notes\n{HELPMATE},h#2,{remark}");
    assert_verdict(&helpmate("Pretty"), Cooked, "");
    assert_verdict(&helpmate("Two solutions. Pretty."), Sound, "");
    assert_verdict(&helpmate("2 Lo\u{308}sungen"), Sound, "");
    assert_verdict(&helpmate("2 Lsg."), Sound, "");
    assert_verdict(&helpmate("It has two solutions with model mates"), Unclear, "so many");
    assert_verdict(&helpmate("\"Two solutions, only the first intended\""), Cooked, "");
    let twomover = format!("fen,stip,notes\n{MORPHY},#2,\"Two solutions, one by the rook\"");
    assert_verdict(&twomover, Unclear, "a comment speaks of 2 solutions");
    assert_verdict(&helpmate("2 ratkaisua"), Unclear, "may count its solutions");
    let without_pawn = format!("Forsyth {MORPHY} Stip #2 Twin Remove b7");
    reads_as(&with_remark("b) ohne Bb7")[1], &without_pawn);
    let twin = "Forsyth 8/8/8/8/3R4/K7/1Sk5/1r6 Stip h#2 Twin Move d4 d5";
    reads_as(&helpmate("Pretty. b) wRd4->d5"), twin);
    assert_verdict(&with_remark("1.Ra5? a6!")[1], Sound, "");
    assert_verdict(&with_remark("Key: 1.Ra5!")[1], Unclear, "taken for the solution");
}

#[test]
fn an_aside_counts_only_where_it_is_clear() {
    let game = |event: &str, comment: &str| {
        format!("[Event \"{event}\"]\n[FEN \"{MORPHY}\"]\n[Black \"#2\"]\n1. Ra6 {{{comment}}} *")
    };
    assert_verdict(&game("Alice", "Black must capture. Black to move"), Sound, "");
    assert_verdict(&game("Circe tourney", ""), Unsupported, "Circe");
    assert_verdict(&game("", "legal only in\nAlice\nchess"), Unsupported, "Alice");
    assert_verdict(&game("", "b) wRa1->a2"), Unclear, "no twin");
}

#[test]
fn a_comment_under_a_position_is_about_that_position() {
    let record = format!("{MORPHY} w - - 0 1 #2\n");
    assert_eq!(verdicts(format!("{record}% Circe\n")), [Unsupported]);
    assert_eq!(verdicts(format!("{record}% b) wRa1->a2\n\n% Next\n{record}"))[0], Unclear);
}

#[test]
fn a_column_may_hold_a_twin_a_second_solution_or_a_verdict() {
    let row = |name: &str, value: &str| format!("fen,stip,{name}\n{MORPHY},#2,{value}");
    reads_as(&row("b)", "wRa1->a2"), &format!("Forsyth {MORPHY} Stip #2 Twin Move a1 a2"));
    assert_verdict(&row("sound", "false"), Unclear, "");
    assert_verdict(&row("cooks", "None known"), Sound, "");
    let lines = "1.Kc1 Kb3 2.Ra1 Rd1#,1.Rd1 Ka2 2.Rd2 Rc4#";
    assert_verdict(&format!("fen,stip,solution 1,solution 2\n{HELPMATE},h#2,{lines}"), Sound, "");
}

#[test]
fn a_title_holds_for_the_records_under_it() {
    for record in [
        format!("{MORPHY} w - - dm 2;\n"),
        format!("{MORPHY},#2\n"),
        format!("{MORPHY}|<b>#2</b>|1.Ra6\n"),
        format!("[FEN \"{MORPHY}\"]\n[Black \"#2\"]\n1. Ra6 *\n\n"),
    ] {
        let titled = format!("Some Circe problems\n\n{record}% More\n{record}");
        assert_eq!(verdicts(&titled), [Unsupported; 2], "{titled}");
        assert!(report(&titled)[1].judgement.message.contains("on line 1"));
        let sections = format!("{record}% With Circe\n{record}{record}% By Morphy\n{record}");
        assert_eq!(verdicts(&sections), [Sound, Unsupported, Unsupported, Sound], "{sections}");
    }
    let uncaptioned = format!("Loyd,{MORPHY}\nMorphy,{MORPHY},#2");
    assert_eq!(verdicts(uncaptioned), [Invalid, Sound]);
}
