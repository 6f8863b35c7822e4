//! Tests of verdicts, from a problem and its stated intention to the judgement.

mod general;
mod notes;
mod text;
mod twins;

use super::Verdict::{self, Cooked, Incomplete, IntentionFails, NoSolution, Short, Sound, Unclear};
use super::{Claim, Intention, Judgement, Strictness};
use crate::pruning::Prunings;
use crate::testing::{read, search};
use crate::{Grounds, Ledger, Refusal};

/// 1.Ra6 only.
const ONE_KEY: &str = "White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 Stipulation #2";
/// 1.Qg2 and 1.Rg1.
const TWO_KEYS: &str = "White Ke8 Se7 Qc6 Rc1 Black Kh5 Pe6 Stipulation #2";
/// 1.Kc1 Kb3 2.Ra1 Rd1 and 1.Rd1 Ka2 2.Rd2 Rc4.
const TWO_LINES: &str = "White Ka3 Rd4 Sb2 Black Kc2 Rb1 Stipulation h#2";
/// 1.Kb4 Ka7 or Kb7 2.Ka5 Qa4.
const DUAL: &str = "White Ka6 Qc6 Sb6 Pc5 Black Ka4 Stipulation exact-h#2";
/// 1.Sa7 bxa7 2.Ka4 a8=Q or R.
const PROMOTION: &str = "White Kc4 Pb6 Black Ka5 Sc8 Stipulation h#2";

/// A record's count, if it is not empty, and its text.
struct Stated(String, Intention);

fn claim(pieces: &str, Stated(count, intention): &Stated) -> Result<Claim, Refusal> {
    let mut problem = read(&format!("Begin Pieces {pieces} End")).remove(0).problem?;
    problem.count = problem.count.or(Some(count.clone()).filter(|count| !count.is_empty()));
    Claim::new(&problem, intention)
}

fn intention(count: &str, text: &str) -> Stated {
    Stated(count.into(), Intention { text: text.into(), ..Intention::default() })
}

fn judge_by(pieces: &str, intention: &Stated, strictness: Strictness) -> Judgement {
    let claim = claim(pieces, intention).unwrap();
    let solve = |task: &str| search(&task.parse().unwrap(), Prunings::default(), 1 << 20);
    claim.judge(&claim.tasks().map(solve).collect::<Vec<_>>(), strictness)
}

fn judge(pieces: &str, count: &str, text: &str) -> Judgement {
    judge_by(pieces, &intention(count, text), Strictness::default())
}

fn check(pieces: &str, cases: &[(&str, &str, Verdict)]) {
    for (count, text, expected) in cases {
        let judgement = judge(pieces, count, text);
        assert_eq!(judgement.verdict, *expected, "{count} {text:?}: {}", judgement.message);
    }
}

#[test]
fn a_range_of_moves_never_shows_soundness() {
    check(&format!("{ONE_KEY} Option StartMoveNumber 2"), &[("", "1.Ra6!", Incomplete)]);
}

#[test]
fn a_restricted_search_can_show_a_fault_but_never_soundness() {
    let verdict = |commands: &str| {
        let judged = judge_by(commands, &intention("", ""), Strictness::default());
        (judged.verdict, judged.message)
    };
    let morphy = "White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7 Stipulation";
    assert_eq!(
        verdict(&format!("{morphy} #2 Option MaxFlightsquares 0")),
        (Incomplete, "1 solution in a search restricted by MaxFlightsquares 0".into())
    );
    // The key makes no threat, so it is missed. That is no proof that there is none.
    assert_eq!(verdict(&format!("{morphy} #2 Option Threat 1")).0, Incomplete);
    assert_eq!(verdict(&format!("{morphy} #3 Option MaxFlightsquares 0")).0, Short);
}

#[test]
fn one_key() {
    check(
        ONE_KEY,
        &[
            ("", "", Sound),
            ("1", "1.Ra5? a6!\n1.Ra6!", Sound),
            ("", "1.Ra5!", IntentionFails),
            ("2", "", IntentionFails),
            ("", "1.Qa6!", Unclear),
            ("", "1.R-QR6!", Unclear),
            ("", "1.Ra5! a6!\n1.Ra6!", Unclear),
            ("", "a) 1.Ra6!\nb) 1.Rh1!", Unclear),
            ("", "Cook: 1.Ra6!", Unclear),
            (
                "",
                "{Popeye: no cooks} After E. B. Cook\n1.Ra6! {the first version was cooked}",
                Sound,
            ),
            ("", "Try: 1.Rh1 a6!\nKey: Ra6!", Sound),
            ("", "1 Ra5! bxa6 2 b7#", IntentionFails),
            ("", "1.Ra6? Bc7!", Unclear),
            ("", "a) 1.Ra6! b) 1.Rh6", Unclear),
            ("", "(a) 1.Ra6!\n(b) -bPa7 1.Ra6!", Unclear),
        ],
    );
    check(&ONE_KEY.replace("#2", "#3"), &[("", "1.Ra6!", Short)]);
    check(&ONE_KEY.replace("#2", "#1"), &[("", "1.Ra6!", NoSolution)]);
}

