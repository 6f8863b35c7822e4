use std::io::Write;

use encoding_rs::{KOI8_R, WINDOWS_1251, WINDOWS_1252};
use galley_engine::Verdict::{self, Cooked, Invalid, NotVerifiable, Sound, Unclear, Unsupported};

use crate::testing::{assert_verdict, entries, reads_as, tasks, verdicts};

/// A h#2 with two solutions.
const LISTS: &str = "White: Ka3 Rd4 Sb2\nBlack: Kc2 Rb1";
const PIECES: &str = "Pieces White Ka3 Rd4 Sb2 Black Kc2 Rb1";
const MORPHY: &str = "Pieces White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 Stip #2";

#[test]
fn lists_are_read_in_each_language_and_layout() {
    for text in [
        "White: Kc8 Ra1 Pb6\nBlack: Ka8 Bb8 Pa7 Pb7\n#2",
        "White: Kc8, Ra1, pawn b6; Black: Ka8, Bb8, pawns a7 b7; #2 (3+4)",
        "White (3): Kc8, Ra1, b6\nBlack (4): Ka8, Bb8, a7, b7\nMate in two.",
        "WHITE Kc8 Ra1 Pb6 (3)\nBLACK Ka8 Bb8 Pa7b7 (4)\nStipulation: #2",
        "#2\nW: K c8, R a1, P b6 = 3\nB: K a8, B b8, P a7, b7 = 4",
        "White: king c8, rook a1, pawn b6.\nBlack: king on a8, bishop b8 and pawns a7, b7.\n#2",
        "White:\nwKc8\nwRa1\nwPb6\n\nBlack:\nbKa8\nbBb8\nbPa7 bPb7\n\n#2",
        "White: Kc8 Ra1\nBlack: Ka8 Bb8\nWhite: pawn b6\nBlack: pawns a7 b7\n#2",
        "White: ♔c8 ♖a1 ♙b6\nBlack: ♚a8 ♝b8 ♟a7 ♟b7\n‡2",
        "Weiß: Kc8 Ta1 Bb6\nSchwarz: Ka8 Lb8 Ba7, b7\nMatt in 2 Zügen",
        "W: Kc8, Ta1, Bauer b6\nS: Ka8, Lb8, BB a7 b7\n2#",
        "Blancs : Rc8 Ta1 Pb6\nNoirs : Ra8 Fb8, pions a7 b7\nMat en 2 coups",
        "Белые: Крc8 Лa1 пb6\nЧёрные: Кра8 Сb8 пп. а7, b7\nМат в 2 хода",
        "Белые: Kpc8, Лa1, п. b6 (3)\nЧерные: Kpa8, Cb8, пешки a7 b7 (4)\nЗадание: #2",
        "> White: Kc8 Ra1, pawn\n> b6 Black: Ka8 Bb8,\n> pawns a7\n> b7 (3+4) #2",
        "White: Kc8 Ra1 Pb6\nBlack: Ka8 Bb8 Pa7b7\nkbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1\n#2",
        "White: King at c8, a rook at a1\nand a pawn on b6\nBlack: Ka8, Bb8,\npawns on a7 and b7\n#2",
        "White:\n- King c8\n- Rook a1\n- Pawn b6\nBlack:\n- King a8\n- Bishop b8\n- Pawns a7, b7\n#2",
        "Kontrollstellung: Weiß Kc8, Ta1, Bb6; Schwarz Ka8, Lb8, Ba7, b7\nMatt in zwei Zügen",
        "Les Blancs : Rc8 Ta1 Pb6\nLes Noirs : Ra8 Fb8 Pa7 b7\nMat en deux coups",
        "Б: Крc8 Лa1 п b6\nЧ: Крa8 Сb8 п.п. a7, b7\n#2\n\n+ best wishes",
        "Here is my #2.\nWhite: Kc8 Ra1 Pb6\nBlack: Ka8 Bb8 Pa7b7",
    ] {
        reads_as(text, MORPHY);
    }
}

