use galley_engine::Verdict;

use super::mistakes::Place;
use super::{Form, paste};
use crate::testing::{HELPMATE, MORPHY, entries, judged, report, tasks};

fn form(text: &str) -> Form {
    paste(text, "").records.remove(0).form.unwrap_or_else(|cause| panic!("{text}: {cause}"))
}

fn morphy() -> Form {
    form(&format!("Begin Forsyth {MORPHY} Stip #2 End"))
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|it| it.to_string()).collect()
}

#[test]
fn a_pasted_record_gets_the_verdict_that_its_file_gets() {
    let samples = ["csv", "epd", "euclide", "json", "latex", "lucas", "olive", "pgn", "popeye"];
    let read = |name| std::fs::read_to_string(format!("samples/{name}")).unwrap();
    let others = [
        format!("Begin Forsyth {} Stip h#2 End", HELPMATE.replace('N', "S")),
        "Begin Pieces White Ka1 Black Kh8 Stip a=>b1 Pieces White Ka2 Black Kh7 End".into(),
        format!(
            "Begin Forsyth {MORPHY} Stip #2 Cond Maximummer Zero Move a1 a2 Twin Remove b6 End"
        ),
        format!("fen,stip,Rules of my own\n{MORPHY},#2,Pawns move backwards\n"),
    ];
    let mut compared = 0;
    for text in samples.map(read).iter().chain(&others) {
        for (pasted, line) in paste(text, "").records.into_iter().zip(report(text)) {
            let Some(entry) = pasted.form.ok().and_then(|form| form.entry().ok()) else {
                assert!(line.judgement.twins.is_empty(), "{text}");
                continue;
            };
            let again = judged(&entry).judgement;
            assert_eq!(
                (again.verdict, again.twins),
                (line.judgement.verdict, line.judgement.twins)
            );
            compared += 1;
        }
    }
    assert!(compared >= samples.len() + others.len(), "{compared}");
}

#[test]
fn a_bare_position_keeps_the_editors_stipulation() {
    let pasted = paste(&format!("{MORPHY} w - - 0 1"), "s#3");
    assert!(pasted.lacks_stipulation);
    assert_eq!(pasted.records[0].form.as_ref().unwrap().stipulation, "s#3");
    assert!(!paste(&format!("{MORPHY} #2"), "s#3").lacks_stipulation);
}

#[test]
fn a_bare_position_brings_no_side_to_move_that_another_stipulation_would_reverse() {
    for (side, stipulation) in [("b", "#2"), ("w", "h#2"), ("b", "h#")] {
        let record = paste(&format!("{MORPHY} {side} - - 0 1"), stipulation).records.remove(0);
        let form = record.form.unwrap();
        assert_eq!((form.options, form.comments), (vec![], vec![]));
        assert!(record.notes[0].contains("not taken over"), "{:?}", record.notes);
    }
}

#[test]
fn a_fault_in_pasted_text_has_its_line() {
    for (text, line, cause) in [
        ("Begin\nPieces White Ka1 Black Kh8\nStip #2\nCond Circ3\nEnd", 4, "Circ3"),
        ("Begin\nPieces White Ka1 Black Kh8 Stip #2\nTwin Mve a1 b1\nEnd", 3, "Mve"),
        ("Dear editor", 1, "the text is in no format"),
    ] {
        let record = paste(text, "#2").records.remove(0);
        let message = record.form.unwrap_err();
        assert!(record.line == line && message.contains(cause), "{}: {message}", record.line);
    }
}

#[test]
fn a_mistake_is_found_at_its_place() {
    let no_king = Form { units: morphy().units.split_off(1), ..morphy() };
    let lists = |conditions, twins| Form {
        conditions: strings(conditions),
        twins: strings(twins),
        ..morphy()
    };
    for (form, place, cause) in [
        (no_king, Place::Position, "White has no king"),
        (Form { stipulation: " ".into(), ..morphy() }, Place::Stipulation, "no stipulation"),
        (Form { stipulation: "h#".into(), ..morphy() }, Place::Stipulation, "h#"),
        (Form { count: "some".into(), ..morphy() }, Place::Count, "some"),
        (Form { options: strings(&["EnPassant h7h6h5"]), ..morphy() }, Place::Option(0), "no pawn"),
        (lists(&["Circe", "", "Madrassi"], &[]), Place::Condition(2), "Madrassi"),
        (lists(&["Circe", "Hole a1"], &[]), Place::Condition(1), "in the hole"),
        (lists(&[], &["Ra1-a2", "", "Remove h4"]), Place::Twin(2), "no unit on h4"),
        (lists(&[], &["Mve a1 a2"]), Place::Twin(0), "Mve"),
    ] {
        let mistakes = form.entry().unwrap_err();
        assert!(mistakes[0].place == place && mistakes[0].message.contains(cause), "{mistakes:?}");
    }
}

#[test]
fn the_intention_is_heeded() {
    let verdict = |form: Form| judged(&form.entry().unwrap()).judgement.verdict;
    assert_eq!(verdict(Form { solution: "1.Ra6!".into(), ..morphy() }), Verdict::Sound);
    assert_eq!(verdict(Form { solution: "1.Ra5!".into(), ..morphy() }), Verdict::IntentionFails);
    assert_eq!(verdict(Form { count: "2".into(), ..morphy() }), Verdict::IntentionFails);
}

#[test]
fn the_texts_read_back_as_the_same_problem() {
    let pieces = "Pieces White Ke1 Ra1h1 Pa5 Sc3 Black Ke8 Rh8 Pb5";
    let form = form(&format!("Begin {pieces} Stip #2 Option NoCastling a1 EnPassant b7b6b5 End"));
    let (texts, entry) = (form.texts(), form.entry().unwrap());
    let fen = texts.fen.unwrap();
    assert_eq!(fen, "4k2r/8/8/Pp6/8/2N5/8/R3K2R w Kk b6 0 1");
    for text in [texts.popeye.unwrap(), texts.olive.unwrap(), format!("fen,stip\n{fen},#2")] {
        assert_eq!(tasks(&entries(&text)[0]), tasks(&entry), "{text}");
    }
}

#[test]
fn a_format_that_cannot_hold_the_problem_says_so() {
    let texts =
        form("Begin Pieces White Ka1 Gb2 Black Kh8 Stip #1 Cond PocketPieces WhiteHand R End")
            .texts();
    assert!(texts.fen.unwrap_err().contains("White Gb2"));
    assert!(texts.popeye.unwrap_err().contains("Popeye has no"));
    let game =
        form("Begin Forsyth rsbqkbsr/pppppppp/8/8/8/7S/PPPPPPPP/RSBQKB1R Stip dia0.5 End").texts();
    assert_eq!(game.fen.unwrap(), "rnbqkbnr/pppppppp/8/8/8/7N/PPPPPPPP/RNBQKB1R");
}