#[test]
fn several_keys_are_sound_only_with_a_count() {
    check(
        TWO_KEYS,
        &[
            ("", "", Cooked),
            ("", "1.Qg2!\n1.Rg1!", Unclear),
            ("2", "1.Qg2!\n1.Rg1!", Sound),
            ("2", "", Sound),
            ("2", "1.Qg2!\n1.Rg1! {cook}", Cooked),
            ("1", "1.Qg2!\n1.Rg1!", Cooked),
            ("2", "1.Qg2!\n1.Qc5+!", IntentionFails),
            ("2", "1.Qg2!\n1.Qc5+", Unclear),
            ("2", "1.Qg2!\n1.Rg1? e5!", Unclear),
            ("", "1.Qa6!", IntentionFails),
        ],
    );
}

#[test]
fn help_play() {
    let both = "1.Kc1 Kb3 2.Ra1 Rd1#\n1.Tb1-d1 Ka3-a2 2.Td1-d2 Td4-c4 #";
    check(
        TWO_LINES,
        &[
            ("", "", Cooked),
            ("", both, Sound),
            ("", "1.Rc1 Rb3 2.Ta1 Td1# 1.Td1 Ra2 2.Td2 Tc4#", Sound),
            ("", "1...Rd1 2.Ra1#\n1.Kc1 Kb3 2.Ra1 Rd1#", Cooked),
            ("", &format!("{both} {{cook}}"), Cooked),
            ("", &format!("{both}\n1.Ra1+ Kb4 2.Ra2 Rc4#?"), Sound),
            ("", "1.Kc1 Kb3 2.Ra1 Rd2#", IntentionFails),
            ("", &format!("{both} (cook, found 1998)"), Cooked),
            ("", &format!("{both}\n{{cook}}"), Cooked),
            ("", &both.replace('\n', "\nCook solution:\n"), Cooked),
            ("", &both.replace('\n', "\nDual: "), Cooked),
            ("", &both.replace('\n', "\nb) bKc2-->c3 "), Unclear),
            ("", &format!("{both}\nTry: 1.Ra1+ Kb4 2.Ra2 Rc4\nWhy not?"), Sound),
            ("", "1 Kc1 Kb3 Kb4? 2 Ra1 Rd1#\n1 Rd1 Ka2 2 Rd2 Rc4#\nWhy not?", Sound),
            ("", "2 solutions", Unclear),
            ("", &format!("1.Kc1 {}{}", "Kb3 ".repeat(2000), "2.Ra1 ".repeat(5000)), Unclear),
            ("2.1...", "", Sound),
            ("3", both, IntentionFails),
            ("1.2.1.1", "", Unclear),
        ],
    );
    check(
        DUAL,
        &[
            ("", "1.Kb4 Ka7 2.Ka5 Qa4#", Cooked),
            ("", "1.Kb4 Ka7/Kb7 2.Ka5 Qa4#", Cooked),
            ("", "1.Kb4 Ka7 2.Ka5 Qa4#\n1.Kb4 Kb7 2.Ka5 Qa4#", Unclear),
            ("1.2.1.1", "1.Kb4 Ka7 2.Ka5 Qa4#\n1...Kb7 2.Ka5 Qa4#", Sound),
            ("2.1.1.1", "1.Kb4 Ka7 2.Ka5 Qa4#\n1.Kb4 Kb7 2.Ka5 Qa4#", Unclear),
            ("1.1.2.1", "", Unclear),
        ],
    );
}

#[test]
fn an_abridged_series_is_matched_by_its_move_numbers() {
    let series = "White Kd2 Black Ka1 Sb2 Pd4 Stipulation ser-x4";
    check(series, &[("", "1.Ke2 ... 4.Kxd4", Sound), ("", "1.Ke2 ... 3.Kxd4", Unclear)]);
}

#[test]
fn a_last_promotion_is_a_note_unless_asked() {
    let judgement = judge(PROMOTION, "", "1.Sa7 ba 2.Ka4 a8/R#");
    assert_eq!(judgement.verdict, Sound);
    assert_eq!(judgement.notes, ["there is a choice of promotion on the last move"]);
    assert_eq!(judge(PROMOTION, "1.1.1.2", "").verdict, Sound);
    let strict = Strictness { promotion_choice_is_fault: true, ..Strictness::default() };
    assert_eq!(judge_by(PROMOTION, &intention("", ""), strict).verdict, Cooked);
}