#[test]
fn fairy_units_and_conditions_are_read() {
    for (text, commands) in [
        ("White: Ka1 Gb2 Nc3\nBlack: Kh8\n#2", "White Ka1 Gb2 Sc3 Black Kh8"),
        ("White: Ka1 Gc3\nBlack: Kh8\n#2\nG = Grasshopper", "White Ka1 Gc3 Black Kh8"),
        ("White: Ka1 Nc3 Sd4\nBlack: Kh8\n#2\n\nN = nightrider", "White Ka1 Nc3 Sd4 Black Kh8"),
        (
            "White: Ka1, grasshoppers b2 c2\nBlack: Kh8\nNeutral: Pa4\n#2",
            "White Ka1 Gb2c2 Black Kh8 Neutral Pa4",
        ),
        ("White: royal Qa1 Rb1\nBlack: Kh7\n#2", "White Royal Qa1 White Rb1 Black Kh7"),
        ("White: Ka1 Ra2, h2 Sb1\nBlack: Kg8\n#2", "White Ka1 Ra2h2 Sb1 Black Kg8"),
        ("White: Ka1\nBlack: Kh8\n#2, Circe, Madrasi", "White Ka1 Black Kh8 Cond Circe Madrasi"),
        ("White: Ka1\nBlack: Kh8\n#2\nAlice", "White Ka1 Black Kh8 Cond Alice"),
        (
            "White: Ka1\nBlack: Kh8\n#2\nCondition: Circe\nDuplex",
            "White Ka1 Black Kh8 Cond Circe Option Duplex",
        ),
        ("Белые: Крa1\nЧёрные: Крh8\n#2 Цирце", "White Ka1 Black Kh8 Cond Circe"),
    ] {
        reads_as(text, &format!("Stip #2 Pieces {commands}"));
    }
}

#[test]
fn twins_are_read_in_their_short_forms() {
    for (typed, commands) in [
        ("b) Ka3->a4", "Twin Move a3 a4"),
        ("B) wKa3 → a4; c) –bRb1", "Twin Move a3 a4 Twin Remove b1"),
        ("b) +bPa5\n+c) a5-a6", "Twin Add Black Pa5 Twin Cont Move a5 a6"),
        (
            "b) wSb2=wB\nc) Sb2=P\nd) Sb2 = bR",
            "Twin Add White Bb2 Twin Add White Pb2 Twin Add Black Rb2",
        ),
        ("b) a1=h1 c) a1=h8 d) a1=a8", "Twin Rotate 90 Twin Rotate 180 Twin Rotate 270"),
        ("б) d4->d5 в) Ka3->a4", "Twin Move d4 d5 Twin Move a3 a4"),
        ("b) a1=b2", "Twin Shift a1 b2"),
        ("b) move white king a3 to a4\nc) add black pawn a5", "Twin Move a3 a4 Twin Add Black Pa5"),
        ("b) Ka3<->Rd4,\n-Rb1", "Twin Exchange a3 d4 Remove b1"),
        ("Twins: a) diagram b) Circe c) h#3", "Twin Cond Circe Twin Stip h#3"),
    ] {
        reads_as(&format!("{LISTS}\nh#2\n{typed}"), &format!("{PIECES} Stip h#2 {commands}"));
    }
    for text in [
        "Weiß: Ka3 Td4 Sb2\nSchwarz: Kc2 Tb1\nh#2 b) +sBa5 c) Td4 nach d5",
        "Blancs : Ra3 Td4 Cb2\nNoirs : Rc2 Tb1\nh#2 b) +PNa5 c) Td4→d5",
        "Белые: Крa3 Лd4 Кb2\nЧёрные: Крc2 Лb1\nh#2 b) +чп a5 c) Лd4 на d5",
    ] {
        reads_as(text, &format!("{PIECES} Stip h#2 Twin Add Black Pa5 Twin Move d4 d5"));
    }
}

