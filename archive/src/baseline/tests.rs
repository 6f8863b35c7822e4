use galley_engine::{CrossCheck, Judgement, Verdict};

use super::Baseline;
use super::ChangeKind::{self, Added, Edited, Removed, Slower, Solutions, Unfinished};
use crate::ReportLine;
use crate::testing::report;

const SOUND: &str = "kbK5/pp6/1P6/8/8/8/8/R7,#2";
const ALSO_SOUND: &str = "5Kbk/6pp/6P1/8/8/8/8/7R,#2";
const COOKED: &str = "4K3/4N3/2Q1p3/7k/8/8/8/2R5,#2";
const BROKEN: &str = "4K3/4N3/2Q1p3/7k/8/8/8/2R9,#2";

fn table(rows: &[&str]) -> Vec<ReportLine> {
    report(format!("fen,stip,id,author,source\n{}", rows.join("\n")))
}

/// Each change's kind, whether it is for the worse, and its record.
fn changes(earlier: Vec<ReportLine>, later: Vec<ReportLine>) -> Vec<(ChangeKind, bool, u64)> {
    let [earlier, later] = [earlier, later].map(|lines| {
        let text: String =
            lines.iter().map(|it| serde_json::to_string(it).unwrap() + "\n").collect();
        Baseline::read(text.as_bytes()).unwrap()
    });
    earlier
        .compare(&later)
        .changes
        .iter()
        .map(|it| (it.kind, it.is_worse, it.heading.record))
        .collect()
}

#[test]
fn order_and_format_do_not_matter() {
    let moved = report(
        "Begin Forsyth 4K3/4S3/2Q1p3/7k/8/8/8/2R5 Stip #2 Next Forsyth kbK5/pp6/1P6/8/8/8/8/R7 Stip #2 End",
    );
    assert_eq!(changes(table(&[SOUND, COOKED]), moved), []);
    assert_eq!(changes(table(&[BROKEN, SOUND, SOUND]), table(&[SOUND, SOUND, BROKEN])), []);
}

#[test]
fn only_a_new_fault_or_a_lost_c_plus_is_worse() {
    let between = |earlier: &[&str], later: &[&str]| changes(table(earlier), table(later));
    assert_eq!(between(&[SOUND], &[ALSO_SOUND]), [(Added, false, 1), (Removed, false, 1)]);
    assert_eq!(between(&[SOUND], &[SOUND, COOKED, BROKEN]), [(Added, true, 2), (Added, true, 3)]);
    assert_eq!(between(&[COOKED], &[COOKED, COOKED]), [(Added, true, 2)]);
    let refused = format!("{SOUND} Quidditch");
    assert_eq!(between(&[SOUND], &[&refused]), [(ChangeKind::Verdict, true, 1)]);
    for credits in [",7", ",,Loyd,Era 1860"] {
        let [sound, also_sound, cooked, broken] =
            [SOUND, ALSO_SOUND, COOKED, BROKEN].map(|it| it.to_owned() + credits);
        assert_eq!(between(&[&sound], &[&cooked]), [(ChangeKind::Verdict, true, 1)]);
        assert_eq!(between(&[&cooked], &[&broken]), [(ChangeKind::Verdict, true, 1)]);
        assert_eq!(between(&[&cooked], &[&sound]), [(ChangeKind::Verdict, false, 1)]);
        assert_eq!(between(&[&sound], &[&also_sound]), [(Edited, false, 1)]);
    }
}

#[test]
fn an_edited_problem_without_credits_is_known_by_its_units() {
    let (moved, spoilt) = (SOUND.replace("/8/R7", "/R7/8"), SOUND.replace("R7", "1R6"));
    let earlier = || table(&[ALSO_SOUND, SOUND]);
    assert_eq!(changes(earlier(), table(&[&moved, ALSO_SOUND])), [(Edited, false, 1)]);
    assert_eq!(
        changes(earlier(), table(&[ALSO_SOUND, COOKED, &spoilt])),
        [(Added, true, 2), (ChangeKind::Verdict, true, 3)]
    );
}

#[test]
fn the_same_problem_is_compared_by_solutions_and_time() {
    let after = |row: &str, edit: fn(&mut ReportLine)| {
        let mut later = table(&[row]);
        edit(&mut later[0]);
        changes(table(&[row]), later)
    };
    assert_eq!(after(COOKED, |it| it.judgement.twins[0].solutions.reverse()), []);
    assert_eq!(
        after(COOKED, |it| drop(it.judgement.twins[0].solutions.pop())),
        [(Solutions, true, 1)]
    );
    assert_eq!(after(SOUND, |it| it.seconds = 0.9), []);
    assert_eq!(after(SOUND, |it| it.seconds = 5.0), [(Slower, false, 1)]);
    let time_out = |it: &mut ReportLine| it.judgement = Judgement::withdrawn("out of time");
    assert_eq!(after(SOUND, time_out), [(Unfinished, true, 1)]);
    assert_eq!(after(COOKED, time_out), [(Unfinished, false, 1)]);
    let mut unfinished = table(&[SOUND]);
    time_out(&mut unfinished[0]);
    assert_eq!(unfinished[0].judgement.verdict, Verdict::Incomplete);
    assert_eq!(changes(unfinished, table(&[SOUND])), [(ChangeKind::Verdict, false, 1)]);
}

#[test]
fn a_cross_check_is_a_change_only_if_it_differs_or_no_longer_ends() {
    use CrossCheck::{Agrees, Differs};
    let checked = |row: &str, outcome| {
        let mut lines = table(&[row]);
        lines[0].cross_check = outcome;
        if outcome == Some(Differs) {
            let judgement = &mut lines[0].judgement;
            (judgement.verdict, judgement.twins[0].complete) = (Verdict::Unclear, false);
        }
        lines
    };
    for row in [SOUND, COOKED] {
        let between = |earlier, later| changes(checked(row, earlier), checked(row, later));
        let unfinished = Some(CrossCheck::Unfinished);
        for (earlier, later) in [(None, Some(Agrees)), (Some(Agrees), None), (None, unfinished)] {
            assert_eq!(between(earlier, later), []);
        }
        assert_eq!(between(Some(Agrees), unfinished), [(Unfinished, false, 1)]);
        assert_eq!(between(None, Some(Differs)), [(ChangeKind::Verdict, true, 1)]);
        assert_eq!(between(Some(Differs), Some(Differs)), []);
    }
    let added = changes(table(&[ALSO_SOUND]), checked(SOUND, Some(Differs)));
    assert_eq!(added, [(Added, true, 1), (Removed, false, 1)]);
}

#[test]
fn anything_but_a_report_is_refused() {
    for text in ["", "file,record\n", "{\"file\": 1}"] {
        assert!(Baseline::read(text.as_bytes()).is_err(), "{text}");
    }
}

#[test]
fn an_endless_line_of_a_baseline_is_refused() {
    use std::io::Read;
    let endless = br#"{"file": ""#.chain(std::io::repeat(b'x'));
    let error = super::Baseline::read(endless).unwrap_err();
    assert_eq!(error.to_string(), "line 1 is longer than the limit of 64 MiB");
}