#[test]
fn a_record_labelled_unsound_needs_more_than_its_text() {
    let text = "1.Kc1 Kb3 2.Ra1 Rd1#\n1.Rd1 Ka2 2.Rd2 Rc4#";
    for (count, expected) in [("", Unclear), ("2", Sound)] {
        let labelled = Stated(
            count.into(),
            Intention { text: text.into(), labelled_unsound: true, ..Intention::default() },
        );
        assert_eq!(judge_by(TWO_LINES, &labelled, Strictness::default()).verdict, expected);
    }
}

#[test]
fn an_unfinished_search_is_never_sound_and_a_flood_is_cut_short() {
    let claim = claim(ONE_KEY, &intention("", "1.Ra5!")).unwrap();
    let untouched: Vec<_> = claim.tasks().map(|task| Ledger::new(task).unwrap()).collect();
    assert_eq!(claim.judge(&untouched, Strictness::default()).verdict, Incomplete);

    let capped = Strictness { most_solutions: 3, ..Strictness::default() };
    let flood = judge_by("White Ka1 Qd4 Black Kh7 Stipulation ~1", &intention("", ""), capped);
    assert_eq!(
        (flood.verdict, flood.twins[0].complete, flood.twins[0].solutions.len()),
        (Cooked, false, 3)
    );
}

#[test]
fn rights_are_named_and_a_retro_key_is_not_guessed() {
    let castling = judge("White Ke1 Rh1 Black Ka8 Stipulation 001", "", "1.O-O!");
    assert_eq!(castling.notes, ["assumes that White may still castle"]);
    let pieces = "White Ka1 Pc5 Black Kh8 Pd5 Stipulation x1";
    let refusal = claim(pieces, &intention("", "1.cxd6 e.p.!")).unwrap_err();
    assert_eq!(refusal.grounds, Grounds::NotVerifiable);
    let allowed = judge(&format!("{pieces} Option EnPassant d6"), "", "1.cxd6 e.p.!");
    assert_eq!(allowed.verdict, Sound);
    assert_eq!(allowed.notes, ["assumes that d7-d5 was just played, allowing en passant"]);
}

#[test]
fn a_finding_names_the_cook_or_the_refutation() {
    let two_ways = "White Kc8 Ra1 Rh1 Pb6 Black Ka8 Bb8 Pa7b7 Stipulation #2";
    for (pieces, text, message, witness) in [
        (TWO_KEYS, "1.Dg2!", "2 solutions, 1 intended; cook 1.Rg1!", "1.Rc1-g1"),
        (TWO_KEYS, "", "2 solutions, 1 assumed: 1.Qg2!, 1.Rg1!", "1.Qc6-g2"),
        (ONE_KEY, "1.Ta5!", "the composer's 1.Ra5 is refuted by 1...", "1.Ra1-a5 "),
        (ONE_KEY, "1.Rxa7+!", "the composer's 1.Rxa7+ is refuted by 1...Bxa7", "1.Ra1*a7 + Bb8*a7"),
        (two_ways, "1.Rab1!", "the composer's 1.Rab1 is refuted by", "1.Ra1-b1 "),
        (
            &ONE_KEY.replace("#2", "#1"),
            "1.Rxa7",
            "no solution; the composer's 1.Rxa7+ is",
            "1.Ra1*",
        ),
        (&ONE_KEY.replace("#2", "#3"), "", "1 solution in fewer moves: 1.Ra6!", "1.Ra1-a6"),
        (
            TWO_LINES,
            "1.Kc1 Kb3 2.Ra1 Rd1#",
            "2 solutions, 1 intended; cook 1.Rd1 Ka2 2.Rd2 Rc4#",
            "1.Rb1-d1 Ka3-a2",
        ),
        (
            TWO_LINES,
            "1.Rc1 Ka2 2.Rd1 Rc4#",
            "the composer's 1.Rc1 Ka2 2.Rd1 Rc4+ is refuted by 3.Kd2",
            "1.Rb1-c1 Ka3-a2 2.Rc1-d1 Rd4-c4 + 3.Kc2-d2",
        ),
    ] {
        let judged = judge(pieces, "", text);
        assert!(judged.message.starts_with(message), "{text}: {}", judged.message);
        assert!(judged.witness[0].starts_with(witness), "{text}: {:?}", judged.witness);
    }
    let stalemate = judge("White Kc6 Qb1 Black Ka8 Stipulation #1", "", "1.Qb6");
    assert_eq!(stalemate.message, "the composer's 1.Qb6 stalemates");
}