#[test]
fn the_count_and_the_solution_are_the_intention() {
    let lines = "1.Kc1 Kb3 2.Ra1 Rd1#\n1.Rd1 Ka2 2.Rd2 Rc4#";
    for (rest, verdict) in [
        ("h#2", Cooked),
        ("h#2 2 solutions", Sound),
        ("h#2 (3+2) two\nsolutions", Sound),
        ("h#2, 2 Lösungen, C+", Sound),
        ("h#2 2.1.1.1", Sound),
        ("Н#2 2111", Sound),
        ("Helpmate in 2\nSolutions: 2", Sound),
        ("h#2 3 solutions", Verdict::IntentionFails),
        (&format!("h#2\n\nSolution:\n{lines}\n\nBest wishes\nAlice"), Sound),
        (&format!("h#2 {}", lines.replace(" Rc4", "\nRc4")), Sound),
        (&format!("h#2\n{}", lines.replace("1.Rd1", "Cook: 1.Rd1")), Cooked),
        ("h#2\n\nIt has two solutions, I hope.", Unclear),
    ] {
        assert_verdict(&format!("Dear director,\n\n{LISTS}\n{rest}"), verdict, "");
    }
}

#[test]
fn what_may_be_meant_in_two_ways_is_named() {
    for (text, verdict, words) in [
        ("White: Ka1 Qb1 (3)\nBlack: Kh8\n#2", Invalid, "has 2 units, and its count says 3"),
        ("White: Ka1 Qb1\nBlack: Kh8\n#2 (2+2)", Invalid, "has 2+1 units, and not `(2+2)`"),
        ("White: Ka1 Db1 Be4\nBlack: Kh8\n#2", Invalid, "a bishop or a German pawn"),
        ("Weiß: Ka1 Qb1 Be4\nSchwarz: Kh8\n#2", Invalid, "a bishop or a German pawn"),
        ("White: Ka1 Nb1 Se4\nBlack: Kh8\n#2", Invalid, "a knight or, beside `S`, a nightrider"),
        ("White: Ka1 Qb1 Le4\nBlack: Kh8\n#2", Invalid, "mix the letters"),
        ("White: Ka1 Rb1 e4\nBlack: Kh8\n#2", Invalid, "`e4` can be read in two ways"),
        (
            "White: Ka1, Rb1, e4\nBlack: Kh8, pawns a7, b7\n#2",
            Invalid,
            "`e4` can be read in two ways",
        ),
        ("White: Ka2, Rb1, h1, e4\nBlack: Kg8\n#2", Invalid, "can be read in two ways"),
        ("White: Ka1 Ne4\nBlack: Kh8\n#2\n\nI like nightriders.", Invalid, "a sentence mentions"),
        ("White: Ka1 Xb1\nBlack: Kh8\n#2", Invalid, "`X` is no letter"),
        ("White: Ka1 Qb9 Rc1\nBlack: Kh8\n#2", Invalid, ":1: `Qb9 Rc1` is no unit"),
        ("White: Ka1 Qb1\nBlack: Kh8 Rb1\n#2", Invalid, ":2: two units stand on b1"),
        ("White: Ka1 Qb1, pawns\nBlack: Kh8\n#2", Invalid, "breaks off"),
        ("White: Ka1 Qb1\n#2", Invalid, "no list of Black's units"),
        ("White: Ka1 Qb1\nBlack: Kh8", Invalid, "no stipulation"),
        ("White: Ka1\nBlack: Kh8\n7k/8/8/8/8/8/8/1K6\n#2", Invalid, "different positions"),
        ("White: Ka1 Qb1\nBlack: Kh8\n#2\nQuidditch", Unclear, "`Quidditch` on line 4"),
        ("White: Ka1 Qb1\nBlack: Kh8\n#2\n\nPa2 Pb2", Unclear, "belongs to no colour"),
        ("White: Ka1 Qb1\nBlack: Kh8\n#2\nc) Ka1->a2", Unclear, "may be a twin"),
        ("White: Ka1 Qb1\nBlack: Kh8\n#2\n\nPS: I forgot the Circe.", Unsupported, "Circe"),
        ("White: Ka1 Qb1\nBlack: Kh8\nWhite to play and win", NotVerifiable, "a study"),
    ] {
        assert_verdict(text, verdict, words);
    }
}

