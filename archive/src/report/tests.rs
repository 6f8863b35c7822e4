use std::collections::BTreeMap;

use quick_xml::events::Event;
use serde_json::Value;

use super::{ReportFormat, ReportWriter};
use crate::testing::{HELPMATE, MORPHY, report};

const NAMES: [&str; 4] = ["</script><script>alert(1)</script>", "=cmd()", "a;@b\u{1}", " -1+\"2\""];

fn written(format: ReportFormat) -> String {
    let record = |name: &str| {
        format!(
            "---\nauthors: [{name:?}]\nstipulation: '#2'\nsolution: 1.Qg2! e5 2.Rh1#\n\
             algebraic: {{white: [Ke8, Se7, Qc6, Rc1], black: [Kh5, Pe6]}}\n"
        )
        .replace("\\u{1}", "\\x01")
    };
    written_for(&(NAMES.map(record).concat() + "---\nstipulation: +\n"), format)
}

fn written_for(file: &str, format: ReportFormat) -> String {
    let lines = report(file);
    let mut verdicts = BTreeMap::new();
    lines.iter().for_each(|line| *verdicts.entry(line.judgement.verdict).or_default() += 1);
    let mut writer = ReportWriter::start(format, vec![], NAMES[0], &verdicts).unwrap();
    lines.iter().for_each(|line| writer.add(line).unwrap());
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn no_cell_of_the_table_is_a_formula() {
    let text = written(ReportFormat::Csv);
    let rows: Vec<_> =
        csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
    let authors: Vec<_> = rows.iter().map(|row| &row[4]).collect();
    assert_eq!(authors, [NAMES[0], "'=cmd()", "a;'@b ", "'-1+\"2", ""]);
    assert_eq!((&rows[0][8], &rows[0][11], &rows[4][6]), ("cooked", "1.Rc1-g1", "'+"));
}

#[test]
fn the_xml_is_well_formed_and_counts_its_cases() {
    let text = written(ReportFormat::Junit);
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&text), vec![]);
    while let event = reader.read_event().unwrap()
        && event != Event::Eof
    {
        if let Event::Start(start) = event {
            elements.push(format!("{:?}", start.name()));
        }
    }
    let count = |name: &str| elements.iter().filter(|it| it.contains(name)).count();
    assert_eq!(
        [count("testcase"), count("failure"), count("skipped"), count("script")],
        [5, 4, 1, 0]
    );
    assert!(
        text.contains(r#"tests="5" failures="4" errors="0" skipped="1""#)
            && !text.contains('\u{1}')
    );
}

/// The name of each test case, and the text within it. GitLab reads no more of an outcome.
fn cases(table: &str) -> Vec<(String, String)> {
    let xml = written_for(&format!("id,author,fen,stip\n{table}"), ReportFormat::Junit);
    let case = pattern!(r#"<testcase [^>]* name="([^"]*)"[^>]*><[^>]*>([^<]*)<"#);
    case.captures_iter(&xml).map(|it| (it[1].into(), it[2].into())).collect()
}

#[test]
fn the_text_of_each_case_starts_with_its_verdict_and_place() {
    let table = format!(",,{MORPHY},#2\n,,{MORPHY},#1\n,,8/8,#2\n,,{MORPHY},+\n");
    let cases = cases(&table);
    assert_eq!(cases.len(), 4);
    for (number, start) in [(1, "C+ sound: "), (2, "C- "), (3, "error invalid: "), (4, "- ")] {
        let text = &cases[number - 1].1;
        let place = format!("\nfile:{} (record {number}", number + 1);
        assert!(text.starts_with(start) && text.contains(&place), "{text}");
    }
}

#[test]
fn test_names_are_unique_and_outlast_insertions_and_corrections() {
    let names = |table: &str| Vec::from_iter(cases(table).into_iter().map(|(name, _)| name));
    let table = format!("P7,Morphy,{MORPHY},#2\n,,{MORPHY},#2\n,,{MORPHY},#2\n,Loyd,{MORPHY},#3\n");
    let before = names(&table);
    assert_eq!(before[0], "file: P7, Morphy, #2");
    assert!(before[1].starts_with(&format!("file: {MORPHY}, #2, ")), "{before:?}");
    assert_eq!(before[2], format!("{} (2)", before[1]));
    let corrected = table.replacen("/R7", "/1R6", 1);
    assert_eq!(names(&format!(",Loyd,{HELPMATE},#3\n{corrected}"))[1..], before);
}

#[test]
fn no_record_attaches_a_file_to_its_test() {
    let [(name, text)] = &cases(&format!(",,{MORPHY},[[ATTACHMENT|key]]"))[..] else { panic!() };
    assert!(text.contains("key]]") && !format!("{name}{text}").contains("[[ATTACHMENT|"), "{text}");
}

#[test]
fn the_page_holds_names_as_data_and_lines_as_steps() {
    let text = written(ReportFormat::Html);
    assert_eq!(text.matches("<script").count(), 2);
    let first: Value =
        serde_json::from_str(text.lines().find(|it| it.starts_with("{\"file")).unwrap()).unwrap();
    assert_eq!(first["authors"][0], NAMES[0]);
    let lines = &first["boards"][0]["lines"];
    assert_eq!((&lines[0]["kind"], &lines[1]["kind"]), (&"witness".into(), &"intention".into()));
    assert_eq!(lines[0]["steps"], serde_json::json!([["1.Rg1", "c1= g1=wR"]]));
    assert_eq!(lines[2]["steps"][2][0], "2.Rh1#");
}

fn sheet(file: &str, format: ReportFormat) -> String {
    let mut lines = report(file);
    super::Commentary::new(Some(Default::default())).add_to(&mut lines, 1);
    let mut writer =
        ReportWriter::start(format, vec![], "\\input{title}\n\\bye", &BTreeMap::new()).unwrap();
    lines.iter().for_each(|line| writer.add(line).unwrap());
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn a_sheet_keeps_names_as_text() {
    let file =
        format!("author,fen,stip\n\\input{{/x}} </script>,{MORPHY},#2\n\\def\\x,8/8,\\bye\n");
    let latex = sheet(&file, ReportFormat::Latex);
    assert!(latex.contains("\\textbackslash{}input\\{/x\\}"), "{latex}");
    assert!(["\\input", "\\def\\", "\\bye"].iter().all(|it| !latex.contains(it)), "{latex}");
    assert_eq!(sheet(&file, ReportFormat::HtmlSheet).matches("</script>").count(), 2);
}

#[test]
fn a_sheet_announces_the_solutions_that_only_the_text_has_shown() {
    let file = format!(
        "fen,stip,solution\n{HELPMATE},h#2,1.Kc1 Kb3 2.Ra1 Rd1# 1.Rd1 Ka2 2.Rd2 Rc4#\n{HELPMATE},h#2,\n"
    );
    let latex = sheet(&file, ReportFormat::Latex);
    assert_eq!(
        ["h\\#2 2 solutions}", "h\\#2}", "\\Co{+}"].map(|it| latex.matches(it).count()),
        [1, 1, 1],
        "{latex}"
    );
}

#[test]
fn a_line_that_does_not_tell_its_whole_problem_gets_no_diagram() {
    let mut line = report(format!("Begin Forsyth {MORPHY} Stip #2 Twin Move a1 a2 End")).remove(0);
    assert!(line.stated_problem().is_some());
    line.stated = None;
    assert!(line.stated_problem().is_none());
}