#[test]
fn a_fault_is_known_if_the_record_says_so() {
    assert!(!judge(TWO_KEYS, "", "1.Qg2!").known);
    assert!(judge(TWO_KEYS, "", "1.Qg2!\nCook: 1.Rg1!").known);
    let mut labelled = intention("1", "");
    labelled.1.labelled_unsound = true;
    assert!(judge_by(TWO_KEYS, &labelled, Strictness::default()).known);
    assert!(!judge_by(ONE_KEY, &labelled, Strictness::default()).known);
}

#[test]
fn a_count_may_follow_the_stipulation_or_be_a_remark() {
    for (more, verdict) in [
        ("2.1.1.1", Sound),
        ("2.1;1.1", Sound),
        ("(2 solutions)", Sound),
        ("1.1... + 1.1...", Sound),
        ("3.1…", IntentionFails),
        ("Remark 2 Lösungen\n", Sound),
        ("Remark 2.1.1.1\n", Sound),
        ("Remark 2.1.2020\n", Cooked),
    ] {
        assert_eq!(judge(&format!("{TWO_LINES} {more}"), "", "").verdict, verdict, "{more}");
    }
}

#[test]
fn a_record_that_was_not_understood_is_neither_sound_nor_unsound() {
    let mut stated = intention("", "");
    stated.1.not_understood = Some("the tag `Rules` is unknown".into());
    for pieces in [ONE_KEY, TWO_KEYS] {
        let judged = judge_by(pieces, &stated, Strictness::default());
        assert_eq!(judged.verdict, Unclear);
        assert!(judged.message.ends_with("; but the tag `Rules` is unknown"));
    }
}

#[test]
fn several_keys_confirm_a_record_that_calls_itself_unsound() {
    let mut labelled = intention("", "1.Qg2!\n1.Rg1!");
    labelled.1.labelled_unsound = true;
    let judged = judge_by(TWO_KEYS, &labelled, Strictness::default());
    assert_eq!((judged.verdict, judged.known), (Cooked, true));
    labelled.0 = "2".into();
    assert_eq!(judge_by(TWO_KEYS, &labelled, Strictness::default()).verdict, Sound);
}

#[test]
fn without_a_place_for_a_count_a_few_distinct_lines_may_be_intended() {
    let mut stated = intention("", "");
    stated.1.has_no_place_for_count = true;
    let many = "White Ka1 Qd4 Black Kh7 Stipulation ser-~1";
    for (pieces, verdict) in [
        (TWO_LINES, Unclear),
        (DUAL, Cooked),
        (many, Cooked),
        (TWO_KEYS, Cooked),
        (PROMOTION, Sound),
    ] {
        let judged = judge_by(pieces, &stated, Strictness::default());
        assert_eq!(judged.verdict, verdict, "{pieces}: {}", judged.message);
        assert_eq!(judged.warnings().count(), usize::from(verdict != Unclear), "{pieces}");
    }
}

#[test]
fn a_solvers_output_is_no_intention_but_must_agree_with_the_search() {
    for (pieces, text, verdict) in [
        (TWO_LINES, "1.Kc1 Kb3 2.Ra1 Rd1#\n1.Rd1 Ka2 2.Rd2 Rc4#", Cooked),
        (TWO_LINES, "1.Kc1 Kb3 2.Ra1 Rd1#", Unclear),
        (ONE_KEY, "1...Bc7 2.Rxa7#\n1.Ra5? a6!\n1.Ra6!", Sound),
        (ONE_KEY, "1.Ra6!\n1.Ra5!", Unclear),
        (ONE_KEY, "", Unclear),
        (&ONE_KEY.replace("#2", "#1"), "", NoSolution),
    ] {
        let mut stated = intention("", text);
        stated.1.is_solver_output = true;
        assert_eq!(judge_by(pieces, &stated, Strictness::default()).verdict, verdict, "{text}");
    }
}

#[test]
fn a_judgement_that_runs_out_of_work_is_unclear_and_still_lists_the_solutions() {
    for (pieces, text, verdict) in
        [(ONE_KEY, "1.Ra6!", Sound), (TWO_KEYS, "1.Qg2!", Cooked), (TWO_LINES, "", Cooked)]
    {
        let claim = claim(pieces, &intention("", text)).unwrap();
        let solve = |task: &str| search(&task.parse().unwrap(), Prunings::default(), 1 << 20);
        let ledgers: Vec<_> = claim.tasks().map(solve).collect();
        let judgements = (0..500).map(|work| {
            claim.judge_within(&crate::limits::Allowance::of(work), &ledgers, Strictness::default())
        });
        let mut verdicts = vec![];
        for judgement in judgements {
            assert!(ledgers[0].solutions().eq(&judgement.twins[0].solutions));
            verdicts.push(judgement.verdict);
        }
        verdicts.dedup();
        assert_eq!(verdicts, [Unclear, verdict], "{pieces}");
    }
}