#[test]
fn a_sentence_that_may_change_the_position_is_named() {
    let entry = "White: Kc8 Ra1 Pb6\nBlack: Ka8 Bb8 Pa7b7\n#2\n1.Ra6!";
    for sentence in [
        "Black pawn h7 added",
        "+ bPh7",
        "Zwilling Ta1->h1",
        "Version: Ra1->h1",
        "\nTwin b with Ra1 on h1: 1.Rh7",
        "\nSorry, there should be a knight on g5 too.",
    ] {
        assert_verdict(&format!("{entry}\n{sentence}"), Unclear, "");
    }
    assert_verdict(&format!("{entry}\n\nThe rook on a6 looks as if it were lost."), Sound, "");
    assert_eq!(verdicts(format!("{entry}\nBlack pawn on h7")), [Unclear, Invalid]);
    assert_verdict(&entry.replace("1.Ra6!", "Twin: Ra1->a2"), Sound, "in 2 parts");
    let twins = format!("{LISTS}\nh#2 2 solutions\nb) Rd4->h4\nb) Rd4->g4");
    assert_verdict(&twins, Unclear, "two different twins have the letter b)");
}

#[test]
fn a_rule_between_entries_is_lost_for_neither() {
    let entry = "White: Kc8 Ra1 Pb6\nBlack: Ka8 Bb8 Pa7b7\n#2";
    for (between, after, expected) in [
        ("Circe section", "", [Unsupported, Unsupported]),
        ("No. 2 (Circe)", "", [Sound, Unsupported]),
        ("", "The first is Madrasi.", [Unsupported, Unsupported]),
        ("Madrasi", "", [Unclear, Unclear]),
    ] {
        let text = format!("{entry}\n\n{between}\n\n{entry}\n\n{after}");
        assert_eq!(verdicts(&text), expected, "{text}");
    }
}

#[test]
fn each_entry_of_a_letter_gets_its_own_rows() {
    let (first, second) = (format!("{PIECES} Stip h#2 Cond Circe"), MORPHY);
    let morphy = "White: Kc8 Ra1 Pb6\nBlack: Ka8 Bb8 Pa7b7";
    let expected = entries(format!("Begin {first} Next {second} End"));
    for text in [
        format!("Dear Eve,\n\nAnn Bell\n{LISTS}\nh#2\nCirce\n\nP. Morphy\n{morphy}\n#2\n\nRegards"),
        format!("Ann Bell\n{LISTS}\nh#2 Circe\n1.Kc1 Kb3 2.Ra1 Rd1#\nP. Morphy\n{morphy}\n#2"),
        format!("1. Ann Bell\nh#2 Circe\n{LISTS}\n\n2. P. Morphy\n#2\n{morphy}\n1.Ra6!"),
        format!(
            "Author: Ann Bell\n\n{LISTS}\n\nh#2\n\nCirce\n\n---\nAuthor: P. Morphy\n\n{morphy}\n\n#2"
        ),
    ] {
        let read = entries(&text);
        assert_eq!(
            Vec::from_iter(read.iter().map(tasks)),
            Vec::from_iter(expected.iter().map(tasks))
        );
        assert_eq!(
            Vec::from_iter(read.iter().flat_map(|it| &it.credits.authors)),
            ["Ann Bell", "P. Morphy"],
            "{text}"
        );
    }
    let faulty = format!("{LISTS} Xa1\nh#2\n\n{morphy}\n#2");
    assert_eq!(verdicts(faulty), [Invalid, Sound]);
    let all = format!("{morphy}\n#2\n\n{morphy}\n#2\n\nBoth of them are meant as Madrasi.");
    assert_eq!(verdicts(all), [Unsupported, Unsupported]);
}

fn office(file: &str, xml: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(vec![]));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in [("mimetype", "application/vnd.oasis.opendocument.text"), (file, xml)] {
        zip.start_file(name, stored).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_letter_is_the_same_however_it_was_saved() {
    let german = "Weiß: Ka3 Td4 Sb2\nSchwarz: Kc2 Tb1\nh#2 2 Lösungen\n";
    let russian = "Белые: Крa3 Лd4 Кb2\nЧёрные: Крc2 Лb1\nh#2 2 решения\n";
    let header = "From: a@example.org\nMIME-Version: 1.0\nContent-Type:";
    let quoted = "Wei=DF: Ka3 Td=\n4 Sb2\nSchwarz: Kc2 Tb1\nh#2 2 L=F6sungen";
    let printable = "text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable";
    let attachment =
        format!("Content-Disposition: attachment; filename=a.txt\nContent-Type: {printable}");
    let paragraphs = |open: &str, close: &str| {
        german.lines().map(|it| [open, it, close].concat()).collect::<String>()
    };
    for bytes in [
        WINDOWS_1252.encode(&german.replace('\n', "\r\n\r\n").replace(' ', "\u{a0}")).0.into(),
        WINDOWS_1251.encode(russian).0.into(),
        KOI8_R.encode(russian).0.into(),
        format!("\u{feff}{russian}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("{header} {printable}\n\n{quoted}").into_bytes(),
        format!("{header} multipart/mixed; boundary=x\n\n--x\n\nSee the file.\n--x\n{attachment}\n\n{quoted}\n--x--\n").into(),
        format!("<html><body>{}</body></html>", paragraphs("<p>", "</p>")).into(),
        format!("{header} text/html; charset=utf-8\n\n{}", paragraphs("<div>", "</div>")).into(),
        format!("<html><table>{}</table>", paragraphs("<tr><td>", "</td></tr>")).into(),
        office("content.xml", &paragraphs("<text:p>", "</text:p>")),
        office("word/document.xml", &paragraphs("<w:p><w:t>", "</w:t><w:del><w:t>Da1</w:t></w:del></w:p>")),
    ] {
        assert_eq!(verdicts(&bytes), [Sound], "{}", String::from_utf8_lossy(&bytes));
    }
    assert_verdict("{\\rtf1 White: Ka1}", Invalid, "an RTF document; save it as plain text");
    let unread = format!(
        "{header} multipart/mixed; boundary=x\n\n--x\n\n{german}\n--x\n{attachment}\n\n%PDF\n--x--\n"
    );
    assert_eq!(verdicts(unread.replace('ß', "ss").replace('ö', "oe")), [Sound, Invalid]);
}

#[test]
fn what_a_mail_says_around_an_entry_is_not_lost() {
    let entry = format!("{LISTS}\nh#2 2 solutions");
    let mail = |subject: &str, kind: &str, body: &str| {
        format!("Subject: {subject}\nContent-Type: {kind}\n\n{body}")
    };
    let attached = |letter: &str| {
        let file = "Content-Disposition: attachment; filename=a.txt";
        let parts = format!("--x\n\n{letter}\n--x\n{file}\n\n{entry}\n--x--\n");
        mail("Entry", "multipart/mixed; boundary=x", &parts)
    };
    assert_verdict(&mail("A h#2 and a #3", "text/plain", &entry), Sound, "");
    assert_verdict(&mail("Circe entry", "text/plain", &entry), Unsupported, "Circe");
    assert_verdict(&attached("The attached problem is Circe."), Unsupported, "Circe");
    let struck = entry.replace("Rb1", "Rb1 <s>Sg5</s>").replace('\n', "<br>");
    assert_verdict(&mail("Entry", "text/html", &struck), Invalid, "[struck out] Sg5");
}

#[test]
fn a_text_past_the_limit_is_refused() {
    let text = format!("{LISTS}\nh#2\n{}", "Some prose.\n".repeat(400_000));
    assert_verdict(&text, Invalid, "the limit of 4 MiB");
}
